// What lies around the heat map: score bars beside it, clinical tracks above, sample names below.

import { Box, INK, write } from "./canvas.js";
import { rowsOfLine } from "./layout.js";

/** One column of bars for each collection. Genes that share a line show the highest of their scores. */
export function drawScoreBars(context, layout, collections, measure) {
  for (const [i, box] of layout.bars.entries()) {
    const { name, colour, measures } = collections[i];
    const { score, significant, highest } = measures[measure];
    const lines = Math.round(box.height * devicePixelRatio);
    const bars = [[], []];
    for (let line = 0; line < lines; line++) {
      const [first, end] = rowsOfLine(line, lines, layout.from, layout.to);
      let best = first;
      for (let row = first; row < end; row++) if (score[row] > score[best]) best = row;
      if (!score[best]) continue;
      const length = Math.max(1.5, (box.width * score[best]) / highest);
      bars[significant[best]].push([box.x, box.y + (line * box.height) / lines, length, box.height / lines]);
    }
    box.fill(context, INK.wash);
    for (const [passed, rectangles] of bars.entries()) {
      context.fillStyle = passed ? colour : INK.faint;
      context.beginPath();
      for (const rectangle of rectangles) context.rect(...rectangle);
      context.fill();
    }
    new Box(box.x, box.y - 5, box.width, 2).fill(context, colour);
    const upright = name.length * 6.5 > box.width;
    const place = upright ? { width: box.y - 12, upright } : { width: box.width, align: "center" };
    write(context, name, box.x + box.width / 2, box.y - (upright ? 9 : 14), { ...place, bold: true });
    const scale = { width: box.width, colour: INK.soft, size: 9, align: "center" };
    write(context, `0–${highest}`, box.x + box.width / 2, box.bottom + 11, scale);
  }
}

export function drawTracks(context, layout, tracks) {
  const ratio = devicePixelRatio;
  const snapped = (column) => Math.round(layout.x(column) * ratio) / ratio;
  for (const [i, box] of layout.tracks.entries()) {
    for (const [column, colour] of tracks[i].colours.entries()) {
      new Box(snapped(column), box.y, snapped(column + 1) - snapped(column), box.height).fill(context, colour);
    }
    const style = { width: layout.labels.width - 8, short: tracks[i].shortName, colour: INK.soft, size: 10 };
    write(context, tracks[i].name, box.right + 6, box.y + box.height / 2 + 0.5, style);
  }
}

export function drawSampleNames(context, layout, { samples, shortSamples, sampleCount }) {
  const { heat, sampleNames } = layout;
  const style = { colour: INK.soft, size: 10 };
  if (!sampleNames) {
    const centred = { ...style, width: heat.width, align: "center" };
    write(context, sampleCount, heat.x + heat.width / 2, heat.bottom + 11, centred);
    return;
  }
  const upright = { ...style, width: sampleNames.height, align: "right", upright: true };
  for (const [column, name] of samples.entries()) {
    write(context, name, layout.x(column + 0.5), sampleNames.y, { ...upright, short: shortSamples[column] });
  }
}
