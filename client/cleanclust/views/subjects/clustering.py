"""A tree or partition of genes."""

import numpy as np
import pandas as pd

from cleanclust.results.base import Result
from cleanclust.results.clustering import Clustering
from cleanclust.views.explorer import explorer_data
from cleanclust.views.heatmap import HeatMap
from cleanclust.views.hierarchy import Hierarchy
from cleanclust.views.markup import Page, about_card
from cleanclust.views.provenance import datasets_of
from cleanclust.views.tracks import Track, clinical_tracks
from cleanclust.views.view import View

# By whether the genes were centred, and scaled.
_VALUE_LABELS = {
    (True, True): "Scaled expression",
    (True, False): "Centred expression",
    (False, True): "Expression over its sd",
    (False, False): "Expression",
}


class ClusteringView(View[Clustering]):
    tables = ("genes",)
    figures = ("heatmap",)

    def page(self) -> Page:
        clustering = self.result
        heat = self.heat_map()
        page = Page(f"{datasets_of(clustering)}: gene clusters", "Which genes move together", sizes(heat))
        page.add(page.explorer("Explore", explorer_data(heat, {}, pd.Series(np.zeros(heat.tree.leaves)))))
        page.add(about_card(clustering))
        return page

    def heat_map(self, tracks: list[str] | None = None) -> HeatMap:
        return clustered_heat_map(self.result, self.result.genes, tracks)

    def gene_lists(self) -> list[list[object]]:
        if (labels := self.result.labels) is None:
            return super().gene_lists()
        return [[label, self.result.id, *genes.index] for label, genes in labels.groupby(labels, sort=False)]


def clustered_heat_map(clustering: Clustering, genes: pd.DataFrame, wanted: list[str] | None) -> HeatMap:
    matrix, linkage, samples = clustering.matrix, clustering.linkage, clustering.sample_linkage
    labels = clustering.labels
    tree = gene_tree(linkage) if labels is None else Hierarchy.from_labels(labels)
    label = _VALUE_LABELS[clustering.parameters.get("center", True), clustering.parameters.get("scale", True)]
    sample_tree = None if samples is None else Hierarchy.from_linkage(samples)
    return HeatMap.arrange(genes, matrix, label, tree, sample_tree, tracks_of(clustering, matrix, wanted))


def sizes(heat: HeatMap) -> dict[str, str]:
    return {"genes": f"{heat.tree.leaves:,}", "samples": f"{len(heat.samples):,}"}


def gene_tree(linkage: np.ndarray | None) -> Hierarchy:
    """None stands for the tree of a single gene."""
    return Hierarchy.from_linkage(np.empty((0, 4)) if linkage is None else linkage)


def tracks_of(
    result: Result, matrix: pd.DataFrame, wanted: list[str] | None, colours_used: int = 0
) -> list[Track]:
    return clinical_tracks(result.source("dataset").clinical.reindex(matrix.columns), wanted, colours_used)
