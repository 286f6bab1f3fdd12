"""A CLEAN result's modules beside their strongest trait and their hazard ratio."""

import io

import numpy as np
import pandas as pd
import pytest

import cleanclust
from tests import small_lab
from tests.servers import run_cli, serving

TABLE = small_lab.expression(samples=120)


def clinical():
    """The first block of genes follows grade and shortens survival. The second follows the batch."""
    first, second = (TABLE.iloc[start : start + 20].mean() - 8 for start in (0, 20))
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "grade": np.digitize(first, [-0.5, 0.5]) + 1,
            "batch": np.where(second > 0, "late", "early"),
            "time": rng.exponential(50 * np.exp(-first.to_numpy())).round(2) + 0.1,
            "event": (rng.random(len(first)) < 0.8).astype(int),
        },
        TABLE.columns,
    )


def scored(lab, name, **options):
    lab.import_dataset(name, TABLE, species="human", **options)
    lab.import_sets("linked", small_lab.gene_sets(), species="human")
    return lab.clean(lab.cluster(name), ["linked"], permutations=0)


def module_of(gene, modules):
    return modules[modules["genes"].map(lambda genes: gene in genes)].iloc[0]


@pytest.fixture(scope="module")
def scores(lab):
    return scored(lab, "linked", clinical=clinical())


def test_the_numbers_are_those_of_traits_and_prognosis(lab, scores):
    first, second = (module_of(gene, scores.module_traits) for gene in ("g5", "g25"))
    assert (first["trait"], second["trait"]) == ("grade", "batch")
    assert first["lower"] > 1.5 and first["p_random"] < 0.05 and second["lower"] < 1 < second["upper"]
    assert "event" not in set(scores.module_traits["trait"])
    trait = lab.traits(scores).table.set_index(["id", "column"]).loc[(first["label"], "grade")]
    assert (first["r2"], first["trait_q"]) == (trait["r2"], trait["q"])
    risk = lab.prognosis(["linked"], sets=scores).table.loc[first["label"]]
    assert (first["hazard_ratio"], first["p_random"]) == (risk["hazard_ratio"], risk["p_random"])


def test_a_clinical_table_may_come_later_and_a_refusal_costs_no_report(lab, tmp_path):
    bare = scored(lab, "linked later")
    assert bare.module_traits.equals(bare.modules) and not bare.module_notes
    lab.add_clinical("linked later", clinical().assign(event=lambda table: table["event"] + 1))
    unclear = lab.result(bare.id)
    assert "trait" in unclear.module_traits and "hazard_ratio" not in unclear.module_traits
    assert "event_value" in unclear.module_notes[0]
    assert "event_value" in unclear.report(tmp_path / "report.html").read_text()
    lab.name_outcome("linked later", "relapse", time="time", event="event", event_value=2)
    module = module_of("g5", lab.result(bare.id).module_traits)
    assert module["outcome"] == "relapse" and module["hazard_ratio"] > 1.5


def test_the_command_prints_them(plain_store, scores):
    arguments = ["clean", "linked", "--sets", "linked", "--permutations", "0", "--store", plain_store]
    printed = pd.read_csv(io.StringIO(run_cli(*arguments).stdout), sep="\t")
    assert printed["trait"].tolist() == scores.module_traits["trait"].tolist()
    np.testing.assert_allclose(printed["hazard_ratio"], scores.module_traits["hazard_ratio"])


@pytest.mark.slow
def test_a_reader_gets_them_with_no_job(new_store, tmp_path):
    with serving(new_store) as served, cleanclust.connect(served.address, token=served.token) as admin:
        id = scored(admin, "linked", clinical=clinical()).id
        before = len(admin.jobs()), len(admin.results())
        with cleanclust.connect(served.address, token=admin.create_token("rea", role="reader")) as reader:
            scores = reader.result(id)
            assert scores.report(tmp_path / "report.html").exists()
            module = module_of("g5", scores.module_traits)
        assert module["trait"] == "grade" and module["hazard_ratio"] > 1.5
        assert (len(admin.jobs()), len(admin.results())) == before
