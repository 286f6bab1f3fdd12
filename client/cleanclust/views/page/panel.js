// The panel beside the drawing: the selected branch's enriched sets and its genes.

import { breakable, byId, element, indices, link, swatch } from "./dom.js";
import { counted, FORMATS } from "./format.js";
import { copy, save, tabbed } from "./saving.js";
import { readable, Table } from "./table.js";

export function attachPanel(selection, model) {
  const { tree, genes, enrichment } = model;
  const leaves = () => indices(tree.start[selection.node], tree.end(selection.node));
  const geneTable = makeGeneTable(selection, genes);
  const showSets = enrichment ? makeSetTables(selection, model) : null;
  let tab = enrichment ? "sets" : "genes";

  const refresh = (changed) => {
    const { node, set, gene } = selection;
    byId("branch").textContent = node < tree.leaves ? genes.label[node] : tree.name(node);
    byId("branch-size").textContent = counted(tree.size[node], "gene");
    byId("marked").hidden = set === null;
    if (set !== null) {
      const inside = [...selection.marked].filter((leaf) => tree.holds(node, leaf)).length;
      byId("marked-name").replaceChildren(...breakable(enrichment.sets.name[set]));
      byId("marked-count").textContent = `${inside} of its ${counted(selection.marked.size, "gene")} here`;
    }
    showModuleOf(gene, selection, model);
    if (tab === "sets") return showSets(changed);
    if (changed.has("node") || changed.has("set")) geneTable.show(leaves());
    else geneTable.highlight();
    geneTable.reveal(gene);
  };
  const openTab = (name) => {
    tab = name;
    for (const other of ["sets", "genes"]) {
      byId(`${other}-tab`).ariaSelected = other === name;
      byId(`${other}-pane`).hidden = other !== name;
    }
    refresh(new Set(["node"]));
  };
  for (const name of ["sets", "genes"]) byId(`${name}-tab`).onclick = () => openTab(name);
  openTab(selection.gene === null ? tab : "genes");
  selection.listeners.push((changed) => {
    if (changed.has("gene") && selection.gene !== null && tab !== "genes") openTab("genes");
    else if (changed.has("set") && selection.set !== null && selection.gene === null && tab !== "sets") openTab("sets");
    else if (["node", "set", "gene"].some((name) => changed.has(name))) refresh(changed);
  });

  byId("copy").onclick = ({ target }) => {
    const names = leaves().map((gene) => genes.label[gene]);
    copy(names.join("\n"), target);
  };
  byId("save").onclick = () => saveGenes(leaves(), selection, model);
}

function makeGeneTable(selection, genes) {
  const name = {
    label: "Gene",
    format: "text",
    value: (gene) => genes.label[gene],
    cell: (gene) => [
      element("span", { className: selection.marked.has(gene) ? "member" : "" }, genes.label[gene]),
      " ",
      element("small", {}, otherName(gene, genes)),
    ],
  };
  return new Table(byId("genes"), [name, ...genes.columns.map(readable)], {
    pick: (gene) => selection.select({ gene: gene === selection.gene ? null : gene }),
    isPicked: (gene) => gene === selection.gene,
  });
}

function otherName(gene, { id, geneId, label }) {
  const other = id[gene] === label[gene] ? geneId[gene] : id[gene];
  return other === label[gene] ? "" : link(other, geneAddress(geneId[gene]));
}

const geneAddress = (id) => (/^\d+$/.test(id) ? `https://www.ncbi.nlm.nih.gov/gene/${id}` : "");

const titled = (set, { id, name }) => (id[set] === name[set] ? id[set] : `${name[set]} (${id[set]})`);

function setCell(set, enrichment, title = enrichment.sets.name[set]) {
  const { name, id, address } = enrichment.sets;
  const collection = enrichment.collectionOf(set);
  const source = id[set] === name[set] && !address[set] ? [] : [" · ", link(id[set], address[set])];
  const detail = element("small", {}, swatch(collection.colour, "dot"), collection.name, ...source);
  return [element("div", { className: "name" }, ...breakable(title)), detail];
}

/** Returns the function that lists a branch's sets or, where it was too large to test, the modules in it. */
function makeSetTables(selection, { tree, enrichment }) {
  const { terms, sets, modules, clusterSize, maxQ } = enrichment;
  const termTable = new Table(
    byId("terms"),
    [
      {
        label: "Set",
        format: "text",
        value: (term) => titled(terms.set[term], sets),
        help: "Those that repeat a better set come last, and name it.",
        cell: (term) => {
          const [set, better] = [terms.set[term], terms.representative[term]];
          const like = better === set ? "" : element("small", { className: "line" }, `like ${sets.name[better]}`);
          return [...setCell(set, enrichment), like];
        },
      },
      {
        label: "Genes",
        help: "The set's genes in this branch, and in all",
        format: "count",
        value: (term) => terms.overlap[term],
        cell: (term) => [String(terms.overlap[term]), element("small", {}, `/${sets.size[terms.set[term]]}`)],
      },
      {
        label: "Fold",
        help: "How many times more than chance would give",
        format: "tenths",
        value: (term) => enrichment.fold(selection.node, term),
      },
      {
        label: "q",
        help: "The false discovery rate within this branch",
        format: "score",
        value: (term) => terms.score[term],
      },
    ],
    {
      pick: (term) => selection.select({ set: terms.set[term] === selection.set ? null : terms.set[term] }),
      isPicked: (term) => terms.set[term] === selection.set,
    },
  );
  const moduleTable = new Table(
    byId("inner-modules"),
    [
      {
        label: "Module",
        format: "text",
        value: (module) => module.label,
        cell: (module) => setCell(module.sets[0], enrichment, module.label),
      },
      { label: "Genes", format: "count", value: (module) => tree.size[module.node] },
      { label: "q", help: "Of the best set, within this module", format: "score", value: (module) => module.score },
    ],
    {
      pick: (module) => {
        byId("figure").focus({ preventScroll: true });
        selection.goToModule(module);
      },
    },
  );

  return (changed) => {
    if (!changed.has("node")) return termTable.highlight();
    const { node } = selection;
    const [least, most] = clusterSize;
    const above = tree.size[node] > most || (node === tree.root && Boolean(tree.names));
    const rows = above ? modules.filter((module) => tree.holds(node, module.node)) : enrichment.termsOf(node);
    const range = `Clusters of ${least} to ${FORMATS.count(most)} genes were tested.`;
    let remark = `${counted(rows.length, "set")} at q < ${maxQ}.${rows.length ? " Click one to mark its genes." : ""}`;
    if (above) remark = `${range} This holds ${counted(rows.length, "module")}.`;
    else if (tree.size[node] < least) remark = `${range} Press ← for a larger one.`;
    byId("remark").textContent = remark;
    byId("terms").hidden = above || !rows.length;
    byId("inner-modules").hidden = !above || !rows.length;
    (above ? termTable : moduleTable).show([]);
    (above ? moduleTable : termTable).show(rows);
  };
}

/** Which module holds the marked gene, with a way to go there. */
function showModuleOf(gene, selection, { tree, genes, enrichment }) {
  byId("whereabouts").hidden = gene === null || !enrichment;
  if (byId("whereabouts").hidden) return;
  const module = enrichment.modules.find(({ node }) => tree.holds(node, gene));
  const onclick = () => selection.select({ node: module.node, set: module.sets[0] });
  const place = module ? ["the module ", element("button", { type: "button", onclick }, module.label)] : ["no module."];
  byId("whereabouts").replaceChildren(element("b", {}, genes.label[gene]), " is in ", ...place);
}

function saveGenes(leaves, selection, { genes, tree }) {
  const marking = selection.set !== null;
  const header = ["id", "gene_id", "symbol", ...genes.columns.map(({ name }) => name), ...(marking ? ["in_set"] : [])];
  const lines = leaves.map((gene) => [
    ...[genes.id, genes.geneId, genes.symbol, ...genes.columns.map(({ values }) => values)].map((all) => all[gene]),
    ...(marking ? [selection.marked.has(gene)] : []),
  ]);
  save(
    tabbed([header, ...lines]),
    selection.node === tree.root ? "genes.tsv" : `genes-${tree.numbers[selection.node]}.tsv`,
  );
}
