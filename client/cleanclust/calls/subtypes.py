"""Finding patient groups."""

from collections.abc import Sequence
from typing import Unpack

from ..jobs import JobOptions
from ..results import Result
from ..results.dataset import Dataset
from ..results.subtypes import Markers, Selection, Subtypes
from ..results.validation import Validation
from ..v1 import subtypes_pb2 as pb
from .base import Calls


class SubtypeCalls(Calls):
    def select_genes(
        self,
        dataset: str | Dataset,
        *,
        ranking: str | Result | None = None,
        count: int | str | None = None,
        fdr: float | None = None,
        seed: int | None = None,
        **options: Unpack[JobOptions],
    ) -> Selection:
        """Rank a dataset's rows by how they vary between samples, and keep the best.

        Args:
            ranking: "sd" (the default), "cv", "cv_guided", "poly", or a result of `clean`.
            count: a number (default 1000), a percentage such as "1%", "poly" or "gmm".
            fdr: count the gmm genes at this false discovery rate, not as the excess over chance.
        """
        return self._run(
            pb.SelectGenesRequest, options, dataset=dataset, ranking=ranking, count=count, fdr=fdr, seed=seed
        )

    def subtypes(
        self,
        dataset: str | Dataset,
        *,
        ranking: str | Result | None = None,
        count: int | str | None = None,
        k: int | str | None = None,
        method: str | None = None,
        metric: str | None = None,
        fdr: float | None = None,
        gap_rule: str | None = None,
        stability: bool | None = None,
        seed: int | None = None,
        **options: Unpack[JobOptions],
    ) -> Subtypes:
        """Select genes as `select_genes` does, scale each to 0..1, and cluster the samples on them.

        Args:
            k: the number of groups, or a way to choose it from 1 to 8: "stable" (the default), which
                also sets outliers aside, or "gap".
            method: "kmeans" (the default), "ward", "average", "complete" or "single".
            metric: "euclidean" (the default), or for a linkage "manhattan", "pearson" or "spearman".
            gap_rule: "one_se" (the default) or "max". With no `k`, naming it means `k="gap"`.
            stability: also give `evidence`, `consensus` and stabilities where k is not "stable".
        """
        return self._run(
            pb.SubtypesRequest,
            options,
            dataset=dataset,
            ranking=ranking,
            count=count,
            k=k,
            method=method,
            metric=metric,
            fdr=fdr,
            gap_rule=gap_rule,
            stability=stability,
            seed=seed,
        )

    def markers(
        self,
        groups: Subtypes | Validation | str,
        *,
        top: int | None = None,
        direction: str | None = None,
        sets: str | Sequence[str] | None = None,
        max_q: float | None = None,
        **options: Unpack[JobOptions],
    ) -> Markers:
        """Each group's genes against all other samples, by effect size.

        Args:
            top: the most markers of one group. Default 100.
            direction: "up" (the default) for genes that are higher in the group, or "down".
            sets: collections in which to look for sets that are enriched in each group's markers.
            max_q: the largest q of a set that is listed. Default 0.1.
        """
        return self._run(
            pb.MarkersRequest, options, groups=groups, top=top, direction=direction, sets=sets, max_q=max_q
        )
