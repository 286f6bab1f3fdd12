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
      label: "Core genes",
      help: "The genes that correlate best with the module's mean",
      format: "text",
      value: core,
      cell: (module) => [element("small", { className: "wrapped" }, core(module))],
    },
    {
      label: "Collection",
      format: "text",
      value: (module) => collections[module.collections[0]].name,
      cell: (module) =>
        module.collections.map((i) => element("div", {}, swatch(collections[i].colour, "dot"), collections[i].name)),
    },
    { label: "Genes", format: "count", value: (module) => tree.size[module.node] },
    { label: "r", help: "The mean correlation of its genes", format: "hundredths", value: (m) => m.correlation },
    { label: "q", help: "Of the best set, within this module", format: "score", value: (module) => module.score },
    { label: "Module q", help: "Against shuffled gene ids", format: "probability", value: (m) => m.module_q },
  ].filter(({ value }) => modules.some((module) => ![null, ""].includes(value(module))));
  const table = new Table(byId("modules"), columns, {
    pick: (module) => {
      selection.goToModule(module);
      byId("figure").focus({ preventScroll: true });
      byId("explorer").scrollIntoView();
    },
    isPicked: (module) => module.node === selection.node,
  });
  selection.follow((changed) => changed.has("node") && table.highlight());

  const filter = byId("module-filter");
  filter.append(...collections.map(({ name }, i) => element("option", { value: i }, name)));
  filter.onchange = () =>
    table.show(modules.filter((module) => !filter.value || module.collections.includes(Number(filter.value))));
  filter.onchange();
  table.extend();

  function source(set) {
    if (sets.id[set] !== sets.name[set]) return link(sets.id[set], sets.address[set]);
    return sets.address[set] && link("source", sets.address[set]);
  }

  function core(module) {
    const shown = module.core.slice(0, CORE_SHOWN);
    return shown.map((gene) => genes.label[gene]).join(", ");
  }
}
