// The table that a CLEAN report opens on.

import { breakable, byId, element, link, swatch } from "./dom.js";
import { formatted } from "./format.js";
import { Table } from "./table.js";

const CORE_SHOWN = 6;

function direction(effect, contrast) {
  if (contrast === "per unit") return effect > 0 ? "rises with it" : "falls with it";
  return `${effect > 0 ? "higher" : "lower"} in ${contrast}`;
}

export function attachModules(selection, { tree, genes, enrichment }) {
  const { modules, collections, sets } = enrichment;
  const columns = [
    {
      label: "Module",
      help: "Its best set and the genes that follow its mean most closely. Below are the next best sets.",
      format: "text",
      value: (module) => module.label,
      cell: ({ label, sets: [best, ...next] }) => [
        element("div", { className: "name" }, ...breakable(label), " ", element("small", {}, source(best))),
        element("small", { className: "line" }, next.map((set) => sets.name[set]).join(" · ")),
      ],
    },
    {
      label: "Module q",
      help: "The false discovery rate of the module, against shuffled gene ids. This is the one to quote.",
      format: "probability",
      value: (module) => module.module_q,
    },
    {
      label: "Follows",
      help: "The clinical column that its mean score follows most surely, the share of variance explained, and q over all modules and columns",
      format: "text",
      value: (module) => module.trait && `${module.trait}${module.trait_q > 0.05 ? " (not significant)" : ""}`,
      cell: ({ trait, contrast, effect, r2, trait_q }) =>
        trait
          ? [
              element(trait_q > 0.05 ? "small" : "div", {}, trait_q > 0.05 ? `${trait} (not significant)` : trait),
              element("small", { className: "line" }, direction(effect, contrast)),
              element("small", { className: "line" }, `r² ${r2.toFixed(2)}, q ${formatted(trait_q, "probability")}`),
            ]
          : [],
    },
    {
      label: "Hazard ratio",
      help: `Of ${modules.find((module) => module.outcome)?.outcome}, per standard deviation of its mean score, with 95% limits and q`,
      format: "hundredths",
      value: (module) => module.hazard_ratio,
      cell: ({ hazard_ratio, lower, upper, hazard_q }) =>
        hazard_ratio
          ? [
              element("div", {}, hazard_ratio.toFixed(2)),
              element("small", { className: "line" }, `${lower.toFixed(2)} to ${upper.toFixed(2)}`),
              element("small", { className: "line" }, `q ${formatted(hazard_q, "probability")}`),
            ]
          : [],
    },
    {
      label: "p random",
      help: "The share of random sets of its size that predict the outcome as well. Many do, so quote this with the ratio.",
      format: "probability",
      value: (module) => module.p_random,
    },
    {
      label: "Core genes",
      help: "The genes that correlate best with the module's mean",
      format: "text",
      value: (module) => core(module, Infinity),
      cell: (module) => [element("small", { className: "wrapped" }, core(module))],
    },
    {
      label: "Collection",
      format: "text",
      value: (module) => module.collections.map((i) => collections[i].name).join(", "),
      cell: (module) =>
        module.collections.map((i) => element("div", {}, swatch(collections[i].colour, "dot"), collections[i].name)),
    },
    { label: "Genes", format: "count", value: (module) => tree.size[module.node] },
    { label: "r", help: "The mean correlation of its genes", format: "hundredths", value: (m) => m.correlation },
    { label: "q", help: "Of the best set, within this module", format: "score", value: (module) => module.score },
    {
      label: "Node",
      help: "Its number in the address and in Python",
      format: "text",
      value: (m) => `${tree.numbers[m.node]}`,
    },
  ].filter(({ value }) => modules.some((module) => ![undefined, null, ""].includes(value(module))));
  const table = new Table(byId("modules"), columns, {
    pick: (module) => {
      selection.goToModule(module);
      byId("figure").focus({ preventScroll: true });
      byId("explorer").scrollIntoView();
    },
    isPicked: (module) => module.node === selection.node,
    atATime: 1000,
  });
  selection.follow((changed) => changed.has("node") && table.highlight());

  const filter = byId("module-filter");
  filter.append(...collections.map(({ name }, i) => element("option", { value: i }, name)));
  filter.onchange = () =>
    table.show(modules.filter((module) => !filter.value || module.collections.includes(Number(filter.value))));
  filter.onchange();
  table.settle();

  function source(set) {
    if (sets.id[set] !== sets.name[set]) return link(sets.id[set], sets.address[set]);
    return sets.address[set] && link("source", sets.address[set]);
  }

  function core(module, most = CORE_SHOWN) {
    const shown = module.core.slice(0, most);
    return shown.map((gene) => genes.label[gene]).join(", ");
  }
}
