"""The exact posterior of CSIMM on a handful of genes, by listing every state.

Written from the model in docs/mixtures.md, with none of the sampler's formulas: a local cluster's
likelihood is a multivariate t density, and the concentrations are integrated on a grid.
"""

from collections import defaultdict
from functools import cache
from itertools import product

import numpy as np
from scipy.special import gammaln
from scipy.stats import multivariate_t


@cache
def partitions(count):
    """Every partition of `count` items, as labels in order of first appearance."""
    if count == 0:
        return [()]
    return [(*head, label) for head in partitions(count - 1) for label in range(max(head, default=-1) + 2)]


APART = (np.arange(400) + 0.5) / 400
CONCENTRATION = APART / (1 - APART)  # a plain sum over this grid has the prior of the local clusters
EXPONENTIAL = np.exp(-CONCENTRATION) * (1 + CONCENTRATION) ** 2


@cache
def seating(labels):
    """The Chinese restaurant probability of a partition, at each concentration of the grid."""
    sizes = np.bincount(labels)
    rising = gammaln(CONCENTRATION + len(labels)) - gammaln(CONCENTRATION)
    return np.exp(len(sizes) * np.log(CONCENTRATION) + gammaln(sizes).sum() - rising)


def block_density(block, shrinkage, variance_weight):
    """The density of one local cluster's values, genes x samples."""
    genes, samples = block.shape
    shape = np.kron(np.eye(genes) + 1 / shrinkage, np.eye(samples))
    return multivariate_t(shape=shape, df=2 + variance_weight * samples).pdf(block.ravel())


def exact_posterior(values, contexts, weights):
    """The chances that two genes share a global cluster, that two samples share a context, and that two
    genes share a local cluster in the first sample's context. `contexts` None estimates them."""
    values = values - values.mean(axis=0)
    values = values / np.sqrt((values**2).mean())
    genes, samples = values.shape
    plain = contexts is not None and max(contexts) == 0

    @cache
    def density(rows, columns):
        return block_density(values[np.ix_(rows, columns)], *weights)

    def members(labels):
        return [tuple(np.flatnonzero(labels == label)) for label in range(max(labels) + 1)]

    @cache
    def groupings(clusters, columns):
        """For each grouping of the clusters: the genes' local labels, its prior and its likelihood."""
        count = max(clusters) + 1
        options = [tuple(range(count))] if plain else partitions(count)
        labels = [np.array(option)[list(clusters)] for option in options]
        priors = np.array([np.ones(1) if plain else seating(option) for option in options])
        likelihoods = np.array([np.prod([density(rows, columns) for rows in members(of)]) for of in labels])
        return labels, priors, likelihoods

    sums = defaultdict(float)
    for clusters, context_of in product(
        partitions(genes), [tuple(contexts)] if contexts else partitions(samples)
    ):
        (labels, priors, likelihoods), *others = (
            groupings(clusters, of) for of in members(np.array(context_of))
        )
        rest = np.ones(priors.shape[1])
        for _, other_priors, other_likelihoods in others:
            rest *= other_priors.T @ other_likelihoods
        masses = (
            (priors @ rest)
            * likelihoods
            * (seating(clusters) @ EXPONENTIAL)
            * (seating(context_of) @ EXPONENTIAL)
        )
        sums["total"] += masses.sum()
        sums["genes"] += masses.sum() * np.equal.outer(clusters, clusters)
        sums["samples"] += masses.sum() * np.equal.outer(context_of, context_of)
        sums["local"] += sum(mass * np.equal.outer(of, of) for mass, of in zip(masses, labels, strict=True))
    return tuple(sums[name] / sums["total"] for name in ("genes", "samples", "local"))
