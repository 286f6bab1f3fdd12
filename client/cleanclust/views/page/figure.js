// Puts the explorer's drawing together, and again whenever the selection or a setting changes.

import { Blocks } from "./blocks.js";
import { ACCENT, Box, blank, INK, write } from "./canvas.js";
import { Dendrogram } from "./dendrogram.js";
import { byId } from "./dom.js";
import { HeatImage } from "./heatmap.js";
import { drawLabels } from "./labels.js";
import { Layout } from "./layout.js";
import { drawLegend } from "./legend.js";
import { drawSampleNames, drawScoreBars, drawTracks } from "./margins.js";
import { SvgContext } from "./svg.js";

const VEIL = 0.62;

export class Figure {
  constructor(model, selection) {
    Object.assign(this, { model, selection, heat: new HeatImage(model), overview: new HeatImage(model) });
    this.size = byId("figure").getBoundingClientRect();
    selection.follow(() => this.draw());
    new ResizeObserver(([{ contentRect }]) => {
      // On paper the drawing is scaled as it stands.
      if (matchMedia("print").matches) return;
      if (contentRect.width === this.size.width && contentRect.height === this.size.height) return;
      this.size = contentRect;
      this.draw();
    }).observe(byId("figure"));
  }

  draw() {
    this.layout = new Layout(this.size, this.model, this.selection);
    this.paint(blank(byId("drawing"), this.layout));
    this.highlight(null);
  }

  /** What is in view, with its legend, as the text of an SVG file. */
  svg() {
    const context = new SvgContext();
    const { width, height } = this.layout;
    this.paint(context);
    const bottom = drawLegend(context, new Box(12, height + 6, width - 24, 0), this.model, this.selection);
    return context.text(width, bottom + 8);
  }

  paint(context) {
    const { model, selection, layout } = this;
    this.heat.draw(context, layout.heat, layout.from, layout.to, selection.limit);
    if (model.enrichment) drawScoreBars(context, layout, model.enrichment.collections, selection.measure);
    drawTracks(context, layout, selection.tracks);
    drawSampleNames(context, layout, model);
    for (const column of model.breaks) {
      const top = layout.tracks[0]?.y ?? layout.heat.y;
      new Box(Math.round(layout.x(column)) - 1, top, 2, layout.heat.bottom - top).fill(context, "#fff");
    }
    this.drawTrees(context);
    this.drawSelection(context);
    this.drawOverview(context);
    this.labels = drawLabels(context, layout, model, selection);
  }

  drawTrees(context) {
    const { layout, selection } = this;
    const { tree, sampleTree, enrichment } = this.model;
    const selected = (node) => tree.holds(selection.node, node);
    const enriched = (node) => enrichment?.bestTerm(node) !== undefined;
    this.dendrogram = tree.names ? new Blocks(tree, layout) : new Dendrogram(tree, layout.tree, layout.from, layout.to);
    this.dendrogram.draw(context, INK.faint, 1, (node) => !selected(node));
    this.dendrogram.draw(context, INK.line, 1, (node) => selected(node) && !enriched(node));
    this.dendrogram.draw(context, INK.text, 1.25, (node) => selected(node) && enriched(node));
    if (selection.node !== tree.root) this.dendrogram.draw(context, ACCENT, 2.5, (node) => node === selection.node);
    if (sampleTree)
      new Dendrogram(sampleTree, layout.sampleTree, 0, sampleTree.leaves, true).draw(context, INK.line, 1);
  }

  /** Pales the rows outside the selected branch, and frames the marked gene. */
  drawSelection(context) {
    const { layout } = this;
    const { tree } = this.model;
    const { node, gene } = this.selection;
    const data = new Box(layout.tree.right, layout.heat.y, layout.heat.right - layout.tree.right, layout.heat.height);
    data.clip(context, () => {
      context.globalAlpha = VEIL;
      if (tree.start[node] > 0) layout.band(data, 0, tree.start[node]).fill(context, "#fff");
      if (tree.end(node) < tree.leaves) layout.band(data, tree.end(node), tree.leaves).fill(context, "#fff");
      context.globalAlpha = 1;
      if (gene !== null) layout.band(layout.heat, gene, gene + 1).outline(context, INK.text, 1);
    });
  }

  /** The whole heat map in small, with the rows in view framed. */
  drawOverview(context) {
    const { overview: box, from, to } = this.layout;
    const { leaves } = this.model.tree;
    const y = (row) => box.y + (box.height * row) / leaves;
    this.overview.draw(context, box, 0, leaves, this.selection.limit / 2);
    for (const gene of this.selection.marked) new Box(box.right + 2, y(gene), 4, 1).fill(context, ACCENT);
    new Box(box.x - 1, y(from) - 1, box.width + 2, y(to) - y(from) + 2).outline(context, INK.text, 1.5);
    write(context, "all", box.x + box.width / 2, box.y - 14, { width: 30, colour: INK.soft, align: "center" });
  }

  /** Shows, on a layer of its own, the branch or the cell that the pointer is over. */
  highlight(target) {
    const { layout } = this;
    const { tree } = this.model;
    if (!target && !this.highlighted) return;
    this.highlighted = Boolean(target);
    const context = blank(byId("overlay"), layout);
    const node = target?.node ?? target?.module?.node;
    const tint = "rgba(91, 63, 196, 0.16)";
    if (target?.sample !== undefined) {
      const [left, right] = [layout.x(target.sample), layout.x(target.sample + 1)];
      const top = layout.tracks[0]?.y ?? layout.heat.y;
      new Box(left, top, Math.max(1, right - left), layout.heat.bottom - top).fill(context, tint);
    }
    layout.rows.clip(context, () => {
      if (target?.gene !== undefined) layout.band(layout.rows, target.gene, target.gene + 1).fill(context, tint);
      if (node === undefined) return;
      layout.band(layout.rows, tree.start[node], tree.end(node)).fill(context, tint);
      this.dendrogram.draw(context, ACCENT, 1.5, (other) => tree.holds(node, other));
    });
  }

  /** What lies at a point: any of a `node`, `module`, `gene`, `sample` and `collection`. */
  targetAt(point) {
    const { layout } = this;
    const gene = Math.floor(layout.row(point.y));
    const sample = layout.column(point.x);
    const collection = layout.bars.findIndex((box) => box.has(point));
    if (layout.heat.has(point)) return { gene, sample };
    if (collection >= 0) return { gene, collection };
    if (layout.tracks.some((box) => box.has(point))) return { sample };
    const node = layout.tree.has(point) ? this.dendrogram.nodeAt(point) : undefined;
    return node === undefined ? (this.labels.find(({ box }) => box.has(point)) ?? null) : { node };
  }
}
