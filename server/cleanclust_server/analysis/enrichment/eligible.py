"""The sets of a collection that are tested against one background, arranged for counting by gene."""

from typing import NamedTuple

import numpy as np

from cleanclust_server.analysis.enrichment.hypergeometric import log_factorials
from cleanclust_server.analysis.kernel import Bools, Floats, Ints, kernel

SizeRange = tuple[int, int | None]

# With fewer sets than this, their genes are a universe in which no set can stand out.
FEW_SETS = 10


class Eligible(NamedTuple):
    """Sets are numbered by ascending size, and genes by their place in the background.

    One more gene, after the last, stands for a row that names no gene: it is in no set and no universe.
    """

    rows: Ints  # each set's row in the collection
    sizes: Ints  # each set's genes in the background
    starts: Ints  # gene g is in sets[starts[g] : starts[g + 1]]
    sets: Ints
    in_universe: Bools
    universe: int
    factorials: Floats


def eligible_sets(
    starts: Ints, members: Ints, columns: Ints, set_size: SizeRange, universe: str | None
) -> Eligible:
    """Choose among a collection's sets, given as CSR `starts` and `members`.

    `columns` has each background gene's column in the collection, or -1. `universe` None is "annotated",
    or "background" where there are few eligible sets.
    """
    genes = len(columns)
    known = np.flatnonzero(columns >= 0)
    gene_of = np.full(max(members.max(initial=0), columns.max(initial=0)) + 1, genes, np.uint32)
    gene_of[columns[known]] = known
    starts, members = starts.astype(np.uint64), members.astype(np.int32, copy=False).view(np.uint32)

    sizes = np.zeros(len(starts) - 1, np.int64)
    _count_members(starts, members, gene_of, genes, sizes)
    rows = np.flatnonzero((sizes >= max(set_size[0], 1)) & (sizes <= (set_size[1] or genes)))
    rows = rows[np.argsort(sizes[rows], kind="stable")]

    sets = np.empty(sizes[rows].sum(), np.uint16 if len(rows) <= 2**16 else np.uint32)
    gene_starts = np.zeros(genes + 2, np.uint64)
    _transpose(starts, members, gene_of, rows, gene_starts, sets)

    whole = universe == "background" or (universe is None and len(rows) < FEW_SETS)
    in_universe = np.arange(genes + 1) < genes if whole else gene_starts[1:] > gene_starts[:-1]
    count = int(in_universe.sum())
    return Eligible(rows, sizes[rows], gene_starts, sets, in_universe, count, log_factorials(count))


def members_among(eligible: Eligible, genes: Ints, wanted: Ints) -> tuple[Ints, Ints]:
    """Which of `genes` each of the `wanted` sets holds: CSR starts, and ascending indices into `genes`."""
    place = np.full(len(eligible.rows), -1)
    place[wanted] = np.arange(len(wanted))
    counts = overlaps(eligible, genes)[wanted]
    starts = np.concatenate([[0], counts.cumsum()])
    members = np.empty(starts[-1], np.int32)
    _gather(eligible.starts, eligible.sets, genes, place, starts.copy(), members)
    return starts, members


def overlaps(eligible: Eligible, genes: Ints) -> Ints:
    """How many of `genes` each set holds."""
    counts = np.zeros(len(eligible.rows), np.int64)
    _count_sets(eligible.starts, eligible.sets, genes, counts)
    return counts


@kernel()
def _count_members(starts: Ints, members: Ints, gene_of: Ints, absent: int, sizes: Ints) -> None:
    for row in range(len(sizes)):
        size = 0
        for j in range(starts[row], starts[row + 1]):
            size += gene_of[members[j]] != absent
        sizes[row] = size


@kernel()
def _transpose(starts: Ints, members: Ints, gene_of: Ints, rows: Ints, gene_starts: Ints, sets: Ints) -> None:
    absent, one = len(gene_starts) - 2, np.uint64(1)
    for row in rows:
        for j in range(starts[row], starts[row + 1]):
            gene_starts[gene_of[members[j]]] += one
    gene_starts[absent] = 0
    for gene in range(1, absent + 2):
        gene_starts[gene] += gene_starts[gene - 1]
    # Filling from the back moves each gene's end down to its start.
    for number in range(len(rows) - 1, -1, -1):
        for j in range(starts[rows[number]], starts[rows[number] + 1]):
            gene = gene_of[members[j]]
            if gene != absent:
                gene_starts[gene] -= one
                sets[gene_starts[gene]] = number


@kernel()
def _count_sets(starts: Ints, sets: Ints, genes: Ints, counts: Ints) -> None:
    for gene in genes:
        for j in range(starts[gene], starts[gene + 1]):
            counts[sets[j]] += 1


@kernel()
def _gather(starts: Ints, sets: Ints, genes: Ints, place: Ints, cursors: Ints, members: Ints) -> None:
    for i in range(len(genes)):
        for j in range(starts[genes[i]], starts[genes[i] + 1]):
            wanted = place[sets[j]]
            if wanted >= 0:
                members[cursors[wanted]] = i
                cursors[wanted] += 1
