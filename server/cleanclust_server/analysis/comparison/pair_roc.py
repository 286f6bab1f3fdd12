"""How well a tree of samples keeps those of one label together."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from cleanclust_server.analysis.kernel import Floats, Ints


class PairRoc(NamedTuple):
    """One point for each level at which the tree can be cut, from single samples up to one cluster.

    Both counts of co-clustered pairs are divided by the number of true pairs that exist.
    """

    clusters: Ints
    false_pairs: Floats
    true_pairs: Floats

    @property
    def auc(self) -> float:
        """The chance that a true pair is joined before a false one, a tie counting half."""
        return float(np.trapezoid(self.true_pairs, self.false_pairs) / self.false_pairs[-1])


def pair_roc(linkage: Floats, labels: Ints) -> PairRoc:
    """Cut at every level. A pair is true when its labels are equal; a negative label is in no pair.

    There must be both true and false pairs.
    """
    tallies = [Counter([label] if label >= 0 else []) for label in labels.tolist()]
    pairs = np.zeros((len(labels), 2))
    for row, (left, right) in enumerate(linkage[:, :2].astype(int).tolist(), start=1):
        smaller, larger = sorted((tallies[left], tallies[right]), key=len)
        true = sum(count * larger[label] for label, count in smaller.items())
        pairs[row] = smaller.total() * larger.total() - true, true
        larger.update(smaller)
        tallies.append(larger)
    # No cut separates two merges of one height.
    levels = np.flatnonzero(np.concatenate([[True], np.diff(linkage[:, 2]) > 0, [True]]))
    false_pairs, true_pairs = (pairs.cumsum(axis=0)[levels] / pairs[:, 1].sum()).T
    return PairRoc(len(labels) - levels, false_pairs, true_pairs)
