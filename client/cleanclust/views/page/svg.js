// Takes the place of a canvas's context, and writes as SVG what the explorer draws on it.

const ANCHORS = { left: "start", center: "middle", right: "end" };

function node(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const rounded = (numbers) => numbers.map((number) => Number(number.toFixed(2))).join(" ");

export class SvgContext {
  constructor() {
    this.root = node("svg", {}, node("rect", { width: "100%", height: "100%", fill: "#fff" }));
    this.ruler = document.createElement("canvas").getContext("2d");
    Object.assign(this, { group: this.root, globalAlpha: 1, transform: "", saved: [], names: 0 });
  }

  text(width, height) {
    for (const [name, value] of Object.entries({ width, height })) this.root.setAttribute(name, value);
    this.root.setAttribute("viewBox", `0 0 ${width} ${height}`);
    return new XMLSerializer().serializeToString(this.root);
  }

  save() {
    this.saved.push({ group: this.group, globalAlpha: this.globalAlpha, transform: this.transform });
  }

  restore() {
    Object.assign(this, this.saved.pop());
  }

  translate(x, y) {
    this.transform += `translate(${rounded([x, y])}) `;
  }

  rotate(angle) {
    this.transform += `rotate(${(angle * 180) / Math.PI}) `;
  }

  beginPath() {
    this.path = "";
  }

  moveTo(...point) {
    this.path += `M${rounded(point)}`;
  }

  lineTo(...point) {
    this.path += `L${rounded(point)}`;
  }

  bezierCurveTo(...points) {
    this.path += `C${rounded(points)}`;
  }

  rect(x, y, width, height) {
    this.path += `M${rounded([x, y])}h${rounded([width])}v${rounded([height])}h${rounded([-width])}z`;
  }

  fill() {
    this.group.append(node("path", { d: this.path, fill: this.fillStyle, opacity: this.globalAlpha }));
  }

  stroke() {
    const pen = { stroke: this.strokeStyle, "stroke-width": this.lineWidth, opacity: this.globalAlpha };
    this.group.append(node("path", { d: this.path, fill: "none", ...pen }));
  }

  clip() {
    const group = node("g", { "clip-path": this.define("clipPath", node("path", { d: this.path })) });
    this.group = this.group.appendChild(group);
  }

  /** A fill that runs through `colours` from left to right. */
  gradient(colours) {
    const stop = (colour, i) => node("stop", { offset: i / (colours.length - 1), "stop-color": colour });
    return this.define("linearGradient", ...colours.map(stop));
  }

  define(tag, ...children) {
    const id = `part${this.names++}`;
    this.root.append(node(tag, { id }, ...children));
    return `url(#${id})`;
  }

  drawImage(canvas, x, y, width, height) {
    const look = { preserveAspectRatio: "none", style: "image-rendering: pixelated" };
    const image = node("image", { x, y, width, height, ...look });
    image.setAttributeNS("http://www.w3.org/1999/xlink", "xlink:href", canvas.toDataURL());
    this.group.append(image);
  }

  measureText(text) {
    this.ruler.font = this.font;
    return this.ruler.measureText(text);
  }

  fillText(text, x, y) {
    const [, weight, size, family] = this.font.match(/(\S+) (\S+) (.*)/);
    const font = { "font-weight": weight, "font-size": size, "font-family": family, fill: this.fillStyle };
    const place = { x, y, dy: "0.35em", transform: this.transform, "text-anchor": ANCHORS[this.textAlign] };
    this.group.append(node("text", { ...place, ...font }, text.replace(/\p{Cc}/gu, " ")));
  }
}
