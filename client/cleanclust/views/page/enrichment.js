// A CLEAN result's look-ups. A term is one set's test in one branch; each branch's terms come best first.

import { indices } from "./dom.js";

export class Enrichment {
  constructor(data) {
    Object.assign(this, data);
    this.bestNode = new Int32Array(this.sets.id.length);
    this.bestScore = new Float32Array(this.sets.id.length);
    const { first, set, score } = this.terms;
    for (let node = 0; node < first.length - 1; node++) {
      for (let term = first[node]; term < first[node + 1]; term++) {
        if (score[term] > this.bestScore[set[term]]) {
          this.bestScore[set[term]] = score[term];
          this.bestNode[set[term]] = node;
        }
      }
    }
  }

  termsOf(node) {
    return indices(this.terms.first[node], this.terms.first[node + 1]);
  }

  bestTerm(node) {
    return this.terms.first[node] < this.terms.first[node + 1] ? this.terms.first[node] : undefined;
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
}
