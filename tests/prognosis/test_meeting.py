"""Where scores, rankings and groups meet the tests of outcome."""

import pytest

from cleanclust.errors import InvalidInput, NotApplicable
from tests.three_groups import GENES, SETS, cohort
from tests.three_groups import lab as lab
from tests.three_groups import store as store


def test_genes_that_the_outcome_chose_are_tested_only_in_other_patients(lab):
    samples = lab.dataset("first").clinical.index
    half, rest = (lab.subset("first", samples=list(samples[at::2]), name=f"half {at}") for at in (0, 1))
    ranking = lab.prognosis(half)
    found = lab.subtypes(half, ranking=ranking, count=20, k=2)
    marked = lab.markers(half, by="event")
    for circular in (
        lambda: lab.survival(found),
        lambda: lab.survival(lab.name_groups(found, {1: "good"})),
        lambda: lab.survival(
            lab.subtypes("first", ranking=lab.differential(half, by="event"), k=2, count=20)
        ),
        lambda: lab.validate(lab.subtypes("second", ranking=ranking, count=60, k=3), "first"),
        lambda: lab.prognosis(["second", "first"], sets=marked),
        lambda: lab.prognosis(lab.score_samples(half, sets=marked)),
        lambda: lab.survival(half, by="1", scores=lab.score_samples(half, sets=marked)),
    ):
        with pytest.raises(NotApplicable, match="chosen by the outcome"):
            circular()
    assert lab.survival(lab.subtypes(rest, ranking=ranking, count=20, k=2)).logrank_p < 0.01
    assert lab.validate(found, "second", assign_only=True).labels.count() > 0
    assert len(lab.prognosis([rest, "second"], sets=marked, permutations=0).table) == 2


def test_a_signed_ranking_chooses_at_both_ends_and_by_gene(lab):
    values, clinical = cohort(5)
    values.iloc[40:50] *= -1
    lab.import_dataset("flipped", values, species="human", clinical=clinical)
    assert set(lab.select_genes("first", ranking=lab.prognosis("flipped"), count=20).genes.index) == set(
        GENES[40:60]
    )


def test_scores_meet_only_scores_of_the_same_sets(lab):
    named_like_genes = dict(zip(GENES, SETS.values(), strict=False))
    ours, theirs = (lab.score_samples(name, sets=named_like_genes) for name in ("first", "second"))
    others = lab.score_samples("second", sets=dict(zip(GENES, reversed(SETS.values()), strict=False)))
    found = lab.subtypes(ours, k=3)
    assert lab.validate(found, theirs, assign_only=True).summary["genes"] == len(SETS)
    with pytest.raises(InvalidInput, match="one holds scores and one genes"):
        lab.validate(found, "second")
    with pytest.raises(NotApplicable, match="different sets"):
        lab.validate(found, others)
    with pytest.raises(NotApplicable, match="different sets"):
        lab.prognosis([ours, others])


def test_the_listing_has_a_headline_for_a_model_with_no_groups(lab):
    fit = lab.survival("first", covariates=["age"], time="time", event="event")
    listed = lab.results(kind="survival").set_index("id").loc[fit.id]
    assert listed["headline"] == f"cox_p={fit.cox_p:.3g}"
    assert "outcome=(time=time event=event)" in listed["parameters"]
