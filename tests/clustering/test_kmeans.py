import json

import numpy as np
import pandas as pd
import pytest

from cleanclust.errors import InvalidInput, NotApplicable
from cleanclust_server.analysis.clustering.kmeans import MOST_ON_GRAM, kmeans, kmeans_each, number_by_size
from tests.shared import shared

FEW_AND_MANY = pytest.mark.parametrize("count", [120, MOST_ON_GRAM + 500])


@FEW_AND_MANY
@pytest.mark.parametrize("k", [1, 2, 17])
def test_no_single_move_improves_the_partition(count, k):
    points = np.random.default_rng(0).normal(1000, 1, (count, 12))
    found = kmeans(points, k, starts=2)

    sizes = np.bincount(found.labels)
    assert len(sizes) == k
    assert (np.diff(sizes) <= 0).all()
    centres = np.array([points[found.labels == group].mean(axis=0) for group in range(k)])
    squared = ((points[:, None] - centres) ** 2).sum(axis=2)
    own = np.arange(count), found.labels
    assert found.within_ss == pytest.approx(squared[own].sum(), rel=1e-9)
    leave = squared[own] * (sizes / np.maximum(sizes - 1, 1))[found.labels]
    join = squared * sizes / (sizes + 1)
    join[own] = np.inf
    assert (join.min(axis=1) >= leave * (1 - 1e-4)).all()


@FEW_AND_MANY
@pytest.mark.parametrize("scale", [1e-25, 1, 1e25])
def test_planted_groups_are_found_even_a_tiny_one(count, scale):
    rng = np.random.default_rng(1)
    planted = rng.integers(0, 7, count)
    planted[:2] = 7
    centres = rng.normal(0, 4, (8, 20))
    centres[7] *= 10
    points = (centres[planted] + rng.normal(size=(count, 20))) * scale
    assert (kmeans(points, 8, starts=5).labels == number_by_size(planted)).all()


@FEW_AND_MANY
def test_the_answer_for_one_k_depends_on_the_seed_alone(count):
    points = np.random.default_rng(2).normal(size=(count, 30))
    alone = kmeans(points, 9, starts=2, seed=5)
    assert (kmeans_each(points, [4, 9], starts=2, seed=5)[1].labels == alone.labels).all()
    assert (kmeans(points, 9, starts=2, seed=6).labels != alone.labels).any()


@FEW_AND_MANY
def test_repeated_points_fill_as_many_groups_as_there_are_profiles(count):
    which = np.arange(count) % 3
    points = np.array([[0.1, 0.7], [0.3, 0.2], [5.0, 1.0]])[which]
    found = kmeans(points, 3)
    assert (found.labels == which).all()
    assert found.within_ss == pytest.approx(0, abs=1e-8)
    with pytest.raises(NotApplicable, match="4 groups of 3 distinct"):
        kmeans(points, 4)


def test_k_and_starts_must_be_positive():
    with pytest.raises(InvalidInput, match="k: 0"):
        kmeans(np.eye(3), 0)
    with pytest.raises(InvalidInput, match="starts: 0"):
        kmeans(np.eye(3), 2, starts=0)


@pytest.mark.parametrize("cohort", ["duke", "scanb", "unc"])
def test_the_optimum_is_as_good_as_that_of_r(cohort):
    reference = json.loads(shared(f"reference/{cohort}.multiclust.json").read_text())
    table = pd.read_csv(shared(f"cohorts/{cohort}.expression.tsv.gz"), sep="\t", index_col=0)
    table.index = table.index.astype(str)
    for ranking in reference["rankings"].values():
        values = table.loc[[str(gene) for gene in ranking["genes"]]].to_numpy()
        scaled = (values - values.min(axis=1, keepdims=True)) / np.ptp(values, axis=1, keepdims=True)
        for seed in range(5):
            found = kmeans(scaled.T, reference["k"], seed=seed)
            assert found.within_ss <= ranking["kmeans"]["within_ss"] * 1.002
