// Where each part of the explorer lies, and the mapping between rows, columns and pixels.

import { Box } from "./canvas.js";

const PAD = 12;
const TRACK = 12;
const SAMPLE_TREE = 44;
const LETTER = 6.5;
const LEAST_LABELS = 130;
const NAMED_COLUMN = 9;

export class Layout {
  constructor({ width, height }, { samples, shortSamples, tree, sampleTree, enrichment }, { from, to, tracks }) {
    Object.assign(this, { width, height, from, to, columns: samples.length });
    const collections = enrichment?.collections.length ?? 0;
    const bar = Math.floor(Math.min(42, (width * 0.2) / Math.max(1, collections)));
    const treeLeft = PAD + 36;
    const barsLeft = treeLeft + Math.round(Math.max(tree.names ? LEAST_LABELS : 0, width * 0.13));
    const left = barsLeft + 3 + collections * bar;
    const labels = Math.round(Math.max(LEAST_LABELS, Math.min(220, width * (enrichment ? 0.2 : 0.14))));
    const across = Math.max(1, width - left - labels);

    const top = Math.max(46, PAD + (sampleTree ? SAMPLE_TREE : 0) + tracks.length * TRACK + 4);
    const named = across / this.columns >= NAMED_COLUMN;
    const names = named ? 12 + LETTER * Math.max(...shortSamples.map(({ length }) => length)) : 0;
    const down = Math.max(2, height - top - Math.max(22, names));
    const tracksTop = top - 3 - tracks.length * TRACK;

    this.overview = new Box(PAD, top, 26, down);
    this.tree = new Box(treeLeft, top, barsLeft - treeLeft, down);
    this.bars = Array.from({ length: collections }, (_, i) => new Box(barsLeft + 3 + i * bar, top, bar - 3, down));
    this.heat = new Box(left, top, across, down);
    this.labels = new Box(this.heat.right, top, width - this.heat.right - 4, down);
    this.rows = new Box(treeLeft, top, width - treeLeft, down);
    this.sampleTree = new Box(left, PAD, across, tracksTop - PAD - 2);
    this.tracks = tracks.map((_, i) => new Box(left, tracksTop + i * TRACK, across, TRACK - 2));
    this.sampleNames = named ? new Box(left, this.heat.bottom + 5, across, names - 7) : null;
    this.rowHeight = down / (to - from);
  }

  y(row) {
    return this.heat.y + (row - this.from) * this.rowHeight;
  }

  x(column) {
    return this.heat.x + (column * this.heat.width) / this.columns;
  }

  row(y) {
    return this.from + (y - this.heat.y) / this.rowHeight;
  }

  column(x) {
    return Math.floor(((x - this.heat.x) * this.columns) / this.heat.width);
  }

  /** The part of `box` beside rows `start` to `end`, never too thin to see. */
  band(box, start, end) {
    return new Box(box.x, this.y(start), box.width, Math.max(1.5, (end - start) * this.rowHeight));
  }
}

/** The first and one past the last of the rows that share pixel line `line` of `lines`. */
export function rowsOfLine(line, lines, from, to) {
  const step = (to - from) / lines;
  if (step <= 1) {
    const row = Math.floor(from + (line + 0.5) * step);
    return [row, row + 1];
  }
  return [Math.round(from + line * step), Math.round(from + (line + 1) * step)];
}
