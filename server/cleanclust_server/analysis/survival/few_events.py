"""Tests for groups with so few events that a chi-square or normal tail is too small."""

from collections.abc import Callable

import numpy as np
from scipy.special import betainc, betaincinv, xlogy

from cleanclust_server.analysis.kernel import Bools, Floats, Ints
from cleanclust_server.analysis.work import Work, block_rng, spans

FEW_EVENTS = 5
# A Cox model's p stays that of every other package unless it would make a claim.
CLAIM = 0.05
_MOST_SHUFFLES = 19_999
_ENOUGH_HITS = 400  # for a p that is right to about 5% of itself


def expected_events(
    time: Floats, event: Bools, risk: Floats | None = None, strata: Ints | None = None
) -> Floats:
    """Each sample's cumulative hazard by its own time (Breslow), given its linear predictor `risk`."""
    risk = np.zeros(len(time)) if risk is None else risk
    if strata is not None:
        expected = np.empty(len(time))
        for own in np.equal.outer(np.unique(strata), strata):
            expected[own] = expected_events(time[own], event[own], risk[own])
        return expected
    order = np.argsort(time)
    ordered = time[order]
    at_risk = np.logaddexp.accumulate(risk[order][::-1])[::-1][np.searchsorted(ordered, ordered)]
    hazard = np.logaddexp.accumulate(np.where(event[order], -at_risk, -np.inf))
    return np.exp(risk + hazard[np.searchsorted(ordered, time, side="right") - 1])


def permutation_p(statistics: Callable[[Ints], Floats], groups: Ints, strata: Ints, work: Work) -> float:
    """The share of shuffles of `groups` whose statistic is as large as its own, itself included.

    Samples stay in their `strata`, which stand together. `statistics` takes groupings x samples.
    Shuffling stops once the p is known well (Besag and Clifford).
    """
    observed = statistics(groups[None])[0] * (1 - 1e-9)  # A tie counts, however its sums were rounded.
    hits = 0
    for block in spans(_MOST_SHUFFLES, int(np.clip(1_000_000 // len(groups), 1, 1000))):
        work.check()
        rng, shuffled = block_rng(0, block.start), np.tile(groups, (len(block), 1))
        for stratum in np.split(shuffled, np.flatnonzero(np.diff(strata)) + 1, axis=1):
            rng.permuted(stratum, axis=1, out=stratum)
        hits += int(np.count_nonzero(statistics(shuffled) >= observed))
        if hits >= _ENOUGH_HITS:
            break
    return (1 + hits) / (1 + block.stop)


def checked_cox_p(
    p: float, time: Floats, event: Bools, groups: Ints, risk: Floats, strata: Ints, work: Work
) -> float:
    """A likelihood-ratio `p`, raised to that of shuffles where a group has under three events.

    The ratio jumps as a group's events fall to none. Shuffles compare its Poisson form, which needs no
    fit: events against those that the covariates' `risk` leads one to expect.
    """
    if p > CLAIM or np.bincount(groups, event).min() >= 3:
        return p
    order = np.lexsort((groups, risk, event, time, strata))
    expected, failed = expected_events(time, event, risk, strata)[order], event[order]

    def deviances(groupings: Ints) -> Floats:
        total = np.zeros(len(groupings))
        for group in range(groups.max() + 1):
            members = groupings == group
            seen = members[:, failed].sum(axis=1)
            total += xlogy(seen, seen) - xlogy(seen, members @ expected)
        return total

    return max(p, permutation_p(deviances, groups[order], strata[order], work))


def exact_ratio(ratio: float, events: int, reference_events: int) -> tuple[float, float, float]:
    """The 95% limits and the p of a hazard ratio, from the binomial share of two levels' events."""
    exposure = events / ratio / reference_events  # the odds that an event is the level's, at a ratio of 1
    share = exposure / (1 + exposure)
    tails = betainc(events, reference_events + 1, share), betainc(reference_events, events + 1, 1 - share)
    shares = betaincinv([events, events + 1], [reference_events + 1, reference_events], [0.025, 0.975])
    lower, upper = shares / (1 - shares) / exposure
    return lower, upper, min(1, 2 * min(tails))
