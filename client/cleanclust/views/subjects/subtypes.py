"""Chosen genes, and the subtypes found on them."""

from typing import ClassVar, TypeVar

import numpy as np

from cleanclust.errors import NotApplicable
from cleanclust.results.subtypes import Selection, Subtypes
from cleanclust.views import drawing
from cleanclust.views.explorer import explorer_data
from cleanclust.views.heatmap import HeatMap
from cleanclust.views.hierarchy import Hierarchy
from cleanclust.views.markup import Page, about_card, figure_card
from cleanclust.views.provenance import datasets_of
from cleanclust.views.subjects.clustering import gene_tree, tracks_of
from cleanclust.views.tables import table_of
from cleanclust.views.tracks import category_track
from cleanclust.views.view import View

S = TypeVar("S", bound=Selection)


class SelectionView(View[S]):
    tables: ClassVar[tuple[str, ...]] = ("genes",)
    figures: ClassVar[tuple[str, ...]] = ("spread",)

    def gene_lists(self) -> list[list[object]]:
        return [[self.result.id, "chosen genes", *self.result.genes.index]]

    def draw_spread(self) -> "drawing.Sheet":
        return drawing.subtypes.spread(self.result.spread)


class SubtypesView(SelectionView[Subtypes]):
    tables = ("samples", "groups", "genes", "means", "gap")
    glance = "groups"
    figures = ("heatmap", "spread", "gap", "dendrogram")

    def page(self) -> Page:
        groups = self.result
        headlines = {
            "samples": f"{len(groups.labels):,}",
            "genes": f"{len(groups.genes):,}",
            "groups": str(groups.k),
        }
        page = Page(f"{datasets_of(groups)}: subtypes", self.finding, headlines)
        columns = {"group": "Group:text", "size": "Samples:count", "silhouette": "Mean silhouette:hundredths"}
        remark = "A silhouette near 0 means that the group blends into another."
        page.add(
            page.table("groups", "Groups", remark, table_of(groups, "groups"), columns), about_card(groups)
        )
        self.add_cards(page)
        return page

    @property
    def finding(self) -> str:
        groups = self.result
        return (
            f"{groups.k} groups by {groups.method}, on {len(groups.genes):,} genes ranked by {groups.ranking}"
        )

    def add_cards(self, page: Page) -> None:
        groups = self.result
        heat = self.heat_map()
        columns = {"rank": "Rank:count", "mean": "Mean:hundredths", "sd": "SD:hundredths"}
        page.add(page.explorer("Chosen genes, by group", explorer_data(heat, columns, -heat.genes["rank"])))
        members = {"sample": "Sample:text", "group": "Group:text", "silhouette": "Silhouette:hundredths"}
        page.add(
            figure_card("Choice of genes", "", self.plot(kind="spread")),
            "" if groups.gap is None else figure_card("Choice of k", "", self.plot(kind="gap")),
            page.table("samples", "Samples", "", table_of(groups, "samples"), members),
        )

    def heat_map(self, tracks: list[str] | None = None) -> HeatMap:
        subtypes = self.result
        values, groups = subtypes.expression, subtypes.labels.rename("Group")
        scaled = values.sub(values.mean(axis=1), axis=0).div(values.std(axis=1), axis=0)
        if subtypes.linkage is None:
            samples = Hierarchy.from_groups(
                groups.to_numpy(np.int64) - 1, list(map(str, range(1, groups.max() + 1)))
            )
        else:
            samples = Hierarchy.from_linkage(subtypes.linkage)
        shown = [category_track(groups), *tracks_of(subtypes, values, tracks, subtypes.k)]
        heat = HeatMap.arrange(
            subtypes.genes, scaled, "z-score", gene_tree(subtypes.gene_linkage), samples, shown
        )
        return heat.split_by_first_track()

    def draw_gap(self) -> "drawing.Sheet":
        groups = self.result
        if groups.gap is None:
            raise NotApplicable('These subtypes were given their k, so have no gap curve. Ask for k="gap".')
        return drawing.subtypes.gap(groups.gap, groups.k)

    def draw_dendrogram(self) -> "drawing.Sheet":
        groups = self.result
        heat = self.heat_map([])
        if heat.sample_tree is None:
            raise NotApplicable(
                'k-means makes no tree of samples. Use a method such as "ward", or kind="heatmap".'
            )
        return drawing.trees.sample_dendrogram(
            heat.sample_tree, heat.samples, heat.tracks[0], f"Height ({groups.method} linkage)"
        )
