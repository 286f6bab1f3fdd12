"""Consensus clustering (Monti et al. 2003), judged against cohorts with the same covariance and no groups."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cleanclust_server.analysis.clustering.distances import distance_matrix
from cleanclust_server.analysis.clustering.kmeans import labels_on_gram
from cleanclust_server.analysis.clustering.linkage import linkage_from_distances
from cleanclust_server.analysis.clustering.tree import cut
from cleanclust_server.analysis.kernel import Floats, Ints, kernel
from cleanclust_server.analysis.subtypes.reference_cohorts import Components, each_cohort
from cleanclust_server.analysis.work import SERIAL, Work, block_rng

_SHARE = 0.8
_STARTS = 5
# Small cohorts are cheap and their answers noisy, so the numbers of runs fall as the samples rise.
_SUBSAMPLES = (100, 1000)
_NULLS = (99, 999)
_SAMPLES_OF_ALL_RUNS = 120_000
# Null cohorts differ more from each other than their subsamples do, so there are many, with few of each.
_NULL_SUBSAMPLES = 4
_RESAMPLED_NULLS_ONE_IN = 3
_RUNS_COMPARED = 8
_AMBIGUITY_FLOOR = 0.02
_COLUMNS = ["k", "z", "p", "ambiguity", "null_ambiguity", "score"]


@dataclass(frozen=True)
class _Study:
    components: Components
    method: str
    metric: str
    ks: Sequence[int]
    seed: int


@dataclass(frozen=True)
class _Cohort:
    """The real samples (number 0) or a null. `pairs` is what the method reads: products or distances."""

    study: _Study
    number: int
    scores: Floats
    pairs: Floats

    @classmethod
    def of(cls, study: _Study, number: int, work: Work) -> "_Cohort":
        scores = study.components.scores
        if number:
            scores = _rotated(scores, block_rng(study.seed, number))
        if study.method == "kmeans":
            return cls(study, number, scores, scores @ scores.T)
        profiles = study.components.profiles(scores)
        return cls(study, number, scores, distance_matrix(profiles, study.metric, work))


def evidence_by_k(
    points: Floats, ks: Sequence[int], method: str, metric: str, seed: int, work: Work = SERIAL
) -> tuple[pd.DataFrame, Ints]:
    """One row for each k, and the subsamples' groups: k x subsamples x samples, with -1 where left out."""
    count = len(points)
    if not ks:
        return pd.DataFrame(np.empty((0, len(_COLUMNS))), columns=_COLUMNS), np.empty((0, 0, count), np.int32)
    work.reserve(64 * count**2, "the stability of the groups", "Give k as a number, without stability.")
    work.progress("Clustering subsamples")
    study = _Study(Components.of(points, metric), method, metric, ks, seed)
    real = _Cohort.of(study, 0, work)
    subsamples, nulls = (int(np.clip(_SAMPLES_OF_ALL_RUNS // count, *ends)) for ends in (_SUBSAMPLES, _NULLS))
    whole, runs = _cluster(real, subsamples, work, "Clustering subsamples")
    ambiguity = np.array(work.map(_ambiguity, list(runs)))
    found = each_cohort(_measure_null, range(1, nulls + 1), study, count, "Clustering null cohorts", work)
    null_spreads, null_ambiguities = np.array(found).transpose(1, 0, 2)
    null_ambiguity = np.nanmean(null_ambiguities, axis=0)
    z, p = _tightness(_spreads(real.scores, whole), null_spreads)
    score = np.log((null_ambiguity + _AMBIGUITY_FLOOR) / (ambiguity + _AMBIGUITY_FLOOR))
    return pd.DataFrame(dict(zip(_COLUMNS, (ks, z, p, ambiguity, null_ambiguity, score), strict=True))), runs


def consensus_matrix(runs: Ints) -> Floats:
    """For each pair, the share of the subsamples holding both that put them in one group."""
    drawn = (runs >= 0).astype(np.float32)
    together = np.zeros((runs.shape[1],) * 2, np.float32)
    for group in range(runs.max() + 1):
        members = (runs == group).astype(np.float32)
        together += members.T @ members
    return together.astype(np.float64) / np.maximum(drawn.T @ drawn, 1)


def _rotated(scores: Floats, rng: np.random.Generator) -> Floats:
    """The samples under a random rotation that keeps their mean, and so their covariance."""
    normal = rng.standard_normal(scores.shape)
    return np.linalg.qr(normal - normal.mean(axis=0)).Q * np.linalg.norm(scores, axis=0)


def _measure_null(study: _Study, work: Work, number: int) -> tuple[Floats, Floats]:
    cohort = _Cohort.of(study, number, work)
    whole, runs = _cluster(cohort, 0 if number % _RESAMPLED_NULLS_ONE_IN else _NULL_SUBSAMPLES, work)
    ambiguity = [_ambiguity(labels) if len(labels) else np.nan for labels in runs]
    return _spreads(cohort.scores, whole), np.array(ambiguity)


def _cluster(cohort: _Cohort, subsamples: int, work: Work, stage: str = "") -> tuple[Ints, Ints]:
    """The groups for each k, of the whole cohort and of its subsamples."""
    runs = np.stack(work.map(_run, range(subsamples + 1), cohort, stage=stage), axis=1)
    return runs[:, 0], np.ascontiguousarray(runs[:, 1:])


def _run(cohort: _Cohort, run: int) -> Ints:
    study, count = cohort.study, len(cohort.pairs)
    rng = block_rng(study.seed, cohort.number, run)
    size = max(round(_SHARE * count), max(study.ks)) if run else count
    drawn = np.sort(rng.permutation(count)[:size])
    pairs = _submatrix(cohort.pairs, drawn)
    labels = np.full((len(study.ks), count), -1, np.int32)
    if study.method == "kmeans":
        labels[:, drawn] = [labels_on_gram(pairs, k, _STARTS, rng)[0] for k in study.ks]
    else:
        tree = linkage_from_distances(pairs, study.method)
        labels[:, drawn] = [cut(tree, k) for k in study.ks]
    return labels


def _spreads(scores: Floats, groupings: Ints) -> Floats:
    """The log of each grouping's within-group sum of squares, beyond the least that the covariance allows.

    k groups explain at most the first k - 1 components. Without that floor taken off, the clearest groups
    of a small experiment would lie only two or three standard deviations from the nulls.
    """
    ks, variances = groupings.max(axis=1) + 1, (scores**2).sum(axis=0)[::-1]
    members = (groupings[:, None] == np.arange(ks.max())[:, None]).astype(np.float64)
    between = (((members @ scores) ** 2).sum(axis=2) / np.maximum(members.sum(axis=2), 1)).sum(axis=1)
    most = np.cumsum(variances)[np.minimum(ks - 1, len(variances)) - 1]
    return np.log(np.maximum(most - between, 1e-10 * most))


def _tightness(real: Floats, nulls: Floats) -> tuple[Floats, Floats]:
    """z by k, and the share of all cohorts whose best k does as well: a p that allows for trying every k."""
    z = (nulls.mean(axis=0) - real) / np.maximum(nulls.std(axis=0, ddof=1), 1e-6)
    # The real cohort is scaled as one of the nulls, which makes its rank exact.
    pooled = np.vstack([real, nulls])
    scaled = (pooled.mean(axis=0) - pooled) / np.maximum(pooled.std(axis=0), 1e-6)
    return z, (scaled.max(axis=1)[:, None] >= scaled[0] - 1e-6).mean(axis=0)


@kernel()
def _submatrix(square: Floats, kept: Ints) -> Floats:
    part = np.empty((len(kept), len(kept)))
    for a in range(len(kept)):
        row = square[kept[a]]
        for b in range(len(kept)):
            part[a, b] = row[kept[b]]
    return part


@kernel()
def _ambiguity(runs: Ints) -> float:
    """mean(c (1 - c)) / (mean(c) (1 - mean(c))) of the consensus c: 0 where the runs agree, 1 by chance.

    c (1 - c) is how often one run joins a pair and another parts it. Counting that from the runs' cross
    tables needs no matrix of pairs, and has no bias however few the runs.
    """
    width = runs.max() + 2
    table = np.empty((width, width))
    pairs = joined = joined_twice = 0.0
    for a in range(len(runs)):
        for b in range(max(0, a - _RUNS_COMPARED), a):
            table[:] = 0
            for sample in range(runs.shape[1]):
                table[runs[a, sample] + 1, runs[b, sample] + 1] += 1
            shared = 0.0
            for group in range(1, width):
                down = across = 0.0
                for other in range(1, width):
                    down += table[other, group]
                    across += table[group, other]
                    joined_twice += table[group, other] * (table[group, other] - 1)
                joined += (down * (down - 1) + across * (across - 1)) / 2
                shared += down
            pairs += shared * (shared - 1)
    return (joined - joined_twice) / (joined * (1 - joined / pairs)) if 0 < joined < pairs else 0.0
