"""A result's tables by name, as its attributes give them."""

from functools import cached_property

import numpy as np
import pandas as pd

from cleanclust.errors import NotFound
from cleanclust.results.base import Result


def table_of(result: Result, name: str) -> pd.DataFrame:
    """A table with its index as columns, and text for headings."""
    frame = find_table(result, name)
    if frame is None:
        raise NotFound(f"{result.id} has no table {name!r}.")
    headings = [" ".join(map(str, part)) if isinstance(part, tuple) else str(part) for part in frame.columns]
    frame = frame.set_axis(headings, axis=1)
    if isinstance(frame.index, pd.RangeIndex) and not any(frame.index.names):
        return frame
    return frame.reset_index(names=[part or "id" for part in frame.index.names], allow_duplicates=True)


def summary_table(result: Result) -> pd.DataFrame:
    """The result's single values, such as its p-values. A nested one goes by its path."""
    values = pd.json_normalize([result.summary], sep=" ").astype(object)
    return pd.DataFrame(
        [(name, values[name].iloc[0]) for name in values], columns=["name", "value"], dtype=object
    )


def with_lists_joined(frame: pd.DataFrame) -> pd.DataFrame:
    """With each list of ids as one text."""
    frame = frame.copy(deep=False)
    for place in np.flatnonzero(frame.dtypes == np.dtype(object)).tolist():
        cells = [
            ",".join(map(str, cell)) if pd.api.types.is_list_like(cell) else cell
            for cell in frame.iloc[:, place]
        ]
        frame.isetitem(place, np.array(cells, object))
    return frame


def find_table(result: Result, name: str) -> pd.DataFrame | None:
    if isinstance(getattr(type(result), name, None), property | cached_property):
        try:
            value = getattr(result, name)
        except NotFound:  # only some results of a class have it
            return None
        if isinstance(value, pd.Series):
            return value.to_frame()
        if value is None or isinstance(value, pd.DataFrame):
            return value
    return result.read(name) if name in (*result.table_names, "noted") else None
