"""Sets along a ranking: their scores as dots, and their running sums."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from cleanclust.views import palette
from cleanclust.views.drawing.style import PAGE, Sheet, plain, styled

_LARGEST_DOT = 110
_UP, _DOWN = palette.DIVERGING[-8], palette.DIVERGING[7]
_DRAWN_VALUES = 1_000


@styled
def dots(sets: pd.DataFrame, max_q: float) -> Sheet:
    """A dot for each row: placed by `nes`, sized by `found`, called `name`, and open above `max_q`."""
    sheet = Sheet(PAGE * 0.8, max(1.9, 0.6 + 0.235 * len(sets)))
    axes = sheet.subplots()
    places, most, nes = np.arange(len(sets)), int(sets["found"].max()), sets["nes"].fillna(0).to_numpy()
    colours = np.where(nes < 0, _DOWN, _UP)
    axes.axvline(0, color=palette.LINE, linewidth=0.6, zorder=0)
    axes.hlines(places, 0, nes, color=palette.FAINT, linewidth=0.6, zorder=0)
    fills = np.where(sets["q"] <= max_q, colours, "white").tolist()
    axes.scatter(
        nes, places, sets["found"] * _LARGEST_DOT / most, fills, edgecolors=colours.tolist(), linewidths=0.7
    )
    axes.set_yticks(places, [plain(name, 44, lines=2) for name in sets["name"]], linespacing=0.95)
    reach = 1.15 * np.abs(nes).max() or 1
    axes.set(xlabel="Normalised enrichment score", xlim=(-reach, reach), ylim=(len(sets) - 0.4, -0.7))
    axes.tick_params("y", length=0)

    def dot(area: float, fill: str = palette.LINE) -> Line2D:
        return Line2D(
            [], [], linestyle="", marker="o", markersize=area**0.5, color=palette.LINE, markerfacecolor=fill
        )

    passing = [dot(36), dot(36, "white")], [f"q ≤ {max_q:g}", f"q > {max_q:g}"]
    sheet.legend(*passing, loc="outside right upper", alignment="left")
    counts = sorted({max(1, int(float(f"{most * share:.1g}"))) for share in (0.15, 0.45, 0.9)})
    sized = [dot(count * _LARGEST_DOT / most) for count in counts], list(map(str, counts))
    sheet.legend(
        *sized, title="Leading\ngenes", loc="outside right lower", alignment="left", labelspacing=0.8
    )
    return sheet


@styled
def running_sums(
    curves: Mapping[str, tuple[pd.DataFrame, NDArray[np.int64]]], values: NDArray[np.float64], label: str
) -> Sheet:
    """For each set its corners (`passed`, `sum`) and its genes' places, above the ranking's values."""
    heights = [1.7, 0.13 * len(curves), 0.7]
    sheet = Sheet(PAGE * 0.62, sum(heights) + 0.55 + 0.17 * len(curves))
    sums, ticks, ranked = sheet.subplots(3, sharex=True, height_ratios=heights)
    lines = []
    for row, (corners, places) in enumerate(curves.values()):
        colour = palette.category(row)
        lines += sums.plot(corners["passed"], corners["sum"], color=colour)
        ticks.vlines(places + 0.5, row - 0.42, row + 0.42, color=colour, linewidth=0.35)
    sums.axhline(0, color=palette.LINE, linewidth=0.6, zorder=0)
    sums.set_ylabel("Running sum")
    sums.tick_params("x", length=0)
    ticks.set_ylim(len(curves) - 0.5, -0.5)
    ticks.set_axis_off()
    drawn, finite = np.linspace(0, len(values) - 1, _DRAWN_VALUES).astype(int), values[np.isfinite(values)]
    shown = np.clip(values[drawn], finite.min(initial=0), finite.max(initial=0))
    ranked.fill_between(drawn + 0.5, shown, color=palette.LINE, linewidth=0)
    ranked.set(xlabel="Rank", ylabel=plain(label, 14), xlim=(0, len(values)))
    sheet.legend(lines, [plain(name, 84) for name in curves], loc="outside upper left")
    return sheet
