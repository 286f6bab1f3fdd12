import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet, fcluster, is_valid_linkage, linkage
from scipy.spatial.distance import pdist, squareform

from cleanclust_server.analysis.clustering.coassignment import (
    TIE_BREAK,
    apart,
    coassignment,
    coassignment_tree,
    compact,
    kmeans_draws,
)
from tests.subtypes.planted import adjusted_rand


def plain_shares(draws):
    return np.mean([np.equal.outer(labels, labels) for labels in draws], axis=0)


@pytest.mark.parametrize(("runs", "genes"), [(1, 1), (7, 1100), (300, 33)])
def test_shares_are_those_of_plain_counting(runs, genes):
    draws = np.random.default_rng(0).choice([0, 1, 256, 65_535], (runs, genes))
    assert (coassignment(draws) == plain_shares(draws)).all()
    down, across = slice(genes // 2, genes + 5), slice(genes // 3, None)
    assert (apart(compact(draws), down, across) == 1 - plain_shares(draws)[down, across]).all()


def test_the_tree_is_scipys_on_one_minus_the_shares():
    rng = np.random.default_rng(1)
    draws, points = rng.integers(0, 4, (25, 300)), rng.normal(size=(300, 5))
    squared = pdist(points, "sqeuclidean")
    expected = linkage(squareform(1 - plain_shares(draws)) + 1e-10 * squared / squared.max(), "average")
    tree = coassignment_tree(draws, points)
    assert is_valid_linkage(tree)
    np.testing.assert_allclose(cophenet(tree), cophenet(expected), atol=2 * TIE_BREAK[np.float64])


@pytest.mark.parametrize("precision", [np.float64, np.float32])
def test_each_height_is_the_mean_distance_between_its_branches(monkeypatch, precision):
    monkeypatch.setattr(
        "cleanclust_server.analysis.clustering.coassignment._precision", lambda genes: precision
    )
    rng = np.random.default_rng(4)
    draws = rng.integers(0, 30, (6, 200))
    distances, branches = 1 - plain_shares(draws), [[leaf] for leaf in range(200)]
    for left, right, height, _ in coassignment_tree(draws, rng.normal(size=(200, 5))):
        a, b = branches[int(left)], branches[int(right)]
        assert height == pytest.approx(distances[np.ix_(a, b)].mean(), abs=TIE_BREAK[precision])
        branches.append(a + b)


def test_ties_follow_the_data_and_not_the_order_of_the_rows():
    rng = np.random.default_rng(2)
    groups = np.arange(200) % 4
    points = np.array([[0.0], [30], [3], [34]])[groups] + rng.normal(0, 0.1, (200, 6))
    draws, order = np.tile(groups, (3, 1)), rng.permutation(200)
    tree, shuffled = coassignment_tree(draws, points), coassignment_tree(draws[:, order], points[order])
    assert adjusted_rand(fcluster(tree, 2, "maxclust"), groups % 2) == 1
    for k in (3, 4, 20):
        assert adjusted_rand(fcluster(tree, k, "maxclust")[order], fcluster(shuffled, k, "maxclust")) == 1
    assert 0 <= tree[0, 2] < tree[-1, 2] <= 1


def test_thousands_of_genes_give_back_their_nested_groups():
    rng = np.random.default_rng(5)
    groups = rng.integers(0, 40, 4500)
    tree = coassignment_tree(np.array([groups, groups // 4]), rng.normal(size=(4500, 3)))
    assert adjusted_rand(fcluster(tree, 0.01, "distance"), groups) == 1
    assert adjusted_rand(fcluster(tree, 0.51, "distance"), groups // 4) == 1


def test_algorithm_2_finds_planted_groups_with_no_run_at_the_right_k():
    rng = np.random.default_rng(3)
    groups = np.arange(300) % 6
    points = rng.normal(0, 2, (6, 20))[groups] + rng.normal(size=(300, 20))
    draws = kmeans_draws(points, [3, 4, 5, 8, 9, 10], starts=1, seed=0)
    assert (draws.max(axis=1) + 1).tolist() == [3, 4, 5, 8, 9, 10]
    assert adjusted_rand(fcluster(coassignment_tree(draws, points), 6, "maxclust"), groups) == 1
