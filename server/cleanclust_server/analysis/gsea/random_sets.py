"""Random sets of one size: drawn freely, or moved about among those whose running sum passes a height.

A set is a row of ascending places. While it changes it is also a bitmap, from which it is read in order.
"""

import math
from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from cleanclust_server.analysis.gsea.walk import Ladder, walk
from cleanclust_server.analysis.kernel import Floats, Ints, kernel
from cleanclust_server.analysis.random_bits import below, next_bits

_ROUNDS = 2


@kernel()
def draw(ladder: Ladder, seeds: Ints, sets: Ints, extremes: Floats) -> None:
    """A set for each seed, and its height and depth. With too few rows in `sets`, they are used in turn."""
    count = len(ladder.weights)
    bitmap = np.zeros(count // 64 + 1, np.uint64)
    for i in range(len(seeds)):
        state, members = seeds[i], sets[i % len(sets)]
        for limit in range(count - len(members), count):  # Floyd's sampling
            state, bits = next_bits(state)
            gene = below(bits, limit + 1)
            _flip(bitmap, limit if _holds(bitmap, gene) else gene)
        _drain(bitmap, members)
        extremes[i, 0], extremes[i, 1], _, _ = walk(ladder, members)


@kernel()
def move(ladder: Ladder, seeds: Ints, sets: Ints, extremes: Floats, level: float) -> None:
    """Change each set by steps that keep all sets higher than `level` equally likely.

    A round picks one of the places where the sum is above the level, and swaps genes while it stays above
    there, which takes no walk to check. Sets with many such places are proposed more often, and the
    Metropolis-Hastings ratio of the two numbers of places undoes that.
    """
    size = sets.shape[1]
    bitmap, trial = np.zeros(len(ladder.weights) // 64 + 1, np.uint64), np.empty(size, np.uint32)
    places, trial_places = np.zeros(size + 1, np.int64), np.zeros(size + 1, np.int64)
    for i in range(len(sets)):
        state, members = seeds[i], sets[i]
        _count_places(ladder, members, level, places)
        for _ in range(_ROUNDS if places[size] else 0):
            state, bits = next_bits(state)
            chosen, hit = below(bits, places[size]), 0
            while places[hit + 1] <= chosen:
                hit += 1
            for j in range(size):
                trial[j] = members[j]
            state = _swap(ladder, trial, bitmap, members[hit] + chosen - places[hit], level, state)
            _drain(bitmap, trial)
            _count_places(ladder, trial, level, trial_places)
            if below(bits >> np.uint64(32), trial_places[size]) < places[size]:
                height, depth, _, _ = walk(ladder, trial)
                if height > level:
                    extremes[i, 0], extremes[i, 1] = height, depth
                    places, trial_places = trial_places, places
                    for j in range(size):
                        members[j] = trial[j]


@kernel()
def _count_places(ladder: Ladder, members: Ints, level: float, places: Ints) -> None:
    """`places[j]` is the number of places before member j at which the sum is above `level`."""
    weights, above, _ = ladder
    count, size = len(weights), len(members)
    total = held = 0.0
    for gene in members:
        total += weights[gene]
    rise = 1 / total
    for j in range(size):
        held += weights[members[j]]
        reach, found = math.floor((held * rise - level) * (count - size)) + j + 1, 0
        if reach > members[j]:
            end = above[reach] if reach < count else count
            found = max(0, min(end, members[j + 1] if j + 1 < size else count) - members[j])
        places[j + 1] = places[j] + found


@kernel()
def _swap(ladder: Ladder, members: Ints, bitmap: Ints, place: int, level: float, state: Any) -> Any:
    """Swap members for random genes wherever the sum at `place` stays above `level`. Fills the bitmap."""
    weights, _, through = ladder
    count, size = len(weights), len(members)
    total, held, hits, fall = 0.0, 0.0, 0, 1 / (count - size)
    for gene in members:
        _flip(bitmap, gene)
        total += weights[gene]
        held += weights[gene] * (gene <= place)
        hits += gene <= place
    for step in range(size // 3 + 24):
        state, bits = next_bits(state)
        j = below(bits >> np.uint64(32), size)
        old = np.int64(members[j])
        # Far out in the tail few genes of the whole ranking would do, so every other swap keeps its side.
        start = (place + 1) * (step & (old > place))
        new = start + below(bits, place + 1 if step & (old <= place) else count - start)
        new_total = total + weights[new] - weights[old]
        new_held = held + weights[new] * (new <= place) - weights[old] * (old <= place)
        new_hits = hits + (new <= place) - (old <= place)
        if new_held > (level + (through[place] - new_hits) * fall) * new_total and not _holds(bitmap, new):
            _flip(bitmap, old)
            _flip(bitmap, new)
            members[j], total, held, hits = new, new_total, new_held, new_hits
    return state


@kernel()
def _drain(bitmap: Ints, members: Ints) -> None:
    """Move the bitmap's genes into `members`, in order."""
    filled = 0
    for at in range(len(bitmap)):
        word, bitmap[at] = bitmap[at], 0
        while word:
            members[filled] = 64 * at + np.int64(trailing_zeros(word))
            word &= word - np.uint64(1)
            filled += 1


@kernel(inline="always")
def _flip(bitmap: Ints, gene: Any) -> None:
    bitmap[np.uint64(gene) >> np.uint64(6)] ^= np.uint64(1) << (np.uint64(gene) & np.uint64(63))


@kernel(inline="always")
def _holds(bitmap: Ints, gene: int) -> bool:
    return bool(bitmap[np.uint64(gene) >> np.uint64(6)] >> (np.uint64(gene) & np.uint64(63)) & np.uint64(1))
