"""Random numbers inside kernels, where NumPy's generators would cost more than the work does."""

from typing import Any

import numpy as np

from cleanclust_server.analysis.kernel import Ints, kernel


def new_states(rng: np.random.Generator, count: int) -> Ints:
    """The first states of so many streams."""
    return rng.integers(2**64, size=count, dtype=np.uint64)


@kernel()
def next_bits(state: Any) -> tuple[Any, Any]:
    """SplitMix64: the next state, and 64 random bits."""
    state += np.uint64(0x9E3779B97F4A7C15)
    bits = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state, bits ^ (bits >> np.uint64(31))


@kernel()
def below(bits: Any, limit: Any) -> Any:
    """A number under `limit`, from the low 32 bits."""
    return np.int64((bits & np.uint64(0xFFFFFFFF)) * np.uint64(limit) >> np.uint64(32))
