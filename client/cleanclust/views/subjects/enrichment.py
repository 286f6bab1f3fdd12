"""The sets that are enriched in lists of genes."""

import pandas as pd

from cleanclust.errors import InvalidInput, NotApplicable
from cleanclust.results.enrichment import Enrichment
from cleanclust.views import drawing, sets
from cleanclust.views.view import View


class EnrichmentView(View[Enrichment]):
    figures = ("dots",)

    def draw_dots(self, top: int = 15) -> "drawing.Sheet":
        return dots(self.result.table, list(self.result.table["collection"].unique()), top)


def dots(terms: pd.DataFrame, collections: list[str], top: int) -> "drawing.Sheet":
    if top not in range(1, 101):
        raise InvalidInput(f"top: {top!r} is not a whole number from 1 to 100")
    if terms.empty:
        raise NotApplicable("No set is enriched, so there is nothing to draw. A higher max_q shows more.")
    best = terms.nlargest(top, "score")
    names = list(map(sets.title, best["set_id"], best["name"].fillna("")))
    if "list" in best:
        names = [f"{group}: {name}" for group, name in zip(best["list"], names, strict=True)]
    return drawing.enrichment.dots(best.assign(name=names), collections)
