"""How a call says which groups of samples it means."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ..errors import InvalidInput
from ..jobs import FileSource
from ..results import Result
from ..results.dataset import Dataset
from .base import label_table

Labels: TypeAlias = pd.Series | Mapping[Any, Any] | FileSource


def group_fields(groups: Result | Dataset | str, by: str | None, labels: Labels | None) -> dict[str, Any]:
    """A result's groups, or those that a clinical column or labels give a dataset."""
    if isinstance(groups, pd.Series | Mapping):
        raise InvalidInput("Give your own labels with their dataset, as in survival('unc', labels=labels).")
    of_dataset = not isinstance(groups, Result) and (by is not None or labels is not None)
    return {
        "groups": None if of_dataset else groups,
        "dataset": groups if of_dataset else None,
        "labels": label_field(labels),
    }


def label_field(labels: object) -> Any:
    if isinstance(labels, list | tuple | np.ndarray | pd.Index | pd.Categorical):
        raise InvalidInput(
            "labels: say which sample each label belongs to, as in pd.Series(labels, index=sample_ids)."
        )
    return label_table(labels) if isinstance(labels, pd.Series | Mapping) else labels
