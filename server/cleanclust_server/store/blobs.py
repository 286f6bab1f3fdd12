"""Byte strings of any size, stored once for each content."""

import hashlib
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from .database import Cursor, insert, insert_values, marks

# DuckDB streams short values straight to disk; large ones it holds in memory, several times, until commit.
PIECE = 1024
# DuckDB writes batches of its own row group's size side by side.
ROW_GROUP = 122_880
_LARGE = 16 << 20
_COMPARED_BYTES = 1 << 19


class Blob:
    """Bytes and their checksum. That of a large one is taken in a thread, while it is being written."""

    def __init__(self, buffer: object) -> None:
        self.data: NDArray[np.uint8] = np.frombuffer(buffer, np.uint8)  # type: ignore[call-overload]
        self._checksum: Future[str] | str = (
            ThreadPoolExecutor(1).submit(_sha256, self.data) if self.is_large else _sha256(self.data)
        )

    @property
    def is_large(self) -> bool:
        return self.data.size >= _LARGE

    @property
    def checksum(self) -> str:
        return self._checksum if isinstance(self._checksum, str) else self._checksum.result()


def is_plainly_new(cursor: Cursor, blob: Blob) -> bool:
    """Whether a large blob begins like no stored one, so that its write need not wait for its checksum."""
    if not blob.is_large:
        return False
    start = blob.data[:_COMPARED_BYTES].tobytes()
    alike = cursor.execute("SELECT id FROM blobs WHERE size = ?", [blob.data.size]).fetchall()
    return all(read_span(cursor, id, 0, len(start)) != start for (id,) in alike)


def write_blobs(cursor: Cursor, blobs: list[Blob]) -> dict[str, int]:
    """Store those that are new, and return the id of each by its checksum."""
    sizes = [blob.data.size for blob in blobs]  # Two of one size may equal each other.
    new = [blob for blob in blobs if sizes.count(blob.data.size) == 1 and is_plainly_new(cursor, blob)]
    others = {blob.checksum: blob for blob in blobs if blob not in new}
    sql = f"SELECT checksum, id FROM blobs WHERE checksum IN ({marks(others)})"
    ids: dict[str, int] = dict(cursor.execute(sql, list(others)).fetchall())
    if new := new + [blob for checksum, blob in others.items() if checksum not in ids]:
        [(last,)] = cursor.execute("SELECT coalesce(max(id), 0) FROM blobs").fetchall()
        numbered = list(enumerate(new, last + 1))
        # In one statement: after a second, DuckDB would write the last row group to its log as well.
        rows = pa.concat_tables(_pieces(id, blob.data) for id, blob in numbered)
        insert(cursor, "blob_pieces", pa.Table.from_batches(rows.to_batches(ROW_GROUP), rows.schema))
        insert_values(cursor, "blobs", *((id, blob.checksum, blob.data.size) for id, blob in numbered))
        ids |= {blob.checksum: id for id, blob in numbered}
    return ids


def read_blob(cursor: Cursor, blob: int) -> NDArray[np.uint8]:
    [(size,)] = cursor.execute("SELECT size FROM blobs WHERE id = ?", [blob]).fetchall()
    data = np.empty(size, np.uint8)
    filled = 0
    rows = cursor.sql(f"SELECT piece, data FROM blob_pieces WHERE blob = {blob:d}")
    # ORDER BY would hold a second copy. Pieces come in long runs, each of which is copied to its place.
    for batch in rows.to_arrow_reader(2048):
        pieces, values = batch["piece"].to_numpy(), batch["data"].cast(pa.large_binary())
        offsets = np.frombuffer(values.buffers()[1], np.int64)[values.offset :]
        content = np.frombuffer(values.buffers()[2], np.uint8)
        for first, stop in pairwise([0, *np.flatnonzero(np.diff(pieces) != 1) + 1, len(pieces)]):
            run = content[offsets[first] : offsets[stop]]
            data[pieces[first] * PIECE :][: run.size] = run
            filled += run.size
    if filled != size:
        raise OSError(f"blob {blob} is incomplete")
    return data


def read_span(cursor: Cursor, blob: int, start: int, size: int) -> bytes:
    """A few of a blob's bytes."""
    pieces = f"piece BETWEEN {start // PIECE:d} AND {(start + size - 1) // PIECE:d}"
    found = cursor.execute(
        f"SELECT piece, data FROM blob_pieces WHERE blob = {blob:d} AND {pieces}"
    ).fetchall()
    return b"".join(data for _, data in sorted(found))[start % PIECE :][:size]


def delete_unused_blobs(cursor: Cursor) -> None:
    used = "SELECT blob FROM parts UNION SELECT labels FROM parts WHERE labels IS NOT NULL"
    cursor.execute(f"DELETE FROM blobs WHERE id NOT IN ({used})")
    cursor.execute("DELETE FROM blob_pieces WHERE blob NOT IN (SELECT id FROM blobs)")


def _sha256(data: NDArray[np.uint8]) -> str:
    return hashlib.sha256(data.data).hexdigest()


def _pieces(blob: int, data: NDArray[np.uint8]) -> pa.Table:
    offsets = np.append(np.arange(0, data.size, PIECE), data.size)
    count = len(offsets) - 1
    values = pa.Array.from_buffers(
        pa.large_binary(), count, [None, pa.py_buffer(offsets), pa.py_buffer(data)]
    )
    return pa.table({"blob": np.full(count, blob), "piece": np.arange(count), "data": values})
