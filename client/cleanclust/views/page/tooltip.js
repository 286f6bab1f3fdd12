// The values under the pointer.

import { byId, element } from "./dom.js";
import { counted, FORMATS, formatted } from "./format.js";
import { MISSING } from "./heatmap.js";

const OFFSET = 14;

export function showTooltip(target, { clientX, clientY }, model, settings) {
  const tooltip = byId("tooltip");
  tooltip.hidden = !target;
  if (!target) return;
  const [title, facts] = describe(target, model, settings);
  const lines = facts.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]);
  tooltip.replaceChildren(element("strong", {}, title), element("dl", {}, ...lines));
  const beside = (at, size, room) => Math.max(0, at + OFFSET + size < room ? at + OFFSET : at - OFFSET - size);
  tooltip.style.left = `${beside(clientX, tooltip.offsetWidth, window.innerWidth)}px`;
  tooltip.style.top = `${beside(clientY, tooltip.offsetHeight, window.innerHeight)}px`;
}

function describe({ node, module, gene, sample, collection }, model, settings) {
  if (module) return [module.label, ofBranch(module.node, model, module.sets[0], module.score)[1]];
  if (node !== undefined) {
    const term = model.enrichment?.bestTerm(node);
    return ofBranch(node, model, model.enrichment?.terms.set[term], model.enrichment?.terms.score[term]);
  }
  const { genes, samples } = model;
  const clinical = (tracks) => tracks.map(({ name, values }) => [name, values[sample]]);
  if (gene === undefined) return [samples[sample], clinical(settings.tracks)];

  const title = genes.label[gene] === genes.id[gene] ? genes.id[gene] : `${genes.label[gene]} (${genes.id[gene]})`;
  if (sample !== undefined) {
    const code = model.values[gene * samples.length + sample];
    const value = code === MISSING ? "missing" : (code * model.step).toFixed(model.decimals);
    return [title, [["Value", value], ["Sample", samples[sample]], ...clinical(settings.tracks)]];
  }
  if (collection === undefined) {
    return [title, genes.columns.map(({ label, values, format }) => [label, formatted(values[gene], format)])];
  }
  const { name, measures } = model.enrichment.collections[collection];
  const verdict = ({ score, significant }) =>
    `${score[gene].toFixed(2)}, ${significant[gene] ? "" : "not "}significant`;
  return [title, Object.values(measures).map((measure) => [`${measure.label}, ${name}`, verdict(measure)])];
}

function ofBranch(node, { tree, enrichment }, set, score) {
  const facts = [["Size", counted(tree.size[node], "gene")]];
  if (!tree.names) facts.push(["Height", FORMATS.number(tree.height[node])]);
  if (set !== undefined) facts.push(["Best set", enrichment.sets.name[set]], ["q", FORMATS.score(score)]);
  return [tree.name(node), facts];
}
