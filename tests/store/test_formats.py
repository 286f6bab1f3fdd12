"""Stores of every format open, whole, and migrations are safe."""

import shutil

import duckdb
import pytest

import cleanclust
from cleanclust_server.store import schema
from cleanclust_server.store.store import Store
from tests.store.contents import contents, expected, unpack

NEWEST = schema.newest_format()


@pytest.fixture
def next_migration(tmp_path, monkeypatch):
    """The script of a format that does not exist yet."""
    monkeypatch.setattr(schema, "MIGRATIONS", shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations"))
    (schema.MIGRATIONS / str(NEWEST + 1)).mkdir()
    return schema.MIGRATIONS / str(NEWEST + 1) / "change.sql"


@pytest.mark.parametrize("version", range(1, NEWEST + 1))
def test_a_store_of_each_format_opens_whole(new_store, version):
    unpack(version, new_store)
    with cleanclust.connect(new_store) as lab:
        assert lab.check() == []
        assert contents(lab) == expected(version)["contents"]


def test_a_migration_takes_a_copy_first(new_store, next_migration):
    unpack(NEWEST, new_store)
    next_migration.write_text("ALTER TABLE tokens ADD COLUMN expires VARCHAR;")
    schema.open_database(new_store).close()
    assert schema.read_format(new_store) == NEWEST + 1
    copy = new_store.with_name(f"lab.duckdb.format{NEWEST}")
    assert schema.read_format(copy) == NEWEST


def test_a_failed_migration_changes_nothing(new_store, next_migration):
    unpack(NEWEST, new_store)
    next_migration.write_text("DELETE FROM blob_pieces; SELECT * FROM no_such_table;")
    with pytest.raises(duckdb.Error):
        schema.open_database(new_store)
    shutil.rmtree(next_migration.parent)
    store = Store(new_store)
    checked, problems = store.check()
    store.close()
    assert (checked > 0, problems) == (True, [])


def test_a_store_of_a_newer_format_is_refused_untouched(new_store):
    unpack(NEWEST, new_store)
    with duckdb.connect(new_store) as store:
        store.execute("UPDATE store_format SET version = version + 1")
    before = new_store.read_bytes()
    with pytest.raises(cleanclust.NotApplicable, match="Upgrade cleanclust"):
        cleanclust.connect(new_store)
    assert new_store.read_bytes() == before
