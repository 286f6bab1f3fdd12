// client/cleanclust/views/page/canvas.js
var INK = { text: "#1c2530", soft: "#5d6877", line: "#8a94a2", faint: "#c9cfd8", wash: "#f3f5f8" };
var ACCENT = "#5b3fc4";
var LINE_HEIGHT = 14;
var Box = class {
  constructor(x, y, width, height) {
    Object.assign(this, { x, y, width, height, right: x + width, bottom: y + height });
  }
  has({ x, y }) {
    return x >= this.x && x < this.right && y >= this.y && y < this.bottom;
  }
  fill(context, colour) {
    context.fillStyle = colour;
    context.fillRect(this.x, this.y, this.width, this.height);
  }
  outline(context, colour, width) {
    context.strokeStyle = colour;
    context.lineWidth = width;
    context.strokeRect(this.x, this.y, this.width, this.height);
  }
  /** Runs `draw` with nothing drawn outside the box. */
  clip(context, draw) {
    context.save();
    context.beginPath();
    context.rect(this.x, this.y, this.width, this.height);
    context.clip();
    draw();
    context.restore();
  }
};
function blank(canvas, { width, height }) {
  const [across, down] = [width, height].map((length) => Math.round(length * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const context = canvas.getContext("2d");
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width, height);
  return context;
}
function write(context, text, x, y, style) {
  const { width, colour = INK.text, align = "left", size = 11, bold = false, upright = false } = style;
  context.font = `${bold ? 650 : 400} ${size}px Inter, system-ui, sans-serif`;
  let shown = text;
  for (let kept = Math.min(text.length, 80); kept > 1 && context.measureText(shown).width > width; ) {
    kept = Math.min(kept - 1, Math.ceil(kept * width / context.measureText(shown).width));
    shown = `${text.slice(0, kept).trimEnd()}\u2026`;
  }
  context.save();
  Object.assign(context, { fillStyle: colour, textAlign: align, textBaseline: "middle" });
  context.translate(x, y);
  if (upright) context.rotate(-Math.PI / 2);
  context.fillText(shown, 0, 0);
  context.restore();
}

// client/cleanclust/views/page/dom.js
var byId = (id) => document.getElementById(id);
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
var breakable = (name) => name.split(/(?<=_)/).flatMap((word, i) => i ? [element("wbr"), word] : [word]);
function swatch(background, className = "swatch") {
  const made = element("i", { className });
  made.style.background = background;
  return made;
}
function link(text, href) {
  if (!href) return text;
  const onclick = (event) => event.stopPropagation();
  return element("a", { href, target: "_blank", rel: "noopener noreferrer", onclick }, text);
}
var indices = (from, to) => Array.from({ length: to - from }, (_, i) => from + i);

// client/cleanclust/views/page/controls.js
function attachControls(figure, model) {
  const change = (settings) => {
    figure.change(settings);
    showLegend(model, figure.settings);
  };
  byId("contrast").oninput = ({ target }) => {
    change({ limit: Number((model.limit * 2 ** -target.valueAsNumber).toPrecision(2)) });
  };
  byId("measure").onchange = ({ target }) => change({ measure: target.value });
  const boxes = model.tracks.map(({ shown }) => element("input", { type: "checkbox", checked: shown }));
  byId("track-list").append(...boxes.map((box, i) => element("label", {}, box, model.tracks[i].name)));
  byId("track-list").onchange = () => change({ tracks: model.tracks.filter((_, i) => boxes[i].checked) });
  byId("tracks").hidden = !boxes.length;
  document.addEventListener("pointerdown", ({ target }) => {
    for (const menu of document.querySelectorAll("details.menu")) if (!menu.contains(target)) menu.open = false;
  });
  showLegend(model, figure.settings);
}
function showLegend({ palette, valueLabel, hasMissing, enrichment }, { limit, tracks }) {
  const entry = (title, ...parts) => element("span", { className: "entry" }, element("b", {}, title), ...parts);
  const key = ([text, colour]) => element("span", {}, swatch(colour), text);
  const ramp = (low, colours, high) => element("span", {}, low, swatch(`linear-gradient(90deg, ${colours})`, "ramp"), high);
  const missing = (any) => any ? [key(["missing", palette.missing])] : [];
  const entries = [entry(valueLabel, ramp(`\u2212${limit}`, palette.diverging, `+${limit}`), ...missing(hasMissing))];
  if (enrichment) {
    const colours = enrichment.collections.map(({ colour }, i, all) => {
      return `${colour} ${100 * i / all.length}% ${100 * (i + 1) / all.length}%`;
    });
    const passed = key([enrichment.significance, `linear-gradient(${colours})`]);
    entries.push(entry("Bars", passed, key(["not", INK.faint])));
    entries.push(entry("Branches", element("span", {}, swatch(INK.text, "stroke"), "enriched")));
  }
  for (const { name, legend, continuous, hasMissing: gaps } of tracks) {
    const keys = continuous ? [ramp(legend[0][0], [legend[0][1], legend[1][1]], legend[1][0])] : legend.map(key);
    entries.push(entry(name, ...keys, ...missing(gaps)));
  }
  byId("legend").replaceChildren(...entries);
}

// client/cleanclust/views/page/enrichment.js
var Enrichment = class {
  constructor(data) {
    Object.assign(this, data);
    this.bestNode = new Int32Array(this.sets.id.length);
    const best = new Float32Array(this.sets.id.length);
    const { first, set, score } = this.terms;
    for (let node = 0; node < first.length - 1; node++) {
      for (let term = first[node]; term < first[node + 1]; term++) {
        if (score[term] > best[set[term]]) {
          best[set[term]] = score[term];
          this.bestNode[set[term]] = node;
        }
      }
    }
  }
  termsOf(node) {
    return indices(this.terms.first[node], this.terms.first[node + 1]);
  }
  bestTerm(node) {
    return this.terms.first[node] < this.terms.first[node + 1] ? this.terms.first[node] : void 0;
  }
  score(node) {
    return this.terms.score[this.bestTerm(node)] ?? 0;
  }
  collectionOf(set) {
    return this.collections[this.sets.collection[set]];
  }
  fold(node, term) {
    const set = this.terms.set[term];
    const { tested, universe } = this.collectionOf(set);
    return this.terms.overlap[term] / tested[node] / (this.sets.size[set] / universe);
  }
  /** The leaves in a set, in order. They travel as the steps between them. */
  members(set) {
    let leaf = 0;
    return Array.from(this.sets.steps.subarray(this.sets.first[set], this.sets.first[set + 1]), (step) => {
      leaf += step;
      return leaf;
    });
  }
  /** What names a set in the page's address. */
  key(set) {
    return `${this.collectionOf(set).name}/${this.sets.id[set]}`;
  }
};

// client/cleanclust/views/page/blocks.js
var Blocks = class {
  constructor(tree, layout) {
    Object.assign(this, { tree, layout });
    this.nodes = indices(tree.leaves, tree.root).filter(
      (node) => tree.end(node) > layout.from && tree.start[node] < layout.to
    );
  }
  /** The part of a cluster's block that is in view. */
  block(node) {
    const { tree, layout } = this;
    return layout.band(layout.tree, Math.max(layout.from, tree.start[node]), Math.min(layout.to, tree.end(node)));
  }
  draw(context, colour, width, wanted) {
    for (const node of this.nodes.filter(wanted)) {
      const { x, y, right, height, width: across } = this.block(node);
      new Box(right - 4 - width, y + 0.5, 2 + width, Math.max(0.5, height - 1)).fill(context, colour);
      if (height < 10) continue;
      new Box(x, y, across - 7, height).fill(context, "#fff");
      const style = { width: across - 12, align: "right", colour: colour === INK.faint ? INK.line : colour };
      write(context, this.tree.name(node), right - 11, y + height / 2, style);
    }
  }
  nodeAt(point) {
    return this.nodes.find((node) => this.block(node).has(point));
  }
};

// client/cleanclust/views/page/dendrogram.js
var STUB = 12;
var FINEST = 4;
var REACH = 14;
var Dendrogram = class {
  /** Leaves `from` to `to` lie along `box`'s right edge or, when `hanging`, along its bottom edge. */
  constructor(tree, box, from, to, hanging = false) {
    const [length, depth] = hanging ? [box.width, box.height] : [box.height, box.width];
    const perLeaf = length / (to - from);
    Object.assign(this, { tree, box, hanging, depth });
    this.along = (leaves) => (leaves - from) * perLeaf;
    this.isOpen = (node) => node >= tree.leaves && tree.size[node] * perLeaf >= FINEST;
    this.nodes = [];
    let highest = 0;
    for (const waiting = [tree.root]; waiting.length; ) {
      const node = waiting.pop();
      if (tree.end(node) <= from || tree.start[node] >= to) continue;
      this.nodes.push(node);
      if (tree.start[node] >= from && tree.end(node) <= to) highest = Math.max(highest, tree.height[node]);
      if (this.isOpen(node)) for (const child of tree.children[node]) waiting.push(child);
    }
    const stub = hanging ? 1 : STUB;
    this.across = (node) => Math.max(1, depth - (depth - stub) * tree.height[node] / (highest || 1));
  }
  /** Draws the nodes for which `wanted` is true. */
  draw(context, colour, width, wanted = () => true) {
    const { tree, box } = this;
    const lines = new Path2D();
    const wedges = new Path2D();
    const at = (across, along) => this.hanging ? [box.x + along, box.y + across] : [box.x + across, box.y + along];
    for (const node of this.nodes.filter(wanted)) {
      const { fork, stem, middle, first, last } = this.shape(node);
      lines.moveTo(...at(stem, middle));
      lines.lineTo(...at(fork, middle));
      if (this.isOpen(node)) {
        lines.moveTo(...at(fork, first));
        lines.lineTo(...at(fork, last));
      } else if (node >= tree.leaves) {
        wedges.moveTo(...at(fork, middle));
        wedges.lineTo(...at(this.depth, this.along(tree.start[node])));
        wedges.lineTo(...at(this.depth, this.along(tree.end(node))));
      }
    }
    box.clip(context, () => {
      Object.assign(context, { strokeStyle: colour, fillStyle: colour, lineWidth: width, lineCap: "square" });
      context.stroke(lines);
      context.globalAlpha = 0.55;
      context.fill(wedges);
    });
  }
  shape(node) {
    const { tree } = this;
    const below = tree.children[node];
    const middle = this.along(tree.middle[node]);
    const fork = this.across(node);
    const isHair = node < tree.leaves && this.along(1) - this.along(0) < 1;
    const stem = isHair ? fork : node === tree.root ? 0 : this.across(tree.parent[node]);
    const [first, last] = this.isOpen(node) ? [below[0], below.at(-1)].map((child) => this.along(tree.middle[child])) : [middle, middle];
    return { fork, stem, middle, first, last };
  }
  /** The branch nearest a point, if one is within reach. */
  nodeAt({ x, y }) {
    const [across, along] = [x - this.box.x, y - this.box.y];
    const outside = (value, low, high) => Math.max(low - value, 0, value - high);
    let nearest;
    let least = REACH;
    for (const node of this.nodes) {
      if (node < this.tree.leaves) continue;
      const { fork, stem, middle, first, last } = this.shape(node);
      const distance = Math.min(
        Math.hypot(across - fork, outside(along, first, last)),
        Math.hypot(outside(across, stem, this.isOpen(node) ? fork : this.depth), along - middle)
      );
      if (distance <= least) [nearest, least] = [node, distance];
    }
    return nearest;
  }
};

// client/cleanclust/views/page/layout.js
var PAD = 12;
var TRACK = 12;
var SAMPLE_TREE = 44;
var SAMPLE_NAMES = 72;
var NAMED_COLUMN = 9;
var Layout = class {
  constructor({ width, height }, { samples, sampleTree, enrichment }, tracks, { from, to }) {
    Object.assign(this, { width, height, from, to, columns: samples.length });
    const collections = enrichment?.collections.length ?? 0;
    const bar = Math.floor(Math.min(42, width * 0.2 / Math.max(1, collections)));
    const treeLeft = PAD + 36;
    const barsLeft = treeLeft + Math.round(width * 0.13);
    const left = barsLeft + 3 + collections * bar;
    const across = Math.max(1, width - left - Math.round(Math.min(220, width * (enrichment ? 0.2 : 0.14))));
    const top = Math.max(46, PAD + (sampleTree ? SAMPLE_TREE : 0) + tracks.length * TRACK + 4);
    const named = across / this.columns >= NAMED_COLUMN;
    const down = Math.max(2, height - top - (named ? SAMPLE_NAMES : 22));
    const tracksTop = top - 3 - tracks.length * TRACK;
    this.overview = new Box(PAD, top, 26, down);
    this.tree = new Box(treeLeft, top, barsLeft - treeLeft, down);
    this.bars = Array.from({ length: collections }, (_, i) => new Box(barsLeft + 3 + i * bar, top, bar - 3, down));
    this.heat = new Box(left, top, across, down);
    this.labels = new Box(this.heat.right, top, width - this.heat.right - 4, down);
    this.rows = new Box(treeLeft, top, width - treeLeft, down);
    this.sampleTree = new Box(left, PAD, across, tracksTop - PAD - 2);
    this.tracks = tracks.map((_, i) => new Box(left, tracksTop + i * TRACK, across, TRACK - 2));
    this.sampleNames = named ? new Box(left, this.heat.bottom + 5, across, SAMPLE_NAMES - 9) : null;
    this.rowHeight = down / (to - from);
  }
  y(row) {
    return this.heat.y + (row - this.from) * this.rowHeight;
  }
  x(column) {
    return this.heat.x + column * this.heat.width / this.columns;
  }
  row(y) {
    return this.from + (y - this.heat.y) / this.rowHeight;
  }
  column(x) {
    return Math.floor((x - this.heat.x) * this.columns / this.heat.width);
  }
  /** The part of `box` beside rows `start` to `end`, never too thin to see. */
  band(box, start, end) {
    return new Box(box.x, this.y(start), box.width, Math.max(1.5, (end - start) * this.rowHeight));
  }
};
function rowsOfLine(line, lines, from, to) {
  const step = (to - from) / lines;
  if (step <= 1) {
    const row = Math.floor(from + (line + 0.5) * step);
    return [row, row + 1];
  }
  return [Math.round(from + line * step), Math.round(from + (line + 1) * step)];
}

// client/cleanclust/views/page/heatmap.js
var MISSING = -32768;
var HeatImage = class {
  constructor({ values, step, samples, palette }) {
    Object.assign(this, { values, step, columns: samples.length, canvas: document.createElement("canvas") });
    const pixel = (hex) => new Uint32Array(Uint8Array.from([...channels(hex), 255]).buffer)[0];
    this.shades = Uint32Array.from(palette.diverging, pixel);
    this.absent = pixel(palette.missing);
  }
  /** Draws rows `from` to `to`, with full colour at `limit` either side of 0. */
  draw(context, box, from, to, limit) {
    const lines = Math.round(box.height * devicePixelRatio);
    const view = `${from} ${to} ${lines}`;
    if (view !== this.view) this.average(from, to, lines);
    if (view !== this.view || limit !== this.limit) this.colour(lines, limit);
    Object.assign(this, { view, limit });
    context.imageSmoothingEnabled = this.columns > box.width * devicePixelRatio;
    context.imageSmoothingQuality = "medium";
    context.drawImage(this.canvas, box.x, box.y, box.width, box.height);
  }
  average(from, to, lines) {
    const { values, columns } = this;
    const means = new Float32Array(lines * columns);
    const sums = new Int32Array(columns);
    const absent = new Int32Array(columns);
    for (let line = 0; line < lines; line++) {
      const [first, end] = rowsOfLine(line, lines, from, to);
      sums.fill(0);
      absent.fill(0);
      for (let row = first; row < end; row++) addRow(values, row * columns, sums, absent);
      for (let column = 0; column < columns; column++) {
        means[line * columns + column] = sums[column] / (end - first - absent[column]);
      }
    }
    this.means = means;
  }
  colour(lines, limit) {
    const { means, shades, absent } = this;
    const image = new ImageData(this.columns, lines);
    const pixels = new Uint32Array(image.data.buffer);
    const last = shades.length - 1;
    const scale = this.step / limit * (last / 2);
    for (let i = 0; i < means.length; i++) {
      const shade = means[i] * scale + last / 2 + 0.5;
      pixels[i] = Number.isNaN(shade) ? absent : shades[shade < 0 ? 0 : shade > last ? last : shade | 0];
    }
    Object.assign(this.canvas, { width: this.columns, height: lines });
    this.canvas.getContext("2d").putImageData(image, 0, 0);
  }
};
function addRow(values, offset, sums, absent) {
  for (let column = 0; column < sums.length; column++) {
    const value = values[offset + column];
    if (value === MISSING) absent[column]++;
    else sums[column] += value;
  }
}
var channels = (hex) => [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));

// client/cleanclust/views/page/labels.js
var NAMED_ROW = 8.5;
var FURTHEST_SHIFT = 1;
var MARK = 7;
function drawLabels(context, layout, model, selection) {
  const box = layout.labels;
  const rows = indices(Math.floor(layout.from), Math.min(model.tree.leaves, Math.ceil(layout.to)));
  const marks = new Box(box.x + 3, box.y, MARK, box.height);
  const everyRow = layout.rowHeight >= NAMED_ROW;
  const labels = everyRow ? rows.map((gene) => ({ gene, y: layout.y(gene + 0.5) })) : spread(candidates(layout, model, selection, rows), box);
  const left = marks.right + (everyRow ? 5 : 15);
  box.clip(context, () => {
    for (const gene of rows) if (selection.marked.has(gene)) layout.band(marks, gene, gene + 1).fill(context, ACCENT);
    for (const label of labels) {
      const { text, colour, bold } = appearance(label, model, selection);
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
      write(context, text, left, label.y, { width: label.box.width, colour, bold, size });
    }
  });
  return labels;
}
function appearance({ gene, module }, { tree, genes }, selection) {
  if (module) return { text: module.label };
  const colour = selection.marked.has(gene) ? ACCENT : tree.holds(selection.node, gene) ? INK.text : INK.line;
  return { text: genes.label[gene], colour, bold: gene === selection.gene || selection.marked.has(gene) };
}
function candidates(layout, { tree, genes, enrichment }, selection, rows) {
  const ofGene = (gene) => ({ gene, anchor: layout.y(gene + 0.5) });
  const found = rows.includes(selection.gene) ? [ofGene(selection.gene)] : [];
  if (enrichment && selection.set === null && rows.length > 1.5 * enrichment.clusterSize[1]) {
    const modules = enrichment.modules.filter(
      ({ node }) => tree.start[node] >= layout.from && tree.end(node) <= layout.to
    );
    const ofModule = (module) => ({ module, anchor: layout.y(tree.start[module.node] + tree.size[module.node] / 2) });
    return [...found, ...apart(modules.map(ofModule))];
  }
  const wanted = (gene) => tree.holds(selection.node, gene) && (selection.set === null || selection.marked.has(gene));
  const others = rows.filter((gene) => gene !== selection.gene && wanted(gene));
  return [...found, ...others.sort((a, b) => genes.priority[b] - genes.priority[a]).map(ofGene)];
}
function apart(labels) {
  const kept = [];
  for (const label of labels) {
    if (kept.every(({ anchor }) => Math.abs(anchor - label.anchor) > 0.8 * LINE_HEIGHT)) kept.push(label);
  }
  return kept;
}
function spread(labels, box) {
  const lines = Math.floor(box.height / LINE_HEIGHT);
  const shifts = indices(-FURTHEST_SHIFT, FURTHEST_SHIFT + 1).sort((a, b) => Math.abs(a) - Math.abs(b));
  const taken = /* @__PURE__ */ new Set();
  const placed = labels.filter(({ anchor }) => {
    const own = Math.floor((anchor - box.y) * lines / box.height);
    const shift = shifts.find((by) => own + by >= 0 && own + by < lines && !taken.has(own + by));
    return shift !== void 0 && taken.add(own + shift);
  });
  const ordered = [...taken].sort((a, b) => a - b);
  return placed.sort((a, b) => a.anchor - b.anchor).map((label, i) => ({ ...label, y: box.y + (ordered[i] + 0.5) * box.height / lines }));
}
function drawLeader(context, fromX, fromY, toX, toY) {
  const bend = (fromX + toX) / 2;
  Object.assign(context, { strokeStyle: INK.faint, lineWidth: 1 });
  context.beginPath();
  context.moveTo(fromX, fromY);
  context.bezierCurveTo(bend, fromY, bend, toY, toX, toY);
  context.stroke();
}

// client/cleanclust/views/page/format.js
var GROUPED = new Intl.NumberFormat("en-US");
var THREE_DIGITS = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });
var isMissing = (value) => value === null || Number.isNaN(value);
var counted = (count, noun) => `${GROUPED.format(count)} ${noun}${count === 1 ? "" : "s"}`;
function fromScore(score) {
  if (score < 3) return (10 ** -score).toPrecision(2);
  const exponent = Math.ceil(score);
  const mantissa = (10 ** (exponent - score)).toFixed(1);
  return mantissa === "10.0" ? `1.0e-${exponent - 1}` : `${mantissa}e-${exponent}`;
}
var FORMATS = {
  text: String,
  count: (value) => GROUPED.format(value),
  rank: (value) => GROUPED.format(value),
  number: (value) => Math.abs(value) >= 100 ? GROUPED.format(Math.round(value)) : THREE_DIGITS.format(value),
  tenths: (value) => value.toFixed(1),
  hundredths: (value) => value.toFixed(2),
  probability: (value) => value === 0 ? "< 1e-300" : fromScore(-Math.log10(value)),
  score: fromScore
};
var formatted = (value, format) => isMissing(value) ? "\u2013" : FORMATS[format](value);

// client/cleanclust/views/page/margins.js
function drawScoreBars(context, layout, collections, measure) {
  for (const [i, box] of layout.bars.entries()) {
    const { name, colour, measures } = collections[i];
    const { score, significant, highest } = measures[measure];
    const lines = Math.round(box.height * devicePixelRatio);
    const paths = [new Path2D(), new Path2D()];
    for (let line = 0; line < lines; line++) {
      const [first, end] = rowsOfLine(line, lines, layout.from, layout.to);
      let best = first;
      for (let row = first; row < end; row++) if (score[row] > score[best]) best = row;
      if (!score[best]) continue;
      const length = Math.max(1.5, box.width * score[best] / highest);
      paths[significant[best]].rect(box.x, box.y + line * box.height / lines, length, box.height / lines);
    }
    box.fill(context, INK.wash);
    for (const [passed, path] of paths.entries()) {
      context.fillStyle = passed ? colour : INK.faint;
      context.fill(path);
    }
    new Box(box.x, box.y - 5, box.width, 2).fill(context, colour);
    const upright = name.length * 6.5 > box.width;
    const place = upright ? { width: box.y - 12, upright } : { width: box.width, align: "center" };
    write(context, name, box.x + box.width / 2, box.y - (upright ? 9 : 14), { ...place, bold: true });
    const scale = { width: box.width, colour: INK.soft, size: 9, align: "center" };
    write(context, `0\u2013${highest}`, box.x + box.width / 2, box.bottom + 11, scale);
  }
}
function drawTracks(context, layout, tracks) {
  const ratio = devicePixelRatio;
  const snapped = (column) => Math.round(layout.x(column) * ratio) / ratio;
  for (const [i, box] of layout.tracks.entries()) {
    for (const [column, colour] of tracks[i].colours.entries()) {
      new Box(snapped(column), box.y, snapped(column + 1) - snapped(column), box.height).fill(context, colour);
    }
    const style = { width: layout.labels.width - 8, colour: INK.soft, size: 10 };
    write(context, tracks[i].name, box.right + 6, box.y + box.height / 2 + 0.5, style);
  }
}
function drawSampleNames(context, layout, samples) {
  const { heat, sampleNames } = layout;
  const style = { colour: INK.soft, size: 10 };
  if (!sampleNames) {
    const centred = { ...style, width: heat.width, align: "center" };
    write(context, counted(samples.length, "sample"), heat.x + heat.width / 2, heat.bottom + 11, centred);
    return;
  }
  const upright = { ...style, width: sampleNames.height, align: "right", upright: true };
  for (const [column, name] of samples.entries()) {
    write(context, name, layout.x(column + 0.5), sampleNames.y, upright);
  }
}

// client/cleanclust/views/page/figure.js
var VEIL = "rgba(255, 255, 255, 0.62)";
var Figure = class {
  constructor(model, selection) {
    Object.assign(this, { model, selection, heat: new HeatImage(model), overview: new HeatImage(model) });
    this.settings = { limit: model.limit, measure: "clean", tracks: model.tracks.filter((track) => track.shown) };
    this.size = byId("figure").getBoundingClientRect();
    selection.follow(() => this.draw());
    new ResizeObserver(([{ contentRect }]) => {
      if (contentRect.width === this.size.width && contentRect.height === this.size.height) return;
      this.size = contentRect;
      this.draw();
    }).observe(byId("figure"));
  }
  change(settings) {
    Object.assign(this.settings, settings);
    this.draw();
  }
  draw() {
    const { model, selection, settings } = this;
    const layout = new Layout(this.size, model, settings.tracks, selection);
    const context = blank(byId("drawing"), layout);
    this.layout = layout;
    this.heat.draw(context, layout.heat, layout.from, layout.to, settings.limit);
    if (model.enrichment) drawScoreBars(context, layout, model.enrichment.collections, settings.measure);
    drawTracks(context, layout, settings.tracks);
    drawSampleNames(context, layout, model.samples);
    for (const column of model.breaks) {
      const top = layout.tracks[0]?.y ?? layout.heat.y;
      new Box(Math.round(layout.x(column)) - 1, top, 2, layout.heat.bottom - top).fill(context, "#fff");
    }
    this.drawTrees(context);
    this.drawSelection(context);
    this.drawOverview(context);
    this.labels = drawLabels(context, layout, model, selection);
    this.highlight(null);
  }
  drawTrees(context) {
    const { layout, selection } = this;
    const { tree, sampleTree, enrichment } = this.model;
    const selected = (node) => tree.holds(selection.node, node);
    const enriched = (node) => enrichment?.bestTerm(node) !== void 0;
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
      if (tree.start[node] > 0) layout.band(data, 0, tree.start[node]).fill(context, VEIL);
      if (tree.end(node) < tree.leaves) layout.band(data, tree.end(node), tree.leaves).fill(context, VEIL);
      if (gene !== null) layout.band(layout.heat, gene, gene + 1).outline(context, INK.text, 1);
    });
  }
  /** The whole heat map in small, with the rows in view framed. */
  drawOverview(context) {
    const { overview: box, from, to } = this.layout;
    const { leaves } = this.model.tree;
    const y = (row) => box.y + box.height * row / leaves;
    this.overview.draw(context, box, 0, leaves, this.settings.limit / 2);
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
    if (target?.sample !== void 0) {
      const [left, right] = [layout.x(target.sample), layout.x(target.sample + 1)];
      const top = layout.tracks[0]?.y ?? layout.heat.y;
      new Box(left, top, Math.max(1, right - left), layout.heat.bottom - top).fill(context, tint);
    }
    layout.rows.clip(context, () => {
      if (target?.gene !== void 0) layout.band(layout.rows, target.gene, target.gene + 1).fill(context, tint);
      if (node === void 0) return;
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
    const node = layout.tree.has(point) ? this.dendrogram.nodeAt(point) : void 0;
    return node === void 0 ? this.labels.find(({ box }) => box.has(point)) ?? null : { node };
  }
};

// client/cleanclust/views/page/tooltip.js
var OFFSET = 14;
function showTooltip(target, { clientX, clientY }, model, settings) {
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
  if (node !== void 0) {
    const term = model.enrichment?.bestTerm(node);
    return ofBranch(node, model, model.enrichment?.terms.set[term], model.enrichment?.terms.score[term]);
  }
  const { genes, samples } = model;
  const clinical = (tracks) => tracks.map(({ name: name2, values }) => [name2, values[sample]]);
  if (gene === void 0) return [samples[sample], clinical(settings.tracks)];
  const title = genes.label[gene] === genes.id[gene] ? genes.id[gene] : `${genes.label[gene]} (${genes.id[gene]})`;
  if (sample !== void 0) {
    const code = model.values[gene * samples.length + sample];
    const value = code === MISSING ? "missing" : (code * model.step).toFixed(model.decimals);
    return [title, [["Value", value], ["Sample", samples[sample]], ...clinical(settings.tracks)]];
  }
  if (collection === void 0) {
    return [title, genes.columns.map(({ label, values, format }) => [label, formatted(values[gene], format)])];
  }
  const { name, measures } = model.enrichment.collections[collection];
  const verdict = ({ score, significant }) => `${score[gene].toFixed(2)}, ${significant[gene] ? "" : "not "}significant`;
  return [title, Object.values(measures).map((measure) => [`${measure.label}, ${name}`, verdict(measure)])];
}
function ofBranch(node, { tree, enrichment }, set, score) {
  const facts = [["Size", counted(tree.size[node], "gene")]];
  if (!tree.names) facts.push(["Height", FORMATS.number(tree.height[node])]);
  if (set !== void 0) facts.push(["Best set", enrichment.sets.name[set]], ["q", FORMATS.score(score)]);
  return [tree.name(node), facts];
}

// client/cleanclust/views/page/gestures.js
var DRAG_AFTER = 4;
function followPointer(figure, selection, model) {
  const area = byId("figure");
  const pointOf = ({ clientX, clientY }) => {
    const { left, top } = area.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  };
  const hover = (target, event) => {
    figure.highlight(target);
    showTooltip(target, event, model, figure.settings);
  };
  const centreOn = ({ y }) => {
    const { overview, from, to } = figure.layout;
    selection.look((y - overview.y) / overview.height * model.tree.leaves - (to - from) / 2, to - from);
  };
  let press = null;
  area.onpointerdown = (event) => {
    if (event.button !== 0) return;
    const point = pointOf(event);
    press = { point, from: selection.from, onOverview: figure.layout.overview.has(point), dragged: false };
    area.setPointerCapture(event.pointerId);
  };
  area.onpointermove = (event) => {
    const point = pointOf(event);
    if (press && Math.abs(point.y - press.point.y) > DRAG_AFTER) press.dragged = true;
    const target = press?.dragged ? null : figure.targetAt(point);
    if (press?.dragged && press.onOverview) centreOn(point);
    else if (press?.dragged) {
      selection.look(press.from - (point.y - press.point.y) / figure.layout.rowHeight, selection.to - selection.from);
    }
    area.style.cursor = press?.dragged ? "grabbing" : target || figure.layout.overview.has(point) ? "pointer" : "";
    hover(target, event);
  };
  area.onpointerup = (event) => {
    if (press && !press.dragged) {
      if (press.onOverview) centreOn(press.point);
      else open(figure.targetAt(press.point), selection, model);
      hover(null, event);
    }
    press = null;
  };
  area.onpointerleave = (event) => {
    press = null;
    hover(null, event);
  };
  area.onwheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const turn = Math.max(-40, Math.min(40, event.deltaY));
    selection.zoom(Math.exp(turn / 100), figure.layout.row(pointOf(event).y));
  };
}
function open(target, selection, { tree }) {
  if (target?.module) selection.goToModule(target.module);
  else if (target?.node !== void 0) selection.select({ node: target.node });
  else if (target?.gene !== void 0) {
    const inBranch = selection.node !== tree.root && tree.holds(selection.node, target.gene);
    if (inBranch) selection.select({ gene: target.gene === selection.gene ? null : target.gene });
    else selection.goToGene(target.gene);
  }
}
function followKeys(selection, { tree, enrichment }) {
  const go = (node) => node >= 0 && selection.select({ node });
  const modules = enrichment?.modules ?? [];
  const stepModule = (step) => {
    const isHere = ({ node }) => node === selection.node;
    const exact = modules.findIndex((module) => isHere(module) && module.sets[0] === selection.set);
    const next = modules[(exact >= 0 ? exact : modules.findIndex(isHere)) + step];
    if (next) selection.goToModule(next);
  };
  const actions = {
    ArrowLeft: () => go(tree.parent[selection.node]),
    ArrowRight: () => go(tree.largestChild(selection.node)),
    ArrowUp: () => go(tree.neighbour(selection.node, -1)),
    ArrowDown: () => go(tree.neighbour(selection.node, 1)),
    Home: () => selection.select({ node: tree.root, set: null, gene: null }),
    Escape: () => selection.select({ set: null, gene: null }),
    "+": () => selection.zoom(0.5),
    "=": () => selection.zoom(0.5),
    "-": () => selection.zoom(2),
    n: () => stepModule(1),
    p: () => stepModule(-1),
    "/": () => byId("search").focus()
  };
  byId("explorer").onkeydown = (event) => {
    const typing = event.target.matches("input, select");
    if (typing || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    byId("figure").focus({ preventScroll: true });
    actions[event.key]();
  };
  for (const button of document.querySelectorAll("button[data-key]")) button.onclick = actions[button.dataset.key];
}

// client/cleanclust/views/page/table.js
var ROWS_AT_A_TIME = 60;
var FIRST_ROWS = 14;
var SETTLING_MS = 150;
var COLLATOR = new Intl.Collator("en", { numeric: true });
var Table = class _Table {
  /**
   * A column has a `label`, a `format` and `value(row)`; `cell(row)` draws it in place of the
   * formatted value. `pick(row)` makes rows clickable, and `isPicked(row)` highlights them.
   */
  constructor(holder, columns, { pick, isPicked } = {}) {
    Object.assign(this, { holder, columns, pick, isPicked, rows: [], sorting: null, scrolled: false });
    this.headings = columns.map((column) => this.heading(column));
    this.body = element("tbody");
    holder.append(element("table", {}, element("thead", {}, element("tr", {}, ...this.headings)), this.body));
    holder.addEventListener("scroll", () => {
      this.scrolled = holder.scrollTop > 0;
      if (holder.scrollTop + 2 * holder.clientHeight > holder.scrollHeight) this.extend();
    });
  }
  /** A table of the payload's ready-made columns. */
  static of(holder, columns) {
    const table = new _Table(holder, columns.map(readable));
    table.show(indices(0, columns[0].values.length));
    table.extend();
  }
  show(rows) {
    this.rows = this.sorting ? sorted(rows, this.sorting) : rows;
    this.body.replaceChildren();
    if (this.scrolled) this.holder.scrollTop = 0;
    this.scrolled = false;
    this.extend(FIRST_ROWS);
    clearTimeout(this.filling);
    this.filling = setTimeout(() => this.extend(), SETTLING_MS);
  }
  highlight() {
    for (const [i, line] of [...this.body.rows].entries()) {
      line.classList.toggle("picked", Boolean(this.isPicked?.(this.rows[i])));
    }
  }
  extend(more = ROWS_AT_A_TIME) {
    const shown = this.body.rows.length;
    this.body.append(...this.rows.slice(shown, shown + more).map((row) => this.line(row)));
    this.highlight();
  }
  heading(column) {
    const button = element("button", { type: "button", title: column.help ?? "" }, column.label);
    button.onclick = () => this.sortBy(column);
    return element("th", { scope: "col", className: column.format }, button);
  }
  sortBy(column) {
    const bestFirst = column.format === "text" || column.format === "probability" ? 1 : -1;
    const direction = this.sorting?.column === column ? -this.sorting.direction : bestFirst;
    this.sorting = { column, direction };
    const ascending = direction > 0 !== (column.format === "score");
    for (const heading of this.headings) heading.ariaSort = null;
    this.headings[this.columns.indexOf(column)].ariaSort = ascending ? "ascending" : "descending";
    this.show(this.rows);
  }
  line(row) {
    const cells = this.columns.map((column) => {
      const content = column.cell?.(row) ?? [formatted(column.value(row), column.format)];
      return element("td", { className: column.format }, ...content);
    });
    const line = element("tr", {}, ...cells);
    if (this.pick) {
      line.tabIndex = 0;
      line.onclick = () => this.pick(row);
      line.onkeydown = (event) => event.key === "Enter" && event.target === line && this.pick(row);
    }
    return line;
  }
};
var readable = (column) => ({ ...column, value: (row) => column.values[row] });
function sorted(rows, { column, direction }) {
  const compare = column.format === "text" ? COLLATOR.compare : (a, b) => a - b;
  return rows.map((row) => ({ row, key: column.value(row) })).sort((a, b) => isMissing(a.key) - isMissing(b.key) || direction * compare(a.key, b.key)).map(({ row }) => row);
}

// client/cleanclust/views/page/modules.js
var CORE_SHOWN = 6;
function attachModules(selection, { tree, genes, enrichment }) {
  const { modules, collections, sets } = enrichment;
  const columns = [
    {
      label: "Module",
      help: "Its best set and the genes that follow its mean most closely. Below are the next best sets.",
      format: "text",
      value: (module) => module.label,
      cell: ({ label, sets: [best, ...next] }) => [
        element("div", { className: "name" }, ...breakable(label), " ", element("small", {}, source(best))),
        element("small", { className: "line" }, next.map((set) => sets.name[set]).join(" \xB7 "))
      ]
    },
    {
      label: "Core genes",
      help: "The genes that correlate best with the module's mean",
      format: "text",
      value: core,
      cell: (module) => [element("small", { className: "wrapped" }, core(module))]
    },
    {
      label: "Collection",
      format: "text",
      value: (module) => collections[module.collections[0]].name,
      cell: (module) => module.collections.map((i) => element("div", {}, swatch(collections[i].colour, "dot"), collections[i].name))
    },
    { label: "Genes", format: "count", value: (module) => tree.size[module.node] },
    { label: "r", help: "The mean correlation of its genes", format: "hundredths", value: (m) => m.correlation },
    { label: "q", help: "Of the best set, within this module", format: "score", value: (module) => module.score },
    { label: "Module q", help: "Against shuffled gene ids", format: "probability", value: (m) => m.module_q }
  ].filter(({ value }) => modules.some((module) => ![null, ""].includes(value(module))));
  const table = new Table(byId("modules"), columns, {
    pick: (module) => {
      selection.goToModule(module);
      byId("figure").focus({ preventScroll: true });
      byId("explorer").scrollIntoView();
    },
    isPicked: (module) => module.node === selection.node
  });
  selection.follow((changed) => changed.has("node") && table.highlight());
  const filter = byId("module-filter");
  filter.append(...collections.map(({ name }, i) => element("option", { value: i }, name)));
  filter.onchange = () => table.show(modules.filter((module) => !filter.value || module.collections.includes(Number(filter.value))));
  filter.onchange();
  table.extend();
  function source(set) {
    if (sets.id[set] !== sets.name[set]) return link(sets.id[set], sets.address[set]);
    return sets.address[set] && link("source", sets.address[set]);
  }
  function core(module) {
    const shown = module.core.slice(0, CORE_SHOWN);
    return shown.map((gene) => genes.label[gene]).join(", ");
  }
}

// client/cleanclust/views/page/panel.js
function attachPanel(selection, model) {
  const { tree, genes, enrichment } = model;
  const leaves = () => indices(tree.start[selection.node], tree.end(selection.node));
  const geneTable = makeGeneTable(selection, genes);
  const showSets = enrichment ? makeSetTables(selection, model) : null;
  let tab = enrichment ? "sets" : "genes";
  const refresh = (changed) => {
    const { node, set } = selection;
    byId("branch").textContent = node < tree.leaves ? genes.label[node] : tree.name(node);
    byId("branch-size").textContent = counted(tree.size[node], "gene");
    byId("marked").hidden = set === null;
    if (set !== null) {
      const inside = [...selection.marked].filter((gene) => tree.holds(node, gene)).length;
      byId("marked-name").replaceChildren(...breakable(enrichment.sets.name[set]));
      byId("marked-count").textContent = `${inside} of its ${counted(selection.marked.size, "gene")} here`;
    }
    if (tab === "sets") showSets(changed);
    else if (changed.has("node") || changed.has("set")) geneTable.show(leaves());
    else geneTable.highlight();
  };
  const openTab = (name) => {
    tab = name;
    for (const other of ["sets", "genes"]) {
      byId(`${other}-tab`).ariaSelected = other === name;
      byId(`${other}-pane`).hidden = other !== name;
    }
    refresh(/* @__PURE__ */ new Set(["node"]));
  };
  for (const name of ["sets", "genes"]) byId(`${name}-tab`).onclick = () => openTab(name);
  openTab(tab);
  selection.listeners.push((changed) => changed.size > 1 && refresh(changed));
  byId("copy").onclick = () => copy(leaves().map((gene) => genes.label[gene]));
  byId("save").onclick = () => save(leaves(), selection, model);
}
function makeGeneTable(selection, genes) {
  const name = {
    label: "Gene",
    format: "text",
    value: (gene) => genes.label[gene],
    cell: (gene) => [
      element("span", { className: selection.marked.has(gene) ? "member" : "" }, genes.label[gene]),
      " ",
      element("small", {}, otherName(gene, genes))
    ]
  };
  return new Table(byId("genes"), [name, ...genes.columns.map(readable)], {
    pick: (gene) => selection.select({ gene: gene === selection.gene ? null : gene }),
    isPicked: (gene) => gene === selection.gene
  });
}
function otherName(gene, { id, geneId, label }) {
  const other = id[gene] === label[gene] ? geneId[gene] : id[gene];
  return other === label[gene] ? "" : link(other, geneAddress(geneId[gene]));
}
var geneAddress = (id) => /^\d+$/.test(id) ? `https://www.ncbi.nlm.nih.gov/gene/${id}` : "";
function setCell(set, enrichment, title = enrichment.sets.name[set]) {
  const { name, id, address } = enrichment.sets;
  const collection = enrichment.collectionOf(set);
  const source = id[set] === name[set] && !address[set] ? [] : [" \xB7 ", link(id[set], address[set])];
  const detail = element("small", {}, swatch(collection.colour, "dot"), collection.name, ...source);
  return [element("div", { className: "name" }, ...breakable(title)), detail];
}
function makeSetTables(selection, { tree, enrichment }) {
  const { terms, sets, modules, clusterSize, maxQ } = enrichment;
  const termTable = new Table(
    byId("terms"),
    [
      {
        label: "Set",
        format: "text",
        value: (term) => sets.name[terms.set[term]],
        cell: (term) => setCell(terms.set[term], enrichment)
      },
      {
        label: "Genes",
        help: "The set's genes in this branch, and in all",
        format: "count",
        value: (term) => terms.overlap[term],
        cell: (term) => [String(terms.overlap[term]), element("small", {}, `/${sets.size[terms.set[term]]}`)]
      },
      { label: "Fold", format: "tenths", value: (term) => enrichment.fold(selection.node, term) },
      { label: "q", format: "score", value: (term) => terms.score[term] }
    ],
    {
      pick: (term) => selection.select({ set: terms.set[term] === selection.set ? null : terms.set[term] }),
      isPicked: (term) => terms.set[term] === selection.set
    }
  );
  const moduleTable = new Table(
    byId("inner-modules"),
    [
      {
        label: "Module",
        format: "text",
        value: (module) => module.label,
        cell: (module) => setCell(module.sets[0], enrichment, module.label)
      },
      { label: "Genes", format: "count", value: (module) => tree.size[module.node] },
      { label: "q", format: "score", value: (module) => module.score }
    ],
    {
      pick: (module) => {
        byId("figure").focus({ preventScroll: true });
        selection.goToModule(module);
      }
    }
  );
  return (changed) => {
    if (!changed.has("node")) return termTable.highlight();
    const { node } = selection;
    const [least, most] = clusterSize;
    const above = tree.size[node] > most || node === tree.root && Boolean(tree.names);
    const rows = above ? modules.filter((module) => tree.holds(node, module.node)) : enrichment.termsOf(node);
    const range = `Clusters of ${least} to ${FORMATS.count(most)} genes were tested.`;
    let remark = `${counted(rows.length, "set")} at q < ${maxQ}.${rows.length ? " Click one to mark its genes." : ""}`;
    if (above) remark = `${range} This holds ${counted(rows.length, "module")}.`;
    else if (tree.size[node] < least) remark = `${range} Press \u2190 for a larger one.`;
    byId("remark").textContent = remark;
    byId("terms").hidden = above || !rows.length;
    byId("inner-modules").hidden = !above || !rows.length;
    (above ? termTable : moduleTable).show([]);
    (above ? moduleTable : termTable).show(rows);
  };
}
async function copy(names) {
  const button = byId("copy");
  try {
    await navigator.clipboard.writeText(names.join("\n"));
    button.textContent = "Copied";
  } catch {
    button.textContent = "Refused: use Save";
  }
  setTimeout(() => button.replaceChildren("Copy"), 1500);
}
function textCell(text, formula) {
  const inert = new RegExp(formula).test(text) ? `'${text}` : text;
  return /["\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
function save(leaves, selection, { genes, formula }) {
  const marking = selection.set !== null;
  const header = ["id", "gene_id", "symbol", ...genes.columns.map(({ name }) => name), ...marking ? ["in_set"] : []];
  const lines = leaves.map((gene) => [
    ...[genes.id, genes.geneId, genes.symbol].map((texts) => textCell(texts[gene], formula)),
    ...genes.columns.map(({ values }) => isMissing(values[gene]) ? "" : Number(values[gene].toPrecision(6))),
    ...marking ? [selection.marked.has(gene)] : []
  ]);
  const text = [header, ...lines].map((cells) => `${cells.join("	")}
`).join("");
  const href = URL.createObjectURL(new Blob([text], { type: "text/tab-separated-values" }));
  element("a", { href, download: `genes-${selection.node}.tsv` }).click();
  URL.revokeObjectURL(href);
}

// client/cleanclust/views/page/payload.js
var ARRAYS = { int16: Int16Array, int32: Int32Array, float32: Float32Array };
async function readPayload() {
  const pending = [];
  const revive = async (holder, key, packed) => {
    holder[key] = await unpack(packed);
  };
  const payload = JSON.parse(document.getElementById("payload").textContent, function(key, value) {
    if (value?.packed) pending.push(revive(this, key, value));
    return value;
  });
  await Promise.all(pending);
  return payload;
}
async function unpack({ packed, deflated }) {
  const text = atob(deflated);
  const compressed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) compressed[i] = text.charCodeAt(i);
  const stream = new Response(compressed).body.pipeThrough(new DecompressionStream("deflate"));
  if (packed === "json") return new Response(stream).json();
  const planes = new Uint8Array(await new Response(stream).arrayBuffer());
  return new ARRAYS[packed](interleave(planes, ARRAYS[packed].BYTES_PER_ELEMENT).buffer);
}
function interleave(planes, width) {
  const bytes = new Uint8Array(planes.length);
  for (let plane = 0, from = 0; plane < width; plane++) {
    for (let to = plane; to < bytes.length; to += width) bytes[to] = planes[from++];
  }
  return bytes;
}

// client/cleanclust/views/page/search.js
var MOST = 7;
function attachSearch(selection, { genes, enrichment }) {
  const [box, list] = [byId("search"), byId("matches")];
  const geneTexts = [genes.label, genes.id, genes.geneId];
  let matches = [];
  let active = 0;
  const ofGene = (gene) => ({
    name: genes.label[gene],
    detail: genes.label[gene] === genes.id[gene] ? "gene" : `gene ${genes.id[gene]}`,
    open: () => selection.goToGene(gene)
  });
  const ofSet = (set) => ({
    name: enrichment.sets.name[set],
    detail: `${enrichment.collectionOf(set).name} ${enrichment.sets.id[set]}`,
    open: () => selection.select({ node: enrichment.bestNode[set], set, gene: null })
  });
  const choose = (match) => {
    match.open();
    byId("figure").focus({ preventScroll: true });
  };
  const show = () => {
    const options = matches.map((match, i) => {
      const option = element("div", { role: "option", ariaSelected: i === active }, match.name);
      option.append(element("small", {}, match.detail));
      option.onmousedown = (event) => {
        event.preventDefault();
        choose(match);
      };
      return option;
    });
    const none = element("div", { className: "none" }, `No gene ${enrichment ? "or enriched set " : ""}matches`);
    list.replaceChildren(...options.length ? options : [none]);
    list.hidden = !box.value.trim();
    box.ariaExpanded = !list.hidden;
  };
  box.oninput = () => {
    const query = box.value.trim().toLowerCase();
    const sets = enrichment ? ranked(query, [enrichment.sets.name, enrichment.sets.id], ofSet) : [];
    matches = query ? [...ranked(query, geneTexts, ofGene), ...sets].sort((a, b) => a.rank - b.rank) : [];
    active = 0;
    show();
  };
  box.onfocus = () => {
    box.select();
    box.oninput();
  };
  box.onblur = () => {
    list.hidden = true;
    box.ariaExpanded = false;
  };
  box.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Enter" && matches.length) choose(matches[active]);
    if (!step || !matches.length) return;
    event.preventDefault();
    active = (active + step + matches.length) % matches.length;
    show();
  };
}
function ranked(query, columns, describe2) {
  const byRank = [[], [], []];
  for (let row = 0; row < columns[0].length; row++) {
    let rank = byRank.length;
    for (const column of columns) {
      const at = column[row].toLowerCase().indexOf(query);
      if (at >= 0) rank = Math.min(rank, at ? 2 : column[row].length === query.length ? 0 : 1);
    }
    if (byRank[rank]?.length < MOST) byRank[rank].push({ ...describe2(row), rank });
  }
  return byRank.flat().slice(0, MOST);
}

// client/cleanclust/views/page/selection.js
var FEWEST_ROWS = 8;
var MARGIN = 0.06;
var NEIGHBOURHOOD = 20;
var Selection = class {
  constructor({ tree, genes, enrichment }) {
    Object.assign(this, { tree, genes, enrichment, listeners: [], node: null, set: null, gene: null });
    this.restore();
    window.addEventListener("hashchange", () => this.fragment() !== location.hash.slice(1) && this.restore());
  }
  /** Calls `listener` now and after each change, with the names of what changed. */
  follow(listener) {
    this.listeners.push(listener);
    listener(/* @__PURE__ */ new Set(["node", "set", "gene", "view"]));
  }
  /** Changes any of the branch (`node`), the marked `set` and the marked `gene`. */
  select(changes) {
    this.apply(changes);
    location.hash = this.fragment();
  }
  /** Marks a gene in the most enriched branch that holds it, or else among its nearest neighbours. */
  goToGene(gene) {
    const { tree, enrichment } = this;
    const above = tree.ancestors(gene);
    const near = above.find((node) => tree.size[node] >= NEIGHBOURHOOD) ?? tree.root;
    const score = (node) => enrichment?.score(node) ?? 0;
    this.select({ gene, node: above.reduce((best, node) => score(node) > score(best) ? node : best, near) });
  }
  goToModule(module) {
    this.select({ node: module.node, set: module.sets[0], gene: null });
  }
  /** Shows `span` rows from row `from`, as far as the tree allows. */
  look(from, span) {
    this.frame(from, span);
    this.announce(["view"]);
  }
  zoom(factor, around = (this.from + this.to) / 2) {
    const span = this.bounded((this.to - this.from) * factor);
    this.look(around - (around - this.from) * span / (this.to - this.from), span);
  }
  bounded(span) {
    return Math.min(this.tree.leaves, Math.max(FEWEST_ROWS, span));
  }
  frame(from, wanted) {
    const span = this.bounded(wanted);
    this.from = Math.max(0, Math.min(this.tree.leaves - span, from - (span - wanted) / 2));
    this.to = this.from + span;
  }
  apply(changes) {
    const changed = Object.keys(changes).filter((name) => changes[name] !== this[name]);
    Object.assign(this, changes);
    if ("node" in changes) {
      const margin = Math.ceil(this.tree.size[this.node] * MARGIN);
      this.frame(this.tree.start[this.node] - margin, this.tree.size[this.node] + 2 * margin);
    }
    this.marked = new Set(this.set === null ? [] : this.enrichment.members(this.set));
    this.announce([...changed, "view"]);
  }
  announce(changed) {
    for (const listener of this.listeners) listener(new Set(changed));
  }
  fragment() {
    const parts = new URLSearchParams({ node: this.node });
    if (this.set !== null) parts.set("set", this.enrichment.key(this.set));
    if (this.gene !== null) parts.set("gene", this.genes.id[this.gene]);
    return parts.toString();
  }
  restore() {
    const parts = new URLSearchParams(location.hash.slice(1));
    const found = (index) => index >= 0 ? index : null;
    const node = Number.parseInt(parts.get("node"), 10);
    this.apply({
      node: node >= 0 && node < this.tree.root ? node : this.tree.root,
      set: found(this.enrichment?.sets.id.findIndex((_, set) => this.enrichment.key(set) === parts.get("set"))),
      gene: found(this.genes.id.indexOf(parts.get("gene")))
    });
  }
};

// client/cleanclust/views/page/tree.js
var Tree = class {
  constructor({ parent, height, start, size, names }) {
    Object.assign(this, { parent, height, start, size, names });
    this.root = parent.length - 1;
    this.leaves = size[this.root];
    this.children = Array.from(parent, () => []);
    for (let node = 0; node < this.root; node++) this.children[parent[node]].push(node);
    for (const siblings of this.children) siblings.sort((a, b) => start[a] - start[b]);
    this.middle = new Float64Array(parent.length);
    for (const [node, below] of this.children.entries()) {
      this.middle[node] = below.length ? (this.middle[below[0]] + this.middle[below.at(-1)]) / 2 : node + 0.5;
    }
  }
  end(node) {
    return this.start[node] + this.size[node];
  }
  holds(node, other) {
    return this.start[node] <= this.start[other] && this.end(other) <= this.end(node);
  }
  ancestors(node) {
    const above = [];
    for (let at = node; at !== this.root; at = this.parent[at]) above.push(this.parent[at]);
    return above;
  }
  largestChild(node) {
    return this.children[node].reduce((a, b) => this.size[b] > this.size[a] ? b : a, this.children[node][0]);
  }
  /** The nearest branch above (-1) or below (1) that does not overlap the node. */
  neighbour(node, step) {
    for (let at = node; at !== this.root; at = this.parent[at]) {
      const siblings = this.children[this.parent[at]];
      const next = siblings[siblings.indexOf(at) + step];
      if (next !== void 0) return next;
    }
    return void 0;
  }
  name(node) {
    if (node === this.root) return this.names ? "All clusters" : "Whole tree";
    if (node < this.leaves) return "Leaf";
    return this.names ? `Cluster ${this.names[node - this.leaves]}` : `Branch ${node}`;
  }
};

// client/cleanclust/views/page/main.js
function explore(data) {
  const model = {
    ...data,
    genes: { ...data.genes, label: data.genes.symbol.map((symbol, gene) => symbol || data.genes.id[gene]) },
    tree: new Tree(data.tree),
    sampleTree: data.sampleTree && new Tree(data.sampleTree),
    enrichment: data.enrichment && new Enrichment(data.enrichment)
  };
  for (const part of document.querySelectorAll(".with-sets")) part.hidden = !model.enrichment;
  const selection = new Selection(model);
  const figure = new Figure(model, selection);
  attachControls(figure, model);
  attachPanel(selection, model);
  attachSearch(selection, model);
  followPointer(figure, selection, model);
  followKeys(selection, model);
  if (byId("modules")) attachModules(selection, model);
  if (location.hash) {
    byId("explorer").scrollIntoView({ behavior: "instant" });
    byId("figure").focus({ preventScroll: true });
  }
}
var { tables, explorer } = await readPayload();
for (const { id, columns } of tables) Table.of(byId(id), columns);
if (explorer) explore(explorer);
document.body.ariaBusy = false;
