// The names beside the heat map: every gene where there is room, else those that matter most.

import { ACCENT, Box, INK, LINE_HEIGHT, write } from "./canvas.js";
import { indices } from "./dom.js";

const NAMED_ROW = 8.5;
const FURTHEST_SHIFT = 1;
const MARK = 7;

/** Draws the labels and the marks of the selected set. Returns each label's box and its gene or module. */
export function drawLabels(context, layout, model, selection) {
  const box = layout.labels;
  const rows = indices(Math.floor(layout.from), Math.min(model.tree.leaves, Math.ceil(layout.to)));
  const marks = new Box(box.x + 3, box.y, MARK, box.height);
  const everyRow = layout.rowHeight >= NAMED_ROW;
  const labels = everyRow
    ? rows.map((gene) => ({ gene, y: layout.y(gene + 0.5) }))
    : spread(candidates(layout, model, selection, rows), box);
  const left = marks.right + (everyRow ? 5 : 15);

  box.clip(context, () => {
    for (const gene of rows) if (selection.marked.has(gene)) layout.band(marks, gene, gene + 1).fill(context, ACCENT);
    for (const label of labels) {
      const { text, keepEnd, colour, bold } = appearance(label, model, selection);
      label.box = new Box(left, label.y - LINE_HEIGHT / 2, box.right - left, LINE_HEIGHT);
      if (label.gene === selection.gene)
        new Box(left - 3, label.box.y, box.width, LINE_HEIGHT).fill(context, "#ffeaa0");
      if (label.module) {
        const { node } = label.module;
        const [collection] = label.module.collections;
        const bracket = layout.band(new Box(marks.x + 2, 0, 3, 0), model.tree.start[node], model.tree.end(node));
        bracket.fill(context, model.enrichment.collections[collection].colour);
      }
      if (!everyRow) drawLeader(context, marks.right, label.anchor, left - 3, label.y);
      const size = everyRow ? Math.min(12, layout.rowHeight) : 11;
      write(context, text, left, label.y, { width: label.box.width, keepEnd, colour, bold, size });
    }
  });
  return labels;
}

function appearance({ gene, module }, { tree, genes }, selection) {
  if (module) return { text: module.label, keepEnd: false };
  const colour = selection.marked.has(gene) ? ACCENT : tree.holds(selection.node, gene) ? INK.text : INK.line;
  return { text: genes.label[gene], colour, bold: gene === selection.gene || selection.marked.has(gene) };
}

/** What deserves a label, most deserving first, each with the height that it points at. */
function candidates(layout, { tree, genes, enrichment }, selection, rows) {
  const ofGene = (gene) => ({ gene, anchor: layout.y(gene + 0.5) });
  const found = rows.includes(selection.gene) ? [ofGene(selection.gene)] : [];
  if (enrichment && selection.set === null && rows.length > 1.5 * enrichment.clusterSize[1]) {
    const modules = enrichment.modules.filter(
      ({ node }) => tree.start[node] >= layout.from && tree.end(node) <= layout.to,
    );
    const ofModule = (module) => ({ module, anchor: layout.y(tree.start[module.node] + tree.size[module.node] / 2) });
    return [...found, ...apart(modules.map(ofModule))];
  }
  const wanted = (gene) => tree.holds(selection.node, gene) && (selection.set === null || selection.marked.has(gene));
  const others = rows.filter((gene) => gene !== selection.gene && wanted(gene));
  return [...found, ...others.sort((a, b) => genes.priority[b] - genes.priority[a]).map(ofGene)];
}

/** Collections often find nested modules, and one name for each place is enough. */
function apart(labels) {
  const kept = [];
  for (const label of labels) {
    if (kept.every(({ anchor }) => Math.abs(anchor - label.anchor) > 0.8 * LINE_HEIGHT)) kept.push(label);
  }
  return kept;
}

/** Gives each label the free line nearest its anchor, and leaves out those that find none close by. */
function spread(labels, box) {
  const lines = Math.floor(box.height / LINE_HEIGHT);
  const shifts = indices(-FURTHEST_SHIFT, FURTHEST_SHIFT + 1).sort((a, b) => Math.abs(a) - Math.abs(b));
  const taken = new Set();
  const placed = labels.filter(({ anchor }) => {
    const own = Math.floor(((anchor - box.y) * lines) / box.height);
    const shift = shifts.find((by) => own + by >= 0 && own + by < lines && !taken.has(own + by));
    return shift !== undefined && taken.add(own + shift);
  });
  // Handing the lines out again in order keeps the leaders from crossing.
  const ordered = [...taken].sort((a, b) => a - b);
  return placed
    .sort((a, b) => a.anchor - b.anchor)
    .map((label, i) => ({ ...label, y: box.y + ((ordered[i] + 0.5) * box.height) / lines }));
}

function drawLeader(context, fromX, fromY, toX, toY) {
  const bend = (fromX + toX) / 2;
  Object.assign(context, { strokeStyle: INK.faint, lineWidth: 1 });
  context.beginPath();
  context.moveTo(fromX, fromY);
  context.bezierCurveTo(bend, fromY, bend, toY, toX, toY);
  context.stroke();
}
