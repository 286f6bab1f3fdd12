"""A table of the least overlap with which a set could reach a p-value, so that few tails need summing."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from cleanclust_server.analysis.enrichment.eligible import Eligible
from cleanclust_server.analysis.enrichment.hypergeometric import log_mass, mass_ratio
from cleanclust_server.analysis.kernel import INNER, Floats, Ints, kernel
from cleanclust_server.analysis.lanes import LANES, aligned_rows, at_least, count_bits

# Sizes within these ratios share an entry. They trade the table's size for needless tails, never accuracy.
CLUSTER_RATIO = 1.06
SET_RATIO = 1.04


class Screen(NamedTuple):
    """A cluster's counts are one row for all collections: each one's sets, and at the end its universe.

    The row is blocks of 64 lanes, and a collection's blocks lie in tiers. Down a lane of a tier the sets are
    of like size, so that one vector of least overlaps serves all of its blocks. Clusters lie in buckets of
    like size. A tail grows with both sizes, so an entry made for the smallest of each lets through every
    set that really reaches its level of p.
    """

    tests: Ints  # by collection
    first_tiers: Ints  # by collection, with one more at the end
    tier_starts: Ints  # in blocks, with one more at the end
    set_at: Ints  # by place in the row: a set's number in its collection
    buckets: Ints  # by a cluster's genes in the universe
    levels: Ints  # cutoffs x collections x r: the level of p that r sets must reach to pass together
    least: Ints  # buckets x levels x tiers x lanes
    least_bytes: Ints  # the same, for counts that are held in bytes


def make_screen(collections: Sequence[Eligible], largest_cluster: int, cutoffs: Floats) -> Screen:
    tests = np.array([len(eligible.rows) for eligible in collections])
    drawn, most = _steps(0, largest_cluster, CLUSTER_RATIO), int(tests.max())
    levels = np.zeros((len(cutoffs), len(tests), most + 1), np.uint8)
    tiers, set_at, tables = [], [], []
    for number, (eligible, count) in enumerate(zip(collections, tests, strict=True)):
        p = np.append(np.geomspace(0.1 / count, 0.1, most.bit_length()), [0.2, 0.4, 1])
        needed = np.outer(cutoffs, np.arange(count + 1) / count * (1 - 1e-9))
        levels[:, number, : count + 1] = np.searchsorted(p, needed)
        # Large sets are few and differ most, so each tier takes three quarters of the blocks that are left.
        left = [-(-count // LANES)]
        while left[-1]:
            left.append(left[-1] // 4)
        tiers.append(-np.diff(left))
        sets = [
            np.arange(*tier).reshape(LANES, -1).T for tier in pairwise(LANES * (left[0] - np.array(left)))
        ]
        set_at += sets
        smallest = eligible.sizes.take([tier[0] for tier in sets], mode="clip")
        tables.append(_least_overlaps(eligible, drawn, p, smallest))
    least = np.concatenate(tables, 2)
    return Screen(
        tests,
        np.cumsum([0, *map(len, tiers)]).astype(np.uint64),
        np.concatenate([[0], *tiers]).cumsum(),
        np.concatenate(set_at).ravel(),
        (np.searchsorted(drawn, np.arange(largest_cluster + 1), "right") - 1).astype(np.uint16),
        levels,
        _aligned(least, np.int16 if largest_cluster < np.iinfo(np.int16).max else np.int32),
        _aligned(least.clip(max=255), np.uint8),
    )


def _least_overlaps(eligible: Eligible, drawn: Ints, levels: Floats, sizes: Ints) -> Ints:
    steps = _steps(eligible.sizes[0], eligible.sizes[-1], SET_RATIO)
    least = np.ones((len(drawn), len(levels), len(steps)), np.int32)
    _tabulate(eligible.factorials, eligible.universe, drawn.clip(max=eligible.universe), levels, steps, least)
    return least.take(np.searchsorted(steps, sizes, "right") - 1, 2)


def _aligned(table: Ints, kind: type) -> Ints:
    copy = aligned_rows(1, table.size, kind).reshape(table.shape)
    copy[:] = table
    return copy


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
def level_reached(screen: Screen, least: Ints, counts: Ints, collection: int, levels: Ints) -> int:
    """A level that every set with q under a cutoff reaches, or -1 if there can be no such set.

    `least` is the table of the cluster's bucket, and `levels` are those of the cutoff and the collection.
    If only r sets can reach a level, none passes with a p above cutoff * r / tests, which is a lower level.
    """
    level, rank = -1, screen.tests[collection]
    while rank and levels[np.uint64(rank)] != level:
        level, rank = levels[np.uint64(rank)], 0
        for tier in range(screen.first_tiers[collection], screen.first_tiers[collection + 1]):
            bars = least[np.uint64(level), tier]
            for block in range(screen.tier_starts[tier], screen.tier_starts[tier + np.uint64(1)]):
                rank += count_bits(at_least(counts, LANES * block, bars))
    return level if rank else -1


@kernel(**INNER)
def candidates(
    screen: Screen, least: Ints, counts: Ints, collection: int, marks: Ints, found: Ints, overlap_of: Ints
) -> int:
    """Write to `found`, ascending, the sets that may reach a level, and to `overlap_of` their counts.

    Returns how many. `least` is the level's table. `marks` has a bit for each set: zeros, and left so.
    """
    for tier in range(screen.first_tiers[collection], screen.first_tiers[collection + 1]):
        bars = least[tier]
        for block in range(screen.tier_starts[tier], screen.tier_starts[tier + np.uint64(1)]):
            bits = at_least(counts, LANES * block, bars)
            while bits:
                place = LANES * block + trailing_zeros(bits)
                number = screen.set_at[place]
                marks[number >> 6] |= 1 << (number & 63)
                overlap_of[number] = counts[place]
                bits &= bits - 1
    count = 0
    for word in range(-(-screen.tests[collection] // LANES)):
        bits, marks[word] = marks[word], 0
        while bits:
            found[count] = LANES * word + trailing_zeros(bits)
            count += 1
            bits &= bits - 1
    return count
