"""An order of the clusters in which each one's counts follow from those of its children."""

from typing import NamedTuple

import numpy as np

from cleanclust_server.analysis.kernel import Ints


class Plan(NamedTuple):
    """Clusters, children before parents and the larger child first.

    Counts live on a stack, which that order keeps under log2(leaves) deep. A cluster takes over its larger
    child's row, adds the other child's, and then applies its edits: a leaf that is in neither child comes
    in, and a gene that is now there twice goes out once.
    """

    clusters: Ints  # each cluster's index in the caller's arrays
    sizes: Ints
    parents: Ints  # -1 for none
    children: Ints  # 0, 1 or 2
    depths: Ints  # row of the stack
    edit_starts: Ints  # cluster c has edits edit_starts[c] : edit_starts[c + 1]
    removal_starts: Ints  # of which those from removal_starts[c] on go out
    edit_leaves: Ints
    owners: Ints  # by leaf: its smallest cluster, or -1


def make_plan(order: Ints, starts: Ints, sizes: Ints, twins: Ints) -> Plan:
    """Cluster c holds the leaves `order[starts[c] : starts[c] + sizes[c]]`.

    Clusters are some nodes of a binary tree, closed between a node and its ancestor, or disjoint groups.
    Leaves with equal `twins` are one gene.
    """
    count = len(starts)
    # Index -1, the extra last entry, is a parent for the topmost clusters.
    owners = np.full(len(order), -1, np.int32)
    parents, children, depths, ends, cursors = ([0] * (count + 1) for _ in range(5))
    largest_first = np.lexsort([starts, -sizes])
    for c, start, size in np.column_stack([np.arange(count), starts, sizes])[largest_first].tolist():
        parent = parents[c] = int(owners[start])
        owners[start : start + size] = c
        depths[c] = depths[parent] + children[parent] if parent >= 0 else 0
        children[parent] += 1
        cursors[c] = cursors[parent]
        cursors[parent] = ends[c] = cursors[c] + size
    parents[-1] = -1

    clusters = np.lexsort([sizes, np.array(ends[:-1])])
    numbers = np.full(count + 1, -1)
    numbers[clusters] = np.arange(count)
    repeated, meetings = _meetings(twins[order], owners, np.array(parents), starts)
    edited = np.concatenate([2 * numbers[owners], 2 * numbers[meetings] + 1])
    edits = np.argsort(edited, kind="stable")[np.count_nonzero(edited < 0) :]
    return Plan(
        clusters,
        sizes[clusters].astype(np.int64),
        numbers[np.array(parents)[clusters]],
        np.array(children)[clusters],
        np.array(depths)[clusters],
        np.searchsorted(edited[edits], 2 * np.arange(count + 1)),
        np.searchsorted(edited[edits], 2 * np.arange(count) + 1),
        np.concatenate([order, order[repeated]])[edits].astype(np.int64),
        numbers[owners][np.argsort(order)],
    )


def _meetings(genes: Ints, owners: Ints, parents: Ints, starts: Ints) -> tuple[Ints, Ints]:
    """Each position whose gene occurs earlier, and the smallest cluster (or -1) that holds both."""
    by_gene = np.argsort(genes, kind="stable")
    again = np.flatnonzero(genes[by_gene][1:] == genes[by_gene][:-1])
    earlier, later = by_gene[again], by_gene[again + 1]
    starts = np.append(starts, -1)
    # Climb, in halving steps, to the last ancestor that still lacks the earlier leaf.
    jumps = [parents]
    while (jumps[-1] >= 0).any():
        jumps.append(jumps[-1][jumps[-1]])
    at = owners[later]
    for jump in reversed(jumps):
        at = np.where(starts[jump[at]] > earlier, jump[at], at)
    return later, np.where(starts[at] > earlier, parents[at], at)
