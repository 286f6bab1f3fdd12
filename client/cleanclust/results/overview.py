"""The first look at a dataset."""

import pandas as pd

from .base import Result


class Overview(Result):
    """What `overview` returns. Components are named PC1, PC2 and so on."""

    kinds = ("overview",)
    view = "subjects.overview:OverviewView"

    @property
    def components(self) -> pd.DataFrame:
        """Samples x principal components."""
        return self.read("components")

    @property
    def variance(self) -> "pd.Series[float]":
        """Each component's share of the variance of the genes that were used."""
        return self.read("variance").set_index("component")["share"]

    @property
    def associations(self) -> pd.DataFrame:
        """Each `component` against each clinical `column`, best first: `samples`, `r2`, `p` and `q`."""
        return self.read("associations")

    @property
    def samples(self) -> pd.DataFrame:
        """By sample: `distance` (1 is usual), `outlier`, and the `nearest` other, with its `correlation`.

        For counts, also the total of reads (`library`) and the TMM `factor`.
        """
        return self.read("samples").set_index("sample")

    @property
    def outliers(self) -> list[str]:
        """The samples that are far from all others."""
        return self.samples.query("outlier").index.tolist()

    @property
    def copies(self) -> pd.DataFrame:
        """The pairs that are near copies: `sample`, `other` and their `correlation`."""
        return self.read("copies")

    @property
    def loadings(self) -> pd.DataFrame:
        """By id, the genes that were used: `gene_id`, `symbol`, and their weight in each component."""
        return self.read("loadings").set_index("id")

    def _describe(self) -> str:
        words = "{samples:,} samples of {dataset}; outliers: {outliers:,}; pairs of near copies: {copies:,}"
        return words.format_map(self.summary)
