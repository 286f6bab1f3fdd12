"""The named tables of releases and results: DataFrames in, equal DataFrames out."""

import json
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from cleanclust.errors import NotFound

from .blobs import Blob, read_blob, read_span, write_blobs
from .database import Cursor, Database, insert_values

MATRIX_COLUMNS = 16


@dataclass(frozen=True)
class Part:
    """A table, encoded before the write begins so that other writers need not wait for that."""

    name: str
    blob: Blob
    labels: Blob | None = None

    @property
    def blobs(self) -> list[Blob]:
        return [self.blob, self.labels] if self.labels else [self.blob]

    def frame(self) -> pd.DataFrame:
        return _decode(*(blob.data for blob in self.blobs))


def encode_parts(tables: Mapping[str, pd.DataFrame]) -> list[Part]:
    return [_encode(name, frame) for name, frame in tables.items()]


def write_parts(cursor: Cursor, owner: str, parts: list[Part]) -> None:
    ids = write_blobs(cursor, [blob for part in parts for blob in part.blobs])
    rows = [
        (owner, position, part.name, ids[part.blob.checksum], part.labels and ids[part.labels.checksum])
        for position, part in enumerate(parts)
    ]
    insert_values(cursor, "parts", *rows)


def part_names(database: Database, owner: str) -> list[str]:
    if rows := database.rows("SELECT name FROM parts WHERE owner = ? ORDER BY position", owner):
        return [name for (name,) in rows]
    raise NotFound(f"Nothing with the id {owner[:80]!r} is stored; it may have been deleted.")


def read_part(database: Database, owner: str, name: str) -> pd.DataFrame:
    with database.read() as cursor:
        cursor.begin()  # One snapshot, whatever is deleted meanwhile.
        sql = "SELECT blob, labels FROM parts WHERE owner = ? AND name = ?"
        if found := cursor.execute(sql, [owner, name]).fetchone():
            return _decode(*(read_blob(cursor, blob) for blob in found if blob is not None))
    raise NotFound(f"{owner} has no table {name[:80]!r}. It has: {', '.join(part_names(database, owner))}.")


def read_rows(
    database: Database, owner: str, name: str, rows: list[int], width: int
) -> NDArray[np.float64] | None:
    """Some rows of a matrix of doubles, without reading the rest. None where the table is no matrix."""
    with database.read() as cursor:
        cursor.begin()
        sql = "SELECT blob FROM parts WHERE owner = ? AND name = ? AND labels IS NOT NULL"
        if not (found := cursor.execute(sql, [owner, name]).fetchone()):
            return None
        spans = [read_span(cursor, found[0], 8 * width * row, 8 * width) for row in rows]
    return np.frombuffer(bytearray().join(spans)).reshape(len(rows), width)


def part_checksum(database: Database, owner: str, name: str) -> str | None:
    sql = "SELECT checksum FROM parts JOIN blobs ON blob = id WHERE owner = ? AND name = ?"
    return next((checksum for (checksum,) in database.rows(sql, owner, name)), None)


def _decode(data: NDArray[np.uint8], of_labels: NDArray[np.uint8] | None = None) -> pd.DataFrame:
    if of_labels is None:
        return pa.ipc.open_stream(data).read_all().to_pandas(use_threads=False)
    labels = pa.ipc.open_stream(of_labels).read_all()
    head = json.loads(labels.schema.metadata[b"matrix"])
    index = labels.to_pandas().index
    values = data.view(head["dtype"]).reshape(len(index), len(head["columns"]))
    return pd.DataFrame(values, index=index, columns=head["columns"], copy=False)


def _encode(name: str, frame: pd.DataFrame) -> Part:
    dtypes = set(frame.dtypes)
    if frame.shape[1] >= MATRIX_COLUMNS and dtypes in ({np.dtype(t)} for t in ("f8", "f4", "i8", "i4", "i2")):
        values = np.ascontiguousarray(frame.to_numpy())
        labels = pa.Table.from_pandas(frame.iloc[:, :0], preserve_index=True)
        head = json.dumps({"dtype": values.dtype.str, "columns": frame.columns.tolist()})
        labels = labels.replace_schema_metadata({**labels.schema.metadata, "matrix": head})
        return Part(name, Blob(values.reshape(-1)), _arrow_blob(labels))
    return Part(name, _arrow_blob(pa.Table.from_pandas(frame, nthreads=1)))


def _arrow_blob(table: pa.Table) -> Blob:
    # Left out so that equal content has one checksum under every version of pandas and Arrow.
    layout = json.loads(table.schema.metadata[b"pandas"]) | {"creator": {}, "pandas_version": "3"}
    table = table.replace_schema_metadata({**table.schema.metadata, b"pandas": json.dumps(layout)})
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table.combine_chunks())
    return Blob(sink.getvalue())
