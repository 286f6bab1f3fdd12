"""Clustering a dataset's genes."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from pydantic import model_validator

from cleanclust.errors import InvalidInput, NotApplicable, examples
from cleanclust.notes import Note, counted
from cleanclust.v1 import clustering_pb2 as pb

from ...analysis.clustering.distances import CORRELATIONS
from ...analysis.clustering.linkage import linkage
from ...analysis.csimm.sampler import check_run
from ...analysis.expression.preparation import Prepared, prepare
from ...analysis.kernel import Ints
from ...inputs.clusterings import new_clustering, sample_tree
from ...inputs.datasets import StoredDataset, find_dataset
from ...inputs.genes import refuse_row_numbers
from ...inputs.request import Inputs
from ...jobs.job_work import JobWork
from ...jobs.task import Task
from ...parameters import Model, Ref
from ...store.results import NewResult
from .matrix import clustered_matrix
from .mixtures import Clustered, by_csimm, by_kmeans, check_contexts, ppp, separation

OPTIONS = {"kmeans": ("k", "starts"), "csimm": ("contexts", "chains", "sweeps", "burn_in")}


class GeneChoice(Model):
    """Which of a dataset's genes are clustered."""

    top: int | None
    all_genes: bool = False
    genes: list[str] = []
    filter: str
    unmapped: str

    @model_validator(mode="before")
    @classmethod
    def _all_genes_have_no_top(cls, fields: dict[str, Any]) -> dict[str, Any]:
        return fields | {"top": None} if fields.get("all_genes") else fields

    def prepared(self, dataset: StoredDataset, scale: bool, work: JobWork, center: bool = True) -> Prepared:
        work.progress("Preparing genes")
        values, mapped = dataset.expression.to_numpy(np.float64), dataset.mapped
        rows, unmatched = self._chosen_rows(dataset) if self.genes else (np.arange(len(values)), [])
        size = values.nbytes + 8 * values.shape[1] * min(len(rows), self.top or len(rows))
        work.reserve(size, f"preparing {dataset.release.label}", "Name fewer genes (genes=).")
        kept = prepare(
            values,
            mapped.ids,
            pd.factorize(mapped.gene_ids)[0],
            among=rows,
            work=work,
            top=self.top,
            scale=scale,
            center=center,
            floor=dataset.floor,
            filter=self.filter,
            unmapped=self.unmapped,
        )
        if len(kept.rows) < 2:
            causes = "".join(f" {note.message}." for note in kept.notes)
            raise NotApplicable(
                f"Clustering needs at least 2 genes, and {dataset.release.label} leaves "
                f"{len(kept.rows)}.{causes}"
            )
        return replace(kept, notes=mapped.notes() + unmatched + kept.notes)

    def _chosen_rows(self, dataset: StoredDataset) -> tuple[Ints, list[Note]]:
        """A name is a row's id where there is such a row, and otherwise stands for its gene's rows."""
        ids, gene_ids = pd.Series(dataset.mapped.ids), pd.Series(dataset.mapped.gene_ids)
        names = pd.Series(self.genes, dtype=object).drop_duplicates()
        others = dataset.genes.mapper.map(names[~names.isin(ids)], trust_numbers=True)
        refuse_row_numbers("genes", others)
        present = others.found & pd.Series(others.gene_ids).isin(gene_ids).to_numpy()
        rows = np.flatnonzero(ids.isin(names) | gene_ids.isin(others.gene_ids[present]))
        if not len(rows):
            raise NotApplicable(
                f"genes: none of {examples(names)} is in {dataset.release.label}, whose ids look like "
                f"{examples(ids, 3)}. Give such ids, or load the species' gene table."
            )
        notes = [note for note in others.notes("Chosen ids") if note.code == "ids_other_spelling"]
        return rows, notes + counted(
            "genes_absent", "Genes asked for that the dataset lacks", others.ids[~present]
        )


class Cluster(GeneChoice, Task[StoredDataset]):
    """The options of the methods that are not in use are None."""

    message = pb.ClusterRequest
    derived = {"matrix": clustered_matrix, "ppp": ppp, "separation": separation}

    dataset: Ref
    method: str
    metric: str
    scale: bool
    center: bool
    k: list[int] | None = None
    starts: int | None = None
    contexts: str | None
    chains: int | None
    sweeps: int | None
    burn_in: int | None = None
    seed: int | None

    @model_validator(mode="before")
    @classmethod
    def _defaults_of_the_method(cls, fields: dict[str, Any]) -> dict[str, Any]:
        method = fields.get("method")
        fields = {name: value for name, value in fields.items() if name == "top" or value is not None}
        defaults: dict[str, Any] = {
            name: None for other, names in OPTIONS.items() if other != method for name in names
        }
        if method in ("ward", *OPTIONS):
            defaults["metric"] = "euclidean"
        if method == "kmeans":
            fields["k"] = sorted(set(fields.get("k", [])))
            defaults["starts"] = 10 if len(fields["k"]) == 1 else 1
        elif method == "csimm":
            defaults["burn_in"] = fields.get("sweeps", cls.rules()["sweeps"].default) // 2
        else:
            fields["seed"] = None  # Nothing is random, so every seed has the same result.
        return defaults | fields

    @model_validator(mode="after")
    def _options_fit_the_method(self) -> Self:
        for method, options in OPTIONS.items():
            for option in options:
                if method != self.method and getattr(self, option) is not None:
                    raise InvalidInput(f"{option}: is an option of method {method}, not of {self.method}.")
        if self.method in OPTIONS and self.metric != "euclidean":
            raise InvalidInput(
                f"metric: {self.method} works on euclidean distances, not {self.metric}. Leave it out: "
                "on scaled genes those follow the correlation closely."
            )
        if self.method == "kmeans" and not self.k:
            raise InvalidInput("k: kmeans needs one number for a partition, or several for a tree.")
        if self.method == "csimm":
            check_run(**self._given("chains", "sweeps", "burn_in"))
        return self

    def resolve(self, inputs: Inputs) -> StoredDataset:
        dataset = find_dataset(inputs, self.dataset)
        if self.metric in CORRELATIONS and (samples := dataset.release.summary["samples"]) < 3:
            raise NotApplicable(
                f"{dataset.release.label} has {samples} samples, and a correlation needs at least 3. "
                "Use the euclidean metric."
            )
        if self.contexts:
            check_contexts(dataset, self.contexts)
        return dataset

    def run(self, dataset: StoredDataset, work: JobWork) -> NewResult:
        prepared = self.prepared(dataset, self.scale, work, self.center)
        values = prepared.standardised.values()
        if self.k:
            name = "kmeans"
            found = by_kmeans(values, self.k, work=work, **self._given("starts", "seed"))
        elif self.contexts:
            name, run = "csimm", self._given("chains", "sweeps", "burn_in", "seed")
            found = by_csimm(
                values, dataset, dataset.mapped.ids[prepared.rows].tolist(), self.contexts, work, **run
            )
        else:
            name = f"{self.metric} {self.method}"
            found = Clustered(linkage(values, self.metric, self.method, work, overwrite=True))
        return new_clustering(
            dataset,
            prepared.rows,
            f"{name} {'scaled' if self.scale else 'unscaled'}{'' if self.center else ' uncentred'}",
            [*prepared.notes, *found.notes],
            tree=found.tree,
            labels=found.labels,
            sample_tree=sample_tree(prepared.standardised, self.metric, work, room=values),
            tables=found.tables,
            summary=found.summary,
        )

    def _given(self, *options: str) -> dict[str, int]:
        return {option: getattr(self, option) for option in options}
