"""A method's arguments from the tagged lists that R/to_python.R writes.

R has one form for a value, a list of values and a mapping. The parameter's annotation says which is meant.
"""

import inspect
import re
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, get_args

import numpy as np
import pandas as pd

from cleanclust import InvalidInput
from cleanclust.calls.gene_lists import is_file

from .answers import NA_INTEGER, Tagged, tagged
from .trees import as_linkage

_GENES = "Iterable[object]"
_ONLY_LISTS = re.compile(r"(collections\.abc\.)?Sequence\[[^\[\]]*(\[[^\[\]]*\])?\]( \| None)?")


class Buffer:
    """A matrix's numbers, which R adds a block at a time."""

    def __init__(self) -> None:
        self.data = bytearray()

    def add(self, block: bytearray) -> None:
        self.data += block


def bound(method: Callable[..., Any], keys: list[str], values: list[Tagged]) -> dict[str, Any]:
    """Every argument by name. As in R, those without one fill the places that the named ones leave."""
    signature = inspect.signature(method)
    wanted = _annotations(signature)
    places = [
        n for n, p in signature.parameters.items() if p.kind is p.POSITIONAL_OR_KEYWORD and n not in keys
    ]
    if keys.count("") > len(places):
        raise InvalidInput("Too many arguments without a name. Name each option.")
    given = {key or places.pop(0): value for key, value in zip(keys, values, strict=True)}
    try:
        signature.bind(**given)
    except TypeError as error:
        message = str(error).replace("got an unexpected keyword argument", "this call has no option")
        raise InvalidInput(f"{message[0].upper()}{message[1:]}.") from None
    arguments = {name: _argument(name, value, wanted.get(name, "")) for name, value in given.items()}
    if (tree := given.get("linkage", {})).get("labels") and arguments.get("ids") is None:
        arguments["ids"] = _items(tree["labels"])
    return arguments


def _annotations(signature: inspect.Signature) -> dict[str, str]:
    found = {}
    for name, parameter in signature.parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            for options in get_args(parameter.annotation):
                found |= options.__annotations__
        else:
            found[name] = parameter.annotation
    return {name: str(annotation) for name, annotation in found.items()}


def _argument(name: str, value: Tagged, wanted: str) -> Any:
    if value["type"] == "matrix" and not value["index"] and "DataFrame" in wanted:
        raise InvalidInput(f"{name}: the matrix has no row names. Give it the ids, as in rownames(x) <- ids.")
    made = _value(name, value, wanted, alone=not _ONLY_LISTS.fullmatch(wanted))
    if made is None and value["type"] != "null":
        raise InvalidInput(f"{name}: is NA. Give a value, or leave it out.")
    if isinstance(made, list) and "Series" in wanted and not re.search("Iterable|Sequence", wanted):
        raise InvalidInput(f"{name}: say whose each value is, as in setNames(values, ids).")
    return made


def _value(name: str, value: Tagged, wanted: str, alone: bool) -> Any:
    """`alone` makes a vector of length 1 a single value."""
    match value["type"]:
        case "null":
            return None
        case "object":
            return value["handle"]
        case "function":
            return lambda argument: value["call"](tagged(argument))
        case "tree":
            return as_linkage(_column(value["merge"]), _column(value["height"]))
        case "frame" | "matrix":
            return _table(value)
        case "experiment":
            values = _table(value["values"])
            samples, genes = _table(value["samples"]), _table(value["genes"])
            return SimpleNamespace(
                X=values.to_numpy().T, obs=samples.set_axis(values.columns), var=genes.set_axis(values.index)
            )
        case "list":
            # In a list of gene lists, one gene is still a list.
            single = "Mapping" not in wanted or _GENES not in wanted
            items = [_value(name, item, wanted, single) for item in value["items"]]
            return _by_name(name, value, items) if value["names"] else items
    items, of_genes = _items(value), _GENES in wanted
    if value["names"]:
        # Among genes, named numbers may be signs or measures, which the client tells from Entrez ids.
        if "Series" in wanted or (of_genes and value["type"] in ("double", "integer")):
            return pd.Series(items, _keys(name, value))
        if "Mapping" in wanted and not of_genes:
            return _by_name(name, value, items)
        if "Mapping" in wanted and all(
            re.fullmatch(r"(up|down)\d*", key or "") for key in _items(value["names"])
        ):
            raise InvalidInput(
                f"{name}: give the two directions as list(up = ..., down = ...), not with c()."
            )
    return items[0] if len(items) == 1 and (alone or is_file(items[0])) else items


def _keys(name: str, value: Tagged) -> list[Any]:
    if not all(keys := _items(value["names"])):
        raise InvalidInput(f"{name}: some of its values have no name.")
    return keys


def _by_name(name: str, value: Tagged, items: list[Any]) -> dict[str, Any]:
    keys = _keys(name, value)
    if len(set(keys)) < len(keys):
        raise InvalidInput(f"{name}: has the name {next(k for k in keys if keys.count(k) > 1)!r} twice.")
    return dict(zip(keys, items, strict=True))


def _items(vector: Tagged) -> list[Any]:
    """NA is None. R writes whole numbers as doubles, and 7157 is a count or an id where 7157.0 is neither."""
    cells = pd.Series(_column(vector)).to_numpy(object, na_value=None).tolist()
    return [int(c) if isinstance(c, float) and c.is_integer() and abs(c) < 2**53 else c for c in cells]


def _column(vector: Tagged) -> Any:
    match vector["type"]:
        case "double":
            return _without_payloads(np.frombuffer(vector["bytes"], np.float64))
        case "factor":
            levels = np.array([None, *_items(vector["levels"])], object)
            cells = levels[pd.Series(_column(vector["codes"])).fillna(0).to_numpy(int)]
            return pd.Categorical(cells, pd.Index(levels).dropna())
        case "character":
            texts = np.array(vector["texts"], object)
            texts[np.frombuffer(vector["missing"], bool)] = None
            return pd.array(texts, "str")
    whole = np.frombuffer(vector["bytes"], np.int32)
    missing = whole == NA_INTEGER
    if vector["type"] == "logical":
        return pd.arrays.BooleanArray(whole != 0, missing) if missing.any() else whole != 0
    return (
        pd.arrays.IntegerArray(whole.astype(np.int64), missing) if missing.any() else whole.astype(np.int64)
    )


def _without_payloads(numbers: np.ndarray) -> np.ndarray:
    """R's NA is a signalling NaN, at which NumPy warns."""
    numbers[np.isnan(numbers)] = np.nan
    return numbers


def _table(table: Tagged) -> pd.DataFrame:
    names = pd.Index(_column(table["names"]))
    index = pd.Index(_column(table["index"])) if table["index"] else pd.RangeIndex(table["rows"])
    if table["type"] == "matrix":
        numbers = _without_payloads(np.frombuffer(table["buffer"].data, np.float64))
        return pd.DataFrame(numbers.reshape(len(names), len(index)).T, index, names, copy=False)
    return pd.DataFrame(dict(enumerate(map(_column, table["columns"]))), index).set_axis(
        names, axis="columns"
    )
