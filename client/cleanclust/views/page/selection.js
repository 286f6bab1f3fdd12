// What is selected and in view, and how it is drawn. Every panel follows it, and the address keeps it.

import { fromFragment, toFragment } from "./address.js";

const FEWEST_ROWS = 8;
const MARGIN = 0.06;
const NEIGHBOURHOOD = 20;
const ADDRESS_MS = 250;

export class Selection {
  constructor(model) {
    Object.assign(this, { model, tree: model.tree, listeners: [] });
    this.restore();
    window.addEventListener("hashchange", () => this.restore());
  }

  /** Calls `listener` now and after each change, with the names of what changed. */
  follow(listener) {
    this.listeners.push(listener);
    listener(new Set(["node", "set", "gene", "measure", "contrast", "tracks", "view"]));
  }

  /** The value either side of 0 that gets full colour. */
  get limit() {
    return Number((this.model.limit * 2 ** -this.contrast).toPrecision(2));
  }

  /** Changes any of the branch (`node`), the marked `set` and `gene`, the `measure` and the `tracks`. */
  select(changes) {
    this.apply({ unknown: [], ...changes });
    const fragment = toFragment(this, this.model);
    if (fragment !== location.hash.slice(1)) history.pushState(null, "", `#${fragment}`);
  }

  /** Marks a gene in the most enriched branch that holds it, or else among its nearest neighbours. */
  goToGene(gene) {
    const { tree, enrichment } = this.model;
    const above = tree.ancestors(gene);
    const near = above.find((node) => tree.names || tree.size[node] >= NEIGHBOURHOOD) ?? tree.root;
    const score = (node) => enrichment?.score(node) ?? 0;
    const node = above.reduce((best, other) => (score(other) > score(best) ? other : best), near);
    this.select({ gene, node, set: null });
  }

  goToModule(module) {
    this.select({ node: module.node, set: module.sets[0], gene: null });
  }

  setContrast(contrast) {
    this.apply({ contrast });
    this.amendAddress();
  }

  /** Shows `span` rows from row `from`, as far as the tree allows. */
  look(from, span) {
    this.frame(from, span, true);
    this.announce(["view"]);
    this.amendAddress();
  }

  zoom(factor, around = (this.from + this.to) / 2) {
    const span = this.bounded((this.to - this.from) * factor);
    this.look(around - ((around - this.from) * span) / (this.to - this.from), span);
  }

  bounded(span) {
    return Math.min(this.tree.leaves, Math.max(FEWEST_ROWS, span));
  }

  frame(from, wanted, zoomed) {
    const span = this.bounded(wanted);
    this.from = Math.max(0, Math.min(this.tree.leaves - span, from - (span - wanted) / 2));
    Object.assign(this, { to: this.from + span, zoomed });
  }

  apply(changes, rows = null) {
    const changed = Object.keys(changes).filter((name) => changes[name] !== this[name]);
    Object.assign(this, changes);
    const margin = Math.ceil(this.tree.size[this.node] * MARGIN);
    if (rows) this.frame(rows[0], rows[1] - rows[0], true);
    else if ("node" in changes) {
      this.frame(this.tree.start[this.node] - margin, this.tree.size[this.node] + 2 * margin, false);
    }
    this.marked = new Set(this.set === null ? [] : this.model.enrichment.members(this.set));
    this.announce([...changed, "view"]);
  }

  announce(changed) {
    for (const listener of this.listeners) listener(new Set(changed));
  }

  /** For gradual changes, which add no step to Back. Browsers allow only a few of them in a second. */
  amendAddress() {
    const write = () => history.replaceState(null, "", `#${toFragment(this, this.model)}`);
    if (this.amending) return;
    write();
    this.amending = setTimeout(() => {
      this.amending = null;
      write();
    }, ADDRESS_MS);
  }

  restore() {
    const { view, rows, unknown } = fromFragment(location.hash.slice(1), this.model);
    this.apply({ ...view, unknown }, rows);
  }
}
