"""CLEAN results side by side, and the genes that tell samples apart."""

import numpy as np
import pandas as pd

from cleanclust.errors import InvalidInput, NotApplicable
from cleanclust.results.comparison import Comparison, InformativeGenes
from cleanclust.views import drawing
from cleanclust.views.explorer import explorer_data
from cleanclust.views.heatmap import HeatMap
from cleanclust.views.markup import Page, about_card, card, figure_card, paragraph
from cleanclust.views.provenance import datasets_of
from cleanclust.views.subjects.clean import MEASURES, checked_measure
from cleanclust.views.subjects.clustering import gene_tree
from cleanclust.views.tracks import category_track
from cleanclust.views.view import View

_SHARED_TITLE = "Genes significant in all"
_LISTS = {
    "all": "All",
    "copa": "Top by COPA",
    **{measure: f"Significant by {label}" for measure, label in MEASURES.items()},
    **{f"not {measure}": f"Not by {label}" for measure, label in MEASURES.items()},
}


class ComparisonView(View[Comparison]):
    tables = ("ranking", "pairs", "coherence", "genes")
    figures = ("coherence", "scatter", "correlation", "heatmap")

    def page(self) -> Page:
        compared = self.result
        labels, shared = _labels(compared), compared.significant()
        headlines = {
            "results": f"{len(labels):,}",
            "shared genes": f"{compared.genes['gene_id'].nunique():,}",
            "significant in all": f"{len(shared):,}",
        }
        finding = "How coherent each clustering is, and how well its scores reproduce in the others"
        page = Page(f"{datasets_of(compared)}: comparison", finding, headlines)
        words = {"a": labels, "b": labels, "measure": MEASURES}
        pairs = {
            "a": "Result:text",
            "b": "Against:text",
            "measure": "Score:text",
            "genes": "Genes:count",
            "correlation": "Correlation:hundredths",
            "both": "Significant in both:count",
            "odds_ratio": "Odds ratio:number",
            "baseline_odds_ratio": "With ids shuffled:number",
        }
        table = compared.pairs.replace(words)
        pairs = {name: heading for name, heading in pairs.items() if name in table}
        remark = "On the genes that each pair shares."
        reproducibility = page.table("pairs", "Reproducibility", remark, table, pairs)
        if "ranking" in compared.table_names:
            page.add(self.plain_table(page, "ranking"), about_card(compared))
            page.add(reproducibility)
        else:
            page.add(reproducibility, about_card(compared))
        page.add(
            figure_card("Coherence", "A higher curve is more coherent.", self.plot(kind="coherence")),
            figure_card("Agreement", "", self.plot(kind="scatter" if len(labels) == 2 else "correlation")),
        )
        if compared.profiles.empty:
            page.add(card(_SHARED_TITLE, "", paragraph("There are none.")))
        else:
            heat = self.heat_map()
            scores = heat.genes[list(labels.values())]
            heat.genes["clean_min"], heat.genes["clean_max"] = scores.min(axis=1), scores.max(axis=1)
            columns = {"clean_min": "Lowest CLEAN:hundredths", "clean_max": "Highest:hundredths"}
            page.add(page.explorer(_SHARED_TITLE, explorer_data(heat, columns, heat.genes["clean_min"])))
        areas = {
            "label": "Result:text",
            "measure": "Score:text",
            "genes": "Genes:count",
            "significant": "Significant:count",
            "area": "Area:number",
            "rank": "Rank in its dataset:count",
        }
        page.add(
            page.table("coherence", "Area under each curve", "", compared.coherence.replace(words), areas)
        )
        return page

    def heat_map(self, tracks: list[str] | None = None) -> HeatMap:
        comparison = self.result
        profiles = comparison.profiles
        if profiles.empty:
            raise NotApplicable("No gene is significant in all the results, so there is no heat map to draw.")
        genes = comparison.significant().loc[profiles.index].assign(gene_id=profiles.index)
        profiles = profiles.iloc[
            :, np.lexsort((profiles.mean(), profiles.columns.get_level_values(0).factorize()[0]))
        ]
        datasets = profiles.columns.get_level_values(0)
        cohorts = category_track(pd.Series(pd.Categorical(datasets, datasets.unique()), name="Dataset"))
        matrix = profiles.set_axis(profiles.columns.get_level_values(1), axis=1)
        tree = gene_tree(comparison.profile_linkage)
        return HeatMap.arrange(
            genes, matrix, "Scaled in each dataset", tree, None, [cohorts]
        ).split_by_first_track()

    def draw_coherence(self, measure: str = "clean") -> "drawing.Sheet":
        compared = self.result
        curves = compared.curves[compared.curves["measure"] == checked_measure(measure)]
        named = {label: curves[curves["result"] == result] for result, label in _labels(compared).items()}
        return drawing.comparison.coherence(named, MEASURES[measure])

    def draw_scatter(self, pair: tuple[int, int] = (0, 1), measure: str = "clean") -> "drawing.Sheet":
        compared = self.result
        labels = _labels(compared)
        if len(set(pair)) != 2 or not set(pair) <= set(range(len(labels))):
            raise InvalidInput(
                f"pair: {pair!r} is not two different places, from 0, among {len(labels)} results"
            )
        ids = [list(labels)[place] for place in pair]
        genes = compared.genes
        scores, passed = (
            genes.pivot(index="gene_id", columns="result", values=name).reindex(columns=ids)
            for name in (checked_measure(measure), f"{measure}_significant")
        )
        agreement = f"r = {scores[ids[0]].corr(scores[ids[1]]):.2f}" if scores.nunique().min() > 1 else "No r"
        where = "both results" if len(labels) == 2 else f"all {len(labels)} results"
        return drawing.comparison.score_scatter(
            scores.rename(columns=labels),
            passed.all(axis=1).to_numpy(),
            MEASURES[measure],
            f"{agreement} on the {len(scores):,} genes in {where}",
        )

    def draw_correlation(self, measure: str = "clean") -> "drawing.Sheet":
        compared = self.result
        return drawing.comparison.correlation_matrix(
            compared.correlations(checked_measure(measure)), MEASURES[measure]
        )


class InformativeGenesView(View[InformativeGenes]):
    tables = ("table", "roc", "genes")
    figures = ("roc",)

    def draw_roc(self) -> "drawing.Sheet":
        informative = self.result
        roc, lists = informative.roc, informative.table.query("genes > 0")
        curves = {
            f"{_LISTS.get(name, name)} ({genes:,} genes, area {area:.2f})": roc[roc["list"] == name]
            for name, genes, area in zip(lists["list"], lists["genes"], lists["auc"], strict=True)
        }
        return drawing.comparison.pair_roc(curves)


def _labels(compared: Comparison) -> dict[str, str]:
    """The short name of each result in a comparison, by id."""
    return dict(zip(compared.coherence["result"], compared.coherence["label"], strict=True))
