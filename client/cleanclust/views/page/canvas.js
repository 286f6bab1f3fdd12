// The inks, boxes and text that every part of the drawing shares.

export const INK = { text: "#1c2530", soft: "#5d6877", line: "#8a94a2", faint: "#c9cfd8", wash: "#f3f5f8" };
export const ACCENT = "#5b3fc4";
export const LINE_HEIGHT = 14;

export class Box {
  constructor(x, y, width, height) {
    Object.assign(this, { x, y, width, height, right: x + width, bottom: y + height });
  }

  has({ x, y }) {
    return x >= this.x && x < this.right && y >= this.y && y < this.bottom;
  }

  trace(context) {
    context.beginPath();
    context.rect(this.x, this.y, this.width, this.height);
  }

  fill(context, colour) {
    context.fillStyle = colour;
    this.trace(context);
    context.fill();
  }

  outline(context, colour, width) {
    context.strokeStyle = colour;
    context.lineWidth = width;
    this.trace(context);
    context.stroke();
  }

  /** Runs `draw` with nothing drawn outside the box. */
  clip(context, draw) {
    context.save();
    this.trace(context);
    context.clip();
    draw();
    context.restore();
  }
}

/** A canvas's context, blank, and scaled so that one unit is one CSS pixel. */
export function blank(canvas, { width, height }) {
  const [across, down] = [width, height].map((length) => Math.round(length * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const context = canvas.getContext("2d");
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width, height);
  return context;
}

/**
 * Writes one line and returns its width. A text wider than `width` gives way to its `short` form, which
 * if need be loses its middle, or with `keepEnd: false` its end.
 * An `upright` line reads from bottom to top.
 */
export function write(context, text, x, y, style) {
  const { width, short = text, colour = INK.text, align = "left", size = 11, bold = false, upright = false } = style;
  context.font = `${bold ? 650 : 400} ${size}px Inter, system-ui, sans-serif`;
  const widthOf = (words) => context.measureText(words).width;
  let shown = widthOf(text) > width ? short : text;
  for (let kept = Math.min(short.length, 80); kept > 2 && widthOf(shown) > width; ) {
    kept = Math.min(kept - 1, Math.ceil((kept * width) / widthOf(shown)));
    const tail = style.keepEnd === false ? 0 : Math.max(1, Math.floor(kept * 0.4));
    shown = `${short.slice(0, kept - tail).trimEnd()}…${short.slice(short.length - tail)}`;
  }
  context.save();
  Object.assign(context, { fillStyle: colour, textAlign: align, textBaseline: "middle" });
  context.translate(x, y);
  if (upright) context.rotate(-Math.PI / 2);
  context.fillText(shown, 0, 0);
  context.restore();
  return widthOf(shown);
}
