"""Simulated data with known clusters and contexts, and a score for finding them."""

import numpy as np
import pandas as pd


def planted_contexts(seed, genes=240, noise=0.6):
    """Values, each gene's cluster, each sample's context, and each context's grouping of the clusters."""
    rng = np.random.default_rng(seed)
    local = np.array([[0, 0, 0, 1, 1, 1], [0, 1, 2, 0, 1, 2], [0, 0, 1, 1, 2, 2]])
    clusters, contexts = rng.permutation(genes) % 6, rng.permutation(30) % 3
    levels = np.array([rng.permutation([-1.0, 0.0, 1.0]) for _ in contexts])
    means = np.array([levels[sample, local[context]] for sample, context in enumerate(contexts)]).T
    return means[clusters] + rng.normal(0, noise, (genes, 30)), clusters, contexts, local


def adjusted_rand(a, b):
    """Hubert and Arabie's index: 1 for equal partitions, about 0 for unrelated ones."""
    table = pd.crosstab(np.asarray(a), np.asarray(b)).to_numpy()
    both, in_a, in_b, pairs = ((n * (n - 1)).sum() for n in (table, table.sum(1), table.sum(0), table.sum()))
    chance = in_a * (in_b / pairs)
    return (both - chance) / ((in_a + in_b) / 2 - chance)
