"""The running sum down a ranking: up at a set's genes by their share of its weight, and down at the rest."""

from typing import NamedTuple

import numpy as np

from cleanclust_server.analysis.kernel import Floats, Ints, kernel

# A set whose genes all have the value 0 then weighs them equally.
_LEAST_WEIGHT = 1e-12


class Ladder(NamedTuple):
    """Genes from the highest value down. Genes of one value are one step, so their order never matters."""

    weights: Floats
    above: Ints  # the genes with a higher value
    through: Ints  # the genes with this value or a higher one

    def mirrored(self) -> "Ladder":
        count = len(self.weights)
        return Ladder(self.weights[::-1].copy(), count - self.through[::-1], count - self.above[::-1])


def ladder_of(values: Floats) -> Ladder:
    """`values` descend. An infinite one weighs as much as the largest finite one."""
    sizes = np.abs(values)
    weights = np.clip(sizes / (sizes[np.isfinite(sizes)].max(initial=0) or 1), _LEAST_WEIGHT, 1)
    above, through = (np.searchsorted(-values, -values, side).astype(np.int32) for side in ("left", "right"))
    return Ladder(weights, above, through)


@kernel()
def walk(ladder: Ladder, members: Ints) -> tuple[float, float, int, int]:
    """The sum's height and depth for a set's ascending places, and its genes before and after them."""
    weights, above, through = ladder
    total = 0.0
    for gene in members:
        total += weights[gene]
    rise, fall = 1 / total, 1 / (len(weights) - len(members))
    held, height, depth, before, after = 0.0, 0.0, 0.0, 0, 0
    for i, gene in enumerate(members):
        low = (above[gene] - i) * fall - held * rise
        held += weights[gene]
        high = held * rise - (through[gene] - i - 1) * fall
        before = i + 1 if high > height else before
        after = len(members) - i if low > depth else after
        height, depth = max(height, high), max(depth, low)
    return height, depth, before, after


@kernel()
def _walk_each(ladder: Ladder, starts: Ints, members: Ints, scores: Floats, edges: Ints) -> None:
    for i in range(len(scores)):
        height, depth, before, after = walk(ladder, members[starts[i] : starts[i + 1]])
        scores[i] = height if height >= depth else -depth
        edges[i] = before if height >= depth else after


def enrichment_scores(ladder: Ladder, starts: Ints, members: Ints) -> tuple[Floats, Ints, Ints]:
    """Each set's score, and its leading edge as CSR starts and places, the most extreme gene first."""
    scores, edges = np.empty(len(starts) - 1), np.empty(len(starts) - 1, np.int64)
    _walk_each(ladder, starts.astype(np.int64), members.astype(np.uint32), scores, edges)
    edge_starts = np.append(0, edges.cumsum())
    sets = np.repeat(np.arange(len(scores)), edges)
    steps = np.arange(len(sets)) - edge_starts[sets]
    return (
        scores,
        edge_starts,
        members[np.where(scores[sets] < 0, starts[sets + 1] - 1 - steps, starts[sets] + steps)],
    )


def running_sum(ladder: Ladder, members: Ints) -> tuple[Ints, Floats]:
    """The corners of one set's sum: the genes passed, and the sum there."""
    count = len(ladder.weights)
    passed = np.unique(np.concatenate([[0, count], ladder.above[members], ladder.through[members]]))
    hits, held = np.searchsorted(members, passed), np.append(0, ladder.weights[members].cumsum())
    return passed, held[hits] / held[-1] - (passed - hits) / (count - len(members))
