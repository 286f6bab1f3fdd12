"""Conditions on columns, such as `er == 1 and grade in (2, 3)`. They are parsed, never evaluated."""

import operator
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cleanclust.errors import InvalidInput, examples

from ..analysis.kernel import Bools

_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_QUOTED = r"""(?:"[^"]*"|'[^']*'|`[^`]*`)"""
# Without quotes, a name or a value may have spaces, but no sign of the grammar.
_BARE = r"""(?!(?:and|or|not|in|is)\s)[^\s=!<>()\[\],&|"'`]++"""
_TERM = rf"(?:{_QUOTED}|{_BARE}(?:\s+{_BARE})*+)"
_CONDITION = re.compile(
    rf"""\s*(?P<column>{_TERM})\s*(?:
        (?P<sign>[=!<>]=|[=<>])\s*(?P<value>{_TERM})
        | (?P<among>(?:not\s+)?in)\s*[(\[]\s*(?P<values>{_TERM}(?:\s*,\s*{_TERM})*+)\s*,?\s*[)\]]
        | (?P<missing>is\s+(?:not\s+)?missing)
    )\s*(?:(?:and\s|&)(?=\s*\S)|\Z)""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Condition:
    """`test` is in, not in, is missing, is not missing, or a sign of order.

    A missing cell meets `is missing` and nothing else.
    """

    column: str
    test: str
    values: tuple[str, ...]

    def holds(self, cells: pd.Series) -> Bools:
        known = cells.notna().to_numpy()
        if self.test.startswith("is"):
            return ~known if self.test == "is missing" else known
        values = self.typed_values(cells)
        if self.test in _ORDERS:
            if not pd.api.types.is_numeric_dtype(cells):
                raise InvalidInput(f"where: {self.column!r} holds text, which has no order. Use `in (...)`.")
            return _ORDERS[self.test](cells.to_numpy(float, na_value=np.nan), values[0])
        among = cells.isin(values).to_numpy(bool)
        return among if self.test == "in" else known & ~among

    def typed_values(self, cells: pd.Series) -> list[float] | list[str]:
        """The values as the column has its own."""
        if not pd.api.types.is_numeric_dtype(cells):
            return list(self.values)
        try:
            return [float({"true": "1", "false": "0"}.get(value.lower(), value)) for value in self.values]
        except ValueError:
            raise InvalidInput(
                f"where: {self.column!r} holds numbers; got {examples(self.values)}."
            ) from None


def parse_conditions(texts: Iterable[str]) -> Iterator[Condition]:
    for text in texts:
        at = 0
        while at == 0 or at < len(text):
            if not (match := _CONDITION.match(text, at)):
                raise InvalidInput(
                    f"where: {text[:200]!r} is not a condition. Write them as in `er == 1`, `age >= 50`, "
                    "`stage in (I, II)` or `grade is not missing`, join them with `and`, and quote a "
                    "name or a value that has signs in it."
                )
            test = " ".join((match["sign"] or match["among"] or match["missing"]).split())
            values = re.findall(_TERM, match["value"] or match["values"] or "")
            test = {"==": "in", "=": "in", "!=": "not in"}.get(test, test)
            yield Condition(_unquoted(match["column"]), test, tuple(map(_unquoted, values)))
            at = match.end()


def rows_where(table: pd.DataFrame, conditions: Iterable[Condition]) -> Bools:
    """The rows that meet every condition. A named index counts as a column."""
    chosen = np.ones(len(table), bool)
    for condition in conditions:
        if condition.column in table.columns:
            cells = table[condition.column]
        elif condition.column in table.index.names:
            cells = pd.Series(table.index.get_level_values(condition.column))
        else:
            raise InvalidInput(
                f"where: there is no column {condition.column!r}. There are {examples(table, 30)}."
            )
        chosen &= condition.holds(cells)
    return chosen


def _unquoted(term: str) -> str:
    return term[1:-1] if term[0] in "\"'`" else term
