"""Clustering a dataset's genes."""

from typing import Annotated, Any, Literal, Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator

from cleanclust.errors import InvalidInput, NotApplicable, examples
from cleanclust.notes import Note, counted

from ...analysis.csimm.sampler import check_run
from ...analysis.distances import CORRELATIONS
from ...analysis.kernel import Ints
from ...analysis.linkage import linkage
from ...analysis.preparation import Filter, Prepared, Unmapped, prepare
from ...store.results import NewResult
from ..backgrounds import refuse_row_numbers
from ..clusterings import new_clustering, sample_tree
from ..datasets import StoredDataset, find_dataset
from ..inputs import Inputs
from ..job_work import JobWork
from ..mixtures import SINGLE, Clustered, by_csimm, by_kmeans, check_contexts
from ..task import Model, Ref, Task

OPTIONS = {"kmeans": ("k", "starts"), "csimm": ("contexts", "chains", "sweeps", "burn_in")}


class GeneChoice(Model):
    """Which of a dataset's genes are clustered."""

    top: int | None = Field(10_000, ge=2)
    all_genes: bool = False
    genes: list[str] = Field(default_factory=list)
    filter: Filter = "sd"
    unmapped: Unmapped = "last"

    @model_validator(mode="before")
    @classmethod
    def _all_genes_have_no_top(cls, fields: dict[str, Any]) -> dict[str, Any]:
        return fields | {"top": None} if fields.get("all_genes") else fields

    def prepared(self, dataset: StoredDataset, scale: bool, work: JobWork, center: bool = True) -> Prepared:
        work.progress("Preparing genes")
        values, mapped = dataset.expression.to_numpy(np.float64), dataset.mapped
        rows: Ints = np.arange(len(values))
        notes = mapped.notes()
        if self.genes:
            rows, unmatched = self._chosen_rows(dataset)
            values, notes = values[rows], notes + unmatched
        work.reserve(5 * values.nbytes, f"preparing {dataset.release.label}", "Name fewer genes (genes=).")
        keys = pd.factorize(mapped.gene_ids[rows])[0]
        kept = prepare(
            values,
            mapped.ids[rows],
            keys,
            top=self.top,
            scale=scale,
            center=center,
            logged=dataset.logged,
            filter=self.filter,
            unmapped=self.unmapped,
        )
        if len(kept.rows) < 2:
            causes = "".join(f" {note.message}." for note in kept.notes)
            raise NotApplicable(
                f"Clustering needs at least 2 genes, and {dataset.release.label} leaves "
                f"{len(kept.rows)}.{causes}"
            )
        return Prepared(rows[kept.rows], kept.values, notes + kept.notes)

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

    dataset: Ref
    method: Literal["average", "complete", "single", "ward", "kmeans", "csimm"] = "average"
    metric: Literal["pearson", "spearman", "euclidean", "manhattan"] = "pearson"
    scale: bool = True
    center: bool = True
    k: list[Annotated[int, Field(ge=1, le=2_000)]] | None = Field(None, max_length=1_000)
    starts: int | None = Field(None, ge=1, le=1_000)
    contexts: str | None = None
    chains: int | None = None
    sweeps: int | None = None
    burn_in: int | None = None
    seed: int | None = None

    @model_validator(mode="before")
    @classmethod
    def _defaults_of_the_method(cls, fields: dict[str, Any]) -> dict[str, Any]:
        method = fields.get("method")
        fields = {name: value for name, value in fields.items() if name == "top" or value is not None}
        defaults: dict[str, Any] = {"metric": "euclidean"} if method in ("ward", *OPTIONS) else {}
        if method == "kmeans":
            fields["k"] = sorted(set(fields.get("k", [])))
            defaults |= {"seed": 0, "starts": 10 if len(fields["k"]) == 1 else 1}
        elif method == "csimm":
            sweeps = fields.get("sweeps", 200)
            defaults |= {"seed": 0, "contexts": SINGLE, "chains": 8, "sweeps": sweeps, "burn_in": sweeps // 2}
        else:
            fields.pop("seed", None)  # Nothing is random, so every seed has the same result.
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
        values = prepared.values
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
            found = Clustered(linkage(values, self.metric, self.method, work))
        return new_clustering(
            dataset,
            prepared.rows,
            f"{name} {'scaled' if self.scale else 'unscaled'}{'' if self.center else ' uncentred'}",
            [*prepared.notes, *found.notes],
            tree=found.tree,
            labels=found.labels,
            sample_tree=sample_tree(values, self.metric, work),
            tables=found.tables,
            summary=found.summary,
        )

    def _given(self, *options: str) -> dict[str, int]:
        return {option: getattr(self, option) for option in options}
