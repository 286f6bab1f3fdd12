"""Whether a set's genes move together more than random genes do."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ..expression.preparation import by_rows, to_unit_length
from ..kernel import Floats, Ints, kernel
from ..standard import standardised
from ..work import Work, block_rng, spans

RANDOM_SETS = 1_000
MOST_SAMPLES = 1_000
_FEWEST_SAMPLES = 3
_DRAWS_IN_A_BLOCK = 25


@dataclass(frozen=True)
class Coherence:
    """For each set: the mean correlation of its pairs of genes times their signs, the mean of that over
    random sets of its size and signs, and its rank among them. NaN for a set of one gene.
    """

    correlation: Floats
    random_correlation: Floats
    p: Floats


def coherence(values: Floats, rows: Ints, signs: sparse.csr_array, seed: int, work: Work) -> Coherence:
    """`signs` is sets x `rows` of `values`. A large cohort is judged on a seeded sample."""
    count = values.shape[1]
    samples = np.sort(block_rng(seed, 0).choice(count, min(count, MOST_SAMPLES), replace=False))
    unit = by_rows(lambda block: _unit_rows(block.take(samples, axis=1)), values, rows, work)
    if not (varies := unit.any(axis=1)).all():
        unit, signs = unit[varies], signs[:, np.flatnonzero(varies)]
    sizes = np.diff(signs.indptr)
    if count < _FEWEST_SAMPLES or sizes.max() < 2:
        return Coherence(*np.full((3, len(sizes)), np.nan))
    signs = signs.astype(np.float32)

    def real(block: range) -> Floats:
        sums = signs[block.start : block.stop] @ unit
        return np.einsum("ij,ij->i", sums, sums, dtype=np.float64)

    squares = np.concatenate(work.map(real, spans(len(sizes), 500)))
    downs = np.diff((signs < 0).indptr)
    shapes, shape_of = np.unique(np.column_stack([sizes - downs, downs]), axis=0, return_inverse=True)
    (up_sizes, up_of), (down_sizes, down_of) = (np.unique(side, return_inverse=True) for side in shapes.T)

    def random(block: range) -> tuple[Floats, Ints]:
        rng, drawn = block_rng(seed, 1, block.start), min(len(unit), up_sizes[-1] + down_sizes[-1])
        draws = np.array([rng.choice(len(unit), drawn, replace=False) for _ in block])
        null = _squared_sums(unit, draws, up_sizes, down_sizes, up_of, down_of)[:, shape_of]
        return null.sum(axis=0), (null >= squares * (1 - 1e-5)).sum(axis=0)

    nulls = work.map(random, spans(RANDOM_SETS, _DRAWS_IN_A_BLOCK), stage="Comparing with random sets")
    totals, reached = np.sum(nulls, axis=0)
    pairs = np.where(sizes > 1, sizes * (sizes - 1.0), np.nan)
    p = np.where(sizes > 1, (1 + reached) / (1 + RANDOM_SETS), np.nan)
    return Coherence((squares - sizes) / pairs, (totals / RANDOM_SETS - sizes) / pairs, p)


def _unit_rows(block: Floats) -> Floats:
    """An unusable row is 0."""
    block = np.nan_to_num(standardised(block), copy=False)
    to_unit_length(block)
    return block.astype(np.float32)


@kernel(fastmath=True)
def _squared_sums(
    unit: Floats, draws: Ints, up_sizes: Ints, down_sizes: Ints, up_of: Ints, down_of: Ints
) -> Floats:
    """Draws x shapes of set. A draw serves all: its first genes go up, and its last go down."""
    samples, last = unit.shape[1], draws.shape[1] - 1
    squares = np.empty((len(draws), len(up_of)))
    sums = np.empty((2, max(len(up_sizes), len(down_sizes)), samples), np.float32)
    running = np.empty(samples, np.float32)
    for draw in range(len(draws)):
        for side in range(2):
            sizes, taken = down_sizes if side else up_sizes, 0
            running[:] = 0
            for slot in range(len(sizes)):
                for place in range(taken, sizes[slot]):
                    gene = unit[draws[draw, last - place if side else place]]
                    for sample in range(samples):
                        running[sample] += gene[sample]
                taken, kept = sizes[slot], sums[side, slot]
                for sample in range(samples):
                    kept[sample] = running[sample]
        for shape in range(len(up_of)):
            up, down, total = sums[0, up_of[shape]], sums[1, down_of[shape]], np.float32(0)
            for sample in range(samples):
                total += (up[sample] - down[sample]) ** 2
            squares[draw, shape] = total
    return squares
