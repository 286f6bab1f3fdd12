"""How coherent one set of gene scores is, and how well two agree."""

from collections.abc import Callable, Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from cleanclust_server.analysis.clustering.distances import Tile, upper_tiles
from cleanclust_server.analysis.kernel import VECTORISED, Bools, Floats, Ints, kernel
from cleanclust_server.analysis.work import Work

# Gives the distances between two runs of genes.
TileSource = Callable[[slice, slice], Floats]


class Overlap(NamedTuple):
    """The 2 x 2 table of two calls on the same genes, and its sample odds ratio."""

    both: int
    only_a: int
    only_b: int
    neither: int
    odds_ratio: float


def coherence_curve(scores: Floats) -> tuple[Floats, Ints]:
    """Each distinct positive score, ascending, and the number of genes at or above it.

    The area under these steps is the sum of the scores.
    """
    levels, counts = np.unique(scores[scores > 0], return_counts=True)
    return levels, counts[::-1].cumsum()[::-1]


def correlation(a: Floats, b: Floats) -> float:
    """Pearson's r, or NaN where either side is constant."""
    if len(a) < 2 or np.ptp(a) == 0 or np.ptp(b) == 0:
        return np.nan
    return float(np.corrcoef(a, b)[0, 1])


def overlap(a: Bools, b: Bools) -> Overlap:
    """Cross two calls. There is no p: the genes of a cluster are called together, not independently."""
    both, only_a, only_b, neither = (int(cell.sum()) for cell in (a & b, a & ~b, ~a & b, ~a & ~b))
    return Overlap(both, only_a, only_b, neither, odds_ratio(a, b))


def odds_ratio(a: Bools | Floats, b: Bools | Floats) -> float:
    """Of two calls, or of the table expected where each gene is called independently with these chances."""
    a, b = a.astype(np.float64), b.astype(np.float64)
    with np.errstate(divide="ignore", invalid="ignore"):
        return float((a @ b) * ((1 - a) @ (1 - b)) / ((a @ (1 - b)) * ((1 - a) @ b)))


def distance_correlations(sources: Sequence[TileSource], genes: int, depth: int, work: Work) -> Floats:
    """The correlation matrix of several distances over all pairs of the same genes, in constant memory.

    `depth` is the number of products that one pair costs, summed over the sources.
    """
    # Any typical distance as the origin keeps the sums of squares from cancelling.
    origin = np.array([source(slice(0, 1), slice(1, 2))[0, 0] for source in sources])
    blocks = upper_tiles(genes, depth)
    parts = work.map(_moments, blocks, sources, origin, stage="Correlating similarities")
    products, sums = sum(part[0] for part in parts), sum(part[1] for part in parts)
    covariance = products - np.outer(sums, sums) / (genes * (genes - 1) / 2)
    with np.errstate(divide="ignore", invalid="ignore"):
        deviation = np.sqrt(np.diag(covariance))
        return np.clip(covariance / np.outer(deviation, deviation), -1, 1)


def _moments(sources: Sequence[TileSource], origin: Floats, tiles: list[Tile]) -> tuple[Floats, Floats]:
    products, sums = np.zeros((len(sources), len(sources))), np.zeros(len(sources))
    for down, across in tiles:
        layers = [source(down, across) for source in sources]
        if down == across:
            layers = [layer[np.triu_indices(len(layer), 1)] for layer in layers]
        cells = [np.ascontiguousarray(layer, np.float64).ravel() for layer in layers]
        for a, b in combinations_with_replacement(range(len(cells)), 2):
            product, total = _shifted_sums(cells[a], origin[a], cells[b], origin[b])
            products[a, b] = products[b, a] = products[a, b] + product
            sums[a] += total * (a == b)
    return products, sums


@kernel(fastmath=VECTORISED)
def _shifted_sums(a: Floats, a_origin: float, b: Floats, b_origin: float) -> tuple[float, float]:
    """The sum of a * b and the sum of a, with each measured from its origin."""
    product = total = 0.0
    for i in range(len(a)):
        product += (a[i] - a_origin) * (b[i] - b_origin)
        total += a[i] - a_origin
    return product, total
