"""Parametric ComBat: Johnson, Li and Rabinovic, Biostatistics 2007, 8:118."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cleanclust.errors import NotApplicable
from cleanclust_server.analysis.kernel import Bools, Floats, Ints
from cleanclust_server.analysis.work import SERIAL, Work, spans

_BLOCK_CELLS = 1 << 17
_FEWEST_ROWS = 3
_TINY = 1e-12


class _Fits(NamedTuple):
    """For each row. `shifts`, in units of `sd`, `variances` and `sizes` have a column for each batch."""

    usable: Bools
    mean: Floats
    effects: Floats
    sd: Floats
    shifts: Floats
    variances: Floats
    sizes: Floats


@dataclass(frozen=True)
class _Layout:
    """The samples, and `kept`, put in order of batch, so that each batch is a run from its start."""

    order: Ints
    starts: Ints
    sizes: Ints
    kept: Floats

    def sums(self, block: Floats) -> Floats:
        return np.add.reduceat(block, self.starts, axis=1)

    def spread(self, by_batch: Floats) -> Floats:
        return np.repeat(by_batch, self.sizes, axis=1)


def combat(values: Floats, batches: Ints, kept: Floats, work: Work = SERIAL) -> tuple[Floats, Bools]:
    """The adjusted rows x samples, and which rows were adjusted. Missing values stay missing.

    `batches` are numbered from 0, with two samples or more in each. The effects of the columns of `kept`,
    which the batches must not determine, stay. A row that does not vary within every batch is left as it is.
    """
    kept = (kept - kept.mean(axis=0)) / kept.std(axis=0)
    order, sizes = np.argsort(batches, kind="stable"), np.bincount(batches)
    layout = _Layout(order, np.cumsum(sizes) - sizes, sizes, kept[order])
    blocks = spans(len(values), max(1, _BLOCK_CELLS // values.shape[1]))
    parts = work.map(_fit, blocks, values, layout, stage="Fitting batches")
    fits = _Fits(*map(np.concatenate, zip(*parts, strict=True)))
    if (count := fits.usable.sum()) < _FEWEST_ROWS:
        raise NotApplicable(
            f"Only {count} rows vary within every batch, and a batch's effect is judged from at least "
            f"{_FEWEST_ROWS}. Take a subset without the smallest batches."
        )
    shifts, variances = np.zeros(fits.shifts.shape), np.ones(fits.shifts.shape)
    for batch in range(len(sizes)):
        work.check()
        at = fits.usable, batch
        shifts[at], variances[at] = _shrunk(fits.shifts[at], fits.variances[at], fits.sizes[at])
    adjusted, removed = np.empty(values.shape), (shifts * fits.sd[:, None], variances**-0.5)
    work.map(_adjust, blocks, values, adjusted, batches, kept, fits, *removed, stage="Removing batches")
    return adjusted, fits.usable


def _fit(values: Floats, layout: _Layout, rows: range) -> _Fits:
    block = values[rows.start : rows.stop].take(layout.order, axis=1)
    highest, lowest = (extreme.reduceat(block, layout.starts, axis=1) for extreme in (np.fmax, np.fmin))
    usable = np.asarray((highest > lowest).all(axis=1))
    missing = np.isnan(block)
    block[missing] = 0
    gapped = np.flatnonzero(usable & missing.any(axis=1))
    sizes = np.tile(layout.sizes.astype(float), (len(block), 1))
    sizes[gapped] -= layout.sums(missing[gapped].astype(float))

    means, kept_means = layout.sums(block) / sizes, layout.sums(layout.kept.T) / layout.sizes
    residuals, within = block - layout.spread(means), layout.kept.T - layout.spread(kept_means)
    effects = np.linalg.solve(within @ within.T, within @ residuals.T).T
    levels = means - effects @ kept_means
    residuals -= np.dot(effects, within)
    for row in gapped:
        seen = ~missing[row]
        own_means = layout.sums(layout.kept.T * seen) / sizes[row]
        own = (layout.kept.T - layout.spread(own_means)) * seen
        centred = (block[row] - np.repeat(means[row], layout.sizes)) * seen
        effects[row], _, rank, _ = np.linalg.lstsq(own.T, centred, rcond=1e-8)
        levels[row], residuals[row] = means[row] - effects[row] @ own_means, centred - effects[row] @ own
        usable[row] = rank == len(own) and bool((np.abs(own).max(axis=1) > 1e-8).all())

    squares = layout.sums(np.square(residuals, out=residuals))
    variance = squares.sum(axis=1) / sizes.sum(axis=1)
    usable &= variance > _TINY * (highest - lowest).max(axis=1) ** 2
    sd = np.sqrt(np.where(usable, variance, 1))[:, None]
    mean = levels @ (layout.sizes / layout.sizes.sum())
    return _Fits(
        usable, mean, effects, sd[:, 0], (levels - mean[:, None]) / sd, squares / (sizes - 1) / sd**2, sizes
    )


def _shrunk(shifts: Floats, variances: Floats, sizes: Floats) -> tuple[Floats, Floats]:
    """One batch's posterior means and variances, under priors that have the moments of all rows'."""
    centre, spread, usual = shifts.mean(), shifts.var(ddof=1), max(variances.mean(), _TINY)
    shape = 2 + usual**2 / max(variances.var(ddof=1), _TINY)
    variance = np.maximum(variances, _TINY)
    for _ in range(200):
        shift = (spread * sizes * shifts + variance * centre) / (spread * sizes + variance)
        squares = (sizes - 1) * variances + sizes * (shifts - shift) ** 2
        before, variance = variance, (squares / 2 + usual * (shape - 1)) / (sizes / 2 + shape - 1)
        if np.abs(variance / before - 1).max() < 1e-9:
            break
    return shift, variance


def _adjust(
    values: Floats,
    adjusted: Floats,
    batches: Ints,
    kept: Floats,
    fits: _Fits,
    shifts: Floats,
    scales: Floats,
    rows: range,
) -> None:
    at = slice(rows.start, rows.stop)
    expected = np.dot(fits.effects[at], kept.T) + fits.mean[at, None]
    block = np.subtract(values[at], expected, out=adjusted[at])
    block -= shifts[at].take(batches, axis=1)
    block *= scales[at].take(batches, axis=1)
    block += expected
    block[~fits.usable[at]] = values[at][~fits.usable[at]]
