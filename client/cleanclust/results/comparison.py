"""What the analyses of several CLEAN results return."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import InvalidInput, NotFound, examples
from .base import Result, as_linkage

MEASURES = ("clean", "cwclean")


class Comparison(Result):
    """What `compare` and `rank_clusterings` return. `result`, `a` and `b` hold ids of CLEAN results."""

    kinds = ("compare", "rank_clusterings")
    view = "subjects.comparison:ComparisonView"

    @property
    def coherence(self) -> pd.DataFrame:
        """For each result and measure: its significant genes, its area, and its rank in its dataset."""
        return self.read("coherence")

    @property
    def curves(self) -> pd.DataFrame:
        """For each result and measure, the number of `genes` at or above each `score`."""
        return self.read("curves")

    @property
    def pairs(self) -> pd.DataFrame:
        """For each two results and each measure: correlations, and the overlap of their significant genes.

        Judge `odds_ratio` against `baseline_odds_ratio`, which is what shuffled gene ids give.
        """
        return self.read("pairs")

    @property
    def ranking(self) -> pd.DataFrame:
        """From `rank_clusterings`: the ways of clustering, the most coherent over all datasets first."""
        return self.read("ranking")

    @property
    def genes(self) -> pd.DataFrame:
        """Each result's scores and calls for the genes that all results share."""
        return self.read("genes")

    @property
    def profiles(self) -> pd.DataFrame:
        """The scaled expression in every dataset of the genes that all call significant by CLEAN."""
        return self.read("profiles").set_axis(pd.MultiIndex.from_frame(self.read("samples")), axis="columns")

    @property
    def profile_linkage(self) -> NDArray[np.float64] | None:
        """Ward's tree of the rows of `profiles`, or None where there are under two."""
        return self._linkage("profile_linkage")

    def correlations(self, measure: str = "clean") -> pd.DataFrame:
        """The correlations of scores between all results, by label, ordered by complete linkage."""
        return self.read(f"{_checked(measure)}_correlations")

    def linkage(self, measure: str = "clean") -> NDArray[np.float64]:
        """The tree that orders `correlations`. Leaf i is the i-th result that was given."""
        return as_linkage(self.read(f"{_checked(measure)}_linkage"))

    def significant(self, measure: str = "clean") -> pd.DataFrame:
        """The genes that are significant in every result, with each one's score, by their lowest score."""
        labels = self.coherence["label"].unique()
        genes = self.genes
        scores = genes[_checked(measure)].to_numpy().reshape(len(labels), -1)
        called = genes[f"{measure}_significant"].to_numpy().reshape(scores.shape).min(axis=0)
        table = genes[["gene_id", "symbol"]][: len(called)].join(pd.DataFrame(scores.T, columns=labels))
        order = np.argsort(-scores.min(axis=0), kind="stable")
        return table.iloc[order[called[order]]].set_index("gene_id")

    def _describe(self) -> str:
        return f"{self.summary['results']} results, {self.summary['shared_genes']:,} genes in all of them"


class InformativeGenes(Result):
    """How well samples cluster by a label on each list: all, clean, not clean, cwclean, not cwclean, copa."""

    kinds = ("informative_genes",)
    view = "subjects.comparison:InformativeGenesView"

    @property
    def table(self) -> pd.DataFrame:
        """Each list's length, and the area under its pair ROC: 1 is perfect, and 0.5 is chance."""
        return self.read("table")

    @property
    def roc(self) -> pd.DataFrame:
        """For each list and cut: false and true pairs, both over the number of true pairs that exist."""
        return self.read("roc")

    @property
    def lists(self) -> dict[str, list[str]]:
        """Each list's gene ids, in the first result's species."""
        genes = self.read("genes")
        return {name: genes["gene_id"][genes["list"] == name].tolist() for name in self.table["list"]}

    @property
    def samples(self) -> pd.DataFrame:
        """The dataset, name and label of each leaf of the samples' trees."""
        return self.read("samples")

    def linkage(self, name: str = "clean") -> NDArray[np.float64]:
        """The tree of the samples on one list."""
        trees = self.read("linkages")
        if not (rows := trees["list"] == name).any():
            raise NotFound(
                f"No list with genes is called {name!r}. Use {examples(trees['list'].unique(), 6)}."
            )
        return as_linkage(trees[rows].drop(columns="list"))

    def _describe(self) -> str:
        return f"{self.summary['samples']:,} samples by {self.summary['label']}"


class Candidates(Result):
    """Genes with a high cwCLEAN and no CLEAN: they move with a function that they are not annotated with."""

    kinds = ("candidates",)
    view = "subjects.candidates:CandidatesView"

    @property
    def table(self) -> pd.DataFrame:
        """A row for each candidate in each result, best first, with its module and that module's best set."""
        return self.read("table")

    def _describe(self) -> str:
        return f"{self.summary['candidates']:,} genes"


def _checked(measure: str) -> str:
    if measure not in MEASURES:
        raise InvalidInput(f"measure: should be 'clean' or 'cwclean'; got {measure!r}.")
    return measure
