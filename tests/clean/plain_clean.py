"""CLEAN as the paper states it, cluster by cluster with Python sets and SciPy: slow, and easy to check."""

import numpy as np
from scipy.stats import false_discovery_control, hypergeom

TIE = 1e-9


def tree_clusters(linkage):
    """The leaves under each node."""
    nodes = [frozenset([leaf]) for leaf in range(len(linkage) + 1)]
    for left, right in linkage[:, :2].astype(int):
        nodes.append(nodes[left] | nodes[right])
    return nodes


def plain_clean(clusters, genes, sets, background, set_size, max_q, whole_background):
    """`clusters` maps a node to its leaves, `genes` lists each leaf's gene, and `sets` maps ids to genes.

    Returns CLEAN and cwCLEAN by leaf, each node's {set id: q}, and the modules.
    """
    sets = {name: set(members) & set(background) for name, members in sets.items()}
    sets = {name: members for name, members in sets.items() if set_size[0] <= len(members) <= set_size[1]}
    universe = set(background) if whole_background else set().union(*sets.values())
    clean, cwclean = np.zeros(len(genes)), np.zeros(len(genes))
    terms, best = {}, {}
    for node, leaves in clusters.items():
        drawn = {genes[leaf] for leaf in leaves} & universe
        overlaps = np.array([len(drawn & members) for members in sets.values()])
        p = hypergeom.sf(overlaps - 1, len(universe), list(map(len, sets.values())), len(drawn))
        q = false_discovery_control(p)
        best[node] = -np.log10(q.min())
        terms[node] = {name: value for name, value in zip(sets, q, strict=True) if value < max_q * (1 - TIE)}
        for name, value in terms[node].items():
            for leaf in leaves:
                if genes[leaf] in sets[name]:
                    clean[leaf] = max(clean[leaf], -np.log10(value))

    unpruned = [
        node
        for node, leaves in clusters.items()
        if not any(clusters[other] < leaves and best[other] > best[node] + TIE for other in clusters)
    ]
    for node in unpruned:
        for leaf in clusters[node]:
            cwclean[leaf] = max(cwclean[leaf], best[node])
    modules = {
        node for node in unpruned if terms[node] and not any(clusters[node] < clusters[o] for o in unpruned)
    }
    return clean, cwclean, terms, modules
