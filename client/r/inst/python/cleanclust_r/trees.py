"""SciPy's linkage matrices as R's `hclust`, and back."""

from collections.abc import Callable
from typing import Any

import numpy as np

from cleanclust import InvalidInput

from .answers import Tagged, tagged

# The names of a tree's leaves, by the class and the member that give the tree.
_LEAVES: dict[tuple[str, str], Callable[[Any], Any]] = {
    ("Clustering", "linkage"): lambda tree: tree.ids,
    ("Clustering", "sample_linkage"): lambda tree: tree.matrix.columns,
    ("Subtypes", "linkage"): lambda groups: groups.labels.dropna().index,
    ("Subtypes", "gene_linkage"): lambda groups: groups.genes.index,
    ("Comparison", "linkage"): lambda compared: compared.coherence["label"].unique(),
    ("Comparison", "profile_linkage"): lambda compared: compared.profiles.index,
    ("InformativeGenes", "linkage"): lambda informative: informative.samples["sample"],
}


def is_tree(name: str, value: Any) -> bool:
    return name.endswith("linkage") and isinstance(value, np.ndarray)


def as_hclust(owner: Any, name: str, linkage: np.ndarray) -> Tagged:
    """`node` has the number by which tables and reports name each row of `merge`."""
    leaves = len(linkage) + 1
    children = linkage[:, :2].astype(int)
    order, waiting = [], [2 * leaves - 2]
    while waiting:
        if (node := waiting.pop()) < leaves:
            order.append(node + 1)
        else:
            waiting += children[node - leaves, ::-1].tolist()
    named = _LEAVES.get((type(owner).__name__, name))
    parameters = owner.parameters if name == "linkage" else {}
    parts = {
        "merge": np.where(children < leaves, -children - 1, children - leaves + 1),
        "height": linkage[:, 2],
        "order": order,
        "labels": named and list(named(owner)),
        "method": parameters.get("method"),
        "dist.method": parameters.get("metric"),
        "node": np.arange(leaves, 2 * leaves - 1),
    }
    return {"type": "tree", "parts": {part: tagged(value) for part, value in parts.items()}}


def as_linkage(merge: np.ndarray, height: np.ndarray) -> np.ndarray:
    leaves = len(height) + 1
    try:
        pairs = np.asarray(merge, int).reshape(2, len(height)).T
        children = np.where(pairs < 0, -pairs - 1, pairs + leaves - 1)
        sizes = [1] * leaves
        for left, right in children.tolist():
            sizes.append(sizes[left] + sizes[right])
    except (ValueError, IndexError):
        raise InvalidInput("linkage: the hclust object's merge and height do not make a tree.") from None
    return np.column_stack([children, height, sizes[leaves:]])
