"""Scores and their p, against a plain walk and against all possible sets."""

from itertools import combinations
from math import comb

import numpy as np
import pytest
from scipy.stats import hypergeom

from cleanclust_server.analysis.gsea.tails import LEAST_P, chance
from cleanclust_server.analysis.gsea.walk import enrichment_scores, ladder_of, running_sum
from cleanclust_server.analysis.work import SERIAL


def descending(values):
    return np.sort(values)[::-1]


def scores_of(values, sets):
    starts = np.cumsum([0, *map(len, sets)])
    return enrichment_scores(ladder_of(values), starts, np.concatenate(sets))


def plain_sum(values, members):
    """After each gene, but for those that share their value with the next."""
    inside = np.isin(np.arange(len(values)), members)
    steps = np.where(inside, np.abs(values) / np.abs(values[inside]).sum(), -1 / (~inside).sum())
    return steps.cumsum()[np.append(np.diff(values) != 0, True)]


@pytest.mark.parametrize("decimals", [9, 1])
def test_the_score_is_the_extreme_of_a_plain_walk_and_ties_are_one_step(decimals):
    rng = np.random.default_rng(0)
    values = descending(rng.normal(size=300).round(decimals))
    sets = [np.sort(rng.choice(300, size, replace=False)) for size in (3, 15, 15, 80, 299)]
    scores, starts, leading = scores_of(values, sets)
    for row, members in enumerate(sets):
        sums = plain_sum(values, members)
        at = np.abs(sums).argmax()
        assert scores[row] == pytest.approx(sums[at])
        turn = np.unique(values)[::-1][at]
        edge = members[values[members] >= turn] if sums[at] > 0 else members[values[members] < turn][::-1]
        assert leading[starts[row] : starts[row + 1]].tolist() == edge.tolist()
        corners = running_sum(ladder_of(values), members)[1]
        assert (corners.max(), corners.min()) == pytest.approx((max(0, sums.max()), min(0, sums.min())))


@pytest.mark.parametrize("decimals", [9, 0])
def test_p_is_the_share_of_all_possible_sets_of_that_sign(decimals):
    values = descending(np.random.default_rng(1).normal(0.3, 2, 28).round(decimals))
    every = np.sort(scores_of(values, np.array(list(combinations(range(28), 5))))[0])
    asked = every[[0, 5, 100, 10_000, -10_000, -100, -5, -1]]
    found = chance(ladder_of(values), np.full(len(asked), 5), asked, 0, SERIAL)
    for score, p, error, mean in zip(asked, *found, strict=True):
        alike = np.abs(every[every * score > 0])
        assert abs(np.log2(p / np.mean(alike >= abs(score) - 1e-9))) < 3 * error + 0.05
        assert mean == pytest.approx(alike.mean(), rel=0.02)


def test_far_tails_are_right_where_they_can_be_counted():
    # With two values, the score tells only how many of the set's genes are at the top.
    values = np.repeat([1.0, -1.0], [300, 1700])
    tops = np.array([15, 25, 35, 45])
    scores = scores_of(values, [np.r_[:top, 300 : 360 - top] for top in tops])[0]
    found = chance(ladder_of(values), np.full(4, 60), scores, 0, SERIAL)
    exact = hypergeom.sf(tops - 1, 2000, 300, 60) / hypergeom.sf(8, 2000, 300, 60)
    assert exact[-1] < 1e-24
    assert (np.abs(np.log2(found.p / exact)) < 3 * found.log2_error).all()


def test_the_very_top_has_the_chance_of_one_set_and_p_has_a_floor():
    values = descending(np.random.default_rng(2).normal(size=1000))
    sizes = np.array([7, 60])
    found = chance(ladder_of(values), sizes, scores_of(values, list(map(np.arange, sizes)))[0], 0, SERIAL)
    assert abs(np.log2(found.p[0] * comb(1000, 7) / 2)) < 3 * found.log2_error[0]
    assert found.p[1] == LEAST_P


RANKINGS = {
    "normal": lambda rng: rng.normal(size=3000),
    "heavy tails": lambda rng: rng.standard_t(1.5, 3000),
    "rounded": lambda rng: rng.normal(size=3000).round(1),
    "mostly zeros": lambda rng: rng.exponential(size=3000) * (rng.random(3000) < 0.2),
}


@pytest.mark.parametrize("kind", RANKINGS)
def test_random_sets_have_uniform_p(kind):
    rng = np.random.default_rng(3)
    values, sizes = descending(RANKINGS[kind](rng)), rng.choice([17, 44, 90], 4000)
    scores = scores_of(values, [np.sort(rng.choice(3000, size, replace=False)) for size in sizes])[0]
    p = chance(ladder_of(values), sizes, scores, 0, SERIAL).p
    assert 0.038 < np.mean(p < 0.05) < 0.06
    assert np.mean(p < 0.005) < 0.009
