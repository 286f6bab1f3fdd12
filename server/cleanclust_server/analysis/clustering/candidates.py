"""Each cluster's short list of the clusters that may be its nearest.

An entry is one integer: a lower bound on the distance, its "low", as the bits of a float32, then the leaf.
Entries so sort by their lows, and ties by their leaves, in whatever order threads fill a list.
A row holds its entries in descending order, and ends in a number under them all.
"""

from typing import Any

import numpy as np

from cleanclust_server.analysis.kernel import INNER, Ints, kernel

_EMPTY = int(np.float32(np.inf).view(np.int32)) << 32
# The place of a list's worst entry. No cluster that was turned away has a lower low.
WORST = 0


def empty_lists(count: int, length: int) -> Ints:
    lists = np.full((count, length + 1), _EMPTY)
    lists[:, length] = -1
    return lists


@kernel(**INNER)
def best_first(lists: Ints) -> range:
    """The places of the candidates. The worst entry is none: it stands for all that are not listed."""
    return range(lists.shape[1] - 2, WORST, -1)


@kernel(**INNER)
def entry(lists: Ints, leaf: int, place: int) -> tuple[Any, int]:
    """A low in float32, which is infinite in an empty place, and its leaf."""
    both = lists[leaf, place]
    return np.int32(both >> 32).view(np.float32), both & 0xFFFFFFFF


@kernel(**INNER)
def insert(lists: Ints, leaf: int, other: int, low: float) -> None:
    """Put `other` in its place on the list of `leaf`, if it has one."""
    row, new = lists[leaf], np.maximum(np.int64(np.float32(low).view(np.int32)), 0) << 32 | other
    if new < row[WORST]:
        for place in range(len(row) - 1):  # With no search for the place, this is vectorised.
            row[place] = min(row[place], max(row[place + 1], new))


@kernel(**INNER)
def drop_best(lists: Ints, leaf: int, count: int) -> None:
    row = lists[leaf]
    for place in range(len(row) - 2, -1, -1):
        row[place] = row[place - count] if place - count > WORST else _EMPTY


@kernel(**INNER)
def forget(lists: Ints, leaf: int) -> None:
    for place in range(lists.shape[1] - 1):
        lists[leaf, place] = _EMPTY


@kernel(**INNER)
def rounded_down(low: float) -> float:
    """`insert` rounds to the nearest float32, which must not raise a low."""
    return low * (1 - 2.0**-23)
