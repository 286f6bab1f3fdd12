"""Read counts (genes x samples) as TMM log-CPM: Robinson and Oshlack, Genome Biology 2010, 11:R25."""

import numpy as np

from cleanclust_server.analysis.kernel import Bools, Floats
from cleanclust_server.analysis.work import SERIAL, Work, spans

_BLOCK_CELLS = 1 << 20
_PRIOR_READS = 2


def tmm_factors(counts: Floats, work: Work = SERIAL) -> Floats:
    """What to multiply each sample's total by, so that most genes do not differ. Every total is positive."""
    seen = counts.max(axis=1) > 0
    blocks = spans(counts.shape[1], max(1, _BLOCK_CELLS // len(counts)))
    quartiles, roots = np.hstack(work.map(_profiles, blocks, counts, seen, stage="Sizing libraries"))
    typical = np.abs(quartiles - quartiles.mean()).argmin() if np.median(quartiles) > 0 else roots.argmax()
    logs = np.concatenate(work.map(_log_factors, blocks, counts, int(typical), stage="Sizing libraries"))
    return np.asarray(2 ** (logs - logs.mean()))


def log_cpm(counts: Floats, sizes: Floats, work: Work = SERIAL) -> Floats:
    """Log2 counts per million, after adding reads in proportion to the libraries' effective `sizes`."""
    values = np.empty(counts.shape)
    blocks = spans(len(counts), max(1, _BLOCK_CELLS // counts.shape[1]))
    work.map(_log_rows, blocks, counts, sizes, values, stage="Taking logs")
    return values


def expression_floor(sizes: Floats) -> float:
    """The log-CPM under which a gene is barely expressed.

    It is 1, or else the value of one read in a million: the added reads lift a shallow library's 0 above 1.
    """
    return max(1.0, float(_logged(np.array(1e-6), sizes)))


def _logged(shares: Floats, sizes: Floats) -> Floats:
    # In this form no reads give exactly one value in all samples, so such a row is seen to be constant.
    prior = _PRIOR_READS / sizes.mean()
    return np.log2((shares + prior) * (1e6 / (1 + 2 * prior)))


def _log_rows(counts: Floats, sizes: Floats, values: Floats, rows: range) -> None:
    values[rows.start : rows.stop] = _logged(counts[rows.start : rows.stop] / sizes, sizes)


def _profiles(counts: Floats, seen: Bools, samples: range) -> Floats:
    """Each sample's upper quartile over its total, and its sum of square roots."""
    block = counts[seen, samples.start : samples.stop].T.copy()
    return np.array([np.quantile(block, 0.75, axis=1) / block.sum(axis=1), np.sqrt(block).sum(axis=1)])


def _log_factors(counts: Floats, typical: int, samples: range) -> Floats:
    reference = counts[:, typical].copy()
    return np.array([_log_factor(own, reference) for own in counts[:, samples.start : samples.stop].T.copy()])


def _log_factor(own: Floats, reference: Floats) -> float:
    both = (own > 0) & (reference > 0)
    if not both.any():
        return 0.0
    x, y, total, other = own[both], reference[both], own.sum(), reference.sum()
    ratios = np.log2((x / total) / (y / other))
    kept = _middle(ratios, 0.3) & _middle((np.log2(x / total) + np.log2(y / other)) / 2, 0.05)
    if not kept.any() or np.abs(ratios).max() < 1e-6:
        return 0.0
    x, y = x[kept], y[kept]
    return float(np.average(ratios[kept], weights=1 / ((total - x) / total / x + (other - y) / other / y)))


def _middle(values: Floats, trim: float) -> Bools:
    """Whose rank is not in the `trim` at either end. Ties share their mean rank."""
    ordered, cut = np.sort(values), int(len(values) * trim)
    edges = ordered[[cut, -1 - cut]]
    ranks = (ordered.searchsorted(edges, "left") + ordered.searchsorted(edges, "right") - 1) / 2
    inside = edges[(ranks >= cut) & (ranks <= len(values) - 1 - cut)]
    return np.asarray(((values > edges[0]) & (values < edges[1])) | np.isin(values, inside))
