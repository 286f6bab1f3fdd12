"""The check finds each kind of damage, takes no lock, and stops when it is told."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from cleanclust import Cancelled
from cleanclust_server.store import check
from cleanclust_server.store.store import Store
from tests.store.contents import unpack


@pytest.fixture
def store(new_store, monkeypatch):
    monkeypatch.setattr(check, "PIECES_PER_READ", 20)  # So that some blobs take several reads.
    with closing(Store(unpack(1, new_store))) as store:
        yield store


def test_each_kind_of_damage_is_named(store):
    [(tree,)] = store.database.rows("SELECT id FROM results ORDER BY created LIMIT 1")
    with store.database.write() as cursor:
        blob_of = "(SELECT blob FROM parts WHERE owner = ? AND name = 'expression')"
        cursor.execute(f"DELETE FROM blob_pieces WHERE piece = 21 AND blob = {blob_of}", ["release-10"])
        cursor.execute("DELETE FROM parts WHERE owner = 'release-11'")
        cursor.execute("DELETE FROM genes WHERE gene_id = 100")
        cursor.execute("UPDATE results SET inputs = ['release-99'] WHERE id = ?", [tree])
    assert check.check_store(store.database)[1] == [
        "genes@1: rows of genes are missing",
        "other@1: the table expression does not match its checksum",
        f"{tree}: an input is missing",
        "brca@1: its tables are missing",
    ]


def test_others_delete_and_compact_in_the_middle_of_a_check(store):
    doomed = [store.release("release-11"), store.release("release-6")]

    def other_work():
        if doomed:
            store.delete([doomed.pop()], [])
            store.database.compact()

    with ThreadPoolExecutor(1) as other:
        assert check.check_store(store.database, lambda: other.submit(other_work).result(60))[1] == []
    assert not doomed


def test_a_check_stops_when_it_is_told(store):
    def stop():
        raise Cancelled("Stop.")

    with pytest.raises(Cancelled):
        check.check_store(store.database, stop)
