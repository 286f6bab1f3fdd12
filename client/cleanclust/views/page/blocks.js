// Draws a flat partition as named blocks, where a tree would have its dendrogram.

import { Box, INK, write } from "./canvas.js";
import { indices } from "./dom.js";

export class Blocks {
  constructor(tree, layout) {
    Object.assign(this, { tree, layout });
    this.nodes = indices(tree.leaves, tree.root).filter(
      (node) => tree.end(node) > layout.from && tree.start[node] < layout.to,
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
      const short = this.tree.shortNames[node - this.tree.leaves];
      write(context, this.tree.name(node), right - 11, y + height / 2, { ...style, short });
    }
  }

  nodeAt(point) {
    return this.nodes.find((node) => this.block(node).has(point));
  }
}
