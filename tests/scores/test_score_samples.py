"""Scores as a dataset: the forms of `sets`, their names, and the analyses that take them."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import cleanclust
from cleanclust import InvalidInput, NotApplicable
from tests import small_lab
from tests.servers import run_cli, serving

TABLE = small_lab.expression()
Z = TABLE.apply(stats.zscore, axis=1, ddof=1, result_type="broadcast")
FIRST, SECOND = list(TABLE.index[:20]), list(TABLE.index[20:40])


@pytest.fixture(scope="module")
def modules(lab):
    return lab.clean(small_lab.fill(lab, "levels"), ["levels"], permutations=0)


@pytest.mark.parametrize(
    "given",
    [
        {"sets": {"signature": {"up": FIRST, "down": SECOND}}},
        {"sets": {"signature": dict.fromkeys(FIRST, 1) | dict.fromkeys(SECOND, -1)}},
        {"sets": {"signature": pd.Series([1] * 20 + [-1] * 20, FIRST + SECOND)}},
        {"up": [*FIRST, FIRST[0], "g99"], "down": [*SECOND, "g99"]},
    ],
)
def test_each_form_of_a_signed_signature(lab, modules, given):
    scores = lab.score_samples("levels", **given).expression
    np.testing.assert_allclose(scores.loc["signature"], pd.concat([Z.loc[FIRST], -Z.loc[SECOND]]).mean())


def test_it_says_what_was_found_and_what_moves_together(lab, modules):
    absent = [f"x{i}" for i in range(30)]
    sets = {
        "block": FIRST + absent,
        "scattered": TABLE.index[::20],
        "few": FIRST[:4] + absent,
        "pair": FIRST[:2],
        "half a pair": ["g1", "x1"],
        "empty": [],
    }
    levels = lab.score_samples("levels", sets)
    table = levels.sets
    assert table[["genes", "found"]].to_numpy().tolist() == [
        [50, 20],
        [20, 20],
        [34, 4],
        [2, 2],
        [2, 1],
        [0, 0],
    ]
    assert (
        list(levels.expression.index) == ["block", "scattered", "pair"] == list(table.index[table["scored"]])
    )
    assert table.loc["block", "q"] < 0.01 < 0.1 < table.loc["scattered", "q"]
    assert list(levels.noted("too_few_genes")["item"]) == ["few", "half a pair", "empty"]
    assert list(levels.noted("under_half_found")["item"]) == ["block"]
    assert "scattered" in list(levels.noted("not_coherent")["item"])
    assert list(levels.read("members").query("set == 'pair'")["row"]) == FIRST[:2]
    assert levels.parent == "levels@1"
    assert levels.clinical.equals(lab.dataset("levels").clinical)


def test_modules_keep_their_labels_and_are_tested_only_in_other_samples(lab, modules):
    here = lab.score_samples("levels", modules)
    assert list(here.expression.index) == list(modules.modules["label"])
    np.testing.assert_allclose(here.expression, [Z.loc[genes].mean() for genes in modules.modules["genes"]])
    np.testing.assert_allclose(here.sets["correlation"], modules.modules["correlation"], atol=1e-4)
    assert here.sets["p"].isna().all()
    lab.import_dataset("levels again", small_lab.expression(seed=5), species="human")
    assert (lab.score_samples("levels again", modules).sets["q"] < 0.01).all()


def test_sets_of_one_id_in_two_collections_stay_apart(lab, modules):
    lab.import_sets("levels shifted", small_lab.gene_sets(shift=7), species="human")
    scores = lab.score_samples("levels", ["levels", "levels shifted"]).expression
    np.testing.assert_allclose(scores.loc["levels shifted/set0"], Z.iloc[7:32].mean())
    np.testing.assert_allclose(scores.loc["levels/set0"], Z.iloc[:25].mean())


def test_a_gene_counts_once_and_a_named_probe_is_itself(lab):
    table = TABLE.rename(lambda gene: f"{gene}_at")
    table.loc["g1_at"] += 5
    probes = pd.DataFrame({"probe": table.index, "gene": ["g0", "g0", *TABLE.index[2:]]})
    lab.import_dataset("levels by probe", table, species="human", probes=probes)
    by_gene = lab.score_samples("levels by probe", {"one": ["g0", "g2"]}).expression
    np.testing.assert_allclose(by_gene.iloc[0], Z.loc[["g1", "g2"]].mean())
    by_probe = lab.score_samples("levels by probe", {"one": ["g0_at", "g2_at"]}).expression
    np.testing.assert_allclose(by_probe.iloc[0], Z.loc[["g0", "g2"]].mean())


def test_ssgsea_depends_on_no_other_sample(lab):
    probes = pd.DataFrame({"probe": TABLE.index, "gene": [f"gene{i // 2}" for i in range(len(TABLE))]})
    sets, found = {"one": [f"gene{i}" for i in range(10)]}, []
    for name, table in (("levels, all", TABLE), ("levels, one", TABLE[["s3"]])):
        dataset = lab.import_dataset(name.replace(",", ""), table, species="human", probes=probes)
        found.append(lab.score_samples(dataset, sets, method="ssgsea").expression.loc["one", "s3"])
    assert found[0] == found[1]
    with pytest.raises(NotApplicable, match="Use ssgsea"):
        lab.score_samples(dataset, sets)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "sets: is required"),
        ({"sets": {}}, "the dict is empty"),
        ({"sets": {"up": FIRST, "down": SECOND}}, "one signature or two sets"),
        ({"sets": {"mine": {"g1": 0.3, "g2": -2}}}, "no weights"),
        ({"sets": {"mine": pd.Series([0.3, -2], ["g1", "g2"])}}, "no weights"),
        ({"sets": {"mine": ["TP53", "MDM2"]}}, "'mine' has 0 of 2. Its rows look like .*g0"),
        ({"sets": {"mine": FIRST}, "name": "levels"}, "is a dataset of genes"),
        ({"sets": {"mine": TABLE.index}, "method": "gsva"}, "holds every gene"),
        ({"sets": "levels", "species": "mouse"}, "knows its own"),
    ],
)
def test_refusals(lab, modules, options, message):
    with pytest.raises((InvalidInput, NotApplicable), match=message):
        lab.score_samples("levels", **options)


def test_default_names_replace_nothing(lab, modules):
    first = lab.score_samples("levels", {"my genes": FIRST})
    assert first.name.startswith("levels.my_genes.mean-")
    assert lab.score_samples("levels", {"my genes": FIRST}).label == first.label
    assert lab.score_samples("levels", {"my genes": SECOND}).name != first.name
    amended = lab.add_clinical(first.name, pd.DataFrame({"arm": ["a", "b"] * 20}, TABLE.columns))
    assert amended.sets.equals(first.sets)
    assert lab.score_samples("levels", {"my genes": FIRST}).name != first.name
    assert lab.dataset(first.name).label == amended.label


@pytest.mark.slow
def test_colleagues_get_names_of_their_own(new_store):
    with serving(new_store) as served, cleanclust.connect(served.address, token=served.token) as admin:
        small_lab.fill(admin)
        names = set()
        for person in ("ana", "ben"):
            with cleanclust.connect(served.address, token=admin.create_token(person, role="analyst")) as lab:
                names.add(lab.score_samples("small", "small").name)
        assert len(names) == 2


def test_scores_named_like_genes_are_no_genes(human_lab):
    symbols = ["TP53", "MDM2", "ESR1", "MKI67", "AURKA", "BRCA1"]
    counts = 2 ** TABLE.iloc[:6].set_axis(symbols)
    human_lab.import_dataset("levels of genes", counts, species="human", transform="log2")
    levels = human_lab.score_samples(
        "levels of genes", {"KRAS": symbols[:3], "3845": symbols[3:], "EGFR": "ESR1"}
    )
    assert levels.genes["gene_id"].isna().all()
    tree = human_lab.cluster(levels)
    assert list(tree.genes.index) == ["KRAS", "3845", "EGFR"]
    assert not tree.notes
    assert levels.name not in human_lab.gene("KRAS", species="human").results.to_csv()
    with pytest.raises(NotApplicable, match="holds scores, not genes"):
        human_lab.score_samples(levels, {"mine": ["KRAS"]})


def test_other_analyses_take_scores(lab, modules, tmp_path):
    levels = lab.score_samples("levels", "levels")
    groups = lab.subtypes(levels, k=2)
    assert len(groups.genes) == len(levels.expression) == 80
    assert lab.survival(groups).logrank_p > 0
    assert groups.report(tmp_path / "groups.html").exists()
    groups.plot(tmp_path / "heat.svg")
    lab.cluster(levels).to_treeview(tmp_path / "treeview")
    assert "set35" in next((tmp_path / "treeview").glob("*.cdt")).read_text()


def test_the_command(plain_store, modules, tmp_path):
    (tmp_path / "up.txt").write_text("\n".join(FIRST))
    arguments = ["--up", tmp_path / "up.txt", "--down", ",".join(SECOND), "--table", "expression"]
    done = run_cli("score-samples", "levels", "--sets", "levels", *arguments, "--store", plain_store)
    scores = pd.read_csv(io.StringIO(done.stdout), sep="\t", index_col="id")
    np.testing.assert_allclose(scores.loc["signature"], pd.concat([Z.loc[FIRST], -Z.loc[SECOND]]).mean())
    assert len(scores) == 81
    assert "2,040 of 2,040" in done.stderr


def test_sets_reach_another_species_through_orthologs(new_lab, tmp_path):
    human, mouse = [str(n) for n in range(70001, 70401)], [str(n) for n in range(90001, 90401)]
    lines = [
        f"{group}\t{taxon}\t{genes[group]}\tG{group}\t1\tNP_1\n"
        for group in range(2, 400)
        for taxon, genes in ((9606, human), (10090, mouse))
    ]
    (tmp_path / "homologene.data").write_text("".join(lines))
    new_lab.ingest_homologene(tmp_path / "homologene.data")
    new_lab.import_dataset("mice", TABLE.set_axis(mouse), species="mouse")
    new_lab.import_sets("theirs", {"block": human[:20]}, species="human")
    for options in ({"sets": "theirs"}, {"sets": {"block": human[:20]}, "species": "human"}):
        levels = new_lab.score_samples("mice", **options)
        np.testing.assert_allclose(levels.expression.loc["block"], Z.iloc[2:20].mean())
        assert levels.sets.loc["block", ["genes", "found"]].tolist() == [20, 18]
        assert "across_species" in levels.note_codes


def test_tests_fit_the_scores_from_before_a_batch_was_removed(lab):
    clinical = pd.DataFrame({"batch": ["a"] * 20 + ["b"] * 20, "arm": ["x", "y"] * 20}, TABLE.columns)
    lab.import_dataset(
        "levels raw", TABLE + 3 * (clinical["batch"] == "b"), species="human", clinical=clinical
    )
    adjusted = lab.remove_batch("levels raw", batch="batch", name="levels adjusted")
    raw, levels = (lab.score_samples(one, small_lab.gene_sets()) for one in ("levels raw", adjusted))
    assert not np.allclose(levels.expression, raw.expression, atol=0.1)
    expected = lab.differential(raw, by="arm", reference="x", covariates=["batch"]).table
    pd.testing.assert_series_equal(
        lab.differential(levels, by="arm", reference="x").table["t"], expected["t"]
    )
    part = lab.subset(levels, where="arm == x", name="levels part")
    assert part.sets.equals(levels.sets)
    assert set(part.genes["how"]) == {"score"}
