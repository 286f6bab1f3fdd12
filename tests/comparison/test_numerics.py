import numpy as np
import pytest
from scipy import stats
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

from cleanclust_server.analysis.clustering.distances import Distances
from cleanclust_server.analysis.comparison.agreement import (
    coherence_curve,
    correlation,
    distance_correlations,
    overlap,
)
from cleanclust_server.analysis.comparison.pair_roc import pair_roc
from cleanclust_server.analysis.work import SERIAL


def test_the_area_under_the_curve_is_the_sum_of_scores():
    levels, genes = coherence_curve(np.array([0, 2, 5, 2, 0, 1.5]))
    assert (levels.tolist(), genes.tolist()) == ([1.5, 2, 5], [4, 3, 1])
    assert np.diff(levels, prepend=0) @ genes == 10.5


@pytest.mark.parametrize("seed", range(30))
def test_overlap_has_the_sample_odds_ratio(seed):
    rng = np.random.default_rng(seed)
    a, b = rng.random((2, rng.integers(4, 300))) < rng.random((2, 1))
    ours = overlap(a, b)
    expected = stats.fisher_exact([[(a & b).sum(), (a & ~b).sum()], [(~a & b).sum(), (~a & ~b).sum()]])
    np.testing.assert_allclose(ours.odds_ratio, expected.statistic, rtol=1e-9)


def test_constant_scores_have_no_correlation():
    assert np.isnan(correlation(np.zeros(5), np.arange(5.0)))


def test_distances_are_correlated_over_all_pairs():
    rng = np.random.default_rng(0)
    a = rng.normal(size=(600, 9))
    b = a + rng.normal(size=a.shape)
    sources = [Distances(a, "pearson"), Distances(b, "euclidean"), Distances(b, "manhattan")]
    expected = np.corrcoef([pdist(a, "correlation"), pdist(b), pdist(b, "cityblock")])
    np.testing.assert_allclose(distance_correlations(sources, 600, 10**4, SERIAL), expected, atol=1e-12)


def test_the_pair_roc_counts_pairs_at_every_cut():
    rng = np.random.default_rng(0)
    labels = rng.integers(-1, 4, size=40)
    tree = hierarchy.linkage(np.round(labels[:, None] + rng.normal(size=(40, 2))), "average")
    first, second = np.triu_indices(40, 1)
    known = (labels[first] >= 0) & (labels[second] >= 0)
    true, joined = (labels[first] == labels[second])[known], hierarchy.cophenet(tree)[known]
    cuts = [-1, *np.unique(tree[:, 2])]
    roc = pair_roc(tree, labels)
    np.testing.assert_allclose(roc.true_pairs, [(joined[true] <= cut).mean() for cut in cuts])
    np.testing.assert_allclose(roc.false_pairs, [(joined[~true] <= cut).sum() / true.sum() for cut in cuts])
    wins = stats.mannwhitneyu(joined[~true], joined[true]).statistic
    assert roc.auc == pytest.approx(wins / true.sum() / (~true).sum())
