"""Comparing the survival of groups of samples."""

import pandas as pd

from cleanclust.errors import InvalidInput
from cleanclust.notes import Note, counted
from cleanclust.v1 import survival_pb2 as pb

from ...analysis.survival.comparison import compare_survival
from ...analysis.survival.outcomes import as_text
from ...inputs.outcomes import OutcomeChoice, column
from ...inputs.request import Inputs
from ...inputs.sample_groups import GroupChoice, SampleGroups
from ...jobs.job_work import JobWork
from ...jobs.task import Task
from ...store.results import NewResult

_STATISTICS = ("logrank_p", "cox_p", "logrank_chi2_p", "cox_chi2_p", "concordance", "ph_p")


class Survival(GroupChoice, Task[SampleGroups]):
    message = pb.SurvivalRequest

    outcome: OutcomeChoice = OutcomeChoice()
    covariates: list[str] = []
    reference: str | None = None

    def resolve(self, inputs: Inputs) -> SampleGroups:
        source = self.find_groups(inputs, newest_clinical=True)
        for name in self.outcome.of(source.dataset).columns & {self.by, *self.covariates}:
            raise InvalidInput(
                f"{name!r} is part of the outcome, so it cannot also explain it. Leave it out."
            )
        return source

    def run(self, source: SampleGroups, work: JobWork) -> NewResult:
        work.progress("Testing survival")
        dataset, (labels, notes) = source.dataset, source.load(work)
        clinical, grouped = dataset.clinical, labels.notna().to_numpy()
        covariates = pd.DataFrame(
            {name: column(clinical, name, "covariates") for name in self.covariates}, clinical.index
        )
        chosen = self.outcome.of(dataset)
        outcome, codes = chosen.read(clinical, grouped), pd.factorize(as_text(labels))[0]
        rows = outcome.counted_rows(codes, covariates)
        time, event, groups = outcome.time[rows], outcome.event[rows], as_text(labels.iloc[rows])
        reference = self.reference
        if reference is None and source.result and "reference" in source.result.summary:
            reference = source.result.summary["reference"]
            if not (event & (groups == reference) & covariates.iloc[rows].notna().all(axis=1)).any():
                message = (
                    f"The first cohort's reference, group {reference}, has no events here: another serves"
                )
                reference, notes = None, [*notes, Note("other_reference", message)]
        found = compare_survival(time, event, groups, covariates.iloc[rows], reference, work)
        samples = {"sample": groups.index, "group": groups.array, "time": time, "event": event}
        return NewResult(
            tables=found.tables | {"samples": pd.DataFrame(samples)},
            summary={
                "dataset": dataset.release.label,
                "grouped_by": source.name,
                "samples": len(groups),
                "events": int(event.sum()),
                "outcome": chosen.model_dump(),
                **{name: getattr(found, name) for name in _STATISTICS},
            },
            notes=[
                *notes,
                *counted("no_group", "Samples left out for lack of a group", clinical.index[~grouped]),
                *outcome.left_out(codes, rows),
                *found.notes,
            ],
        )
