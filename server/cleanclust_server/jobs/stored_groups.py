"""Stored groups of samples."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cleanclust.errors import NotApplicable
from cleanclust.notes import Note

from ..analysis.kernel import Ints
from ..analysis.linkage import linkage
from ..analysis.preparation import fill_missing
from ..store.datasets import same_expression
from ..store.releases import Release
from .clusterings import linkage_table
from .datasets import StoredDataset, find_dataset, with_genes
from .inputs import Inputs, StoredResult

# The tree is made within a call, which cannot be cancelled.
_MOST_GENES_IN_A_TREE = 10_000


@dataclass(frozen=True)
class StoredGroups:
    """A result that gives the samples of `dataset` a group. That of an unclassified one is missing."""

    result: StoredResult
    dataset: StoredDataset
    notes: list[Note]

    @property
    def labels(self) -> "pd.Series[int]":
        return self.result.table("samples").set_index("sample")["group"]

    def codes(self) -> tuple[Ints, Ints]:
        """The groups that have samples, and each sample's place among them (-1: none). There must be two."""
        codes, names = pd.factorize(self.labels.astype("Int64"), sort=True)
        if len(names) < 2:
            raise NotApplicable(f"{self.result.id} has only one group. Find subtypes with a k of 2 or more.")
        return names.to_numpy(np.int64), codes


def find_groups(inputs: Inputs, id: str, *kinds: str) -> StoredGroups:
    """With the version of the dataset that was grouped."""
    result = inputs.result(id, *kinds)
    return StoredGroups(result, with_genes(inputs, _grouped(result)), [])


def find_groups_with_outcomes(inputs: Inputs, id: str, dataset: str) -> StoredGroups:
    """With `dataset`, or else the newest version of the same values: a name can pass to other patients."""
    result = inputs.result(id, "subtypes", "validate")
    if dataset:
        return StoredGroups(result, find_dataset(inputs, dataset), [])
    own = _grouped(result)
    versions = inputs.matching("dataset", own.name)
    same = [other for other in versions if same_expression(inputs.store.database, own, other)]
    release = inputs.use((same or versions or [own])[-1])  # With none the same, the user pinned it.
    notes = []
    if versions and release.id != versions[-1].id:
        inputs.use(versions[-1])  # Or a stored result, which lacks this note, would be the same request.
        message = (
            f"Outcomes are those of {release.label}, since {versions[-1].label} has other expression values. "
            "Pin that version to use its clinical table"
        )
        notes.append(Note("older_outcomes", message))
    return StoredGroups(result, with_genes(inputs, release), notes)


def chosen_values(subtypes: StoredResult) -> pd.DataFrame:
    """The chosen genes, best first, x samples, as the dataset has them."""
    expression = subtypes.store.table(_grouped(subtypes).id, "expression")
    return expression.loc[pd.Index(subtypes.table("genes")["id"])]


def chosen_tree(subtypes: StoredResult) -> pd.DataFrame:
    """The tree of the chosen genes. It has no rows where they are too few or too many."""
    if not 2 <= subtypes.summary["genes"] <= _MOST_GENES_IN_A_TREE:
        return linkage_table(np.empty((0, 4)))
    table = chosen_values(subtypes)
    values, _ = fill_missing(table.to_numpy(np.float64), table.index.to_numpy(object))
    return linkage_table(linkage(values, "pearson", "average"))


def _grouped(result: StoredResult) -> Release:
    return next(
        release for release in result.releases("dataset") if release.label == result.summary["dataset"]
    )
