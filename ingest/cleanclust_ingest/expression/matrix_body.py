"""Parses the rows of an expression table, a block at a time.

A block's cells are converted as one long column, so the cost does not depend on the table's shape.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cleanclust.errors import InvalidInput
from cleanclust_ingest.tabular.allowance import claim
from cleanclust_ingest.tabular.cells import Numbers, not_a_number, read_numbers, unsure_comma
from cleanclust_ingest.tabular.files import located_error
from cleanclust_ingest.tabular.records import Line
from cleanclust_ingest.tabular.tables import ragged

_BLOCK_CHARACTERS = 1 << 20
_BLOCKS_AT_ONCE = 16
_CELLS_WORTH_COMPILING = 1 << 23
_FIRST_CELLS = 1 << 20  # enough for NumPy to ask for huge pages, which fill several times faster

_Converted = tuple[Numbers, list[list[str]]]


class Workers(NamedTuple):
    """`each` maps a function over blocks, in order. `grown` hears of the rows just added."""

    each: Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]]
    grown: Callable[[int], None]


ALONE = Workers(map, lambda rows: None)


class _Block(NamedTuple):
    numbers: Numbers
    texts: list[list[str]]  # one list for each of the layout's text columns
    lines: list[int]
    first_comma: InvalidInput | None  # raised if the whole table leaves its commas in doubt


@dataclass(frozen=True)
class BodyColumns:
    name: str
    width: int
    value_columns: list[int]
    text_columns: list[int]  # any other column is passed over

    def parse(self, block: list[Line], compiled: bool = False) -> _Block:
        lead = self.value_columns[0] if self.value_columns else self.width - 1
        split = [record.text.split("\t", lead) for record in block]
        rows = [parts[lead] for parts in split if len(parts) > lead]
        content = "\n".join([*rows, ""]).encode()
        convert = _scan if compiled and len(self.value_columns) == self.width - lead else self._convert
        converted = convert(content, len(block), self.width - lead) if len(rows) == len(block) else None
        if converted is None:
            return self.parse(list(squared(self.name, block, self.width)), compiled)
        numbers, later_texts = converted

        def error(at: int, message: Callable[[str], str]) -> InvalidInput:
            row, index = divmod(at, len(self.value_columns))
            record, column = block[row], self.value_columns[index]
            return located_error(self.name, message(record.cells[column]), record.line, column + 1)

        if len(numbers.text):
            raise error(int(numbers.text[0]), not_a_number)
        first_comma = error(int(numbers.commas[0]), unsure_comma) if len(numbers.commas) else None
        leading = [column for column in self.text_columns if column < lead]
        texts = [[parts[column].strip() for parts in split] for column in leading] + later_texts
        return _Block(numbers, texts, [record.line for record in block], first_comma)

    def _convert(self, content: bytes, rows: int, width: int) -> _Converted | None:
        """The numbers and text columns in the last `width` columns, or None if a row has another length."""
        raw = np.frombuffer(content, np.uint8)
        ends = np.flatnonzero(raw - np.uint8(ord("\t")) < 2)  # at tabs and line feeds
        if len(ends) != rows * width or (raw[ends[width - 1 :: width]] != ord("\n")).any():
            return None
        cells = _strings(np.append(0, ends - np.arange(len(ends))), content.translate(None, b"\t\n"))
        lead = self.width - width
        starts = np.arange(rows) * width - lead
        texts = [
            pc.utf8_trim_whitespace(cells.take(starts + column)).to_pylist()
            for column in self.text_columns
            if column >= lead
        ]
        if len(self.value_columns) < width:
            cells = cells.take(np.add.outer(starts, np.array(self.value_columns, int)).ravel())
        return read_numbers(cells), texts


def _scan(content: bytes, rows: int, width: int) -> _Converted | None:
    """`_convert` for columns that are all samples, at a third of the cost once numba has loaded."""
    from cleanclust_ingest.tabular.decimals import scan

    values = np.empty(rows * width)
    square, points, others, offsets, data = scan(np.frombuffer(content, np.uint8), width, values)
    if not square:
        return None
    rest = read_numbers(_strings(offsets, data))
    values[others] = rest.values
    return Numbers(
        values, others[rest.text], others[rest.commas], rest.sure_of_commas, points or rest.points
    ), []


def _strings(offsets: NDArray[np.int64], data: object) -> pa.Array:
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.large_string(), len(offsets) - 1, buffers)


def parse_body(
    layout: BodyColumns, body: Iterable[Line], workers: Workers
) -> tuple[NDArray[np.float64], dict[int, list[str]], list[int]]:
    """The values, the text columns by their index, and each row's line."""
    width = len(layout.value_columns)
    values, filled = np.empty(_FIRST_CELLS), 0  # grows in place: joining blocks would hold the matrix twice
    texts: dict[int, list[str]] = {column: [] for column in layout.text_columns}
    lines: list[int] = []
    first_comma, sure_of_commas, points = None, False, False
    blocks = _blocks(body)
    while batch := list(islice(blocks, _BLOCKS_AT_ONCE)):
        rows = sum(map(len, batch))
        workers.grown(rows)
        claim(layout.name, rows * (16 * width + 80 * len(texts)))
        if filled + rows * width > len(values):
            values.resize(max(filled + rows * width, len(values) * 9 // 8), refcheck=False)
        for block in workers.each(partial(layout.parse, compiled=filled > _CELLS_WORTH_COMPILING), batch):
            start, filled = filled, filled + len(block.numbers.values)
            values[start:filled] = block.numbers.values
            lines += block.lines
            for gathered, cells in zip(texts.values(), block.texts, strict=True):
                gathered += cells
            first_comma = first_comma or block.first_comma
            sure_of_commas |= block.numbers.sure_of_commas
            points |= block.numbers.points
    if first_comma and (points or not sure_of_commas):
        raise first_comma
    values.resize((len(lines), width), refcheck=False)
    return values, texts, lines


def squared(name: str, body: Iterable[Line], width: int) -> Iterator[Line]:
    """The records that are not comments, each with exactly the header's number of cells."""
    for record in body:
        if (count := record.text.count("\t") + 1) > width and not record.text.split("\t", width)[-1].strip():
            record = Line(record.line, record.text.rsplit("\t", count - width)[0])
        elif count != width:
            if count == 1 and record.text.startswith("#"):
                continue
            raise located_error(name, ragged(count, width), record.line, None)
        yield record


def _blocks(body: Iterable[Line]) -> Iterator[list[Line]]:
    block, size = [], 0
    for record in body:
        block.append(record)
        if (size := size + len(record.text)) > _BLOCK_CHARACTERS:
            yield block
            block, size = [], 0
    if block:
        yield block
