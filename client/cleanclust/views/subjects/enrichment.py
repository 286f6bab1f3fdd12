"""The sets that are enriched in lists of genes."""

from html import escape

import pandas as pd

from cleanclust.errors import InvalidInput, NotApplicable
from cleanclust.results.enrichment import Enrichment
from cleanclust.views import drawing, sets
from cleanclust.views.markup import Page, card
from cleanclust.views.redundancy import representatives_first
from cleanclust.views.view import View

_MOST_LINKS = 1_000


class EnrichmentView(View[Enrichment]):
    figures = ("dots",)

    def page(self) -> Page:
        page = super().page()
        best = representatives_first(self.result.table.sort_values("q", kind="stable"))
        best = best.drop_duplicates(["collection", "set_id"])
        named = best.reindex(columns=["set_id", "name", "url"], fill_value="").fillna("")[:_MOST_LINKS]
        links = [
            f'<li><a href="{escape(address)}" target="_blank" rel="noopener noreferrer">'
            f"{escape(sets.title(set_id, name))}</a></li>"
            for set_id, name, url in named.itertuples(index=False)
            if (address := sets.address(set_id, url))
        ]
        if links:
            page.add(
                card(
                    "Links",
                    "Each set's own page, best first.",
                    f'<div class="rows"><ol>{"".join(links)}</ol></div>',
                )
            )
        return page

    def draw_dots(self, top: int = 15) -> "drawing.Sheet":
        return dots(self.result.table, list(self.result.table["collection"].unique()), top)


def dots(terms: pd.DataFrame, collections: list[str], top: int) -> "drawing.Sheet":
    if top not in range(1, 101):
        raise InvalidInput(f"top: {top!r} is not a whole number from 1 to 100")
    if terms.empty:
        raise NotApplicable("No set is enriched, so there is nothing to draw. A higher max_q shows more.")
    best = representatives_first(terms.sort_values("score", ascending=False, kind="stable")).head(top)
    names = list(map(sets.title, best["set_id"], best["name"].fillna("")))
    if "list" in best:
        names = [f"{group}: {name}" for group, name in zip(best["list"], names, strict=True)]
    return drawing.enrichment.dots(best.assign(name=names), collections)
