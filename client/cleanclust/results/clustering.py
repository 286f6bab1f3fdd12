"""A tree of genes, or a flat partition of them."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import InvalidInput, NotApplicable
from .base import Result
from .dataset import Dataset


class Clustering(Result):
    """What `cluster` and `import_clustering` return. Leaf i of the tree is row i of `genes`.

    By csimm, `clusters`, `contexts` and `local_clusters` are those of one draw: the nearest to the others.
    """

    kinds = ("cluster", "import_clustering")
    view = "subjects.clustering:ClusteringView"

    @property
    def ids(self) -> list[str]:
        """The dataset's own id of each leaf."""
        return self.read("genes")["id"].tolist()

    @property
    def genes(self) -> pd.DataFrame:
        """By id: `gene_id`, `symbol`, and the `position` in the tree or the `label` in the partition."""
        return self.read("genes").drop(columns="row").set_index("id")

    @property
    def linkage(self) -> NDArray[np.float64] | None:
        """The tree as `scipy.cluster.hierarchy` takes it, or None for a flat partition."""
        return self._linkage("linkage")

    @property
    def labels(self) -> "pd.Series[Any] | None":
        """Each gene's group, or None for a tree."""
        return self.genes.get("label")

    @property
    def sample_linkage(self) -> NDArray[np.float64] | None:
        """The tree of the columns of `matrix`, where there is one."""
        return self._linkage("sample_linkage")

    @property
    def matrix(self) -> pd.DataFrame:
        """Genes x samples, centred and scaled as they were clustered. What was missing is NaN."""
        return self.read("matrix")

    @cached_property
    def dataset(self) -> Dataset:
        """The version of the dataset that was clustered."""
        return self.source("dataset")

    def ppp(self, genes: Iterable[object] | None = None) -> pd.DataFrame:
        """The share of draws that put each two genes together. For k-means, the share of the runs.

        Args:
            genes: up to 5,000 row ids, Entrez ids or symbols. Default: all.
        """
        if isinstance(genes, Iterable) and not isinstance(genes, str) and not (genes := list(genes)):
            raise InvalidInput("genes: the list is empty. Leave it out for all of the clustering's genes.")
        return self._fetch("ppp", keys=genes)

    def separation(self, context: object) -> pd.DataFrame:
        """Clusters x clusters: the probability that this context tells the two apart."""
        table = self._fetch("separation", keys=context)
        return table.rename(columns=int)

    @property
    def clusters(self) -> "pd.Series[int]":
        """Each gene's global cluster. The largest is 1."""
        return self._sampled("clusters")["cluster"]

    @property
    def gene_support(self) -> "pd.Series[float]":
        """Each gene's mean PPP with the others of its cluster; for one that is alone, its chance of that."""
        return self._sampled("clusters")["support"]

    @property
    def contexts(self) -> "pd.Series[Any]":
        """Each sample's context, by name. Estimated ones are called "1" (the largest), "2" and so on."""
        return self._sampled("contexts")["context"]

    @property
    def sample_support(self) -> "pd.Series[float]":
        """As `gene_support`, for each sample in its context."""
        return self._sampled("contexts")["support"]

    @property
    def local_clusters(self) -> pd.DataFrame:
        """Clusters x contexts. A context tells two clusters apart where their numbers differ."""
        return self._sampled("local_clusters")

    @property
    def chain_agreement(self) -> pd.DataFrame:
        """Chains x chains: the correlation of their PPPs."""
        return self._sampled("chain_agreement").rename(columns=int)

    @property
    def trace(self) -> pd.DataFrame:
        """For each chain and sweep: the numbers of clusters and contexts, the fit, and the concentrations."""
        return self._sampled("trace")

    def _sampled(self, table: str) -> pd.DataFrame:
        if table not in self.table_names:
            raise NotApplicable(
                f"Only a clustering made with method csimm has {table}, and {self.id} is not one."
            )
        return self.read(table)

    def _describe(self) -> str:
        return f"{self.summary['genes']:,} genes of {self.summary['dataset']}, {self.summary['description']}"
