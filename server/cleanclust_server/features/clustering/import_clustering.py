"""Storing a tree or a partition that was made elsewhere."""

import re
from typing import Any, Self

import numpy as np
import pandas as pd
from pydantic import model_validator

from cleanclust.errors import InvalidInput, examples
from cleanclust.notes import Note, counted
from cleanclust.v1 import clustering_pb2 as pb
from cleanclust_ingest.expression.clusterings import read_linkage, read_listing
from cleanclust_ingest.expression.treeview import read_cdt, read_gene_tree, read_sample_tree
from cleanclust_ingest.tabular.cells import is_missing
from cleanclust_ingest.tabular.tables import Table, frame_table

from ...analysis.clustering.tree import checked_linkage, renumbered
from ...analysis.expression.preparation import Standardised
from ...analysis.kernel import Floats, Ints
from ...inputs.clusterings import new_clustering, sample_tree
from ...inputs.datasets import StoredDataset, find_dataset
from ...inputs.request import Inputs
from ...jobs.job_work import JobWork
from ...jobs.task import Task
from ...parameters import File, Ref
from ...store.results import NewResult
from .matrix import clustered_matrix
from .mixtures import ppp, separation


class ImportClustering(Task[StoredDataset]):
    message = pb.ImportClusteringRequest
    derived = {"matrix": clustered_matrix, "ppp": ppp, "separation": separation}

    dataset: Ref
    linkage: File | None = None
    ids: File | None = None
    labels: File | None = None
    cdt: File | None = None
    gtr: File | None = None
    atr: File | None = None

    @model_validator(mode="after")
    def _one_clustering(self) -> Self:
        given = {name for name, value in self if isinstance(value, File)}
        forms = ({"linkage"}, {"linkage", "ids"}, {"labels"}, {"cdt", "gtr"}, {"cdt", "gtr", "atr"})
        if given not in forms:
            raise ValueError(
                "Give one clustering: linkage with its ids, or labels, or cdt with its gtr; "
                f"got {' and '.join(sorted(given)) or 'none'}."
            )
        return self

    def resolve(self, inputs: Inputs) -> StoredDataset:
        return find_dataset(inputs, self.dataset)

    def run(self, dataset: StoredDataset, work: JobWork) -> NewResult:
        work.progress("Reading the clustering")
        notes, labels, samples = dataset.mapped.notes(), None, None
        tree: Floats | None = None
        if self.labels:
            table = _listing(self.labels, 2, dataset, work)
            labels = np.array(table.column(1), object)
            given = ~np.array([is_missing(label) for label in labels], bool)
            rows = _rows(table.column(0), table.name, dataset)[given]
            labels = _as_numbers(labels[given])
            if not len(rows):
                raise InvalidInput(f"{table.name}: no id has a label. Give each id's group.")
        elif self.cdt and self.gtr:
            cdt = read_cdt(work.file(self.cdt))
            rows = _rows(cdt.ids, self.cdt.name, dataset)
            tree = read_gene_tree(work.file(self.gtr), cdt)
            if self.atr:
                samples = _in_dataset_order(read_sample_tree(work.file(self.atr), cdt), cdt.samples, dataset)
        elif self.linkage:
            file = self.linkage
            tree = work.table(file).to_numpy(np.float64) if file.is_table else read_linkage(work.file(file))
            if self.ids:
                rows = _rows(_listing(self.ids, 1, dataset, work).column(0), self.ids.name, dataset)
            else:
                rows = np.arange(len(dataset.mapped.ids))
                notes.append(
                    Note("leaves_by_position", "With no ids, leaves are the dataset's rows in order")
                )
        if tree is not None:
            tree = checked_linkage(tree, len(rows))
        if samples is None:
            genes = Standardised(dataset.expression.to_numpy(np.float64), rows, work, scale=True)
            samples = sample_tree(genes, "pearson", work)
        notes += counted(
            "not_clustered", "Rows that are not in the clustering", np.delete(dataset.mapped.ids, rows)
        )
        description = "imported partition" if tree is None else "imported tree"
        return new_clustering(
            dataset, rows, description, notes, tree=tree, labels=labels, sample_tree=samples
        )


def _listing(file: File, width: int, dataset: StoredDataset, work: JobWork) -> Table:
    if not file.is_table:
        return read_listing(work.file(file), set(dataset.mapped.ids), width)
    table = frame_table(work.table(file), file.name)
    if len(table.header) != width:
        raise table.error(f"there are {len(table.header)} columns, and there should be {width}.")
    return table


def _rows(ids: list[str], source: str, dataset: StoredDataset) -> Ints:
    """The dataset's row of each id."""
    named = pd.Index(ids, dtype=object)
    if named.has_duplicates:
        repeated = named[named.duplicated()].unique()
        raise InvalidInput(f"{source}: {examples(repeated)} given more than once. Give each row once.")
    rows = pd.Index(dataset.mapped.ids, dtype=object).get_indexer(named)
    if (rows < 0).any():
        raise InvalidInput(
            f"{source}: {(rows < 0).sum():,} of the {len(rows):,} ids are not rows of "
            f"{dataset.release.label}: {examples(named[rows < 0])}. Use the dataset's own ids, such as "
            f"{examples(dataset.mapped.ids[:3])}."
        )
    return rows


def _as_numbers(labels: np.ndarray) -> Any:
    """Groups that are all numbered stay numbers."""
    numbered = all(re.fullmatch(r"(0|-?[1-9][0-9]{0,14})(\.0+)?", label) for label in set(labels))
    return labels.astype(np.float64).astype(np.int64) if numbered else labels


def _in_dataset_order(tree: Floats, samples: list[str], dataset: StoredDataset) -> Floats:
    """A tree of `samples`, with its leaves numbered as the dataset's columns are."""
    columns = dataset.expression.columns
    if sorted(samples) != sorted(columns):
        raise InvalidInput(
            f"The CDT's samples differ from those of {dataset.release.label} in "
            f"{examples(sorted(set(samples) ^ set(columns)))}. Give the gtr without the atr."
        )
    return renumbered(tree, columns.get_indexer(pd.Index(samples)))
