"""The R package's side in Python. Every call returns a tagged dict, also for an error or an interrupt."""

import inspect
from collections.abc import Callable
from typing import Any

import pandas as pd

import cleanclust
from cleanclust.results.dataset import Dataset

from .answers import Tagged, snake_case, tagged, with_factors
from .arguments import Buffer, bound
from .environment import own_libraries_first, take_settings
from .positions import from_one, to_zero
from .trees import as_hclust, is_tree

__all__ = ["Buffer", "call", "describe", "field", "take_settings"]

# A single value that does not exist is NA in R, as NULL would vanish from c() and data.frame().
_NULLABLE = {"float": "Float64", "int": "Int64", "bool": "boolean", "str": "string"}


def call(owner: Any, name: str, keys: list[str], values: list[Tagged]) -> Tagged:
    """Call a method, or with no owner a function of the client. An empty key marks a positional argument."""

    def run() -> Tagged:
        method = getattr(cleanclust if owner is None else owner, name)
        arguments = to_zero(owner, name, bound(method, keys, values))
        value = method(**arguments)
        # A figure that was saved is not drawn again for R's device.
        return _answer(owner, name, arguments, None if name == "plot" and arguments.get("path") else value)

    return _guarded(run)


def field(owner: Any, name: str) -> Tagged:
    def run() -> Tagged:
        value = getattr(owner, name)
        member = getattr(type(owner), name, None)
        if value is None and isinstance(member, property) and member.fget:
            kind = str(inspect.signature(member.fget).return_annotation).removesuffix(" | None")
            if kind in _NULLABLE:
                return tagged(pd.array([None], _NULLABLE[kind]))
        return _answer(owner, name, {}, value)

    return _guarded(run)


def describe(owner: Any) -> Tagged:
    return _guarded(lambda: tagged(repr(owner)))


def _answer(owner: Any, name: str, arguments: dict[str, Any], value: Any) -> Tagged:
    if is_tree(name, value):
        return as_hclust(owner, name, value)
    if name == "clinical" and isinstance(owner, Dataset):
        value = with_factors(value, owner.summary.get("factors", {}))
    return tagged(from_one(owner, name, arguments, value))


def _guarded(action: Callable[[], Tagged]) -> Tagged:
    try:
        with own_libraries_first():
            return action()
    except cleanclust.Error as error:
        kind = snake_case(type(error).__name__)
        return {"type": "error", "kind": kind, "message": str(error), "reason": error.reason}
    except KeyboardInterrupt:
        return {"type": "interrupt"}
