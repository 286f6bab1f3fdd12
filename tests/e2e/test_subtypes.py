"""Subtypes and markers, on made-up cohorts with three planted groups."""

import numpy as np
import pytest
from scipy.cluster import hierarchy

import cleanclust
from cleanclust.errors import InvalidInput, NotApplicable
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


def test_gmm_count(lab):
    selection = lab.select_genes("first", count="gmm", fdr=0.05)
    assert 60 <= selection.count <= 70
    assert "another seed" in selection.notes[0]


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
