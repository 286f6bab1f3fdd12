"""A first look at samples: their principal components, nearest neighbours, outliers and near copies."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh

from cleanclust_server.analysis.expression.preparation import expressed_rows, fill_missing, usable_rows
from cleanclust_server.analysis.kernel import Bools, Floats, Ints
from cleanclust_server.analysis.work import Work, spans

_BLOCK_CELLS = 1 << 20
_DIRECTIONS = 64
_CANDIDATES = 10
_ROWS_TO_TELL = 50


class Components(NamedTuple):
    """`loadings` is rows x components, and `shares` are of the total variance, largest first."""

    loadings: Floats
    shares: Floats


class Neighbours(NamedTuple):
    """Samples x their nearest others, best correlated first. `distances` are root mean square differences."""

    samples: Ints
    correlations: Floats
    distances: Floats


def most_variable(values: Floats, top: int, floor: float | None, work: Work) -> Ints:
    """Of the rows that vary, are at most half missing and are not barely expressed."""
    blocks = spans(len(values), max(1, _BLOCK_CELLS // values.shape[1]))
    spread = np.concatenate(work.map(_spread, blocks, values, floor, stage="Ranking genes"))
    return np.sort(np.argsort(-spread, kind="stable")[: min(top, np.count_nonzero(spread))])


def _spread(values: Floats, floor: float | None, rows: range) -> Floats:
    block, spread = values[rows.start : rows.stop], np.zeros(len(rows))
    kept = usable_rows(block, np.array(rows))[0]
    if floor:
        kept = np.intersect1d(kept, expressed_rows(block, np.array(rows), floor)[0])
    spread[kept] = fill_missing(block[kept], kept)[0].std(axis=1)
    return spread


def principal_components(values: Floats, work: Work) -> Components:
    """Of rows that are centred but not scaled. A component's largest loading is positive."""
    centred = values - values.mean(axis=1, keepdims=True)
    narrow = centred if len(centred) <= centred.shape[1] else centred.T
    blocks = [narrow[:, block.start : block.stop] for block in spans(narrow.shape[1], 1000)]
    products = np.zeros((len(narrow), len(narrow)))
    for part in work.each(lambda block: block @ block.T, blocks, stage="Finding components"):
        products += part
    variances, vectors = eigh(products, subset_by_index=[max(0, len(narrow) - _DIRECTIONS), len(narrow) - 1])
    real = np.flatnonzero(variances > 1e-10 * variances[-1])[::-1]
    loadings = (
        vectors[:, real] if narrow is centred else centred @ vectors[:, real] / np.sqrt(variances[real])
    )
    signs = np.sign(loadings[np.abs(loadings).argmax(axis=0), np.arange(len(real))])
    return Components(loadings * signs, variances[real] / np.trace(products))


def scores_on(values: Floats, loadings: Floats) -> Floats:
    """Samples x components."""
    scores = values.T @ loadings
    return np.asarray(scores - scores.mean(axis=0))


def nearest_neighbours(values: Floats, loadings: Floats, work: Work) -> Neighbours:
    """Candidates are found along the `loadings`, which is cheap, and then compared over all the rows."""
    means = values.mean(axis=0)
    units = np.subtract(values.T, means[:, None], order="C")
    lengths = np.sqrt(np.einsum("ij,ij->i", units, units))
    units /= np.maximum(lengths, 1e-300)[:, None]
    places = scores_on(units.T, loadings).astype(np.float32)
    blocks = spans(len(units), 128)
    parts = work.map(_nearest, blocks, units, places, (places**2).sum(axis=1), stage="Comparing samples")
    samples, r = map(np.concatenate, zip(*parts, strict=True))
    own, other = lengths[:, None], lengths[samples]
    squares = ((own - other) ** 2 + 2 * own * other * (1 - r)) / len(values)
    return Neighbours(samples, r, np.sqrt(squares + (means[:, None] - means[samples]) ** 2))


def _nearest(units: Floats, places: Floats, squares: Floats, block: range) -> tuple[Ints, Floats]:
    apart = squares - 2 * places[block] @ places.T
    apart[np.arange(len(block)), block] = np.inf
    count = min(_CANDIDATES, len(units) - 1)
    candidates = np.argpartition(apart, count - 1, axis=1)[:, :count]
    r = np.array([units[others] @ units[own] for own, others in zip(block, candidates, strict=True)])
    order = np.argsort(-r, axis=1, kind="stable")
    return np.take_along_axis(candidates, order, 1), np.take_along_axis(r, order, 1).clip(-1, 1)


def near_copies(neighbours: Neighbours, rows: int) -> Bools:
    """Which neighbours are far nearer than samples usually are, and than the sample's other neighbours."""
    if rows < _ROWS_TO_TELL:  # Among a few rows, one neighbour can stand out by chance.
        return neighbours.distances < 1e-6
    apart = 1 - neighbours.correlations
    fourth = apart[:, :4][:, -1:]
    copies = (apart < 1e-6) | ((apart < 0.2 * np.median(apart[:, 0])) & (apart < fourth / 3))
    if len(apart) >= 20:  # Where most samples have a copy, the usual distance is itself a copy's.
        copies[:, 0] |= apart[:, 0] < 0.05 * apart[:, 1]
    return np.asarray(copies)


def outliers(neighbours: Neighbours, copies: Bools) -> tuple[Floats, Bools]:
    """Each sample's distance to its nearest few, over the median of those, and whether it stands out.

    So a small subtype, whose samples are near each other, is no outlier.
    """
    few = int(np.clip(len(copies) // 10, 1, 3))
    distances = np.where(copies, neighbours.distances.max(axis=1, keepdims=True), neighbours.distances)
    logs = np.log(np.maximum(np.sort(distances, axis=1)[:, :few].mean(axis=1), 1e-12))
    logs -= np.median(logs)
    return np.exp(logs), logs > max(np.log(1.5), 3.5 * 1.4826 * float(np.median(np.abs(logs))))
