"""Python's values as the tagged dicts that R/from_python.R reads."""

import inspect
import io
import os
import re
from collections.abc import Mapping
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

Tagged = dict[str, Any]
NA_INTEGER = -(2**31)
_DPI = 200


def tagged(value: Any) -> Tagged:
    if value is None:
        return {"type": "null"}
    if isinstance(value, pd.DataFrame):
        return _frame(value)
    if isinstance(value, pd.Series):
        return _vector(value) | {"names": None if _only_counts(value.index) else _headings(value.index)}
    if isinstance(value, np.ndarray) and value.ndim > 1:
        return {"type": "array", "cells": _vector(value.ravel("F")), "shape": list(value.shape)}
    if isinstance(value, np.ndarray | pd.Index | pd.api.extensions.ExtensionArray):
        return _vector(value)
    if isinstance(value, Mapping):
        return _list(value.values()) | {"names": _texts(list(value))}
    if isinstance(value, list | tuple):
        alike = all(map(_is_single, value)) and len({isinstance(v, str) for v in value if v is not None}) < 2
        return _vector(pd.Series(value, dtype=object)) if alike else _list(value)
    if _is_single(value):
        return _vector(pd.Series([value], dtype=object))
    return _figure(value) if hasattr(value, "savefig") else _object(value)


def with_factors(clinical: pd.DataFrame, factors: Mapping[str, list[str]]) -> pd.DataFrame:
    """A dataset's clinical table, with the columns that were imported as factors made factors again."""
    clinical = clinical.copy(deep=False)
    for name in factors.keys() & set(clinical):
        cells = clinical[name].map(_heading, na_action="ignore")
        clinical[name] = pd.Categorical(cells, list(dict.fromkeys([*factors[name], *cells.dropna()])))
        clinical[name] = clinical[name].cat.remove_unused_categories()
    return clinical


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()


def _is_single(value: Any) -> bool:
    return pd.api.types.is_scalar(value) or isinstance(value, os.PathLike)


def _list(items: Any) -> Tagged:
    return {"type": "list", "items": [tagged(item) for item in items]}


def _frame(frame: pd.DataFrame) -> Tagged:
    """The index becomes row names, or columns where R's row names cannot hold it."""
    index = frame.index
    if index.nlevels > 1 or not (_only_counts(index) or (index.is_unique and not index.hasnans)):
        frame = frame.reset_index(allow_duplicates=True)
    return {
        "type": "frame",
        "rows": len(frame),
        "attributes": {name: tagged(value) for name, value in frame.attrs.items()},
        "columns": [_vector(column) for _, column in frame.items()],
        "names": _headings(frame.columns),
        "index": None if _only_counts(frame.index) else _headings(frame.index),
    }


def _only_counts(index: pd.Index) -> bool:
    return index.name is None and index.dtype.kind in "iu"


def _headings(index: pd.Index) -> Tagged:
    return _texts([_heading(key) for key in index.tolist()])


def _heading(key: Any) -> str:
    if isinstance(key, tuple):
        return "/".join(map(_heading, key))
    return str(key).removesuffix(".0") if isinstance(key, float) else str(key)


def _vector(values: Any) -> Tagged:
    column = pd.Series(values, copy=False)
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes = column.cat.codes.astype("Int64") + 1
        levels = _headings(column.cat.categories)
        ordered = bool(column.cat.ordered)
        return {
            "type": "factor",
            "codes": _vector(codes.mask(codes == 0)),
            "levels": levels,
            "ordered": ordered,
        }
    if column.dtype == object:
        if any(map(pd.api.types.is_list_like, column)):
            return _ragged(column.tolist())
        held = pd.api.types.infer_dtype(column.dropna())
        if held in ("floating", "mixed-integer-float") or (len(column) and all(map(_is_nan, column))):
            column = column.astype("Float64")
        elif held in ("integer", "boolean"):
            column = column.convert_dtypes()
    kind = column.dtype.kind
    if kind == "b" or (kind in "iu" and (column.dropna().abs() < -NA_INTEGER).all()):
        whole = column.astype("Int32").to_numpy(np.int32, na_value=NA_INTEGER)
        return {"type": "logical" if kind == "b" else "integer", "bytes": bytearray(whole.tobytes())}
    if kind in "iuf":
        return {"type": "double", "bytes": bytearray(column.to_numpy(np.float64, na_value=np.nan).tobytes())}
    return _texts(column.tolist())


def _is_nan(value: Any) -> bool:
    return value is pd.NA or (isinstance(value, float) and np.isnan(value))


def _ragged(cells: list[Any]) -> Tagged:
    """A column of lists, as one vector and the length of each."""
    lists = [list(c) if pd.api.types.is_list_like(c) else [] if pd.isna(c) else [c] for c in cells]
    flat = pd.Series(list(chain.from_iterable(lists)), dtype=object)
    return {"type": "ragged", "cells": _vector(flat), "sizes": _vector(np.array(list(map(len, lists)), int))}


def _texts(values: list[Any]) -> Tagged:
    missing = pd.isna(np.fromiter(values, object, len(values)))
    return {"type": "character", "texts": list(map(str, values)), "missing": bytearray(missing.tobytes())}


def _figure(figure: Any) -> Tagged:
    from matplotlib.image import imread

    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=_DPI)
    picture.seek(0)
    pixels = np.rint(imread(picture) * 255).astype(np.uint8)
    height, width, _ = pixels.shape
    return {"type": "figure", "pixels": bytearray(pixels.tobytes()), "height": height, "width": width}


def _object(value: Any) -> Tagged:
    kind = type(value)
    names = [name for name in dir(value) if name[0] != "_" and name not in ("kinds", "by_kind", "view")]
    methods = [name for name in names if inspect.isfunction(getattr(kind, name, None))]
    ours = [parent for parent in kind.__mro__ if parent.__module__.startswith("cleanclust.")]
    held = vars(value)
    return {
        "type": "object",
        "handle": value,
        "classes": [snake_case(parent.__name__) for parent in ours if not parent.__name__.endswith("Calls")],
        "fields": [name for name in names if name not in methods],
        "methods": methods,
        "id": str(held.get("label") or held.get("id", "")),
    }
