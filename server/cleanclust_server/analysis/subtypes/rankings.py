"""multiClust's ways to rank genes by how much they vary between samples."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cleanclust.errors import NotApplicable
from cleanclust_server.analysis.kernel import Bools, Floats, Ints, kernel

_THRESHOLD_STEP = 1e-4


class Spread(NamedTuple):
    """Each row's mean and standard deviation (n - 1). A gap makes both NaN; a constant row's sd is 0."""

    mean: Floats
    sd: Floats


def spread_of(values: Floats) -> Spread:
    mean, sd = np.empty((2, len(values)))
    values = np.ascontiguousarray(values).view()
    values.flags.writeable = False  # Stored tables are read-only, and one type means one compilation.
    _moments(values, mean, sd)
    return Spread(mean, sd)


@kernel(fastmath={"reassoc"})
def _moments(values: Floats, mean: Floats, sd: Floats) -> None:
    for at in range(len(values)):
        row, total, squares, differs = values[at], 0.0, 0.0, False
        for column in range(len(row)):
            total += row[column]
            differs |= row[column] != row[0]
        centre = total / len(row)
        for column in range(len(row)):
            squares += (row[column] - centre) ** 2
        mean[at], sd[at] = centre, np.sqrt(squares / (len(row) - 1)) if differs else 0.0


@dataclass(frozen=True)
class Ranking:
    """The rows that can be chosen, best first, and the statistic of each in that order."""

    rows: Ints
    scores: Floats
    step: float = 0

    def top(self, count: int) -> "Ranking":
        """The first `count`. With a `step`, those above the lowest multiple of it that leaves no more."""
        if self.step and count < len(self.rows):
            threshold = np.ceil(self.scores[count] / self.step) * self.step
            count = int(np.count_nonzero(self.scores[:count] > threshold))
        return Ranking(self.rows[:count], self.scores[:count], self.step)


def _descending(scores: Floats, rows: Ints, step: float = 0) -> Ranking:
    # Rounded, so that scores which are truly equal keep the order of `rows` on every machine.
    rounded = np.round(scores[rows] / (scores[rows].max(initial=0) or 1), 12)
    order = rows[np.argsort(-rounded, kind="stable")]
    return Ranking(order, scores[order], step)


def by_sd(spread: Spread) -> Ranking:
    return _descending(spread.sd, np.arange(len(spread.sd)))


def by_cv(spread: Spread, expressed: Bools) -> Ranking:
    """By sd / mean, among the `expressed` rows."""
    rows = np.flatnonzero(expressed)
    if low := np.count_nonzero(spread.mean[rows] <= 0):
        raise NotApplicable(
            f"ranking: 'cv' divides by each gene's mean, and {low:,} genes have a mean of 0 or less, "
            "so the means nearest 0 would decide the rank. Use 'sd' or 'cv_guided'."
        )
    return _descending(spread.sd / np.where(expressed, spread.mean, 1), rows)


def by_cv_guided(spread: Spread, values: Floats) -> Ranking:
    """By the smaller of a row's mean and its sd over the matrix's own cv, with the minimum moved to 0."""
    mean = spread.mean - values.min()
    scores = np.minimum(mean, spread.sd * mean.mean() / values.std(ddof=1))
    return _descending(scores, np.arange(len(mean)), _THRESHOLD_STEP)


def by_poly(spread: Spread) -> tuple[Ranking, int]:
    """By residual from quadratics of sd on mean, each fitted to the rows above the one before.

    Also returns how many rows lie above the third curve. Rejects of later rounds precede earlier ones.
    """
    count = len(spread.sd)
    rows, rounds, residuals = np.arange(count), np.zeros(count), spread.sd.copy()
    for _ in range(3):
        if len(rows) <= 3:  # a quadratic passes through them all
            rows = rows[:0]
            break
        powers = np.vander(spread.mean[rows] - spread.mean[rows].mean(), 3)
        residuals[rows] = spread.sd[rows] - powers @ np.linalg.lstsq(powers, spread.sd[rows])[0]
        rounds[rows] += 1
        rows = rows[residuals[rows] > 0]
    order = np.lexsort((-residuals, -rounds))
    return Ranking(order, residuals[order]), len(rows)


def by_score(spread: Spread, scores: Floats) -> Ranking:
    """By an outside score, ties by sd. Rows that score 0 are never chosen."""
    order = by_sd(spread).rows
    return _descending(scores, order[scores[order] > 0])


def unit_range(values: Floats) -> Floats:
    """Each row scaled to 0..1. No row may be constant."""
    low = values.min(axis=1, keepdims=True)
    return (values - low) / (values.max(axis=1, keepdims=True) - low)
