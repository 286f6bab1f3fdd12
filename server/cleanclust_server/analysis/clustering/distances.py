"""Distances between the rows of a matrix."""

from itertools import combinations_with_replacement

import numpy as np

from cleanclust.errors import NotApplicable
from cleanclust_server.analysis.expression.preparation import row_blocks, to_unit_length
from cleanclust_server.analysis.expression.ranks import tied_ranks
from cleanclust_server.analysis.kernel import VECTORISED, Floats, kernel
from cleanclust_server.analysis.work import SERIAL, Work, spans

CORRELATIONS = ("pearson", "spearman")

Tile = tuple[slice, slice]

_TILE = 256
_BLOCK_PRODUCTS = 2**29


def unit_rows(points: Floats, metric: str, work: Work = SERIAL, out: Floats | None = None) -> Floats:
    """Rows of length 1 whose dot products are the Pearson or Spearman correlations of `points`."""
    rows = np.empty(points.shape) if out is None else out

    def fill(span: range) -> int:
        block = slice(span.start, span.stop)
        rows[block] = points[block] if metric == "pearson" else tied_ranks(points[block])
        return to_unit_length(rows[block])

    if flat := sum(work.map(fill, row_blocks(*points.shape))):
        raise NotApplicable(
            f"{flat:,} of the {len(points):,} profiles to cluster are constant, so they have no "
            f"{metric} correlation. Use the euclidean metric, or more genes."
        )
    return rows


class Distances:
    """The distances between rows, a tile at a time. That of a correlation r is 1 - r."""

    def __init__(self, points: Floats, metric: str) -> None:
        if metric in CORRELATIONS:
            points = unit_rows(points, metric)
        elif metric == "euclidean":
            points = points - points.mean(axis=0)
        self._metric = metric
        self._points = np.ascontiguousarray(points, np.float64)
        self._norms = np.einsum("ij,ij->i", self._points, self._points)

    def __call__(self, down: slice, across: slice) -> Floats:
        points = self._points
        if self._metric == "manhattan":
            return _manhattan(points[down], np.ascontiguousarray(points[across].T))
        tile = points[down] @ points[across].T
        _from_products(tile, points, self._norms, down.start, across.start, self._metric == "euclidean")
        return tile


def upper_tiles(count: int, depth: int) -> list[list[Tile]]:
    """Cache-sized tiles that cover the upper triangle, in blocks of work. A cell costs `depth` products."""
    edges = [slice(span.start, span.stop) for span in spans(count, _TILE)]
    tiles = list(combinations_with_replacement(edges, 2))
    step = max(1, _BLOCK_PRODUCTS // (_TILE * _TILE * max(depth, 64)))
    return [tiles[first : first + step] for first in range(0, len(tiles), step)]


def distance_matrix(points: Floats, metric: str, work: Work = SERIAL) -> Floats:
    """All distances, n x n."""
    count, width = points.shape
    work.reserve(
        8 * count * count,
        f"the distances between {count:,} rows",
        "Cluster fewer genes (top=), or use a tree that needs no distance matrix: average linkage on "
        "pearson or spearman, or ward on euclidean.",
    )
    distances = Distances(points, metric)
    if count <= _TILE:
        return distances(slice(0, count), slice(0, count))
    square = np.empty((count, count))
    work.map(_fill, upper_tiles(count, width), square, distances, stage="Measuring distances")
    return square


@kernel(fastmath=VECTORISED)
def squared_distance(points: Floats, a: int, b: int) -> float:
    """The squared Euclidean distance of two rows, free of the cancellation in a dot product."""
    total = 0.0
    for column in range(points.shape[1]):
        gap = points[a, column] - points[b, column]
        total += gap * gap
    return total


def _fill(square: Floats, distances: Distances, tiles: list[Tile]) -> None:
    for down, across in tiles:
        square[down, across] = tile = distances(down, across)
        if down != across:
            square[across, down] = tile.T


@kernel()
def _from_products(tile: Floats, points: Floats, norms: Floats, top: int, left: int, root: bool) -> None:
    """Turn dot products into distances: Euclidean with `root`, else half its square, which is 1 - r."""
    others = norms[left : left + tile.shape[1]]
    for i in range(tile.shape[0]):
        row, own = tile[i], norms[top + i]
        close = 0
        for j in range(len(row)):
            row[j] = own + others[j] - 2 * row[j]
            close += row[j] < 1e-4 * own
        if close:
            # The difference of two nearly equal numbers has lost its digits.
            for j in range(len(row)):
                if row[j] < 1e-4 * own:
                    row[j] = squared_distance(points, top + i, left + j)
        for j in range(len(row)):
            row[j] = np.sqrt(row[j]) if root else row[j] / 2


@kernel()
def _manhattan(rows: Floats, columns: Floats) -> Floats:
    tile = np.zeros((len(rows), columns.shape[1]), np.float64)
    width = rows.shape[1]
    for i in range(len(rows)):
        total = tile[i]
        # Four terms to each load and store of the total, added in their plain order.
        for k in range(0, width - 3, 4):
            a, b, c, d = rows[i, k], rows[i, k + 1], rows[i, k + 2], rows[i, k + 3]
            p, q, r, s = columns[k], columns[k + 1], columns[k + 2], columns[k + 3]
            for j in range(len(total)):
                total[j] = total[j] + abs(a - p[j]) + abs(b - q[j]) + abs(c - r[j]) + abs(d - s[j])
        for k in range(width - width % 4, width):
            for j in range(len(total)):
                total[j] += abs(rows[i, k] - columns[k, j])
    return tile
