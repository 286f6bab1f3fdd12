"""One estimate from several cohorts, by DerSimonian and Laird's random effects."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import ndtri

from cleanclust_server.analysis.kernel import Floats
from cleanclust_server.analysis.survival.logrank import chi_square_p, one_degree_p


def pool(fits: Sequence[Mapping[str, Floats]]) -> dict[str, Floats]:
    """`cohorts`, `log_hr`, `se`, `z`, `p`, `tau2`, `i2` and `heterogeneity_p` of each row.

    Each cohort's fit has `log_hr`, `se` and `p`, for the same rows, with NaN where it has no estimate.
    A row that only one cohort has keeps that cohort's likelihood-ratio p, and the z that stands for it.
    """
    effects, errors, own_p = (np.array([fit[name] for fit in fits]) for name in ("log_hr", "se", "p"))
    known = ~np.isnan(effects)
    count, effects, variances = known.sum(axis=0), np.nan_to_num(effects), np.where(known, errors**2, np.inf)
    several = count > 1
    with np.errstate(divide="ignore", invalid="ignore"):
        weights = 1 / variances
        total = weights.sum(axis=0)
        spread = (weights * (effects - (weights * effects).sum(axis=0) / total) ** 2).sum(axis=0)
        excess = np.where(several, np.maximum(spread - (count - 1), 0), 0)
        tau2 = np.where(excess > 0, excess / (total - (weights**2).sum(axis=0) / total), 0)
        i2 = np.where(excess > 0, excess / spread, 0)
        weights = 1 / (variances + tau2)
        log_hr = (weights * effects).sum(axis=0) / weights.sum(axis=0)
        se = np.where(count > 0, weights.sum(axis=0) ** -0.5, np.nan)
    p = np.where(several, one_degree_p((log_hr / se) ** 2), np.fmin.reduce(own_p))
    z = np.where(several, log_hr / se, -np.sign(log_hr) * ndtri(p / 2))
    between = {"tau2": tau2, "i2": i2, "heterogeneity_p": np.ones(len(count))}
    between["heterogeneity_p"][several] = chi_square_p(spread[several], count[several] - 1)
    pooled = {"cohorts": count, "log_hr": log_hr, "se": se, "z": z, "p": p}
    return pooled | {name: np.where(several, column, np.nan) for name, column in between.items()}
