"""One Cox model (Efron's ties) for each row of a matrix, all at once, with shared covariates and strata.

Arrays are samples x rows, so that each step is one pass over many models. A missing value gives its sample
no weight in that row's model.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from cleanclust_server.analysis.kernel import Bools, Floats, Ints
from cleanclust_server.analysis.survival.concordance import concordances
from cleanclust_server.analysis.survival.cox import fit_cox, robust_scaled, time_drift
from cleanclust_server.analysis.survival.logrank import chi_square_p

_MOST_STEPS = 40
# Newton's error squares at each step, so one of this size leaves about 1e-8.
_LAST_STEP = 2e-4
_MOST_GAIN_LEFT = 1e-6
_RIDGE = 1e-9
_LARGEST_RISK = 300
_DIVERGED_ERROR = 100


@dataclass(frozen=True)
class _Point:
    """The risk sets of some models at one value of their coefficients. The row's own is the last."""

    risk: Floats  # samples x models, like `x` and `weight`
    x: Floats
    weight: Floats
    counts: Floats  # events x models (or x 1): 1 where the event's sample has a value
    gone: Floats  # the same: Efron's share of the tied events that has left the risk set
    total: Floats  # events x models
    means: Floats  # models x coefficients x events


class RowCox:
    """The patients of one cohort, ready for any number of rows. `design` holds the covariates' columns."""

    def __init__(self, time: Floats, event: Bools, design: Floats, strata: Ints) -> None:
        base = fit_cox(time, event, design, strata=strata)
        self._order = order = np.lexsort((event, -time, strata))
        self._outcome = time, event, strata = time[order], event[order], strata[order]
        self._z, scale = robust_scaled(design[order][:, base.estimable])
        self._start = base.coefficients[base.estimable] * scale
        self._events = np.flatnonzero(event)
        self._drift = time_drift(time, event)[event, None]

        # Latest first, bins of censored samples and of tied events alternate: a risk set is a running sum.
        moved = np.append(True, (np.diff(time[event]) != 0) | (np.diff(strata[event]) != 0))
        self._moment, self._firsts = np.cumsum(moved) - 1, np.flatnonzero(moved)
        following = np.minimum(np.searchsorted(self._events, np.arange(len(time))), len(moved) - 1)
        self._at_risk = (self._events[following] >= np.arange(len(time))) & (
            strata[event][following] == strata
        )
        self._bin = 2 * self._moment[following] + event
        binned = np.flatnonzero(self._at_risk)
        shape = 2 * len(self._firsts), len(time)
        self._bins = sparse.csr_array((np.ones(len(binned)), (self._bin[binned], binned)), shape=shape)
        self._covariate_bins = [(self._bins * column).tocsr() for column in self._z.T]
        ends = 2 * (np.flatnonzero(np.diff(strata[event][moved])) + 1)
        self._strata = [slice(*span) for span in pairwise([0, *ends, shape[0]])]

    def fit(self, values: Floats, checks: bool = True) -> dict[str, Floats]:
        """`samples`, `events`, `log_hr`, `se` and the likelihood ratio's `p` of each row of rows x samples.

        With `checks`, also `ph_p`, `concordance` and `added_concordance`. Where a row's coefficient has no
        finite estimate, all but the counts are NaN.
        """
        x = np.ascontiguousarray(values.T[self._order], float)
        gaps = np.isnan(x)
        present = None
        if gaps.any():
            x[gaps], present = 0, ~gaps
        with np.errstate(all="ignore"):
            found = self._fit(x, present, checks)
        failed = ~(found["se"] < _DIVERGED_ERROR)
        counts = {"samples": len(x) - gaps.sum(axis=0), "events": (~gaps[self._events]).sum(axis=0)}
        return counts | {name: np.where(failed, np.nan, column) for name, column in found.items()}

    def _fit(self, x: Floats, present: Bools | None, checks: bool) -> dict[str, Floats]:
        start = np.tile(np.append(self._start, 0), (x.shape[1], 1))
        # With gaps, each row has its own samples, and so its own model of the covariates alone.
        if present is not None and len(self._start):
            start = self._maximise(np.zeros_like(x), present, start)[0]
        best, gain, settled, point, information = self._maximise(x, present, start)
        inverse = _inverse(information)
        found = {
            "log_hr": best[:, -1],
            "se": np.where(settled, np.sqrt(inverse[:, -1, -1]), np.nan),
            "p": chi_square_p(2 * gain, 1),
        }
        if not checks:
            return found
        score, cross = self._derivatives(point, self._drift)
        own = self._derivatives(point, self._drift**2)[1][:, -1, -1]
        variance = own - np.einsum("ma,mab,mb->m", cross[:, -1], inverse, cross[:, -1])
        found["ph_p"] = np.where(variance > 1e-8, chi_square_p(score[:, -1] ** 2 / variance, 1), np.nan)
        found["concordance"] = self._concordance(best[:, :-1], x * best[:, -1], present)
        before: Floats | float = 0.5
        if len(self._start):
            rows = slice(1 if present is None else None)
            before = self._concordance(start[rows, :-1], np.zeros_like(x[:, rows]), present)
        return found | {"added_concordance": found["concordance"] - before}

    def _concordance(self, coefficients: Floats, risk: Floats, present: Bools | None) -> Floats:
        for column, coefficient in zip(self._z.T, coefficients.T, strict=True):
            risk += np.outer(column, coefficient)  # not BLAS, which can round equal rows differently
        return concordances(*self._outcome, (risk if present is None else np.where(present, risk, np.nan)).T)

    def _maximise(
        self, x: Floats, present: Bools | None, start: Floats
    ) -> tuple[Floats, Floats, Bools, _Point, Floats]:
        """Newton's method, halving a step that loses.

        Returns the coefficients, their gain in log-likelihood, whether they settled, and the risk sets and
        information there.
        """
        best, step = start.copy(), np.zeros_like(start)
        first = np.zeros(len(best))
        reached, settled = np.full(len(best), -np.inf), np.zeros(len(best), bool)
        active = np.arange(len(best))
        for turn in range(_MOST_STEPS):
            own = slice(None) if len(active) == len(best) else active
            point = self._point(x[:, own], None if present is None else present[:, own], (best + step)[own])
            value = self._likelihood(point)
            score, information = self._derivatives(point)
            first = first if turn else value
            gained = value >= reached[own] - 1e-9
            rising = active[gained]
            best[rising] += step[rising]
            reached[rising] = value[gained]
            step[own] /= 2
            step[rising] = np.einsum("mab,mb->ma", _inverse(information[gained]), score[gained])
            # A covariate's level with no events drifts on for ever, though the likelihood no longer moves.
            left = np.einsum("ma,ma->m", step[rising], score[gained])
            settled[rising] = (np.abs(step[rising, -1]) < _LAST_STEP) & (left < _MOST_GAIN_LEFT)
            if not len(active := np.flatnonzero(~settled)):
                break
        best += np.where(settled[:, None], step, 0)
        point = self._point(x, present, best)
        return best, self._likelihood(point) - first, settled, point, self._derivatives(point)[1]

    def _point(self, x: Floats, present: Bools | None, coefficients: Floats) -> _Point:
        risk = x * coefficients[:, -1]
        if len(self._start):
            risk += self._z @ coefficients[:, :-1].T
        weight = np.exp(np.clip(risk, -_LARGEST_RISK, _LARGEST_RISK, out=risk))
        counts = np.ones((len(self._events), 1))
        if present is not None:
            weight *= present
            counts = present[self._events].astype(float)
        earlier = np.cumsum(counts, axis=0) - counts
        tied = np.add.reduceat(counts, self._firsts)[self._moment]
        gone = counts * (earlier - earlier[self._firsts][self._moment]) / np.maximum(tied, 1)

        def over_risk_sets(binned: Floats) -> Floats:
            failing = binned[1::2][self._moment]
            for stratum in self._strata:
                np.cumsum(binned[stratum], axis=0, out=binned[stratum])
            return binned[::2][self._moment] + (1 - gone) * failing

        total = over_risk_sets(self._bins @ weight) + (1 - counts)
        sums = [*(bins @ weight for bins in self._covariate_bins), self._bins @ (weight * x)]
        means = np.stack([(over_risk_sets(binned) / total).T for binned in sums], axis=1)
        return _Point(risk, x, weight, counts, gone, total, means)

    def _likelihood(self, point: _Point) -> Floats:
        return (point.counts * (point.risk[self._events] - np.log(point.total))).sum(axis=0)

    def _derivatives(self, point: _Point, factor: Floats | float = 1) -> tuple[Floats, Floats]:
        """The score and information, with each event's term weighted by its `factor`."""
        counts, x, z = point.counts * factor, point.x, self._z
        # Each sample's share of all the risk sets that hold it, so that second moments need no running sums.
        hazard = counts / point.total
        shares = np.zeros((self._bins.shape[0], x.shape[1]))
        shares[1::2] = np.add.reduceat(hazard, self._firsts)
        for stratum in self._strata:
            np.cumsum(shares[stratum][::-1], axis=0, out=shares[stratum][::-1])
        shares[1::2] -= np.add.reduceat(hazard * point.gone, self._firsts)
        expected = shares[self._bin]
        expected[~self._at_risk] = 0
        expected *= point.weight

        weighted = point.means * counts.T[:, None]
        score = -weighted.sum(axis=2)
        score[:, :-1] += counts.T @ z[self._events]
        score[:, -1] += (counts * x[self._events]).sum(axis=0)
        information = -(weighted @ point.means.transpose(0, 2, 1))
        information[:, -1, -1] += np.einsum("sm,sm,sm->m", expected, x, x)
        for at, column in enumerate(z.T):
            information[:, at, :-1] += expected.T @ (z * column[:, None])
        if len(self._start):
            information[:, -1, :-1] += (expected * x).T @ z
            information[:, :-1, -1] = information[:, -1, :-1]
        return score, information


def _inverse(information: Floats) -> Floats:
    """The ridge keeps it finite where a column says nothing."""
    if information.shape[1] == 1:
        return 1 / (np.abs(information) + _RIDGE)
    ridge = _RIDGE + 1e-12 * np.abs(np.einsum("maa->ma", information))
    return np.linalg.inv(np.nan_to_num(information + ridge[:, None] * np.eye(information.shape[1])))
