"""From the clusters' terms and scores to the genes' scores."""

from typing import NamedTuple

import numpy as np

from cleanclust_server.analysis.clean.plan import Plan
from cleanclust_server.analysis.clean.sweep import Tested
from cleanclust_server.analysis.enrichment.eligible import Eligible
from cleanclust_server.analysis.enrichment.hypergeometric import TIE
from cleanclust_server.analysis.kernel import Bools, Floats, Ints, kernel


class Pruning(NamedTuple):
    """By cluster."""

    pruned: Bools
    modules: Bools


def spread(plan: Plan, eligible: Eligible, genes: Ints, tested: Tested, scores: Floats) -> Pruning:
    """Write each leaf's CLEAN to `scores[0]` and its cwCLEAN to `scores[1]`, which start as zeros."""
    _spread_terms(plan, eligible, genes, tested, scores[0])
    return prune(plan, tested, scores[1])


def prune(plan: Plan, tested: Tested, cwclean: Floats) -> Pruning:
    """Each leaf's cwCLEAN is written to `cwclean`, which starts as zeros, unless that is empty."""
    pruning = Pruning(np.empty(len(plan.sizes), np.bool_), np.empty(len(plan.sizes), np.bool_))
    _prune(plan, tested, pruning, cwclean)
    return pruning


@kernel()
def _spread_terms(plan: Plan, eligible: Eligible, genes: Ints, tested: Tested, clean: Floats) -> None:
    """Walk down with each set's best score over the clusters above, so that a leaf is looked at once."""
    starts, sets, clusters = eligible.starts, eligible.sets, len(plan.sizes)
    best, replaced = np.zeros(len(eligible.rows)), np.empty(len(tested.sets))
    term_starts = np.zeros(clusters + 1, np.int64)
    for cluster in range(clusters):
        term_starts[cluster + 1] = term_starts[cluster] + tested.term_counts[cluster]

    at, terms_above = -1, 0
    for cluster in range(clusters - 1, -1, -1):
        while at != plan.parents[cluster]:
            for term in range(term_starts[at], term_starts[at + 1]):
                best[tested.sets[term]] = replaced[term]
            terms_above -= tested.term_counts[at]
            at = plan.parents[at]
        at = cluster
        for term in range(term_starts[at], term_starts[at + 1]):
            replaced[term] = best[tested.sets[term]]
            best[tested.sets[term]] = max(replaced[term], tested.q_scores[term])
        terms_above += tested.term_counts[at]
        if terms_above == 0:
            continue
        for edit in range(plan.edit_starts[at], plan.edit_starts[at + 1]):
            if plan.edit_signs[edit] > 0:
                leaf, score = plan.edit_leaves[edit], 0.0
                for j in range(starts[genes[leaf]], starts[genes[leaf] + 1]):
                    if best[sets[j]] > score:
                        score = best[sets[j]]
                clean[leaf] = score


@kernel()
def _prune(plan: Plan, tested: Tested, out: Pruning, cwclean: Floats) -> None:
    clusters, scores = len(plan.sizes), tested.scores
    # The extra last entries belong to parent -1.
    below, inherited = np.zeros(clusters + 1), np.zeros(clusters + 1)
    for cluster in range(clusters):
        out.pruned[cluster] = below[cluster] > scores[cluster] + TIE
        parent = plan.parents[cluster]
        below[parent] = max(below[parent], max(below[cluster], scores[cluster]))
    for cluster in range(clusters - 1, -1, -1):
        above, kept = inherited[plan.parents[cluster]], not out.pruned[cluster]
        inherited[cluster] = max(above, scores[cluster]) if kept else above
        out.modules[cluster] = kept and above == 0 and tested.term_counts[cluster] > 0
        if inherited[cluster] == 0 or len(cwclean) == 0:
            continue
        for edit in range(plan.edit_starts[cluster], plan.edit_starts[cluster + 1]):
            if plan.edit_signs[edit] > 0:
                cwclean[plan.edit_leaves[edit]] = inherited[cluster]
