"""Samples by their principal components, and what those follow."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.collections import PathCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import EngFormatter

from cleanclust.views import palette
from cleanclust.views.drawing.style import COLUMN, Sheet, plain, styled

_BLUES = LinearSegmentedColormap.from_list("blues", ["#ffffff", "#a6cfe3", "#4393c3", "#1a569c"])
_MOST_NAMED = 8
_MOST_VECTOR_DOTS = 2000


@styled
def components(
    places: pd.DataFrame,
    shares: pd.Series,
    values: pd.Series | None,
    colours: Mapping[str, str],
    named: list[str],
) -> Sheet:
    """Two components. `values` colour the dots: by their level in `colours` or, with none, by their size."""
    sheet = Sheet(COLUMN * 1.35, 3.3)
    axes = sheet.subplots()
    x, y = places.to_numpy().T
    size = float(np.clip(2500 / len(x), 3, 30))

    def dots(which: np.ndarray, **look: Any) -> PathCollection:
        many = len(x) > _MOST_VECTOR_DOTS
        return axes.scatter(x[which], y[which], size, linewidths=0, rasterized=many, **look)

    known = np.zeros(len(x), bool) if values is None else values.notna().to_numpy()
    rest = dots(~known, color=palette.category(0) if values is None else palette.MISSING)
    if values is not None and colours:
        marks = {level: dots((values == level).to_numpy(), color=hue) for level, hue in colours.items()}
        marks |= {} if known.all() else {"(missing)": rest}
        title, names = plain(values.name, 20), [plain(level, 20) for level in marks]
        legend = {"loc": "outside right upper", "alignment": "left", "markerscale": (30 / size) ** 0.5}
        sheet.legend(list(marks.values()), names, title=title, **legend)
    elif values is not None:
        shaded = dots(known, c=values[known], cmap="viridis")
        sheet.colorbar(shaded, label=plain(values.name), shrink=0.6).outline.set_visible(False)
    for name in named[:_MOST_NAMED]:
        at = places.index.get_loc(name)
        axes.annotate(plain(name, 20), (x[at], y[at]), (3, 3), textcoords="offset points", fontsize=6)
    across, up = (f"{name} ({shares[name]:.0%} of variance)" for name in places.columns)
    axes.set(xlabel=across, ylabel=up)
    return sheet


@styled
def associations(r2: pd.DataFrame, significant: pd.DataFrame, shares: pd.Series) -> Sheet:
    """Clinical columns x components, with the number in each cell that is `significant`."""
    sheet = Sheet(2.2 + 0.33 * r2.shape[1], max(1.7, 0.8 + 0.24 * len(r2)))
    axes = sheet.subplots()
    cells = axes.pcolormesh(r2.to_numpy(float), cmap=_BLUES, vmin=0, vmax=1, edgecolors=palette.FAINT, lw=0.3)
    for row, place in np.argwhere(significant.to_numpy(bool)):
        value = r2.to_numpy()[row, place]
        ink = "white" if value > 0.6 else palette.INK
        axes.text(place + 0.5, row + 0.5, f"{value:.2f}", ha="center", va="center", fontsize=6.5, color=ink)
    axes.set_xticks(np.arange(r2.shape[1]) + 0.5, [f"{name}\n{shares[name]:.0%}" for name in r2.columns])
    axes.set_yticks(np.arange(len(r2)) + 0.5, [plain(name, 24) for name in r2.index])
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    sheet.colorbar(cells, label="$r^2$", aspect=12).outline.set_visible(False)
    return sheet


@styled
def ranked(values: pd.Series, marked: pd.Series, label: str) -> Sheet:
    """A number for each sample, in rising order, with the `marked` samples named."""
    values = values.sort_values(kind="stable")
    flags, places = marked[values.index].to_numpy(), np.arange(1, len(values) + 1)
    sheet = Sheet(COLUMN * 1.2, 2.4)
    axes = sheet.subplots()
    hues = np.where(flags, palette.category(5), palette.category(0))
    size = np.where(flags, 16, np.clip(1000 / len(values), 3, 16))
    axes.scatter(places, values, size, hues, linewidths=0, rasterized=len(values) > _MOST_VECTOR_DOTS)
    axes.axhline(values.median(), color=palette.LINE, linewidth=0.6, linestyle=":")
    written = np.inf
    for place in np.flatnonzero(flags)[::-1]:
        if written - (value := values.iloc[place]) > 0.05 * values.max():  # Or the names would overlap.
            side, written = (-1 if 2 * place > len(values) else 1), value
            look: dict[str, Any] = {"ha": "left" if side > 0 else "right", "va": "center", "fontsize": 6}
            name = plain(values.index[place], 20)
            axes.annotate(name, (place + 1, value), (5 * side, 0), textcoords="offset points", **look)
    axes.set(xlabel=f"{len(values):,} samples, in rising order", ylabel=label, xticks=[])
    axes.set_ylim(0, 1.08 * values.max())
    if values.max() >= 10_000:
        axes.yaxis.set_major_formatter(EngFormatter())
    return sheet
