"""How many genes to keep: those that a mixture fits better than one normal, less what chance would give."""

import numpy as np

from cleanclust.errors import NotApplicable
from cleanclust_server.analysis.kernel import Floats, Ints
from cleanclust_server.analysis.subtypes.gene_mixtures import MOST_COMPONENTS, Mixtures, fit_mixtures
from cleanclust_server.analysis.subtypes.rankings import unit_range
from cleanclust_server.analysis.work import SERIAL, Work, block_rng, spans

FEWEST_GENES = 10
_BLOCK_VALUES = 25_000
_FEWEST_NULL_GENES = 500
# The null grows until one standard error of it moves the count by under this share.
_PRECISION = 0.02
_NOISE_SDS = 4

Fitted = tuple[Mixtures, Floats]  # with each scaled gene's variance


def gmm_count(values: Floats, fdr: float | None, work: Work = SERIAL) -> int:
    """The rows of `values` with T > 0 beyond the null's, or with an `fdr`, those past the paper's cutoff."""
    genes, samples = values.shape
    size = max(1, min(_BLOCK_VALUES // samples, _FEWEST_NULL_GENES))
    blocks = [values[span.start : span.stop] for span in spans(genes, size)]
    real = _separations(work.map(_fit, blocks, stage="Fitting mixtures", remote=True))
    # An FDR is decided far out in the null's tail, which takes more genes to see.
    most = max(genes, 4 * _FEWEST_NULL_GENES) * (1 if fdr is None else 4)
    fitted: list[Fitted] = []
    while True:
        wanted = min(max(2 * size * len(fitted), _FEWEST_NULL_GENES), most)
        numbers = range(len(fitted), -(-wanted // size))
        fitted += work.map(_fit_normal, numbers, (size, samples), stage="Fitting normal genes", remote=True)
        null = _separations(fitted)
        low, high = (_count(real, null, fdr, errors) for errors in (1, -1))
        if len(null) >= most or high - low < 2 * _PRECISION * low:
            return checked_gmm_count(real, null, fdr)


def separation(mixtures: Mixtures, floor: float) -> Floats:
    """T: over all pairs of components, the distance of their means in sds, weighted by their balance."""
    _, weights, means, variances = mixtures
    a, b = np.triu_indices(MOST_COMPONENTS, 1)
    both = weights[:, a] * weights[:, b]
    balance = np.divide(both, (weights[:, a] + weights[:, b]) ** 2, out=np.zeros_like(both), where=both > 0)
    distance = np.abs(means[:, a] - means[:, b]) / np.sqrt(variances[:, a] + variances[:, b] + floor)
    return (distance * balance).sum(axis=1)


def checked_gmm_count(real: Floats, null: Floats, fdr: float | None) -> int:
    """The count from the T of real and of normal genes. Refused where it is too small to mean anything."""
    counts, shares = _tails(real, null)
    expected, floored = len(real) * shares, np.maximum(shares, 1 / len(null))
    noise = len(real) * np.sqrt(floored * (1 - floored) * (1 / len(real) + 1 / len(null)))
    clear = (counts >= FEWEST_GENES) & (counts - expected > _NOISE_SDS * noise)
    count, others = _count(real, null, fdr), "a fixed count, a percentage or 'poly'"
    if count >= FEWEST_GENES and (clear[0] if fdr is None else clear[counts == count].any()):
        return count
    if fdr is None or not clear.any():
        raise NotApplicable(
            f"count: 'gmm' finds {counts[0]:,} genes that are not normal, too close to the "
            f"{expected[0]:,.0f} that chance gives. Use {others}."
        )
    # Rounded up, so that the figure in the message works when it is typed back.
    lowest = np.ceil((expected[clear] / counts[clear]).min() * 1e4 + 1e-9) / 1e4
    raise NotApplicable(
        f"count: 'gmm' leaves {count:,} genes at an FDR of {fdr:g}, too few to tell from chance. The lowest "
        f"that leaves enough is fdr={lowest:g}. Use that, {others}."
    )


def _count(real: Floats, null: Floats, fdr: float | None, errors: int = 0) -> int:
    counts, shares = _tails(real, null, errors)
    if fdr is None:
        return round(counts[0] - len(real) * shares[0])
    return int(counts[len(real) * shares <= fdr * counts].max(initial=0))


def _tails(real: Floats, null: Floats, errors: int = 0) -> tuple[Ints, Floats]:
    """At 0 and at each real T: the real genes past it, and the null's share, plus some standard `errors`."""
    cutoffs = np.concatenate([[np.finfo(np.float64).tiny], np.unique(real[real > 0])])
    counts, above = (len(side) - np.searchsorted(np.sort(side), cutoffs) for side in (real, null))
    return counts, (above + errors * np.sqrt(above + 1)) / len(null)


def _fit(values: Floats) -> Fitted:
    scaled = unit_range(values)
    return fit_mixtures(scaled), scaled.var(axis=1, ddof=1)


def _fit_normal(shape: tuple[int, int], number: int) -> Fitted:
    """The null is a property of the number of samples, so it takes no seed from the request."""
    return _fit(block_rng(0, number).standard_normal(shape))


def _separations(fitted: list[Fitted]) -> Floats:
    floor = float(np.median(np.concatenate([variances for _, variances in fitted])))
    return np.concatenate([separation(mixtures, floor) for mixtures, _ in fitted])
