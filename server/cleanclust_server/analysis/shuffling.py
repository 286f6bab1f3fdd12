"""A shuffle for loops that make thousands."""

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros

from cleanclust_server.analysis.kernel import Ints, kernel


def shuffled(values: Ints, rng: np.random.Generator) -> Ints:
    """What a new generator's `permutation` gives, in a third of the time, as no branch hangs on a draw."""
    result, last = values.copy(), len(values) - 1
    while last > 0:
        last = _swap_down(result, last, rng.bit_generator.random_raw(3 * last // 4 + 1).view(np.uint32))
    return result


@kernel()
def _swap_down(values: Ints, last: int, draws: Ints) -> int:
    """Fisher-Yates from `last` down, until the draws run out. Returns where it got to."""
    for draw in draws:
        if last == 0:
            break
        other = draw & (2**63 - 1 >> leading_zeros(last) - 1)
        # A draw past the end swaps the last with itself, and is not counted.
        chosen, at = np.uint64(min(other, last)), np.uint64(last)
        values[chosen], values[at] = values[at], values[chosen]
        last -= other <= last
    return last
