"""The mean of a set's standardised genes, each times its sign."""

import numpy as np
from scipy import sparse

from ..kernel import Floats, Ints
from ..work import Work, spans

# The most values that a block reads, and the most products that it adds.
_CELLS, _PRODUCTS = 500_000, 100_000_000


def row_blocks(shape: tuple[int, ...]) -> list[slice]:
    return [slice(span.start, span.stop) for span in spans(shape[0], max(1, _CELLS // shape[1]))]


def sample_blocks(samples: int, signs: sparse.csr_array) -> list[slice]:
    width = max(1, min(_CELLS // max(signs.shape), _PRODUCTS // max(signs.nnz, 1)))
    return [slice(span.start, span.stop) for span in spans(samples, width)]


def row_moments(values: Floats, rows: Ints, work: Work) -> tuple[Floats, Floats]:
    """The mean and standard deviation of some rows' observed values, as columns. A deviation of 0 is NaN."""

    def moments(span: slice) -> Floats:
        block = values[rows[span]]
        missing = np.isnan(block)
        count = block.shape[1] - missing.sum(axis=1)
        varies = np.fmax.reduce(block, axis=1) > np.fmin.reduce(block, axis=1)
        block[missing] = 0
        mean = block.sum(axis=1) / np.maximum(count, 1)
        block -= mean[:, None]
        block[missing] = 0
        deviation = np.sqrt(np.einsum("ij,ij->i", block, block) / np.maximum(count - 1, 1))
        return np.column_stack([mean, np.where(varies, deviation, np.nan)])

    both = np.concatenate(work.map(moments, row_blocks((len(rows), values.shape[1]))))
    return both[:, :1], both[:, 1:]


def mean_scores(values: Floats, rows: Ints, signs: sparse.csr_array, work: Work) -> Floats:
    """Sets x samples. `signs` is sets x `rows` of `values`, with 1 or -1 for a member.

    A sample's mean is over the genes that it has, and NaN where it has none.
    """
    held = np.flatnonzero(np.bincount(signs.indices, minlength=len(rows)))
    rows, signs = rows[held], signs[:, held]
    mean, deviation = row_moments(values, rows, work)
    scores, members = np.empty((signs.shape[0], values.shape[1])), abs(signs)

    def score(samples: slice) -> None:
        block = (values[rows, samples] - mean) / deviation
        missing = np.isnan(block)
        block[missing] = 0
        counts = members @ ~missing if missing.any() else np.diff(signs.indptr)[:, None]
        scores[:, samples] = signs @ block / np.where(counts > 0, counts, np.nan)

    work.map(score, sample_blocks(values.shape[1], signs), stage="Scoring samples")
    return scores
