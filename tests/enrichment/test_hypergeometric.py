import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import false_discovery_control, hypergeom

from cleanclust_server.analysis.enrichment.hypergeometric import adjusted_tails, log_factorials, log_tail


def exact_log_tail(universe, size, drawn, overlap):
    ways = sum(math.comb(size, k) * math.comb(universe - size, drawn - k) for k in range(overlap, drawn + 1))
    return math.log(ways) - math.log(math.comb(universe, drawn))


def test_every_tail_of_a_small_universe_is_exact():
    table = log_factorials(14)
    for size in range(15):
        for drawn in range(15):
            for overlap in range(min(size, drawn) + 1):
                expected = exact_log_tail(14, size, drawn, overlap)
                assert log_tail(table, 14, size, drawn, overlap) == pytest.approx(expected, abs=1e-13)


@pytest.mark.parametrize(
    "case",
    [(20_000, 500, 500, 500), (20_000, 1000, 300, 15), (20_000, 1000, 300, 16), (100_000, 60_000, 200, 150)],
)
def test_large_universes_keep_eleven_digits(case):
    assert log_tail(log_factorials(case[0]), *case) == pytest.approx(exact_log_tail(*case), abs=1e-11)


@given(st.integers(0, 10**6), st.sampled_from([1e-4, 0.05, 0.1, 0.7, 1.0]))
def test_q_is_scipys_wherever_it_passes(seed, max_q):
    rng = np.random.default_rng(seed)
    sizes = np.sort(rng.integers(5, 40, 200))
    overlaps = np.minimum(rng.hypergeometric(sizes, 500 - sizes, 50) + 4 * (rng.random(200) < 0.1), sizes)
    log_p, log_q = np.empty((2, 200))
    adjusted_tails(log_factorials(500), 500, 50, sizes, overlaps, 200, max_q, log_p, log_q)
    p = hypergeom.sf(overlaps - 1, 500, sizes, 50)
    q = false_discovery_control(p)
    np.testing.assert_allclose(np.exp(log_p), p, rtol=1e-10)
    np.testing.assert_allclose(np.exp(log_q), np.where(q < max_q, q, 1), rtol=1e-9)


def test_a_q_that_is_exactly_the_cutoff_does_not_pass():
    one, (log_p, log_q) = np.ones(1, np.int64), np.empty((2, 1))
    for universe in range(3, 60):
        adjusted_tails(log_factorials(universe), universe, 1, one, one, 1, 1 / universe, log_p, log_q)
        assert log_q[0] == 0
