"""Makes a store of a backup."""

import shutil
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from cleanclust.errors import InvalidInput, NotApplicable, examples
from cleanclust.store_files import beside

from .check import check_store
from .database import move_into_place, scratch_folder, set_aside_log
from .jobs import cancel_unfinished
from .schema import open_database


def restore(backup: str, target: Path) -> int:
    """Check a copy of the backup, then move it into place. Returns the number of releases and results."""
    if target.exists():
        raise InvalidInput(f"{target.name} exists, and a restore never overwrites. Give --store a new name.")
    if not Path(backup).is_file() or not Path(backup).stat().st_size:
        raise InvalidInput(f"The backup {Path(backup).name} is missing or empty.")
    scratch_folder(target).mkdir(mode=0o700, exist_ok=True)
    with TemporaryDirectory(dir=scratch_folder(target)) as folder:
        draft = Path(shutil.copyfile(backup, Path(folder, "restored")))
        if (log := beside(Path(backup), "wal")).exists():  # A crashed store's last commits are only there.
            shutil.copyfile(log, beside(draft, "wal"))
        try:
            with closing(open_database(draft, copy_first=False)) as database:
                checked, problems = check_store(database)
                with database.write() as cursor:
                    cancel_unfinished(
                        cursor, "The job had not ended when the backup was taken. Run it again."
                    )
                database.rows("CHECKPOINT")  # Only the file is moved, and not its log.
        except duckdb.Error:
            problems = ["it cannot be read to its end"]
        if problems:
            raise NotApplicable(f"The backup is damaged, and was not restored: {examples(problems)}.")
        set_aside_log(target)
        move_into_place(draft, target)
    return checked
