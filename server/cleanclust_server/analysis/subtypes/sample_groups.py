"""Clustering samples into subtypes on the chosen genes."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from cleanclust.errors import NotApplicable
from cleanclust.notes import Note
from cleanclust_server.analysis.clustering.distances import Distances, Tile, upper_tiles
from cleanclust_server.analysis.clustering.kmeans import kmeans, number_by_size
from cleanclust_server.analysis.clustering.linkage import linkage
from cleanclust_server.analysis.clustering.tree import cut
from cleanclust_server.analysis.kernel import Floats, Ints
from cleanclust_server.analysis.subtypes.gap import choose_k, gap_table
from cleanclust_server.analysis.subtypes.rankings import unit_range
from cleanclust_server.analysis.subtypes.stable_k import Resampler, Stability
from cleanclust_server.analysis.work import SERIAL, Work

GroupRule = int | Literal["stable", "gap"]


@dataclass(frozen=True)
class Grouping:
    """Labels from 0, the largest group first, and -1 for an outlier. `tree` holds all but the outliers."""

    labels: Ints
    tree: Floats | None
    gap: pd.DataFrame | None
    stability: Stability | None
    notes: list[Note]


def sample_points(values: Floats, rows: Ints) -> Floats:
    """Samples x these rows of `values`, each scaled to 0..1. The order of `rows` makes no difference."""
    return np.ascontiguousarray(unit_range(values[np.sort(rows)]).T)


def group_samples(
    points: Floats,
    k: GroupRule,
    method: str,
    metric: str,
    gap_rule: str,
    seed: int,
    work: Work = SERIAL,
    *,
    stability: bool = False,
) -> Grouping:
    """Exactly k groups of the rows of `points`. "stable" always measures their `stability`."""
    splitter = _Splitter(points, method, metric, seed, work)
    resampler = Resampler(points, method, metric, seed, work)
    kept: Ints = np.arange(len(points))
    gap, measured, notes = None, None, []
    if k == "stable":
        kept, k, measured = resampler.choose(splitter.split)
        if k == 1:
            message = f"Method {method} finds no stable groups (k = 1). Give k to split the samples anyway"
            notes.append(Note("no_groups", message))
        if outliers := len(points) - len(kept):
            notes.append(Note("outliers", f"Outliers set aside, with no group: {outliers:,}"))
    elif not isinstance(k, int):
        gap = gap_table(points, method, metric, seed, work)
        k = choose_k(gap, gap_rule)
        if k == 1:
            message = "The gap statistic finds no groups (k = 1). Give k to split the samples anyway"
            notes.append(Note("gap_at_end", message))
        elif k == len(gap):
            message = f"The gap statistic chose k = {k}, the most that it tries: it found no clear number"
            notes.append(Note("gap_at_end", message))
    if k > len(points):
        raise NotApplicable(f"k: {len(points):,} samples cannot make {k:,} groups. Choose a smaller k.")
    labels = np.full(len(points), -1, np.int32)
    labels[kept] = splitter.split(kept, k)
    if stability and measured is None:
        measured = resampler.stability(k)
    return Grouping(labels, splitter.tree, gap, measured, notes)


class _Splitter:
    """Clusters a shrinking set of samples, and keeps their `tree` and groups until the set changes."""

    def __init__(self, points: Floats, method: str, metric: str, seed: int, work: Work) -> None:
        self._all, self._method, self._metric, self._seed, self._work = points, method, metric, seed, work
        self._points = points
        self._labels: dict[int, Ints] = {}
        self.tree: Floats | None = None

    def split(self, kept: Ints, k: int) -> Ints:
        if len(kept) < len(self._points):
            self._points, self._labels, self.tree = self._all[kept], {}, None
        if self._method == "kmeans":
            if k not in self._labels:
                self._labels[k] = kmeans(self._points, k, seed=self._seed, work=self._work).labels
            return self._labels[k]
        if self.tree is None:
            self.tree = linkage(self._points, self._metric, self._method, self._work)
        return number_by_size(cut(self.tree, k))


def group_means(values: Floats, labels: Ints) -> Floats:
    """Rows x groups: the mean over the columns of each group."""
    members = np.equal.outer(labels, np.arange(labels.max() + 1))
    return values @ members / members.sum(axis=0)


def within_ss(points: Floats, labels: Ints) -> float:
    """The sum of squared distances from the points to their groups' centres."""
    return float(((points - group_means(points.T, labels).T[labels]) ** 2).sum())


def silhouettes(points: Floats, labels: Ints, metric: str, work: Work = SERIAL) -> Floats:
    """Rousseeuw's width of each sample, from -1 to 1. It is 0 in a group of one, or with only one group."""
    sizes, samples = np.bincount(labels), np.arange(len(labels))
    if len(sizes) == 1:
        return np.zeros(len(labels))
    mean_to = np.zeros((len(labels), len(sizes)))
    blocks = upper_tiles(*points.shape)
    for parts in work.each(_distance_sums, blocks, Distances(points, metric), labels, stage="Silhouettes"):
        for rows, sums in parts:
            mean_to[rows] += sums / sizes
    own = mean_to[samples, labels] * sizes[labels] / np.maximum(sizes[labels] - 1, 1)
    mean_to[samples, labels] = np.inf
    nearest = mean_to.min(axis=1)
    larger = np.maximum(own, nearest)
    return np.divide(
        nearest - own, larger, out=np.zeros(len(labels)), where=(larger > 0) & (sizes[labels] > 1)
    )


def _distance_sums(distances: Distances, labels: Ints, tiles: list[Tile]) -> list[tuple[slice, Floats]]:
    """For the samples along each side of each tile, their summed distances to each group."""
    groups, parts = np.arange(labels.max() + 1), []
    for down, across in tiles:
        tile = distances(down, across)
        parts.append((down, tile @ np.equal.outer(labels[across], groups)))
        if down != across:
            parts.append((across, tile.T @ np.equal.outer(labels[down], groups)))
    return parts
