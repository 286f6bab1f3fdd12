"""Comparing the survival of groups of samples."""

from dataclasses import replace

import pandas as pd

from cleanclust.errors import InvalidInput, NotApplicable
from cleanclust.notes import Note, counted
from cleanclust_ingest.readers.clinical import Clinical
from cleanclust_ingest.readers.clusterings import read_listing
from cleanclust_ingest.readers.sample_join import join_clinical
from cleanclust_ingest.tables import frame_table

from ...analysis.survival.comparison import compare_survival
from ...analysis.survival.outcomes import as_text
from ...store.results import NewResult
from ..datasets import StoredDataset, find_dataset
from ..inputs import Inputs
from ..job_work import JobWork
from ..outcomes import OutcomeChoice, column
from ..stored_groups import StoredGroups, find_groups_with_outcomes
from ..task import Ref, Task
from ..uploads import File

_STATISTICS = ("logrank_p", "cox_p", "logrank_chi2_p", "cox_chi2_p", "concordance", "ph_p")


class Survival(Task[StoredGroups | StoredDataset]):
    groups: str = ""
    dataset: Ref = ""
    by: str = ""
    labels: File | None = None
    outcome: OutcomeChoice = OutcomeChoice()
    covariates: list[str] = []
    reference: str | None = None

    def resolve(self, inputs: Inputs) -> StoredGroups | StoredDataset:
        ways = sum(map(bool, (self.groups, self.by, self.labels)))
        if ways != 1 or not (self.groups or self.dataset) or inputs.matching("dataset", self.groups):
            raise InvalidInput(
                "Say which groups to compare, in one way: a result of subtypes, a dataset with a clinical "
                "column (by), or a dataset with your own labels."
            )
        source = (
            find_groups_with_outcomes(inputs, self.groups, self.dataset)
            if self.groups
            else find_dataset(inputs, self.dataset)
        )
        for name in self.outcome.of(_dataset(source)).columns & {self.by, *self.covariates}:
            raise InvalidInput(
                f"{name!r} is part of the outcome, so it cannot also explain it. Leave it out."
            )
        return source

    def run(self, source: StoredGroups | StoredDataset, work: JobWork) -> NewResult:
        work.progress("Testing survival")
        dataset = _dataset(source)
        clinical = dataset.clinical
        labels: pd.Series
        if isinstance(source, StoredGroups):
            grouped_by, labels, notes = "subtype", source.labels.reindex(clinical.index), source.notes
        elif self.labels:
            grouped_by, (labels, notes) = "label", _uploaded_labels(self.labels, clinical.index, work)
        else:
            grouped_by, labels, notes = self.by, column(clinical, self.by, "by"), []
        grouped = labels.notna().to_numpy()
        if not grouped.any():
            raise NotApplicable(
                f"No sample of {dataset.release.label} has a group. Check the {grouped_by!r} values."
            )
        covariates = pd.DataFrame(
            {name: column(clinical, name, "covariates") for name in self.covariates}, clinical.index
        )
        chosen = self.outcome.of(dataset)
        outcome, codes = chosen.read(clinical, grouped), pd.factorize(as_text(labels))[0]
        rows = outcome.counted_rows(codes, covariates)
        time, event, groups = outcome.time[rows], outcome.event[rows], as_text(labels.iloc[rows])
        reference = self.reference
        if reference is None and isinstance(source, StoredGroups) and "reference" in source.result.summary:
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
                "grouped_by": grouped_by,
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


def _dataset(source: StoredGroups | StoredDataset) -> StoredDataset:
    return source.dataset if isinstance(source, StoredGroups) else source


def _uploaded_labels(
    file: File, samples: "pd.Index[str]", work: JobWork
) -> tuple["pd.Series[str]", list[Note]]:
    """Joined as a clinical table is, with the same care over renamed and repeated samples."""
    table = (
        frame_table(work.table(file), file.name)
        if file.is_table
        else read_listing(work.file(file), samples, 2)
    )
    if len(table.header) != 2:
        raise table.error("give two columns: a sample, and its group.")
    joined, notes = join_clinical(list(samples), [Clinical(replace(table, header=["sample", "group"]))])
    if "group" not in joined:
        raise table.error("the first column should hold the samples, and the second their groups.")
    return joined["group"], notes
