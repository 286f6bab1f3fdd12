"""Tables on the wire: DataFrames as Arrow IPC streams, and back. Client and server both use it.

pandas' own conversion refuses what users' tables may hold, such as repeated column names and mixed cells.
So a field's metadata says what Arrow's types do not: that it is part of the `index`, or `masked`,
or the `levels` of a categorical column, as a JSON list. The metadata of a matrix has its number of `rows`,
so that it can be filled while it arrives.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from .errors import InvalidInput
from .v1.common_pb2 import TablePiece

# Arrays by name spare a small reply the making of a DataFrame, which takes longer than sending it.
Table = pd.DataFrame | Mapping[str, Any]
CHUNK_BYTES = 1 << 20
_MATRIX_COLUMNS = 16
_END_OF_STREAM = b"\xff\xff\xff\xff\0\0\0\0"
_TEXT: Any = pd.StringDtype("pyarrow", na_value=np.nan)


def encode_table(table: Table, name: str = "", *, with_levels: bool = False) -> Iterator[TablePiece]:
    """Column names travel as text. An index that only counts the rows is not sent."""
    parts: list[memoryview] = []
    room = CHUNK_BYTES
    for message in _stream(table, with_levels):
        part = memoryview(message)
        while len(part) > room:
            yield TablePiece(table=name, data=b"".join([*parts, part[:room]]))
            parts, part, room = [], part[room:], CHUNK_BYTES
        parts.append(part)
        room -= len(part)
    yield TablePiece(table=name, data=b"".join(parts), last=True)


def decode_tables(pieces: Iterable[TablePiece]) -> dict[str, pd.DataFrame]:
    """The tables of a reply, by name, decoded as they arrive. Streams of one name are joined."""
    frames, pieces = defaultdict(list), iter(pieces)
    for first in pieces:
        stream: Any = pa.py_buffer(first.data) if first.last else _Arriving(first, pieces)
        reader = pa.ipc.open_stream(stream)
        rows = (reader.schema.metadata or {}).get(b"rows")
        frames[first.table].append(
            _matrix(reader.schema, reader, int(rows)) if rows else _frame(reader.read_all())
        )
    filled = {name: [part for part in parts if len(part)] or parts[:1] for name, parts in frames.items()}
    return {
        name: pd.concat(parts, ignore_index=True) if parts[1:] else parts[0] for name, parts in filled.items()
    }


def decode_table(stream: bytes, claim: Callable[[int], None]) -> pd.DataFrame:
    """For a stream that is not trusted. `claim` is told how many bytes the table will take."""
    try:
        table = pa.ipc.open_stream(pa.py_buffer(stream)).read_all()
        claim(max(table.nbytes, 8 * table.num_rows * table.num_columns))
        table.validate(full=True)
    except (pa.ArrowException, OSError) as error:
        raise InvalidInput("The table is not a whole Arrow IPC stream.") from error
    return _matrix(table.schema, table.to_batches(), len(table)) if _is_matrix(table) else _frame(table)


def levels_in(stream: bytes) -> dict[str, list[str]]:
    """The levels of a table's categorical columns, which `decode_table` gives as their plain values."""
    try:
        marks = {field.name: field.metadata or {} for field in pa.ipc.open_stream(stream).schema}
        return {name: list(map(str, json.loads(m[b"levels"]))) for name, m in marks.items() if b"levels" in m}
    except (pa.ArrowException, OSError, ValueError, TypeError, RecursionError) as error:
        raise InvalidInput("The table is not an Arrow IPC stream whose `levels` are JSON lists.") from error


class _Arriving:
    """The pieces of one stream, as a file for Arrow to read."""

    closed = False

    def __init__(self, first: TablePiece, others: Iterator[TablePiece]) -> None:
        self._unread, self._others = memoryview(first.data), others

    def read(self, size: int) -> bytes:
        parts = []
        while size > len(self._unread):
            parts.append(self._unread)
            size -= len(self._unread)
            self._unread = memoryview(next(self._others).data)
        parts.append(self._unread[:size])
        self._unread = self._unread[size:]
        return b"".join(parts)


def _stream(table: Table, with_levels: bool) -> Iterator[Any]:
    levels = _levels(table.index) if isinstance(table, pd.DataFrame) else []
    heads: list[tuple[object, Any, bool]]
    heads = [("" if level.name is None else level.name, level.dtype, True) for level in levels]
    labels, metadata = [_array(level, level.name) for level in levels], None
    if isinstance(table, pd.DataFrame) and _travels_as_matrix(table):
        heads += [(name, dtype, False) for name, dtype in table.dtypes.items()]
        batches, metadata = _turned(table.to_numpy(), labels), {"rows": str(len(table))}
    else:
        columns = list(table.items())
        heads += [(name, getattr(column, "dtype", None), False) for name, column in columns]
        batches = iter([[*labels, *(_array(column, name) for name, column in columns)]])
    first = next(batches)
    fields = [_field(array, *head, with_levels) for array, head in zip(first, heads, strict=True)]
    schema = pa.schema(fields, metadata)
    yield schema.serialize()
    for arrays in chain([first], batches):
        yield pa.RecordBatch.from_arrays(arrays, schema=schema).serialize()
    yield _END_OF_STREAM


def _levels(index: "pd.Index[Any]") -> "list[pd.Index[Any]]":
    if index.name is None and isinstance(index, pd.RangeIndex) and index.equals(pd.RangeIndex(len(index))):
        return []
    return [index.get_level_values(level) for level in range(index.nlevels)]


def _travels_as_matrix(frame: pd.DataFrame) -> bool:
    if frame.shape[1] < _MATRIX_COLUMNS:
        return False
    dtype, *others = set(frame.dtypes)
    return not others and _is_plain(dtype) and dtype not in (np.bool_, np.float16)


def _turned(values: np.ndarray, labels: list[pa.Array]) -> Iterator[list[pa.Array]]:
    """A matrix lies row by row, so it is turned into columns a block at a time and not copied whole."""
    # Not a power of two, whose strides collide in the processor's cache and make turning four times slower.
    step = 500 * max(1, 4000 // values.shape[1])
    for start in range(0, max(1, len(values)), step):
        block = values[start : start + step]
        cells, rows = pa.array(block.ravel("F")), len(block)
        yield [
            *(level.slice(start, rows) for level in labels),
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


def _array(column: Any, name: object) -> pa.Array:
    """Numbers, flags, text and lists keep their type. Anything else, or a mixture, becomes text."""
    if isinstance(column, pa.Array):
        return column
    # NumPy and Arrow probe for attributes, which makes a Series hash its whole index.
    cells = getattr(column, "array", column)
    if _is_plain(column.dtype):
        return pa.array(np.asarray(cells))
    cells = np.asarray(cells) if column.dtype == object else cells
    try:
        array = pa.array(cells, from_pandas=True)
        array = array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
        array = array.dictionary_decode() if pa.types.is_dictionary(array.type) else array
        if _is_number(array.type) or _is_text(array.type) or pa.types.is_list(array.type):
            return array
    except (pa.ArrowException, OverflowError, TypeError, UnicodeError):
        pass
    texts = [
        None if missing else str(c).removesuffix(".0") if isinstance(c, float) else str(c)
        for c, missing in zip(np.asarray(cells, object).tolist(), pd.isna(cells), strict=True)
    ]
    try:
        return pa.array(texts, pa.large_string())
    except UnicodeError as error:
        raise InvalidInput(f"The column {name!r} cannot be sent: it is not valid Unicode.") from error


def _split(schema: pa.Schema) -> tuple[list[int], list[int]]:
    """The positions of the index's fields, and of the others."""
    in_index = [at for at, field in enumerate(schema) if b"index" in (field.metadata or ())]
    return in_index, sorted(set(range(len(schema))).difference(in_index))


def _frame(table: pa.Table) -> pd.DataFrame:
    labels, body = map(table.select, _split(table.schema))
    columns = map(_values, body.columns, body.schema)
    frame = pd.DataFrame(dict(enumerate(columns)), _index(labels), copy=False)
    frame.columns = pd.Index(body.column_names)
    return frame


def _matrix(schema: pa.Schema, batches: Iterable[pa.RecordBatch], rows: int) -> pd.DataFrame:
    in_index, in_body = _split(schema)
    values, start = np.empty((rows, len(in_body)), schema.field(in_body[0]).type.to_pandas_dtype()), 0
    labels = [schema.empty_table().select(in_index)] if not rows else []
    for batch in filter(len, batches):
        tensor = batch.select(in_body).to_tensor(null_to_nan=values.dtype.kind == "f", row_major=False)
        values[start : start + len(batch)] = tensor.to_numpy()
        start += len(batch)
        # Taken as a copy, or the index would keep the whole stream in memory.
        labels.append(pa.table(batch.select(in_index).take(np.arange(len(batch)))))
    names = [schema.field(at).name for at in in_body]
    return pd.DataFrame(values, _index(pa.concat_tables(labels)), names, copy=False)


def _index(labels: pa.Table) -> "pd.Index[Any] | None":
    levels = [
        pd.Index(_values(column, field), name=field.name or None, tupleize_cols=False)
        for column, field in zip(labels.columns, labels.schema, strict=True)
    ]
    return pd.MultiIndex.from_arrays(levels) if len(levels) > 1 else next(iter(levels), None)


def _values(column: pa.ChunkedArray, field: pa.Field) -> Any:
    if _is_text(column.type):
        return _TEXT.__from_arrow__(column)
    if pa.types.is_list(column.type):
        return np.fromiter(_lists(column.combine_chunks()), object, len(column))
    if not _is_number(column.type):
        return column.to_pandas().array
    if _is_masked(field) or (column.null_count and not pa.types.is_floating(column.type)):
        return pd.array(np.empty(0, column.type.to_pandas_dtype())).dtype.__from_arrow__(column)  # type: ignore[attr-defined]
    return np.array(column)


def _lists(column: pa.ListArray) -> Iterable[Any]:
    """Sets share most of their genes, so each distinct text becomes a Python string only once."""
    if not _is_text(column.type.value_type) or column.null_count or column.values.null_count:
        return column.to_pylist()
    coded, bounds = column.values.dictionary_encode(), column.offsets.to_numpy().tolist()
    items = coded.dictionary.to_numpy(zero_copy_only=False)[coded.indices.to_numpy()].tolist()
    return map(items.__getitem__, map(slice, bounds, bounds[1:]))


def _is_matrix(table: pa.Table) -> bool:
    body = table.select(_split(table.schema)[1])
    types = set(body.schema.types)
    if body.num_columns < _MATRIX_COLUMNS or len(types) > 1 or any(map(_is_masked, body.schema)):
        return False
    kind = types.pop()
    whole = pa.types.is_integer(kind) and not any(column.null_count for column in body.columns)
    return whole or kind in (pa.float64(), pa.float32())


def _is_masked(field: pa.Field) -> bool:
    return b"masked" in (field.metadata or ())


def _is_number(kind: pa.DataType) -> bool:
    return pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_boolean(kind)


def _is_text(kind: pa.DataType) -> bool:
    return pa.types.is_string(kind) or pa.types.is_large_string(kind)
