"""The colour of each group of samples and each clinical level, which is the same in every figure."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from cleanclust.natural_order import naturally
from cleanclust.results.base import Result
from cleanclust.views import palette

_OUTCOME = re.compile("time|event|status|months|days", re.IGNORECASE)
_MOST_NUMERIC_LEVELS = 5


def group_colours(groups: Result) -> dict[str, str]:
    """For subtypes or a validation, in the order of the groups' numbers, whatever their names."""
    names = groups.summary.get("group_names") or {}
    numbers = range(1, max([*map(int, names), *groups.read("samples")["group"].dropna(), 0]) + 1)
    return {names.get(str(number), str(number)): palette.category(number - 1) for number in numbers}


def level_colours(clinical: pd.DataFrame, column: str) -> dict[str, str]:
    """For a column of a dataset's whole clinical table, by `level_name`, in sorted order."""
    if (legend := legends(clinical).get(column)) and not is_continuous(clinical[column]):
        return legend
    return {level_name(level): palette.level(place) for place, level in enumerate(_levels(clinical[column]))}


def tested_colours(result: Result, names: Sequence[str]) -> dict[str, str]:
    """For the groups that a result compared, in its order, with the colours that they have elsewhere."""
    known = {}
    if source := result.source("sample groups"):
        known = group_colours(source)
    elif (column := result.parameters.get("by", "")) in (clinical := result.source("dataset").clinical):
        known = level_colours(clinical, column)
    if set(names) <= set(known):
        return {name: known[name] for name in names}
    return {name: palette.category(place) for place, name in enumerate(names)}


def legends(clinical: pd.DataFrame) -> dict[str, dict[str, str]]:
    """The levels' colours for each column that colour can show, the most telling column first.

    No two columns share a colour. Numbers are shades of one colour, and a continuous column has its two
    ends. Text with many levels, such as a patient's id, is left out.
    """
    counts, most_text = clinical.nunique(), min(len(palette.CATEGORIES), max(2, len(clinical) - 1))
    numeric = set(clinical.select_dtypes(["number", "bool"]))
    usable = [
        name for name in clinical.columns if counts[name] and (name in numeric or counts[name] <= most_text)
    ]
    usable.sort(
        key=lambda name: (
            counts[name] == 1,
            bool(_OUTCOME.search(str(name))),
            name in numeric,
            is_continuous(clinical[str(name)]),
        )
    )
    found, used = {}, 0
    for name in usable:
        levels = _levels(clinical[name])
        if is_continuous(clinical[name]):
            levels = [levels[0], levels[-1]]
        if name in numeric:
            colours = palette.shades(palette.level(used), np.linspace(0, 1, len(levels)))
        else:
            colours = [palette.level(used + place) for place in range(len(levels))]
        used += 1 if name in numeric else len(levels)
        found[str(name)] = dict(zip(map(level_name, levels), colours, strict=True))
    return found


def is_continuous(column: "pd.Series") -> bool:
    return pd.api.types.is_numeric_dtype(column) and column.nunique() > _MOST_NUMERIC_LEVELS


def level_name(level: object) -> str:
    """A number keeps its digits, since it may be a batch or a date."""
    return f"{level:.15g}" if isinstance(level, float) else str(level).strip()


def _levels(column: "pd.Series") -> list[object]:
    return naturally(column.dropna().unique())
