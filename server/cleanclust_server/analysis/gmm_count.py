"""How many genes to keep: those that a mixture fits better than one normal, less what chance would give."""

import numpy as np

from cleanclust.errors import NotApplicable
from cleanclust_server.analysis.gene_mixtures import MOST_COMPONENTS, Mixtures, fit_mixtures
from cleanclust_server.analysis.kernel import Floats, Ints
from cleanclust_server.analysis.rankings import unit_range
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
    count, mixed = _count(real, null, fdr), np.count_nonzero(real)
    share = (np.count_nonzero(null) + 1) / (len(null) + 2)
    noise = _NOISE_SDS * len(real) * np.sqrt(share * (1 - share) * (1 / len(real) + 1 / len(null)))
    excess, others = _count(real, null, None), "a fixed count, a percentage or 'poly'"
    if excess < max(noise, FEWEST_GENES):
        raise NotApplicable(
            f"count: 'gmm' finds {mixed:,} genes that are not normal, too close to the {mixed - excess:,} "
            f"that chance gives. Use {others}."
        )
    if count >= FEWEST_GENES:
        return count
    counts, rates = _false_rates(real, null, 0)
    # Rounded up, so that the figure in the message works when it is typed back.
    lowest = np.ceil(rates[counts >= FEWEST_GENES].min() * 1e4 + 1e-9) / 1e4
    raise NotApplicable(
        f"count: 'gmm' leaves {count} genes at an FDR of {fdr:g}, fewer than {FEWEST_GENES}. The lowest that "
        f"leaves enough is fdr={lowest:g}. Use that, no fdr ({excess:,} genes), {others}."
    )


def _count(real: Floats, null: Floats, fdr: float | None, errors: int = 0) -> int:
    """The count, were the null's shares higher by so many standard errors."""
    if fdr is None:
        return round(np.count_nonzero(real) - len(real) * float(_share(null, np.zeros(1), errors)[0]))
    counts, rates = _false_rates(real, null, errors)
    return int(counts[rates <= fdr].max(initial=0))


def _false_rates(real: Floats, null: Floats, errors: int) -> tuple[Ints, Floats]:
    """At each cutoff on T, the real genes that reach it, and the share of them that the null explains."""
    cutoffs = np.unique(real[real > 0])
    counts = len(real) - np.searchsorted(np.sort(real), cutoffs)
    return counts, len(real) * _share(null, cutoffs, errors) / counts


def _share(null: Floats, cutoffs: Floats, errors: int) -> Floats:
    above = len(null) - np.searchsorted(np.sort(null), cutoffs, "right")
    return (above + errors * np.sqrt(above + 1)) / len(null)


def _fit(values: Floats) -> Fitted:
    scaled = unit_range(values)
    return fit_mixtures(scaled), scaled.var(axis=1, ddof=1)


def _fit_normal(shape: tuple[int, int], number: int) -> Fitted:
    """The null is a property of the number of samples, so it takes no seed from the request."""
    return _fit(block_rng(0, number).standard_normal(shape))


def _separations(fitted: list[Fitted]) -> Floats:
    floor = float(np.median(np.concatenate([variances for _, variances in fitted])))
    return np.concatenate([separation(mixtures, floor) for mixtures, _ in fitted])
