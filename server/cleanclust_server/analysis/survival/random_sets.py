"""How a set's link with outcome ranks among those of random sets of its size and signs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from cleanclust_server.analysis.expression.preparation import by_rows
from cleanclust_server.analysis.kernel import Bools, Floats, Ints, kernel
from cleanclust_server.analysis.random_bits import below, new_states, next_bits
from cleanclust_server.analysis.standard import standardised
from cleanclust_server.analysis.survival.patients import Patients
from cleanclust_server.analysis.survival.pooling import pool
from cleanclust_server.analysis.work import Work, block_rng, spans

_CELLS, _PRODUCTS = 1_000_000, 100_000_000


@dataclass(frozen=True)
class SetsInCohort:
    """`rows` of `values` are the genes that all cohorts share, in one order.

    `sizes` is sets x (up, down): the genes found here, and none where the set has no estimate here.
    """

    patients: Patients
    values: Floats
    rows: Ints
    sizes: Ints


@dataclass(frozen=True)
class _Genes:
    """Standardised, with 0 where missing. `shapes` are the distinct sizes, and `shape_of` each set's."""

    patients: Patients
    standard: Floats
    present: Floats | None
    shapes: Ints
    shape_of: Ints


def random_set_p(cohorts: Sequence[SetsInCohort], z: Floats, draws: int, seed: int, work: Work) -> Floats:
    """The share of random sets, and the set itself, whose pooled |z| is as large as its `z`.

    A draw is one order of the shared genes, whose first go up and whose last go down. So it gives a set of
    every size at once, and the same genes to every cohort, as far as each found as many. A set that takes
    more than half of the shared genes has too few rivals, and gets NaN.
    """
    shared = len(cohorts[0].rows)
    largest = np.max([cohort.sizes.sum(axis=1) for cohort in cohorts], axis=0)
    tested = ~np.isnan(z) & (2 * largest <= shared)
    p = np.full(len(z), np.nan)
    if not tested.any():
        return p
    genes = [_genes(cohort, tested, work) for cohort in cohorts]
    cells = sum(own.standard.shape[1] * len(own.shapes) for own in genes) + shared + tested.sum()
    products = sum(own.standard.shape[1] for own in genes) * largest[tested].max()
    states = new_states(block_rng(seed), draws)
    size = int(max(1, min(_CELLS // cells, _PRODUCTS // products)))
    blocks = [states[span] for span in spans(draws, size)]
    counts = work.each(_count, blocks, genes, np.abs(z[tested]), stage="Testing random sets")
    as_large, fitted = sum(counts, np.ones((2, tested.sum())))
    p[tested] = as_large / fitted
    return p


def _genes(cohort: SetsInCohort, tested: Bools, work: Work) -> _Genes:
    standard = by_rows(lambda block: standardised(block).astype(np.float32), cohort.values, cohort.rows, work)
    missing = np.isnan(standard)
    standard[missing] = 0
    present = (~missing).astype(np.float32) if missing.any() else None
    shapes, shape_of = np.unique(cohort.sizes[tested], axis=0, return_inverse=True)
    return _Genes(cohort.patients, standard, present, shapes, shape_of)


def _count(cohorts: Sequence[_Genes], observed: Floats, block: Ints) -> Ints:
    """For each set, the block's draws that are as strong, and those that have an estimate."""
    ups, downs = random_ends(len(cohorts[0].standard), max(own.shapes.max() for own in cohorts), block)
    fits = []
    for own in cohorts:
        ends = (ups, own.shapes[:, 0]), (downs, own.shapes[:, 1])
        scores = _sums(own.standard, *ends[0]) - _sums(own.standard, *ends[1])
        if own.present is not None:
            counts = _sums(own.present, *ends[0]) + _sums(own.present, *ends[1])
            scores /= np.where(counts > 0, counts, np.nan)
        fit = own.patients.fit(scores.reshape(-1, scores.shape[2]), checks=False)
        fits.append(
            {name: column.reshape(len(block), -1)[:, own.shape_of].ravel() for name, column in fit.items()}
        )
    z = np.abs(pool(fits)["z"]).reshape(len(block), -1)
    # The margin makes the set itself count, where it is drawn, though these sums are in single precision.
    return np.array([(z >= observed * (1 - 1e-5)).sum(axis=0), (~np.isnan(z)).sum(axis=0)])


@kernel()
def random_ends(count: int, length: int, states: Ints) -> Ints:
    """2 x states x `length`: both ends of random orders, drawn in turns so that none depends on `length`."""
    ends, order = np.empty((2, len(states), length), np.int32), np.empty(count, np.int32)
    for draw, state in enumerate(states):
        for place in range(count):
            order[place] = place
        for step in range(2 * length):
            state, bits = next_bits(state)
            chosen = step + below(bits, count - step)
            ends[step % 2, draw, step // 2], order[chosen] = order[chosen], order[step]
    return ends


def _sums(values: Floats, orders: Ints, sizes: Ints) -> Floats:
    """Draws x sizes x samples: the sums of the first rows of each order."""
    cuts, cut_of = np.unique(sizes, return_inverse=True)
    taken = orders[:, : cuts[-1]].ravel()
    ends = np.add.outer(np.arange(len(orders)) * cuts[-1], cuts).ravel()
    stretches = sparse.csr_array(
        (np.ones(len(taken), np.float32), taken, np.append(0, ends)), shape=(len(ends), len(values))
    )
    return np.cumsum((stretches @ values).reshape(len(orders), len(cuts), -1), axis=1)[:, cut_of]
