"""Making and importing gene trees."""

import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy

import cleanclust
from tests.servers import run_cli
from tests.shared import shared

IDS = [f"g{row}" for row in range(40)]
VALUES = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 8)), IDS, list("abcdefgh"))
TREE = hierarchy.linkage(VALUES, "complete")


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return tmp_path_factory.mktemp("clustering") / "lab.duckdb"


@pytest.fixture(scope="module")
def lab(store):
    with cleanclust.connect(store) as lab:
        lab.import_dataset("small", VALUES, species="human")
        yield lab


def test_unc10k_gives_the_tree_of_r(lab):
    dataset = lab.import_dataset("unc10k", shared("reference/unc10k.expression.tsv.gz"), species="human")
    tree = lab.cluster("unc10k")
    expected = pd.read_csv(shared("reference/unc10k.linkage.tsv.gz"), sep="\t").to_numpy(copy=True)
    expected[:, :2].sort(axis=1)
    assert tree.ids == list(dataset.expression.index)
    np.testing.assert_allclose(tree.linkage, expected, rtol=0, atol=1e-9)


@pytest.mark.parametrize("scale", [True, False])
def test_the_trees_are_those_of_the_prepared_matrix(lab, scale):
    tree = lab.cluster("small", method="ward", scale=scale)
    expected = VALUES.sub(VALUES.median(axis=1), axis=0).div(VALUES.std(axis=1) if scale else 1, axis=0)
    np.testing.assert_allclose(tree.matrix, expected)
    np.testing.assert_allclose(tree.linkage, hierarchy.linkage(expected, "ward"))
    np.testing.assert_allclose(tree.sample_linkage, hierarchy.linkage(expected.T, "average"))
    np.testing.assert_array_equal(np.argsort(tree.genes["position"]), hierarchy.leaves_list(tree.linkage))
    assert tree.labels is None


def test_values_that_are_neither_centred_nor_scaled_keep_their_ties(lab):
    values = VALUES.round(1)
    lab.import_dataset("rounded", values, species="human")
    tree = lab.cluster("rounded", metric="spearman", center=False, scale=False)
    np.testing.assert_array_equal(tree.matrix, values)
    np.testing.assert_allclose(
        tree.sample_linkage, hierarchy.linkage(values.rank().T, "average", "correlation")
    )


def test_two_trees_that_overwrite_their_values_are_both_right(lab):
    rng = np.random.default_rng(0)
    values = pd.DataFrame(rng.normal(size=(700, 650))).rename(index="g{}".format, columns="s{}".format)
    values.iloc[5] = 1
    values.iloc[9, :20] = np.nan
    lab.import_dataset("wide", values, species="human")
    tree, kept = lab.cluster("wide"), values.drop("g5")
    expected = kept.sub(kept.median(axis=1), axis=0).div(kept.std(axis=1), axis=0).fillna(0)
    np.testing.assert_allclose(tree.linkage, hierarchy.linkage(expected, "average", "correlation"))
    np.testing.assert_allclose(tree.sample_linkage, hierarchy.linkage(expected.T, "average", "correlation"))


def test_rows_are_collapsed_filtered_and_accounted_for(lab):
    values = VALUES.copy()
    values.loc["g0"] = 1
    values.loc["g1", "a":"e"] = values.loc["g2", "a"] = np.nan
    values.loc["g4"] += 10
    probes = pd.DataFrame({"probe": IDS, "entrez": [str(100 + row) for row in (0, 1, 2, 4, *range(4, 40))]})
    lab.import_dataset("gaps", values, species="human", probes=probes)
    tree = lab.cluster("gaps", top=None)
    noted = dict(tree.noted().to_numpy())
    assert noted == {"constant": "g0", "mostly_missing": "g1", "filled": "g2", "collapsed": "g3"}
    assert np.isnan(tree.matrix.loc["g2", "a"])
    assert tree.genes.loc["g4", "gene_id"] == "104"
    top = lab.cluster("gaps", top=10)
    assert (len(top.ids), len(top.noted("below_top"))) == (10, 27)
    chosen = lab.cluster("gaps", genes=["g5", 104, "106", "absent"])
    assert chosen.ids == ["g4", "g5", "g6"]
    assert chosen.noted("genes_absent")["item"].tolist() == ["absent"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"metric": "cosine"}, "metric: .*pearson"),
        ({"method": "avg"}, "method: .*average"),
        ({"top": 0}, "top: "),
        ({"genes": []}, "empty"),
        ({"genes": ["g1"]}, "at least 2 genes"),
        ({"genes": ["TP53"]}, "none of 'TP53'"),
    ],
)
def test_bad_requests_name_their_cause(lab, options, cause):
    with pytest.raises(cleanclust.Error, match=cause):
        lab.cluster("small", **options)


def test_a_linkage_keeps_its_ids_in_their_order(lab):
    tree = lab.import_clustering("small", linkage=TREE, ids=IDS[::-1])
    np.testing.assert_array_equal(tree.linkage, TREE)
    assert tree.ids == list(tree.matrix.index) == IDS[::-1]
    assert lab.import_clustering("small", linkage=TREE).ids == IDS


@pytest.mark.parametrize(
    "save",
    [
        lambda path: np.savetxt(path, TREE),
        lambda path: np.savetxt(path, TREE[:, ::-1], header="size height right left", comments=""),
        lambda path: pd.DataFrame(TREE).to_csv(path),
        lambda path: pd.DataFrame(TREE).to_csv(path, index=False),
        lambda path: pd.DataFrame(TREE, columns=list("abhn")).to_csv(path, sep=";", decimal=",", index=False),
    ],
)
@pytest.mark.parametrize("header", [[], ["gene"]])
def test_a_linkage_is_read_as_people_save_it(lab, tmp_path, save, header):
    save(tmp_path / "tree.txt")
    (tmp_path / "ids.txt").write_text("\n".join(header + IDS))
    tree = lab.import_clustering("small", linkage=tmp_path / "tree.txt", ids=tmp_path / "ids.txt")
    np.testing.assert_allclose(tree.linkage, TREE)
    assert tree.ids == IDS


@pytest.mark.parametrize("groups", [[3, 1, np.nan, 3], ["b", "a", None, "b"]])
def test_labels_come_back_as_they_were_given(lab, tmp_path, groups):
    labels = pd.Series(groups, ["g7", "g2", "g3", "g1"])
    labels.to_csv(tmp_path / "labels.csv")
    labels.rename_axis("gene").reset_index(name="cluster").assign(checked="yes").iloc[:, ::-1].to_csv(
        tmp_path / "wide.csv"
    )
    for source in (labels, labels.to_dict(), tmp_path / "labels.csv", tmp_path / "wide.csv"):
        flat = lab.import_clustering("small", labels=source)
        assert flat.labels.to_dict() == labels.dropna().to_dict()
        assert flat.linkage is None
        assert len(flat.noted("not_clustered")) == 37


def test_what_one_command_prints_the_other_imports(lab, store, tmp_path):
    listed = run_cli("cluster", "small", "--method", "complete", "--top", "30", "--store", store)
    assert "top 30 by standard deviation" in listed.stderr
    tree = lab.cluster("small", method="complete", top=30)
    (tmp_path / "ids.tsv").write_text(listed.stdout)
    tree.read("linkage").to_csv(tmp_path / "tree.csv")
    files = ["--linkage", tmp_path / "tree.csv", "--ids", tmp_path / "ids.tsv"]
    imported = lab.result(run_cli("import-clustering", "small", *files, "--store", store).stdout.strip())
    pd.testing.assert_frame_equal(imported.genes, tree.genes)
    np.testing.assert_array_equal(imported.linkage, tree.linkage)


def test_a_chain_of_50000_leaves_is_imported(lab):
    leaves = 50_000
    lab.import_dataset(
        "tall",
        pd.DataFrame(
            np.random.default_rng(0).normal(size=(leaves, 3)), [f"g{i}" for i in range(leaves)], list("abc")
        ),
        species="human",
    )
    steps = np.arange(leaves - 1)
    chain = np.column_stack([steps + 1, np.where(steps, leaves + steps - 1, 0), steps, steps + 2])
    assert lab.import_clustering("tall", linkage=chain).genes["position"].iloc[0] == leaves - 1


def test_treeview_files_make_a_dataset_and_its_trees(lab):
    cdt = shared("formats/treeview/spellman.cdt")
    tree = lab.import_clustering("spellman", cdt=cdt, species="yeast")
    assert tree.matrix.shape == (97, 60)
    assert tree.ids[0] == "YKR091W"
    assert (tree.linkage[-1, 2], tree.sample_linkage[-1, 2]) == pytest.approx((1.382232, 1.176313))

    lab.import_dataset("turned", tree.dataset.expression.iloc[::-1, ::-1], species="yeast")
    turned = lab.import_clustering("turned", cdt=cdt)
    in_order = [list(t.matrix.columns[hierarchy.leaves_list(t.sample_linkage)]) for t in (tree, turned)]
    assert in_order[0] == in_order[1]
    pd.testing.assert_frame_equal(turned.matrix.iloc[:, ::-1], tree.matrix)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({}, "Give one clustering"),
        ({"linkage": TREE, "labels": {"g1": 1}}, "got labels and linkage"),
        ({"linkage": TREE, "ids": IDS[1:]}, "one id for each leaf"),
        ({"linkage": TREE, "ids": ["x", *IDS[1:]]}, "not rows of small@1: 'x'"),
        ({"linkage": TREE, "ids": ["g1", *IDS[1:]]}, "'g1' given more than once"),
        ({"linkage": TREE[:, :3]}, "4 columns"),
        ({"linkage": TREE[::-1]}, "not yet made"),
        ({"labels": [1, 2, 3]}, "Series or dict"),
    ],
)
def test_bad_imports_name_their_cause(lab, given, cause):
    before = len(lab.results())
    with pytest.raises(cleanclust.InvalidInput, match=cause):
        lab.import_clustering("small", **given)
    assert len(lab.results()) == before
