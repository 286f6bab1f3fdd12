"""How the genes and the number of groups were chosen, and how stable the groups are."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Rectangle

from cleanclust.views import palette
from cleanclust.views.drawing.style import COLUMN, Sheet, distinct, styled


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
    _mark(axes, k)
    axes.set(xlabel="Number of groups, k", ylabel="Gap statistic (± 1 s.e.)", xticks=curve.index)
    return sheet


@styled
def evidence(table: pd.DataFrame, k: int) -> Sheet:
    """For each k of the index, `z` above, and below `ambiguity` beside the nulls'."""
    sheet = Sheet(COLUMN, 3.4)
    above, below = sheet.subplots(2, sharex=True)
    colour = palette.category(0)
    above.axhline(0, color=palette.LINE)
    above.plot(table.index, table["z"], "o-", color=colour, ms=3.5, label="These samples")
    above.set(ylabel="Tightness (z)")
    below.plot(table.index, table["null_ambiguity"], "s-", color=palette.LINE, ms=3, label="Null cohorts")
    below.plot(table.index, table["ambiguity"], "o-", color=colour, ms=3.5, clip_on=False)
    below.set(
        xlabel="Number of groups, k", ylabel="Ambiguity", xticks=sorted({k, *table.index}), ylim=(0, None)
    )
    _mark(above, k)
    sheet.legend(loc="outside lower center", ncols=2)
    return sheet


@styled
def consensus(matrix: pd.DataFrame, groups: "pd.Series", colours: Mapping[str, str]) -> Sheet:
    """The consensus of samples that are in the order of their `groups`."""
    sizes = groups.astype(str).value_counts(sort=False)
    names = distinct(sizes.index, 24)
    sheet = Sheet(COLUMN + 0.05 * max(map(len, names)), 3.0)
    axes, count = sheet.subplots(), len(groups)
    shades = LinearSegmentedColormap.from_list("consensus", ["white", palette.DIVERGING[0]])
    image = axes.imshow(matrix, shades, vmin=0, vmax=1, extent=(0, count, count, 0), interpolation="none")
    for group, size, stop in zip(sizes.index, sizes, sizes.cumsum(), strict=True):
        corner, colour = (stop - size, -0.04 * count), colours[group]
        axes.add_patch(Rectangle(corner, size, 0.03 * count, color=colour, linewidth=0, clip_on=False))
    middles = (sizes.cumsum() - sizes / 2).tolist()
    axes.set_yticks(middles, names)
    axes.set(xticks=[], xlabel=f"{count:,} samples", ylabel="Group")
    axes.spines[:].set_visible(True)
    sheet.colorbar(image, label="Consensus", shrink=0.6)
    return sheet


@styled
def stability(samples: pd.DataFrame, colours: Mapping[str, str]) -> Sheet:
    """A bar for each sample's `stability`, in the order given, coloured by `group`."""
    groups = samples["group"].unique()
    names = distinct(groups, 24)
    sheet = Sheet(COLUMN + 0.05 * max(map(len, names)))
    axes, start = sheet.subplots(), 0
    for group, name in zip(groups, names, strict=True):
        own = samples["stability"][samples["group"] == group]
        label = f"{name} ({own.mean():.2f})" if own.notna().any() else name
        edges = start + np.arange(len(own) + 1)
        axes.stairs(own.fillna(0), edges, fill=True, color=colours[str(group)], label=label)
        start += len(own)
    axes.set(xlabel=f"{start:,} samples", ylabel="Stability", xticks=[], xlim=(0, start), ylim=(0, 1))
    sheet.legend(loc="outside right upper", title="Group (mean)", alignment="left")
    return sheet


def _mark(axes: Axes, k: int) -> None:
    axes.axvline(k, color=palette.LINE, linestyle="--", linewidth=0.7, zorder=0)
    axes.annotate(
        f"chosen: k = {k}", (k, 1), xycoords=("data", "axes fraction"), ha="center", va="bottom", size=7
    )
