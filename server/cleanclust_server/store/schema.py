"""The store's format version, and the migrations that lead to it."""

import os
import runpy
from pathlib import Path

import duckdb

from cleanclust.errors import NotApplicable
from cleanclust.store_files import beside

from .database import Cursor, Database, move_into_place, open_file, scratch_folder, set_aside_log

# The folder named N holds the scripts that take a store from format N - 1 to N, in the order of their
# names: SQL, or Python with a function `migrate(cursor)`.
MIGRATIONS = Path(__file__).parent / "migrations"
NOT_A_STORE = "That file is not a cleanclust store, or it is damaged. Name another file, or restore a backup."
READ_ONLY = (
    "The store's file is read-only. Make it writable, or copy it, with its .wal file if there is one, "
    "to a folder that can be written, and open the copy."
)
NO_ROOM_TO_MIGRATE = (
    "The store has an older format, and its disk has no room for the copy that is taken before a migration. "
    "Free some space, or move the store, with its .wal file if there is one, to another disk."
)


def newest_format() -> int:
    return max(int(folder.name) for folder in MIGRATIONS.iterdir() if folder.name.isdigit())


def former_copies(path: Path) -> list[Path]:
    """The copies that were taken before migrations."""
    copies = (beside(path, f"format{version}") for version in range(1, newest_format()))
    return [copy for copy in copies if copy.exists()]


def open_database(path: Path, *, copy_first: bool = True) -> Database:
    """Open a store in the newest format, creating or migrating it as needed."""
    if not path.exists() or not path.stat().st_size:
        _create(path)
    if not os.access(path, os.W_OK):
        raise NotApplicable(READ_ONLY)
    version = read_format(path)
    database = Database(path)
    try:
        if version < newest_format():
            if copy_first:
                with database.copy([database.scratch], NO_ROOM_TO_MIGRATE) as copy:
                    move_into_place(copy, beside(path, f"format{version}"))
            with database.write() as cursor:
                _migrate(cursor, version)
    except BaseException:
        database.close()
        raise
    return database


def read_format(path: Path) -> int:
    """The format of an existing store. The file is opened read-only, so a refused one stays untouched."""
    try:
        with open_file(path, read_only=True) as connection:
            [(version,)] = connection.execute("SELECT version FROM store_format").fetchall()
    except duckdb.Error as error:
        if "Could not set lock" in str(error):
            raise NotApplicable(
                "Another program has the store open in DuckDB. Close it there first."
            ) from error
        if "newer version" in str(error):
            raise NotApplicable("The store was written by a newer DuckDB. Upgrade cleanclust.") from error
        raise NotApplicable(NOT_A_STORE) from error
    if version > newest_format():
        raise NotApplicable(
            f"The store has format {version}, and this cleanclust reads up to {newest_format()}. "
            "Upgrade cleanclust; the store was not changed."
        )
    return version


def _create(path: Path) -> None:
    """Build the store aside and move it into place, so that a kill never leaves half of one."""
    scratch_folder(path).mkdir(mode=0o700, exist_ok=True)
    draft = scratch_folder(path) / "new-store"
    for leftover in (draft, beside(draft, "wal")):
        leftover.unlink(missing_ok=True)
    set_aside_log(path)
    with duckdb.connect(draft) as connection:
        connection.begin()
        _migrate(connection, 0)
        connection.commit()
    draft.chmod(0o600)
    move_into_place(draft, path)


def _migrate(cursor: Cursor, version: int) -> None:
    for step in range(version + 1, newest_format() + 1):
        for script in sorted((MIGRATIONS / str(step)).glob("*.*")):
            if script.suffix == ".sql":
                cursor.execute(script.read_text(encoding="utf-8"))
            elif script.suffix == ".py":
                runpy.run_path(str(script))["migrate"](cursor)
    cursor.execute("DELETE FROM store_format")
    cursor.execute("INSERT INTO store_format VALUES (?)", [newest_format()])
