"""Stores of every format open, whole, and migrations are safe."""

import shutil
from contextlib import closing

import duckdb
import pytest

import cleanclust
from cleanclust_server.store import schema
from cleanclust_server.store.check import check_store
from cleanclust_server.store.restore import restore
from tests import small_lab
from tests.servers import run_cli, run_python
from tests.store.contents import SAMPLES, contents, expected, unpack

NEWEST = schema.newest_format()


@pytest.fixture
def next_migration(tmp_path, monkeypatch):
    """The script of a format that does not exist yet."""
    monkeypatch.setattr(schema, "MIGRATIONS", shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations"))
    (schema.MIGRATIONS / str(NEWEST + 1)).mkdir()
    return schema.MIGRATIONS / str(NEWEST + 1) / "change.sql"


@pytest.mark.parametrize("version", [int(path.stem[6:]) for path in SAMPLES.glob("format*.xz")])
def test_a_store_of_each_format_opens_whole(new_store, version):
    unpack(version, new_store)
    with cleanclust.connect(new_store) as lab:
        assert lab.check() == []
        assert contents(lab) == expected(version)["contents"]


def test_a_migration_takes_a_copy_first(new_store, next_migration):
    unpack(1, new_store)
    next_migration.write_text("ALTER TABLE tokens ADD COLUMN expires VARCHAR;")
    schema.open_database(new_store).close()
    assert schema.read_format(new_store) == NEWEST + 1
    assert schema.read_format(new_store.with_name("lab.duckdb.format1")) == 1


def test_a_failed_migration_changes_nothing(new_store, next_migration):
    unpack(1, new_store)
    next_migration.write_text("DELETE FROM blob_pieces; SELECT * FROM no_such_table;")
    with pytest.raises(duckdb.Error):
        schema.open_database(new_store)
    shutil.rmtree(next_migration.parent)
    database = schema.open_database(new_store)
    checked, problems = check_store(database)
    database.close()
    assert (checked > 0, problems) == (True, [])


@pytest.mark.parametrize("last_step", ["_migrate", "open_database"])
def test_a_crash_before_or_after_a_migrations_commit_loses_nothing(new_store, last_step):
    crash = f"""
import os, pathlib, sys
from cleanclust_server.store import schema
step = schema.{last_step}
schema.{last_step} = lambda *arguments: (step(*arguments), os._exit(0))
schema.open_database(pathlib.Path(sys.argv[1]))
"""
    run_python(crash, unpack(1, new_store))
    assert schema.read_format(new_store) == (1 if last_step == "_migrate" else NEWEST)
    with closing(schema.open_database(new_store)) as database:
        assert check_store(database) == (len(expected(1)["contents"]["records"]), [])
        assert database.rows("SELECT name FROM releases WHERE number = 12") == [("brca-2",)]


def test_a_backup_of_format_1_restores_with_its_names_people_and_deletions(new_store, tmp_path):
    backup = unpack(1, tmp_path / "backup")
    assert b"1961-07-23" in backup.read_bytes()
    run_cli("restore", backup, "--store", new_store)
    assert schema.read_format(backup) == 1
    with cleanclust.connect(new_store) as lab:
        assert b"1961-07-23" not in lab.backup(tmp_path / "later").read_bytes()
        assert [lab.dataset(name).id for name in ("brca", "brca-2")] == ["release-11", "release-12"]
        for former in ("brca ", "brca @1"):
            with pytest.raises(cleanclust.InvalidInput, match="now called 'brca-2'"):
                lab.delete(former, confirm=True)
        with pytest.raises(cleanclust.InvalidInput, match="now called 'brca-2'"):
            lab.import_dataset("brca ", small_lab.expression(), species="human")
        with cleanclust.connect(new_store, token=lab.renew_token("ana")) as ana:
            assert ana.delete("brca-2", confirm=True) == ["brca-2@1"]
        with (
            cleanclust.connect(new_store, token=lab.renew_token("ben")) as namesake,
            pytest.raises(cleanclust.PermissionDenied, match="an earlier token named ben"),
        ):
            namesake.delete(lab.results("sweep")["id"][0], confirm=True)


def test_restoring_a_crashed_store_keeps_the_commits_in_its_log(new_store, tmp_path):
    crash = """
import os, pathlib, sys
from cleanclust_server.store.store import Store
store = Store(pathlib.Path(sys.argv[1]))
store.tokens.create("last", "reader")
os._exit(0)
"""
    run_python(crash, tmp_path / "crashed")
    restore(str(tmp_path / "crashed"), new_store)
    with closing(schema.open_database(new_store)) as database:
        assert database.rows("SELECT name FROM tokens") == [("last",)]


def test_a_migration_makes_nobodys_collection_the_labs(new_store):
    with duckdb.connect(unpack(1, new_store)) as store:
        [(number,)] = store.execute("SELECT number FROM releases WHERE name = 'kegg'").fetchall()
        store.execute("UPDATE releases SET name = 'kegg ' WHERE number = ?", [number])
    with closing(schema.open_database(new_store)) as database:
        assert database.rows("SELECT name FROM releases WHERE number = ?", number) == [("kegg-2",)]


def test_a_store_of_a_newer_format_is_refused_untouched(new_store):
    unpack(1, new_store)
    with duckdb.connect(new_store) as store:
        store.execute("UPDATE store_format SET version = ?", [NEWEST + 1])
    before = new_store.read_bytes()
    with pytest.raises(cleanclust.NotApplicable, match="Upgrade cleanclust"):
        cleanclust.connect(new_store)
    assert new_store.read_bytes() == before
