"""Finding patient groups."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Unpack

from ..jobs import JobOptions
from ..results import Result
from ..results.dataset import Dataset
from ..results.subtypes import Grouped, Markers, Selection, Subtypes
from ..results.validation import Validation
from ..v1 import subtypes_pb2 as pb
from .base import Calls, job
from .groups import Labels, group_fields
from .outcomes import Columns, EventValue


class SubtypeCalls(Calls):
    @job(pb.SelectGenesRequest)
    def select_genes(
        self,
        dataset: str | Dataset,
        *,
        ranking: Literal["sd", "cv", "cv_guided", "poly"] | str | Result | None = None,
        count: Literal["poly", "gmm"] | int | str | None = None,
        fdr: float | None = None,
        seed: int | None = None,
        **options: Unpack[JobOptions],
    ) -> Selection:
        """Rank a dataset's rows by how they vary between samples, and keep the best.

        Returns:
            The chosen genes, best first.

        Example:
            chosen = lab.select_genes("unc", ranking="poly", count="1%")
        """
        return self._run(pb.SelectGenesRequest, locals())

    @job(pb.SubtypesRequest)
    def subtypes(
        self,
        dataset: str | Dataset,
        *,
        ranking: Literal["sd", "cv", "cv_guided", "poly"] | str | Result | None = None,
        count: Literal["poly", "gmm"] | int | str | None = None,
        k: Literal["stable", "gap"] | int | str | None = None,
        method: Literal["kmeans", "ward", "average", "complete", "single"] | None = None,
        metric: Literal["euclidean", "manhattan", "pearson", "spearman"] | None = None,
        fdr: float | None = None,
        gap_rule: Literal["one_se", "max"] | None = None,
        stability: bool | None = None,
        seed: int | None = None,
        **options: Unpack[JobOptions],
    ) -> Subtypes:
        """Select genes as `select_genes` does, scale each to 0..1, and cluster the samples on them.

        Returns:
            Each sample's group, with the genes and the evidence for k.

        Example:
            groups = lab.subtypes("unc", count=500, k=4)
        """
        return self._run(pb.SubtypesRequest, locals())

    @job(
        pb.MarkersRequest,
        groups="Or a dataset, with `by` or `labels`.",
        labels="Give a Series or a dict by sample, or a file.",
    )
    def markers(
        self,
        groups: Result | Dataset | str,
        *,
        by: str | None = None,
        labels: Labels | None = None,
        top: int | None = None,
        direction: Literal["up", "down"] | None = None,
        sets: str | Sequence[str] | None = None,
        max_q: float | None = None,
        **options: Unpack[JobOptions],
    ) -> Markers:
        """Each group's genes against all other samples, by effect size.

        Returns:
            Each group's markers, best first, and with `sets` the sets that are enriched in them.

        Example:
            markers = lab.markers("unc", by="er", sets=["go:bp"])
        """
        return self._run(pb.MarkersRequest, locals(), **group_fields(groups, by, labels))

    @job(pb.NameGroupsRequest)
    def name_groups(
        self, groups: Grouped | str, names: Mapping[int | str, str], **options: Unpack[JobOptions]
    ) -> Any:
        """Give groups names, which their figures and all later analyses use.

        Returns:
            A copy of the result, of the same class. The original stays as it is.

        Example:
            named = lab.name_groups("latest", {1: "luminal", 2: "basal"})
        """
        return self._run(pb.NameGroupsRequest, locals())

    @job(pb.ValidateRequest)
    def validate(
        self,
        groups: Subtypes | str,
        dataset: str | Dataset,
        *,
        outcome: str | None = None,
        time: Columns | None = None,
        event: str | None = None,
        event_value: EventValue | None = None,
        censored_value: EventValue | None = None,
        patient: str | None = None,
        allow_missing_times: bool | None = None,
        covariates: str | Sequence[str] | None = None,
        reference: str | int | None = None,
        assign_only: bool | None = None,
        standardise: Literal["parent", "self"] | None = None,
        seed: int | None = None,
        **options: Unpack[JobOptions],
    ) -> Validation:
        """Assign the samples of a second cohort to `groups` by nearest centroid, and test survival there.

        Returns:
            Each sample's group, if it fits one. Quote its `fit_p` and `outcome_p`.

        Example:
            check = lab.validate(groups, "duke", time="time", event="event")
        """
        return self._run(pb.ValidateRequest, locals())
