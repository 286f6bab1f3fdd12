"""How the genes and the number of groups were chosen."""

import pandas as pd

from cleanclust.views import palette
from cleanclust.views.drawing.style import Sheet, styled


@styled
def spread(genes: pd.DataFrame) -> Sheet:
    """Each gene's `sd` against its `mean`, with those `chosen` in colour."""
    sheet = Sheet()
    axes = sheet.subplots()
    for chosen, name, colour in (False, "Other genes", palette.FAINT), (True, "Chosen", palette.category(0)):
        some = genes[genes["chosen"] == chosen]
        label = f"{name} ({len(some):,})"
        axes.scatter(some["mean"], some["sd"], 3, colour, linewidths=0, rasterized=True, label=label)
    axes.set(xlabel="Mean expression", ylabel="Standard deviation", ylim=(0, None))
    sheet.legend(loc="outside upper right", ncols=2, markerscale=2.5, reverse=True, handletextpad=0.1)
    return sheet


@styled
def gap(curve: pd.DataFrame, k: int) -> Sheet:
    """The `gap` and its `se` for each k of the index, with the chosen `k` marked."""
    sheet = Sheet()
    axes = sheet.subplots()
    colour = palette.category(0)
    axes.errorbar(
        curve.index, curve["gap"], curve["se"], fmt="o-", color=colour, ms=3.5, elinewidth=0.7, capsize=2
    )
    axes.axvline(k, color=palette.LINE, linestyle="--", linewidth=0.7, zorder=0)
    axes.annotate(
        f"chosen: k = {k}", (k, 1), xycoords=("data", "axes fraction"), ha="center", va="bottom", size=7
    )
    axes.set(xlabel="Number of groups, k", ylabel="Gap statistic (± 1 s.e.)", xticks=curve.index)
    return sheet
