"""Testing survival."""

from collections.abc import Mapping, Sequence
from typing import Literal, Unpack

import pandas as pd

from ..contract import build
from ..jobs import JobOptions
from ..results import Result
from ..results.dataset import Dataset
from ..results.survival import Survival, Sweep
from ..v1 import dataset_pb2
from ..v1 import survival_pb2 as pb
from .base import Calls, job, reference, sends
from .groups import Labels, group_fields
from .outcomes import Columns, EventValue, OneOutcome, for_each_dataset, outcome_messages

Outcomes = str | Sequence[OneOutcome]


class SurvivalCalls(Calls):
    @job(dataset_pb2.NameOutcomeRequest, outcome="", name="What figures and reports call the outcome.")
    def name_outcome(
        self,
        dataset: str | Dataset,
        name: str,
        *,
        time: Columns | None = None,
        event: str | None = None,
        unit: str | None = None,
        event_value: EventValue | None = None,
        censored_value: EventValue | None = None,
        patient: str | None = None,
        allow_missing_times: bool | None = None,
        **options: Unpack[JobOptions],
    ) -> Dataset:
        """Store a dataset's next version with a named outcome, which tests then take by name or by default.

        Returns:
            The dataset's new version.

        Example:
            lab.name_outcome("unc", "Relapse-free survival", time="time", event="event", unit="months")
        """
        return self._run(dataset_pb2.NameOutcomeRequest, locals(), outcome=name)

    @job(
        pb.SurvivalRequest,
        groups="Or a dataset, with `by` or `labels`, or with only `covariates` for a model with no groups.",
        labels="Give a Series or a dict by sample, or a file.",
    )
    def survival(
        self,
        groups: Result | Dataset | str,
        *,
        outcome: str | None = None,
        time: Columns | None = None,
        event: str | None = None,
        by: str | None = None,
        labels: Labels | None = None,
        event_value: EventValue | None = None,
        censored_value: EventValue | None = None,
        patient: str | None = None,
        allow_missing_times: bool | None = None,
        covariates: str | Sequence[str] | None = None,
        reference: str | int | None = None,
        strata: Columns | None = None,
        follow_up: float | None = None,
        scores: str | Dataset | None = None,
        **options: Unpack[JobOptions],
    ) -> Survival:
        """Kaplan-Meier curves, log-rank tests and a Cox model for groups of samples.

        Returns:
            The tests, the curves and the hazard ratios. Quote its `logrank_p`.

        Example:
            fit = lab.survival(groups, time="time", event="event", covariates=["age"])
        """
        return self._run(pb.SurvivalRequest, locals(), **group_fields(groups, by, labels))

    @sends(pb.TableOneRequest, groups="Or a dataset, with `by`.")
    def table_one(
        self,
        groups: Result | Dataset | str,
        *,
        by: str | None = None,
        columns: Columns | None = None,
        categorical: Columns | None = None,
        patient: str | None = None,
    ) -> pd.DataFrame:
        """Describe groups by every clinical column, as a paper's Table 1 does. It stores nothing.

        Returns:
            `variable`, `level`, `all` and each group as text, then the `test`, its `p` and `q`.

        Example:
            lab.table_one("unc", by="er")
        """
        fields = {name: reference(value) for name, value in group_fields(groups, by, None).items() if value}
        request = build(
            pb.TableOneRequest, by=by, columns=columns, categorical=categorical, patient=patient, **fields
        )
        return self._connection.tables(request)[""]

    @job(
        pb.SweepRequest,
        k="As for `subtypes`, or a dict of such by dataset.",
        outcomes="A list, or a dict of lists by dataset. Each is a name, a pair of columns, or a dict.",
        patient="As for `survival`.",
    )
    def sweep(
        self,
        datasets: str | Dataset | Sequence[str | Dataset],
        *,
        k: int | str | Mapping[str, int | str] | None = None,
        outcomes: Outcomes | Mapping[str, Outcomes] | None = None,
        patient: str | None = None,
        rankings: Sequence[Literal["sd", "cv", "cv_guided", "poly"]] | None = None,
        counts: Sequence[int | str] | None = None,
        methods: Sequence[Literal["kmeans", "ward", "average", "complete", "single"]] | None = None,
        fdr: float | None = None,
        gap_rule: Literal["one_se", "max"] | None = None,
        permutations: int | None = None,
        seed: int | None = None,
        **options: Unpack[JobOptions],
    ) -> Sweep:
        """Find subtypes by every ranking, count and method, test each, and correct for that search.

        Returns:
            A row for each way that was tried. Quote its `p_adjusted`.

        Example:
            found = lab.sweep(["unc", "duke"], k=3, outcomes=[("time", "event")])
        """
        names = reference([datasets] if isinstance(datasets, str | Dataset) else list(datasets))
        entries = [
            build(pb.SweepDataset, dataset=name, k=own_k, outcomes=outcome_messages(own, patient=patient))
            for name, own_k, own in zip(
                names,
                for_each_dataset("k", k, names),
                for_each_dataset("outcomes", outcomes, names),
                strict=True,
            )
        ]
        return self._run(pb.SweepRequest, locals(), datasets=entries)
