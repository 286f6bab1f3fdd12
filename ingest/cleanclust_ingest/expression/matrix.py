"""An expression table as it was laid out: its numbers as one matrix, its other columns as text."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cleanclust.errors import InvalidInput
from cleanclust_ingest.expression.columns import Columns, Picks, choose_columns
from cleanclust_ingest.expression.matrix_body import (
    ALONE,
    BodyColumns,
    Workers,
    parse_body,
    squared,
    without_comments,
)
from cleanclust_ingest.tabular.allowance import claim
from cleanclust_ingest.tabular.cells import not_a_number, read_numbers
from cleanclust_ingest.tabular.files import located_error
from cleanclust_ingest.tabular.records import Line, cell_text, index_as_columns
from cleanclust_ingest.tabular.tables import Row

_JUDGED_CELLS = 20_000
_FEWEST_JUDGED_ROWS = 20
UNPICKED = Picks()


@dataclass(frozen=True)
class Matrix:
    """Columns are counted from 0, as in `header`."""

    name: str
    header: Row  # its line is 0 for a DataFrame, which has no lines
    id_column: int
    value_columns: list[int]
    values: NDArray[np.float64]  # rows x value columns
    texts: dict[int, list[str]]  # the columns that describe the rows
    lines: list[int]
    unpicked: list[int]  # possible samples that were not asked for, and not read
    doubt: str  # why the samples must be picked, if they must

    @property
    def names(self) -> list[str]:
        """Those of the value columns."""
        return [self.header.cells[column] for column in self.value_columns]

    def error(self, message: str, row: int | None = None, column: int | None = None) -> InvalidInput:
        """An error about a row (None: the header) and a column."""
        if not self.header.line:
            return InvalidInput(f"{self.name}: {message}")
        line = self.header.line if row is None else self.lines[row]
        return located_error(self.name, message, line, None if column is None else column + 1)


def read_matrix(
    name: str,
    header: Row,
    body: Iterator[Line],
    first_sample: int | None = None,
    workers: Workers = ALONE,
    picks: Picks = UNPICKED,
) -> Matrix:
    """Read the records under a header. Columns are told by content, unless `first_sample` is fixed."""
    body = without_comments(body)
    start = list(islice(body, _FEWEST_JUDGED_ROWS if first_sample else _judged_rows(header.cells)))
    rows = [squared(name, record, len(header.cells)).cells for record in start]
    columns = _columns(name, header, rows, picks, first_sample)
    texts = sorted(set(range(len(header.cells))) - {*columns.samples, *columns.others})
    parsed = parse_body(
        BodyColumns(name, len(header.cells), columns.samples, texts), chain(start, body), workers
    )
    return Matrix(name, header, columns.id, columns.samples, *parsed, columns.others, columns.doubt)


def frame_matrix(frame: pd.DataFrame, name: str, picks: Picks, first_sample: int | None) -> Matrix:
    """A DataFrame, held to the rules of a file. Ids are in its index or in a column."""
    flat = index_as_columns(frame)
    header = Row(0, [cell_text(column) for column in flat.columns])
    start = flat.head(_judged_rows(header.cells)).to_numpy(dtype=object)
    rows = [list(map(cell_text, row)) for row in start]
    id_column, columns, others, doubt = _columns(name, header, rows, picks, first_sample)
    columns = [column for column in columns if column >= frame.index.nlevels]

    def cells(column: int) -> list[str]:
        return list(map(cell_text, flat.iloc[:, column].tolist()))

    texts = {column: cells(column) for column in sorted(set(range(flat.shape[1])) - {*columns, *others})}
    claim(name, 80 * len(flat) * len(texts))  # the values were claimed with the frame
    values = np.empty((len(flat), len(columns)))

    def refuse(row: int, column: int, message: str) -> InvalidInput:
        return InvalidInput(
            f"{name}, row {texts[id_column][row]!r}, column {header.cells[column]!r}: {message}"
        )

    kinds = [dtype.kind for dtype in flat.dtypes]
    typed = [at for at, column in enumerate(columns) if kinds[column] in "fiu"]
    for first in range(0, len(typed), 64):  # a few columns at a time: no second copy of the whole
        claim(name)
        some = typed[first : first + 64]
        block = flat.iloc[:, [columns[at] for at in some]].to_numpy(np.float64, na_value=np.nan)
        if np.isinf(block).any():
            row, at = np.argwhere(np.isinf(block))[0]
            raise refuse(row, columns[some[at]], not_a_number(str(block[row, at])))
        values[:, slice(some[0], some[-1] + 1) if some[-1] - some[0] < len(some) else some] = block
    for at in sorted(set(range(len(columns))) - set(typed)):
        claim(name)
        numbers = read_numbers(written := cells(columns[at]))
        if fault := numbers.fault(written):
            raise refuse(fault[0], columns[at], fault[1])
        values[:, at] = numbers.values
    return Matrix(name, header, id_column, columns, values, texts, [], others, doubt)


def _judged_rows(header: list[str]) -> int:
    return max(_FEWEST_JUDGED_ROWS, _JUDGED_CELLS // len(header))


def _columns(
    name: str, header: Row, rows: list[list[str]], picks: Picks, first_sample: int | None
) -> Columns:
    if not rows:
        raise InvalidInput(f"{name} has a header but no rows of values. Check that it was saved whole.")
    place = f"{name}, line {header.line}" if header.line else name
    return choose_columns(place, header.cells, rows, picks, first_sample)
