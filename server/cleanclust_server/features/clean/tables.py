"""A stored clustering as CLEAN's clusters, and CLEAN's arrays as the tables of its result."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from cleanclust.partitions import cluster_nodes, is_numbered

from ...analysis.clean.scoring import Problem, Scoring
from ...analysis.clustering.tree import layout
from ...analysis.enrichment.eligible import members_among
from ...analysis.kernel import Bools, Floats, Ints
from ...inputs.backgrounds import TestedSets, joined_columns, repeated
from ...inputs.clean_scores import MEASURES
from ...inputs.request import StoredResult


@dataclass(frozen=True)
class Clusters:
    """Node `nodes[c]` holds the leaves `order[starts[c] : starts[c] + sizes[c]]`.

    The first `left_sizes[c]` of them are its left child's: none for a leaf, or a group of a partition.
    """

    order: Ints
    nodes: Ints
    starts: Ints
    sizes: Ints
    left_sizes: Ints

    def where(self, chosen: Bools | Ints) -> Self:
        return type(self)(
            self.order, self.nodes[chosen], self.starts[chosen], self.sizes[chosen], self.left_sizes[chosen]
        )


def clusters_of(clustering: StoredResult) -> Clusters:
    """Every node of a tree, or every group of a partition."""
    genes = clustering["genes"]
    if "label" in genes:
        groups = pd.factorize(genes["label"])[0]
        sizes = np.bincount(groups)
        nodes = cluster_nodes(genes["label"], is_numbered(genes["label"]))
        return Clusters(np.argsort(groups, kind="stable"), nodes, sizes.cumsum() - sizes, sizes, 0 * sizes)
    linkage = np.array(clustering["linkage"], np.float64, order="C")
    tree = layout(linkage)
    left_sizes = np.append(np.zeros(len(genes), np.int64), tree.size[linkage[:, 0].astype(np.int64)])
    return Clusters(tree.order, np.arange(len(tree.size)), tree.start, tree.size, left_sizes)


def score_columns(names: Sequence[str]) -> Iterator[str]:
    return (column for column, *_ in _score_places(names))


def gene_table(leaves: pd.DataFrame, names: Sequence[str], values: Mapping[str, Floats]) -> pd.DataFrame:
    """`values` has the scores under "", and any p and q under "_p" and "_q"."""
    columns = {column: values[kind][at] for column, kind, at in _score_places(names) if kind in values}
    return pd.concat([leaves, pd.DataFrame(columns)], axis=1).set_index("id")


def _score_places(names: Sequence[str]) -> Iterator[tuple[str, str, tuple[int, int]]]:
    for row, suffix in enumerate(["", *(f"_{name}" for name in names)]):
        for kind, measure in [("", 0), ("", 1), ("_p", 0), ("_q", 0), ("_p", 1), ("_q", 1)]:
            yield f"{MEASURES[measure]}{kind}{suffix}", kind, (row, measure)


def cluster_tables(
    clusters: Clusters, collections: Sequence[TestedSets], problem: Problem, scored: Scoring
) -> dict[str, pd.DataFrame]:
    """Every table but `genes` and `modules`: see clean.proto. `clusters` are in the plan's order."""
    by_node = np.argsort(clusters.nodes)
    parts: dict[str, list[dict[str, Any]]] = {t: [] for t in ("nodes", "terms", "sets", "members")}
    sets_before = 0
    for number, (sets, tested) in enumerate(zip(collections, scored.by_collection, strict=True)):
        is_used = np.bincount(tested.sets, minlength=len(sets.eligible.rows)) > 0
        used = np.flatnonzero(is_used)
        starts, leaves = members_among(sets.eligible, problem.genes, used)
        parts["nodes"].append(
            {
                "node": clusters.nodes[by_node],
                "collection": repeated(sets.stored.name, len(by_node)),
                "size": clusters.sizes[by_node],
                "tested": tested.drawn[by_node].astype(np.int64),
                "score": tested.scores[by_node],
                "pruned": scored.pruned[by_node, number],
                "module": scored.modules[by_node, number],
            }
        )
        parts["terms"].append(
            {
                "node": np.repeat(clusters.nodes.astype(np.int32), tested.term_counts),
                "set": (is_used.cumsum() - 1 + sets_before).astype(np.int32)[tested.sets],
                "overlap": tested.overlaps,
                "p": 10**-tested.p_scores,
                "score": tested.q_scores,
            }
        )
        parts["sets"].append(
            sets.labels(used)
            | {"url": sets.collection.urls[sets.eligible.rows[used]]}
            | {"size": sets.eligible.sizes[used], "leaves": np.diff(starts)}
        )
        parts["members"].append({"leaf": leaves})
        sets_before += len(used)

    tables = {name: pd.DataFrame(joined_columns(columns), copy=False) for name, columns in parts.items()}
    universes = [
        (c.stored.name, c.stored.label, c.eligible.universe, len(c.eligible.rows)) for c in collections
    ]
    columns = ["collection", "release", "universe", "sets"]
    return tables | {"universes": pd.DataFrame(universes, columns=columns).set_index("collection")}
