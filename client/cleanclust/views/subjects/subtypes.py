"""Chosen genes, and the subtypes found on them."""

from typing import ClassVar, TypeVar

import numpy as np
import pandas as pd

from cleanclust.errors import NotApplicable
from cleanclust.results.subtypes import Selection, Subtypes
from cleanclust.views import drawing
from cleanclust.views.colours import group_colours
from cleanclust.views.columns import Wording, gene_labels
from cleanclust.views.crosstabs import crosstab_card, table_one_card
from cleanclust.views.explorer import explorer_data
from cleanclust.views.heatmap import Callout, HeatMap, drawn_columns, z_scores
from cleanclust.views.hierarchy import Hierarchy
from cleanclust.views.left_out import left_out
from cleanclust.views.markup import Page, figure_card
from cleanclust.views.numbers import p_equals
from cleanclust.views.provenance import datasets_of
from cleanclust.views.subjects.clustering import dropped_rows, gene_tree, linkage_words, row_noun
from cleanclust.views.tables import table_of
from cleanclust.views.tracks import category_track, clinical_tracks
from cleanclust.views.view import View
from cleanclust.views.words import counted, listed

S = TypeVar("S", bound=Selection)
_MOST_CALLED_OUT = 25
_RANKINGS = {
    "sd": "standard deviation",
    "cv": "coefficient of variation",
    "cv_guided": "mean and standard deviation, guided by the coefficient of variation",
    "poly": "their residual from a quadratic of standard deviation on mean",
}
_GENES: dict[str, Wording] = {
    "rank": ("Rank:rank", "Its place in the ranking that chose it."),
    "mean": "Mean:hundredths",
    "sd": ("SD:hundredths", "The standard deviation over the samples."),
}


class SelectionView(View[S]):
    tables: ClassVar[tuple[str, ...]] = ("genes",)
    figures: ClassVar[tuple[str, ...]] = ("spread",)
    warns: ClassVar[tuple[str, ...]] = ("fewer_genes",)

    def page(self) -> Page:
        chosen, genes = self.result, table_of(self.result, "genes")
        leaders = listed(gene_labels(genes[:3]))
        finding = f"T{self.choice[1:]} were chosen, led by {leaders}."
        page = Page(f"{datasets_of(chosen)}: chosen genes", finding, {"genes": f"{chosen.count:,}"})
        columns = {"symbol": "Gene:text", **_GENES, "id": "Row id:text"}
        page.add(
            page.table("chosen", "Genes", "", genes, columns), figure_card("Choice of genes", "", self.plot())
        )
        return page

    @property
    def choice(self) -> str:
        chosen = self.result
        rows = f"{counted(chosen.count, row_noun(chosen))} of {chosen.summary['dataset']}"
        return f"the {rows} that rank highest by {_RANKINGS.get(chosen.ranking, 'CLEAN score')}"

    def methods(self) -> str:
        count, fdr = (self.result.parameters.get(name) for name in ("count", "fdr"))
        rules = {
            "poly": ", as many as lie above the third quadratic of standard deviation on mean",
            "gmm": ", as many as Gaussian mixtures find not to be normal "
            + (f"at a false discovery rate of {fdr:g}" if fdr else "beyond chance"),
        }
        choice = f"{self.choice}{rules.get(str(count), '')}"
        return f"{dropped_rows(self.result)}As in multiClust (Lawlor et al. 2016), we chose {choice}."

    def gene_lists(self) -> list[list[object]]:
        return [[self.result.id, "chosen genes", *self.result.genes.index]]

    def draw_spread(self) -> "drawing.Sheet":
        return drawing.subtypes.spread(self.result.spread)


class SubtypesView(SelectionView[Subtypes]):
    tables = ("samples", "groups", "genes", "means", "gap", "evidence")
    glance = "groups"
    figures = ("heatmap", "spread", "evidence", "consensus", "stability", "gap", "dendrogram")
    warns = (*SelectionView.warns, "no_groups", "small_groups", "loose_groups", "gap_at_end", "outliers")

    def page(self) -> Page:
        groups = self.result
        headlines = {
            "groups": str(groups.k),
            "samples": f"{len(groups.labels):,}",
            f"{row_noun(groups)}s": f"{len(groups.genes):,}",
        }
        if groups.outliers:
            headlines["outliers"] = f"{len(groups.outliers):,}"
        page = Page(f"{datasets_of(groups)}: subtypes", self.finding, headlines)
        columns = {"group": "Group:text", "size": "Samples:count", "silhouette": "Mean silhouette:hundredths"}
        remark = "A silhouette near 0 means that the group blends into another."
        page.add(
            page.table(
                "groups", "Groups", remark, table_of(groups, "groups"), columns | self._stability_column
            )
        )
        self.add_cards(page)
        return page

    @property
    def finding(self) -> str:
        groups, evidence = self.result, self.result.evidence
        samples = f"The {len(groups.labels):,} samples of {groups.summary['dataset']}"
        if groups.k == 1:
            return f"{samples} show no separate groups."
        sizes = f"{groups.k} groups of {listed(f'{size:,}' for size in groups.groups['size'])}"
        sizes += f", with {counted(len(groups.outliers), 'outlier')} set aside" if groups.outliers else ""
        split = (
            f"fall into {sizes}"
            if groups.parameters["k"] in ("stable", "gap")
            else f"were split, as asked, into {sizes}"
        )
        if evidence is None or groups.k not in evidence.index:
            return f"{samples} {split}, which were not tested against cohorts without groups."
        p = evidence["p"][groups.k]
        tighter = "tighter" if p <= 0.05 else "not shown to be tighter"
        return f"{samples} {split}, which are {tighter} than in cohorts without groups ({p_equals(p)})."

    def methods(self) -> str:
        groups, options = self.result, self.result.parameters
        if groups.source("original"):
            return f"The groups were named {listed(groups.groups.index)}."
        method = "k-means (best of 25 starts)"
        if groups.method != "kmeans":
            method = linkage_words(groups.method, options["metric"])
        text = (
            f"{super().methods()} Each was scaled to 0..1, and the samples were "
            f"clustered by {method} with k = {groups.k}"
        )
        consensus = (
            "consensus clustering (Monti et al. 2003) against null cohorts with the same covariance "
            "(Şenbabaoğlu et al. 2014)"
        )
        if groups.gap is not None:
            rule = "its maximum" if options["gap_rule"] == "max" else "the one-standard-error rule"
            text += f", chosen by the gap statistic (Tibshirani et al. 2001) with {rule}"
        if groups.evidence is not None:
            text += (
                f", chosen by {consensus}"
                if options["k"] == "stable"
                else f". Stability was measured by {consensus}"
            )
        if groups.outliers:
            text += f". We set aside {counted(len(groups.outliers), 'outlier')}"
        is_random = groups.method == "kmeans" or groups.gap is not None or groups.evidence is not None
        return f"{text}. The seed was {options['seed']}." if is_random else f"{text}."

    def sheets(self) -> dict[str, pd.DataFrame]:
        return super().sheets() | ({"table one": self.result.table_one()} if self.result.k > 1 else {})

    def callouts(self, heat: HeatMap) -> list[Callout]:
        best = np.argsort(heat.genes["rank"].to_numpy())[:_MOST_CALLED_OUT]
        labels = heat.labels
        return [Callout(slice(row, row + 1), labels[row]) for row in best.tolist()]

    @property
    def _stability_column(self) -> dict[str, str]:
        measured = "evidence" in self.result.table_names and self.result.k > 1
        return {"stability": "Stability:hundredths"} if measured else {}

    def add_cards(self, page: Page) -> None:
        groups = self.result
        heat = self.heat_map()
        if groups.k > 1:
            page.add(crosstab_card(page, groups))
            page.add(table_one_card(page, groups))
        absent = left_out(groups, groups.genes.index, f"Left out: not among {self.choice}")
        data = explorer_data(heat, _GENES, -heat.genes["rank"], absent=absent)
        page.add(page.explorer(f"Chosen {row_noun(groups)}s, by group", data))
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
        columns: dict[str, Wording] = {
            "k": "k:rank",
            "p": ("p:probability", "How often a cohort without groups reaches this z, at any k."),
            "z": ("z:tenths", "How much tighter the groups are than the nulls', in standard deviations."),
            "ambiguity": ("Ambiguity:hundredths", "How much subsamples disagree, from 0 (never) to 1."),
            "null_ambiguity": ("Of nulls:hundredths", "The same for cohorts without groups."),
            "score": ("Score:hundredths", "The log of how many times less ambiguous these samples are."),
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
        if subtypes.linkage is None:
            codes, names = pd.factorize(groups, sort=True)
            samples = Hierarchy.from_groups(codes, list(map(str, names)))
        else:
            samples = Hierarchy.from_linkage(subtypes.linkage)
        values = drawn_columns(subtypes, "expression", groups.index, samples, self.most_samples)
        shown = [
            category_track(groups[values.columns], group_colours(subtypes)),
            *clinical_tracks(subtypes.source("dataset").clinical, values.columns, tracks),
        ]
        tree = gene_tree(subtypes.gene_linkage)
        heat = HeatMap.arrange(subtypes.genes, z_scores(values), "z-score", tree, samples, shown, len(groups))
        return heat.split_by_first_track()

    def lacks(self) -> dict[str, bool]:
        groups = self.result
        unmeasured = "evidence" not in groups.table_names
        return {
            "evidence": unmeasured,
            **dict.fromkeys(["consensus", "stability"], unmeasured or groups.k == 1),
            "gap": groups.gap is None,
            "dendrogram": groups.linkage is None,
        }

    def draw_evidence(self) -> "drawing.Sheet":
        return drawing.subtypes.evidence(_measured(self.result.evidence), self.result.k)

    def draw_consensus(self) -> "drawing.Sheet":
        samples = self._by_stability()
        return drawing.subtypes.consensus(
            _measured(self.result.consensus).loc[samples.index, samples.index],
            samples["group"],
            group_colours(self.result),
        )

    def draw_stability(self) -> "drawing.Sheet":
        return drawing.subtypes.stability(self._by_stability(), group_colours(self.result))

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
        self.most_samples = None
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
