"""Enriched sets as dots."""

import numpy as np
import pandas as pd
from matplotlib.lines import Line2D

from cleanclust.views import palette
from cleanclust.views.drawing.style import PAGE, Sheet, distinct, plain, styled

_LARGEST_DOT = 110


@styled
def dots(terms: pd.DataFrame, collections: list[str]) -> Sheet:
    """A dot for each row: placed by `score`, sized by `overlap`, coloured by `collection`, called `name`."""
    sheet = Sheet(PAGE * 0.8, max(1.9, 0.6 + 0.235 * len(terms)))
    axes = sheet.subplots()
    places, most = np.arange(len(terms)), int(terms["overlap"].max())
    colours = {name: palette.category(place) for place, name in enumerate(collections)}
    axes.hlines(places, 0, terms["score"], color=palette.FAINT, linewidth=0.6, zorder=0)
    areas = terms["overlap"] * _LARGEST_DOT / most
    axes.scatter(terms["score"], places, areas, [colours[name] for name in terms["collection"]], linewidths=0)
    axes.set_yticks(places, [plain(name, 44, lines=2) for name in terms["name"]], linespacing=0.95)
    axes.set(xlabel=r"$-\log_{10}\,q$", ylim=(len(terms) - 0.4, -0.7))
    axes.set_xlim(0, 1.08 * terms["score"].max() or 1)
    axes.tick_params("y", length=0)

    def dot(area: float, colour: str) -> Line2D:
        return Line2D([], [], linestyle="", marker="o", markersize=area**0.5, color=colour, markeredgewidth=0)

    used = [name for name in collections if name in set(terms["collection"])]
    named = [dot(36, colours[name]) for name in used], distinct(used, 16)
    sheet.legend(*named, title="Collection", loc="outside right upper", alignment="left")
    counts = sorted({max(1, int(float(f"{most * share:.1g}"))) for share in (0.15, 0.45, 0.9)})
    sized = [dot(count * _LARGEST_DOT / most, palette.LINE) for count in counts], list(map(str, counts))
    sheet.legend(*sized, title="Genes", loc="outside right lower", alignment="left", labelspacing=0.8)
    return sheet
