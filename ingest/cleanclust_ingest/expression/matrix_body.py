"""Parses the rows of an expression table, a block at a time.

A block's cells are converted as one long column, so the cost does not depend on the table's shape.
"""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, islice
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cleanclust.errors import InvalidInput
from cleanclust.system import prefer_huge_pages
from cleanclust_ingest.tabular.allowance import claim
from cleanclust_ingest.tabular.cells import Numbers, not_a_number, read_numbers, unsure_comma
from cleanclust_ingest.tabular.files import located_error
from cleanclust_ingest.tabular.records import Line
from cleanclust_ingest.tabular.tables import ragged

_BLOCK_CHARACTERS = 1 << 21
_BLOCKS_AT_ONCE = 8


class Workers(NamedTuple):
    """`each` maps a function over blocks, in order. `grown` hears of the rows just added."""

    each: Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]]
    grown: Callable[[int], None]


ALONE = Workers(map, lambda rows: None)


class _Parsed(NamedTuple):
    texts: list[list[str]]  # one list for each text column
    first_comma: InvalidInput | None  # raised if the whole table leaves its commas in doubt
    sure_of_commas: bool
    points: bool


@dataclass(frozen=True)
class BodyColumns:
    name: str
    width: int
    value_columns: list[int]
    text_columns: list[int]  # any other column is passed over

    def parse(self, compiled: bool, task: tuple[list[Line], NDArray[np.float64]]) -> _Parsed:
        """Read a block of records into its part of the matrix."""
        block, values = task
        lead = self.value_columns[0] if self.value_columns else self.width - 1
        split = [record.text.split("\t", lead) for record in block]
        rests = [parts[lead] for parts in split if len(parts) > lead]
        found = self._convert(rests, lead, values, compiled) if len(rests) == len(block) else None
        if found is None:
            return self.parse(compiled, ([squared(self.name, one, self.width) for one in block], values))
        numbers, later_texts = found

        def error(at: int, message: Callable[[str], str]) -> InvalidInput:
            row, index = divmod(at, len(self.value_columns))
            record, column = block[row], self.value_columns[index]
            return located_error(self.name, message(record.cells[column]), record.line, column + 1)

        if len(numbers.text):
            raise error(int(numbers.text[0]), not_a_number)
        first_comma = error(int(numbers.commas[0]), unsure_comma) if len(numbers.commas) else None
        texts = [[parts[column].strip() for parts in split] for column in self.text_columns if column < lead]
        return _Parsed(texts + later_texts, first_comma, numbers.sure_of_commas, numbers.points)

    def _convert(
        self, rests: list[str], lead: int, values: NDArray[np.float64], compiled: bool
    ) -> tuple[Numbers, list[list[str]]] | None:
        """The numbers and texts of the columns from `lead` on, or None if a row has another length."""
        width = self.width - lead
        if compiled and len(self.value_columns) == width:
            from cleanclust_ingest.tabular.decimals import read_rows_of_numbers

            found = read_rows_of_numbers(rests, width, values)
            return (found, []) if found else None
        rows = pc.split_pattern(pa.array(rests, pa.large_string()), "\t")
        if (rows.value_lengths().to_numpy() != width).any():
            return None
        later = (pc.list_element(rows, column - lead) for column in self.text_columns if column >= lead)
        cells = rows.flatten()
        if len(self.value_columns) < width:
            starts = np.arange(len(rows)) * width - lead
            cells = cells.take(np.add.outer(starts, np.array(self.value_columns, int)).ravel())
        numbers = read_numbers(cells)
        values[:] = numbers.values
        return numbers, [pc.utf8_trim_whitespace(texts).to_pylist() for texts in later]


def parse_body(
    layout: BodyColumns, body: Iterable[Line], workers: Workers
) -> tuple[NDArray[np.float64], dict[int, list[str]], list[int]]:
    """The values, the text columns by their index, and each row's line."""
    width = len(layout.value_columns)
    values = np.empty(0)  # grows in place: joining blocks would hold the matrix twice
    lines: list[int] = []
    parsed: list[_Parsed] = []
    blocks = _blocks(body)
    batch = list(islice(blocks, _BLOCKS_AT_ONCE))
    while batch:
        workers.grown(rows := sum(map(len, batch)))
        claim(layout.name, rows * (16 * width + 80 * len(layout.text_columns)))
        starts = list(accumulate((width * len(block) for block in batch), initial=width * len(lines)))
        lines += [record.line for block in batch for record in block]
        if starts[-1] > len(values):
            values.flags.writeable = False  # or NumPy would fill the new part, which may never be needed
            values.resize(2 * starts[-1], refcheck=False)
            values.flags.writeable = True
            prefer_huge_pages(values.ctypes.data, values.nbytes)
        tasks, batch = list(zip(batch, np.split(values, starts)[1:-1], strict=True)), []
        # The next batch is read while this one is parsed.
        for block in workers.each(partial(layout.parse, _is_worth_compiling(starts[0])), tasks):
            parsed.append(block)
            batch += islice(blocks, 1)
    first_comma = next((block.first_comma for block in parsed if block.first_comma), None)
    if first_comma and (any(one.points for one in parsed) or not any(one.sure_of_commas for one in parsed)):
        raise first_comma
    values.resize((len(lines), width), refcheck=False)
    texts = {
        column: [cell for block in parsed for cell in block.texts[at]]
        for at, column in enumerate(layout.text_columns)
    }
    return values, texts, lines


def without_comments(body: Iterable[Line]) -> Iterator[Line]:
    return (record for record in body if not record.text.startswith("#") or "\t" in record.text)


def squared(name: str, record: Line, width: int) -> Line:
    """A record with exactly the header's number of cells."""
    if (count := record.text.count("\t") + 1) > width and not record.text.split("\t", width)[-1].strip():
        return Line(record.line, record.text.rsplit("\t", count - width)[0])
    if count != width:
        raise located_error(name, ragged(count, width), record.line)
    return record


def _is_worth_compiling(cells: int) -> bool:
    """The compiled pass is several times faster, but loading it takes as long as millions of cells."""
    return cells > 1 << 23 or "cleanclust_ingest.tabular.decimals" in sys.modules


def _blocks(body: Iterable[Line]) -> Iterator[list[Line]]:
    block, size = [], 0
    for record in body:
        block.append(record)
        if (size := size + len(record.text)) > _BLOCK_CHARACTERS:
            yield block
            block, size = [], 0
    if block:
        yield block
