"""A stored CLEAN result."""

from functools import cached_property

import numpy as np
import pandas as pd

from ..analysis.kernel import Floats
from .request import Inputs, StoredResult

MEASURES = ("clean", "cwclean")
_AREA_PARAMETERS = ("cluster_size", "set_size", "max_q", "universe", "background", "background_genes")


class CleanScores:
    """A CLEAN result, with the clustering and the dataset behind it."""

    def __init__(self, result: StoredResult) -> None:
        self.result = result
        self.clustering = result.source("gene clustering")
        self.dataset = self.clustering.dataset

    @cached_property
    def genes(self) -> pd.DataFrame:
        """One row for each leaf."""
        return self.result["genes"].reset_index()

    def scores(self, measure: str) -> Floats:
        return self.genes[measure].to_numpy(np.float64)

    @cached_property
    def collections(self) -> frozenset[str]:
        """Their names with any part, as in `go:bp`, whichever species they came from."""
        return frozenset(name.rpartition("/")[2].lower() for name in self.result.summary["collections"])

    @cached_property
    def basis(self) -> tuple[object, ...]:
        """The genes, the sets and the settings. Only results that share them can be ranked together."""
        releases = frozenset(sets.id for sets in self.result.all_releases("sets"))
        settings = [self.result.record.parameters[name] for name in _AREA_PARAMETERS]
        return frozenset(self.genes["id"]), self.collections, releases, settings

    @cached_property
    def leaves(self) -> "pd.Series[int]":
        """The leaf of each gene id. Where an imported tree has several, the one with the best scores."""
        known = self.genes.dropna(subset="gene_id")
        if not known["gene_id"].is_unique:
            known = known.sort_values(list(MEASURES), ascending=False).drop_duplicates("gene_id").sort_index()
        return pd.Series(known.index, pd.Index(known["gene_id"], dtype=object))


def find_scores(inputs: Inputs, id: str) -> CleanScores:
    return CleanScores(inputs.result(id, "clean scores"))
