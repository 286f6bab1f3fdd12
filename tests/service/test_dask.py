"""A Dask cluster, and any number of threads, give the same results."""

import os
import signal
import subprocess
import sys
import time

import pytest
from distributed import Client, LocalCluster

import cleanclust
from tests import small_lab
from tests.servers import run_python, serving
from tests.small_lab import same_tables, until

CHAINS = {"method": "csimm", "sweeps": 10_000, "chains": 2}


def analyses(lab):
    tree = small_lab.fill(lab, "spread")
    return [
        lab.clean(tree, sets=["spread"], permutations=200),
        lab.sweep("spread", k=2, outcomes=[("time", "event")], counts=[100, "gmm"], permutations=100),
    ]


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture(scope="module")
def dask_lab(cluster, tmp_path_factory):
    store = tmp_path_factory.mktemp("dask") / "lab.duckdb"
    with (
        serving(store, "--scheduler", cluster.scheduler.address, "--workers", 3) as served,
        cleanclust.connect(served.address, token=served.token) as lab,
    ):
        yield lab


def tasks_run(cluster, function):
    def finished(dask_scheduler):
        prefixes = dask_scheduler.task_prefixes
        return sum(prefixes[name].state_counts["memory"] for name in prefixes if function in name)

    return cluster.run_on_scheduler(finished)


@pytest.mark.heavy
def test_dask_gives_the_results_of_threads_also_when_a_worker_is_killed(cluster, dask_lab, lab):
    for on_dask, on_threads in zip(analyses(dask_lab), analyses(lab), strict=True):
        on_dask.parameters.pop("clustering", None), on_threads.parameters.pop("clustering", None)
        on_dask.summary.pop("clustering", None), on_threads.summary.pop("clustering", None)
        same_tables(on_dask, on_threads)
    before, shared_before = tasks_run(cluster, "run_block"), tasks_run(cluster, "kept")
    assert before > 0

    job = dask_lab.cluster("spread", wait=False, **CHAINS)
    until(lambda: tasks_run(cluster, "run_block") > before + 4)
    # Several rounds of segments have run, on one copy of the data.
    assert tasks_run(cluster, "kept") == shared_before + 1
    os.kill(next(iter(cluster.run(os.getpid).values())), signal.SIGKILL)
    assert job.state == "running"
    same_tables(job.result(), lab.cluster("spread", **CHAINS))


@pytest.mark.parametrize("delay", [0, *(pytest.param(d / 7, marks=pytest.mark.slow) for d in range(1, 10))])
def test_a_killed_scheduler_ends_its_job_and_frees_the_memory(new_store, tmp_path, delay):
    dask = [sys.executable, "-m", "dask"]
    card = ["--scheduler-file", tmp_path / "scheduler.json"]
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    processes = [
        subprocess.Popen(command, stderr=subprocess.DEVNULL)
        for command in (
            [*dask, "scheduler", "--port", "0", *local, *card],
            [*dask, "worker", "--nthreads", "1", "--no-nanny", *local, *card],
        )
    ]
    try:
        with (
            Client(scheduler_file=str(card[1])) as cluster,
            serving(new_store, "--scheduler", cluster.scheduler.address) as served,
            cleanclust.connect(served.address, token=served.token) as lab,
        ):
            small_lab.fill(lab, "spread")
            job = lab.cluster("spread", wait=False, **CHAINS | {"sweeps": 100_000})
            until(lambda: tasks_run(cluster, "run_block") > 2)
            cluster.close()
            time.sleep(delay)
            processes[0].kill()
            with pytest.raises(cleanclust.NotApplicable, match="scheduler went away"):
                job.result(timeout=60)
            assert lab.status()["running_jobs"] == 0
            assert len(lab.cluster("spread", top=50).genes) == 50
    finally:
        for process in processes:
            process.kill(), process.wait()


def test_threads_of_a_starting_server_find_a_library_that_they_share_whole():
    run_python("""
import sys
from concurrent.futures import ThreadPoolExecutor
from cleanclust.system import start_quickly
start_quickly()
sys.setswitchinterval(0.0005)

def use(_):
    import yaml  # Dask and numba both import it, each in its own thread.
    return yaml.safe_load("1")

assert list(ThreadPoolExecutor(4).map(use, range(4))) == [1] * 4
""")
