"""Tests for groups with so few events that a chi-square or normal tail is too small."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import betainc, betaincinv, xlogy

from cleanclust_server.analysis.kernel import Bools, Floats, Ints
from cleanclust_server.analysis.work import Work, block_rng, spans

FEW_EVENTS = 5
_FEW_FOR_DRIFT = 10
# A Cox model's p stays that of every other package unless it would make a claim.
CLAIM = 0.05
_MOST_SHUFFLES = 19_999
_ENOUGH_HITS = 400  # for a p that is right to about 5% of itself


def expected_events(
    time: Floats, event: Bools, risk: Floats | None = None, strata: Ints | None = None, power: int = 1
) -> Floats:
    """Each sample's shares of the risk sets at the events, given its linear predictor `risk`, summed.

    That is its cumulative hazard by its own time (Breslow). With a `power`, each share is raised to it.
    """
    risk = np.zeros(len(time)) if risk is None else risk
    if strata is not None:
        expected = np.empty(len(time))
        for own in np.equal.outer(np.unique(strata), strata):
            expected[own] = expected_events(time[own], event[own], risk[own], power=power)
        return expected
    order = np.argsort(time)
    ordered = time[order]
    at_risk = np.logaddexp.accumulate(risk[order][::-1])[::-1][np.searchsorted(ordered, ordered)]
    hazard = np.logaddexp.accumulate(np.where(event[order], -power * at_risk, -np.inf))
    return np.exp(power * risk + hazard[np.searchsorted(ordered, time, side="right") - 1])


def dispersion(time: Floats, event: Bools, strata: Ints, risk: Floats, coefficients: int) -> float:
    """How many times too large the chi-square of an unrelated variable is, on average, beside covariates.

    Under shuffles its score varies as the squared residuals of the covariates' model do. The test takes the
    information for that variance, and the two differ by a tenth where events are a few dozen.
    """
    if not coefficients:
        return 1.0
    residuals = event - expected_events(time, event, risk, strata)
    information = event.sum() - expected_events(time, event, risk, strata, power=2).sum() - coefficients
    return max(1.0, float(residuals @ residuals / max(information, 1)))


def drawn_p(observed: float, draw: Callable[[np.random.Generator, int], Floats], cells: int) -> float:
    """The share of random statistics that are as large as the `observed`, itself included.

    `draw` makes so many, from `cells` numbers each, until the p is known well (Besag and Clifford).
    """
    hits = 0
    for block in spans(_MOST_SHUFFLES, int(np.clip(1_000_000 // cells, 1, 1000))):
        # A tie counts, however its sums were rounded.
        hits += int(np.count_nonzero(draw(block_rng(0, block.start), len(block)) >= observed * (1 - 1e-9)))
        if hits >= _ENOUGH_HITS:
            break
    return (1 + hits) / (1 + block.stop)


def permutation_p(statistics: Callable[[Ints], Floats], groups: Ints, strata: Ints, work: Work) -> float:
    """`drawn_p` of shuffles of `groups` within their `strata`, which stand together.

    `statistics` takes groupings x samples.
    """

    def draw(rng: np.random.Generator, count: int) -> Floats:
        work.check()
        shuffled = np.tile(groups, (count, 1))
        for stratum in np.split(shuffled, np.flatnonzero(np.diff(strata)) + 1, axis=1):
            rng.permuted(stratum, axis=1, out=stratum)
        return statistics(shuffled)

    return drawn_p(statistics(groups[None])[0], draw, len(groups))


def event_count_p(
    misfit: Callable[[Floats, Floats], Floats],
    time: Floats,
    event: Bools,
    groups: Ints,
    risk: Floats,
    strata: Ints,
    work: Work,
) -> float:
    """`permutation_p` of the sum over the groups of the `misfit` of their events to those expected."""
    order = np.lexsort((groups, risk, event, time, strata))
    weights, count = (event[order], expected_events(time, event, risk, strata)[order]), groups.max() + 1

    def statistics(groupings: Ints) -> Floats:
        runs = len(groupings)
        cells = (groupings + count * np.arange(runs)[:, None]).ravel()
        sums = (np.bincount(cells, np.tile(weight, runs)).astype(float) for weight in weights)
        return misfit(*sums).reshape(runs, count).sum(axis=1)

    return permutation_p(statistics, groups[order], strata[order], work)


def checked_cox_p(
    p: float, time: Floats, event: Bools, groups: Ints, risk: Floats, strata: Ints, work: Work
) -> float:
    """A likelihood-ratio `p`, raised to that of shuffles where a group has under three events.

    The ratio jumps as a group's events fall to none. Shuffles compare its Poisson form, which needs no
    fit: events against those that the covariates' `risk` leads one to expect.
    """
    if p > CLAIM or np.bincount(groups, event).min() >= 3:
        return p
    return max(p, event_count_p(_deviance, time, event, groups, risk, strata, work))


def _deviance(seen: Floats, expected: Floats) -> Floats:
    return xlogy(seen, seen) - xlogy(seen, expected)


def drift_bias(events: Sequence[int], reference_events: int) -> Floats:
    """For each level, how far its few `events` can lift the mean of its chi-square of drift above 1.

    A patient's own event ends the time at risk, so a small group's events seem to come late. For one patient
    the chi-square is about 3, and for d events up to 1 + 2 / d.
    """
    counts = np.array([*events, reference_events])
    shares = np.divide(1, counts, out=np.zeros(len(counts)), where=counts > 0)
    if shares.max() <= 1 / _FEW_FOR_DRIFT:
        return np.zeros(len(events))
    return 2 * (shares[:-1] + shares[-1] / max(np.count_nonzero(events), 1))


def exact_ratio(ratio: float, events: int, reference_events: int) -> tuple[float, float, float]:
    """The 95% limits and the p of a hazard ratio, from the binomial share of two levels' events."""
    exposure = events / ratio / reference_events  # the odds that an event is the level's, at a ratio of 1
    share = exposure / (1 + exposure)
    tails = betainc(events, reference_events + 1, share), betainc(reference_events, events + 1, 1 - share)
    shares = betaincinv([events, events + 1], [reference_events + 1, reference_events], [0.025, 0.975])
    lower, upper = shares / (1 - shares) / exposure
    return lower, upper, min(1, 2 * min(tails))
