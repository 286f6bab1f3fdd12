"""A table of the least overlap with which a set could reach a p-value, so that few tails need summing."""

import math
from typing import NamedTuple

import numpy as np

from cleanclust_server.analysis.clean.lanes import LANES, at_least, count_bits
from cleanclust_server.analysis.enrichment.eligible import Eligible
from cleanclust_server.analysis.enrichment.hypergeometric import INNER, log_mass, mass_ratio
from cleanclust_server.analysis.kernel import Floats, Ints, kernel

# Sizes within these ratios share an entry. They trade the table's size for needless tails, never accuracy.
CLUSTER_RATIO = 1.06
SET_RATIO = 1.12


class Screen(NamedTuple):
    """Sets lie in blocks of up to 64 of like size, and clusters in buckets of like size.

    A tail grows with both sizes, so an entry made for the smallest of each lets through every set that
    really reaches the level.
    """

    levels: Floats  # p-values, doubling; the last is 1
    buckets: Ints  # by a cluster's genes in the universe
    block_starts: Ints
    block_masks: Ints  # the lanes that belong to the block
    least: Ints  # buckets x levels x blocks


def make_screen(eligible: Eligible, largest_cluster: int) -> Screen:
    tests, most_drawn = len(eligible.rows), min(largest_cluster, eligible.universe)
    levels = np.append(0.1 / tests * 2.0 ** np.arange(int(math.log2(5 * tests)) + 1), 1)
    drawn = _steps(0, most_drawn, CLUSTER_RATIO)
    bounds = np.searchsorted(eligible.sizes, _steps(eligible.sizes[0], eligible.sizes[-1], SET_RATIO))
    bounds = np.unique(np.append(bounds, tests))
    blocks = [
        (group, start, (1 << min(LANES, bounds[group + 1].item() - start)) - 1)
        for group in range(len(bounds) - 1)
        for start in range(bounds[group], bounds[group + 1], LANES)
    ]
    groups, starts, masks = np.array(blocks, np.uint64).view(np.int64).T.copy()

    least = np.ones((len(drawn), len(levels), len(bounds) - 1), np.int32)
    _tabulate(eligible.factorials, eligible.universe, drawn, levels, eligible.sizes[bounds[:-1]], least)
    narrow = min(most_drawn, eligible.sizes[-1]) < np.iinfo(np.int16).max
    buckets = np.searchsorted(drawn, np.arange(most_drawn + 1), "right") - 1
    return Screen(
        levels, buckets, starts, masks, least.astype(np.int16 if narrow else np.int32).take(groups, 2)
    )


def _steps(first: int, last: int, ratio: float) -> Ints:
    steps = [first]
    while (step := max(steps[-1] + 1, int(steps[-1] * ratio))) <= last:
        steps.append(step)
    return np.array(steps, np.int64)


@kernel()
def _tabulate(
    factorials: Floats, universe: int, draws: Ints, levels: Floats, sizes: Ints, least: Ints
) -> None:
    for bucket in range(len(draws)):
        for group in range(len(sizes)):
            drawn, size = draws[bucket], sizes[group]
            overlap = (drawn + 1) * (size + 1) // (universe + 2)  # the mode
            mass = math.exp(log_mass(factorials, universe, size, drawn, overlap))
            while overlap < min(size, drawn) and mass > 0.01 * levels[0]:
                mass *= mass_ratio(universe, size, drawn, overlap)
                overlap += 1
            # Summed from here, and a little shrunk, a tail errs low: the side that lets more sets through.
            tail, level = 0.0, 0
            while level < len(levels) - 1 and overlap >= max(1, size + drawn - universe):
                tail += mass * (1 - 1e-6)
                while level < len(levels) - 1 and tail > levels[level]:
                    least[bucket, level, group] = overlap + 1
                    level += 1
                overlap -= 1
                mass /= mass_ratio(universe, size, drawn, overlap)


@kernel(**INNER)
def candidates(screen: Screen, counts: Ints, drawn: int, tests: int, max_q: float, found: Ints) -> int:
    """Write to `found`, ascending, some sets that include all with q < `max_q`. Returns how many.

    If only r sets can reach a level, none passes with a p above max_q * r / tests, which is a lower level.
    """
    levels, buckets, starts, masks, least = screen
    bucket, level, rank = buckets[drawn], len(levels) - 1, tests
    while True:
        before = level
        while level and levels[level - 1] >= max_q * rank / tests * (1 - 1e-9):
            level -= 1
        if level == before:
            break
        rank = 0
        for block in range(len(starts)):
            rank += count_bits(at_least(counts, starts[block], least[bucket, level, block]) & masks[block])
        if rank == 0:
            return 0

    rank = 0
    for block in range(len(starts)):
        bits = at_least(counts, starts[block], least[bucket, level, block]) & masks[block]
        while bits:
            found[rank] = starts[block] + count_bits(~bits & (bits - 1))
            rank += 1
            bits &= bits - 1
    return rank
