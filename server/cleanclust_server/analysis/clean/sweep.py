"""Test every cluster against every eligible set."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from cleanclust_server.analysis.clean.counting import Edits, Sets, count_overlaps
from cleanclust_server.analysis.clean.plan import Plan
from cleanclust_server.analysis.clean.screen import Screen, candidates, level_reached
from cleanclust_server.analysis.enrichment.hypergeometric import LN10, adjusted_tails
from cleanclust_server.analysis.kernel import INNER, Floats, Ints, kernel
from cleanclust_server.analysis.lanes import LANES, aligned_rows
from cleanclust_server.analysis.work import Work

# The kernel returns after about this many tails, so that a cancellation is noticed.
_EFFORT = 500_000
_TERMS_AT_ONCE = 50_000
_MOST_IN_BYTES = 255


class Tested(NamedTuple):
    """What is known of each cluster in each collection, and its terms: the sets with q under the cutoff."""

    drawn: Ints  # genes in the universe: clusters x collections, as are the next two
    scores: Floats  # the largest -log10 q
    term_counts: Ints
    sets: Ints  # of each cluster's terms in turn, collection by collection, as are the next three
    overlaps: Ints
    p_scores: Floats  # -log10 p
    q_scores: Floats


class _Room(NamedTuple):
    """The kernel's working space."""

    wide: Ints  # counts by depth
    narrow: Ints  # most clusters' fit in bytes, of which a vector adds and screens twice as many
    marks: Ints
    overlap_of: Ints  # by set
    found: Ints  # by candidate, as are the rest
    sizes: Ints
    overlaps: Ints
    log_p: Floats
    log_q: Floats


def sweep(
    plan: Plan, sets: Sets, screen: Screen, edits: Edits, cutoffs: Floats, work: Work, part: range
) -> Iterator[Tested]:
    """Test the clusters in `part`, which is whole subtrees, piece by piece.

    `cutoffs` are the first of the screen's, or all. Terms are those under `cutoffs[0]`. A cluster with none
    tries each further cutoff for its score, and scores 0 if it passes none.
    """
    depth, width = len(edits.ends).bit_length() + 1, -(-len(sets.collection_at) // LANES) * LANES
    wide, narrow = (aligned_rows(depth, width, kind) for kind in (screen.least.dtype, np.uint8))
    marks = np.zeros(width // LANES, np.int64)
    room = _Room(wide, narrow, marks, *np.empty((4, width), np.int64), *np.empty((2, width)))
    by_cluster: list[Any] = [np.empty((len(part), len(sets.sizes)), kind) for kind in ("i4", "f8", "i4")]
    by_term: list[Any] = [np.empty(width + _TERMS_AT_ONCE, kind) for kind in ("i4", "i4", "f8", "f8")]
    out = Tested(*by_cluster, *by_term)
    first = part.start
    while first < part.stop:
        work.check()
        done, terms = _sweep(plan, sets, screen, edits, cutoffs, first, part.stop, room, out)
        yield Tested(*(a[:done].copy() for a in by_cluster), *(a[:terms].copy() for a in by_term))
        first += done


def joined(pieces: list[Tested]) -> Tested:
    return pieces[0] if len(pieces) == 1 else Tested(*map(np.concatenate, zip(*pieces, strict=True)))


@kernel(**INNER)
def _sweep(
    plan: Plan,
    sets: Sets,
    screen: Screen,
    edits: Edits,
    cutoffs: Floats,
    first: int,
    stop: int,
    room: _Room,
    out: Tested,
) -> tuple[int, int]:
    """Go on from cluster `first` for a while. Returns how many clusters and terms were written to `out`."""
    done = terms = effort = 0
    while first + done < stop and terms + len(room.found) <= len(out.sets) and effort < _EFFORT:
        cluster = first + done
        _count(plan, edits, cluster, room.wide, room.narrow)
        effort += len(room.marks) // 8
        wide, narrow = room.wide[plan.depths[cluster]], room.narrow[plan.depths[cluster]]
        small = plan.sizes[cluster] <= _MOST_IN_BYTES
        for collection in range(len(sets.sizes)):
            best, before, place = 0.0, terms, len(screen.set_at) + collection
            drawn: Any = np.int64(narrow[place] if small else wide[place])
            for attempt in range(len(cutoffs)):
                if small:
                    count = _screen(screen, screen.least_bytes, narrow, collection, drawn, attempt, room)
                else:
                    count = _screen(screen, screen.least, wide, collection, drawn, attempt, room)
                if count == 0:
                    continue
                effort += count
                found, overlaps, sizes = room.found[:count], room.overlaps[:count], room.sizes[:count]
                for i in range(count):
                    sizes[i], overlaps[i] = sets.sizes[collection, found[i]], room.overlap_of[found[i]]
                log_p, log_q = room.log_p, room.log_q
                universe, tests = sets.universes[collection], screen.tests[collection]
                adjusted_tails(
                    sets.factorials, universe, drawn, sizes, overlaps, tests, cutoffs[attempt], log_p, log_q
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
            at = done, collection
            out.drawn[at], out.scores[at], out.term_counts[at] = drawn, best, terms - before
        done += 1
    return done, terms


@kernel(**INNER)
def _count(plan: Plan, edits: Edits, cluster: int, wide: Ints, narrow: Ints) -> None:
    if plan.sizes[cluster] > _MOST_IN_BYTES:
        count_overlaps(plan, edits, cluster, wide)
        return
    count_overlaps(plan, edits, cluster, narrow)
    if plan.sizes[plan.parents[cluster]] > _MOST_IN_BYTES:
        source, target = narrow[plan.depths[cluster]], wide[plan.depths[cluster]]
        for i in range(len(target)):
            target[i] = source[i]


@kernel(**INNER)
def _screen(
    screen: Screen, table: Ints, counts: Ints, collection: int, drawn: int, attempt: int, room: _Room
) -> int:
    least = table[screen.buckets[drawn]]
    level = level_reached(screen, least, counts, collection, screen.levels[attempt, collection])
    if level < 0:
        return 0
    return candidates(screen, least[level], counts, collection, room.marks, room.found, room.overlap_of)
