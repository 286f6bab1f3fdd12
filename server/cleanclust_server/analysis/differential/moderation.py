"""Shrinking each row's variance towards what the other rows suggest (Smyth 2004)."""

import numpy as np
from scipy.special import digamma, polygamma

from cleanclust_server.analysis.kernel import Floats, Ints

FEWEST_ROWS = 10


def shrink(variances: Floats, df: Ints, means: Floats | None = None) -> tuple[Floats, float]:
    """The shrunken variances and the prior's degrees of freedom. Given `means`, the prior follows them."""
    floored = np.maximum(variances, 1e-5 * (np.median(variances) or 1))
    if len(variances) < FEWEST_ROWS:
        return np.where(variances > 0, variances, floored), 0
    distinct, which = np.unique(df / 2, return_inverse=True)
    logs = np.log(floored) - (digamma(distinct) - np.log(distinct))[which]
    basis = np.ones((len(logs), 1)) if means is None else _natural_spline(means)
    coefficients, _, rank, _ = np.linalg.lstsq(basis, logs)
    centres = basis @ coefficients
    excess = ((logs - centres) ** 2).sum() / (len(logs) - rank) - polygamma(1, distinct)[which].mean()
    if excess <= 0:
        return np.full(len(logs), floored.mean()) if means is None else np.exp(centres), np.inf
    half = _inverse_trigamma(excess)
    prior = np.exp(centres + digamma(half) - np.log(half))
    return (df * variances + 2 * half * prior) / (df + 2 * half), 2 * half


def _natural_spline(x: Floats) -> Floats:
    """A basis of the cubic splines with straight ends, with knots at the thirds, or the median."""
    x = (x - x.min()) / (np.ptp(x) or 1)
    knots = np.unique(np.quantile(x, np.linspace(0, 1, 4 if len(x) >= 30 else 3)))[:-1]
    past = np.maximum(x[:, None] - knots, 0)
    cubes = past * past * past / (1 - knots)
    return np.column_stack([np.ones(len(x)), x, cubes[:, :-1] - cubes[:, -1:]])


def _inverse_trigamma(value: float) -> float:
    """Newton's method on 1 / trigamma, which is nearly straight."""
    x = 0.5 + 1 / value
    for _ in range(50):
        trigamma = polygamma(1, x)
        step = float(trigamma * (1 - trigamma / value) / polygamma(2, x))
        x += step
        if abs(step) < 1e-10 * x:
            break
    return x
