"""The open DuckDB file: cursors, transactions, and copies of the whole."""

import hashlib
import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence, Sized
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from cleanclust.errors import LimitExceeded, Unavailable
from cleanclust.store_files import beside, file_identity
from cleanclust.system import flush, growth_uncached

Cursor = duckdb.DuckDBPyConnection

DISK_FULL = (
    "The server's disk is full, so nothing was stored. Free some space there, or delete what is not needed "
    "and run `cleanclust compact`. `cleanclust backup` to another disk works even now."
)
NO_ROOM_TO_COMPACT = (
    "The server's disk is full: compacting needs room for the live data beside the store. Delete more, or "
    "run `cleanclust backup` to another disk, stop the server, remove the store, and `cleanclust restore` it."
)
NO_ROOM_TO_BACK_UP = (
    "The server's disk is full, and its folder for temporary files has no room for the live data either. "
    "Start the server with TMPDIR set to a folder on a disk that has."
)
# Kept free so that a failed job can still be recorded, and a deletion carried out.
DISK_RESERVE = 32 << 20
_OUT_OF_SPACE = ("No space left", "quota exceeded", "File too large", "not enough space")


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def scratch_folder(store: Path) -> Path:
    """The private folder beside a store for uploads, downloads and copies in the making."""
    return beside(store, "scratch")


def temporary_folders() -> list[Path]:
    """The system's folder for temporary files, if it has one that can be written."""
    with suppress(FileNotFoundError):
        return [Path(tempfile.gettempdir()).resolve()]
    return []


def quoted(path: Path) -> str:
    return "'" + str(path).replace("'", "''") + "'"


def insert(cursor: Cursor, table: str, rows: Any) -> None:
    """Append a DataFrame or an Arrow table, matching columns by name."""
    cursor.register("incoming", rows if isinstance(rows, pa.Table) else pa.table(rows.reset_index(drop=True)))
    cursor.execute(f"INSERT INTO {table} BY NAME SELECT * FROM incoming")
    cursor.unregister("incoming")


def insert_values(cursor: Cursor, target: str, *rows: Sequence[object]) -> None:
    """Append a few rows to a table, or to `table (columns)`. For a few, this is quicker than `insert`."""
    values = ", ".join(f"({marks(row)})" for row in rows)
    cursor.execute(f"INSERT INTO {target} VALUES {values}", [value for row in rows for value in row])


def marks(values: Sized) -> str:
    return ", ".join("?" * len(values))


def copy_database(cursor: Cursor, target: Path) -> None:
    """Write a consistent copy of the cursor's database to a new file in a folder that `open_file` allows."""
    alias = f"copy_{os.urandom(4).hex()}"
    [(source,)] = cursor.execute("SELECT current_database()").fetchall()
    source = source.replace('"', '""')
    # A log would need the data's room a second time, and a copy that was cut short is thrown away.
    cursor.execute(f"ATTACH {quoted(target)} AS {alias} (TYPE duckdb, RECOVERY_MODE no_wal_writes)")
    try:
        cursor.execute(f'COPY FROM DATABASE "{source}" TO {alias}')
        cursor.execute(f"CHECKPOINT {alias}")
    finally:
        cursor.execute(f"DETACH DATABASE IF EXISTS {alias}")


def open_file(path: Path, *, read_only: bool = False) -> Cursor:
    scratch = scratch_folder(path)
    scratch.mkdir(mode=0o700, exist_ok=True)
    connection = duckdb.connect(
        f"duckdb:{path}",  # Without the prefix, DuckDB picks a reader by the file's suffix.
        read_only=read_only,
        config={
            "autoinstall_known_extensions": False,
            # Replaying a log that makes a JSON column needs that extension, which is built in.
            "autoload_known_extensions": True,
            # Each thread holds a row group of 126 MB as it writes a blob. With less, it spills them to disk.
            "memory_limit": "320MB",
            "threads": 2,
            "temp_directory": str(scratch / "spill"),
        },
    )
    allowed = ", ".join(map(quoted, [scratch, *temporary_folders()]))
    connection.execute(f"SET allowed_directories = [{allowed}]")
    connection.execute("SET autoload_known_extensions = false")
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
        self._copy_prefix = f"cleanclust-{hashlib.sha256(bytes(path.resolve())).hexdigest()[:16]}-"
        for folder in temporary_folders():
            for left_by_a_kill in folder.glob(f"{self._copy_prefix}*"):
                shutil.rmtree(left_by_a_kill, ignore_errors=True)

    @contextmanager
    def read(self) -> Iterator[Cursor]:
        with self._gate:
            if self._disabled and not self._open_cursors and self.in_place():
                self._close()
                self._open()
            cursor = self._connection.cursor()
            self._open_cursors += 1
        try:
            with cursor:
                yield cursor
        except duckdb.Error as error:
            # A failed checkpoint disables the connection. The log still holds every commit.
            self._disabled |= isinstance(error, duckdb.FatalException)
            if any(cause in str(error) for cause in _OUT_OF_SPACE):
                raise LimitExceeded(DISK_FULL, "disk_full") from error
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

    def uncached(self) -> AbstractContextManager[None]:
        """For a large write of what stays in memory anyway. Call it with other writers kept out."""
        return growth_uncached(self._file.fileno()) if self._file else nullcontext()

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
            raise LimitExceeded(DISK_FULL, "disk_full")

    def require_space_in_file(self, size: int) -> None:
        """`require_space` for what goes into the store, where it first fills the room that deletions left."""
        try:
            self.require_space(size)
        except LimitExceeded:
            self.rows("CHECKPOINT")
            [(unused,)] = self.rows(
                "SELECT free_blocks * block_size FROM pragma_database_size() "
                "WHERE database_name = current_database()"
            )
            self.require_space(max(0, size - unused))

    def size(self) -> int:
        with suppress(FileNotFoundError):
            return self.path.stat().st_size + beside(self.path, "wal").stat().st_size
        return self.path.stat().st_size

    @contextmanager
    def copy(self, folders: list[Path], no_room: str) -> Iterator[Path]:
        """A consistent copy of the live data, in the first folder with room, removed when the block ends."""
        [(least,)] = self.rows("SELECT coalesce(sum(size), 0) FROM blobs")
        for parent in folders:
            if shutil.disk_usage(parent).free <= least:
                continue
            with tempfile.TemporaryDirectory(
                prefix=self._copy_prefix, dir=parent, ignore_cleanup_errors=True
            ) as folder:
                try:
                    with self.read() as cursor:
                        copy_database(cursor, Path(folder, "copy"))
                except LimitExceeded:
                    continue
                yield Path(folder, "copy")
                return
        raise LimitExceeded(no_room)

    def backup(self) -> AbstractContextManager[Path]:
        return self.copy([self.scratch, *temporary_folders()], NO_ROOM_TO_BACK_UP)

    def compact(self) -> None:
        """Replace the file with a copy, which holds no free blocks and no deleted rows."""
        with self._writer:
            try:
                self.rows("CHECKPOINT")  # The old file's log must not be replayed on the new one.
            except LimitExceeded as error:
                raise LimitExceeded(NO_ROOM_TO_COMPACT) from error
            with self.copy([self.scratch], NO_ROOM_TO_COMPACT) as copy, self._gate:
                self._gate.wait_for(lambda: not self._open_cursors)
                self._close()  # Windows cannot replace an open file.
                try:
                    move_into_place(copy, self.path)
                finally:
                    self._open()

    def close(self) -> None:
        with self._writer:
            self._close()

    def _open(self) -> None:
        self._connection = open_file(self.path)
        # Open for as long as the connection, because closing any descriptor would give up DuckDB's lock.
        self._file = self.path.open("rb") if sys.platform == "linux" else None
        self._identity = file_identity(self.path)
        self._disabled = False

    def _close(self) -> None:
        self._connection.close()
        if self._file:
            self._file.close()
