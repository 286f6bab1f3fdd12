"""The open DuckDB file: cursors, transactions, and copies of the whole."""

import os
import shutil
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from cleanclust.errors import LimitExceeded, Unavailable
from cleanclust.store_files import beside, file_identity
from cleanclust.system import flush

Cursor = duckdb.DuckDBPyConnection

DISK_FULL = "The server's disk is full, so nothing was stored. Free some space there, then try again."
# Kept free so that a failed job can still be recorded, and a deletion carried out.
DISK_RESERVE = 32 << 20


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def scratch_folder(store: Path) -> Path:
    """The private folder beside a store for uploads, downloads and copies in the making."""
    return beside(store, "scratch")


def quoted(path: Path) -> str:
    return "'" + str(path).replace("'", "''") + "'"


def insert(cursor: Cursor, table: str, rows: Any) -> None:
    """Append a DataFrame or an Arrow table, matching columns by name."""
    cursor.register("incoming", rows if isinstance(rows, pa.Table) else pa.table(rows.reset_index(drop=True)))
    cursor.execute(f"INSERT INTO {table} BY NAME SELECT * FROM incoming")
    cursor.unregister("incoming")


def copy_database(cursor: Cursor, target: Path) -> None:
    """Write a consistent copy of the cursor's database to a new file in the scratch folder."""
    alias = f"copy_{os.urandom(4).hex()}"
    [(source,)] = cursor.execute("SELECT current_database()").fetchall()
    source = source.replace('"', '""')
    cursor.execute(f"ATTACH {quoted(target)} AS {alias} (TYPE duckdb)")
    try:
        cursor.execute(f'COPY FROM DATABASE "{source}" TO {alias}')
        cursor.execute(f"CHECKPOINT {alias}")
    finally:
        cursor.execute(f"DETACH {alias}")


def open_file(path: Path, *, read_only: bool = False) -> Cursor:
    scratch = scratch_folder(path)
    scratch.mkdir(mode=0o700, exist_ok=True)
    connection = duckdb.connect(
        f"duckdb:{path}",  # Without the prefix, DuckDB picks a reader by the file's suffix.
        read_only=read_only,
        config={
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "memory_limit": "256MB",
            "threads": 2,
            "temp_directory": str(scratch / "spill"),
        },
    )
    connection.execute(f"SET allowed_directories = [{quoted(scratch)}]")
    connection.execute("SET enable_external_access = false")
    return connection


def move_into_place(draft: Path, target: Path) -> None:
    """Rename, so that even after a power cut the target is the old file or the whole new one."""
    flush(draft)
    draft.replace(target)
    flush(target.parent)


def set_aside_log(store: Path) -> None:
    """A log with no store must not be replayed on a new one, but may belong to a store that was moved."""
    with suppress(FileNotFoundError):
        beside(store, "wal").replace(beside(store, "wal.orphaned"))


class Database:
    """Any number of readers, and one writer at a time, from any thread."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.scratch = scratch_folder(path)
        self._writer = threading.RLock()
        self._gate = threading.Condition()
        self._open_cursors = 0
        self._open()

    @contextmanager
    def read(self) -> Iterator[Cursor]:
        with self._gate:
            if self._disabled and not self._open_cursors and self.in_place():
                self._connection.close()
                self._open()
            cursor = self._connection.cursor()
            self._open_cursors += 1
        try:
            with cursor:
                yield cursor
        except duckdb.Error as error:
            # A failed checkpoint disables the connection. The log still holds every commit.
            self._disabled |= isinstance(error, duckdb.FatalException)
            if any(cause in str(error) for cause in ("No space left", "quota exceeded", "File too large")):
                raise LimitExceeded(DISK_FULL) from error
            raise
        finally:
            with self._gate:
                self._open_cursors -= 1
                self._gate.notify_all()

    @contextmanager
    def write(self) -> Iterator[Cursor]:
        """One transaction: all of it is on disk when the block ends, or none of it."""
        with self._writer, self.read() as cursor:
            cursor.begin()
            yield cursor
            if not self.in_place():
                raise Unavailable(
                    "The store's file was moved or deleted, so nothing was stored. Connect again."
                )
            cursor.commit()

    def in_place(self) -> bool:
        """Whether the path still leads to the file that is open."""
        with self._gate:
            return file_identity(self.path) == self._identity

    def no_writes(self) -> AbstractContextManager[bool]:
        """Keep other threads from writing, so that what was read stays true."""
        return self._writer

    def rows(self, sql: str, *parameters: object) -> list[tuple[Any, ...]]:
        with self.read() as cursor:
            return cursor.execute(sql, parameters).fetchall()

    def require_space(self, size: int) -> None:
        if shutil.disk_usage(self.path.parent).free < size + DISK_RESERVE:
            raise LimitExceeded(DISK_FULL)

    def size(self) -> int:
        with suppress(FileNotFoundError):
            return self.path.stat().st_size + beside(self.path, "wal").stat().st_size
        return self.path.stat().st_size

    @contextmanager
    def copy(self) -> Iterator[Path]:
        """A consistent copy of the store, removed when the block ends."""
        self.require_space(self.size())
        target = self.scratch / f"copy-{os.urandom(8).hex()}"
        try:
            with self.read() as cursor:
                copy_database(cursor, target)
            yield target
        finally:
            target.unlink(missing_ok=True)

    def compact(self) -> None:
        """Replace the file with a copy, which holds no free blocks."""
        with self._writer:
            self.require_space(self.size())
            self.rows("CHECKPOINT")  # The old file's log must not be replayed on the new one.
            with self.copy() as copy, self._gate:
                self._gate.wait_for(lambda: not self._open_cursors)
                self._connection.close()
                move_into_place(copy, self.path)
                self._open()

    def close(self) -> None:
        with self._writer:
            self._connection.close()

    def _open(self) -> None:
        self._connection = open_file(self.path)
        self._identity = file_identity(self.path)
        self._disabled = False
