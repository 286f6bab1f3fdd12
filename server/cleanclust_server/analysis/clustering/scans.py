"""New lists of candidates, from matrix products of rounded means."""

from itertools import combinations_with_replacement
from threading import RLock

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from cleanclust_server.analysis.clustering.candidates import WORST, entry, forget, insert, rounded_down
from cleanclust_server.analysis.clustering.clusters import NOISE, NONE, Clusters, distance, low_from
from cleanclust_server.analysis.clustering.neighbours import choose, settle
from cleanclust_server.analysis.clustering.products import products
from cleanclust_server.analysis.kernel import Floats, Ints, kernel
from cleanclust_server.analysis.work import Work, spans

_TILE = 512
_BLOCK_PRODUCTS = 2**30


def first_scan(clusters: Clusters, work: Work) -> None:
    """Give each single leaf its list and its nearest neighbour."""
    count, width = clusters.mean.shape
    edges = spans(count, _TILE if count > 8 * _TILE else _TILE // 2)
    # Each pair is multiplied once, for both of its lists. In this order, tiles seldom wait for the same rows.
    pairs = sorted(combinations_with_replacement(range(len(edges)), 2), key=lambda ij: sum(ij) % len(edges))
    tiles = [(edges[i], edges[j]) for i, j in pairs]
    step = max(1, min(len(edges) // 4, _BLOCK_PRODUCTS // (len(edges[0]) ** 2 * max(width, 256))))
    blocks = [tiles[first : first + step] for first in range(0, len(tiles), step)]
    work.map(_scan_tiles, blocks, clusters, {rows: RLock() for rows in edges}, stage="Finding neighbours")
    work.map(lambda rows: _choose_all(clusters, rows.start, rows.stop), edges)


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
        rows = clusters.rounded[down.start : down.stop]
        tile = products(rows, rows if down == across else clusters.rounded[across.start : across.stop])
        places = np.arange(across.start, across.stop)
        with locks[down], locks[across]:
            _offer(clusters, tile, down.start, down.stop, places, down != across)


def _scan(clusters: Clusters, live: int, wanted: Ints) -> None:
    places = clusters.place[wanted]
    _relist(clusters, products(clusters.rounded[:live], clusters.rounded[places]), live, places)


@kernel()
def _offer(clusters: Clusters, tile: Floats, top: int, bottom: int, places: Ints, both_ways: bool) -> None:
    """List the clusters from `top` to `bottom` for those at `places`. The tile's products become lows."""
    count, lists = len(places), clusters.candidates
    leaves, terms, bars = (
        np.empty(count, np.int64),
        np.empty((3, count), np.float32),
        np.empty(count, np.float32),
    )
    for j in range(count):
        leaves[j] = clusters.leaf_at[places[j]]
        bars[j] = entry(lists, leaves[j], WORST)[0]
        for term in range(3):
            terms[term, j] = clusters.terms[term, places[j]]
    # Few pairs get on a list, so those are marked without a branch, and looked for eight at a time.
    words = np.zeros((count + 7) // 8, np.uint64)
    marks = words.view(np.uint8)
    for place in range(top, bottom):
        leaf, row = clusters.leaf_at[place], place - top
        bar = entry(lists, leaf, WORST)[0] if both_ways else np.float32(-np.inf)
        for j in range(count):
            low = tile[row, j] = low_from(clusters.terms, place, terms, j, tile[row, j])
            marks[j] = (low <= bars[j]) | (low <= bar)
        for word in range(len(words)):
            bits = np.int64(words[word])
            while bits:
                j = 8 * word + trailing_zeros(bits) // 8
                bits &= bits - 1
                if tile[row, j] <= bars[j] and leaves[j] != leaf:
                    insert(lists, leaves[j], leaf, tile[row, j])
                    bars[j] = entry(lists, leaves[j], WORST)[0]
                if tile[row, j] <= bar:
                    insert(lists, leaf, leaves[j], tile[row, j])
                    bar = entry(lists, leaf, WORST)[0]


@kernel()
def _choose_all(clusters: Clusters, first: int, stop: int) -> None:
    for leaf in range(first, stop):
        choose(clusters, leaf)


@kernel()
def _relist(clusters: Clusters, tile: Floats, live: int, places: Ints) -> None:
    for place in places:
        forget(clusters.candidates, clusters.leaf_at[place])
    _offer(clusters, tile, 0, live, places, False)
    for column, place in enumerate(places):
        leaf = clusters.leaf_at[place]
        clusters.bound[leaf] = np.inf
        choose(clusters, leaf)
        if clusters.nearest[leaf] == NONE:
            _list_exactly(clusters, leaf, tile[:live, column])


@kernel()
def _list_exactly(clusters: Clusters, leaf: int, lows: Floats) -> None:
    """Make a list of exact distances, where rounded means cannot tell the candidates apart."""
    lists, nearest, reach = clusters.candidates, NONE, np.inf
    forget(lists, leaf)
    for place, low in enumerate(lows):
        other = clusters.leaf_at[place]
        if low < max(entry(lists, leaf, WORST)[0], reach) and other != leaf and reach > NOISE:
            exact = distance(clusters, leaf, other)
            insert(lists, leaf, other, rounded_down(exact))
            if exact < reach:
                nearest, reach = other, exact
    clusters.bound[leaf] = max(entry(lists, leaf, WORST)[0], reach) if reach > NOISE else NOISE
    settle(clusters, leaf, nearest, reach, reach)
