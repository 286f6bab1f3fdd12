"""Colleagues on one store: names, owners, shared results, and tokens that end."""

from contextlib import ExitStack

import pytest

import cleanclust
from cleanclust import InvalidInput, NotFound, PermissionDenied
from tests import small_lab
from tests.servers import run_cli


@pytest.fixture(scope="module")
def join(lab, plain_store):
    """Connects with a token, which is made for a name unless it is given."""
    with ExitStack() as labs:
        yield lambda name, token=None: labs.enter_context(
            cleanclust.connect(plain_store, token=token or lab.create_token(name))
        )


@pytest.fixture(scope="module")
def ana(join):
    return join("Ana")


@pytest.fixture(scope="module")
def ben(join):
    return join("Ben")


def store(lab, name, seed=0):
    return lab.import_dataset(
        name, small_lab.expression(seed, 40), species="human", clinical=small_lab.clinical()
    )


def test_spellings_of_a_name_are_one_name(lab, ana):
    spellings = ["caf\u00e9 one", " cafe\u0301  one ", "caf\u00e9\u00a0one\t"]
    for version, name in enumerate(spellings, 1):
        assert store(ana, name, version).label == f"caf\u00e9 one@{version}"
        sets = ana.import_sets(name, small_lab.gene_sets(version), species="human")
        assert sets.label == f"caf\u00e9 one@{version}"
    for name in spellings:
        assert (ana.dataset(name).version, ana.dataset(f"{name}@1").version) == (3, 1)
        assert len(ana.releases(name)) == 6
        assert ana.gene_sets(name).equals(ana.gene_sets(sets.label))
        assert ana.cluster(name, pin=[f"{name}@2"]).inputs == ["caf\u00e9 one@2"]
    with pytest.raises(PermissionDenied, match="whole lab's"):
        ana.import_sets("go ", small_lab.gene_sets(), species="human")
    lab.create_token(spellings[1])
    with pytest.raises(InvalidInput, match="exists"):
        lab.create_token(spellings[0])
    lab.revoke_token(spellings[2])


def test_only_the_owner_or_an_admin_adds_versions_until_a_name_is_handed_over(lab, plain_store, ana, ben):
    first = store(ana, "owned")
    ana.import_sets("owned sets", small_lab.gene_sets(), species="human")
    for addition in (
        lambda: store(ben, "owned ", 1),
        lambda: ben.import_dataset("owned", small_lab.expression(1, 40), species="mouse"),
        lambda: ben.add_clinical("owned", small_lab.clinical().assign(site="a")),
        lambda: ben.add_clinical("owned@1", small_lab.clinical().assign(site="a")),
        lambda: ben.name_outcome("owned", "os", time="time", event="event"),
        lambda: ben.import_sets("owned sets", small_lab.gene_sets(1), species="human"),
        lambda: ben.import_sets("owned sets", small_lab.gene_sets(), species="mouse"),
    ):
        with pytest.raises(PermissionDenied, match="belongs to Ana"):
            addition()
    assert store(ben, "owned").id == first.id
    assert store(lab, "owned", 1).version == 2
    assert store(ana, "owned", 2).version == 3
    with pytest.raises(PermissionDenied):
        ben.hand_over("owned", "Ben")

    run_cli("hand-over", "owned", "Ben", "--store", plain_store)
    assert set(lab.releases("owned")["owner"]) == {"Ben"}
    assert lab.dataset("owned").created_by == "Ana"
    with pytest.raises(PermissionDenied, match="belongs to Ben"):
        store(ana, "owned", 3)
    assert store(ben, "owned", 3).version == 4
    assert len(ben.delete("owned", confirm=True)) == 4


def test_a_reused_result_stays_until_all_who_asked_for_it_delete_it(ana, ben):
    store(ana, "reused")
    tree = ana.cluster("reused")
    assert ben.cluster("reused").id == tree.id
    with pytest.raises(PermissionDenied, match="Ben"):
        ana.delete("reused", confirm=True)
    assert ana.delete(tree, confirm=True) == []
    with pytest.raises(PermissionDenied, match="Ben"):
        ana.delete(tree, confirm=True)
    small_lab.same_tables(ben.result(tree.id), tree)
    assert ben.delete(tree, confirm=True) == [tree.id]
    with pytest.raises(NotFound):
        ana.result(tree.id)


def test_a_dataset_that_is_named_like_a_result_does_not_stand_in_for_it(lab, ana, ben):
    store(ana, "shadowed")
    tree = ana.cluster("shadowed")
    namesake = store(ben, tree.id)
    assert lab.delete(tree, confirm=True) == [tree.id]
    assert ben.delete(namesake, confirm=True) == [namesake.label]


def test_a_renewed_token_keeps_its_work_and_a_namesake_gets_none(lab, join):
    first = join("Cy")
    store(first, "inherited")
    tree = first.cluster("inherited", request_id="step")
    jobs = [small_lab.endless_job(first, "inherited") for _ in range(3)]
    renewed = join("Cy", lab.renew_token("Cy"))
    with pytest.raises(cleanclust.Unauthenticated):
        first.datasets()
    assert not any(renewed.job(job.id).done() for job in jobs)
    renewed.job(jobs.pop().id).cancel()

    lab.revoke_token("Cy")
    for job in jobs:
        with pytest.raises(cleanclust.Cancelled, match="revoked"):
            lab.job(job.id).result()
    namesake = join("Cy")
    for claim in (lambda: store(namesake, "inherited", 1), lambda: namesake.delete(tree, confirm=True)):
        with pytest.raises(PermissionDenied, match="an earlier token named Cy"):
            claim()
    assert namesake.cluster("inherited", method="single", request_id="step").created_by == "Cy"
    lab.hand_over(tree, "Cy")
    assert namesake.delete(tree, confirm=True) == [tree.id]


def test_a_jobs_error_is_for_its_owner_and_admins(lab, ana, ben):
    clinical = small_lab.clinical().rename(index="PT-{}".format)
    job = ana.import_dataset(
        "failing", small_lab.expression(), species="human", clinical=clinical, wait=False
    )
    job.wait()
    for reader in (ana, lab, ben):
        with pytest.raises(InvalidInput) as caught:
            reader.job(job.id).result()
        listed = reader.jobs().set_index("id")["error"][job.id]
        assert ("PT-s0" in listed, "PT-s0" in str(caught.value)) == (reader is not ben,) * 2
