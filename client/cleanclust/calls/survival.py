"""Testing survival."""

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

import numpy as np
import pandas as pd

from ..contract import build
from ..errors import InvalidInput, examples
from ..jobs import FileSource, JobOptions
from ..results import Result
from ..results.dataset import Dataset
from ..results.survival import Survival, Sweep
from ..v1 import outcome_pb2
from ..v1 import survival_pb2 as pb
from .base import Calls, label_table, reference
from .outcomes import Columns, EventValue, OneOutcome, outcome_message, outcome_messages

Outcomes = str | Sequence[OneOutcome]


class SurvivalCalls(Calls):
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

        The columns and values are as for `survival`. The name, and the `unit` of time, such as "months",
        appear on figures and reports.
        """
        return self._run(
            outcome_pb2.NameOutcomeRequest,
            options,
            dataset=dataset,
            unit=unit,
            outcome=outcome_message(
                name,
                time=time,
                event=event,
                event_value=event_value,
                censored_value=censored_value,
                patient=patient,
                allow_missing_times=allow_missing_times,
            ),
        )

    def survival(
        self,
        groups: Result | Dataset | str,
        *,
        outcome: str | None = None,
        time: Columns | None = None,
        event: str | None = None,
        by: str | None = None,
        labels: "pd.Series[Any] | Mapping[Any, Any] | FileSource | None" = None,
        event_value: EventValue | None = None,
        censored_value: EventValue | None = None,
        patient: str | None = None,
        allow_missing_times: bool | None = None,
        covariates: str | Sequence[str] | None = None,
        reference: str | int | None = None,
        **options: Unpack[JobOptions],
    ) -> Survival:
        """Kaplan-Meier curves, log-rank tests and a Cox model for groups of samples.

        Args:
            groups: a result of `subtypes` or `validate`; or a dataset, with `by` or `labels`.
            outcome: a name given with `name_outcome`. Default: the dataset's named outcome, if it has one.
            time: the clinical column of follow-up times, or several, of which a sample takes the first that
                has a value. Default "time".
            event: the clinical column that says which times are events. Default "event".
            by: the clinical column whose values are the groups.
            labels: each sample's group, by sample id, or a file of those two columns.
            event_value: the value or values that mark an event. Needed unless the column is 0/1,
                true/false or as cBioPortal's "1:DECEASED".
            censored_value: the values that mark a censored time, where the column has several besides its
                events. Any other is an unknown status.
            patient: the clinical column that names patients, or "sample" to count every sample. Default:
                found from the table or from TCGA barcodes.
            allow_missing_times: leave out samples with no time even where nearly all have one status.
            covariates: clinical columns to adjust the Cox model for.
            reference: the group that hazard ratios are against. Default: the largest that has an event.
        """
        of_dataset = not isinstance(groups, Result) and (by is not None or labels is not None)
        if isinstance(groups, pd.Series | Mapping):
            raise InvalidInput("Give your own labels with their dataset: survival('unc', labels=labels).")
        if isinstance(labels, list | tuple | np.ndarray | pd.Index | pd.Categorical):
            raise InvalidInput(
                "labels: say which sample each label belongs to, as in pd.Series(labels, index=sample_ids)."
            )
        return self._run(
            pb.SurvivalRequest,
            options,
            **{"dataset" if of_dataset else "groups": groups},
            by=by,
            labels=label_table(labels) if isinstance(labels, pd.Series | Mapping) else labels,
            outcome=outcome_message(
                outcome,
                time=time,
                event=event,
                event_value=event_value,
                censored_value=censored_value,
                patient=patient,
                allow_missing_times=allow_missing_times,
            ),
            covariates=covariates,
            reference=reference,
        )

    def sweep(
        self,
        datasets: str | Dataset | Sequence[str | Dataset],
        *,
        k: int | str | Mapping[str, int | str] | None = None,
        outcomes: Outcomes | Mapping[str, Outcomes] | None = None,
        patient: str | None = None,
        rankings: Sequence[str] | None = None,
        counts: Sequence[int | str] | None = None,
        methods: Sequence[str] | None = None,
        fdr: float | None = None,
        gap_rule: str | None = None,
        permutations: int | None = None,
        seed: int | None = None,
        **options: Unpack[JobOptions],
    ) -> Sweep:
        """Find subtypes by every ranking, count and method, test each, and correct for that search.

        Args:
            k: as for `subtypes`, or a dict of such by dataset.
            outcomes: a list, or a dict of lists by dataset. Each is a name, (time, event),
                (time, event, event_value), or a dict of `survival`'s outcome options. Default: as there.
            patient: as for `survival`.
            rankings: default sd, cv, cv_guided and poly.
            counts: default 1000, "1%", "poly" and "gmm".
            methods: default kmeans, ward and average.
            permutations: the shuffles of each outcome behind `p_adjusted`. Default 1000.
        """
        names = reference([datasets] if isinstance(datasets, str | Dataset) else list(datasets))
        entries = [
            build(pb.SweepDataset, dataset=name, k=own_k, outcomes=outcome_messages(own, patient=patient))
            for name, own_k, own in zip(
                names, _each("k", k, names), _each("outcomes", outcomes, names), strict=True
            )
        ]
        return self._run(
            pb.SweepRequest,
            options,
            datasets=entries,
            rankings=rankings,
            counts=counts,
            methods=methods,
            fdr=fdr,
            gap_rule=gap_rule,
            permutations=permutations,
            seed=seed,
        )


def _each(parameter: str, value: Any, names: list[str]) -> list[Any]:
    """One value for each dataset. In a dict, a name without a version stands for any of its versions."""
    if not isinstance(value, Mapping):
        return [value] * len(names)
    keys = [name if name in value else str(name).partition("@")[0] for name in names]
    if strays := [key for key in value if key not in keys]:
        raise InvalidInput(
            f"{parameter}: {examples(strays)} is not among the datasets {examples(names, 20)}."
        )
    return [value.get(key) for key in keys]
