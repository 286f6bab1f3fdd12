// What the drawing's colours mean: below it in the page, and as part of a saved drawing.

import { Box, INK, write } from "./canvas.js";
import { byId, element, swatch } from "./dom.js";

const LINE = 16;
const RAMP = 56;

/** Titles with their keys. A key has `colours` and a `text`; a ramp also has the text of its `low` end. */
function entries({ palette, valueLabel, hasMissing, enrichment }, { limit, tracks }) {
  const key = ([text, ...colours]) => ({ text, colours });
  const missing = (any) => (any ? [key(["missing", palette.missing])] : []);
  const values = { low: `−${limit}`, colours: palette.diverging, text: `+${limit}` };
  const found = [[valueLabel, [values, ...missing(hasMissing)]]];
  if (enrichment) {
    const passed = key([enrichment.significance, ...enrichment.collections.map(({ colour }) => colour)]);
    found.push(["Bars", [passed, key(["not", INK.faint])]], ["Branches", [key(["enriched", INK.text])]]);
  }
  for (const { name, legend, continuous, hasMissing: gaps } of tracks) {
    const [first, last] = [legend[0], legend.at(-1)];
    const keys = continuous ? [{ low: first[0], colours: [first[1], last[1]], text: last[0] }] : legend.map(key);
    found.push([name, [...keys, ...missing(gaps)]]);
  }
  return found;
}

export function showLegend(model, selection) {
  const shown = ({ low, colours, text }) => {
    const marks = low ? [low, swatch(`linear-gradient(90deg, ${colours})`, "ramp")] : colours.map((c) => swatch(c));
    return element("span", {}, ...marks, text);
  };
  const entry = ([title, keys]) => element("span", { className: "entry" }, element("b", {}, title), ...keys.map(shown));
  byId("legend").replaceChildren(...entries(model, selection).map(entry));
}

/** Draws an entry to a line from the top of `box`, on an `SvgContext`. Returns where it ends. */
export function drawLegend(context, box, model, selection) {
  let [x, y] = [box.x, box.y];
  const text = (words, bold = false) => {
    x += write(context, words, x, y + 5, { width: box.width, bold }) + 8;
  };
  for (const [title, keys] of entries(model, selection)) {
    text(title, true);
    for (const { low, colours, text: words } of keys) {
      if (x + context.measureText(words).width + 24 > box.right) [x, y] = [box.x + 20, y + LINE];
      if (low) text(low);
      for (const fill of low ? [context.gradient(colours)] : colours) {
        const mark = new Box(x, y, low ? RAMP : 10, 10);
        mark.fill(context, fill);
        x = mark.right + 4;
      }
      text(words);
    }
    [x, y] = [box.x, y + LINE];
  }
  return y;
}
