"""The parameters and the work that selecting genes and finding subtypes share."""

import re
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
import pandas as pd
from pydantic import AfterValidator, Field

from cleanclust.errors import NotApplicable
from cleanclust.notes import Note

from ..analysis.kernel import Floats, Ints
from ..analysis.selection import RANKINGS, GeneChooser, checked_count
from .datasets import StoredDataset, find_dataset, named_rows
from .inputs import Inputs
from .job_work import JobWork
from .orthologs import Orthologs, find_orthologs
from .scored import Scored
from .task import Model, Ref


def _checked_ranking(ranking: str) -> str:
    if ranking not in RANKINGS and not re.fullmatch(r"\w+-[0-9a-f]+", ranking):
        raise ValueError(f"should be {', '.join(RANKINGS)} or a CLEAN result")
    return ranking


Count = Annotated[str, AfterValidator(checked_count)]
GroupCount = Annotated[int, Field(ge=2)] | Literal["stable", "gap"]
Method = Literal["kmeans", "ward", "average", "complete", "single"]


class SharedSettings(Model):
    """What a sweep takes just as a single selection does."""

    fdr: float | None = Field(None, gt=0, lt=1)
    seed: int = 0


class GapRule(Model):
    gap_rule: Literal["one_se", "max"] = "one_se"


@dataclass(frozen=True)
class Source:
    """A dataset, with the CLEAN result that ranks it, if any, and the way from its genes to that result's."""

    dataset: StoredDataset
    scored: Scored | None = None
    orthologs: Orthologs | None = None

    def scores(self, rows: Ints) -> Floats:
        """The CLEAN score of each of these rows; 0 where it has none."""
        assert self.scored
        mapped, scores = self.dataset.mapped, self.scored.scores("clean")
        if self.scored.dataset.name == self.dataset.release.name and not self.orthologs:
            found = pd.Series(scores, self.scored.genes["id"]).reindex(mapped.ids[rows])
        else:
            leaves = self.scored.leaves
            genes = translated(pd.Series(mapped.gene_ids[rows]), self.orthologs)
            found = genes.map(pd.Series(scores[leaves.to_numpy()], leaves.index))
        if not (found > 0).any():
            raise NotApplicable(
                f"ranking: no gene of {self.dataset.release.label} scores above 0 in {self.scored.result.id} "
                f"({found.count():,} are in it). Use another ranking."
            )
        return found.fillna(0).to_numpy(np.float64)


@dataclass(frozen=True)
class Chosen:
    """The chosen `rows` of `chooser.values`, best first, and what a result says about them."""

    chooser: GeneChooser
    rows: Ints
    tables: dict[str, pd.DataFrame]
    summary: dict[str, object]
    notes: list[Note]


class GeneSelection(SharedSettings):
    dataset: Ref
    ranking: Annotated[str, AfterValidator(_checked_ranking)] = "sd"
    count: Count = "1000"

    def resolve(self, inputs: Inputs) -> Source:
        dataset = find_dataset(inputs, self.dataset)
        if self.ranking in RANKINGS:
            return Source(dataset)
        scored = Scored(inputs.result(self.ranking, "clean"))
        return Source(dataset, scored, orthologs_between(inputs, dataset.release.taxon, scored.dataset.taxon))

    def choose(self, source: Source, work: JobWork) -> Chosen:
        chooser = usable_genes(source.dataset, work)
        ranking = source.scores(chooser.rows) if source.scored else self.ranking
        selection = chooser.select(ranking, self.count, self.fdr)
        rows = selection.ranking.rows
        spread = pd.DataFrame({"id": chooser.ids, "mean": chooser.spread.mean, "sd": chooser.spread.sd})
        genes = named_rows(source.dataset, chooser.rows[rows]).assign(
            rank=np.arange(1, len(rows) + 1),
            mean=chooser.spread.mean[rows],
            sd=chooser.spread.sd[rows],
            score=selection.ranking.scores,
        )
        summary = {
            "dataset": source.dataset.release.label,
            "ranking": "CLEAN score" if source.scored else self.ranking,
            "genes": len(rows),
        }
        tables = {"genes": genes, "spread": spread.assign(chosen=spread.index.isin(rows))}
        return Chosen(chooser, rows, tables, summary, chooser.notes + selection.notes)


def usable_genes(dataset: StoredDataset, work: JobWork) -> GeneChooser:
    work.progress("Ranking genes")
    table = dataset.expression
    values, ids = table.to_numpy(np.float64), table.index.to_numpy(object)
    return GeneChooser(values, ids, logged=dataset.logged, work=work)


def orthologs_between(inputs: Inputs, source: int, target: int) -> Orthologs | None:
    return None if source == target else find_orthologs(inputs, source, target)


def translated(gene_ids: "pd.Series[str]", orthologs: Orthologs | None) -> "pd.Series[str]":
    """Each gene's one ortholog, or missing. With no `orthologs`, the gene itself."""
    return gene_ids.map(orthologs.one_to_one().set_index("source")["target"]) if orthologs else gene_ids
