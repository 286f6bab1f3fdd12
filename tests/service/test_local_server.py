"""The server that `connect` starts for a store file."""

import json
import os
import shutil
import signal
import stat
import subprocess
import sys

import duckdb
import pandas as pd
import pytest

import cleanclust
from cleanclust.store_files import ServerCard
from tests import small_lab
from tests.servers import run_cli, run_python, servers_of, serving
from tests.small_lab import until

OPENER = """
import sys
from cleanclust.connection import Connection
from cleanclust.v1.admin_pb2 import CreateTokenRequest
print(flush=True), input()
Connection(sys.argv[1]).call(CreateTokenRequest(name=sys.argv[2]))
"""


@pytest.mark.parametrize("kill_first", [False, True])
def test_twenty_processes_open_one_new_store(new_store, kill_first):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    first, *others = everyone = [
        subprocess.Popen([sys.executable, "-c", OPENER, new_store, f"p{i}"], **pipes) for i in range(20)
    ]
    for process in everyone:
        process.stdout.readline()
    for process in everyone:
        process.stdin.write(b"\n")
        process.stdin.flush()
        if kill_first and process is first:
            until(lambda: servers_of(new_store))
            first.kill()
    for process in everyone:
        process.communicate()
    assert [process.returncode for process in others] == [0] * 19
    until(lambda: not servers_of(new_store), 30)
    with duckdb.connect(new_store, read_only=True) as store:
        assert store.execute("SELECT count(*) FROM tokens").fetchone() == (20 - kill_first,)


def test_the_store_is_whole_and_private_when_the_last_client_has_left(new_store, tmp_path):
    with cleanclust.connect(new_store) as lab:
        tree = small_lab.fill(lab)
        for path in tmp_path.iterdir():
            assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path.name
    shutil.copy(new_store, tmp_path / "copy.duckdb")
    with cleanclust.connect(tmp_path / "copy.duckdb") as copy:
        # The first result's connection is closed, and it is still read.
        small_lab.same_tables(tree, copy.result(tree.id))
    with pytest.raises(cleanclust.InvalidInput, match="closed"):
        lab.cluster("small")
    until(lambda: not servers_of(new_store), 30)


def test_a_job_outlives_its_client_and_then_the_server_exits(new_store):
    code = """
import os, sys, cleanclust
from tests import small_lab
lab = cleanclust.connect(sys.argv[1])
lab.import_dataset("small", small_lab.expression(), species="human")
print(lab.cluster("small", wait=False).id, flush=True)
os._exit(0)
"""
    job = run_python(code, new_store).stdout.strip()
    until(lambda: not servers_of(new_store))
    with duckdb.connect(new_store, read_only=True) as store:
        assert store.execute("SELECT state FROM jobs WHERE id = ?", [job]).fetchone() == ("done",)


def test_a_client_starts_another_server_when_its_own_was_killed(new_store, new_lab):
    new_lab.create_token("before")
    os.kill(ServerCard.read(new_store).pid, signal.SIGKILL)
    assert new_lab.tokens()["name"].tolist() == ["before"]


def test_a_store_held_on_another_host_is_refused_with_its_address(new_store):
    ServerCard("node7", 1, 1, "secret", "grpcs://node7:50051", "").write(new_store)
    with pytest.raises(cleanclust.Unavailable, match="Connect to grpcs://node7:50051"):
        cleanclust.connect(new_store)


def test_a_file_attaches_to_the_server_that_an_operator_runs(new_store):
    with serving(new_store) as served:
        with cleanclust.connect(new_store) as lab:
            assert lab.status()["role"] == "admin"
        assert ServerCard.read(new_store).pid == served.process.pid
        assert "Another server" in run_cli("serve", "--store", new_store, check=False).stderr
        # An operator who has lost the admin token makes another on the host.
        token = run_cli("token", "create", "second", "--role", "admin", "--store", new_store).stdout.strip()
        remote = {"CLEANCLUST_STORE": served.address, "CLEANCLUST_TOKEN": token}
        listed = json.loads(run_cli("token", "list", "--format", "json", env=remote).stdout)
        assert [token["name"] for token in listed] == ["admin", "second"]
        assert ServerCard.read(new_store).address == served.address


@pytest.mark.parametrize("name", ["table.tsv", "table.duckdb"])
def test_a_file_that_is_no_store_is_refused_untouched(tmp_path, name):
    (tmp_path / name).write_text("gene\ts1\n")
    with pytest.raises(cleanclust.NotApplicable, match="not a cleanclust store"):
        cleanclust.connect(tmp_path / name)
    assert (tmp_path / name).read_text() == "gene\ts1\n"


def test_a_command_that_is_refused_leaves_the_store_unopened(new_store):
    cleanclust.connect(new_store).close()
    log = new_store.with_name(f"{new_store.name}.log")
    log.unlink()
    assert run_cli("datasets", "--store", new_store, "--no-such-flag", check=False).returncode == 2
    until(lambda: not servers_of(new_store))
    assert log.read_text() == "", "the server that was started early went on"


def test_a_listing_loads_no_pandas(plain_store, lab):
    code = """
import sys
from cleanclust.cli import app, load_commands
load_commands()
app(["datasets", "--store", sys.argv[1]], standalone_mode=False)
print(*sys.modules)
"""
    printed = run_python(code, plain_store).stdout.split()
    assert printed[:2] == ["name", "version"]
    assert not {"numpy", "pandas"} & set(printed)


def test_a_copied_folder_is_a_store_of_its_own(tmp_path):
    (tmp_path / "a").mkdir()
    with cleanclust.connect(tmp_path / "a/lab.duckdb") as original:
        original.create_token("ana")
        shutil.copytree(tmp_path / "a", tmp_path / "b")
        with cleanclust.connect(tmp_path / "b/lab.duckdb") as copy:
            copy.revoke_token("ana")
        assert original.tokens()["revoked"].tolist() == [""]


@pytest.mark.parametrize("whole_folder", [False, True])
def test_no_write_goes_to_a_store_that_was_deleted(tmp_path, whole_folder):
    store = tmp_path / "folder/lab.duckdb"
    store.parent.mkdir()
    with cleanclust.connect(store) as lab:
        lab.create_token("old")
        shutil.rmtree(store.parent) if whole_folder else store.unlink()
        store.parent.mkdir(exist_ok=True)
        lab.create_token("new")
    with duckdb.connect(store, read_only=True) as reopened:
        assert reopened.execute("SELECT name FROM tokens").fetchall() == [("new",)]


def test_a_mistyped_store_is_not_backed_up_or_taken_for_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "no store" in run_cli("backup", "copy", "--store", "typo.duckdb", check=False).stderr
    with pytest.raises(cleanclust.InvalidInput, match="grpcs://localhost:50051"):
        cleanclust.connect("localhost:50051")
    assert not list(tmp_path.iterdir())


def test_tsv_output_runs_no_formula_and_json_is_exact(plain_store, lab):
    table = pd.DataFrame({"a": [-1.5e-7, 2.0], "b": [3.0, 4.0]}, index=["=1+1", "TP53"])
    lab.import_dataset("formulas", table, species="human")
    command = ["dataset", "formulas", "expression", "--store", plain_store]
    assert run_cli(*command).stdout.splitlines()[1] == "'=1+1\t-1.5e-07\t3.0"
    assert json.loads(run_cli(*command, "--format", "json").stdout)[0]["id"] == "=1+1"
