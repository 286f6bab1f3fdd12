"""A gene's expression, or a set's score, against a clinical column."""

from typing import Any

import numpy as np
import pandas as pd

from cleanclust.views import palette
from cleanclust.views.colours import is_continuous, level_colours, level_name
from cleanclust.views.drawing.style import Sheet, plain, styled

_MOST_PANELS = 4
_MOST_LEVELS = 24


@styled
def by_column(values: pd.DataFrame, clinical: pd.DataFrame, column: str | None, measure: str) -> Sheet:
    """`values` is samples x rows, and each row gets a panel. With no `column`, all samples are one group."""
    shown = values.iloc[:, :_MOST_PANELS]
    sheet = Sheet(5.2, 1 + 1.9 * shown.shape[1])
    panels = sheet.subplots(shown.shape[1], sharex=True, squeeze=False)[:, 0]
    for axes, (row, levels) in zip(panels, shown.items(), strict=True):
        if column and is_continuous(clinical[column]):
            axes.scatter(clinical[column], levels, 9, palette.category(0), alpha=0.6, lw=0, rasterized=True)
        else:
            _boxes(
                axes, levels, clinical if column else pd.DataFrame({"": "all"}, values.index), column or ""
            )
        axes.set(title=plain(row, 70), ylabel=measure)
    panels[-1].set_xlabel(plain(column or "", 70))
    if values.shape[1] > _MOST_PANELS:
        sheet.suptitle(f"The first {_MOST_PANELS} of the gene's {values.shape[1]} rows", fontsize=7)
    return sheet


def _boxes(axes: Any, levels: "pd.Series[float]", clinical: pd.DataFrame, column: str) -> None:
    colours = level_colours(clinical, column)
    groups = dict(iter(levels.dropna().groupby(clinical[column].map(level_name, na_action="ignore"))))
    largest = sorted(groups, key=lambda name: -len(groups[name]))[:_MOST_LEVELS]
    names, jitter = [name for name in colours if name in largest], np.random.default_rng(0)
    line = {"color": palette.INK, "linewidth": 0.8}
    for place, name in enumerate(names):
        points = groups[name].to_numpy()
        across = place + jitter.uniform(-0.2, 0.2, len(points))
        axes.scatter(across, points, 9, colours[name], alpha=0.7, lw=0, rasterized=len(points) > 500)
        axes.boxplot(
            points, positions=[place], widths=0.56, showfliers=False, showcaps=False, medianprops=line
        )
    slanted = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if len(names) > 6 else {}
    between = " " if slanted else "\n"
    labels = [
        f"{plain(name, 24 if slanted else 80 // len(names))}{between}(n = {len(groups[name]):,})"
        for name in names
    ]
    axes.set_xticks(range(len(names)), labels, **slanted)
    if len(groups) > len(names):
        axes.set_title(
            f"The {len(names)} largest of {len(groups):,} groups", loc="right", fontweight="normal"
        )
