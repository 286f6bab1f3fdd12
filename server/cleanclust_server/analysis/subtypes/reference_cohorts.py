"""What the gap statistic and the stable k share: made-up cohorts in the axes of the real one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np

from cleanclust_server.analysis.kernel import Floats, Ints
from cleanclust_server.analysis.work import SERIAL, Work, block_rng

S = TypeVar("S")
T = TypeVar("T")

MOST_GROUPS = 8
# k is chosen on a seeded subsample of at most this many.
MOST_SAMPLES = 2000
# With more, a cohort is too large and long to be one block, and the workers share each in turn.
MOST_SAMPLES_SIDE_BY_SIDE = 1000


@dataclass(frozen=True)
class Components:
    """The samples' principal components. `axes` lead back to the genes, for metrics that need that."""

    scores: Floats
    axes: Floats | None
    centre: Floats

    @classmethod
    def of(cls, points: Floats, metric: str) -> Self:
        centre = points.mean(axis=0)
        centred = points - centre
        wide = centred.shape[1] > len(centred)
        variances, vectors = np.linalg.eigh(centred @ centred.T if wide else centred.T @ centred)
        kept = variances > 1e-12 * variances[-1]
        scores = vectors[:, kept] * np.sqrt(variances[kept]) if wide else centred @ vectors[:, kept]
        # Euclidean distances are the same in any basis.
        axes = None if metric == "euclidean" else (scores / variances[kept]).T @ centred
        return cls(scores, axes, centre)

    def profiles(self, scores: Floats) -> Floats:
        """Samples with these scores, in a form that the metric can measure."""
        return scores if self.axes is None else scores @ self.axes + self.centre


def judged_samples(count: int, seed: int) -> Ints:
    """The samples on which k is chosen."""
    return np.sort(block_rng(seed).permutation(count)[:MOST_SAMPLES])


def each_cohort(
    measure: Callable[[S, Work, int], T], numbers: range, study: S, samples: int, stage: str, work: Work
) -> list[T]:
    """`measure(study, work, number)` for each numbered cohort."""
    if samples <= MOST_SAMPLES_SIDE_BY_SIDE:
        return work.map(measure, numbers, study, SERIAL, stage=stage, remote=True)
    found: list[T] = []
    for number in numbers:
        work.progress(stage, len(found), len(numbers))
        found.append(measure(study, work, number))
    return found
