"""Dendrograms, and the heat map that lies between two of them."""

import textwrap
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import Colormap, ListedColormap, Normalize, to_rgb
from matplotlib.patches import Rectangle

from cleanclust.views import palette
from cleanclust.views.drawing.style import PAGE, Sheet, distinct, plain, styled
from cleanclust.views.heatmap import Bars, Callout, HeatMap
from cleanclust.views.hierarchy import Hierarchy
from cleanclust.views.tracks import Track

DIVERGING = ListedColormap(palette.DIVERGING).with_extremes(bad=palette.MISSING)
_MOST_NAMED = 80
_MOST_CALLOUTS = 25
_MOST_LINES = 1500
_FINEST_BRANCH = 1 / 400  # of the leaves in view
_KEY_LINE = 0.125  # inches


@styled
def heat_map(
    heat: HeatMap,
    bars: list[Bars],
    node: int,
    limit: float,
    chosen: Sequence[Callout] = (),
    others: Sequence[Callout] = (),
) -> Sheet:
    """The genes under `node`, with their tree, their scores, the sample tree and the shown tracks.

    Where there are too many to name, the `chosen` genes are named, and the `others` that there is room for.
    """
    rows = heat.tree.rows(node)
    genes, tracks = heat.labels[rows], [track for track in heat.tracks if track.shown]
    name_genes, name_samples = len(genes) <= _MOST_NAMED, len(heat.samples) <= _MOST_NAMED * 0.6
    key_lines = sum(2.5 + (1 if track.continuous else len(track.legend)) for track in tracks) + 9
    body = max(min(6.2, 0.11 * len(genes) + 0.4), 1.5)
    heights = [0.6 if heat.sample_tree or bars else 0.01, 0.115 * len(tracks) + 0.01, body]
    within = [one for one in others if rows.start <= one.rows.start and one.rows.stop <= rows.stop]
    callouts = [] if name_genes else [*chosen, *[one for one in within if one not in chosen][:_MOST_CALLOUTS]]
    widths = [0.85, *[0.3] * len(bars), 4.4 - 0.2 * len(bars) if len(bars) < 10 else 2.4, 1.6]
    sheet = Sheet(PAGE, max(sum(heights) + 0.4 + 0.6 * name_samples, key_lines * _KEY_LINE))
    sheet.set_layout_engine(
        "constrained", w_pad=0.015, h_pad=0.015, wspace=0, hspace=0, rect=(0.01, 0.01, 0.98, 0.98)
    )
    grid = sheet.add_gridspec(3, len(widths), height_ratios=heights, width_ratios=widths)
    across, down = (0, len(heat.samples)), (rows.stop, rows.start)

    axes = sheet.add_subplot(grid[2, -2])
    shown = _merged(heat.values[rows], np.nanmean)
    axes.imshow(
        shown,
        DIVERGING,
        Normalize(-limit, limit),
        extent=(*across, *down),
        aspect="auto",
        interpolation="none",
    )
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0, labelsize=6, pad=2, labelleft=False, labelright=True)
    axes.set_yticks(np.arange(rows.start, rows.stop)[: len(genes) * name_genes] + 0.5)
    axes.set_xticks(np.arange(len(heat.samples) * name_samples) + 0.5)
    if name_genes:
        labels = axes.set_yticklabels(distinct(genes, 22), fontstyle="italic")
        for one in chosen:
            labels[one.rows.start - rows.start].set_fontweight("bold")
    _call_out(axes, callouts, rows, body)
    if name_samples:
        axes.set_xticklabels(distinct(heat.samples, 22), rotation=90)
    axes.set_xlabel(f"{len(genes):,} genes \N{MULTIPLICATION SIGN} {heat.sample_count}")
    axes.vlines(heat.breaks, *down, colors="white", linewidths=1.2)

    if heat.tree.names:
        axes.hlines(heat.tree.start[heat.tree.leaves + 1 : -1], *across, colors="white", linewidths=0.8)
        axes.set_ylim(down)
        _blocks(sheet.add_subplot(grid[2, 0]), heat.tree, heat.tree.names, rows)
    else:
        _branches(sheet.add_subplot(grid[2, 0]), heat.tree, node, hanging=False).set_axis_off()
    if heat.sample_tree:
        _branches(sheet.add_subplot(grid[0, -2]), heat.sample_tree, heat.sample_tree.root).set_axis_off()
    if tracks:
        _strips(sheet.add_subplot(grid[1, -2]), tracks).vlines(
            heat.breaks, 0, len(tracks), colors="white", lw=1.2
        )
    for column, scores in enumerate(bars, 1):
        _score_bars(sheet.add_subplot(grid[2, column]), scores, rows)
    _key(sheet.add_subplot(grid[:, -1]), sheet, heat, tracks, bars, limit)
    return sheet


@styled
def sample_dendrogram(tree: Hierarchy, samples: list[str], groups: Track, distance: str) -> Sheet:
    """A tree of samples, its branches coloured by group. `samples` and `groups` are in the drawn order."""
    sheet = Sheet(PAGE, 3.2)
    above, below = sheet.subplots(2, height_ratios=[14, 1])
    colours = [
        within.pop() if len(within := set(groups.colours[tree.rows(node)])) == 1 else palette.SOFT
        for node in range(len(tree.parent))
    ]
    _branches(above, tree, tree.root, colours=colours).set(xticks=[], ylabel=distance)
    above.spines["bottom"].set_visible(False)
    _strips(below, [groups])
    if len(samples) <= _MOST_NAMED:
        below.set_xticks(np.arange(len(samples)) + 0.5, distinct(samples, 22), rotation=90)
    else:
        below.set_xlabel(f"{len(samples):,} samples")
    handles = [Rectangle((0, 0), 1, 1, color=colour) for _, colour in groups.legend]
    levels = [level for level, _ in groups.legend]
    labels = [
        f"{name} (n = {groups.values.count(level)})"
        for level, name in zip(levels, distinct(levels, 30), strict=True)
    ]
    sheet.legend(handles, labels, loc="outside right upper", title=plain(groups.name), alignment="left")
    return sheet


def _branches(
    axes: Axes, tree: Hierarchy, top: int, hanging: bool = True, colours: list[str] | None = None
) -> Axes:
    rows = tree.rows(top)
    children, heights = tree.children(), tree.height.tolist()
    middle = (tree.start + 0.5).tolist()
    for node in range(tree.leaves, len(children)):
        middle[node] = (middle[children[node][0]] + middle[children[node][-1]]) / 2

    # Branches too thin to print are left closed: they would only paint the tree solid.
    finest = max(2, tree.size[top] * _FINEST_BRANCH)
    lines, inks, waiting = [], [], [top]
    while waiting:
        node = waiting.pop()
        is_open = tree.size[node] >= finest
        for child in children[node] if is_open else []:
            foot = heights[child] if tree.size[child] >= finest else 0.0
            lines.append(
                [(middle[node], heights[node]), (middle[child], heights[node]), (middle[child], foot)]
            )
            inks.append(colours[child] if colours else palette.SOFT)
            waiting.append(child)
    points = np.array(lines).reshape(-1, 3, 2)
    reach = 1.02 * (points[..., 1].max(initial=0) or 1)
    width = 0.7 if tree.size[top] <= 200 else 0.35
    axes.add_collection(LineCollection(list(points if hanging else points[..., ::-1]), colors=inks, lw=width))
    if hanging:
        axes.set(xlim=(rows.start, rows.stop), ylim=(0, reach))
    else:
        axes.set(xlim=(reach, 0), ylim=(rows.stop, rows.start))
    return axes


def _call_out(axes: Axes, callouts: list[Callout], rows: slice, inches: float) -> None:
    """Names to the right of the heat map, moved apart as need be, each with a line to its rows."""
    callouts = sorted(callouts, key=lambda one: one.rows.start + one.rows.stop)
    wrapped = (textwrap.wrap(one.text, 36, max_lines=2, placeholder="…") for one in callouts)
    texts = ["\n".join(map(plain, lines)) for lines in wrapped]
    middles = np.array([(one.rows.start + one.rows.stop) / 2 for one in callouts])
    needs = np.array([0.05 + 0.095 * (1 + text.count("\n")) for text in texts])
    needs = needs * (rows.stop - rows.start) / max(inches, needs.sum())
    # Less the room of those above, the names need only be in order: push down, push up, and take the middle.
    above = needs.cumsum() - needs / 2
    free = np.clip(middles - above, rows.start, rows.stop - needs.sum())
    places = above + (np.maximum.accumulate(free) + np.minimum.accumulate(free[::-1])[::-1]) / 2
    beside: dict[str, Any] = {
        "transform": axes.get_yaxis_transform(),
        "clip_on": False,
        "scalex": False,
        "scaley": False,
    }
    for one, text, middle, place in zip(callouts, texts, middles, places, strict=True):
        if one.colour:
            span = [one.rows.start, one.rows.stop]
            axes.plot([1.012] * 2, span, color=one.colour, lw=2, solid_capstyle="butt", **beside)
        axes.plot(
            [1.005, 1.03, 1.07], [middle, middle, place], color=palette.LINE, lw=0.4, zorder=1, **beside
        )
        style = "normal" if one.colour else "italic"
        axes.text(1.08, place, text, transform=beside["transform"], size=6, va="center", fontstyle=style)


def _blocks(axes: Axes, partition: Hierarchy, names: list[str], rows: slice) -> None:
    """A bar beside each cluster, and its name where there is room."""
    axes.set(xlim=(0, 1), ylim=(rows.stop, rows.start))
    axes.set_axis_off()
    for node, name in enumerate(distinct(names, 16), partition.leaves):
        start, size = int(partition.start[node]), int(partition.size[node])
        if rows.start <= start < rows.stop:
            axes.add_patch(
                Rectangle((0.9, start), 0.1, size, color=(palette.SOFT, palette.FAINT)[node % 2], lw=0)
            )
            if size * _MOST_NAMED >= rows.stop - rows.start:
                axes.text(0.84, start + size / 2, name, size=6, ha="right", va="center")


def _merged(values: np.ndarray, combine: Callable[..., np.ndarray]) -> np.ndarray:
    """At most as many rows as can be printed, each the `combine` of those that it stands for."""
    if len(values) <= _MOST_LINES:
        return values
    edges = np.linspace(0, len(values), _MOST_LINES + 1).round().astype(int)
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # cells missing in every row
        return np.array([combine(block, axis=0) for block in np.split(values, edges[1:-1])])


def _strips(axes: Axes, tracks: list[Track]) -> Axes:
    pixels = np.array([[to_rgb(colour) for colour in track.colours] for track in tracks])
    axes.imshow(pixels, extent=(0, pixels.shape[1], len(tracks), 0), aspect="auto", interpolation="none")
    axes.hlines(range(1, len(tracks)), 0, pixels.shape[1], colors="white", linewidths=1)
    axes.set_yticks(np.arange(len(tracks)) + 0.5, distinct((track.name for track in tracks), 20))
    axes.set_xticks([])
    axes.tick_params(length=0, labelsize=6, pad=2, labelleft=False, labelright=True)
    axes.spines[:].set_visible(False)
    return axes


def _score_bars(axes: Axes, bars: Bars, rows: slice) -> None:
    scores = bars.score[rows]
    for heights, colour in (scores, palette.FAINT), (scores * bars.significant[rows], palette.INK):
        merged = _merged(heights, np.max)
        edges = np.linspace(rows.start, rows.stop, len(merged) + 1)
        axes.stairs(merged, edges, orientation="horizontal", fill=True, color=colour, linewidth=0)
    highest = max(1, int(np.ceil(scores.max())))
    axes.set(xlim=(0, highest * 1.15), ylim=(rows.stop, rows.start), xticks=[0, highest], yticks=[])
    axes.tick_params(labelsize=5, pad=1, length=1.5, labelrotation=90)
    axes.spines["left"].set(color=palette.FAINT)
    name = axes.text(0.4, 1.004, plain(bars.collection, 12), transform=axes.transAxes, size=7)
    name.set(rotation=90, ha="center", va="bottom", weight="bold", in_layout=False)


def _key(
    axes: Axes, sheet: Sheet, heat: HeatMap, tracks: list[Track], bars: list[Bars], limit: float
) -> None:
    """Every legend, one under the other, in lines of text from the top."""
    axes.set(xlim=(-1.2, 10), ylim=(0.95 * sheet.get_figheight() / _KEY_LINE, 0))
    axes.set_axis_off()
    line = 0.0

    def entry(title: str, keys: list[tuple[str, str]], ramp: Colormap | None = None) -> None:
        nonlocal line
        axes.text(0, line + 0.5, title, size=7, weight="bold", va="center")
        line += 1.1
        if ramp:
            scale = axes.inset_axes((0, line + 0.1, 7, 0.6), transform=axes.transData)
            bar = sheet.colorbar(ScalarMappable(cmap=ramp), scale, orientation="horizontal")
            scale.spines[:].set_visible(False)
            bar.set_ticks(list(np.linspace(0, 1, len(keys))), labels=[text for text, _ in keys], size=6)
            scale.tick_params(length=0, pad=2)
            line += 1.7
        names = distinct((text for text, _ in keys), 24)
        for text, (_, colour) in [] if ramp else zip(names, keys, strict=True):
            axes.add_patch(Rectangle((0, line + 0.12), 0.8, 0.7, color=colour, linewidth=0))
            axes.text(1.2, line + 0.52, text, size=6, va="center")
            line += 0.9
        line += 0.6

    entry(
        plain(heat.value_label, 24),
        [(f"\N{MINUS SIGN}{limit:g}", ""), ("0", ""), (f"+{limit:g}", "")],
        DIVERGING,
    )
    if bars:
        entry(
            f"{bars[0].label} score",
            [(bars[0].significance, palette.INK), ("not significant", palette.FAINT)],
        )
    for track, name in zip(tracks, distinct((track.name for track in tracks), 22), strict=True):
        shades = palette.ramp([colour for _, colour in track.legend], np.linspace(0, 1, 64))
        entry(name, track.legend, ListedColormap(shades) if track.continuous else None)
    if np.isnan(heat.values).any() or any(track.has_missing for track in tracks):
        line -= 1.1
        entry("", [("missing", palette.MISSING)])
