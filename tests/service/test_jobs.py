"""Reuse, provenance, cancellation, fairness, limits and restarts."""

import os
import signal
import time

import pytest

import cleanclust
from tests import small_lab
from tests.servers import run_cli, serving
from tests.small_lab import endless_job, until


@pytest.fixture(scope="module")
def tree(lab):
    return small_lab.fill(lab, "queue")


def working(job):
    """Whether the job has finished a block, so that its kernel is compiled."""
    return job.progress[1] > 0


def test_the_same_provenance_gives_the_stored_result(lab, tree):
    scores = lab.clean(tree, sets=["queue"], permutations=0)
    assert lab.cluster("queue@1", metric="pearson").id == tree.id
    assert lab.clean(tree, sets=["queue@1"], permutations=0).id == scores.id
    again = lab.clean(tree, sets=["queue"], permutations=0, reuse=False)
    assert again.id != scores.id
    small_lab.same_tables(again, scores)
    assert set(scores.inputs) == {tree.id, "queue@1"}
    assert (scores.parameters["seed"], scores.software) == (0, cleanclust.__version__)


def test_a_new_release_gives_a_new_result_and_the_old_one_can_be_had_again(lab, tree):
    lab.import_sets("changing", small_lab.gene_sets(), species="human")
    old = lab.clean(tree, sets=["changing"], permutations=0)
    lab.import_sets("changing", small_lab.gene_sets(shift=7), species="human")
    new = lab.clean(tree, sets=["changing"], permutations=0)
    assert "changing@2" in new.inputs
    assert not new.genes["clean"].equals(old.genes["clean"])
    assert lab.clean(tree, sets=["changing"], permutations=0, pin=["human/changing@1"]).id == old.id


def test_a_request_that_cannot_start_fails_at_once(lab, tree):
    with pytest.raises(cleanclust.NotFound, match="No dataset is called 'qeue'"):
        lab.cluster("qeue", wait=False)
    with pytest.raises(cleanclust.InvalidInput, match=r"method: should be average.*got 'avg'"):
        lab.cluster("queue", method="avg", wait=False)
    with pytest.raises(cleanclust.InvalidInput, match="seed: should be a whole number"):
        lab.clean(tree, sets=["queue"], seed="one")
    with pytest.raises(cleanclust.InvalidInput, match="metrc"):
        lab.cluster("queue", metrc="pearson")


def test_a_retried_submission_makes_no_second_job(lab, tree, plain_store):
    first, second = (lab.cluster("queue", reuse=False, wait=False, request_id="step 4") for _ in range(2))
    assert first.id == second.id
    assert first.result().id == second.result().id
    with pytest.raises(cleanclust.InvalidInput, match="request_id"):
        lab.cluster("queue", method="single", request_id="step 4")
    table = small_lab.expression(genes=30)
    assert len({lab.import_dataset("retried", table, species="human", request_id="5").id for _ in "ab"}) == 1
    with pytest.raises(cleanclust.NotFound, match="pin"):
        lab.import_dataset("retried", table, species="human", pin=["none@1"])
    until(lambda: not list(plain_store.parent.glob("*.scratch/uploads/*")), 5)


def test_cancel_stops_a_running_job_and_stores_nothing(lab, tree):
    before = len(lab.results())
    job = endless_job(lab, "queue")
    until(lambda: working(job))
    with pytest.raises(cleanclust.TimedOut):
        job.result(timeout=0.1)
    job.cancel()
    with pytest.raises(cleanclust.Cancelled):
        job.result()
    assert (job.state, len(lab.results())) == ("cancelled", before)


def test_one_users_jobs_starve_nobody_and_limits_refuse_by_name(new_store, tmp_path):
    config = tmp_path / "settings.toml"
    config.write_text("workers = 1\n[limits]\nqueue_length = 5\nupload_bytes = 400_000\npermutations = 500\n")
    limits = {"ROWS": "450", "SAMPLES": "50", "UNPACKED_BYTES": "500000"}
    environment = {f"CLEANCLUST_LIMITS_{name}": value for name, value in limits.items()}
    with (
        serving(new_store, "--config", config, env=environment) as served,
        cleanclust.connect(served.address, token=served.token) as busy,
        cleanclust.connect(served.address, token=busy.create_token("other")) as other,
    ):
        tree = small_lab.fill(busy)
        (tmp_path / "large.tsv").write_bytes(bytes(400_001))
        (small_lab.expression() * 0 + 1 / 3).rename(index=lambda gene: gene * 200).to_csv(
            tmp_path / "packed.csv.gz"
        )
        for limit, table in {
            "rows": small_lab.expression(genes=451),
            "samples": small_lab.expression(samples=51),
            "upload_bytes": tmp_path / "large.tsv",
            "unpacked_bytes": tmp_path / "packed.csv.gz",
        }.items():
            with pytest.raises(cleanclust.LimitExceeded, match=limit):
                busy.import_dataset("large", table, species="human")
        with pytest.raises(cleanclust.LimitExceeded, match="permutations"):
            busy.clean(tree, sets=["small"], permutations=501, wait=False)
        with pytest.raises(cleanclust.LimitExceeded, match="permutations"):
            busy.sweep("small", k=2, outcomes=[("time", "event")], permutations=501, wait=False)

        jobs = [endless_job(busy) for _ in range(4)]
        assert other.cluster("small", method="single").created_by == "other"
        assert [job.state for job in jobs] == ["running", "running", "queued", "queued"]
        jobs.append(endless_job(busy))
        with pytest.raises(cleanclust.LimitExceeded, match="queue_length"):
            endless_job(busy)
        for job in reversed(jobs):
            job.cancel()


@pytest.mark.parametrize(
    ("setting", "cause"), [("wrokers = 2", "wrokers"), ("[limits]\nrows = 0", "limits.rows")]
)
def test_a_wrong_setting_is_named(new_store, tmp_path, setting, cause):
    (tmp_path / "settings.toml").write_text(setting)
    assert (
        cause
        in run_cli("serve", "--store", new_store, "--config", tmp_path / "settings.toml", check=False).stderr
    )


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM])
def test_a_job_runs_again_after_a_restart_and_its_client_goes_on_waiting(new_store, lab, tree, stop):
    request = {"method": "csimm", "sweeps": 1500, "chains": 2}
    with serving(new_store, env={"CLEANCLUST_DRAIN_SECONDS": "0"}) as first:
        remote = cleanclust.connect(first.address, token=first.token)
        remote.import_dataset("queue", small_lab.expression(), species="human", clinical=small_lab.clinical())
        job = remote.cluster("queue", wait=False, **request)
        until(lambda: job.state == "running")
        first.process.send_signal(stop)
        assert first.process.wait() == (0 if stop == signal.SIGTERM else -stop)
    with serving(new_store, port=first.address.rpartition(":")[2]) as second, remote:
        assert second.token is None
        assert job.result().linkage.tolist() == lab.cluster("queue", **request).linkage.tolist()
        assert len(remote.results()) == 1


def test_sigterm_lets_a_running_job_end(new_store):
    # A busy machine that must compile the kernels can take longer than the default.
    with (
        serving(new_store, env={"CLEANCLUST_DRAIN_SECONDS": "300"}) as served,
        cleanclust.connect(served.address, token=served.token) as lab,
    ):
        lab.import_dataset("small", small_lab.expression(), species="human")
        job = lab.cluster("small", method="csimm", sweeps=500, wait=False)
        served.process.terminate()
        job.wait()
        assert (job.state, served.process.wait()) == ("done", 0)


def test_a_job_that_keeps_killing_the_server_is_given_up(new_store):
    with cleanclust.connect(new_store) as lab:
        lab.import_dataset("small", small_lab.expression(), species="human")
    job = None
    for _ in range(3):
        with serving(new_store) as served, cleanclust.connect(new_store) as lab:
            job = job or endless_job(lab).id
            until(lambda: lab.job(job).progress[0])  # noqa: B023
            served.process.kill()
            time.sleep(0.05)
    with cleanclust.connect(new_store) as lab, pytest.raises(cleanclust.Error, match="died 3 times"):
        lab.job(job).result()


def test_additions_that_overlap_in_time_lose_no_fields(lab):
    lab.import_dataset("amended", small_lab.expression(), species="human")
    blockers = [endless_job(lab, "amended") for _ in range(max(2, os.cpu_count()))]
    jobs = [
        lab.add_clinical("amended", small_lab.clinical()[[field]], wait=False) for field in ("time", "event")
    ]
    for blocker in reversed(blockers):
        blocker.cancel()
    for job in jobs:
        job.wait()
    [refused] = [job for job in jobs if job.state == "failed"]
    with pytest.raises(cleanclust.NotApplicable, match="changed while this job ran"):
        refused.result()
    assert lab.dataset("amended").version == 2
