"""k-means with Hartigan's moves, for samples and for genes.

Few points are clustered on their Gram matrix, where the width of the data costs nothing. Many points are
clustered on centres: a matrix product names each point's rival group, and exact moves follow.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from cleanclust.errors import InvalidInput, NotApplicable
from cleanclust_server.analysis.clustering import hartigan
from cleanclust_server.analysis.kernel import Floats, Ints
from cleanclust_server.analysis.work import SERIAL, Work, block_rng, spans

MOST_ON_GRAM = 1500
SEED_POOL = 1000
POINTS_PER_PRODUCT = 1024
PASSES_PER_ROUND = 8


@dataclass(frozen=True)
class Partition:
    """`labels` run from 0 (the largest group) to k - 1; `within_ss` sums squared distances to the centres."""

    labels: Ints
    within_ss: float


def kmeans(points: Floats, k: int, *, starts: int = 25, seed: int = 0, work: Work = SERIAL) -> Partition:
    """The best of `starts` partitions of the rows of `points` into k groups, none of them empty."""
    return kmeans_each(points, [k], starts=starts, seed=seed, work=work)[0]


def kmeans_each(
    points: Floats, ks: Sequence[int], *, starts: int, seed: int = 0, work: Work = SERIAL
) -> list[Partition]:
    """`kmeans` for each k, sharing the preparation."""
    _check(points, ks, starts)
    centred = np.subtract(points, points.mean(axis=0, dtype=np.float64), order="C")
    count = len(centred)
    if count <= MOST_ON_GRAM:
        gram = centred @ centred.T
        batch = max(1, 20_000_000 // count**2)
        blocks = [(k, span) for k in ks for span in spans(starts, batch)]
        found = work.each(_starts_on_gram, blocks, gram, seed, stage="k-means")
    else:
        cloud = _Cloud.of(centred)
        blocks = [(k, span) for k in ks for span in spans(starts, 1)]
        found = work.each(_start_on_centres, blocks, cloud, seed, work.check, stage="k-means")
    best: dict[int, Partition] = {}
    for (k, _), partition in zip(blocks, found, strict=True):
        if k not in best or partition.within_ss < best[k].within_ss:
            best[k] = partition
    return [best[k] for k in ks]


def labels_on_gram(gram: Floats, k: int, starts: int, rng: np.random.Generator) -> tuple[Ints, float]:
    """The groups, in no order, and sum of squares of the points whose inner products are `gram` (float64)."""
    return hartigan.best_on_gram(gram, rng.random((starts, k, _trials(k))))


def kmeans_gram(gram: Floats, k: int, starts: int, rng: np.random.Generator) -> Partition:
    """`kmeans` of the points whose inner products are `gram` (float64), for 1 <= k <= len(gram)."""
    labels, within_ss = labels_on_gram(gram, k, starts, rng)
    return Partition(number_by_size(labels), within_ss)


def number_by_size(labels: Ints) -> Ints:
    """Renumber groups from 0, the largest first, and equal sizes by their first member."""
    _, first, groups, sizes = np.unique(labels, return_index=True, return_inverse=True, return_counts=True)
    return np.argsort(np.lexsort((first, -sizes))).astype(np.int32)[groups]


def distinct_rows(points: Floats, most: int) -> int:
    """The number of different rows, counted no further than `most`."""
    seen = set()
    for row in points:
        seen.add((row + 0.0).tobytes())  # adding 0 turns -0.0 into 0.0
        if len(seen) >= most:
            break
    return len(seen)


def _check(points: Floats, ks: Sequence[int], starts: int) -> None:
    if min(ks) < 1:
        raise InvalidInput(f"k: {min(ks)} is not at least 1")
    if starts < 1:
        raise InvalidInput(f"starts: {starts} is not at least 1")
    if (distinct := distinct_rows(points, max(ks))) < max(ks):
        raise NotApplicable(
            f"k-means cannot make {max(ks):,} groups of {distinct:,} distinct profiles: choose a smaller k"
        )


def _trials(k: int) -> int:
    return 2 + int(np.log(k))


def _starts_on_gram(gram: Floats, seed: int, block: tuple[int, range]) -> Partition:
    k, starts = block
    return kmeans_gram(gram, k, len(starts), block_rng(seed, k, starts.start))


@dataclass(frozen=True)
class _Cloud:
    """Centred points. A row of `lifted` is (x, |x|^2, 1), so one product gives weighted squared distances."""

    exact: Floats
    total_ss: float
    points: Floats
    lifted: Floats

    @classmethod
    def of(cls, centred: Floats) -> "_Cloud":
        norms = np.einsum("ij,ij->i", centred, centred)
        unit = norms.mean() or 1.0  # keeps single precision in range, whatever the data's scale
        points = (centred / np.sqrt(unit)).astype(np.float32)
        lifted = np.column_stack([points, norms / unit, np.ones(len(points))]).astype(np.float32)
        return cls(centred, float(norms.sum()), points, lifted)

    def rivals(self, centres: Floats, weights: Floats, labels: Ints) -> Ints:
        """For each point, the group other than `labels` with the least weighted squared distance."""
        lifted = np.column_stack([-2 * centres, np.ones(len(centres)), (centres**2).sum(axis=1)])
        lifted = (lifted * weights[:, None]).astype(np.float32)
        rivals = np.zeros(len(labels), np.int32)
        lowest = np.empty(POINTS_PER_PRODUCT, np.float32)
        for start in range(0, len(labels), POINTS_PER_PRODUCT):
            rows = slice(start, start + POINTS_PER_PRODUCT)
            hartigan.find_rivals(lifted @ self.lifted[rows].T, labels[rows], rivals[rows], lowest)
        return rivals

    def seeds(self, k: int, rng: np.random.Generator) -> Ints:
        """k-means++ on a pool that favours far points, so that a small, distant group is not missed."""
        count = len(self.points)
        chances = self.lifted[:, -2] + 1.0
        pool = np.argsort(rng.exponential(size=count) / chances)[: max(SEED_POOL, 2 * k)]
        chosen = self.points[pool].astype(np.float64)
        return pool[hartigan.choose_seeds(chosen @ chosen.T, rng.random((k, _trials(k))))]


def _start_on_centres(
    cloud: _Cloud, seed: int, check: Callable[[], None], block: tuple[int, range]
) -> Partition:
    k, starts = block
    seeds = cloud.seeds(k, block_rng(seed, k, starts.start))
    labels = cloud.rivals(cloud.points[seeds], np.ones(k), np.full(len(cloud.points), -1, np.int32))
    labels[seeds] = np.arange(k)
    sums = hartigan.group_sums(cloud.points, labels, k)
    sizes = np.bincount(labels).astype(np.float64)
    centres = (sums / sizes[:, None]).astype(np.float32)
    for _ in range(hartigan.MOST_PASSES if k > 1 else 0):
        check()
        rivals = cloud.rivals(centres, sizes / (sizes + 1), labels)
        if not hartigan.move_to_rivals(cloud.points, labels, rivals, sums, sizes, centres, PASSES_PER_ROUND):
            break
    between_ss = (hartigan.group_sums(cloud.exact, labels, k) ** 2).sum(axis=1) @ (1 / sizes)
    return Partition(number_by_size(labels), max(cloud.total_ss - float(between_ss), 0.0))
