"""Immutable results of analyses, with their provenance."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from cleanclust.errors import NotFound
from cleanclust.notes import Note
from cleanclust.version import __version__

from .database import Cursor, Database, now
from .owners import add_owner
from .parts import encode_parts, write_parts
from .records import Record, noted_table, notes_to_json, record_fields, to_json

_COLUMNS = "id, kind, inputs, software, parameters, summary, notes, created, created_by"


@dataclass(frozen=True, kw_only=True)
class Result(Record):
    """`inputs` has the id of every release and result behind it, direct or not."""

    id: str
    kind: str
    inputs: list[str]
    software: str


@dataclass(kw_only=True)
class NewResult:
    """What an analysis hands back to be stored: named tables, single values for JSON, and notes."""

    tables: Mapping[str, pd.DataFrame]
    summary: Mapping[str, Any] = field(default_factory=dict)
    notes: Sequence[Note] = ()


@dataclass(frozen=True)
class Provenance:
    """Two results with the same `key` are the same answer."""

    kind: str
    parameters: Mapping[str, Any]
    inputs: list[str]
    key: str


class PendingResult:
    """A new result, encoded outside the transaction that stores it."""

    def __init__(self, new: NewResult, provenance: Provenance) -> None:
        self.new = new
        self.provenance = provenance
        self.parts = encode_parts({**new.tables, "noted": noted_table(new.notes)})
        self.size = sum(part.blob.data.size for part in self.parts)

    def write(self, cursor: Cursor, user: str) -> str:
        made = self.provenance
        stored = (
            "SELECT id FROM results UNION ALL SELECT 'release-' || number FROM releases WHERE NOT deleted"
        )
        if cursor.execute(f"SELECT unnest(?::VARCHAR[]) EXCEPT ({stored})", [made.inputs]).fetchall():
            raise NotFound("An input was deleted while the job ran, so its result was not stored.")
        id = f"{made.kind}-{secrets.token_hex(6)}"
        described = [to_json(made.parameters), to_json(self.new.summary), notes_to_json(self.new.notes)]
        cursor.execute(
            f"INSERT INTO results ({_COLUMNS}, provenance_key) VALUES ({', '.join('?' * 10)})",
            [id, made.kind, made.inputs, __version__, *described, now(), user, made.key],
        )
        write_parts(cursor, id, self.parts)
        add_owner(cursor, id, user)
        return id


def get_result(database: Database, id: str) -> Result:
    found = _select(database, "id = ?", id)
    if not found:
        raise NotFound(f"No result has the id {id[:80]!r}. List the stored ones with `results`.")
    return found[0]


def find_result(database: Database, provenance_key: str) -> str | None:
    """The id of the first result with that provenance."""
    sql = "SELECT id FROM results WHERE provenance_key = ? ORDER BY created LIMIT 1"
    return next((id for (id,) in database.rows(sql, provenance_key)), None)


def list_results(
    database: Database, kind: str = "", offset: int = 0, limit: int | None = None
) -> list[Result]:
    return _select(database, "$1 IN ('', kind) ORDER BY created, id LIMIT $2 OFFSET $3", kind, limit, offset)


def results_made_from(database: Database, ids: list[str]) -> list[Result]:
    return _select(database, "list_has_any(inputs, ?) ORDER BY created", ids)


def delete_results(cursor: Cursor, ids: list[str]) -> None:
    cursor.execute("DELETE FROM results WHERE id IN (SELECT unnest(?::VARCHAR[]))", [ids])
    cursor.execute("DELETE FROM parts WHERE owner IN (SELECT unnest(?::VARCHAR[]))", [ids])


def _select(database: Database, condition: str, *parameters: object) -> list[Result]:
    rows = database.rows(f"SELECT {_COLUMNS} FROM results WHERE {condition}", *parameters)
    return [
        Result(id=id, kind=kind, inputs=inputs, software=software, **record_fields(*rest))
        for id, kind, inputs, software, *rest in rows
    ]
