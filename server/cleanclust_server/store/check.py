"""Reads all that is stored and compares it with its checksums, beside other work.

No lock or cursor is held from one short read to the next. So a finding counts only if its release or
result is still stored at the end.
"""

import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

import duckdb
import numpy as np
import pyarrow as pa

from .blobs import PIECE
from .database import Database

PIECES_PER_READ = 16_384
_RECORDS = """
    WITH records AS (
        SELECT 'release-' || number AS id, name || '@' || version AS label, []::VARCHAR[] AS inputs, created
        FROM releases WHERE NOT deleted
        UNION ALL SELECT id, id, inputs, created FROM results
    ), sound AS (
        SELECT id FROM blobs WHERE checksum NOT IN (SELECT unnest(?::VARCHAR[]))
    ), damaged AS (
        SELECT owner AS id, min(name) AS part FROM parts
        WHERE blob NOT IN (FROM sound) OR (labels IS NOT NULL AND labels NOT IN (FROM sound)) GROUP BY owner
    ), orphans AS (
        SELECT id FROM (SELECT id, unnest(inputs) AS input FROM records)
        WHERE input NOT IN (SELECT id FROM records)
    )
    SELECT id, label, CASE
        WHEN id NOT IN (SELECT owner FROM parts) THEN 'its tables are missing'
        WHEN part IS NOT NULL THEN 'the table ' || part || ' does not match its checksum'
        WHEN id IN (FROM orphans) THEN 'an input is missing'
    END
    FROM records LEFT JOIN damaged USING (id) ORDER BY created
"""


class _Head(NamedTuple):
    id: int
    checksum: str
    size: int


def check_store(database: Database, pause: Callable[[], None] = lambda: None) -> tuple[int, list[str]]:
    """How many releases and results there are, and their problems. `pause` may raise between reads."""
    try:
        heads = [_Head(*row) for row in database.rows("SELECT id, checksum, size FROM blobs ORDER BY id")]
        suspects = [head for batch in _batches(heads) for head in _mismatched(database, batch, pause)]
        # An unreadable block fails its whole batch, and a blob may have been deleted and stored again.
        damaged = [head.checksum for head in suspects if _mismatched(database, [head], pause)]
        incomplete = dict(_incomplete_releases(database, pause))
        records = database.rows(_RECORDS, damaged)
    except (duckdb.IOException, duckdb.DataError):
        return 0, ["The lists of what is stored cannot be read"]
    findings = [(label, problem or incomplete.get(id)) for id, label, problem in records]
    return len(records), [f"{label}: {problem}" for label, problem in findings if problem]


def _batches(heads: list[_Head]) -> Iterator[list[_Head]]:
    """Neighbours that one read takes together. A larger blob comes alone."""
    batch: list[_Head] = []
    size = 0
    for head in heads:
        if batch and size + head.size > PIECES_PER_READ * PIECE:
            yield batch
            batch, size = [], 0
        batch.append(head)
        size += head.size
    if batch:
        yield batch


def _mismatched(database: Database, batch: list[_Head], pause: Callable[[], None]) -> list[_Head]:
    digests = {head.id: hashlib.sha256() for head in batch}
    with suppress(duckdb.Error, OSError, pa.ArrowException):
        for first in range(0, -(-max(head.size for head in batch) // PIECE), PIECES_PER_READ):
            pause()
            with database.read() as cursor:
                rows = cursor.sql(
                    f"FROM blob_pieces WHERE blob BETWEEN {batch[0].id:d} AND {batch[-1].id:d} "
                    f"AND piece BETWEEN {first:d} AND {first + PIECES_PER_READ - 1:d}"
                ).to_arrow_table()
            for blob, content in _contents(rows):
                if blob in digests:
                    digests[blob].update(content)
    return [head for head in batch if digests[head.id].hexdigest() != head.checksum]


def _contents(rows: pa.Table) -> Iterator[tuple[int, memoryview]]:
    """Each blob among these pieces, with their bytes in order."""
    if not len(rows):
        return
    order = np.lexsort([rows["piece"].to_numpy(), rows["blob"].to_numpy()])
    values = rows["data"].cast(pa.large_binary()).take(order).combine_chunks()
    _, offsets, content = values.buffers()
    blobs, starts = np.unique(rows["blob"].to_numpy()[order], return_index=True)
    bounds = np.frombuffer(offsets, np.int64)[[*starts, len(rows)]]
    for blob, start, stop in zip(blobs.tolist(), bounds, bounds[1:], strict=False):
        yield blob, memoryview(content)[start:stop]


def _incomplete_releases(database: Database, pause: Callable[[], None]) -> Iterator[tuple[str, str]]:
    for number, relations in database.rows("SELECT number, relations FROM releases WHERE NOT deleted"):
        for relation, count in json.loads(relations).items():
            pause()
            try:
                # Hashing makes DuckDB read, and so verify, every block.
                sql = f"SELECT count(*), max(hash(r)) FROM {relation} r WHERE release = ?"
                if database.rows(sql, number)[0][0] != count:
                    yield f"release-{number}", f"rows of {relation} are missing"
            except duckdb.Error:
                yield f"release-{number}", "it cannot be read"
