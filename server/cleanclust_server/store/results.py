"""Immutable results of analyses, with their provenance."""

import json
import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import pandas as pd

from cleanclust.errors import NotFound
from cleanclust.notes import Note
from cleanclust.version import __version__

from .database import Cursor, Database, insert_values, marks, now
from .facts import Facts, write_facts
from .labels import LABELLED_RESULTS
from .owners import add_owner
from .parts import encode_parts, write_parts
from .records import Stored, noted_table, notes_to_json, record_fields, to_json

_COLUMNS = "id, kind, inputs, roles, software, parameters, summary, notes, created, created_by"
_ASKERS = "SELECT id, account FROM owners UNION ALL SELECT id, created_by FROM results"
_SEARCHED = "concat_ws(' ', id, labels, inputs, json_extract(parameters, '$.*'), summary ->> 'group_names')"


@dataclass(frozen=True, kw_only=True)
class Result(Stored):
    """`inputs` has the id of every release and result behind it, and `roles` the direct ones."""

    id: str
    kind: str
    inputs: list[str]
    roles: dict[str, list[str]]
    software: str
    labels: list[str]


@dataclass(kw_only=True)
class NewResult:
    """What an analysis hands back to be stored: named tables, single values for JSON, and notes.

    One that is a `copy_of` another keeps that one's kind and parameters.
    """

    tables: Mapping[str, pd.DataFrame]
    summary: Mapping[str, Any] = field(default_factory=dict)
    notes: Sequence[Note] = ()
    copy_of: Result | None = None


@dataclass(frozen=True)
class Provenance:
    """Two results with the same `key` are the same answer."""

    kind: str
    parameters: Mapping[str, Any]
    inputs: list[str]
    roles: Mapping[str, list[str]]
    key: str


class PendingResult:
    """A new result, encoded outside the transaction that stores it."""

    def __init__(self, new: NewResult, provenance: Provenance, facts: Iterable[Facts]) -> None:
        self.new = new
        self.provenance = provenance
        self.inputs = provenance.inputs
        self.facts = list(facts)
        self.parts = encode_parts({**new.tables, "noted": noted_table(new.notes)})
        self.size = sum(part.blob.data.size for part in self.parts)

    def write(self, cursor: Cursor, user: str) -> str:
        made = self.provenance
        id = f"{made.kind}-{secrets.token_hex(6)}"
        described = [to_json(made.parameters), to_json(self.new.summary), notes_to_json(self.new.notes)]
        row = [
            id,
            made.kind,
            made.inputs,
            to_json(made.roles),
            __version__,
            *described,
            now(),
            user,
            made.key,
        ]
        insert_values(cursor, f"results ({_COLUMNS}, provenance_key)", row)
        write_parts(cursor, id, self.parts)
        write_facts(cursor, id, self.facts)
        add_owner(cursor, id, user, now())
        return id


def get_result(database: Database, id: str) -> Result:
    # Two plain queries take half as long as the join that a listing needs.
    labels = database.rows("SELECT label FROM labels WHERE result = ?", id)
    for row in database.rows(f"SELECT {_COLUMNS} FROM results WHERE id = ?", id):
        return _result(sorted(label for (label,) in labels), *row)
    raise NotFound(f"No result has the id or label {id[:80]!r}. List the stored ones with `results`.")


def all_stored(database: Database, ids: set[str]) -> bool:
    sql = f"SELECT count(*) FROM results WHERE id IN ({marks(ids)})"
    return not ids or database.rows(sql, *ids) == [(len(ids),)]


def find_result(database: Database, provenance_key: str) -> str | None:
    """The id of the first result with that provenance."""
    sql = "SELECT created, id FROM results WHERE provenance_key = ?"  # ORDER BY would double its time.
    return next((id for _, id in sorted(database.rows(sql, provenance_key))), None)


def latest_result(database: Database, account: str, kinds: Sequence[str]) -> str | None:
    """The id of the result of these kinds that an account asked for last."""
    sql = """
        SELECT id FROM results JOIN owners USING (id) WHERE account = ? AND list_contains(?::VARCHAR[], kind)
        ORDER BY coalesce(asked, created) DESC, created DESC LIMIT 1
    """
    return next((id for (id,) in database.rows(sql, account, list(kinds))), None)


@dataclass(frozen=True)
class ResultFilter:
    """What is not empty must hold. Each of `words` comes with the ids of the releases whose names have it."""

    kind: str = ""
    kinds: list[str] | None = None
    inputs: list[str] | None = None
    by: str = ""
    since: datetime | None = None
    until: datetime | None = None
    words: Mapping[str, list[str]] = field(default_factory=dict)
    newest_first: bool = False


def list_results(
    database: Database, wanted: ResultFilter, offset: int = 0, limit: int | None = None
) -> list[Result]:
    conditions: list[tuple[Any, ...]] = [
        ("kind = ?", wanted.kind or None),
        ("list_contains(?::VARCHAR[], kind)", wanted.kinds),
        ("list_has_any(inputs, ?::VARCHAR[])", wanted.inputs),
        (
            f"id IN (SELECT id FROM ({_ASKERS}) WHERE split_part(account, '/', 1) = ?)",
            wanted.by or None,
        ),
        ("created >= ?", wanted.since),
        ("created <= ?", wanted.until),
    ]
    for word, releases in wanted.words.items():
        conditions.append(
            (f"(contains(lower({_SEARCHED}), ?) OR list_has_any(inputs, ?::VARCHAR[]))", word, releases)
        )
    given = [condition for condition in conditions if condition[1] is not None]
    where = " AND ".join(condition[0] for condition in given) or "true"
    values = [value for condition in given for value in condition[1:]]
    order = "created DESC, id" if wanted.newest_first else "created, id"
    return _select(database, f"{where} ORDER BY {order} LIMIT ? OFFSET ?", *values, limit, offset)


def results_made_from(database: Database, ids: list[str]) -> list[Result]:
    return _select(database, "list_has_any(inputs, ?) ORDER BY created", ids)


def delete_results(cursor: Cursor, ids: list[str]) -> None:
    cursor.execute("DELETE FROM results WHERE id IN (SELECT unnest(?::VARCHAR[]))", [ids])
    cursor.execute("DELETE FROM labels WHERE result IN (SELECT unnest(?::VARCHAR[]))", [ids])
    cursor.execute("DELETE FROM parts WHERE owner IN (SELECT unnest(?::VARCHAR[]))", [ids])


def _select(database: Database, condition: str, *parameters: object) -> list[Result]:
    rows = database.rows(f"SELECT labels, {_COLUMNS} FROM {LABELLED_RESULTS} WHERE {condition}", *parameters)
    return [_result(*row) for row in rows]


def _result(
    labels: list[str] | None, id: str, kind: str, inputs: list[str], roles: str, software: str, *rest: Any
) -> Result:
    return Result(
        id=id,
        kind=kind,
        inputs=inputs,
        roles=json.loads(roles),
        software=software,
        labels=labels or [],
        **record_fields(*rest),
    )
