"""What the tasks share that make a dataset from others."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import pandas as pd

from cleanclust.errors import InvalidInput
from cleanclust.notes import Note

from ...inputs.datasets import StoredDataset, find_dataset
from ...inputs.request import Inputs
from ...jobs.task import Task
from ...parameters import Name
from ...store.releases import NewRelease

Resolved = TypeVar("Resolved")


class Derivation(Task[Resolved]):
    name: Name

    def find_parent(self, inputs: Inputs, reference: str) -> StoredDataset:
        parent = find_dataset(inputs, reference)
        if self.name in (one.name for one in (parent.release, *inputs.store.ancestors(parent.release))):
            raise InvalidInput(
                f"name: this is made from {self.name!r}, and would take its place as its newest version. "
                "Choose another name."
            )
        return parent

    def release(
        self,
        parents: Sequence[StoredDataset],
        tables: Mapping[str, pd.DataFrame],
        summary: Mapping[str, Any],
        made_with: Mapping[str, Any],
        notes: Sequence[Note],
    ) -> list[NewRelease]:
        """`made_with` is in the summary because a later version has other parameters."""
        samples, fields = tables["clinical"].shape
        return [
            NewRelease(
                family="dataset",
                name=self.name,
                taxon=parents[0].release.taxon,
                source=f"{self.kind} of {', '.join(parent.release.label for parent in parents)}",
                tables=tables,
                summary={
                    **summary,
                    "samples": samples,
                    "fields": fields,
                    "made_by": self.kind,
                    "made_with": made_with,
                },
                notes=notes,
                parents=[parent.release.id for parent in parents],
            )
        ]
