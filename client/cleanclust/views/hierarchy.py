"""A tree or a flat partition, laid out for drawing."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cleanclust.partitions import cluster_nodes

Ints = NDArray[np.int64]


@dataclass(frozen=True)
class Hierarchy:
    """Nodes that each cover `size` leaves from `start`. A parent follows its children; the root is last.

    Leaf i is the i-th as drawn, and was row `order[i]` of the clustered table. The inner nodes of a tree
    keep SciPy's numbers. A partition's are its groups, called `names`, under one root.
    """

    order: Ints
    parent: Ints
    height: NDArray[np.float64]
    start: Ints
    size: Ints
    names: list[str] | None = None
    nodes: Ints | None = None  # what a result calls each group

    @classmethod
    def from_linkage(cls, linkage: NDArray[np.float64]) -> Self:
        leaves = len(linkage) + 1
        children = linkage[:, :2].astype(np.int64)
        size = np.concatenate([np.ones(leaves, np.int64), linkage[:, 3].astype(np.int64)])
        starts, sizes = [0] * len(size), size.tolist()
        for node, (left, right) in reversed(list(enumerate(children.tolist(), leaves))):
            starts[left], starts[right] = starts[node], starts[node] + sizes[left]
        start = np.array(starts, np.int64)
        parent = np.full(len(size), -1, np.int64)
        parent[children] = np.arange(leaves, len(size))[:, None]
        order = np.argsort(start[:leaves])
        drawn = np.concatenate([order, np.arange(leaves, len(size))])
        return cls(
            order, parent[drawn], np.concatenate([np.zeros(leaves), linkage[:, 2]]), start[drawn], size
        )

    @classmethod
    def from_groups(cls, groups: NDArray[np.integer], names: list[str]) -> Self:
        """The partition in which row i belongs to the group called `names[groups[i]]`."""
        leaves, count = len(groups), len(names)
        order = np.argsort(groups, kind="stable")
        sizes = np.bincount(groups, minlength=count)
        return cls(
            order,
            parent=np.concatenate([leaves + groups[order], np.full(count, leaves + count), [-1]]),
            height=np.repeat([0.0, 0.25, 1.0], [leaves, count, 1]),
            start=np.concatenate([np.arange(leaves), np.cumsum(sizes) - sizes, [0]]),
            size=np.concatenate([np.ones(leaves, np.int64), sizes, [leaves]]),
            names=names,
            nodes=np.arange(count),
        )

    @classmethod
    def from_labels(cls, labels: "pd.Series", numbered: bool) -> Self:
        """The partition by `labels`, its groups in the order of their first rows."""
        groups, distinct = pd.factorize(labels)
        nodes = cluster_nodes(labels, numbered)
        names = [
            f"Cluster {node}" + ("" if numbered else f": {label}")
            for node, label in zip(nodes, distinct, strict=True)
        ]
        return replace(cls.from_groups(groups, names), nodes=nodes)

    @property
    def leaves(self) -> int:
        return len(self.order)

    @property
    def root(self) -> int:
        return len(self.parent) - 1

    def rows(self, node: int) -> slice:
        return slice(int(self.start[node]), int(self.start[node] + self.size[node]))

    def children(self) -> list[list[int]]:
        """Each node's children, as drawn."""
        below: list[list[int]] = [[] for _ in self.parent]
        parents = self.parent.tolist()
        for node in np.argsort(self.start[:-1], kind="stable").tolist():
            below[parents[node]].append(node)
        return below

    @property
    def numbers(self) -> Ints:
        """What a result calls each node, or -1 for the leaves and the root of a partition."""
        if self.nodes is None:
            return np.concatenate([self.order, np.arange(self.leaves, len(self.parent))])
        return np.concatenate([np.full(self.leaves, -1), self.nodes, [-1]])

    def drawn(self, nodes: "pd.Series") -> np.ndarray:
        """A CLEAN result's nodes as the hierarchy numbers them."""
        places = np.argsort(self.numbers)
        return places[np.searchsorted(self.numbers[places], nodes.to_numpy(np.int64))]
