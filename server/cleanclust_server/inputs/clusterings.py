"""What every stored clustering holds, however it was made."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from cleanclust.errors import InvalidInput, NotApplicable
from cleanclust.notes import Note

from ..analysis.clustering.linkage import linkage
from ..analysis.clustering.tree import layout
from ..analysis.expression.preparation import Standardised, standardise
from ..analysis.kernel import Floats, Ints
from ..analysis.work import Work
from ..store.results import NewResult
from .datasets import StoredDataset, dataset_behind, named_rows
from .request import Inputs, StoredResult, is_result_id

# Past this, the samples' tree would cost more than it shows in a heat map.
_MOST_SAMPLES_IN_A_TREE = 5_000


def new_clustering(
    dataset: StoredDataset,
    rows: Ints,
    description: str,
    notes: Sequence[Note],
    *,
    tree: Floats | None = None,
    labels: Any = None,
    sample_tree: Floats | None = None,
    tables: Mapping[str, pd.DataFrame] = {},
    summary: Mapping[str, Any] = {},
) -> NewResult:
    """A `tree` over these rows of a dataset, or their `labels`, with any further `tables` and `summary`."""
    genes = named_rows(dataset, rows).assign(row=rows)
    stored = {"genes": genes}
    if tree is None:
        genes["label"] = labels
    else:
        genes["position"] = layout(tree).start[: len(rows)]
        stored["linkage"] = linkage_table(tree)
    if sample_tree is not None:
        stored["sample_linkage"] = linkage_table(sample_tree)
    described = {"dataset": dataset.release.label, "genes": len(rows), "description": description}
    return NewResult(tables={**stored, **tables}, summary={**described, **summary}, notes=notes)


def linkage_table(tree: Floats) -> pd.DataFrame:
    table = pd.DataFrame(tree, columns=["left", "right", "height", "size"])
    return table.astype({"left": np.int64, "right": np.int64, "size": np.int64})


def sample_tree(genes: Standardised, metric: str, work: Work, room: Floats | None = None) -> Floats | None:
    """The average-linkage tree that orders a heat map's columns, where the samples have one."""
    if 2 <= genes.shape[1] <= _MOST_SAMPLES_IN_A_TREE:
        with suppress(NotApplicable):  # A sample that is constant has no correlation.
            return linkage(genes.values("F", room).T, metric, "average", work, overwrite=True)
    return None


def find_clustering(inputs: Inputs, id: str) -> StoredResult:
    """A result with the tables of `new_clustering`."""
    if not is_result_id(id) and inputs.matching("dataset", id):
        raise InvalidInput(f"clustering: {id!r} is a dataset. Cluster it, and score that.")
    return inputs.result(id, "gene clustering")


def raw_values(clustering: StoredResult, leaves: Ints | slice = slice(None)) -> Floats:
    """Some leaves x samples, as the dataset has them."""
    return dataset_behind(clustering).expression.to_numpy(np.float64)[
        clustering["genes"]["row"].to_numpy()[leaves]
    ]


def as_clustered(clustering: StoredResult, raw: Floats) -> Floats:
    """Some of its raw rows, prepared as they were for the clustering. An imported one is scaled."""
    parameters = clustering.record.parameters
    return standardise(raw, parameters.get("scale", True), parameters.get("center", True))
