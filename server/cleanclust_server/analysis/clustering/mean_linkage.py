"""Trees that need no distance matrix, because a cluster is summed up by its mean and its size.

That holds for Ward's method, and for average linkage on 1 - r between rows of length 1. Under both, two
clusters that are each other's nearest may merge at once, and their union is no nearer to a third cluster
than the nearer of the two was. Clusters whose lists of candidates have run dry are scanned again in a batch.
"""

import numpy as np

from cleanclust_server.analysis.clustering.clusters import (
    NOISE,
    NONE,
    Clusters,
    distance,
    pack,
    single_leaves,
)
from cleanclust_server.analysis.clustering.neighbours import join_lists, review
from cleanclust_server.analysis.clustering.scans import first_scan, scan
from cleanclust_server.analysis.clustering.tree import from_merges
from cleanclust_server.analysis.kernel import Floats, Ints, kernel
from cleanclust_server.analysis.work import Work

_SCANS_PER_MERGE = 4
_MERGES_PER_ROUND = 4096
_BATCH = 128


def linkage_of_means(points: Floats, *, ward: bool, work: Work) -> Floats:
    """Ward's tree of `points`, or else the average-linkage tree on 1 - dot product of unit rows.

    `points` is in C order, and is overwritten.
    """
    count = len(points)
    work.reserve(20 * points.size, f"the tree of {count:,} rows", "Cluster fewer genes (top=).")
    unit = 1.0
    if ward:  # Gaps are brought near 1, so that float32 does not overflow.
        unit = 2.0 ** np.frexp(np.ptp(points, axis=0).max())[1]
        points /= unit
    clusters = single_leaves(points, ward, work)
    first_scan(clusters, work)
    pairs, heights = np.empty((count - 1, 2), np.int64), np.empty(count - 1)
    merges, credit = 0, count // 2
    while merges < count - 1:
        work.progress("Joining clusters", merges, count - 1)
        # Scans are paid for by merges. Where each merge spoils every list, this falls back to the plain
        # nearest-neighbour chain, one scan at a time, and the whole stays quadratic.
        wanted, reached = _merge_round(clusters, pairs, heights, merges, max(1, credit))
        # The nearest come first. The rest may merge meanwhile, or have fewer clusters left to scan.
        wanted = wanted[np.argsort(clusters.reach[wanted], kind="stable")[: max(_BATCH, len(wanted) // 16)]]
        credit = max(0, credit - len(wanted)) + _SCANS_PER_MERGE * (reached - merges)
        merges = reached
        scan(clusters, count - merges, wanted, work)
    return from_merges(pairs, unit * np.sqrt(heights) if ward else heights)


@kernel()
def _join(clusters: Clusters, a: int, b: int, height: float, live: int) -> None:
    """Merge b into a, and move the last of the `live` packed clusters into the gap."""
    mean, size, spread = clusters.mean, clusters.size, clusters.spread
    share = size[b] / (size[a] + size[b])
    if not clusters.ward:
        spread[a] = (1 - share) ** 2 * spread[a] + share**2 * spread[b] + 2 * share * (1 - share) * height
    for column in range(mean.shape[1]):
        mean[a, column] += share * (mean[b, column] - mean[a, column])
    size[a], size[b] = size[a] + size[b], 0
    clusters.merged_into[b] = a
    gap = clusters.place[b]
    last = clusters.leaf_at[gap] = clusters.leaf_at[live - 1]
    clusters.place[last], rounded, terms = gap, clusters.rounded, clusters.terms
    for column in range(rounded.shape[1]):
        rounded[gap, column] = rounded[live - 1, column]
    for term in range(len(terms)):
        terms[term, gap] = terms[term, live - 1]
    pack(clusters, clusters.place[a], clusters.place[a] + 1)
    join_lists(clusters, a, b, share)
    review(clusters, a)


@kernel()
def _merge_round(
    clusters: Clusters, pairs: Ints, heights: Floats, merges: int, most_wanted: int
) -> tuple[Ints, int]:
    """Follow a chain of nearest neighbours from each cluster, merging until it needs a scan.

    Returns the clusters to scan, and the number of merges made so far.
    """
    size, nearest, reach = clusters.size, clusters.nearest, clusters.reach
    count = len(size)
    chain = np.empty(count + 1, np.int64)
    wanted = np.empty(count, np.int64)
    waiting = np.zeros(count, np.bool_)
    stop, asked = min(merges + _MERGES_PER_ROUND, count - 1), 0
    for start in range(count):
        depth = 0
        while size[start] > 0 and not waiting[start]:
            if merges == stop or asked == most_wanted:
                return wanted[:asked], merges
            if depth == 0:
                chain[0], depth = start, 1
            top, before = chain[depth - 1], chain[max(depth - 2, 0)]
            if depth > 1 and (
                size[before] == 0 or nearest[before] != top or clusters.nearest_size[before] != size[top]
            ):
                depth -= 1  # A merge has broken this link.
                continue
            if nearest[top] != NONE and clusters.nearest_size[top] != size[nearest[top]]:
                review(clusters, top)
            if depth > 1 and (nearest[top] == before or clusters.within[before] <= max(reach[top], NOISE)):
                a, b = min(top, before), max(top, before)
                pairs[merges, 0], pairs[merges, 1], heights[merges] = a, b, distance(clusters, a, b)
                _join(clusters, a, b, heights[merges], count - merges)
                merges += 1
                depth -= 2
            elif nearest[top] == NONE or waiting[nearest[top]]:
                if nearest[top] == NONE:
                    wanted[asked] = top
                    asked += 1
                for link in range(depth):
                    waiting[chain[link]] = True
            else:
                chain[depth] = nearest[top]
                depth += 1
    return wanted[:asked], merges
