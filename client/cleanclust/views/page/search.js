// Finds a gene by id or symbol, or an enriched set by id or name.

import { byId, element } from "./dom.js";
import { FORMATS } from "./format.js";

const FIRST_FEW = 7;
const MORE_AT_A_TIME = 200;

export function attachSearch(selection, model) {
  const [box, list] = [byId("search"), byId("matches")];
  const kinds = kindsOf(selection, model);
  let matches = [];
  let active = 0;

  const choose = (match) => {
    if (!match.open) return;
    match.open();
    if (match.stays) return;
    byId("figure").focus({ preventScroll: true });
    byId("explorer").scrollIntoView({ block: "nearest" });
  };
  const show = () => {
    const options = matches.map((match, i) => {
      const state = { role: "option", id: `match-${i}`, ariaSelected: i === active, ariaDisabled: !match.open };
      const option = element("div", state, element("span", {}, match.name), element("small", {}, match.detail));
      option.onclick = () => choose(match);
      return option;
    });
    const none = element("div", { className: "none" }, `No gene ${model.enrichment ? "or enriched set " : ""}matches`);
    list.replaceChildren(...(options.length ? options : [none]));
    list.hidden = !box.value.trim();
    box.ariaExpanded = !list.hidden;
    box.setAttribute("aria-activedescendant", `match-${active}`);
    options[active]?.scrollIntoView({ block: "nearest", behavior: "instant" });
  };
  const find = (most) => {
    const query = box.value.trim().toLowerCase();
    const found = kinds.map((kind) => ({ ...kind, rows: query ? ranked(query, kind) : [] }));
    const isExact = ({ rows }) => rows[0]?.rank === 0;
    matches = found
      .sort((a, b) => isExact(b) - isExact(a))
      .flatMap(({ noun, rows, describe }) => {
        const name = `Show more ${noun}`;
        const detail = `${FORMATS.count(most)} of ${FORMATS.count(rows.length)} are listed`;
        const more = { name, detail, stays: true, open: () => find(most + MORE_AT_A_TIME) };
        return [...rows.slice(0, most).map(({ row }) => describe(row)), ...(rows.length > most ? [more] : [])];
      });
    show();
  };

  box.oninput = () => {
    active = 0;
    find(FIRST_FEW);
  };
  box.onfocus = () => {
    box.select();
    box.oninput();
  };
  box.onblur = () => {
    list.hidden = true;
    box.ariaExpanded = false;
  };
  list.onmousedown = (event) => event.preventDefault();
  box.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") byId("figure").focus({ preventScroll: true });
    if (event.key === "Enter" && matches.length) choose(matches[active]);
    if (!step || !matches.length) return;
    event.preventDefault();
    active = (active + step + matches.length) % matches.length;
    show();
  };
}

/** What can be found: the `texts` to look in, how to `describe` a row, and for sets which is `better`. */
function kindsOf(selection, { genes, enrichment, leftOut }) {
  const drawn = {
    noun: "genes",
    texts: [genes.label, genes.id, genes.geneId],
    describe: (gene) => ({
      name: genes.label[gene],
      detail: genes.label[gene] === genes.id[gene] ? "gene" : `gene ${genes.id[gene]}`,
      open: () => selection.goToGene(gene),
    }),
  };
  const sets = enrichment && {
    noun: "sets",
    texts: [enrichment.sets.name, enrichment.sets.id],
    better: (a, b) => enrichment.bestScore[b] - enrichment.bestScore[a],
    describe: (set) => ({
      name: enrichment.sets.name[set],
      detail: `${enrichment.key(set)}, q ${FORMATS.score(enrichment.bestScore[set])}`,
      open: () => selection.select({ node: enrichment.bestNode[set], set, gene: null }),
    }),
  };
  const absent = leftOut && {
    noun: "genes that were left out",
    texts: [leftOut.symbol, leftOut.id, leftOut.geneId],
    describe: (row) => ({ name: leftOut.symbol[row] || leftOut.id[row], detail: leftOut.reasons[leftOut.reason[row]] }),
  };
  return [drawn, sets, absent].filter(Boolean);
}

/** The rows that hold the query. Whole texts come first; then the `better` rows, or else beginnings. */
function ranked(query, { texts, better }) {
  const found = [];
  for (let row = 0; row < texts[0].length; row++) {
    let rank = Infinity;
    for (const column of texts) {
      const at = column[row].toLowerCase().indexOf(query);
      if (at >= 0) rank = Math.min(rank, column[row].length === query.length ? 0 : at && !better ? 2 : 1);
    }
    if (rank < Infinity) found.push({ row, rank });
  }
  return found.sort((a, b) => a.rank - b.rank || (better?.(a.row, b.row) ?? 0));
}
