"""A clustering's values, made again from its dataset when they are read."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...analysis.work import Work
from ...inputs.clusterings import as_clustered, raw_values
from ...inputs.datasets import dataset_behind
from ...inputs.request import StoredResult


def clustered_matrix(clustering: StoredResult, _: Sequence[str], work: Work) -> pd.DataFrame:
    """Its genes x samples, prepared again from the dataset, with NaN where a value is missing."""
    raw = raw_values(clustering)
    values = as_clustered(clustering, raw)
    values[np.isnan(raw)] = np.nan
    ids = pd.Index(clustering["genes"]["id"])
    return pd.DataFrame(values, ids, dataset_behind(clustering).expression.columns, copy=False)
