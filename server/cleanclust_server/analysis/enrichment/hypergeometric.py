"""The test behind CLEAN and list enrichment: hypergeometric tails and Benjamini-Hochberg, in logs."""

import math

import numpy as np

from cleanclust_server.analysis.kernel import INNER, Floats, Ints, kernel

# Logs closer than this are equal, so that rounding never decides a tie or a q that is exactly the cutoff.
TIE = 1e-10
LN10 = math.log(10)


def log_factorials(most: int) -> Floats:
    """ln(i!) for i in 0..most, as the sum of two columns.

    The first holds multiples of 2^-20, which add and cancel without rounding. In a single column,
    terms of size 10^5 would cost a p-value five of its digits.
    """
    logs = np.log(np.maximum(np.arange(most + 1), 1))
    coarse = np.round(logs * 2**20) / 2**20
    return np.column_stack([coarse.cumsum(), (logs - coarse).cumsum()])


@kernel(**INNER)
def log_mass(factorials: Floats, universe: int, size: int, drawn: int, overlap: int) -> float:
    """ln P(X = overlap), where X counts a set's genes among `drawn` genes of the universe."""
    total = 0.0
    for part in range(2):
        total += (
            (factorials[size, part] + factorials[drawn, part])
            + (factorials[universe - size, part] + factorials[universe - drawn, part])
            - (factorials[size - overlap, part] + factorials[drawn - overlap, part])
            - (factorials[overlap, part] + factorials[universe - size - drawn + overlap, part])
            - factorials[universe, part]
        )
    return total


@kernel()
def mass_ratio(universe: int, size: int, drawn: int, overlap: int) -> float:
    """P(X = overlap + 1) / P(X = overlap)."""
    return (size - overlap) * (drawn - overlap) / ((overlap + 1) * (universe - size - drawn + overlap + 1))


@kernel(**INNER)
def log_tail(factorials: Floats, universe: int, size: int, drawn: int, overlap: int) -> float:
    """ln P(X >= overlap), for an overlap that is possible."""
    if overlap <= max(0, size + drawn - universe):
        return 0.0
    # Sum away from the mean, where terms shrink: below it, that is the upper tail of the set's complement.
    below_mean = overlap * universe <= size * drawn
    if below_mean:
        size, overlap = universe - size, drawn - overlap + 1
    total = term = 1.0
    for k in range(overlap, min(size, drawn)):
        term *= mass_ratio(universe, size, drawn, k)
        total += term
        if term < 1e-16 * total:
            break
    first = log_mass(factorials, universe, size, drawn, overlap)
    return math.log1p(-math.exp(first) * total) if below_mean else first + math.log(total)


@kernel(_nrt=True)  # even where its caller allocates nothing
def adjusted_tails(
    factorials: Floats,
    universe: int,
    drawn: int,
    sizes: Ints,
    overlaps: Ints,
    tests: int,
    max_q: float,
    log_p: Floats,
    log_q: Floats,
) -> None:
    """Write ln p and ln q of some sets out of `tests`; ln q is 0 wherever q is not under `max_q`.

    `sizes` ascend. The sets that are left out must have no q under `max_q`.
    """
    count = len(sizes)
    # Sets of one size and overlap share a tail.
    tails, repeats = np.empty(count), np.zeros(count, np.int64)
    tail_of = np.empty(count, np.int64)
    latest = np.zeros(drawn + 1, np.int64)
    distinct = size_begins = 0
    for i in range(count):
        if i and sizes[i] != sizes[i - 1]:
            size_begins = distinct
        if latest[overlaps[i]] <= size_begins:
            tails[distinct] = log_tail(factorials, universe, sizes[i], drawn, overlaps[i])
            distinct += 1
            latest[overlaps[i]] = distinct
        tail_of[i] = latest[overlaps[i]] - 1
        repeats[tail_of[i]] += 1

    adjusted = _step_up(tails[:distinct], repeats, tests, max_q)
    for i in range(count):
        log_p[i], log_q[i] = tails[tail_of[i]], adjusted[tail_of[i]]


@kernel()
def _step_up(log_p: Floats, repeats: Ints, tests: int, max_q: float) -> Floats:
    """Benjamini-Hochberg on p-values that each occur `repeats` times."""
    kept = np.empty(len(log_p), np.int64)
    for i in range(len(log_p)):
        kept[i] = i
    # With `rank` p-values left, none above max_q * rank / tests can pass. Dropping those is cheaper
    # than sorting them.
    left, rank = len(log_p), tests
    while left:
        bound, before = math.log(max_q) + math.log(rank / tests), left
        left = rank = 0
        for j in range(before):
            i = kept[j]
            stays = log_p[i] < bound
            kept[left] = i
            left += stays
            rank += stays * repeats[i]
        if left > 0.97 * before:
            break

    values = np.empty(left)
    for j in range(left):
        values[j] = log_p[kept[j]]
    order = np.argsort(values)
    log_q, smallest, cutoff = np.zeros(len(log_p)), 0.0, math.log(max_q) - TIE
    for j in range(left - 1, -1, -1):
        i = kept[order[j]]
        smallest = min(smallest, log_p[i] + math.log(tests / rank))
        if smallest < cutoff:
            log_q[i] = smallest
        rank -= repeats[i]
    return log_q
