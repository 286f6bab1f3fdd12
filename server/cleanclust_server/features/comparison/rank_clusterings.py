"""The CLEAN paper's six clusterings of each of several datasets, scored, compared and ranked."""

from dataclasses import replace
from typing import Any

import pandas as pd

from cleanclust.errors import InvalidInput, examples
from cleanclust.v1 import comparison_pb2 as pb

from ...inputs.clean_scores import CleanScores
from ...inputs.gene_sets import find_collections
from ...inputs.request import Inputs
from ...jobs.job_work import JobWork
from ...jobs.task import Task, new_task
from ...parameters import Ref
from ...store.results import NewResult
from .panel import OrthologTables, Panel, find_ortholog_tables
from .tables import comparison

_GENE_CHOICE = {"top", "all_genes", "genes", "filter", "unmapped"}


class RankClusterings(Task[OrthologTables]):
    message = pb.RankClusteringsRequest

    datasets: list[Ref]
    sets: list[Ref]
    methods: list[str]
    top: int | None
    all_genes: bool = False
    genes: list[str] = []
    filter: str
    unmapped: str
    permutations: int
    seed: int
    threshold: float | None = None

    def resolve(self, inputs: Inputs) -> OrthologTables:
        releases = []
        self._scoring("")  # Checks its parameters now, not after the first tree.
        for name in self.datasets:
            releases.append(inputs.release("dataset", name))
            find_collections(inputs, self.sets, releases[-1].taxon)
            for clustering in self._clusterings(name):
                clustering.admitted(inputs)
        labels = pd.Index([release.label for release in releases])
        if labels.has_duplicates:
            raise InvalidInput(
                f"datasets: {examples(labels[labels.duplicated()])} is there twice. Name each once."
            )
        return find_ortholog_tables(inputs, [release.taxon for release in releases])

    def run(self, orthologs: OrthologTables, work: JobWork) -> NewResult:
        trees = (work.subtask(task) for name in self.datasets for task in self._clusterings(name))
        members = [CleanScores(work.subtask(self._scoring(tree.id))) for tree in trees]
        compared = comparison(Panel(members, orthologs, self.threshold), work)
        ranking = _ranking(compared.tables["coherence"], compared.tables["pairs"])
        return replace(compared, tables={"ranking": ranking, **compared.tables})

    def _clusterings(self, dataset: str) -> list[Task[Any]]:
        common = {"dataset": dataset, **self.model_dump(include=_GENE_CHOICE)}
        ways: list[dict[str, Any]] = [
            {"method": method, "seed": self.seed} if method == "csimm" else {"metric": method}
            for method in dict.fromkeys(self.methods)
        ]
        return [new_task("cluster", **common, **way, scale=scale) for way in ways for scale in (True, False)]

    def _scoring(self, clustering: str) -> Task[Any]:
        return new_task(
            "clean", clustering=clustering, **self.model_dump(include={"sets", "permutations", "seed"})
        )


def _ranking(coherence: pd.DataFrame, pairs: pd.DataFrame) -> pd.DataFrame:
    """By CLEAN, each way's means over datasets: rank, share of the best area, and reproducibility."""
    coherence = coherence[coherence["measure"] == "clean"]
    share = coherence["area"] / coherence.groupby("dataset")["area"].transform("max")
    ranking = (
        coherence.assign(area_share=share).groupby("clustering", sort=False)[["rank", "area_share"]].mean()
    )
    way = coherence.set_index("result")["clustering"]
    pairs = pairs.assign(clustering=pairs["a"].map(way))
    repeats = pairs[(pairs["measure"] == "clean") & (pairs["clustering"] == pairs["b"].map(way))]
    ranking["correlation"] = repeats.groupby("clustering")["correlation"].mean()
    return ranking.sort_values(["rank", "area_share"], ascending=[True, False]).reset_index()
