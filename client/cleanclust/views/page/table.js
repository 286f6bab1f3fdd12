// A table that sorts, filters, copies and saves all its rows, and draws them as they scroll into view.

import { breakable, element, indices, link } from "./dom.js";
import { counted, FORMATS, formatted, isMissing } from "./format.js";
import { followRowKeys } from "./row_keys.js";
import { copy, save, tabbed } from "./saving.js";

const FIRST_ROWS = 14;
const SETTLING_MS = 150;
const LONG_TEXT = 28;
const LOWEST_FIRST = ["text", "probability", "rank"];
const COLLATOR = new Intl.Collator("en", { numeric: true });

export class Table {
  /**
   * A column has a `label`, a `format`, `value(row)` and perhaps `help`; `cell(row)` draws it in place of
   * the formatted value. `pick(row)` makes rows clickable, and `isPicked(row)` highlights them.
   */
  constructor(holder, columns, { pick, isPicked, atATime = 100 } = {}) {
    Object.assign(this, { holder, columns, pick, isPicked, atATime, all: [], rows: [], sorting: null });
    this.headings = columns.map((column) => this.heading(column));
    this.body = element("tbody");
    const table = element("table", {}, element("thead", {}, element("tr", {}, ...this.headings)), this.body);
    holder.replaceChildren(this.bar(), this.meanings, table);
    holder.tabIndex = -1;
    holder.onscroll = () => {
      this.scrolled = holder.scrollTop > 0;
      if (holder.scrollTop + 2 * holder.clientHeight > holder.scrollHeight) this.extend();
    };
    this.resetStop = followRowKeys(table, holder, () => this.extend(Infinity));
  }

  /** A table of the payload's ready-made columns. */
  static of(holder, columns) {
    const table = new Table(holder, columns.map(readable), { atATime: 1000 });
    table.show(indices(0, columns[0].values.length));
    table.settle();
    return table;
  }

  show(all = this.all) {
    const words = this.filter.value.toLowerCase().split(/\s+/).filter(Boolean);
    const matches = (row) => {
      const text = this.columns.map((column) => column.value(row) ?? "").join("\t");
      return words.every((word) => text.toLowerCase().includes(word));
    };
    const rows = words.length ? all.filter(matches) : all;
    Object.assign(this, { all, rows: this.sorting ? sorted(rows, this.sorting) : rows });
    this.body.replaceChildren();
    if (this.scrolled) this.holder.scrollTop = 0;
    this.scrolled = false;
    // A selection must be drawn at once, so most rows wait until the reader stays on it.
    this.extend(FIRST_ROWS);
    this.resetStop();
    clearTimeout(this.settling);
    this.settling = setTimeout(() => this.settle(), SETTLING_MS);
  }

  settle() {
    this.extend(Math.max(0, this.atATime - this.body.rows.length));
  }

  extend(more = this.atATime) {
    const before = this.body.rows.length;
    for (const row of this.rows.slice(before, before + more)) this.body.append(this.line(row));
    this.highlight();
    const [drawn, kept, all] = [this.body.rows, this.rows, this.all].map(({ length }) => length);
    const count = kept < all ? `${FORMATS.count(kept)} of ${counted(all, "row")}` : counted(all, "row");
    this.count.textContent = drawn < kept ? `${count}, first ${FORMATS.count(drawn)} shown` : count;
  }

  highlight() {
    if (!this.isPicked) return;
    for (const [i, line] of [...this.body.rows].entries()) line.classList.toggle("picked", this.isPicked(this.rows[i]));
  }

  /** Scrolls the table, but not the page, until a row is in the middle. */
  reveal(row) {
    const place = this.rows.indexOf(row);
    if (place < 0) return;
    this.extend(Math.max(0, place + FIRST_ROWS - this.body.rows.length));
    const [line, view] = [this.body.rows[place], this.holder].map((part) => part.getBoundingClientRect());
    if (line.top < view.top + 70 || line.bottom > view.bottom) {
      this.holder.scrollTop += line.top - view.top - view.height / 2;
    }
  }

  bar() {
    const button = (text, title, onclick) => element("button", { type: "button", title, onclick }, text);
    const explained = this.columns.filter(({ help }) => help);
    const lines = explained.map(({ label, help }) => element("div", {}, element("b", {}, `${label}: `), help));
    this.meanings = element("div", { className: "meanings" }, ...lines);
    this.count = element("small", { className: "count" });
    this.filter = element("input", { type: "search", placeholder: "Filter", ariaLabel: "Filter the rows" });
    this.filter.oninput = () => this.show();
    const buttons = [
      button("Copy", "Copy every row", ({ target }) => copy(this.text(), target)),
      button("Save", "Save every row as a table", () => save(this.text(), `${this.holder.id || "table"}.tsv`)),
    ];
    if (explained.length) {
      const explain = ({ target }) => {
        target.ariaExpanded = this.meanings.classList.toggle("open");
        this.holder.scrollTop = 0;
      };
      const label = "What the columns mean";
      buttons.push(Object.assign(button("?", label, explain), { ariaLabel: label, ariaExpanded: false }));
    }
    const joined = element("div", { className: "joined" }, ...buttons);
    return element("div", { className: "bar" }, this.count, this.filter, joined);
  }

  /** Every row that passes the filter, with its numbers unrounded. */
  text() {
    const cells = (row) =>
      this.columns.map(({ value, format }) => (format === "score" ? 10 ** -value(row) : value(row)));
    return tabbed([this.columns.map(({ label }) => label), ...this.rows.map(cells)]);
  }

  heading(column) {
    const button = element("button", { type: "button", title: column.help ?? "", tabIndex: -1 }, column.label);
    button.onclick = () => this.sortBy(column);
    return element("th", { scope: "col", className: column.format }, button);
  }

  sortBy(column) {
    const bestFirst = LOWEST_FIRST.includes(column.format) ? 1 : -1;
    const direction = this.sorting?.column === column ? -this.sorting.direction : bestFirst;
    this.sorting = { column, direction };
    // A score is shown as its probability, which runs the other way.
    const ascending = direction > 0 !== (column.format === "score");
    for (const heading of this.headings) heading.ariaSort = null;
    this.headings[this.columns.indexOf(column)].ariaSort = ascending ? "ascending" : "descending";
    this.show();
  }

  line(row) {
    const cells = this.columns.map((column) =>
      element("td", { className: column.format }, ...(column.cell?.(row) ?? [plainCell(column, row)])),
    );
    const line = element("tr", { tabIndex: -1 }, ...cells);
    for (const anchor of line.querySelectorAll("a")) anchor.tabIndex = -1;
    if (this.pick) Object.assign(line, { className: "clickable", onclick: () => this.pick(row) });
    return line;
  }
}

export const readable = (column) => ({ ...column, value: (row) => column.values[row] });

function plainCell({ value, format, links }, row) {
  const text = formatted(value(row), format);
  if (text.length <= LONG_TEXT) return link(text, links?.[row]);
  const parts = links?.[row] ? [link(text, links[row])] : text.length < 200 ? breakable(text) : [text];
  return element("div", { className: "long", title: text }, ...parts);
}

function sorted(rows, { column, direction }) {
  const compare = column.format === "text" ? COLLATOR.compare : (a, b) => a - b;
  return rows
    .map((row) => ({ row, key: column.value(row) }))
    .sort((a, b) => isMissing(a.key) - isMissing(b.key) || direction * compare(a.key, b.key))
    .map(({ row }) => row);
}
