"""Each cluster's overlaps with the sets, from those of its children."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cleanclust_server.analysis.clean.plan import Plan
from cleanclust_server.analysis.clean.screen import Screen
from cleanclust_server.analysis.enrichment.eligible import Eligible
from cleanclust_server.analysis.kernel import INNER, Floats, Ints, kernel
from cleanclust_server.analysis.lanes import LANES, copy_lanes


class Sets(NamedTuple):
    """All collections, by their places in a row of counts. See `Screen`."""

    universes: Ints  # each collection's number of genes
    factorials: Floats
    sizes: Ints  # collections x sets
    place_of: Ints  # collections x sets
    collection_at: Ints  # by place
    starts: Ints  # gene g counts at places[starts[g] : starts[g + 1]]
    places: Ints  # padded


class Edits(NamedTuple):
    """A plan's edits, with certain genes on the leaves, as the places among the counts that they change.

    They lie end to end, so that a cluster is counted in one loop and not in one for each gene and
    collection: the processor cannot foresee where such a loop ends, and that would be half of the time.
    """

    places: Ints
    ends: Ints  # the edits before number i change places[: ends[i]]


def arrange_sets(collections: Sequence[Eligible], screen: Screen) -> Sets:
    firsts, numbers = LANES * screen.tier_starts[screen.first_tiers], np.arange(len(collections))
    sizes = np.zeros((len(collections), screen.tests.max()), np.int64)
    place_of: Ints = np.zeros(sizes.shape, np.uint16 if firsts[-1] + len(collections) <= 2**16 else np.uint32)
    starts = np.sum(
        [e.starts + np.append(0, e.in_universe.cumsum()).astype(np.uint64) for e in collections], 0
    )
    places, cursors = np.zeros(int(starts[-1]) + 2 * LANES, place_of.dtype), starts.copy()
    for number, (eligible, tests) in enumerate(zip(collections, screen.tests, strict=True)):
        first, stop = firsts[number : number + 2]
        sizes[number, :tests] = eligible.sizes
        place_of[number, :tests] = first + np.argsort(screen.set_at[first:stop])[:tests]
        _append(eligible, place_of[number], firsts[-1] + number, cursors, places)
    return Sets(
        np.array([eligible.universe for eligible in collections]),
        max((eligible.factorials for eligible in collections), key=len),
        sizes,
        place_of,
        np.append(numbers.repeat(np.diff(firsts)), numbers),
        starts,
        places,
    )


@kernel()
def _append(eligible: Eligible, place_of: Ints, universe_place: int, cursors: Ints, places: Ints) -> None:
    for gene, in_universe in enumerate(eligible.in_universe):
        for j in range(eligible.starts[gene], eligible.starts[gene + 1]):
            places[cursors[gene]] = place_of[eligible.sets[j]]
            cursors[gene] += np.uint64(1)
        if in_universe:
            places[cursors[gene]] = universe_place
            cursors[gene] += np.uint64(1)


def make_edits(sets: Sets, genes: Ints) -> Edits:
    """`genes` has the gene of each of a plan's edits."""
    return Edits(*_gather(sets.starts, sets.places, genes))


@kernel()
def _gather(starts: Ints, places: Ints, genes: Ints) -> tuple[Ints, Ints]:
    ends, end = np.zeros(len(genes) + 1, np.uint64), np.uint64(0)
    for i, gene in enumerate(genes):
        end += starts[gene + 1] - starts[gene]
        ends[i + 1] = end
    joined = np.empty(np.int64(end) + 2 * LANES, places.dtype)
    for i, gene in enumerate(genes):
        start, place = np.int64(starts[gene]), np.int64(ends[i])
        # What is copied past a gene's end is overwritten by the next.
        copy_lanes(places, start, joined, place)
        copy_lanes(places, start + LANES, joined, place + LANES)
        for done in range(2 * LANES, np.int64(ends[i + 1]) - place, LANES):
            copy_lanes(places, start + done, joined, place + done)
    return joined, ends


@kernel(**INNER)
def count_overlaps(plan: Plan, edits: Edits, cluster: int, stack: Ints) -> None:
    """Leave the cluster's counts in its row of the stack."""
    depth = plan.depths[cluster]
    counts = stack[depth]
    if plan.children[cluster] == 0:
        for i in range(len(counts)):
            counts[i] = 0
    elif plan.children[cluster] == 2:
        other = stack[depth + 1]
        for i in range(len(counts)):
            counts[i] += other[i]
    first, stop = plan.edit_starts[cluster], plan.edit_starts[cluster + 1]
    out = plan.removal_starts[cluster]
    for j in range(edits.ends[first], edits.ends[out]):
        counts[edits.places[j]] += 1
    for j in range(edits.ends[out], edits.ends[stop]):
        counts[edits.places[j]] -= 1
