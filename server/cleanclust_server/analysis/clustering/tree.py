"""Trees in SciPy's layout.

A tree of n leaves is an (n - 1) x 4 matrix. Nodes 0 to n - 1 are the leaves; row i makes node n + i and
holds its two children, its height and its number of leaves.
"""

from typing import NamedTuple

import numpy as np

from cleanclust.errors import InvalidInput
from cleanclust_server.analysis.kernel import Bools, Floats, Ints, kernel


class LeafOrder(NamedTuple):
    """The leaves from left to right. Node v covers `order[start[v] : start[v] + size[v]]`."""

    order: Ints
    start: Ints
    size: Ints


def layout(linkage: Floats) -> LeafOrder:
    """Lay a tree out as SciPy's `dendrogram` does, each node's first child on the left."""
    start, size = _spans(_children(linkage))
    leaves = len(linkage) + 1
    order = np.empty(leaves, np.int64)
    order[start[:leaves]] = np.arange(leaves)
    return LeafOrder(order, start, size)


def cut(linkage: Floats, k: int) -> Ints:
    """Undo the last k - 1 merges: exactly k groups, numbered from 0 in the order of their first leaves."""
    if not 1 <= k <= len(linkage) + 1:
        raise InvalidInput(f"k: {k} is not between 1 and the tree's {len(linkage) + 1:,} leaves")
    return _groups(_children(linkage), k)


def renumbered(linkage: Floats, leaves: Ints) -> Floats:
    """The same tree, in which leaf i is called `leaves[i]`."""
    nodes = np.concatenate([leaves, len(leaves) + np.arange(len(linkage))])
    return np.column_stack([nodes[_children(linkage)], linkage[:, 2:]])


def checked_linkage(linkage: Floats, leaves: int) -> Floats:
    """A user's linkage matrix, refused unless it is one tree over `leaves` leaves. Sizes are recounted."""
    if leaves < 2:
        raise InvalidInput(f"ids: a tree needs at least 2 leaves, but there are {leaves}")
    if linkage.shape != (leaves - 1, 4):
        raise InvalidInput(
            f"linkage: {leaves:,} ids need {leaves - 1:,} rows and 4 columns (SciPy's layout), but its "
            f"shape is {linkage.shape}. Give one id for each leaf, in the order of the clustered rows."
        )
    children = linkage[:, :2]
    _refuse_rows(~np.isfinite(linkage).all(axis=1), "has a missing or infinite value")
    _refuse_rows((children != np.floor(children)).any(axis=1), "has a child that is not a whole number")
    _refuse_rows((children < 0).any(axis=1), "has a negative child, as the merge matrix of R's hclust does")
    _refuse_rows(children.max(axis=1) >= leaves + np.arange(leaves - 1), "joins a node that is not yet made")
    nodes = _children(linkage)
    repeated = np.ones(nodes.size, bool)
    repeated[np.unique(nodes, return_index=True)[1]] = False
    _refuse_rows(repeated.reshape(-1, 2).any(axis=1), "joins a node that is already joined")
    # 1 - r of two equal rows can round to just under zero.
    _refuse_rows(linkage[:, 2] < -1e-6, "has a negative height")
    return np.column_stack([nodes, np.maximum(linkage[:, 2], 0), _spans(nodes)[1][leaves:]])


def from_merges(pairs: Ints, heights: Floats) -> Floats:
    """The tree of merges listed children first, in no order of height.

    Each pair names two clusters by one leaf of each; the first leaf then names their union.
    """
    heights = _monotone(pairs, heights)
    return _numbered(pairs, heights, np.argsort(heights, kind="stable"))


def _children(linkage: Floats) -> Ints:
    return linkage[:, :2].astype(np.int64, order="C")


def _refuse_rows(wrong: Bools | np.bool_, fault: str) -> None:
    if wrong.any():
        raise InvalidInput(
            f"linkage: row {wrong.argmax()} (from 0) {fault}. In SciPy's layout, leaves are numbered from 0 "
            "to n - 1, and row i makes node n + i from two earlier nodes: child, child, height, size."
        )


@kernel()
def _spans(children: Ints) -> tuple[Ints, Ints]:
    leaves = len(children) + 1
    size = np.ones(2 * leaves - 1, np.int64)
    start = np.zeros(2 * leaves - 1, np.int64)
    for row in range(leaves - 1):
        size[leaves + row] = size[children[row, 0]] + size[children[row, 1]]
    for row in range(leaves - 2, -1, -1):
        start[children[row, 0]] = start[leaves + row]
        start[children[row, 1]] = start[leaves + row] + size[children[row, 0]]
    return start, size


@kernel()
def _groups(children: Ints, k: int) -> Ints:
    leaves = len(children) + 1
    top = np.empty(2 * leaves - 1, np.int64)
    for node in range(len(top)):
        top[node] = node
    for row in range(leaves - k - 1, -1, -1):
        top[children[row, 0]] = top[children[row, 1]] = top[leaves + row]
    number = np.zeros(len(top), np.int64)
    seen = 0
    for leaf in range(leaves):
        if number[top[leaf]] == 0:
            seen += 1
            number[top[leaf]] = seen
        top[leaf] = number[top[leaf]] - 1
    return top[:leaves]


@kernel()
def _monotone(pairs: Ints, heights: Floats) -> Floats:
    """Rounding can put a merge a hair under its child, and sorting would then change the tree."""
    reached = np.zeros(len(pairs) + 1, np.float64)
    raised = np.zeros(len(pairs), np.float64)
    for merge in range(len(pairs)):
        a, b = pairs[merge, 0], pairs[merge, 1]
        reached[a] = raised[merge] = max(heights[merge], reached[a], reached[b])
    return raised


@kernel()
def _numbered(pairs: Ints, heights: Floats, order: Ints) -> Floats:
    leaves = len(pairs) + 1
    node = np.empty(leaves, np.int64)
    for leaf in range(leaves):
        node[leaf] = leaf
    size = np.ones(leaves, np.int64)
    linkage = np.empty((leaves - 1, 4), np.float64)
    for row in range(leaves - 1):
        a, b = pairs[order[row], 0], pairs[order[row], 1]
        size[a] += size[b]
        linkage[row, 0] = min(node[a], node[b])
        linkage[row, 1] = max(node[a], node[b])
        linkage[row, 2] = heights[order[row]]
        linkage[row, 3] = size[a]
        node[a] = leaves + row
    return linkage
