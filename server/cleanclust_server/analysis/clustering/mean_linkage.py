"""Trees that need no distance matrix, because a cluster is summed up by its mean and its size.

That holds for Ward's method, and for average linkage on 1 - r between rows of length 1. Under both, two
clusters that are each other's nearest may merge at once, and their union is no nearer to a third cluster
than the nearer of the two was.

A scan (a float32 matrix product) gives a cluster a short list of candidates, and a bound on its distance
to everything else. The bound outlives merges, so most nearest neighbours are found in the list; clusters
whose lists have run dry are scanned again in a batch. float32 only rules clusters out, allowing for its
worst rounding: every decision and height is float64.
"""

from typing import NamedTuple

import numpy as np

from cleanclust_server.analysis.clustering.distances import squared_distance
from cleanclust_server.analysis.clustering.tree import from_merges
from cleanclust_server.analysis.kernel import Floats, Ints, kernel
from cleanclust_server.analysis.work import Work

_CANDIDATES = 12
_LANES = 256
_SCAN_ROWS = 256
_SCAN_PRODUCTS = 2**32
_SCANS_PER_MERGE = 4
_MERGES_PER_ROUND = 4096
# Squared distances under this are rounding noise: nothing can be nearer, so duplicates need no scans.
_NOISE = 1e-28
_NONE = -1


class _Clusters(NamedTuple):
    """A cluster is named by its first leaf. Ward's distances are kept squared."""

    ward: bool
    mean: Floats
    size: Floats  # 0 once merged into another
    spread: Floats  # average linkage: the mean squared distance of its leaves from its mean
    merged_into: Ints
    candidates: Ints
    bound: Floats  # no cluster without a candidate in it is nearer than this
    nearest: Ints  # _NONE: only a scan can tell
    nearest_size: Floats  # a change in it shows that `nearest` has merged since
    reach: Floats  # the distance to `nearest`, or else a lower bound on it
    # What a scan reads, in float32, with the live clusters packed at the front:
    place: Ints
    leaf_at: Ints
    coarse: Floats
    offset: Floats
    softness: Floats


def linkage_of_means(points: Floats, *, ward: bool, work: Work) -> Floats:
    """Ward's tree of `points`, or else the average-linkage tree on 1 - dot product of unit rows.

    `points` is in C order, and is overwritten.
    """
    count, width = points.shape
    work.reserve(20 * points.size, f"the tree of {count:,} rows", "Cluster fewer genes (top=).")
    mean, unit = points, 1.0
    if ward:
        # Centred and near 1, so that float32 neither cancels nor overflows.
        mean -= mean.mean(axis=0)
        unit = 2.0 ** np.frexp(max(mean.max(), -mean.min()))[1]
        mean /= unit
    clusters = _Clusters(
        ward=ward,
        mean=mean,
        size=np.ones(count),
        spread=np.zeros(count),
        merged_into=np.arange(count),
        candidates=np.full((count, _CANDIDATES), _NONE),
        bound=np.zeros(count),
        nearest=np.full(count, _NONE),
        nearest_size=np.zeros(count),
        reach=np.zeros(count),
        place=np.arange(count),
        leaf_at=np.arange(count),
        coarse=np.empty((count, width), np.float32),
        offset=np.empty(count, np.float32),
        softness=np.empty(count, np.float32),
    )
    _pack(clusters, 0, count)
    pairs, heights = np.empty((count - 1, 2), np.int64), np.empty(count - 1)
    wanted: Ints = np.arange(count)
    merges, credit = 0, count // 2
    while merges < count - 1:
        live = count - merges
        rows = min(_SCAN_ROWS, max(16, _SCAN_PRODUCTS // (live * width)), max(48, len(wanted) // 4 + 1))
        blocks = [wanted[start : start + rows] for start in range(0, len(wanted), rows)]
        if len(blocks) == 1:
            _scan(clusters, live, wanted)
        else:
            work.map(_scan, blocks, clusters, live, stage="" if merges else "Finding neighbours")
        work.progress("Joining clusters", merges, count - 1)
        # Scans are paid for by merges. Where each merge spoils every list, this falls back to the plain
        # nearest-neighbour chain, one scan at a time, and the whole stays quadratic.
        wanted, reached = _merge_round(clusters, pairs, heights, merges, max(1, credit))
        credit = max(0, credit - len(wanted)) + _SCANS_PER_MERGE * (reached - merges)
        merges = reached
    return from_merges(pairs, unit * np.sqrt(heights) if ward else heights)


def _scan(clusters: _Clusters, live: int, wanted: Ints) -> None:
    coarse = clusters.coarse
    _shortlist(clusters, wanted, coarse[clusters.place[wanted]] @ coarse[:live].T)


@kernel()
def _distance(clusters: _Clusters, a: int, b: int) -> float:
    gap = squared_distance(clusters.mean, a, b)
    if clusters.ward:
        return 2 * gap * (clusters.size[a] * clusters.size[b]) / (clusters.size[a] + clusters.size[b])
    return (gap + (clusters.spread[a] + clusters.spread[b])) / 2


@kernel()
def _pack(clusters: _Clusters, first: int, stop: int) -> None:
    """Describe the clusters at these places for scans.

    No distance is under (offset + offset - product) / (softness + softness).
    """
    mean, coarse = clusters.mean, clusters.coarse
    rounding = (mean.shape[1] + 16) * 2.0**-24
    for place in range(first, stop):
        leaf = clusters.leaf_at[place]
        clusters.place[leaf] = place
        norm = clusters.spread[leaf]
        for column in range(mean.shape[1]):
            coarse[place, column] = mean[leaf, column]
            norm += mean[leaf, column] ** 2
        clusters.offset[place] = norm * (1 - rounding) / 2
        clusters.softness[place] = 0.25 / clusters.size[leaf] if clusters.ward else 0.5


@kernel()
def _insert(values: Floats, items: Ints, value: float, item: int) -> None:
    """Put a value that is under the last of `values` in its sorted place."""
    slot = len(values) - 1
    while slot > 0 and values[slot - 1] > value:
        values[slot], items[slot] = values[slot - 1], items[slot - 1]
        slot -= 1
    values[slot], items[slot] = value, item


@kernel()
def _shortlist(clusters: _Clusters, wanted: Ints, products: Floats) -> None:
    """Give each wanted cluster its candidates, bound and nearest neighbour, from its row of products."""
    live = products.shape[1]
    lows = np.empty(_LANES, np.float32)
    values = np.empty(_CANDIDATES + 1, np.float64)
    items = np.empty(_CANDIDATES + 1, np.int64)
    lanes = np.empty(_CANDIDATES + 1, np.int64)
    for index in range(len(wanted)):
        leaf, row = wanted[index], products[index]
        place = clusters.place[leaf]
        offset, softness = clusters.offset[place], clusters.softness[place]
        row[place] = -np.inf
        # The least values lie in the lanes with the least minima, and those are found without branches.
        lows[:] = np.inf
        for start in range(0, live, _LANES):
            part = row[start : start + _LANES]
            offsets, softnesses = clusters.offset[start:], clusters.softness[start:]
            for j in range(len(part)):
                part[j] = (offset + offsets[j] - part[j]) / (softness + softnesses[j])
                lows[j] = min(lows[j], part[j])
        values[:], lanes[:] = np.inf, live
        for lane in range(_LANES):
            if lows[lane] < values[-1]:
                _insert(values, lanes, np.float64(lows[lane]), lane)
        ceiling = values[-1]
        values[:], items[:] = np.inf, _NONE
        for first in lanes:
            for j in range(first, live, _LANES):
                if row[j] <= ceiling and row[j] < values[-1]:
                    _insert(values, items, np.float64(row[j]), clusters.leaf_at[j])
        for slot in range(_CANDIDATES):
            clusters.candidates[leaf, slot] = items[slot]
        clusters.bound[leaf] = max(values[-1], _NOISE)
        nearest, reach = items[0], _distance(clusters, leaf, items[0])
        if reach > values[1]:
            # float32 cannot tell the first few apart.
            for j in range(live):
                if row[j] < reach and reach > _NOISE:
                    distance = _distance(clusters, leaf, clusters.leaf_at[j])
                    if distance < reach:
                        nearest, reach = clusters.leaf_at[j], distance
        clusters.nearest[leaf], clusters.reach[leaf] = nearest, reach
        clusters.nearest_size[leaf] = clusters.size[nearest]


@kernel()
def _review(clusters: _Clusters, leaf: int, absorbed: int, values: Floats, items: Ints) -> None:
    """Look for the nearest neighbour among the candidates of `leaf` and of `absorbed`, as they now are."""
    merged_into, candidates = clusters.merged_into, clusters.candidates
    values[:], items[:] = np.inf, _NONE
    for slot in range(_CANDIDATES if absorbed == leaf else 2 * _CANDIDATES):
        other = candidates[leaf if slot < _CANDIDATES else absorbed, slot % _CANDIDATES]
        if other == _NONE:
            continue
        while merged_into[other] != other:
            merged_into[other] = merged_into[merged_into[other]]
            other = merged_into[other]
        seen = other == leaf
        for item in items:
            seen |= item == other
        if not seen:
            distance = _distance(clusters, leaf, other)
            if distance < values[-1]:
                _insert(values, items, distance, other)
    for slot in range(_CANDIDATES):
        candidates[leaf, slot] = items[slot]
    bound = clusters.bound[leaf] = max(min(clusters.bound[leaf], values[-1]), _NOISE)
    certain = items[0] != _NONE and values[0] <= bound
    clusters.nearest[leaf] = items[0] if certain else _NONE
    clusters.nearest_size[leaf] = clusters.size[items[0]]
    clusters.reach[leaf] = min(values[0], bound)


@kernel()
def _join(clusters: _Clusters, a: int, b: int, height: float, live: int) -> None:
    """Merge b into a, and move the last of the `live` packed clusters into the gap."""
    mean, size, spread, bound = clusters.mean, clusters.size, clusters.spread, clusters.bound
    share = size[b] / (size[a] + size[b])
    if not clusters.ward:
        spread[a] += share * (spread[b] - spread[a] + (1 - share) * squared_distance(mean, a, b))
    for column in range(mean.shape[1]):
        mean[a, column] += share * (mean[b, column] - mean[a, column])
    bound[a] = (1 - share) * max(bound[a], height) + share * max(bound[b], height)
    size[a], size[b] = size[a] + size[b], 0
    clusters.merged_into[b] = a
    gap = clusters.place[b]
    clusters.leaf_at[gap] = clusters.leaf_at[live - 1]
    if gap < live - 1:
        _pack(clusters, gap, gap + 1)
    _pack(clusters, clusters.place[a], clusters.place[a] + 1)


@kernel()
def _merge_round(
    clusters: _Clusters, pairs: Ints, heights: Floats, merges: int, most_wanted: int
) -> tuple[Ints, int]:
    """Follow a chain of nearest neighbours from each cluster, merging until it needs a scan.

    Returns the clusters to scan, and the number of merges made so far.
    """
    size, nearest, reach = clusters.size, clusters.nearest, clusters.reach
    count = len(size)
    values = np.empty(_CANDIDATES + 1, np.float64)
    items = np.empty(_CANDIDATES + 1, np.int64)
    chain = np.empty(count + 1, np.int64)
    wanted = np.empty(count, np.int64)
    waiting = np.zeros(count, np.bool_)
    stop, asked = min(merges + _MERGES_PER_ROUND, count - 1), 0
    for start in range(count):
        depth = 0
        while size[start] > 0 and not waiting[start]:
            if merges == stop or asked == most_wanted:
                return wanted[:asked], merges
            if depth == 0:
                chain[0], depth = start, 1
            top, before = chain[depth - 1], chain[max(depth - 2, 0)]
            if depth > 1 and (
                size[before] == 0 or nearest[before] != top or clusters.nearest_size[before] != size[top]
            ):
                depth -= 1  # A merge has broken this link.
                continue
            if nearest[top] != _NONE and clusters.nearest_size[top] != size[nearest[top]]:
                _review(clusters, top, top, values, items)
            if depth > 1 and (nearest[top] == before or reach[before] <= max(reach[top], _NOISE)):
                a, b = min(top, before), max(top, before)
                pairs[merges, 0], pairs[merges, 1], heights[merges] = a, b, reach[before]
                _join(clusters, a, b, reach[before], count - merges)
                _review(clusters, a, b, values, items)
                merges += 1
                depth -= 2
            elif nearest[top] == _NONE or waiting[nearest[top]]:
                if nearest[top] == _NONE:
                    wanted[asked] = top
                    asked += 1
                for link in range(depth):
                    waiting[chain[link]] = True
            else:
                chain[depth] = nearest[top]
                depth += 1
    return wanted[:asked], merges
