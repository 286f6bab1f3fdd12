"""Subtypes and markers, on made-up cohorts with three planted groups."""

import numpy as np
import pytest
from scipy.cluster import hierarchy

import cleanclust
from cleanclust.errors import InvalidInput, NotApplicable
from tests.servers import run_cli
from tests.three_groups import SETS, TRUTH, cohort
from tests.three_groups import groups as groups
from tests.three_groups import lab as lab
from tests.three_groups import store as store


def test_subtypes(lab, groups):
    values = lab.dataset("first").expression
    assert list(groups.labels) == list(TRUTH)
    assert list(groups.genes.index) == list(values.std(axis=1).nlargest(60).index)
    assert groups.spread["chosen"].sum() == groups.count == 60
    np.testing.assert_allclose(groups.means[3], values.loc[groups.genes.index, TRUTH == 3].mean(axis=1))
    assert list(groups.groups["size"]) == [40, 30, 20]
    assert groups.samples["silhouette"].min() > 0.3
    assert len(set(zip(hierarchy.fcluster(groups.linkage, 3, "maxclust"), TRUTH, strict=True))) == 3
    expected = hierarchy.linkage(values.loc[groups.genes.index], "average", "correlation")
    np.testing.assert_allclose(groups.gene_linkage[:, 2:], expected[:, 2:])
    assert lab.subtypes("first", count=1, k=2).gene_linkage is None
    assert lab.result(groups.id).k == 3
    assert lab.subtypes("first", count="60", method="ward").id == groups.id


@pytest.mark.parametrize("metric", ["manhattan", "pearson"])
def test_a_tree_is_cut_into_exactly_k(lab, metric):
    assert lab.subtypes("first", count="20%", k=7, method="single", metric=metric).labels.nunique() == 7


def test_the_gmm_count_does_not_depend_on_the_seed(lab):
    first, second = (lab.select_genes("first", count="gmm", seed=seed) for seed in (0, 1))
    assert 55 <= first.count == second.count <= 65
    assert not first.notes


def test_the_default_k_comes_with_its_evidence(groups):
    assert groups.parameters["k"] == "stable"
    assert list(groups.evidence.index) == list(range(2, 9))
    assert groups.evidence["score"].idxmax() == 3
    assert list(groups.consensus.index) == list(groups.consensus.columns) == list(groups.labels.index)
    np.testing.assert_array_equal(groups.consensus, np.equal.outer(TRUTH, TRUTH))
    assert list(groups.groups["stability"]) == [1, 1, 1]


def test_naming_a_gap_rule_means_the_gap(lab):
    found = lab.subtypes("first", count=60, method="ward", gap_rule="one_se")
    assert (found.parameters["k"], found.k, found.evidence, found.consensus) == ("gap", 3, None, None)


def test_the_command_lists_the_evidence_for_a_given_k(lab, store):
    listed = run_cli(
        "--store", store, "subtypes", "first", "-k", "2", "--method", "ward", "--evidence"
    ).stdout
    assert listed.split()[:3] == ["k", "z", "p"]
    assert len(listed.splitlines()) == 8


def test_outliers_have_no_group_in_any_later_step(lab, tmp_path):
    values, clinical = cohort(8)
    values.iloc[100:130, 0] += 40
    dataset = lab.import_dataset("odd", values.iloc[:, ::3], species="human", clinical=clinical)
    found = lab.subtypes(dataset, count=90, method="average")
    assert found.outliers == list(found.noted("outliers")["item"]) == ["c8-00"]
    assert list(found.labels.dropna()) == list(TRUTH[3::3])
    assert found.crosstab("truth").sum().sum() == found.groups["size"].sum() == len(found.linkage) + 1 == 29
    assert set(lab.markers(found, top=20).table.query("group == 1")["id"]) == set(SETS["set 0"])
    assert lab.survival(found).groups["samples"].sum() == 29
    assert "Consensus" in found.report(tmp_path / "odd.html").read_text()


def test_small_groups_are_named_unless_there_is_only_one(lab):
    four = lab.import_dataset("four", cohort(9)[0].iloc[:, :4], species="human")
    assert "Groups of under 5 samples: '1', '2'" in lab.subtypes(four, k=2).notes
    assert lab.subtypes(four).noted("small_groups").empty


def test_a_group_that_is_nearer_to_another_is_named(lab):
    """The wide group surrounds the tight one."""
    values = cohort(9)[0].iloc[:, :30]
    values = values * 0 + np.random.default_rng(0).normal(8, [0.05] * 20 + [1] * 10, values.shape)
    found = lab.subtypes(lab.import_dataset("halo", values, species="human"), k=4, method="ward")
    loose = found.groups.index[found.groups["silhouette"] < 0]
    assert found.noted("loose_groups")["item"].tolist() == list(map(str, loose)) != []


def test_one_group_is_reported_as_such(lab, tmp_path):
    found = lab.subtypes(lab.import_dataset("alike", cohort(9)[0].iloc[:, :6], species="human"))
    assert found.k == 1
    assert "show no separate groups" in found.report(tmp_path / "alike.html").read_text()


def test_ranking_by_clean_score(lab):
    scores = lab.clean(lab.cluster("first"), sets=["planted"], permutations=0)
    positive = scores.genes["clean"][scores.genes["clean"] > 0]
    for dataset in ("first", "second"):
        genes = lab.select_genes(dataset, ranking=scores).genes
        assert genes["score"].to_dict() == positive.to_dict()
        assert list(genes.index) == list(genes.sort_values(["score", "sd"], ascending=False).index)


def test_missing_and_constant_rows_are_accounted_for(lab):
    values, _ = cohort(5)
    values.iloc[0, :10], values.iloc[1, :50], values.iloc[2] = np.nan, np.nan, 1
    found = lab.subtypes(lab.import_dataset("gaps", values, species="human"), count=58, k=3)
    assert dict(found.noted().to_numpy()) == {"filled": "1000", "mostly_missing": "1001", "constant": "1002"}
    assert found.expression.isna().sum().sum() == 10
    assert list(found.labels) == list(TRUTH)


@pytest.mark.parametrize(
    ("options", "kind", "message"),
    [
        ({"ranking": "variance"}, InvalidInput, "ranking: .*cv_guided"),
        ({"count": 0}, InvalidInput, "count: .*percentage"),
        ({"count": "0.1%"}, NotApplicable, "No gene is left"),
        ({"k": 0}, InvalidInput, "k: .*gap"),
        ({"k": 91}, NotApplicable, "90 samples cannot make 91"),
        ({"metric": "pearson"}, InvalidInput, "k-means is Euclidean"),
    ],
)
def test_refused_subtypes(lab, options, kind, message):
    with pytest.raises(kind, match=message):
        lab.subtypes("first", **options)


def test_markers(lab, groups):
    markers = lab.markers(groups, top=20, sets=["planted"])
    assert [sorted(part["id"]) for _, part in markers.table.groupby("group")] == [
        list(SETS[f"set {at}"]) for at in (0, 20, 40)
    ]
    assert markers.terms[["group", "set_id"]].to_numpy().tolist() == [
        [1, "set 0"],
        [2, "set 20"],
        [3, "set 40"],
    ]
    assert (lab.markers(groups, direction="down").table["effect"] < 0).all()


def test_a_crosstab_counts_every_sample(lab):
    values, clinical = cohort(7)
    grade = np.select([TRUTH == 1, TRUTH == 2], [10, 2], np.nan)
    lab.import_dataset("graded", values, species="human", clinical=clinical.assign(grade=grade))
    groups = lab.subtypes("graded", k=3)
    assert list(groups.crosstab("grade").to_dict("list").items()) == [
        ("2", [0, 30, 0]),
        ("10", [40, 0, 0]),
        ("(missing)", [0, 0, 20]),
    ]
    with pytest.raises(cleanclust.Error, match=r"no clinical column 'Grade'.*'grade'"):
        groups.crosstab("Grade")
