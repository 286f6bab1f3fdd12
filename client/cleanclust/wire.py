"""Tables on the wire: DataFrames as Arrow IPC streams, and back. Client and server both use it.

pandas' own conversion refuses what users' tables may hold, such as repeated column names and mixed cells.
So a field's metadata says what Arrow's types do not: that it is part of the `index`, or `masked`,
or the `levels` of a categorical column, as a JSON list.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from .errors import InvalidInput
from .v1.common_pb2 import TablePiece

CHUNK_BYTES = 1 << 20
_MATRIX_COLUMNS = 16
_MATRIX_ROWS_AT_ONCE = 2048
_END_OF_STREAM = b"\xff\xff\xff\xff\0\0\0\0"
_TEXT: Any = pd.StringDtype("pyarrow", na_value=np.nan)


def encode_table(frame: pd.DataFrame, name: str = "", *, with_levels: bool = False) -> Iterator[TablePiece]:
    """Column names travel as text. An index that only counts the rows is not sent."""
    piece = bytearray()
    for message in _stream(frame, with_levels):
        part = memoryview(message)
        while len(piece) + len(part) > CHUNK_BYTES:
            room = CHUNK_BYTES - len(piece)
            yield TablePiece(table=name, data=bytes(piece) + part[:room])
            piece, part = bytearray(), part[room:]
        piece += part
    yield TablePiece(table=name, data=bytes(piece), last=True)


def decode_tables(pieces: Iterable[TablePiece]) -> dict[str, pd.DataFrame]:
    """The tables of a reply, by name. Streams of one name are joined."""
    frames, stream = defaultdict(list), bytearray()
    for piece in pieces:
        stream += piece.data
        if piece.last:
            frames[piece.table].append(decode_table(stream))
            stream = bytearray()
    filled = {name: [part for part in parts if len(part)] or parts[:1] for name, parts in frames.items()}
    return {
        name: pd.concat(parts, ignore_index=True) if parts[1:] else parts[0] for name, parts in filled.items()
    }


def decode_table(stream: bytes | bytearray, claim: Callable[[int], None] | None = None) -> pd.DataFrame:
    """`claim` marks a stream that is not trusted. It is told how many bytes the table will take."""
    try:
        table = pa.ipc.open_stream(pa.py_buffer(stream)).read_all()
        if claim:
            claim(max(table.nbytes, 8 * table.num_rows * table.num_columns))
            table.validate(full=True)
    except (pa.ArrowException, OSError) as error:
        raise InvalidInput("The table is not a whole Arrow IPC stream.") from error
    marks = [field.metadata or {} for field in table.schema]
    # Taken as a copy, or a matrix's index would keep the whole stream in memory.
    levels = [
        pd.Index(
            _values(table.column(at).take(np.arange(len(table))), mark),
            name=table.field(at).name or None,
            tupleize_cols=False,
        )
        for at, mark in enumerate(marks)
        if b"index" in mark
    ]
    index = pd.MultiIndex.from_arrays(levels) if len(levels) > 1 else next(iter(levels), None)
    body = table.select([at for at, mark in enumerate(marks) if b"index" not in mark])
    marks = [mark for mark in marks if b"index" not in mark]
    if _is_matrix(body) and not any(marks):
        return pd.DataFrame(_matrix(body), index, body.column_names, copy=False)
    frame = pd.DataFrame(dict(enumerate(map(_values, body.columns, marks))), index, copy=False)
    frame.columns = pd.Index(body.column_names)
    return frame


def levels_in(stream: bytes) -> dict[str, list[str]]:
    """The levels of a table's categorical columns, which `decode_table` gives as their plain values."""
    try:
        marks = {field.name: field.metadata or {} for field in pa.ipc.open_stream(stream).schema}
        return {name: list(map(str, json.loads(m[b"levels"]))) for name, m in marks.items() if b"levels" in m}
    except (pa.ArrowException, OSError, ValueError, TypeError, RecursionError) as error:
        raise InvalidInput("The table is not an Arrow IPC stream whose `levels` are JSON lists.") from error


def _stream(frame: pd.DataFrame, with_levels: bool) -> Iterator[Any]:
    index = frame.index
    counts_rows = (
        index.name is None and isinstance(index, pd.RangeIndex) and index.equals(pd.RangeIndex(len(index)))
    )
    levels = [] if counts_rows else [index.get_level_values(level) for level in range(index.nlevels)]
    heads = [("" if level.name is None else level.name, level.dtype, True) for level in levels]
    heads += [(name, dtype, False) for name, dtype in frame.dtypes.items()]
    schema = None
    for arrays in _batches(frame, [_array(level) for level in levels]):
        if schema is None:
            schema = pa.schema(
                _field(array, *head, with_levels) for array, head in zip(arrays, heads, strict=True)
            )
            yield schema.serialize()
        yield pa.RecordBatch.from_arrays(arrays, schema=schema).serialize()
    yield _END_OF_STREAM


def _batches(frame: pd.DataFrame, levels: list[pa.Array]) -> Iterator[list[pa.Array]]:
    dtypes = set(frame.dtypes)
    if frame.shape[1] < _MATRIX_COLUMNS or len(dtypes) > 1 or not _is_plain(dtypes.pop()):
        yield [*levels, *(_array(column) for _, column in frame.items())]
        return
    # A matrix lies row by row, so it is turned a block at a time and not copied whole.
    values = frame.to_numpy()
    for start in range(0, max(1, len(values)), _MATRIX_ROWS_AT_ONCE):
        block = values[start : start + _MATRIX_ROWS_AT_ONCE]
        cells, rows = pa.array(block.ravel("F")), len(block)
        yield [
            *(level.slice(start, rows) for level in levels),
            *(cells.slice(at * rows, rows) for at in range(block.shape[1])),
        ]


def _field(array: pa.Array, name: object, dtype: Any, in_index: bool, with_levels: bool) -> pa.Field:
    marks = {"index": in_index, "masked": not _is_plain(dtype) and getattr(dtype, "kind", "O") in "fiub"}
    metadata = {mark: "true" for mark, holds in marks.items() if holds}
    if with_levels and isinstance(dtype, pd.CategoricalDtype):
        metadata["levels"] = json.dumps(list(map(str, dtype.categories)))
    return pa.field(str(name), array.type, metadata=metadata or None)


def _is_plain(dtype: Any) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind in "fiub" and dtype.isnative and dtype.itemsize <= 8


def _array(column: "pd.Series[Any] | pd.Index[Any]") -> pa.Array:
    """Numbers, flags, text and lists keep their type. Anything else, or a mixture, becomes text."""
    if _is_plain(column.dtype):
        return pa.array(column.to_numpy())
    try:
        array = pa.array(column.to_numpy() if column.dtype == object else column.array, from_pandas=True)
        array = array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
        array = array.dictionary_decode() if pa.types.is_dictionary(array.type) else array
        if _is_number(array.type) or _is_text(array.type) or pa.types.is_list(array.type):
            return array
    except (pa.ArrowException, OverflowError, TypeError, UnicodeError):
        pass
    cells = zip(column.to_numpy(object).tolist(), column.isna(), strict=True)
    texts = [
        None if missing else str(c).removesuffix(".0") if isinstance(c, float) else str(c)
        for c, missing in cells
    ]
    try:
        return pa.array(texts, pa.large_string())
    except UnicodeError as error:
        raise InvalidInput(f"The column {column.name!r} cannot be sent: it is not valid Unicode.") from error


def _values(column: pa.ChunkedArray, marks: dict[bytes, bytes]) -> Any:
    if _is_text(column.type):
        return _TEXT.__from_arrow__(column)
    if pa.types.is_list(column.type):
        return np.fromiter(column.to_pylist(), object, len(column))
    if not _is_number(column.type):
        return column.to_pandas().array
    if b"masked" in marks or (column.null_count and not pa.types.is_floating(column.type)):
        return pd.array(np.empty(0, column.type.to_pandas_dtype())).dtype.__from_arrow__(column)  # type: ignore[attr-defined]
    return np.array(column)


def _is_matrix(table: pa.Table) -> bool:
    types = set(table.schema.types)
    if table.num_columns < _MATRIX_COLUMNS or len(types) > 1:
        return False
    kind = types.pop()
    whole = pa.types.is_integer(kind) and not any(column.null_count for column in table.columns)
    return whole or kind in (pa.float64(), pa.float32())


def _matrix(table: pa.Table) -> np.ndarray:
    values, start = np.empty(table.shape, table.field(0).type.to_pandas_dtype()), 0
    for batch in filter(len, table.to_batches()):
        tensor = batch.to_tensor(null_to_nan=values.dtype.kind == "f", row_major=False)
        values[start : start + len(batch)] = tensor.to_numpy()
        start += len(batch)
    return values


def _is_number(kind: pa.DataType) -> bool:
    return pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_boolean(kind)


def _is_text(kind: pa.DataType) -> bool:
    return pa.types.is_string(kind) or pa.types.is_large_string(kind)
