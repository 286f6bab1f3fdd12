"""What the tasks share that store a dataset again with another description of its samples."""

import pandas as pd

from cleanclust.notes import Note

from ...inputs.datasets import MATRICES, StoredDataset, find_dataset
from ...inputs.outcomes import DatasetOutcome
from ...inputs.request import Inputs
from ...jobs.job_work import JobWork
from ...jobs.task import Task
from ...parameters import Ref
from ...store.releases import NewRelease


class NextVersion(Task[StoredDataset]):
    dataset: Ref

    def resolve(self, inputs: Inputs) -> StoredDataset:
        return find_dataset(inputs, self.dataset)

    def version_with(
        self,
        dataset: StoredDataset,
        clinical: pd.DataFrame,
        outcomes: list[DatasetOutcome],
        notes: list[Note],
        work: JobWork,
    ) -> NewRelease:
        old = dataset.release
        kept = [name for name in work.store.table_names(old.id) if name != "noted"]
        matrices = sum(name in MATRICES for name in kept)
        work.reserve(
            matrices * dataset.nbytes, f"reading {old.label}", "Run this on a server with more memory."
        )
        summary = old.summary | {"fields": clinical.shape[1], "outcomes": [o.model_dump() for o in outcomes]}
        if not outcomes:
            del summary["outcomes"]
        return NewRelease(
            family="dataset",
            name=old.name,
            taxon=old.taxon,
            source=old.source,
            tables={name: dataset.table(name) for name in kept} | {"clinical": clinical},
            summary=summary,
            notes=notes,
            parents=old.parents,
            amends=None if "@" in self.dataset or self.options.pin else old,
        )
