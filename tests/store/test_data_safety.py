"""Backups, deletion, damage, a full disk, and SIGKILL at random moments."""

import random
import resource
import threading
from contextlib import suppress
from itertools import count

import duckdb
import numpy as np
import pandas as pd
import psutil
import pytest

import cleanclust
from cleanclust.jobs import upload
from cleanclust.store_files import ServerCard
from cleanclust.v1.dataset_pb2 import ImportDatasetRequest
from cleanclust.v1.record_pb2 import ReadTableRequest
from cleanclust_server.store.cache import Cache
from tests import small_lab
from tests.servers import run_cli, serving


def test_a_restored_backup_equals_the_store(new_lab, tmp_path):
    tree = small_lab.fill(new_lab)
    new_lab.clean(tree, sets=["small"], permutations=20)
    new_lab.survival(new_lab.subtypes("small", count=100, k=2), time="time", event="event")
    token = new_lab.create_token("ana")
    unfinished = small_lab.endless_job(new_lab)
    backup = new_lab.backup(tmp_path / "backup")
    unfinished.cancel()
    with pytest.raises(cleanclust.InvalidInput, match="never overwrites"):
        new_lab.backup(backup)

    run_cli("restore", backup, "--store", tmp_path / "restored.duckdb")
    assert "never overwrites" in run_cli("restore", backup, "--store", backup, check=False).stderr
    with cleanclust.connect(tmp_path / "restored.duckdb", token=token) as restored:
        pd.testing.assert_frame_equal(restored.releases(), new_lab.releases())
        pd.testing.assert_frame_equal(restored.results(), new_lab.results())
        pd.testing.assert_frame_equal(restored.gene_sets("small"), new_lab.gene_sets("small"))
        small_lab.same_tables(restored.dataset("small"), new_lab.dataset("small"))
        for id in new_lab.results()["id"]:
            small_lab.same_tables(restored.result(id), new_lab.result(id))
        assert restored.job(unfinished.id).state == "cancelled"


def test_damage_is_found_and_not_restored(new_store, tmp_path):
    table = small_lab.expression(genes=4000)
    with cleanclust.connect(new_store) as lab:
        lab.import_dataset("small", table, species="human")
        assert lab.check() == []
    data = bytearray(new_store.read_bytes())
    data[data.index(table.to_numpy()[2000, :2].tobytes())] ^= 1
    new_store.write_bytes(data)
    assert "small@1" in run_cli("check", "--store", new_store, check=False).stderr
    assert "damaged" in run_cli("restore", new_store, "--store", tmp_path / "restored", check=False).stderr
    new_store.write_bytes(data[:300_000])
    assert "damaged" in run_cli("restore", new_store, "--store", tmp_path / "restored", check=False).stderr
    assert not (tmp_path / "restored").exists()


def test_an_upload_that_a_crash_cut_off_is_not_imported(new_store, tmp_path):
    small_lab.expression().to_csv(tmp_path / "table.csv")
    with cleanclust.connect(new_store) as lab:
        file = upload(lab._connection, tmp_path / "table.csv", "expression")
    stored = new_store.with_name("lab.duckdb.scratch") / "uploads" / file.id
    stored.write_text("".join(stored.read_text().splitlines(keepends=True)[:100]))
    with cleanclust.connect(new_store) as lab, pytest.raises(cleanclust.NotFound, match="damaged"):
        lab._run(ImportDatasetRequest, {}, name="cut", expression=file, species="human")


def test_deleting_names_the_dependents_and_space_comes_back(new_lab):
    kept = small_lab.fill(new_lab)
    new_lab.import_dataset("large", small_lab.expression(genes=2000, samples=1000), species="human")
    tree = new_lab.cluster("large", top=100)
    with pytest.raises(cleanclust.NotApplicable, match=f"large@1.*{tree.id}.*confirm=True"):
        new_lab.delete("large")
    assert new_lab.delete("large", confirm=True) == ["large@1", tree.id]
    with pytest.raises(cleanclust.NotFound):
        new_lab.result(tree.id)
    with pytest.raises(cleanclust.NotFound):
        tree.read("noted")
    assert new_lab.compact() > 10e6
    assert new_lab.check() == []
    small_lab.same_tables(new_lab.cluster("small", reuse=False), kept)
    # A version's number never names other content.
    assert new_lab.import_dataset("large", small_lab.expression(), species="human").label == "large@2"


def test_large_matrices_are_stored_once_for_each_content_and_read_back(new_store):
    first = small_lab.expression(genes=11_000, samples=200)
    other_start, other_end = first.copy(), first.copy()
    other_start.iloc[0, 0] = other_end.iloc[-1, -1] = 0.5
    tables = {"first": first, "again": first, "start": other_start, "end": other_end}
    with cleanclust.connect(new_store) as lab:
        for name in [*tables, "first"]:
            assert lab.import_dataset(name, tables[name], species="human").version == 1
        assert np.array_equal(lab.dataset("first").expression, first)
        unused = lab.import_dataset("deleted", first, species="human")
        lab.delete("deleted", confirm=True)
        with pytest.raises(cleanclust.NotFound):
            unused.read("expression")
    with cleanclust.connect(new_store) as lab:
        assert lab.check() == []
        for name, table in tables.items():
            assert np.array_equal(lab.dataset(name).expression, table)
    with duckdb.connect(new_store, read_only=True) as file:
        assert file.execute("SELECT count(*) FROM blobs WHERE size > 16 << 20").fetchall() == [(3,)]


def test_asking_for_a_release_before_it_exists_does_not_hide_its_tables(new_lab):
    with pytest.raises(cleanclust.NotFound):
        new_lab._connection.tables(ReadTableRequest(id="release-1", table="expression"))
    assert new_lab.import_dataset("small", small_lab.expression(), species="human").id == "release-1"
    amended = new_lab.add_clinical("small", small_lab.clinical())
    assert np.array_equal(amended.expression, small_lab.expression())


def test_a_table_that_was_loading_while_it_was_deleted_is_not_kept():
    cache, key = Cache(1 << 20), ("table", "release-1", "clinical")
    assert cache.get(key, lambda: cache.forget(["release-1"]) or "patients") == "patients"
    assert cache.get(key, lambda: "gone") == "gone"


@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="needs Linux's limits on a process's files")
def test_a_write_that_finds_no_room_fails_its_job_and_harms_nothing(new_store, new_lab):
    tree = small_lab.fill(new_lab)
    server = psutil.Process(ServerCard.read(new_store).pid)
    server.rlimit(resource.RLIMIT_FSIZE, (6_000_000, resource.RLIM_INFINITY))
    stored = []
    with pytest.raises(cleanclust.LimitExceeded, match="disk is full"):
        for seed in range(10):
            stored.append(
                new_lab.import_dataset("large", small_lab.expression(seed, 2000, 200), species="human")
            )
    server.rlimit(resource.RLIMIT_FSIZE, (100_000, resource.RLIM_INFINITY))
    with pytest.raises(cleanclust.LimitExceeded, match="disk is full"):
        new_lab.compact()
    small_lab.same_tables(new_lab.result(tree.id), tree)
    server.rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    assert new_lab.check() == []
    assert new_lab.import_dataset("large", small_lab.expression(), species="human").version == len(stored) + 1


def write_until_killed(lab, numbers, acknowledged):
    """Imports, ingests and analyses, each of whose content follows from its name."""
    with suppress(cleanclust.Unavailable, cleanclust.TimedOut):
        for n in numbers:
            job = lab.import_dataset(f"d{n}", small_lab.expression(n, 1500), species="human", wait=False)
            acknowledged.append(job.result(timeout=1))
            job = lab.import_sets(f"c{n}", small_lab.gene_sets(n), species="human", wait=False)
            acknowledged.append(job.result(timeout=1))
            acknowledged.append(lab.cluster(f"d{n}", top=200, wait=False).result(timeout=1))


@pytest.mark.parametrize("kills", [4, pytest.param(50, marks=pytest.mark.slow)])
def test_sigkill_at_random_moments_loses_nothing(new_store, kills, monkeypatch):
    monkeypatch.setattr("cleanclust.connection.PATIENCE_SECONDS", 0)
    moments, numbers, acknowledged, token = random.Random(0), count(), [], None
    for _ in range(kills):
        with serving(new_store) as served:
            token = token or served.token
            with cleanclust.connect(served.address, token=token) as lab:
                threading.Timer(moments.uniform(0.2, 2.5), served.process.kill).start()
                while served.process.poll() is None:
                    write_until_killed(lab, numbers, acknowledged)

    with cleanclust.connect(new_store) as lab:
        small_lab.until(lambda: lab.jobs(active=True).empty)
        assert lab.check() == []
        names, results = set(lab.releases()["name"]), set(lab.results()["id"])
        assert acknowledged
        assert {getattr(record, "name", record.id) for record in acknowledged} <= names | results
        for name in names:
            if name.startswith("d"):
                assert np.array_equal(lab.dataset(name).expression, small_lab.expression(int(name[1:]), 1500))
            else:
                members = lab.gene_sets(name).groupby("set_id")["gene_id"].agg(set).to_dict()
                assert members == {
                    key: set(genes) for key, genes in small_lab.gene_sets(int(name[1:])).items()
                }
        assert all(lab.result(id).linkage.shape == (199, 4) for id in results)
        assert not list(new_store.with_name("lab.duckdb.scratch").glob("upload-*"))
