"""From the clusters' terms and scores to the genes' scores."""

from typing import NamedTuple

import numpy as np

from cleanclust_server.analysis.clean.counting import Edits, Sets
from cleanclust_server.analysis.clean.plan import Plan
from cleanclust_server.analysis.clean.sweep import Tested
from cleanclust_server.analysis.enrichment.hypergeometric import TIE
from cleanclust_server.analysis.kernel import Bools, Floats, Ints, kernel


class Pruning(NamedTuple):
    """Clusters x collections."""

    pruned: Bools
    modules: Bools
    cwclean: Floats  # of the leaves for which this is the smallest cluster


def prune(plan: Plan, tested: Tested, counted: Bools) -> Pruning:
    """Clusters that are not `counted` are taken to have no score and no terms."""
    return Pruning(*_prune(plan.parents, tested.scores, tested.term_counts, counted))


@kernel()
def spread_terms(plan: Plan, sets: Sets, edits: Edits, tested: Tested, counted: Bools) -> tuple[Ints, Floats]:
    """The leaves that have a CLEAN score from the `counted` clusters, and those scores by collection.

    It walks down with each set's best score over the clusters above, so that a leaf is looked at once.
    """
    clusters, collections = tested.scores.shape
    best, replaced = np.zeros(len(sets.collection_at)), np.empty(len(tested.sets))
    term_starts, places, term = np.zeros(clusters + 1, np.int64), np.empty(len(tested.sets), np.int64), 0
    for cluster in range(clusters):
        for collection in range(collections):
            for _ in range(tested.term_counts[cluster, collection]):
                places[term] = sets.place_of[collection, tested.sets[term]]
                term += 1
        term_starts[cluster + 1] = term

    leaves, scores = np.empty(len(edits.ends), np.int64), np.empty((len(edits.ends), collections))
    at, terms_above, scored = -1, 0, 0
    for cluster in range(clusters - 1, -1, -1):
        while at != plan.parents[cluster]:
            for term in range(term_starts[at], term_starts[at + 1] * counted[at]):
                best[places[term]] = replaced[term]
                terms_above -= 1
            at = plan.parents[at]
        at = cluster
        for term in range(term_starts[at], term_starts[at + 1] * counted[at]):
            replaced[term] = best[places[term]]
            best[places[term]] = max(replaced[term], tested.q_scores[term])
            terms_above += 1
        if terms_above == 0:
            continue
        edit = plan.edit_starts[at] - 1
        for j in range(edits.ends[edit + 1], edits.ends[plan.removal_starts[at]]):
            if best[edits.places[j]] > 0:
                if edits.ends[edit + 1] <= j:
                    while edits.ends[edit + 1] <= j:
                        edit += 1
                    leaves[scored] = plan.edit_leaves[edit]
                    for collection in range(collections):
                        scores[scored, collection] = 0
                    scored += 1
                cell = scored - 1, sets.collection_at[edits.places[j]]
                scores[cell] = max(scores[cell], best[edits.places[j]])
    return leaves[:scored], scores[:scored]


@kernel()
def _prune(parents: Ints, scores: Floats, term_counts: Ints, counted: Bools) -> tuple[Bools, Bools, Floats]:
    clusters, collections = scores.shape
    pruned, modules = np.empty(scores.shape, np.bool_), np.empty(scores.shape, np.bool_)
    # The extra last rows belong to parent -1.
    below, inherited = np.zeros((clusters + 1, collections)), np.zeros((clusters + 1, collections))
    for cluster, parent in enumerate(parents):
        for c in range(collections):
            score = scores[cluster, c] * counted[cluster]
            pruned[cluster, c] = below[cluster, c] > score + TIE
            below[parent, c] = max(below[parent, c], max(below[cluster, c], score))
    for cluster in range(clusters - 1, -1, -1):
        for c in range(collections):
            above, kept = inherited[parents[cluster], c], counted[cluster] & ~pruned[cluster, c]
            inherited[cluster, c] = max(above, scores[cluster, c] * kept)
            modules[cluster, c] = kept & (above == 0) & (term_counts[cluster, c] > 0)
    return pruned, modules, inherited[:clusters]
