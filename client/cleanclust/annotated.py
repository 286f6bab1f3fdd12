"""AnnData as the tables of an import. The client reads objects by it, and the server `.h5ad` files."""

from typing import Any

import numpy as np
import pandas as pd

ID_COLUMN = "var_names"


def genes_by_samples(matrix: Any, obs: pd.DataFrame, var: pd.DataFrame) -> pd.DataFrame:
    """`X` on its side. The columns of `var` that may name genes become further levels of the index."""
    values = np.asarray(matrix.toarray() if hasattr(matrix, "toarray") else matrix)
    numbers = var.select_dtypes(["number", "bool"])
    genes = var.drop(columns=numbers.columns.difference(numbers.filter(regex="(?i)entrez|gene.?id").columns))
    genes = genes.set_index(var.index.astype(str).rename(ID_COLUMN))
    index = genes.set_index(list(genes), append=True).index if genes.shape[1] else genes.index
    return pd.DataFrame(values.T, index, obs.index, copy=False)


def sample_fields(obs: pd.DataFrame) -> pd.DataFrame | None:
    """`obs` as a clinical table, if it has columns."""
    return obs.set_axis(obs.index.astype(str).rename("sample id")) if obs.shape[1] else None
