"""What only a heat map of subtypes needs, made when it is drawn."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...analysis.clustering.linkage import linkage
from ...analysis.expression.preparation import fill_missing
from ...analysis.work import Work
from ...inputs.clusterings import linkage_table
from ...inputs.datasets import dataset_behind
from ...inputs.request import StoredResult

# The tree is made within a call, which cannot be cancelled.
_MOST_GENES_IN_A_TREE = 10_000


def chosen_values(subtypes: StoredResult, keys: Sequence[str], work: Work) -> pd.DataFrame:
    """The chosen genes, best first, x samples, as the dataset has them."""
    return dataset_behind(subtypes).expression.loc[pd.Index(subtypes["genes"]["id"])]


def chosen_tree(subtypes: StoredResult, keys: Sequence[str], work: Work) -> pd.DataFrame:
    """The tree of the chosen genes. It has no rows where they are too few or too many."""
    if not 2 <= subtypes.summary["genes"] <= _MOST_GENES_IN_A_TREE:
        return linkage_table(np.empty((0, 4)))
    table = chosen_values(subtypes, keys, work)
    values, _ = fill_missing(table.to_numpy(np.float64), table.index.to_numpy(object))
    return linkage_table(linkage(values, "pearson", "average", work))
