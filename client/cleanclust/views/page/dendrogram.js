// Lays out, draws and hit-tests the part of a tree that is in view.

const STUB = 12;
const FINEST = 4;
const REACH = 14;

export class Dendrogram {
  /** Leaves `from` to `to` lie along `box`'s right edge or, when `hanging`, along its bottom edge. */
  constructor(tree, box, from, to, hanging = false) {
    const [length, depth] = hanging ? [box.width, box.height] : [box.height, box.width];
    const perLeaf = length / (to - from);
    Object.assign(this, { tree, box, hanging, depth });
    this.along = (leaves) => (leaves - from) * perLeaf;

    // Branches too thin to tell apart are drawn closed, as wedges.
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
    // The highest branch wholly in view sets the scale; those above it wait at the edge.
    const stub = hanging ? 1 : STUB;
    this.across = (node) => Math.max(1, depth - ((depth - stub) * tree.height[node]) / (highest || 1));
  }

  /** Draws the nodes for which `wanted` is true. */
  draw(context, colour, width, wanted = () => true) {
    const { tree, box } = this;
    const at = (across, along) => (this.hanging ? [box.x + along, box.y + across] : [box.x + across, box.y + along]);
    const nodes = this.nodes.filter(wanted);
    box.clip(context, () => {
      Object.assign(context, { strokeStyle: colour, fillStyle: colour, lineWidth: width, lineCap: "square" });
      context.beginPath();
      for (const node of nodes) {
        const { fork, stem, middle, first, last } = this.shape(node);
        context.moveTo(...at(stem, middle));
        context.lineTo(...at(fork, middle));
        if (!this.isOpen(node)) continue;
        context.moveTo(...at(fork, first));
        context.lineTo(...at(fork, last));
      }
      context.stroke();
      context.beginPath();
      for (const node of nodes.filter((node) => node >= tree.leaves && !this.isOpen(node))) {
        context.moveTo(...at(this.across(node), this.along(tree.middle[node])));
        context.lineTo(...at(this.depth, this.along(tree.start[node])));
        context.lineTo(...at(this.depth, this.along(tree.end(node))));
      }
      context.globalAlpha = 0.55;
      context.fill();
    });
  }

  shape(node) {
    const { tree } = this;
    const below = tree.children[node];
    const middle = this.along(tree.middle[node]);
    const fork = this.across(node);
    // A leaf too thin to see gets no line of its own: thousands of them would paint the tree solid.
    const isHair = node < tree.leaves && this.along(1) - this.along(0) < 1;
    const stem = isHair ? fork : node === tree.root ? 0 : this.across(tree.parent[node]);
    const [first, last] = this.isOpen(node)
      ? [below[0], below.at(-1)].map((child) => this.along(tree.middle[child]))
      : [middle, middle];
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
        Math.hypot(outside(across, stem, this.isOpen(node) ? fork : this.depth), along - middle),
      );
      if (distance <= least) [nearest, least] = [node, distance];
    }
    return nearest;
  }
}
