"""The log-rank test, and Westfall and Young's correction for having tried many groupings."""

from collections.abc import Sequence

import numpy as np
from scipy.special import chdtrc, erfc

from cleanclust_server.analysis.kernel import Bools, Floats, Ints, kernel
from cleanclust_server.analysis.survival.few_events import FEW_EVENTS, event_count_p, expected_events
from cleanclust_server.analysis.work import SERIAL, Work, block_rng, spans

_BLOCK_STEPS = 30_000_000


def chi_square_p(statistic: Floats | float, freedom: Ints | int) -> Floats:
    """The upper tail: never 0, and 1 where there is no degree of freedom."""
    tail = chdtrc(np.maximum(freedom, 1), np.maximum(statistic, 0))
    return np.where(np.greater(freedom, 0), np.maximum(tail, np.finfo(float).tiny), 1.0)


def one_degree_p(statistic: Floats) -> Floats:
    """`chi_square_p` with one degree of freedom, many times quicker."""
    return np.maximum(erfc(np.sqrt(np.maximum(statistic, 0) / 2)), np.finfo(float).tiny)


def logrank_p(
    time: Floats, event: Bools, groups: Ints, work: Work = SERIAL, strata: Ints | None = None
) -> float | None:
    """The p of no difference between `groups` (codes from 0). None if no event finds two of them at risk.

    It is the chi-square tail, or comes from permutations where a group expects few events.
    """
    strata = np.zeros(len(time), int) if strata is None else strata
    statistic, freedom = _observed(time, event, groups[None], strata)
    if not freedom[0, 0]:
        return None
    if np.bincount(groups, expected_events(time, event, strata=strata)).min() >= FEW_EVENTS:
        return float(chi_square_p(statistic, freedom)[0, 0])
    return event_count_p(_damped_chi_square, time, event, groups, np.zeros(len(time)), strata, work)


def _damped_chi_square(seen: Floats, expected: Floats) -> Floats:
    """Without the 1, a lone patient's early event would outweigh any difference between large groups."""
    return (seen - expected) ** 2 / (expected + 1)


def chi_square_logrank(time: Floats, event: Bools, groupings: Ints, strata: Ints | None = None) -> Floats:
    """The chi-square tail of each row of `groupings`, as R's `survdiff` gives it. -1 is in no group."""
    strata = np.zeros(len(time), int) if strata is None else strata
    return chi_square_p(*_observed(time, event, groupings, strata))[0]


def _observed(time: Floats, event: Bools, groupings: Ints, strata: Ints) -> tuple[Floats, Ints]:
    order = np.lexsort((-time, strata))
    codes = np.ascontiguousarray(groupings, np.int32)
    return _statistics(time[order], event[order], strata[order], codes, order[None])


def search_adjusted_p(
    time: Floats, event: Bools, groupings: Sequence[Ints], permutations: int, seed: int, work: Work = SERIAL
) -> Floats:
    """For each grouping, the share of shuffles of the outcome whose best log-rank p is as small as its own.

    The real outcome counts as one shuffle, so no p is below 1 / (permutations + 1).
    """
    order = np.argsort(-time, kind="stable")
    shared = time[order], event[order], np.zeros(len(time), int), np.array(groupings, np.int32, order="C")
    observed = chi_square_p(*_statistics(*shared, order[None]))[0]
    steps = len(groupings) * (len(time) + int(event.sum()) * (int(shared[3].max()) + 1) ** 2)
    blocks = spans(permutations, int(np.clip(_BLOCK_STEPS // steps, 1, 250)))
    bests = work.map(_best_p, blocks, *shared, seed, stage="Permuting outcomes", remote=True)
    best = np.sort(np.concatenate(bests))
    # The margin makes a tie count however its sums were rounded.
    return (1 + np.searchsorted(best, observed * (1 + 1e-9), side="right")) / (permutations + 1)


def _best_p(time: Floats, event: Bools, strata: Ints, groupings: Ints, seed: int, block: range) -> Floats:
    owners = block_rng(seed, block.start).permuted(np.tile(np.arange(len(time)), (len(block), 1)), axis=1)
    return chi_square_p(*_statistics(time, event, strata, groupings, owners)).min(axis=1)


@kernel()
def _statistics(
    time: Floats, event: Bools, strata: Ints, groupings: Ints, owners: Ints
) -> tuple[Floats, Ints]:
    """Chi-square and degrees of freedom, each shuffles x groupings.

    Outcomes come by stratum and then latest first, and in shuffle s the outcome i belongs to the sample
    `owners[s, i]`. A sample of group -1 is passed over.
    """
    statistic = np.zeros((len(owners), len(groupings)))
    freedom = np.zeros((len(owners), len(groupings)), np.int64)
    for tried in range(len(groupings)):
        groups = groupings[tried]
        size = groups.max() + 1
        for shuffle in range(len(owners)):
            at_risk, excess, covariance = np.zeros(size), np.zeros(size), np.zeros((size, size))
            events = everyone = 0
            for at in range(len(time)):
                group = groups[owners[shuffle, at]]
                if group >= 0:
                    everyone += 1
                    at_risk[group] += 1
                    excess[group] += event[at]
                    events += event[at]
                last = at + 1 == len(time) or strata[at + 1] != strata[at]
                if events and (last or time[at + 1] != time[at]):
                    weight = events * (everyone - events) / (max(everyone - 1, 1) * everyone * everyone)
                    for a in range(size):
                        excess[a] -= events * at_risk[a] / everyone
                        covariance[a, a] += weight * at_risk[a] * (everyone - at_risk[a])
                        for b in range(a):
                            covariance[a, b] -= weight * at_risk[a] * at_risk[b]
                    events = 0
                if last:
                    at_risk[:], everyone = 0, 0
            statistic[shuffle, tried], freedom[shuffle, tried] = _quadratic_form(excess, covariance)
    return statistic, freedom


@kernel()
def _quadratic_form(vector: Floats, lower: Floats) -> tuple[float, int]:
    """v' M^- v and the rank of M, by elimination on M's lower triangle. Both arguments are overwritten."""
    total, rank = 0.0, 0
    for pivot in range(len(vector)):
        if lower[pivot, pivot] > 1e-8:
            total += vector[pivot] ** 2 / lower[pivot, pivot]
            rank += 1
            for a in range(pivot + 1, len(vector)):
                factor = lower[a, pivot] / lower[pivot, pivot]
                vector[a] -= factor * vector[pivot]
                for b in range(pivot + 1, a + 1):
                    lower[a, b] -= factor * lower[b, pivot]
    return total, rank
