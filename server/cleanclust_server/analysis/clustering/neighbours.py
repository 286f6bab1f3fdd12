"""Each cluster's nearest neighbour, where a cluster is summed up by its mean and its size.

A scan (a matrix product of rounded means) gives a cluster a short list of candidates, and a bound on its
distance to everything else. The bound outlives merges, so most nearest neighbours are found in the list.
Rounded means only rule clusters out, allowing for their worst error: every decision and height is float64.
"""

import math
from itertools import combinations_with_replacement
from threading import RLock
from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from cleanclust_server.analysis.clustering.distances import squared_distance
from cleanclust_server.analysis.clustering.products import (
    LENGTH,
    Rounded,
    empty_rows,
    products,
    relative_error,
)
from cleanclust_server.analysis.kernel import INNER, VECTORISED, Floats, Ints, kernel
from cleanclust_server.analysis.work import Work, spans

# Squared distances under this are rounding noise: nothing can be nearer, so duplicates need no scans.
NOISE = 1e-28
NONE = -1
_CANDIDATES = 16
_TILE = 512
_BLOCK_PRODUCTS = 2**30


class Clusters(NamedTuple):
    """A cluster is named by its first leaf. Ward's distances are kept squared."""

    ward: bool
    mean: Floats
    size: Floats  # 0 once merged into another
    spread: Floats  # average linkage: the mean squared distance of its leaves from its mean
    merged_into: Ints
    candidates: Ints  # the last of a row only gives the bound
    lows: Floats  # ascending: the candidates were no nearer than this when they were listed
    bound: Floats  # no cluster without a candidate in it is nearer than this
    nearest: Ints  # NONE: only a scan can tell
    nearest_size: Floats  # a change in it shows that `nearest` has merged since
    reach: Floats  # the distance to `nearest`, or else a lower bound on it
    # What a scan reads, with the live clusters packed at the front:
    place: Ints
    leaf_at: Ints
    rounded: Rounded
    terms: Floats  # scale, offset and softness: see `_low`


def single_leaves(points: Floats, ward: bool, work: Work) -> Clusters:
    """A cluster for each row, scanned. `points` become the means."""
    count, width = points.shape
    clusters = Clusters(
        ward=ward,
        mean=points,
        size=np.ones(count),
        spread=np.zeros(count),
        merged_into=np.arange(count),
        candidates=np.full((count, _CANDIDATES + 1), NONE),
        lows=np.full((count, _CANDIDATES + 1), np.inf),
        bound=np.full(count, np.inf),
        nearest=np.full(count, NONE),
        nearest_size=np.zeros(count),
        reach=np.zeros(count),
        place=np.arange(count),
        leaf_at=np.arange(count),
        rounded=empty_rows(count, width),
        terms=np.empty((3, count), np.float32),
    )
    edges = spans(count, _TILE if count > 8 * _TILE else _TILE // 2)
    work.map(lambda rows: pack(clusters, rows.start, rows.stop), edges)
    # Each pair is multiplied once, for both of its lists. In this order, tiles seldom wait for the same rows.
    pairs = sorted(combinations_with_replacement(range(len(edges)), 2), key=lambda ij: sum(ij) % len(edges))
    tiles = [(edges[i], edges[j]) for i, j in pairs]
    step = max(1, min(len(edges) // 4, _BLOCK_PRODUCTS // (len(edges[0]) ** 2 * max(width, 256))))
    blocks = [tiles[first : first + step] for first in range(0, len(tiles), step)]
    work.map(_scan_tiles, blocks, clusters, {rows: RLock() for rows in edges}, stage="Finding neighbours")
    work.map(lambda rows: _choose_all(clusters, rows.start, rows.stop), edges)
    return clusters


def scan(clusters: Clusters, live: int, wanted: Ints, work: Work) -> None:
    """Give the wanted clusters new lists, and each its nearest neighbour."""
    rows = 32 * max(1, min(len(wanted) // 128, 4, _BLOCK_PRODUCTS // (32 * live * clusters.mean.shape[1])))
    blocks = [wanted[start : start + rows] for start in range(0, len(wanted), rows)]
    if len(blocks) == 1:
        _scan(clusters, live, wanted)
    else:
        work.map(_scan, blocks, clusters, live)


def _scan_tiles(clusters: Clusters, locks: dict[range, RLock], tiles: list[tuple[range, range]]) -> None:
    for down, across in tiles:
        tile = products(
            clusters.rounded[down.start : down.stop], clusters.rounded[across.start : across.stop]
        )
        places = np.arange(across.start, across.stop)
        with locks[down], locks[across]:
            _offer(clusters, tile, down.start, down.stop, places, down != across)


def _scan(clusters: Clusters, live: int, wanted: Ints) -> None:
    places = clusters.place[wanted]
    _relist(clusters, products(clusters.rounded[:live], clusters.rounded[places]), live, places)


@kernel(fastmath=VECTORISED)
def pack(clusters: Clusters, first: int, stop: int) -> None:
    """Describe the clusters at these places for scans."""
    error = relative_error(clusters.mean.shape[1])
    for place in range(first, stop):
        leaf = clusters.leaf_at[place]
        clusters.place[leaf] = place
        mean, rounded, norm = clusters.mean[leaf], clusters.rounded[place], 0.0
        for column in range(len(mean)):
            norm += mean[column] ** 2
        # A mean this near the centre is taken for it: float32 could not hold its scale.
        norm *= norm > NOISE / 1e6
        stretch = LENGTH / math.sqrt(norm) if norm else 0.0
        for column in range(len(mean)):
            rounded[column] = np.int32(np.rint(mean[column] * stretch))
        clusters.terms[0, place] = math.sqrt(norm) / LENGTH
        clusters.terms[1, place] = (norm + clusters.spread[leaf]) * (1 - error) / 2
        clusters.terms[2, place] = 0.25 / clusters.size[leaf] if clusters.ward else 0.5


@kernel(**INNER)
def review(clusters: Clusters, leaf: int, absorbed: int, listed: Ints) -> None:
    """Look for the nearest neighbour among the candidates of `leaf` and of `absorbed`, as they now are."""
    merged_into, place, count = clusters.merged_into, clusters.place[leaf], 0
    for slot in range(_CANDIDATES if absorbed == leaf else 2 * _CANDIDATES):
        other = clusters.candidates[leaf if slot < _CANDIDATES else absorbed, slot % _CANDIDATES]
        if other == NONE:
            continue
        while merged_into[other] != other:
            merged_into[other] = merged_into[merged_into[other]]
            other = merged_into[other]
        listed[count], new = other, other != leaf
        for earlier in range(count):
            new &= listed[earlier] != other
        count += new
    _forget(clusters, leaf)
    for first in range(0, count, 4):
        four = listed[first : min(first + 4, count)]
        dots = _four_products(clusters, place, four)
        for i, other in enumerate(four):
            low = _low(clusters.terms, place, clusters.terms, clusters.place[other], np.float32(dots[i]))
            _list(clusters, leaf, other, low)
    _choose(clusters, leaf)


@kernel(**INNER)
def _four_products(clusters: Clusters, place: int, leaves: Ints) -> tuple[Any, Any, Any, Any]:
    """Rows that are read side by side come from memory faster. With fewer leaves, some count twice."""
    rounded, at, count = clusters.rounded, clusters.place, len(leaves)
    own, a, b = rounded[place], rounded[at[leaves[0]]], rounded[at[leaves[min(1, count - 1)]]]
    c, d = rounded[at[leaves[min(2, count - 1)]]], rounded[at[leaves[count - 1]]]
    p = q = r = s = np.int32(0)
    for j in range(len(own)):
        value = np.int32(own[j])
        p, q = np.int32(p + value * np.int32(a[j])), np.int32(q + value * np.int32(b[j]))
        r, s = np.int32(r + value * np.int32(c[j])), np.int32(s + value * np.int32(d[j]))
    return p, q, r, s


@kernel(**INNER)
def _low(terms: Floats, a: int, others: Floats, b: int, product: np.float32) -> float:
    """No more than the distance of two clusters, from the product of their rounded means."""
    return (terms[1, a] + others[1, b] - product * terms[0, a] * others[0, b]) / (terms[2, a] + others[2, b])


@kernel(**INNER)
def _distance(clusters: Clusters, a: int, b: int) -> float:
    gap = squared_distance(clusters.mean, a, b)
    if clusters.ward:
        return 2 * gap * (clusters.size[a] * clusters.size[b]) / (clusters.size[a] + clusters.size[b])
    return (gap + (clusters.spread[a] + clusters.spread[b])) / 2


@kernel(**INNER)
def _forget(clusters: Clusters, leaf: int) -> None:
    for slot in range(_CANDIDATES + 1):
        clusters.lows[leaf, slot], clusters.candidates[leaf, slot] = np.inf, NONE


@kernel(**INNER)
def _list(clusters: Clusters, leaf: int, other: int, low: float) -> None:
    """Put `other` in its sorted place among the candidates of `leaf`, if it has one.

    Ties go to the lower leaf, so that a list is the same in whatever order threads fill it.
    """
    lows, candidates, slot = clusters.lows, clusters.candidates, _CANDIDATES
    if (low, other) < (lows[leaf, slot], candidates[leaf, slot]) and other != leaf:
        while slot > 0 and (low, other) < (lows[leaf, slot - 1], candidates[leaf, slot - 1]):
            lows[leaf, slot], candidates[leaf, slot] = lows[leaf, slot - 1], candidates[leaf, slot - 1]
            slot -= 1
        lows[leaf, slot], candidates[leaf, slot] = low, other


@kernel()
def _offer(clusters: Clusters, tile: Floats, top: int, bottom: int, places: Ints, both_ways: bool) -> None:
    """List the clusters from `top` to `bottom` for those at `places`. The tile's products become lows."""
    count, lows = len(places), clusters.lows
    leaves, terms, bars = (
        np.empty(count, np.int64),
        np.empty((3, count), np.float32),
        np.empty(count, np.float32),
    )
    for j in range(count):
        leaves[j] = clusters.leaf_at[places[j]]
        bars[j] = lows[leaves[j], _CANDIDATES]
        for term in range(3):
            terms[term, j] = clusters.terms[term, places[j]]
    # Few pairs get on a list, so those are marked without a branch, and looked for eight at a time.
    words = np.zeros((count + 7) // 8, np.uint64)
    marks = words.view(np.uint8)
    for place in range(top, bottom):
        leaf, row = clusters.leaf_at[place], place - top
        bar = np.float32(lows[leaf, _CANDIDATES] if both_ways else -np.inf)
        for j in range(count):
            low = tile[row, j] = _low(clusters.terms, place, terms, j, tile[row, j])
            marks[j] = (low <= bars[j]) | (low <= bar)
        for word in range(len(words)):
            bits = np.int64(words[word])
            while bits:
                j = 8 * word + trailing_zeros(bits) // 8
                bits &= bits - 1
                if tile[row, j] <= bars[j]:
                    _list(clusters, leaves[j], leaf, tile[row, j])
                    bars[j] = lows[leaves[j], _CANDIDATES]
                if both_ways:
                    _list(clusters, leaf, leaves[j], tile[row, j])


@kernel(**INNER)
def _choose(clusters: Clusters, leaf: int) -> None:
    """Measure the candidates that could be the nearest. The best is so if no other cluster could be."""
    nearest, reach = NONE, np.inf
    for slot in range(_CANDIDATES):
        if clusters.lows[leaf, slot] < reach and reach > NOISE:
            distance = _distance(clusters, leaf, clusters.candidates[leaf, slot])
            if distance < reach:
                nearest, reach = clusters.candidates[leaf, slot], distance
    bound = clusters.bound[leaf] = max(min(clusters.bound[leaf], clusters.lows[leaf, _CANDIDATES]), NOISE)
    clusters.nearest[leaf] = nearest if reach <= bound else NONE
    clusters.nearest_size[leaf] = clusters.size[nearest]
    clusters.reach[leaf] = min(reach, bound)


@kernel()
def _choose_all(clusters: Clusters, first: int, stop: int) -> None:
    for leaf in range(first, stop):
        _choose(clusters, leaf)


@kernel()
def _relist(clusters: Clusters, tile: Floats, live: int, places: Ints) -> None:
    for place in places:
        _forget(clusters, clusters.leaf_at[place])
    _offer(clusters, tile, 0, live, places, False)
    for column, place in enumerate(places):
        leaf = clusters.leaf_at[place]
        clusters.bound[leaf] = np.inf
        _choose(clusters, leaf)
        if clusters.nearest[leaf] == NONE:
            # Rounded means cannot tell the candidates apart, so the list is made of exact distances.
            _forget(clusters, leaf)
            lows = clusters.lows[leaf]
            for there in range(live):
                if tile[there, column] < lows[-1] and lows[0] > NOISE:
                    other = clusters.leaf_at[there]
                    _list(clusters, leaf, other, _distance(clusters, leaf, other))
            nearest = clusters.nearest[leaf] = clusters.candidates[leaf, 0]
            clusters.nearest_size[leaf], clusters.reach[leaf] = clusters.size[nearest], lows[0]
            clusters.bound[leaf] = lows[-1] if lows[0] > NOISE else NOISE
