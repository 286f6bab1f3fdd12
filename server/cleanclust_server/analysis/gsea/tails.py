"""How often a random set of genes scores as well as a real one.

The null depends on a set only through its size, so it is made once for each of some sizes. At one score
log p is nearly linear in the size, and is interpolated. Far tails come from multilevel splitting
(Korotkevich et al. 2021): keep the better half of some random sets, copy them, move them apart, and repeat.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import binom, expit

from cleanclust_server.analysis.gsea.random_sets import draw, move
from cleanclust_server.analysis.gsea.walk import Ladder
from cleanclust_server.analysis.kernel import Floats, Ints
from cleanclust_server.analysis.random_bits import new_states
from cleanclust_server.analysis.work import Work, block_rng, spans

LEAST_P = 1e-50
_DRAWS = 20_000
_PARTICLES = 200
_SIZE_RATIO = 1.2
_GENES_PER_CALL = 5_000_000
_ROUNDING = 1e-9
# Copies of a set do not move wholly apart, which adds this much to the variance, as measured over seeds.
_KINSHIP = 1.5


class Chance(NamedTuple):
    """For each set, among random sets whose score has its sign."""

    p: Floats
    log2_error: Floats  # the standard error of log2 p
    mean: Floats  # of the scores, without their sign


def chance(ladder: Ladder, sizes: Ints, scores: Floats, seed: int, work: Work) -> Chance:
    """Sizes are from 1 to one less than the ranking's."""
    rungs = _rungs(ladder, sizes)
    upper = np.searchsorted(rungs, sizes)
    high, low = rungs[upper], rungs[np.where(rungs[upper] == sizes, upper, upper - 1)]
    share = (sizes - low) / np.maximum(high - low, 1)
    needed = np.unique([low, high])[::-1].tolist()
    users = [np.flatnonzero((low == size) | (high == size)) for size in needed]
    blocks = [(size, scores[sets]) for size, sets in zip(needed, users, strict=True)]
    found = work.each(_of_size, blocks, ladder, seed, work.check, stage="Drawing random sets")
    log_p, error, mean = blended = np.zeros((3, len(sizes)))
    for size, sets, part in zip(needed, users, found, strict=True):
        blended[:, sets] += part * np.where(low[sets] == size, 1 - share[sets], share[sets])
    least = np.maximum(1 / binom(len(ladder.weights), sizes), LEAST_P)
    return Chance(np.clip(np.exp(log_p), least, 1), error / np.log(2), mean)


def _rungs(ladder: Ladder, sizes: Ints) -> Ints:
    """The sizes that get a null. Large ties make the scores jump with the size, and then each has its own."""
    count = len(ladder.weights)
    if (ladder.through - ladder.above).mean() > max(2, count / 100):
        return np.unique(sizes)
    odds = np.arange(-np.log(count), np.log(count), np.log(_SIZE_RATIO))
    return np.unique(np.append(np.rint(count * expit(odds)), count - 1).astype(np.int64))


def _of_size(ladder: Ladder, seed: int, check: Callable[[], None], block: tuple[int, Floats]) -> Floats:
    """The log p of some scores at one size, its standard error, and the null's mean."""
    size, scores = block
    seeds, extremes = new_states(block_rng(seed, size), _DRAWS), np.empty((_DRAWS, 2))
    for span in spans(_DRAWS, _GENES_PER_CALL // size + 1):
        check()
        part = slice(span.start, span.stop)
        draw(ladder, seeds[part], np.empty((1, size), np.uint32), extremes[part])
    found = np.empty((3, len(scores)))
    for side, chosen in enumerate([scores >= 0, scores < 0]):
        if not chosen.any():
            continue
        own, wanted = extremes[:, :: -1 if side else 1], np.abs(scores[chosen]) - _ROUNDING

        def redraw(rows: Ints, mirror: int = side) -> Ints:
            sets = np.empty((len(rows), size), np.uint32)
            draw(ladder, seeds[rows], sets, np.empty((len(rows), 2)))
            return len(ladder.weights) - 1 - sets[:, ::-1] if mirror else sets

        turned, rng = ladder.mirrored() if side else ladder, block_rng(seed, size, side)
        found[:, chosen] = _tails(_split(turned, own, redraw, wanted.max(), rng, check), wanted)
    return found


def _split(
    ladder: Ladder,
    extremes: Floats,
    redraw: Callable[[Ints], Ints],
    target: float,
    rng: np.random.Generator,
    check: Callable[[], None],
) -> Floats:
    """Random sets up to the `target`, as rows of their height, their depth, the probability that each stands
    for, and the variance of its log.
    """
    kept, mass, variance, sets = [], 1.0, 0.0, None
    while True:
        check()
        heights = extremes[:, 0]
        level = _next_level(heights, _PARTICLES if sets is None else _PARTICLES // 2)
        passed = heights > level
        # The larger of two neighbouring sizes has the smaller p, by up to that power.
        passed &= level < target and mass > LEAST_P**_SIZE_RATIO
        left = extremes[~passed]
        kept.append(np.hstack([left, np.full(left.shape, (mass / len(heights), variance))]))
        if not passed.any():
            return np.concatenate(kept)
        mass *= passed.mean()
        variance += (1 / passed.sum() - 1 / len(heights)) * (1 if sets is None else _KINSHIP)
        parents = np.resize(rng.permutation(np.flatnonzero(passed)), _PARTICLES)
        sets, extremes = redraw(parents) if sets is None else sets[parents], extremes[parents]
        move(ladder, new_states(rng, _PARTICLES), sets, extremes, level)


def _next_level(heights: Floats, passing: int) -> float:
    """The height that about so many are above. The highest always are, unless all are the same."""
    lower = np.sort(heights[heights < heights.max() - _ROUNDING])
    return float(lower[min(len(heights) - passing, len(lower)) - 1] + _ROUNDING) if len(lower) else np.inf


def _tails(drawn: Floats, wanted: Floats) -> Floats:
    """As `_of_size`, from the sets whose sum rises further than it falls. The real set counts as one more."""
    rising = drawn[drawn[:, 0] >= drawn[:, 1] - _ROUNDING]
    heights, _, shares, variances = np.vstack([rising[np.argsort(rising[:, 0])], drawn[-1]]).T
    # A score that no random set reached gets the p of the highest that one did.
    at = np.searchsorted(heights[:-1], np.minimum(wanted, heights[:-1].max(initial=0) - _ROUNDING))
    beyond = shares[::-1].cumsum()[::-1]
    variance = variances[at] + shares[at] / beyond[at] - shares[0] / beyond[0]
    mean = np.average(heights[:-1], weights=shares[:-1]) if len(rising) else np.nan
    return np.array([np.log(beyond[at] / beyond[0]), np.sqrt(np.abs(variance)), np.full(len(wanted), mean)])
