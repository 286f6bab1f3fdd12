"""One Cox model (Efron's ties) for each row of a matrix, all at once, with shared covariates and strata.

Arrays are samples x models, so that the innermost loops run over many models side by side. A missing value
gives its sample no weight in that row's model. `fit_cox` is slower, and safe for any one design.
"""

import numpy as np

from cleanclust_server.analysis.kernel import Bools, Floats, Ints, kernel
from cleanclust_server.analysis.survival.concordance import concordances
from cleanclust_server.analysis.survival.cox import DIVERGED_ERROR, fit_cox, robust_scaled, time_drift
from cleanclust_server.analysis.survival.few_events import dispersion
from cleanclust_server.analysis.survival.logrank import one_degree_p

_MOST_STEPS = 40
# Newton's error squares at each step, so one of this size leaves about 1e-7.
_LAST_STEP, _MOST_GAIN_LEFT = 5e-4, 1e-5
_RIDGE = 1e-9
_LARGEST_RISK = 300


class RowCox:
    """The patients of one cohort, ready for any number of rows. `design` holds the covariates' columns."""

    def __init__(self, time: Floats, event: Bools, design: Floats, strata: Ints) -> None:
        base = fit_cox(time, event, design, strata=strata)
        self._order = order = np.lexsort((event, -time, strata))
        self._outcome = time[order].astype(float), event[order], strata[order].astype(np.int64)
        z, scale = robust_scaled(design[order][:, base.estimable])
        self._z, self._start = np.ascontiguousarray(z), base.coefficients[base.estimable] * scale
        self._events = np.flatnonzero(event[order])
        self._drift = time_drift(time, event)[order]
        self._dispersion = dispersion(time, event, strata, base.risk, len(self._start))

    def fit(self, values: Floats, checks: bool = True) -> dict[str, Floats]:
        """`samples`, `events`, `log_hr`, `se` and the likelihood ratio's `p` of each row of rows x samples.

        `se` and `p` allow for the covariates' `dispersion`. With `checks`, also the plain `chi2_p`, `ph_p`,
        `concordance` and `added_concordance`. With no finite estimate, all but the counts are NaN.
        """
        x = np.ascontiguousarray(values.T[self._order], float)
        gaps = np.isnan(x)
        x[gaps] = 0
        with np.errstate(all="ignore"):
            found = self._fit(x, ~gaps if gaps.any() else None, checks)
        failed = ~(found["se"] < DIVERGED_ERROR)
        counts = {"samples": len(x) - gaps.sum(axis=0), "events": (~gaps[self._events]).sum(axis=0)}
        return counts | {name: np.where(failed, np.nan, column) for name, column in found.items()}

    def _fit(self, x: Floats, present: Bools | None, checks: bool) -> dict[str, Floats]:
        start = np.tile(np.append(self._start, 0), (x.shape[1], 1))
        # With gaps, each row has its own samples, and so its own model of the covariates alone.
        if present is not None and len(self._start):
            start = self._maximise(np.zeros_like(x), present, start)[0]
        best, before, settled = self._maximise(x, present, start)
        risk, weight = self._weights(x, present, best)
        value, _, information = self._likelihood(x, risk, weight)
        inverse = _inverse(information)
        found = {
            "log_hr": best[:, -1],
            "se": np.where(settled, np.sqrt(inverse[:, -1, -1] * self._dispersion), np.nan),
            "p": one_degree_p(2 * (value - before) / self._dispersion),
        }
        if not checks:
            return found
        found["chi2_p"] = one_degree_p(2 * (value - before))
        score, cross = self._derivatives(x, weight, self._drift)[1:]
        own = self._derivatives(x, weight, self._drift**2)[2][:, -1, -1]
        variance = own - np.einsum("ma,mab,mb->m", cross[:, -1], inverse, cross[:, -1])
        found["ph_p"] = np.where(variance > 1e-8, one_degree_p(score[:, -1] ** 2 / variance), np.nan)
        found["concordance"] = self._concordance(best[:, :-1], x * best[:, -1], present)
        alone: Floats | float = 0.5
        if len(self._start):
            rows = slice(1 if present is None else None)
            alone = self._concordance(start[rows, :-1], np.zeros_like(x[:, rows]), present)
        return found | {"added_concordance": found["concordance"] - alone}

    def _concordance(self, coefficients: Floats, risk: Floats, present: Bools | None) -> Floats:
        for column, coefficient in zip(self._z.T, coefficients.T, strict=True):
            risk += np.outer(column, coefficient)  # not BLAS, which can round equal rows differently
        return concordances(*self._outcome, (risk if present is None else np.where(present, risk, np.nan)).T)

    def _maximise(self, x: Floats, present: Bools | None, start: Floats) -> tuple[Floats, Floats, Bools]:
        """Newton's method, halving a step that loses.

        Returns the coefficients (the row's own last), the log-likelihood at `start`, and which settled.
        """
        best, step = start.copy(), np.zeros_like(start)
        reached, settled = np.full(len(best), -np.inf), np.zeros(len(best), bool)
        first: Floats = np.zeros(len(best))
        active = np.arange(len(best))
        for turn in range(_MOST_STEPS):
            value, score, information = self._likelihood(x, *self._weights(x, present, (best + step)[active]))
            first = first if turn else value
            gained = value >= reached[active] - 1e-9
            rising = active[gained]
            best[rising] += step[rising]
            reached[rising] = value[gained]
            step[active] /= 2
            step[rising] = np.einsum("mab,mb->ma", _inverse(information[gained]), score[gained])
            # A covariate's level with no events drifts on for ever, though the likelihood hardly moves.
            left = np.einsum("ma,ma->m", step[rising], score[gained])
            settled[rising] = (np.abs(step[rising, -1]) < _LAST_STEP) & (left < _MOST_GAIN_LEFT)
            if not (going := ~settled[active]).any():
                break
            if not going.all():
                active, x = active[going], x.compress(going, axis=1)
                present = None if present is None else present[:, going]
        return best + np.where(settled[:, None], step, 0), first, settled

    def _weights(self, x: Floats, present: Bools | None, coefficients: Floats) -> tuple[Floats, Floats]:
        """The events' linear predictors, and every sample's relative hazard."""
        risk = x * coefficients[:, -1]
        if len(self._start):
            risk += self._z @ coefficients[:, :-1].T
        of_events = np.clip(risk, -_LARGEST_RISK, _LARGEST_RISK, out=risk)[self._events]
        np.exp(risk, out=risk)
        if present is not None:
            risk *= present
            of_events *= present[self._events]
        return of_events, risk

    def _likelihood(self, x: Floats, risk: Floats, weight: Floats) -> tuple[Floats, Floats, Floats]:
        totals, score, information = self._derivatives(x, weight, np.ones(len(x)))
        return (risk - np.log(totals)).sum(axis=0), score, information

    def _derivatives(self, x: Floats, weight: Floats, factor: Floats) -> tuple[Floats, Floats, Floats]:
        """The weight of each event's risk set, and each model's score and information."""
        width, models = len(self._start) + 2, x.shape[1]
        totals, found = np.empty((len(self._events), models)), np.zeros((width, width, models))
        scratch = np.zeros((2, width, width, models)), np.ones((2, width, models)), np.zeros((4, models))
        _sum_risk_sets(*self._outcome, self._z, x, weight, factor, totals, found, *scratch)
        lower = found[1:, 1:].T
        return totals, found[1:, 0].T, lower + np.triu(lower, 1).transpose(0, 2, 1)


def _inverse(information: Floats) -> Floats:
    """The ridge keeps it finite where a column says nothing."""
    if information.shape[1] == 1:
        return 1 / (np.abs(information) + _RIDGE)
    ridge = _RIDGE + 1e-12 * np.abs(np.einsum("maa->ma", information))
    return np.linalg.inv(np.nan_to_num(information + ridge[:, None] * np.eye(information.shape[1])))


@kernel()
def _sum_risk_sets(
    time: Floats,
    event: Bools,
    strata: Ints,
    z: Floats,
    x: Floats,
    weight: Floats,
    factor: Floats,
    totals: Floats,
    found: Floats,
    sums: Floats,
    vectors: Floats,
    scalars: Floats,
) -> None:
    """Samples come by stratum, latest first, the censored first. Each event's term counts `factor` times.

    A sample's `values` are 1, its covariates and its x. `sums` holds the lower triangle of their weighted
    products, over those who outlive this time and over those who fail at it. In `found`, the first column
    becomes the score, and the rest of the lower triangle the information.
    """
    count, models, width = len(time), x.shape[1], len(found)
    values, means = vectors[0], vectors[1]
    tied, left, part, scale = scalars[0], scalars[1], scalars[2], scalars[3]
    ties = seen = 0
    for at in range(count):
        for a in range(1, width - 1):
            for m in range(models):
                values[a, m] = z[at, a - 1]
        for m in range(models):
            values[width - 1, m] = x[at, m]
        fails = 1 if event[at] else 0
        for a in range(width):
            for b in range(a + 1):
                for m in range(models):
                    sums[fails, a, b, m] += weight[at, m] * values[a, m] * values[b, m]
        if fails:
            ties += 1
            for m in range(models):
                tied[m] += weight[at, m] > 0
                left[m] = tied[m]
            for a in range(1, width):
                for m in range(models):
                    found[a, 0, m] += factor[at] * values[a, m] * (weight[at, m] > 0)
        last = at + 1 == count or strata[at + 1] != strata[at]
        if not last and (not ties or time[at + 1] == time[at]):
            continue
        for own in range(at + 1 - ties, at + 1):
            # Efron: the j-th of d tied events sees the risk set less j / d of each of them.
            for m in range(models):
                part[m] = left[m] / max(tied[m], 1.0)
                left[m] -= weight[own, m] > 0
            for m in range(models):
                total = sums[0, 0, 0, m] + part[m] * sums[1, 0, 0, m]
                totals[seen, m] = total if weight[own, m] > 0 else 1.0
            for m in range(models):
                scale[m] = (weight[own, m] > 0) / totals[seen, m]
            for a in range(1, width):
                for m in range(models):
                    means[a, m] = (sums[0, a, 0, m] + part[m] * sums[1, a, 0, m]) * scale[m]
                    found[a, 0, m] -= factor[own] * means[a, m]
                for b in range(1, a + 1):
                    for m in range(models):
                        square = (sums[0, a, b, m] + part[m] * sums[1, a, b, m]) * scale[m]
                        found[a, b, m] += factor[own] * (square - means[a, m] * means[b, m])
            seen += 1
        for a in range(width):
            for b in range(a + 1):
                for m in range(models):
                    sums[0, a, b, m] = 0.0 if last else sums[0, a, b, m] + sums[1, a, b, m]
                    sums[1, a, b, m] = 0.0
        ties = 0
        for m in range(models):
            tied[m] = 0.0
