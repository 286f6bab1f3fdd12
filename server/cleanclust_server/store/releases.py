"""Immutable, numbered versions of datasets and annotation."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from cleanclust.errors import NotApplicable
from cleanclust.notes import Note

from .blobs import is_plainly_new
from .database import Cursor, Database, insert, insert_values, now
from .owners import add_owner, owner_of_next_version
from .parts import encode_parts, write_parts
from .records import Stored, noted_table, notes_to_json, record_fields, to_json

_COLUMNS = (
    "number, family, name, taxon, version, source, checksum, parameters, summary, notes, created, created_by"
)


@dataclass(frozen=True, kw_only=True)
class Release(Stored):
    number: int
    family: str
    name: str
    taxon: int
    version: int
    source: str
    checksum: str
    former_name: str = ""
    parents: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        return f"release-{self.number}"

    @property
    def label(self) -> str:
        return f"{self.name}@{self.version}"


@dataclass(kw_only=True)
class NewRelease:
    """What an import or ingest hands back to be stored.

    `tables` are stored whole, and clients can read them. `relations` are rows for the SQL tables of those
    names, less their `release` column. These two and `summary` are the content: where it equals the newest
    release's, no new one is made. `taxon` is 0 for a release that spans species. `amends` is the release that
    this one was built on as the newest: it is refused if another has come since, whose changes it would drop.
    """

    family: str
    name: str
    taxon: int
    source: str
    tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    relations: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    summary: Mapping[str, Any] = field(default_factory=dict)
    notes: Sequence[Note] = ()
    amends: Release | None = None
    # The ids of the datasets that it was made from. It is deleted with them.
    parents: Sequence[str] = ()


class PendingRelease:
    """A new release, encoded outside the transaction that stores it."""

    def __init__(self, new: NewRelease, parameters: Mapping[str, Any]) -> None:
        self.new = new
        self.parameters = parameters
        self.inputs = new.parents
        self._content = encode_parts(new.tables)
        self.parts = self._content + encode_parts({"noted": noted_table(new.notes)})
        self._hashed_relations = b"".join(
            name.encode() + pd.util.hash_pandas_object(rows, index=False).to_numpy().tobytes()
            for name, rows in new.relations.items()
        )
        self.size = sum(part.blob.data.size for part in self.parts)

    @cached_property
    def checksum(self) -> str:
        digest = hashlib.sha256(to_json([self.new.taxon, self.new.summary, *self.new.parents]).encode())
        for part in self._content:
            digest.update(" ".join([part.name, *(blob.checksum for blob in part.blobs)]).encode())
        digest.update(self._hashed_relations)
        return digest.hexdigest()

    def write(self, cursor: Cursor, user: str) -> str:
        """Store it, unless the newest release has the same content. Returns the id of the one that stands."""
        new = self.new
        # A dataset's name is its own, whatever the species; annotation has one series for each species.
        series = "FROM releases WHERE family = $1 AND name = $2 AND (taxon = $3 OR family = 'dataset')"
        key = [new.family, new.name, new.taxon]
        sql = f"SELECT number, checksum {series} AND NOT deleted ORDER BY number DESC LIMIT 1"
        newest = cursor.execute(sql, key).fetchone()
        may_repeat = not any(is_plainly_new(cursor, part.blob) for part in self._content)
        if newest and may_repeat and newest[1] == self.checksum:
            return f"release-{newest[0]}"
        owner = owner_of_next_version(cursor, new.family, new.name, new.taxon, user)
        if new.amends and not (newest and newest[0] == new.amends.number):
            raise NotApplicable(f"{new.name} changed while this job ran. Nothing was stored: run it again.")
        [(version,)] = cursor.execute(f"SELECT coalesce(max(version), 0) + 1 {series}", key).fetchall()
        [(number,)] = cursor.execute("SELECT coalesce(max(number), 0) + 1 FROM releases").fetchall()
        for name, rows in new.relations.items():
            insert(cursor, name, rows.assign(release=number))
        counts = {name: _count_rows(cursor, name, number) for name in new.relations}
        write_parts(cursor, f"release-{number}", self.parts)
        described = [to_json(self.parameters), to_json(new.summary), notes_to_json(new.notes), now(), user]
        row = [number, *key, version, new.source, self.checksum, *described]
        insert_values(
            cursor,
            f"releases ({_COLUMNS}, relations, parents)",
            [*row, json.dumps(counts), list(new.parents)],
        )
        add_owner(cursor, f"release-{number}", owner)
        return f"release-{number}"


def _count_rows(cursor: Cursor, relation: str, number: int) -> int:
    """What the store check compares. DuckDB's own block checksums cover the values."""
    [(count,)] = cursor.execute(f"SELECT count(*) FROM {relation} WHERE release = ?", [number]).fetchall()
    return count


def all_releases(database: Database) -> list[Release]:
    """Every release that was not deleted, oldest first."""
    rows = database.rows(
        f"SELECT {_COLUMNS}, former_name, parents FROM releases WHERE NOT deleted ORDER BY number"
    )
    return [
        Release(
            number=number,
            family=family,
            name=name,
            taxon=taxon,
            version=version,
            source=source,
            checksum=checksum,
            former_name=former_name,
            parents=tuple(parents),
            **record_fields(*rest),
        )
        for number, family, name, taxon, version, source, checksum, *rest, former_name, parents in rows
    ]


def current(releases: Iterable[Release]) -> list[Release]:
    """The newest version of each name and species. A dataset's name is its own, whatever the species."""
    series = {(one.family, one.name, one.family == "dataset" or one.taxon): one for one in releases}
    return sorted(series.values(), key=lambda one: one.number)


def read_relation(database: Database, release: Release, relation: str) -> pd.DataFrame:
    """A release's rows in one SQL table, in the order that they were given."""
    with database.read() as cursor:
        sql = f"SELECT * EXCLUDE (release) FROM {relation} WHERE release = {release.number:d}"
        return cursor.sql(sql).to_arrow_table().to_pandas()


def delete_release(cursor: Cursor, release: Release) -> None:
    """Its row keeps the name and the version, and nothing that describes the content."""
    sql = "SELECT json_keys(relations) FROM releases WHERE number = ?"
    for relation in cursor.execute(sql, [release.number]).fetchall()[0][0]:
        cursor.execute(f"DELETE FROM {relation} WHERE release = ?", [release.number])
    cursor.execute("DELETE FROM parts WHERE owner = ?", [release.id])
    cursor.execute(
        "UPDATE releases SET deleted = true, source = '', checksum = '', parameters = '{}', summary = '{}', "
        "notes = '[]' WHERE number = ?",
        [release.number],
    )
