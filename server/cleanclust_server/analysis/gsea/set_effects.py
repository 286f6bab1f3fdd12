"""Whether a set's genes changed together, measured against how they vary together among the samples."""

import numpy as np
from scipy import sparse
from scipy.special import stdtr

from cleanclust_server.analysis.kernel import Floats
from cleanclust_server.analysis.work import Work, spans

_PRODUCTS_PER_BLOCK = 50_000_000


def set_effects(weights: sparse.csr_array, effects: Floats, work: Work) -> tuple[Floats, Floats]:
    """Each set's t and p. `weights` is sets x rows; a row of `effects` is its effect, then residuals."""
    effects, df = np.ascontiguousarray(effects), effects.shape[1] - 1

    def t_of(block: range) -> Floats:
        sums = weights[block.start : block.stop] @ effects
        return np.asarray(sums[:, 0] / np.sqrt(np.maximum((sums[:, 1:] ** 2).mean(axis=1), 1e-300)))

    each = _PRODUCTS_PER_BLOCK * weights.shape[0] // (weights.nnz * df) + 1
    t = np.concatenate(work.map(t_of, spans(weights.shape[0], each)))
    return t, 2 * stdtr(df, -np.abs(t))
