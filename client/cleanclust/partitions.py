"""The numbers by which CLEAN results, figures and reports know the clusters of a flat partition."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray


def is_numbered(labels: "pd.Series") -> bool:
    """Whether the labels can serve as nodes themselves."""
    return pd.api.types.is_integer_dtype(labels) and bool(labels.between(0, np.iinfo(np.int32).max).all())


def cluster_nodes(labels: "pd.Series", numbered: bool) -> NDArray[np.int64]:
    """Each cluster's node, in the order of their first rows: its label if `numbered`, or else its place."""
    distinct = labels.unique()
    return np.asarray(distinct, np.int64) if numbered else np.arange(len(distinct))
