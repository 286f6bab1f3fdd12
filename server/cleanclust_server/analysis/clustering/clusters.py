"""Clusters that are summed up by their means and sizes, and the distances between them.

A product of two rounded means gives a "low": their distance, less the worst error that rounding can make.
Lows only rule clusters out. Where they leave a doubt, and for every height, the distance is float64.
"""

import math
from typing import NamedTuple

import numpy as np

from cleanclust_server.analysis.clustering.candidates import empty_lists
from cleanclust_server.analysis.clustering.distances import squared_distance
from cleanclust_server.analysis.clustering.products import LENGTH, Rounded, empty_rows, round_row
from cleanclust_server.analysis.expression.preparation import row_blocks
from cleanclust_server.analysis.kernel import INNER, VECTORISED, Floats, Ints, kernel
from cleanclust_server.analysis.work import Work

# Squared distances under this are rounding noise: nothing can be nearer, so duplicates need no scans.
NOISE = 1e-28
NONE = -1
# Twice what `low_from` and its terms can lose.
_FLOAT32_STEPS = 2.0**-20


class Clusters(NamedTuple):
    """A cluster is named by its first leaf. Ward's distances are kept squared."""

    ward: bool
    mean: Floats
    size: Floats  # 0 once merged into another
    spread: Floats  # average linkage: the mean squared distance of its leaves from its mean
    merged_into: Ints
    # Another cluster is no nearer than the least of `bound` and the lows of the candidates that it holds.
    candidates: Ints
    bound: Floats
    nearest: Ints  # NONE: only a scan can tell
    nearest_size: Floats  # a change in it shows that `nearest` has merged since
    reach: Floats  # no cluster is nearer than this
    within: Floats  # `nearest` is no farther than this, which equals `reach` where another came close
    # Room for work on one or two lists: the clusters that they name, and by leaf its low in each.
    met: Ints
    met_lows: Floats
    # What a scan reads, with the live clusters packed at the front:
    place: Ints
    leaf_at: Ints
    rounded: Rounded
    terms: Floats  # scale, offset, softness and the margin in the offset: see `low_from`


def single_leaves(points: Floats, ward: bool, work: Work) -> Clusters:
    """A cluster for each row, not yet scanned. `points` become the means."""
    count, width = points.shape
    clusters = Clusters(
        ward=ward,
        mean=points,
        size=np.ones(count),
        spread=np.zeros(count),
        merged_into=np.arange(count),
        # A longer list costs more to keep and spares scans, whose cost grows with the width.
        candidates=empty_lists(count, 16 * min(1 + width // 500, 4)),
        bound=np.full(count, np.inf),
        nearest=np.full(count, NONE),
        nearest_size=np.zeros(count),
        reach=np.zeros(count),
        within=np.zeros(count),
        met=np.empty(count + 1, np.int64),
        met_lows=np.full((count, 2), np.inf),
        place=np.arange(count),
        leaf_at=np.arange(count),
        rounded=empty_rows(count, width),
        terms=np.empty((4, count), np.float32),
    )
    centre = points[:: 1 + count // 256].mean(axis=0)

    def start(rows: range) -> None:
        points[rows.start : rows.stop] -= centre  # Rounded means then lose the least.
        pack(clusters, rows.start, rows.stop)

    work.map(start, row_blocks(count, width))
    return clusters


@kernel(fastmath=VECTORISED)
def pack(clusters: Clusters, first: int, stop: int) -> None:
    """Describe the clusters at these places for scans."""
    for place in range(first, stop):
        leaf = clusters.leaf_at[place]
        clusters.place[leaf] = place
        mean, norm = clusters.mean[leaf], 0.0
        for column in range(len(mean)):
            norm += mean[column] ** 2
        # A mean this near the centre is taken for it: float32 could not hold its scale.
        norm *= norm > NOISE / 1e6
        error = round_row(mean, LENGTH / math.sqrt(norm) if norm else 0.0, clusters.rounded[place])
        square = norm + clusters.spread[leaf]
        margin = error * norm + _FLOAT32_STEPS * square
        clusters.terms[0, place] = math.sqrt(norm) / LENGTH
        clusters.terms[1, place] = square / 2 - margin
        clusters.terms[2, place] = 0.25 / clusters.size[leaf] if clusters.ward else 0.5
        clusters.terms[3, place] = margin


@kernel(**INNER)
def low_from(terms: Floats, a: int, others: Floats, b: int, product: np.float32) -> float:
    """No more than the distance of two clusters, from the product of their rounded means."""
    return (terms[1, a] + others[1, b] - product * terms[0, a] * others[0, b]) / (terms[2, a] + others[2, b])


@kernel(**INNER)
def measured_low(clusters: Clusters, leaf: int, other: int) -> float:
    a, b, product = clusters.place[leaf], clusters.place[other], np.int32(0)
    left, right = clusters.rounded[a], clusters.rounded[b]
    for j in range(len(left)):
        product = np.int32(product + np.int32(left[j]) * np.int32(right[j]))
    return low_from(clusters.terms, a, clusters.terms, b, np.float32(product))


@kernel(**INNER)
def doubt(clusters: Clusters, leaf: int, other: int) -> float:
    """The most by which the distance of two clusters exceeds a low that was just measured."""
    a, b, terms = clusters.place[leaf], clusters.place[other], clusters.terms
    return 2.0 * (terms[3, a] + terms[3, b]) / (terms[2, a] + terms[2, b])


@kernel(**INNER)
def distance(clusters: Clusters, a: int, b: int) -> float:
    gap = squared_distance(clusters.mean, a, b)
    if clusters.ward:
        return 2 * gap * (clusters.size[a] * clusters.size[b]) / (clusters.size[a] + clusters.size[b])
    return (gap + (clusters.spread[a] + clusters.spread[b])) / 2
