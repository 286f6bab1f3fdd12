"""How often genes share a cluster over many partitions, and the tree of that.

The partitions are k-means runs (the CLEAN paper's Algorithm 2) or draws of CSIMM. `draws` is always
(partitions, genes) of labels from 0.
"""

from collections.abc import Sequence

import numpy as np

from cleanclust_server.analysis.clustering.kmeans import kmeans_each
from cleanclust_server.analysis.clustering.linkage import linkage_from_distances
from cleanclust_server.analysis.kernel import Floats, Ints, kernel
from cleanclust_server.analysis.work import SERIAL, Work, spans

MOST_DRAWS = 2**16 - 1  # counts and labels are 16 bits wide, to fill the vector lanes
# Past this many genes, single precision halves the memory, which is most of the time as well.
MOST_IN_DOUBLE = 4_000
TIE_BREAK: dict[type, float] = {np.float64: 1e-9, np.float32: 1e-5}
ROWS_PER_BLOCK = 128
TILE = 1024  # this many genes of every draw stay in the cache while the rows pass over them


def compact(draws: Ints) -> Ints:
    """The draws in the form that is counted and stored: uint16, in C order."""
    if len(draws) > MOST_DRAWS or draws.max(initial=0) > MOST_DRAWS:
        raise ValueError("too many partitions or clusters for 16 bits")
    return np.require(draws, np.uint16, ["C", "W"])


def coassignment(draws: Ints) -> Floats:
    """The share of draws that put each two genes together: (genes, genes)."""
    return _together(compact(draws), slice(None), slice(None)) / len(draws)


def apart(draws: Ints, down: slice, across: slice) -> Floats:
    """A tile of 1 - co-assignment, for `compact` draws."""
    return 1 - _together(draws, down, across) / len(draws)


def reserve_tree(genes: int, work: Work) -> None:
    """Claim the memory of `coassignment_tree`. Call it before the draws are made, to be refused early."""
    size = np.dtype(_precision(genes)).itemsize * genes**2
    work.reserve(size, f"the similarities of {genes:,} genes", "Cluster fewer genes (top=).")


def coassignment_tree(draws: Ints, points: Floats, work: Work = SERIAL) -> Floats:
    """Average linkage on 1 - co-assignment, as a SciPy linkage matrix.

    Genes that are always together tie at 0, and groups that never mix tie at 1. The squared distances
    between the genes' `points` break ties, so that the order of the rows does not shape the tree.
    They move no height by more than `TIE_BREAK`.
    """
    draws = compact(draws)
    runs, genes = draws.shape
    reserve_tree(genes, work)
    centred = points - points.mean(axis=0)
    norms = np.einsum("ij,ij->i", centred, centred)
    unit = 4 * norms.max() or 1.0  # no squared distance is larger
    centred, norms, ones = centred / np.sqrt(unit), norms / unit, np.ones(genes)
    left = np.column_stack([-2 * centred, norms, ones]).astype(np.float32)
    right = np.column_stack([centred, ones, norms]).astype(np.float32)
    distances: Floats = np.empty((genes, genes), _precision(genes))
    tie_break = TIE_BREAK[_precision(genes)]

    def fill(rows: range) -> None:
        down = slice(rows.start, rows.stop)
        for start in range(0, genes, 4 * TILE):
            across = slice(start, start + 4 * TILE)
            counts, squared = _together(draws, down, across), left[down] @ right[across].T
            _blend(counts, runs, squared, tie_break, distances[down], start)

    work.map(fill, spans(genes, ROWS_PER_BLOCK), stage="Counting co-assignments")
    return linkage_from_distances(distances, "average", work)


def kmeans_draws(points: Floats, ks: Sequence[int], *, starts: int, seed: int, work: Work = SERIAL) -> Ints:
    """One k-means partition for each k."""
    runs = kmeans_each(points, ks, starts=starts, seed=seed, work=work)
    return compact(np.array([run.labels for run in runs]))


def _precision(genes: int) -> type:
    return np.float64 if genes <= MOST_IN_DOUBLE else np.float32


def _together(draws: Ints, down: slice, across: slice) -> Ints:
    rows, columns = (range(draws.shape[1])[part] for part in (down, across))
    counts = np.zeros((len(rows), len(columns)), np.uint16)
    _count(draws, rows.start, columns.start, counts)
    return counts


@kernel()
def _count(draws: Ints, first_row: int, first_column: int, counts: Ints) -> None:
    for start in range(0, counts.shape[1], TILE):
        width = np.uint64(min(TILE, counts.shape[1] - start))
        source, target = np.uint64(first_column + start), np.uint64(start)
        for row in range(len(counts)):
            for run in range(len(draws)):
                label = draws[run, first_row + row]
                for j in range(width):
                    counts[row, target + j] += np.uint16(draws[run, source + j] == label)


@kernel()
def _blend(
    counts: Ints, runs: int, squared: Floats, tie_break: float, distances: Floats, first_column: int
) -> None:
    each, target = (1 - tie_break) / runs, np.uint64(first_column)
    for row in range(len(counts)):
        for j in range(np.uint64(counts.shape[1])):
            nudge = tie_break * min(abs(squared[row, j]), 0.999)
            distances[row, target + j] = each * np.int32(runs - counts[row, j]) + nudge
