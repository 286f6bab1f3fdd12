"""The CLEAN paper's six clusterings of each of several datasets, scored, compared and ranked."""

from dataclasses import replace
from typing import Literal

import pandas as pd
from pydantic import Field

from cleanclust.errors import InvalidInput, examples

from ...store.results import NewResult
from ...validation import validated
from ..comparisons import comparison
from ..inputs import Inputs
from ..job_work import JobWork
from ..scored import OrthologTables, Panel, Scored, Threshold, find_ortholog_tables
from ..task import Ref, Task
from .clean import Clean
from .cluster import Cluster, GeneChoice

Method = Literal["csimm", "euclidean", "pearson"]


class RankClusterings(GeneChoice, Task[OrthologTables]):
    datasets: list[Ref] = Field(min_length=1, max_length=16)
    sets: list[Ref]
    methods: list[Method] = Field(["csimm", "euclidean", "pearson"], min_length=1)
    permutations: int = Clean.model_fields["permutations"].default
    seed: int = 0
    threshold: Threshold = None

    def resolve(self, inputs: Inputs) -> OrthologTables:
        releases = []
        for name in self.datasets:
            releases.append(inputs.release("dataset", name))
            self._scoring("").find_collections(inputs, releases[-1].taxon)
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
        members = [Scored(work.subtask(self._scoring(tree.id))) for tree in trees]
        compared = comparison(Panel(members, orthologs, self.threshold), work)
        ranking = _ranking(compared.tables["coherence"], compared.tables["pairs"])
        return replace(compared, tables={"ranking": ranking, **compared.tables})

    def _clusterings(self, dataset: str) -> list[Cluster]:
        common = {"dataset": dataset, **self.model_dump(include=set(GeneChoice.model_fields))}
        ways = [
            {"method": method, "seed": self.seed} if method == "csimm" else {"metric": method}
            for method in dict.fromkeys(self.methods)
        ]
        return [
            validated(Cluster, common | way | {"scale": scale}) for way in ways for scale in (True, False)
        ]

    def _scoring(self, clustering: str) -> Clean:
        return validated(
            Clean, {"clustering": clustering, **self.model_dump(include={"sets", "permutations", "seed"})}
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
