"""Chosen genes, and the subtypes found on them."""

from typing import ClassVar, TypeVar

import pandas as pd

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
    tables = ("samples", "groups", "genes", "means", "gap", "evidence")
    glance = "groups"
    figures = ("heatmap", "spread", "evidence", "consensus", "stability", "gap", "dendrogram")

    def page(self) -> Page:
        groups = self.result
        headlines = {
            "samples": f"{len(groups.labels):,}",
            "genes": f"{len(groups.genes):,}",
            "groups": str(groups.k),
        }
        if groups.outliers:
            headlines["outliers"] = f"{len(groups.outliers):,}"
        page = Page(f"{datasets_of(groups)}: subtypes", self.finding, headlines)
        columns = {"group": "Group:text", "size": "Samples:count", "silhouette": "Mean silhouette:hundredths"}
        remark = "A silhouette near 0 means that the group blends into another."
        page.add(
            page.table(
                "groups", "Groups", remark, table_of(groups, "groups"), columns | self._stability_column
            ),
            about_card(groups),
        )
        self.add_cards(page)
        return page

    @property
    def finding(self) -> str:
        groups = self.result
        found = f"{groups.k} groups" if groups.k > 1 else "No separate groups"
        return f"{found} by {groups.method}, on {len(groups.genes):,} genes ranked by {groups.ranking}"

    @property
    def _stability_column(self) -> dict[str, str]:
        measured = "evidence" in self.result.table_names and self.result.k > 1
        return {"stability": "Stability:hundredths"} if measured else {}

    def add_cards(self, page: Page) -> None:
        groups = self.result
        heat = self.heat_map()
        columns = {"rank": "Rank:count", "mean": "Mean:hundredths", "sd": "SD:hundredths"}
        page.add(page.explorer("Chosen genes, by group", explorer_data(heat, columns, -heat.genes["rank"])))
        self._add_stability_cards(page)
        members = {"sample": "Sample:text", "group": "Group:text", "silhouette": "Silhouette:hundredths"}
        page.add(
            figure_card("Choice of genes", "", self.plot(kind="spread")),
            "" if groups.gap is None else figure_card("Choice of k", "", self.plot(kind="gap")),
            page.table(
                "samples", "Samples", "", table_of(groups, "samples"), members | self._stability_column
            ),
        )

    def _add_stability_cards(self, page: Page) -> None:
        if self.result.evidence is None:
            return
        columns = {
            "k": "k:count",
            "z": "z:tenths",
            "p": "p:probability",
            "ambiguity": "Ambiguity:hundredths",
            "null_ambiguity": "Of nulls:hundredths",
            "score": "Score:hundredths",
        }
        remark = "Against null cohorts, which have the same covariance and no groups."
        page.add(
            figure_card("Evidence for each k", remark, self.plot(kind="evidence")),
            page.table("evidence", "Evidence", "", table_of(self.result, "evidence"), columns),
        )
        if self.result.k > 1:
            page.add(
                figure_card(
                    "Consensus", "How often subsamples put two samples together.", self.plot(kind="consensus")
                ),
                figure_card(
                    "Stability", "Each sample's mean consensus with its group.", self.plot(kind="stability")
                ),
            )

    def heat_map(self, tracks: list[str] | None = None) -> HeatMap:
        subtypes = self.result
        groups = subtypes.labels.dropna().rename("Group")
        values = subtypes.expression[groups.index]
        scaled = values.sub(values.mean(axis=1), axis=0).div(values.std(axis=1), axis=0)
        if subtypes.linkage is None:
            codes, names = pd.factorize(groups, sort=True)
            samples = Hierarchy.from_groups(codes, list(map(str, names)))
        else:
            samples = Hierarchy.from_linkage(subtypes.linkage)
        shown = [category_track(groups), *tracks_of(subtypes, values, tracks, subtypes.k)]
        heat = HeatMap.arrange(
            subtypes.genes, scaled, "z-score", gene_tree(subtypes.gene_linkage), samples, shown
        )
        return heat.split_by_first_track()

    def draw_evidence(self) -> "drawing.Sheet":
        return drawing.subtypes.evidence(_measured(self.result.evidence), self.result.k)

    def draw_consensus(self) -> "drawing.Sheet":
        samples = self._by_stability()
        return drawing.subtypes.consensus(
            _measured(self.result.consensus).loc[samples.index, samples.index], samples["group"]
        )

    def draw_stability(self) -> "drawing.Sheet":
        return drawing.subtypes.stability(self._by_stability())

    def _by_stability(self) -> pd.DataFrame:
        """The grouped samples that the consensus covers, by group, the most stable first."""
        samples = self.result.samples.loc[_measured(self.result.consensus).index].dropna(subset="group")
        if self.result.k == 1:
            raise NotApplicable('These samples form one group, so have no stability. Draw kind="evidence".')
        return samples.sort_values(["group", "stability"], ascending=[True, False], kind="stable")

    def draw_gap(self) -> "drawing.Sheet":
        groups = self.result
        if groups.gap is None:
            raise NotApplicable(
                'The gap statistic did not choose this k, so there is no curve. Ask for k="gap".'
            )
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


def _measured(table: pd.DataFrame | None) -> pd.DataFrame:
    if table is None:
        raise NotApplicable("The stability of these subtypes was not measured. Ask for stability=True.")
    return table
