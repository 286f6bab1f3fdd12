"""A lab and its results in other processes: forked, spawned, or read from a pickle."""

import pickle
import sys

import pandas as pd
import pytest

import cleanclust
from tests import small_lab
from tests.servers import run_python, serving

WORKERS = """
import multiprocessing, sys, cleanclust
def inherited(top):
    return lab.cluster("small", top=top)
lab = cleanclust.connect(sys.argv[1], token=sys.argv[2] or None)
lab.cluster("small", top=30)
with multiprocessing.get_context("fork").Pool(2) as pool:
    trees = pool.map_async(inherited, [40, 50, 60]).get(60)
assert [len(tree.genes) for tree in trees] == [40, 50, 60]
assert trees[0].matrix.shape[0] == 40
with multiprocessing.get_context("spawn").Pool(1) as pool:
    assert "small" in list(pool.apply_async(cleanclust.Lab.datasets, [lab]).get(60)["name"])
assert len(lab.results()) >= 4
"""


@pytest.mark.parametrize("remote", [False, True])
def test_workers_use_their_parents_lab_and_return_results(new_store, remote):
    with serving(new_store) as served:
        with cleanclust.connect(new_store) as lab:
            small_lab.fill(lab, "small")
        run_python(WORKERS, *([served.address, served.token] if remote else [new_store, ""]))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux names a process's threads")
def test_no_thread_of_grpc_is_left_to_hold_a_lock_at_a_fork(new_store):
    code = """
import os, sys
from contextlib import suppress
from pathlib import Path

def thread_names():
    for thread in Path("/proc/self/task").iterdir():
        with suppress(OSError):
            yield (thread / "comm").read_text()

seen = set()
os.register_at_fork(before=lambda: seen.update(thread_names()))  # It runs after the client's own.
import cleanclust.lab
at_first = set(thread_names())
lab = cleanclust.connect(sys.argv[1])
for turn in range(100):
    lab.datasets()
    assert set(thread_names()) > at_first
    if turn % 2:
        lab.close()
    os.waitpid(os.fork() or os._exit(0), 0)
    lab = cleanclust.connect(sys.argv[1])
assert seen == at_first, seen
"""
    with serving(new_store):
        run_python(code, new_store, timeout=120)


def test_a_pickle_holds_its_tables_and_no_token(new_store):
    with serving(new_store) as served, cleanclust.connect(served.address, token=served.token) as lab:
        tree = small_lab.fill(lab, "small")
        made = [
            tree,
            lab.clean(tree, sets="small"),
            lab.dataset("small"),
            lab.survival(lab.subtypes("small", k=2), time="time", event="event"),
            lab.enrich(list(small_lab.expression().index[:20]), sets="small", background="small"),
        ]
        pickled = pickle.dumps(made)
        assert served.token.encode() not in pickled + pickle.dumps(lab)
    for original, copy in zip(made, pickle.loads(pickled), strict=True):
        assert (type(copy), repr(copy)) == (type(original), repr(original))
        for table in original.table_names:
            pd.testing.assert_frame_equal(copy.read(table), original.read(table))


def test_an_old_result_does_not_make_its_store_again(new_store):
    with cleanclust.connect(new_store) as lab:
        tree = small_lab.fill(lab, "small")
    new_store.unlink()
    with pytest.raises(cleanclust.NotFound, match="moved or deleted"):
        tree.read("genes")
    assert not new_store.exists()


def test_a_worker_forked_during_a_call_fails_at_once_with_the_remedy(new_store):
    code = """
import multiprocessing, sys, threading, time, cleanclust
from tests import small_lab
def inherited():
    return lab.datasets()
lab = cleanclust.connect(sys.argv[1])
small_lab.fill(lab, "small")
job = small_lab.endless_job(lab)
threading.Thread(target=job.wait).start()
time.sleep(0.5)
with multiprocessing.get_context("fork").Pool(1) as pool:
    try:
        pool.apply_async(inherited).get(60)
    except cleanclust.NotApplicable as error:
        print(error)
job.cancel()
"""
    assert 'get_context("spawn")' in run_python(code, new_store).stdout
