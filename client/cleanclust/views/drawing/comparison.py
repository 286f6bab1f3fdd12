"""How clusterings compare: coherence, agreement between cohorts, and what their genes tell apart."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from cleanclust.views import palette
from cleanclust.views.drawing.style import COLUMN, Sheet, distinct, styled
from cleanclust.views.drawing.trees import DIVERGING

_MOST_NUMBERED = 14


@styled
def coherence(curves: Mapping[str, pd.DataFrame], measure: str) -> Sheet:
    """For each named curve, the number of `genes` at or above each `score`."""
    sheet, axes = _with_room_for(len(curves))
    for place, curve in enumerate(curves.values()):
        scores = curve["score"].to_numpy()
        axes.step(
            np.append(scores, scores[-1:]),
            np.append(curve["genes"], [0][: len(scores)]),
            where="pre",
            **_line(place),
        )
    axes.set(xlabel=f"{measure} score", ylabel="Genes at or above the score", xlim=(0, None), ylim=(0, None))
    axes.yaxis.set_major_formatter("{x:,g}")
    _name_lines(sheet, axes, list(curves))
    return sheet


@styled
def pair_roc(curves: Mapping[str, pd.DataFrame]) -> Sheet:
    """For each named curve, `true_pairs` against `false_pairs`, both over the number of true pairs."""
    sheet, axes = _with_room_for(len(curves))
    for place, curve in enumerate(curves.values()):
        ordered = curve.sort_values(["false_pairs", "true_pairs"])
        axes.plot(ordered["false_pairs"], ordered["true_pairs"], **_line(place))
    axes.set(xlabel="False pairs / all true pairs", ylabel="True positive rate", ylim=(0, 1.02))
    axes.set_xlim(left=-0.01 * axes.get_xlim()[1])
    _name_lines(sheet, axes, list(curves))
    widest = max(curve["false_pairs"].max() for curve in curves.values())
    axes.plot([0, widest], [0, 1], ":", color=palette.LINE, linewidth=0.7, zorder=0)  # chance
    return sheet


@styled
def score_scatter(scores: pd.DataFrame, in_both: np.ndarray, measure: str, title: str) -> Sheet:
    """The two columns of `scores` against each other, with the genes significant `in_both` in colour."""
    sheet = Sheet(COLUMN, COLUMN + 0.15)
    axes = sheet.subplots()
    for both, name, colour in (
        (False, "Other genes", palette.LINE),
        (True, "Significant in both", palette.category(0)),
    ):
        points = scores.to_numpy()[in_both == both]
        label = f"{name} ({len(points):,})"
        axes.scatter(
            points[:, 0], points[:, 1], 7, colour, alpha=0.45, linewidths=0, rasterized=True, label=label
        )
    top = max(1, scores.to_numpy().max(initial=0))
    across, up = (f"{measure} score, {name}" for name in distinct(scores.columns, 44))
    axes.axline((0, 0), slope=1, color=palette.FAINT, linewidth=0.6, zorder=0)
    axes.set(xlim=(-0.03 * top, 1.05 * top), ylim=(-0.03 * top, 1.05 * top), xlabel=across, ylabel=up)
    axes.set_title(title, weight="normal", size=7)
    sheet.legend(loc="outside upper right", ncols=2, markerscale=2, reverse=True, handletextpad=0.1)
    return sheet


@styled
def correlation_matrix(correlations: pd.DataFrame, measure: str) -> Sheet:
    count = len(correlations)
    names = distinct(correlations.index, 32)
    margin, side = 0.052 * max(map(len, names)), min(5.0, 1.2 + 0.25 * count)
    sheet = Sheet(side + margin + 1.0, side + 0.72 * margin + 0.3)
    axes = sheet.subplots()
    values = correlations.to_numpy(np.float64, na_value=np.nan)
    image = axes.imshow(values, DIVERGING, vmin=-1, vmax=1, aspect="auto")
    axes.set_xticks(range(count), names, rotation=45, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(count), names)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    for (row, column), value in np.ndenumerate(values) if count <= _MOST_NUMBERED else []:
        colour = "white" if abs(value) > 0.72 else palette.INK
        axes.text(
            column, row, f"{value:.2f}".replace("nan", ""), ha="center", va="center", size=7, color=colour
        )
    scale = sheet.colorbar(image, label=f"Correlation of {measure} scores", ticks=[-1, -0.5, 0, 0.5, 1])
    scale.ax.spines[:].set_visible(False)
    return sheet


def _with_room_for(names: int) -> tuple[Sheet, Axes]:
    sheet = Sheet(COLUMN, 2.6 + 0.15 * names)
    return sheet, sheet.subplots()


def _line(place: int) -> dict[str, Any]:
    rounds = place // len(palette.CATEGORIES)
    return {"color": palette.category(place), "linestyle": ("-", "--", ":")[rounds % 3]}


def _name_lines(sheet: Sheet, axes: Axes, names: list[str]) -> None:
    sheet.legend(list(axes.lines), distinct(names, 60), loc="outside lower center")
