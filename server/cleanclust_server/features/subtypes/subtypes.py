"""Clustering a dataset's samples on its most informative genes."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from pydantic import model_validator

from cleanclust.notes import counted
from cleanclust.v1 import subtypes_pb2 as pb

from ...analysis.kernel import Floats
from ...analysis.subtypes.sample_groups import (
    Grouping,
    group_means,
    group_samples,
    sample_points,
    silhouettes,
    within_ss,
)
from ...analysis.survival.group_sizes import SMALL_GROUP, small_groups
from ...inputs.clusterings import linkage_table
from ...inputs.gene_choice import GroupCount
from ...jobs.job_work import JobWork
from ...store.results import NewResult
from .chosen import chosen_tree, chosen_values
from .gene_selection import GeneSelection, Source


class Subtypes(GeneSelection):
    message = pb.SubtypesRequest
    derived = {"expression": chosen_values, "gene_linkage": chosen_tree}

    k: GroupCount
    method: str
    metric: str
    gap_rule: str
    stability: bool = False

    @model_validator(mode="before")
    @classmethod
    def _gap_rule_means_the_gap(cls, given: dict[str, Any]) -> dict[str, Any]:
        return {"k": "gap", **given} if "gap_rule" in given else given

    @model_validator(mode="after")
    def _kmeans_is_euclidean(self) -> Self:
        if self.method == "kmeans" and self.metric != "euclidean":
            raise ValueError(
                f"metric: k-means is Euclidean by definition. For {self.metric}, use a linkage such as "
                "method='average'."
            )
        return self

    def run(self, source: Source, work: JobWork) -> NewResult:
        chosen = self.choose(source, work)
        points = sample_points(chosen.chooser.values, chosen.rows)
        grouping = group_samples(
            points, self.k, self.method, self.metric, self.gap_rule, self.seed, work, stability=self.stability
        )
        names, grouped = source.dataset.expression.columns, grouping.labels >= 0
        points, labels = points[grouped], grouping.labels[grouped]
        samples = _samples(names, grouping, silhouettes(points, labels, self.metric, work))
        by_group = samples[grouped].drop(columns="sample").astype({"group": np.int64}).groupby("group")
        groups = by_group.size().to_frame("size").join(by_group.mean()).reset_index()
        groups["small"] = groups["size"] < SMALL_GROUP
        means = pd.DataFrame(
            group_means(chosen.chooser.values[chosen.rows], grouping.labels),
            pd.Index(chosen.tables["genes"]["id"]),
            groups["group"].astype(str).tolist(),
        )
        tables: dict[str, pd.DataFrame] = chosen.tables | {
            "samples": samples,
            "groups": groups,
            "means": means,
        }
        if grouping.tree is not None:
            tables["linkage"] = linkage_table(grouping.tree)
        if grouping.gap is not None:
            tables["gap"] = grouping.gap
        if measured := grouping.stability:
            covered = pd.Index(names[measured.covered], name="sample")
            tables["evidence"] = measured.evidence
            tables["consensus"] = pd.DataFrame(measured.consensus, covered, covered.tolist())
        outliers = tuple(names[~grouped])
        notes = [
            replace(note, items=outliers) if note.code == "outliers" else note for note in grouping.notes
        ]
        small = small_groups(groups["group"][groups["small"]].astype(str)) if len(groups) > 1 else []
        what = "Groups whose samples are on average nearer to another group (a negative silhouette)"
        notes += counted("loose_groups", what, groups["group"][groups["silhouette"] < 0].astype(str))
        return NewResult(
            tables=tables,
            summary=chosen.summary | {"k": len(groups), "within_ss": within_ss(points, labels)},
            notes=chosen.notes + notes + small,
        )


def _samples(names: pd.Index, grouping: Grouping, widths: Floats) -> pd.DataFrame:
    """An outlier keeps its row, with nothing but its name."""
    grouped = grouping.labels >= 0
    table = pd.DataFrame({"sample": names, "group": grouping.labels + np.int64(1), "silhouette": np.nan})
    table.loc[grouped, "silhouette"] = widths
    if not grouped.all():
        table["group"] = table["group"].astype("Int64").where(grouped)
    if grouping.stability:
        table["stability"] = grouping.stability.of_samples(grouping.labels)
    return table
