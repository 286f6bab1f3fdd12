// What the reader takes away: text on the clipboard, and files.

import { element } from "./dom.js";
import { isMissing } from "./format.js";

// As in spreadsheets.py: a spreadsheet must not take a name for a formula.
const FORMULA = /^[=@]|^[+-](?![\d.]*$).*\w/;

/** Lines of cells as a TSV file's text. */
export const tabbed = (lines) => lines.map((cells) => `${cells.map(cell).join("\t")}\n`).join("");

function cell(value) {
  if (typeof value !== "string") return isMissing(value) ? "" : value;
  const inert = FORMULA.test(value) ? `'${value}` : value;
  return /["\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** The `button` that was pressed says for a moment how it went. */
export async function copy(text, button) {
  button.dataset.label ??= button.textContent;
  try {
    await navigator.clipboard.writeText(text);
    button.textContent = "Copied";
  } catch {
    button.textContent = "The browser refused";
  }
  setTimeout(() => button.replaceChildren(button.dataset.label), 1500);
}

export function save(text, name) {
  const href = URL.createObjectURL(new Blob([text]));
  download(href, name);
  URL.revokeObjectURL(href);
}

export const download = (href, name) => element("a", { href, download: name }).click();
