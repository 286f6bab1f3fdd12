"""A tree of genes, or a flat partition of them."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..v1 import clustering_pb2
from .dataset import Dataset
from .mixture import Mixture


class Clustering(Mixture):
    """What `cluster` and `import_clustering` return. Leaf i of the tree is row i of `genes`."""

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
        return self._matrix.copy(deep=False)

    @cached_property
    def dataset(self) -> Dataset:
        """The version of the dataset that was clustered."""
        return self.sources("dataset")[0]

    @cached_property
    def _matrix(self) -> pd.DataFrame:
        return self._connection.table(clustering_pb2.ReadClusteredMatrixRequest(id=self.id))

    def _describe(self) -> str:
        return f"{self.summary['genes']:,} genes of {self.summary['dataset']}, {self.summary['description']}"
