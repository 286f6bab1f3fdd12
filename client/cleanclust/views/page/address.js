// The whole view as the fragment of the page's address, and back.

const MEASURES = ["clean", "cwclean"];
const MOST_CONTRAST = 2;

const usualTracks = ({ tracks }) => tracks.filter((track) => track.shown);

/** Leaves out what is as usual. */
export function toFragment(view, model) {
  const parts = new URLSearchParams();
  if (view.node !== model.tree.root) parts.set("node", model.tree.numbers[view.node]);
  if (view.set !== null) parts.set("set", model.enrichment.key(view.set));
  if (view.gene !== null) parts.set("gene", model.genes.id[view.gene]);
  if (view.zoomed) parts.set("rows", [view.from, view.to].map((row) => Number(row.toFixed(2))).join("-"));
  if (view.measure !== MEASURES[0]) parts.set("score", view.measure);
  if (view.contrast) parts.set("contrast", view.contrast);
  if (model.tracks.some((track) => track.shown !== view.tracks.includes(track))) {
    for (const { name } of view.tracks.length ? view.tracks : [{ name: "" }]) parts.append("track", name);
  }
  return parts.toString();
}

/** The `view`, the `rows` that it is zoomed to, and in words each part that is `unknown` to this report. */
export function fromFragment(fragment, model) {
  const { tree, genes, enrichment, tracks } = model;
  const parts = new URLSearchParams(fragment);
  const unknown = [];
  const read = (name, find) => {
    if (!parts.has(name)) return null;
    const found = find(parts.get(name)) ?? -1;
    if (found === -1) unknown.push(`${name} ${parts.get(name)}`);
    return found === -1 ? null : found;
  };
  const named = parts.getAll("track").filter(Boolean);
  unknown.push(...named.filter((name) => !tracks.some((track) => track.name === name)).map((name) => `track ${name}`));
  const view = {
    node: read("node", (text) => (/^\d+$/.test(text) ? tree.numbers.indexOf(Number(text)) : null)) ?? tree.root,
    set: read("set", (key) => enrichment?.sets.id.findIndex((_, set) => enrichment.key(set) === key)),
    gene: read("gene", (id) => genes.id.indexOf(id)),
    measure: MEASURES[read("score", (name) => MEASURES.indexOf(name)) ?? 0],
    contrast: Number(read("contrast", (text) => (Math.abs(text) <= MOST_CONTRAST ? text : null))),
    tracks: parts.has("track") ? tracks.filter(({ name }) => named.includes(name)) : usualTracks(model),
  };
  const rows = read("rows", (text) => (/^\d+(\.\d+)?-\d+(\.\d+)?$/.test(text) ? text.split("-").map(Number) : null));
  return { view, rows, unknown };
}
