"""Groups of samples against each clinical column."""

import pandas as pd

from cleanclust.natural_order import naturally
from cleanclust.results.subtypes import Grouped
from cleanclust.views.colours import is_continuous, legends, level_name
from cleanclust.views.columns import Wording
from cleanclust.views.markup import Page

_MISSING = "(missing)"
_MOST_WHOLE_LEVELS = 12


def crosstab_card(page: Page, groups: Grouped) -> str:
    """A table of samples by level and group, for the column that the reader chooses."""
    labels = groups.labels.dropna().sort_values()
    names = labels.astype(str)
    whole = groups.source("dataset").clinical
    choices = {}
    for name in dict.fromkeys([*legends(whole), *whole]):
        levels = _levels(whole[name].reindex(labels.index))
        # One level tells nothing, and neither does an id.
        if 1 < levels.nunique() <= max(_MOST_WHOLE_LEVELS, len(labels) // 2):
            counts = pd.crosstab(levels, names)[names.unique()]
            columns: dict[str, Wording] = {"level": f"{name}:text"}
            columns |= {f"in {group}": f"{_heading(group)}:count" for group in counts.columns}
            table = counts.add_prefix("in ").assign(all=counts.sum(axis=1)).reset_index(names="level")
            choices[name] = table, columns | {"all": "All:count"}
    remark = "Samples in each group. A measurement is cut at its quartiles."
    return page.tables("crosstab", "Groups against a clinical column", remark, choices) if choices else ""


def table_one_card(page: Page, groups: Grouped) -> str:
    """Every clinical column by group, with a test of each."""
    table = groups.table_one()
    first = {"variable": "Column:text", "level": "Level:text", "q": "q:probability", "all": "All:text"}
    last = {"test": "Test:text", "p": "p:probability"}
    names = [name for name in table.columns if name not in first | last]
    columns = first | {name: f"{_heading(name)}:text" for name in names} | last
    remark = "Each clinical column by group."
    return page.table("table-one", "Table 1", remark, table, columns) if len(table) else ""


def _heading(group: str) -> str:
    return f"Group {group}" if group.isdigit() else group


def _levels(column: "pd.Series") -> "pd.Series":
    """As ordered categories of text, the last of them for no value."""
    if is_continuous(column) and column.nunique() > _MOST_WHOLE_LEVELS:
        quarters = pd.qcut(column.astype(float), 4, labels=False, duplicates="drop")
        ends = column.groupby(quarters).agg(["min", "max"]).round(4)
        names = {key: f"{level_name(low)} to {level_name(high)}" for key, low, high in ends.itertuples()}
        texts = quarters.map(names)
    else:
        names = {level: level_name(level) for level in naturally(column.dropna().unique())}
        texts = column.astype(object).map(names)
    order = list(dict.fromkeys([*names.values(), _MISSING]))
    return texts.astype(object).fillna(_MISSING).astype(pd.CategoricalDtype(order))
