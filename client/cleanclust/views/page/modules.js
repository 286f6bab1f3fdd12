// The table that a CLEAN report opens on.

import { breakable, byId, element, link, swatch } from "./dom.js";
import { Table } from "./table.js";

const CORE_SHOWN = 6;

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
  ].filter(({ value }) => modules.some((module) => ![null, ""].includes(value(module))));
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
