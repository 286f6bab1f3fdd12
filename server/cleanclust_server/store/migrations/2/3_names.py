"""Gives each name its normal form. Where that is taken, as `brca` is for `brca `, it becomes `brca-2`."""

from itertools import chain, count

from cleanclust_server.store.database import Cursor
from cleanclust_server.store.names import LAB_COLLECTIONS, normal_name


def migrate(cursor: Cursor) -> None:
    for (family,) in cursor.execute("SELECT DISTINCT family FROM releases").fetchall():
        names = cursor.execute("SELECT name FROM releases WHERE family = ? ORDER BY number", [family])
        reserved = LAB_COLLECTIONS if family == "sets" else ()
        for old, new in _renamings(names.fetchall(), *reserved).items():
            cursor.execute(
                "UPDATE releases SET name = ?, former_name = ? WHERE family = ? AND name = ?",
                [new, "" if new == normal_name(old) else old, family, old],
            )
    names = cursor.execute("SELECT name FROM tokens ORDER BY created")
    for old, new in _renamings(names.fetchall()).items():
        cursor.execute("UPDATE tokens SET name = ? WHERE name = ?", [new, old])
        for table in ("releases", "results", "jobs"):
            cursor.execute(f"UPDATE {table} SET created_by = ? WHERE created_by = ?", [new, old])


def _renamings(rows: list[tuple[str]], *reserved: str) -> dict[str, str]:
    taken = {name for (name,) in rows}.union(reserved)
    renamed = {}
    for (old,) in dict.fromkeys(rows):
        if (normal := normal_name(old)) != old:
            choices = chain([normal], (f"{normal[:96]}-{number}" for number in count(2)))
            renamed[old] = next(name for name in choices if name not in taken)
            taken.add(renamed[old])
    return renamed
