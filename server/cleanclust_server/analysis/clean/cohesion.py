"""How closely the genes of each cluster move together."""

from typing import NamedTuple

import numpy as np

from cleanclust_server.analysis.expression.preparation import standardise, to_unit_length
from cleanclust_server.analysis.kernel import Bools, Floats, Ints

_HIGHEST_BAR = 0.6


class Profiles(NamedTuple):
    """The leaves' rows in the drawn order, centred and of length 1, so that a product is a correlation.

    `sums[i]` adds the first i rows, which gives any cluster's total by one subtraction.
    """

    rows: Floats
    sums: Floats

    def totals(self, starts: Ints, sizes: Ints) -> Floats:
        return self.sums[starts + sizes] - self.sums[starts]


def make_profiles(values: Floats) -> Profiles:
    """A missing value stands at its row's median, and a constant row correlates with nothing."""
    rows = np.array(standardise(values, scale=False) if np.isnan(values).any() else values, float, order="C")
    to_unit_length(rows)
    sums = np.zeros((len(rows) + 1, rows.shape[1]))
    np.cumsum(rows, axis=0, out=sums[1:])
    return Profiles(rows, sums)


def mean_correlations(profiles: Profiles, starts: Ints, sizes: Ints) -> Floats:
    """Over each cluster's pairs of leaves. A single leaf gets 1."""
    totals = profiles.totals(starts, sizes)
    own = np.append(0, np.einsum("ij,ij->i", profiles.rows, profiles.rows).cumsum())
    products = np.einsum("ij,ij->i", totals, totals) - (own[starts + sizes] - own[starts])
    return np.divide(products, sizes * (sizes - 1.0), out=np.ones(len(sizes)), where=sizes > 1)


def tight_clusters(profiles: Profiles, starts: Ints, sizes: Ints, left_sizes: Ints) -> Bools:
    """Whether each cluster's two halves correlate, on average, better than one pair of genes does by chance.

    A cluster with no halves has a `left_sizes` of 0, and is judged on all its pairs.
    """
    samples = profiles.rows.shape[1]
    if samples < 3:  # There is no correlation to judge by.
        return np.ones(len(sizes), bool)
    right_sizes = sizes - left_sizes
    left, right = profiles.totals(starts, left_sizes), profiles.totals(starts + left_sizes, right_sizes)
    correlations = mean_correlations(profiles, starts, sizes)
    products = np.einsum("ij,ij->i", left, right)
    np.divide(products, left_sizes * right_sizes, out=correlations, where=left_sizes > 0)
    return correlations >= min(1.96 / np.sqrt(samples), _HIGHEST_BAR)


def by_centrality(profiles: Profiles, start: int, size: int) -> Ints:
    """A cluster's positions, from the one that correlates best with its mean."""
    rows = profiles.rows[start : start + size]
    return start + np.argsort(-(rows @ rows.sum(axis=0)), kind="stable")
