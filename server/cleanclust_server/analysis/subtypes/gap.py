"""The gap statistic (Tibshirani, Walther and Hastie 2001), with the definitions of R's `clusGap`."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cleanclust.errors import NotApplicable
from cleanclust_server.analysis.clustering.distances import distance_matrix
from cleanclust_server.analysis.clustering.kmeans import distinct_rows, kmeans_gram
from cleanclust_server.analysis.clustering.linkage import linkage
from cleanclust_server.analysis.clustering.tree import cut
from cleanclust_server.analysis.kernel import Floats, Ints, kernel
from cleanclust_server.analysis.subtypes.reference_cohorts import (
    MOST_GROUPS,
    Components,
    each_cohort,
    judged_samples,
)
from cleanclust_server.analysis.work import SERIAL, Work, block_rng

REFERENCE_SETS = 100
_STARTS = 5


def gap_table(points: Floats, method: str, metric: str, seed: int, work: Work = SERIAL) -> pd.DataFrame:
    """For each k from 1: log_w, expected_log_w, gap and se. `points` is samples x genes."""
    points = points[judged_samples(len(points), seed)]
    most = distinct_rows(points, MOST_GROUPS + 1) - 1
    if most < 2:
        raise NotApplicable("k: 'gap' takes at least 3 different samples. Give k as a number.")
    work.reserve(32 * len(points) ** 2, "the gap statistic", "Give k as a number.")
    work.progress("Gap statistic")
    study = _Study(points, Components.of(points, metric), method, metric, most, seed)
    numbers = range(REFERENCE_SETS + 1)
    observed, *references = each_cohort(_log_w, numbers, study, len(points), "Gap statistic", work)
    expected = np.mean(references, axis=0)
    se = np.std(references, axis=0, ddof=1) * np.sqrt(1 + 1 / REFERENCE_SETS)
    columns = {"log_w": observed, "expected_log_w": expected, "gap": expected - observed, "se": se}
    return pd.DataFrame({"k": np.arange(1, most + 1), **columns})


def choose_k(table: pd.DataFrame, rule: str) -> int:
    """The largest gap, or the first that is within one standard error of the next."""
    gap, se = table["gap"].to_numpy(), table["se"].to_numpy()
    return 1 + int(np.argmax(gap if rule == "max" else np.append(gap[:-1] >= gap[1:] - se[1:], True)))


@dataclass(frozen=True)
class _Study:
    """What all reference sets share."""

    points: Floats
    components: Components
    method: str
    metric: str
    most: int
    seed: int


def _log_w(study: _Study, work: Work, number: int) -> Floats:
    """log W for each k: of the data for number 0, and otherwise of that reference set."""
    drawn, profiles, ks = study.components.scores, study.points, range(2, study.most + 1)
    if number:
        drawn = block_rng(study.seed, number).uniform(drawn.min(axis=0), drawn.max(axis=0), drawn.shape)
        profiles = study.components.profiles(drawn)
    if study.method == "kmeans":
        groupings = work.map(_kmeans, ks, drawn @ drawn.T, study.seed, number)
    else:
        tree = linkage(profiles, study.metric, study.method, work)
        groupings = [cut(tree, k) for k in ks]
    labels = np.array([np.zeros(len(drawn)), *groupings], np.int32)
    return np.log(_dispersions(distance_matrix(drawn, "euclidean", work), labels))


def _kmeans(gram: Floats, seed: int, number: int, k: int) -> Ints:
    return kmeans_gram(gram, k, _STARTS, block_rng(seed, number, k)).labels


@kernel(fastmath={"reassoc"})
def _dispersions(distances: Floats, groupings: Ints) -> Floats:
    """W of each grouping: over its groups, the sum of pairwise distances over twice the group's size."""
    found = np.zeros(len(groupings))
    for at in range(len(groupings)):
        labels = groupings[at]
        sums, sizes = np.zeros(MOST_GROUPS), np.zeros(MOST_GROUPS)
        for a in range(len(labels)):
            row, own, total = distances[a], labels[a], 0.0
            for b in range(a):
                total += row[b] * (labels[b] == own)
            sums[own] += total
            sizes[own] += 1
        for group in range(MOST_GROUPS):
            found[at] += sums[group] / (2 * max(sizes[group], 1))
    return found
