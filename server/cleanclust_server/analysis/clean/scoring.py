"""CLEAN and cwCLEAN of one clustering against some collections."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import Any

import numpy as np

from cleanclust_server.analysis.clean.counting import Edits, Sets, arrange_sets, make_edits
from cleanclust_server.analysis.clean.plan import Plan, make_plan
from cleanclust_server.analysis.clean.screen import Screen, make_screen
from cleanclust_server.analysis.clean.spread import prune, spread_terms
from cleanclust_server.analysis.clean.sweep import Tested, joined, sweep
from cleanclust_server.analysis.enrichment.eligible import Eligible
from cleanclust_server.analysis.kernel import Bools, Floats, Ints
from cleanclust_server.analysis.work import Work

_CLUSTERS_PER_BLOCK = 200
_BYTES_PER_TERM = 150  # as computed, joined, tabulated and saved


@dataclass(frozen=True)
class Problem:
    """All that scoring needs. Leaves of one gene share a slot, and a permutation moves genes over slots."""

    plan: Plan
    sets: Sets
    screen: Screen
    slots: Ints  # by leaf
    slot_genes: Ints
    cutoffs: Floats  # max_q, and then 1

    @property
    def genes(self) -> Ints:
        """Each leaf's gene."""
        return self.slot_genes[self.slots]

    def edits(self, slot_genes: Ints) -> Edits:
        """With these genes in the slots."""
        return make_edits(self.sets, slot_genes[self.slots][self.plan.edit_leaves])


@dataclass(frozen=True)
class Scoring:
    """`scores` is (1 + collections) x (CLEAN, cwCLEAN) x leaves, joint first."""

    scores: Floats
    tested: Tested
    pruned: Bools  # clusters x collections, as is the next
    modules: Bools

    @cached_property
    def by_collection(self) -> list[Tested]:
        """Each collection's tests alone, in which the clusters' values are plain vectors."""
        tested: Any = self.tested
        owners = np.indices(tested.scores.shape)[1].repeat(tested.term_counts.ravel())
        return [
            Tested(*(a[:, number] for a in tested[:3]), *(a[owners == number] for a in tested[3:]))
            for number in range(tested.scores.shape[1])
        ]


def make_problem(
    order: Ints, starts: Ints, sizes: Ints, genes: Ints, collections: Sequence[Eligible], max_q: float
) -> Problem:
    """Clusters are as in `make_plan`. `genes` has each leaf's place in the background, or -1.

    There must be a cluster, and in each collection an eligible set.
    """
    keys, slots = np.unique(np.where(genes < 0, -1 - np.arange(len(genes)), genes), return_inverse=True)
    no_gene = len(collections[0].in_universe) - 1
    slot_genes = np.where(keys < 0, no_gene, keys).astype(np.int64)
    # A cluster's own score has no cutoff, but one that passes the cutoff is found with far fewer tails.
    cutoffs = np.unique([max_q, 1.0])
    plan, screen = make_plan(order, starts, sizes, slots), make_screen(collections, int(sizes.max()), cutoffs)
    return Problem(plan, arrange_sets(collections, screen), screen, slots, slot_genes, cutoffs)


def score(problem: Problem, work: Work) -> Scoring:
    plan, edits = problem.plan, problem.edits(problem.slot_genes)
    terms: list[int] = []

    def test(part: range) -> list[Tested]:
        pieces = []
        for piece in sweep(plan, problem.sets, problem.screen, edits, problem.cutoffs, work, part):
            terms.append(len(piece.sets))
            work.reserve(sum(terms) * _BYTES_PER_TERM, "the clusters' enriched sets", "Lower max_q.")
            pieces.append(piece)
        return pieces

    tested = joined([*chain(*work.each(test, _subtrees(plan), stage="Scoring clusters"))])
    return gene_scores(problem, edits, tested, np.ones(len(plan.sizes), bool))


def gene_scores(problem: Problem, edits: Edits, tested: Tested, counted: Bools) -> Scoring:
    """From the `counted` clusters alone."""
    plan, pruning = problem.plan, prune(problem.plan, tested, counted)
    leaves, clean = spread_terms(plan, problem.sets, edits, tested, counted)
    scores = np.zeros((1 + clean.shape[1], 2, len(problem.slots)))
    scores[1:, 0, leaves] = clean.T
    scores[1:, 1] = pruning.cwclean.T[:, plan.owners] * (plan.owners >= 0)
    scores[1:].max(axis=0, out=scores[0])
    return Scoring(scores, tested, pruning.pruned, pruning.modules)


def _subtrees(plan: Plan) -> list[range]:
    """Split the plan between topmost clusters."""
    ends = np.flatnonzero(plan.parents < 0) + 1
    last_of_block = np.diff(ends // _CLUSTERS_PER_BLOCK, append=-1) != 0
    return [range(start, stop) for start, stop in pairwise([0, *ends[last_of_block].tolist()])]
