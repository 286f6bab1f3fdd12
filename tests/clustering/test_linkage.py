from itertools import product

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from scipy.stats import rankdata

from cleanclust.errors import LimitExceeded, NotApplicable
from cleanclust_server.analysis.clustering import clusters, mean_linkage, products, scans
from cleanclust_server.analysis.clustering.distances import unit_rows
from cleanclust_server.analysis.clustering.linkage import METHODS, linkage, linkage_from_distances
from cleanclust_server.analysis.work import SERIAL, Work

MATRIX_FREE = [("pearson", "average"), ("euclidean", "ward")]


def distances(points, metric):
    if metric == "spearman":
        points = rankdata(points, axis=1)
    return pdist(points, {"euclidean": "euclidean", "manhattan": "cityblock"}.get(metric, "correlation"))


def by_means(points, metric):
    ward = metric == "euclidean"
    return mean_linkage.linkage_of_means(
        np.array(points, order="C") if ward else unit_rows(points, metric), ward=ward, work=SERIAL
    )


def assert_same_tree(ours, theirs):
    np.testing.assert_array_equal(ours[:, [0, 1, 3]], theirs[:, [0, 1, 3]])
    np.testing.assert_allclose(ours[:, 2], theirs[:, 2], rtol=1e-9, atol=1e-13)


def assert_greedy(tree, condensed, method):
    """With ties there are many right trees: each merge must join a closest pair, at its distance."""
    square = squareform(condensed) ** (2 if method == "ward" else 1)
    np.fill_diagonal(square, np.inf)
    row, size = list(range(len(square))), np.ones(len(square))
    for left, right, height, _ in tree:
        a, b = row[int(left)], row[int(right)]
        assert square[a, b] == pytest.approx(square.min(), abs=1e-9)
        assert square[a, b] == pytest.approx(height**2 if method == "ward" else height, abs=1e-9)
        square[a] = square[:, a] = {
            "average": (size[a] * square[a] + size[b] * square[b]) / (size[a] + size[b]),
            "complete": np.maximum(square[a], square[b]),
            "single": np.minimum(square[a], square[b]),
            "ward": ((size[a] + size) * square[a] + (size[b] + size) * square[b] - size * square[a, b])
            / (size[a] + size[b] + size),
        }[method]
        square[b] = square[:, b] = square[a, a] = np.inf
        square[:, size == 0] = square[size == 0] = np.inf
        size[a], size[b] = size[a] + size[b], 0
        row.append(a)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("metric", ["pearson", "euclidean", "manhattan"])
@pytest.mark.parametrize("count", [2, 3, 40, 700])
def test_trees_are_those_of_scipy(count, metric, method):
    rng = np.random.default_rng(count)
    points = rng.normal(size=(count, 3)) @ rng.normal(size=(3, 22)) + rng.normal(size=(count, 22))
    assert_same_tree(linkage(points, metric, method), hierarchy.linkage(distances(points, metric), method))


@pytest.mark.parametrize(("metric", "method"), MATRIX_FREE)
@pytest.mark.parametrize("seed", range(40))
def test_trees_of_means_hold_where_rounded_means_cannot_tell_neighbours_apart(seed, metric, method):
    rng = np.random.default_rng(seed)
    # Wide rows have long lists.
    count, width = rng.integers(2, 500), rng.integers(4, 40 if seed % 5 else 2000)
    centres = rng.normal(size=(rng.integers(1, 30), width))
    noise = 10.0 ** rng.uniform(-3.5, 0, size=(count, 1)) * rng.normal(size=(count, width))
    points = centres[rng.integers(len(centres), size=count)] + noise
    expected = hierarchy.linkage(distances(points, metric), method)
    assert_same_tree(by_means(points, metric), expected)
    assert_same_tree(linkage(points, metric, method), expected)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("metric", ["pearson", "spearman", "euclidean", "manhattan"])
def test_ties_and_duplicates_give_a_right_tree(metric, method):
    points = np.random.default_rng(1).integers(3, size=(130, 4)).astype(float)
    points = points[np.ptp(points, axis=1) > 0]
    points[:30] = points[0]
    assert_greedy(linkage(points, metric, method), distances(points, metric), method)
    if method == ("ward" if metric == "euclidean" else "average") and metric != "manhattan":
        assert_greedy(by_means(points, metric), distances(points, metric), method)


@pytest.mark.parametrize(("metric", "method"), MATRIX_FREE)
def test_ties_do_not_depend_on_which_thread_comes_first(metric, method):
    class Backwards(Work):
        def map(self, function, blocks, *shared, **options):
            return super().map(function, blocks[::-1], *shared, **options)[::-1]

    points = np.random.default_rng(1).integers(3, size=(1500, 5)).astype(float)
    points = points[np.ptp(points, axis=1) > 0]
    np.testing.assert_array_equal(*(linkage(points, metric, method, work) for work in (SERIAL, Backwards())))


@pytest.mark.parametrize("scale", [1e-30, 1e30])
def test_ward_does_not_depend_on_the_unit_or_origin(scale):
    points = np.random.default_rng(2).normal(size=(700, 5))
    tree = linkage((points + 1000) * scale, "euclidean", "ward")
    assert_same_tree(tree / [1, 1, scale, 1], hierarchy.linkage(points, "ward"))


@pytest.mark.parametrize(("metric", "method"), MATRIX_FREE)
@pytest.mark.parametrize("shape", ["hub", "duplicates", "spiral"])
def test_awkward_data_takes_a_few_scans_for_each_row(shape, metric, method, monkeypatch):
    count = 800
    grade = np.linspace(0, 1, count)[:, None]
    points = {
        # Every row's nearest neighbours are the same few, so each merge spoils every list.
        "hub": np.hstack([np.ones((count, 1)), np.eye(count) * (0.1 + grade)]),
        "duplicates": np.tile([1.0, 2, 4], (count, 1)),
        "spiral": np.hstack([np.cos(np.exp(grade)), np.sin(np.exp(grade)), np.zeros((count, 1))]),
    }[shape]
    scanned, scan = [], scans._scan
    monkeypatch.setattr(scans, "_scan", lambda *args: scanned.append(len(args[-1])) or scan(*args))
    heights = linkage(points, metric, method)[:, 2]
    np.testing.assert_allclose(heights, hierarchy.linkage(distances(points, metric), method)[:, 2], atol=1e-9)
    assert sum(scanned) <= 8 * count


@pytest.mark.parametrize(("down", "across", "width"), [(1, 1, 1), (7, 33, 5), (50, 70, 300)])
def test_rounded_products_are_exact(down, across, width):
    rounded = products.empty_rows(down + across, width)
    rounded[:, :width] = np.random.default_rng(0).integers(-200, 200, (down + across, width))
    expected = rounded[:down].astype(float) @ rounded[down:].T
    for held in (rounded, rounded.astype(np.float32)):  # as on x86, and as elsewhere
        np.testing.assert_array_equal(products.products(held[:down], held[down:])[:down, :across], expected)


@pytest.mark.parametrize(("down", "across", "width"), [(1, 1, 1), (7, 33, 5), (50, 70, 300)])
def test_products_summed_in_float32_are_within_their_stated_error(down, across, width, monkeypatch):
    monkeypatch.setattr(products, "_LANES", 0)  # as on other processors than x86
    rows = np.random.default_rng(0).standard_cauchy((down + across, width))
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    held = products.empty_rows(*rows.shape)
    shares = np.array(
        [products.round_row.py_func(rows[i], products.LENGTH, held[i]) for i in range(len(rows))]
    )
    found = products.products(held[:down], held[down:]) / products.LENGTH**2
    assert (np.abs(found - rows[:down] @ rows[down:].T) <= shares[:down, None] + shares[down:]).all()


@pytest.mark.parametrize("ward", [False, True])
@pytest.mark.parametrize("width", [1, 5, 300])
@pytest.mark.parametrize("shape", ["heavy tails", "signs"])
def test_a_distance_lies_within_the_doubt_of_its_low(shape, width, ward):
    rng = np.random.default_rng(width)
    rows = rng.standard_cauchy((30, width))
    if shape == "signs":  # All of a row's values round the same way, which is the worst case.
        rows = np.sign(rows) * 10.0 ** rng.uniform(-2, 2, (30, 1))
    leaves = clusters.single_leaves(np.vstack([rows, -rows, 1.01 * rows, -1.01 * rows]), ward, SERIAL)
    for a, b in product(range(30), range(30, 120)):
        low = clusters.measured_low(leaves, a, b)
        assert low <= clusters.distance(leaves, a, b) <= low + clusters.doubt(leaves, a, b)


def test_a_float32_matrix_full_of_ties():
    condensed = np.random.default_rng(3).integers(4, size=90 * 89 // 2).astype(float)
    tree = linkage_from_distances(squareform(condensed).astype(np.float32), "complete")
    assert_greedy(tree, condensed, "complete")


def test_only_a_tree_that_needs_the_matrix_is_refused_for_memory():
    class Tight(Work):
        def reserve(self, size, purpose, remedy):
            if size > 10**6:
                raise LimitExceeded(remedy)

    points = np.random.default_rng(4).normal(size=(1000, 8))
    assert len(linkage(points, "spearman", "average", Tight())) == 999
    with pytest.raises(LimitExceeded, match="fewer genes"):
        linkage(points, "euclidean", "average", Tight())


def test_a_constant_profile_has_no_correlation():
    with pytest.raises(NotApplicable, match="constant"):
        linkage(np.array([[1.0, 2, 3], [0.1, 0.1, 0.1], [3, 1, 2]]), "pearson", "average")
