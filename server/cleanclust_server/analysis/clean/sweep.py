"""Test every cluster against every eligible set."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from cleanclust_server.analysis.clean.lanes import LANES
from cleanclust_server.analysis.clean.plan import Plan
from cleanclust_server.analysis.clean.screen import Screen, candidates
from cleanclust_server.analysis.enrichment.eligible import Eligible
from cleanclust_server.analysis.enrichment.hypergeometric import INNER, LN10, adjusted_tails
from cleanclust_server.analysis.kernel import Bools, Floats, Ints, kernel
from cleanclust_server.analysis.work import Work

# The kernel returns after about this many tails, so that a cancellation is noticed.
_EFFORT = 500_000
_TERMS_AT_ONCE = 50_000


@dataclass(frozen=True)
class Tester:
    """A collection, ready to test the clusters of one plan."""

    eligible: Eligible
    screen: Screen


class Tested(NamedTuple):
    """What is known of each cluster, and its terms: the sets with q under the cutoff."""

    drawn: Ints  # genes in the universe
    scores: Floats  # the largest -log10 q
    term_counts: Ints
    sets: Ints  # of each cluster's terms in turn, as are the next three
    overlaps: Ints
    p_scores: Floats  # -log10 p
    q_scores: Floats


def sweep(
    plan: Plan, tester: Tester, genes: Ints, cutoffs: Floats, work: Work, part: range
) -> Iterator[Tested]:
    """Test the clusters in `part`, which is whole subtrees, with `genes` on the leaves, piece by piece.

    Terms are those under `cutoffs[0]`. A cluster with none tries each further cutoff for its score, and
    scores 0 if it passes none.
    """
    tests = len(tester.eligible.rows)
    stack = np.empty((len(genes).bit_length() + 1, tests + LANES), tester.screen.least.dtype)
    drawn = np.empty(len(stack), np.int64)
    by_cluster: list[Any] = [np.empty(len(part), kind) for kind in ("i4", "f8", "i4")]
    by_term: list[Any] = [np.empty(tests + _TERMS_AT_ONCE, kind) for kind in ("i4", "i4", "f8", "f8")]
    out = Tested(*by_cluster, *by_term)
    first = part.start
    while first < part.stop:
        work.check()
        done, terms = _sweep(
            plan, tester.eligible, tester.screen, genes, cutoffs, first, part.stop, stack, drawn, out
        )
        yield Tested(*(a[:done].copy() for a in by_cluster), *(a[:terms].copy() for a in by_term))
        first += done


def only(tested: Tested, chosen: Bools) -> Tested:
    """As if the other clusters had no score and no terms."""
    terms = np.repeat(chosen, tested.term_counts)
    by_term = tested.sets[terms], tested.overlaps[terms], tested.p_scores[terms], tested.q_scores[terms]
    return Tested(tested.drawn, tested.scores * chosen, tested.term_counts * chosen, *by_term)


def joined(pieces: list[Tested]) -> Tested:
    return pieces[0] if len(pieces) == 1 else Tested(*map(np.concatenate, zip(*pieces, strict=True)))


@kernel()
def _sweep(
    plan: Plan,
    eligible: Eligible,
    screen: Screen,
    genes: Ints,
    cutoffs: Floats,
    first: int,
    stop: int,
    stack: Ints,
    stacked_drawn: Ints,
    out: Tested,
) -> tuple[int, int]:
    """Go on from cluster `first` for a while. Returns how many clusters and terms were written to `out`."""
    tests = len(eligible.rows)
    found, sizes, overlaps = np.empty(tests, np.int64), np.empty(tests, np.int64), np.empty(tests, np.int64)
    done = terms = effort = 0
    while first + done < stop and terms + tests <= len(out.sets) and effort < _EFFORT:
        drawn = _count(plan, eligible, genes, first + done, stack, stacked_drawn)
        counts = stack[plan.depths[first + done]]
        best, before = 0.0, terms
        for attempt in range(len(cutoffs)):
            count = candidates(screen, counts, drawn, tests, cutoffs[attempt], found)
            effort += count + len(screen.block_starts) // 8
            if count == 0:
                continue
            for i in range(count):
                sizes[i], overlaps[i] = eligible.sizes[found[i]], counts[found[i]]
            log_p, log_q = adjusted_tails(
                eligible.factorials,
                eligible.universe,
                drawn,
                sizes[:count],
                overlaps[:count],
                tests,
                cutoffs[attempt],
            )
            for i in range(count):
                if log_q[i] < 0:
                    best = max(best, -log_q[i] / LN10)
                    if attempt == 0:
                        out.sets[terms], out.overlaps[terms] = found[i], overlaps[i]
                        out.p_scores[terms], out.q_scores[terms] = -log_p[i] / LN10, -log_q[i] / LN10
                        terms += 1
            if best > 0:
                break
        out.drawn[done], out.scores[done], out.term_counts[done] = drawn, best, terms - before
        done += 1
    return done, terms


@kernel(**INNER)
def _count(plan: Plan, eligible: Eligible, genes: Ints, cluster: int, stack: Ints, drawn: Ints) -> int:
    """Leave the cluster's overlaps in its row of the stack. Returns its number of genes in the universe."""
    depth, starts, sets = plan.depths[cluster], eligible.starts, eligible.sets
    counts = stack[depth]
    if plan.children[cluster] == 0:
        drawn[depth] = 0
        for i in range(len(counts)):
            counts[i] = 0
    elif plan.children[cluster] == 2:
        drawn[depth] += drawn[depth + 1]
        other = stack[depth + 1]
        for i in range(len(counts)):
            counts[i] += other[i]
    for edit in range(plan.edit_starts[cluster], plan.edit_starts[cluster + 1]):
        gene, sign = genes[plan.edit_leaves[edit]], plan.edit_signs[edit]
        drawn[depth] += sign * eligible.in_universe[gene]
        for j in range(starts[gene], starts[gene + 1]):
            counts[sets[j]] += sign
    return drawn[depth]
