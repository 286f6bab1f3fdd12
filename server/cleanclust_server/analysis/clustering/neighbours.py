"""Each cluster's nearest neighbour, from its list of candidates.

A scan gives a cluster its list, and a bound on its distance to everything else. No union is nearer than both
of its parts, so the lows and the bound outlive merges, and most nearest neighbours are found in the list.
"""

import numpy as np

from cleanclust_server.analysis.clustering.candidates import (
    WORST,
    best_first,
    drop_best,
    entry,
    forget,
    insert,
    rounded_down,
)
from cleanclust_server.analysis.clustering.clusters import (
    NOISE,
    NONE,
    Clusters,
    distance,
    doubt,
    measured_low,
)
from cleanclust_server.analysis.kernel import INNER, kernel


@kernel(**INNER)
def join_lists(clusters: Clusters, leaf: int, absorbed: int, share: float) -> None:
    """A union is no nearer to a third cluster than the mean of its parts' distances, by their shares."""
    lists, met, lows, count = clusters.candidates, clusters.met, clusters.met_lows, 0
    for side, part in enumerate((leaf, absorbed)):
        for place in best_first(lists):
            low, other = entry(lists, part, place)
            if low == np.inf:
                break
            other = met[count] = _holder(clusters, other)
            count += min(lows[other, 0], lows[other, 1]) == np.inf
            lows[other, side] = min(lows[other, side], low)
    own, others = clusters.bound[leaf], clusters.bound[absorbed]
    clusters.bound[leaf] = (1 - share) * own + share * others
    forget(lists, leaf)
    for other in met[:count]:
        mean = (1 - share) * min(lows[other, 0], own) + share * min(lows[other, 1], others)
        lows[other, 0] = lows[other, 1] = np.inf
        if other != leaf:
            insert(lists, leaf, other, rounded_down(mean))
    clusters.bound[leaf] = min(clusters.bound[leaf], entry(lists, leaf, WORST)[0])


@kernel(**INNER)
def review(clusters: Clusters, leaf: int) -> None:
    """Look for the nearest neighbour in the list. Only the candidates that could be it are measured again."""
    lists, met, lows = clusters.candidates, clusters.met, clusters.met_lows
    within, taken, count = clusters.bound[leaf], 0, 0
    for place in best_first(lists):
        low, other = entry(lists, leaf, place)
        if low > within or low == np.inf:
            break
        other, taken = _holder(clusters, other), taken + 1
        if lows[other, 0] == np.inf:
            met[count], count = other, count + 1
            unchanged = clusters.size[leaf] == clusters.size[other] == 1
            lows[other, 0] = low if unchanged else measured_low(clusters, leaf, other)
            within = min(within, lows[other, 0] + doubt(clusters, leaf, other))
    drop_best(lists, leaf, taken)
    for other in met[:count]:
        if lows[other, 0] <= clusters.bound[leaf]:
            insert(lists, leaf, other, lows[other, 0])
        lows[other, 0] = np.inf
    choose(clusters, leaf)


@kernel(**INNER)
def _holder(clusters: Clusters, leaf: int) -> int:
    merged_into = clusters.merged_into
    while merged_into[leaf] != leaf:
        merged_into[leaf] = merged_into[merged_into[leaf]]
        leaf = merged_into[leaf]
    return leaf


@kernel(**INNER)
def choose(clusters: Clusters, leaf: int) -> None:
    """The best candidate is the nearest if no other cluster could be. Its low was just measured."""
    lists, places = clusters.candidates, best_first(clusters.candidates)
    bound = clusters.bound[leaf] = max(min(clusters.bound[leaf], entry(lists, leaf, WORST)[0]), NOISE)
    low, nearest = entry(lists, leaf, places.start)
    reach, within = low, low + doubt(clusters, leaf, nearest)
    if not within < min(entry(lists, leaf, places.start - 1)[0], bound):
        within = np.inf  # Rounding leaves a doubt, so distances decide.
        for place in places:
            low, other = entry(lists, leaf, place)
            if low >= within or low > bound or within <= NOISE:
                break
            other = _holder(clusters, other)
            exact = distance(clusters, leaf, other)
            if exact < within:
                nearest, within = other, exact
        reach = within
    if within > bound or within == np.inf:
        nearest, reach = NONE, bound
    settle(clusters, leaf, nearest, reach, within)


@kernel(**INNER)
def settle(clusters: Clusters, leaf: int, nearest: int, reach: float, within: float) -> None:
    clusters.nearest[leaf], clusters.nearest_size[leaf] = nearest, clusters.size[nearest]
    clusters.reach[leaf], clusters.within[leaf] = reach, within
