"""People's names for results. A label stands for one result, and belongs to whoever gave it."""

from typing import NamedTuple

from .database import Cursor, Database

LATEST = "latest"
LABELLED_RESULTS = """
    results LEFT JOIN (SELECT result AS id, list(label ORDER BY label) AS labels FROM labels GROUP BY id)
    USING (id)
"""


class Label(NamedTuple):
    result: str
    account: str


def find_label(database: Database, label: str) -> Label | None:
    rows = database.rows("SELECT result, account FROM labels WHERE label = ?", label)
    return next(map(Label._make, rows), None)


def set_label(cursor: Cursor, label: str, target: Label | None) -> None:
    """With no `target`, remove it."""
    cursor.execute("DELETE FROM labels WHERE label = ?", [label])
    if target:
        cursor.execute("INSERT INTO labels VALUES (?, ?, ?)", [label, *target])
