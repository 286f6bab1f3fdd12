"""Gene trees and comparisons. Our times include preparing the genes, and storing and fetching the tree."""

from functools import partial

import fastcluster
import numpy as np
import pandas as pd
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

import cleanclust

from .bench_many_samples import cohort
from .harness import (
    Row,
    job_seconds,
    seconds,
    server_peak_memory,
    shared,
)

PRODUCT = "matrix product + fastcluster"


def product_distances(points, metric):
    """Condensed distances from one matrix product, with no needless copy."""
    if metric == "pearson":
        points = points - points.mean(axis=1, keepdims=True)
        points /= np.linalg.norm(points, axis=1, keepdims=True)
        condensed = squareform(points @ points.T, checks=False)
        return np.subtract(1, condensed, out=condensed)
    norms, ones = (points**2).sum(axis=1), np.ones(len(points))
    squares = np.column_stack([-2 * points, norms, ones]) @ np.column_stack([points, ones, norms]).T
    condensed = squareform(squares, checks=False)
    return np.sqrt(np.maximum(condensed, 0, out=condensed), out=condensed)


def tree_row(lab, dataset, metric, method, target):
    def ours():
        return lab.cluster(dataset, metric=metric, method=method)

    def theirs():
        return fastcluster.linkage(product_distances(points, metric), method, preserve_input=False)

    points = ours().matrix.to_numpy()
    np.testing.assert_allclose(ours().linkage[:, 2], theirs()[:, 2], atol=1e-6)
    work = f"{metric.title()} {method} tree, {len(points):,} x {points.shape[1]}"
    # A shared host's speed drifts, and new memory is at times slow. So both take turns for a best time.
    turns = [(job_seconds(lab, ours, "linkage", repeat=1), seconds(theirs, repeat=1)) for _ in range(5)]
    taken, peers = np.min(turns, axis=0)
    return Row(work, taken, PRODUCT, peers, target)


def comparison_row(lab):
    lab.import_sets("kegg", shared("annotation/kegg.gmt.gz"), species="human")
    trees = {metric: lab.cluster("unc10k", metric=metric) for metric in ("pearson", "euclidean")}
    results = [lab.clean(tree, sets="kegg") for tree in trees.values()]

    def theirs():
        return np.corrcoef([product_distances(tree.matrix.to_numpy(), m) for m, tree in trees.items()])[0, 1]

    ours = job_seconds(lab, lambda: lab.compare(results), "pairs")
    np.testing.assert_allclose(lab.compare(results).pairs["similarity_correlation"], theirs())
    return Row("Compare two results, 10,000 genes", ours, "NumPy, the similarities alone", seconds(theirs), 2)


def memory_rows(bench, table):
    """Six noisy copies of each real gene."""
    values = np.tile(table.to_numpy(), (6, 1))
    values += values.std(axis=1, keepdims=True) * np.random.default_rng(0).normal(size=values.shape)
    store = bench.new_store()
    with cleanclust.connect(store) as lab:
        ids = [f"gene{row}" for row in range(len(values))]
        lab.import_dataset("large", pd.DataFrame(values, ids, table.columns), species="human")
        with server_peak_memory(store) as peak:
            taken = seconds(lambda: lab.cluster("large", top=None).linkage, repeat=1, warm_up=False)
    yield Row("Pearson average tree, 60,000 x 124", taken)
    yield Row("The server's memory for that tree", peak[0], target=2, unit="GB")


def measure(bench):
    with bench.lab() as lab:
        table = lab.import_dataset(
            "unc10k", shared("reference/unc10k.expression.tsv.gz"), species="human"
        ).expression
        pearson = tree_row(lab, "unc10k", "pearson", "average", 3)
        scipy_tree = partial(hierarchy.linkage, table.to_numpy(), "average", "correlation")
        scipy = min(seconds(scipy_tree, repeat=1, warm_up=False) for _ in range(5))
        yield Row(pearson.work, pearson.ours, "SciPy", scipy, 5)
        yield pearson
        yield tree_row(lab, "unc10k", "euclidean", "average", 1)
        yield tree_row(lab, "unc10k", "euclidean", "ward", 1)
        scanb = lab.import_dataset("scanb", shared("cohorts/scanb.expression.tsv.gz"), species="human")
        yield tree_row(lab, "scanb", "pearson", "average", 3)
        lab.import_dataset("wide", cohort(2000)[0].loc[scanb.expression.index], species="human")
        yield tree_row(lab, "wide", "pearson", "average", 3)
        yield comparison_row(lab)
    yield from memory_rows(bench, table)
