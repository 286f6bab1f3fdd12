"""A deleted dataset is in no byte of the store, of the files beside it, or of a later backup."""

import duckdb
import pytest

import cleanclust
from cleanclust.jobs import upload
from tests import small_lab
from tests.store.contents import unpack

MARKS = ["QZX", "1958-03-14", "731.0625"]


def files_holding(folder, marks):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return [(path.name, mark) for path in files for mark in marks if mark in path.read_bytes()]


def test_deleting_a_dataset_leaves_no_trace(new_store, tmp_path_factory):
    folder, source = new_store.parent, tmp_path_factory.mktemp("source") / "QZX.csv"
    table = small_lab.expression(genes=60).rename(columns="QZX{}".format)
    table.iloc[0, 0] = 731.0625
    table.to_csv(source)
    clinical = (
        small_lab.clinical().rename(index="QZX{}".format).assign(dob=MARKS[1], arm=["QZXa", "QZXb"] * 20)
    )
    marks = [*map(str.encode, MARKS), table.to_numpy()[1, :2].tobytes()]

    with cleanclust.connect(unpack(1, new_store)) as lab:
        with pytest.raises(cleanclust.InvalidInput, match="QZX"):
            lab.import_dataset(
                "first try", source, species="human", clinical=small_lab.clinical(), transform="none"
            )
        with pytest.raises(cleanclust.InvalidInput, match="transform"):
            lab.import_dataset("patients", table, species="human", transform="none such")
        lab.import_dataset("patients", source, species="human", clinical=clinical, transform="none")
        upload(lab._connection, source, "expression")
        lab.survival("patients", by="arm", reference="QZXa")
        with pytest.raises(cleanclust.InvalidInput, match=MARKS[1]):
            lab.survival("patients", by="arm", time="dob", event_value="1", reference="QZXb")
        unrelated = lab.survival("other", by="age", time="arm", wait=False)
        unrelated.wait()
        cancelled, running = (small_lab.endless_job(lab, "patients", request_id=id) for id in "ab")
        cancelled.cancel()
        assert len({mark for _, mark in files_holding(folder, marks)}) == len(marks)

        lab.delete("patients", confirm=True)
        with pytest.raises(cleanclust.Error, match="deleted"):
            running.result()
        errors = lab.jobs().set_index("id")["error"]
        assert not errors.str.contains("|".join(MARKS)).any()
        assert "'arm'" in errors[unrelated.id]
        backup = lab.backup(folder / "backup")
        lab.compact()
        assert files_holding(folder, marks) == []
        assert lab.check() == []

        # The copy from before the migration goes with the first dataset that it holds.
        with pytest.raises(cleanclust.NotApplicable, match=r"older copy lab\.duckdb\.format1"):
            lab.delete("brca")
        lab.delete("brca", confirm=True)
        assert not list(folder.glob("*.format1"))

    # DuckDB compresses text, so that bytes alone prove too little.
    with duckdb.connect(f"duckdb:{backup}", read_only=True) as copy:
        for (name,) in copy.execute("SHOW TABLES").fetchall():
            rows = repr(copy.execute(f"FROM {name}").fetchall())
            assert not [mark for mark in MARKS if mark in rows], name
