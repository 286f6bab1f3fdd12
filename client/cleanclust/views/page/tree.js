// A tree whose nodes each cover a run of leaves. Leaf i is the i-th as drawn; parents follow their children.

export class Tree {
  constructor({ parent, height, start, size, names, shortNames, numbers }) {
    Object.assign(this, { parent, height, start, size, names, shortNames, numbers });
    this.root = parent.length - 1;
    this.leaves = size[this.root];
    this.children = Array.from(parent, () => []);
    for (let node = 0; node < this.root; node++) this.children[parent[node]].push(node);
    for (const siblings of this.children) siblings.sort((a, b) => start[a] - start[b]);

    // Where each node's stem lies, in leaves: midway between its outer children.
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

  /** A flat cluster has no branches. */
  largestChild(node) {
    if (this.names && node !== this.root) return undefined;
    return this.children[node].reduce((a, b) => (this.size[b] > this.size[a] ? b : a), this.children[node][0]);
  }

  /** The nearest branch above (-1) or below (1) that does not overlap the node. */
  neighbour(node, step) {
    for (let at = node; at !== this.root; at = this.parent[at]) {
      const siblings = this.children[this.parent[at]];
      const next = siblings[siblings.indexOf(at) + step];
      if (next !== undefined) return next;
    }
    return undefined;
  }

  name(node) {
    if (node === this.root) return this.names ? "All clusters" : "Whole tree";
    if (node < this.leaves) return "Leaf";
    return this.names ? this.names[node - this.leaves] : `Branch ${node}`;
  }
}
