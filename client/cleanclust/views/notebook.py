"""A result as a table in Jupyter."""

from collections.abc import Callable
from html import escape
from typing import Any

import pandas as pd

from cleanclust.errors import Error
from cleanclust.results.base import Result
from cleanclust.views.tables import table_of

_MOST_ROWS = 10
_MOST_ITEMS = 5


def result_html(result: Result, table_name: Callable[[], str]) -> str:
    """Its repr, the head of its main table, and its notes."""
    try:
        name = table_name()
        table = table_of(result, name)
        rows = table.head(_MOST_ROWS).map(_short).to_html(index=False, border=0, na_rep="", max_cols=14)
        body = f"{rows}<small>.{name}: {min(len(table), _MOST_ROWS)} of {len(table):,} rows</small>"
    except Error as error:  # a notebook may well show a result after its lab was closed
        body = f"<p>{escape(str(error))}</p>"
    notes = "".join(f"<li>{escape(note)}</li>" for note in result.notes)
    # The classes stop MathJax from reading a name with dollar signs as mathematics.
    title = escape(repr(result).strip("<>"))
    return f'<div class="tex2jax_ignore mathjax_ignore"><b>{title}</b>{body}<ul>{notes}</ul></div>'


def _short(cell: Any) -> Any:
    if pd.api.types.is_list_like(cell):
        return ", ".join(map(str, cell[:_MOST_ITEMS])) + (", …" if len(cell) > _MOST_ITEMS else "")
    if pd.isna(cell):
        return ""
    return f"{cell:.4g}" if isinstance(cell, float) else str(cell)
