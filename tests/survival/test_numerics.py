import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm
from statsmodels.duration.hazard_regression import PHReg
from statsmodels.duration.survfunc import survdiff
from statsmodels.stats.multitest import multipletests

from cleanclust.errors import Error
from cleanclust_server.analysis.survival.comparison import compare_survival
from cleanclust_server.analysis.survival.cox import fit_cox
from cleanclust_server.analysis.survival.logrank import logrank_p, search_adjusted_p
from tests.shared import shared


def compare(time, event, groups, reference=None, **covariates):
    groups = pd.Series(list(groups))
    frame = pd.DataFrame(covariates, index=groups.index)
    return compare_survival(np.array(time, float), np.array(event, bool), groups, frame, reference)


def test_a_lone_patient_does_not_hide_a_difference():
    """The leukaemias' groups have 56, 17, 10, 4 and 1 patients, and the first two differ."""
    table = pd.read_csv(shared("cohorts/all.clinical.tsv"), sep="\t").dropna(subset=["time", "event"])
    found = compare(table["time"], table["event"], table["mol_biol"])
    assert found.logrank_p < 0.005


def test_agrees_with_r():
    """R 4.2.2, survival 3.5.3: survfit(conf.type = "log-log"), survdiff, and coxph(~ age + er + subtype)."""
    unc = pd.read_csv(shared("cohorts/unc.clinical.tsv"), sep="\t", index_col=0)
    found = compare(unc["time"], unc["event"], unc["subtype"], age=unc["age"].array, er=unc["er"].array)
    assert (found.cox_p, found.logrank_chi2_p) == pytest.approx((0.09564301075, 0.008038317012), rel=1e-6)
    assert found.concordance == pytest.approx(0.7071428571)
    groups = found.tables["groups"].set_index("group")
    assert list(groups.loc["Basal-like", "median":"median_upper"]) == [27, 20, pd.NA]
    ratios = found.tables["hazard_ratios"].set_index(["variable", "level"])
    assert ratios.loc[("group", "LuminalB"), "reference"] == "LuminalA"
    ratio, lower, upper, p, plain = ratios.loc[
        ("group", "LuminalB"), ["hazard_ratio", "lower", "upper", "p", "chi2_p"]
    ]
    assert [ratio, plain] == pytest.approx([3.094383733, 0.04696453834], rel=1e-6)
    widened = np.log([1.0152719306, 9.431178387]) - np.log(ratio), norm.isf(plain / 2) / norm.isf(p / 2)
    assert [lower, upper] == pytest.approx(ratio * np.exp(np.multiply(*widened)), rel=1e-6)
    assert list(ratios.loc[["age", "er"], "ph_p"]) == pytest.approx([0.9766470087, 0.1538304523], rel=1e-6)
    assert ratios.loc[("group", "Normal_Breast-like"), "hazard_ratio"] is pd.NA
    pairs = found.tables["pairwise"].dropna()
    assert list(pairs["p_adjusted"]) == pytest.approx(multipletests(list(pairs["p"]), method="holm")[1])
    notes = {note.code: note for note in found.notes}
    assert "no events" in notes["no_hazard_ratio"].message
    assert notes["no_covariate"].items == ("113", "114")
    assert notes["group_not_modelled"].items == notes["small_groups"].items == ("Claudin-low",)


@pytest.mark.parametrize("groups", [2, 5])
def test_logrank_is_statsmodels(groups):
    rng = np.random.default_rng(groups)
    time, event, labels = rng.integers(0, 15, 90) * 1.0, rng.random(90) < 0.6, rng.integers(0, groups, 90)
    assert logrank_p(time, event, labels) == pytest.approx(survdiff(time, event, labels)[1])


def test_cox_with_ties_is_statsmodels():
    rng = np.random.default_rng(0)
    time, event, design = rng.integers(0, 8, 90) * 1.0, rng.random(90) < 0.6, rng.normal(size=(90, 3))
    ours, theirs = fit_cox(time, event, design), PHReg(time, design, status=event, ties="efron").fit()
    np.testing.assert_allclose([ours.coefficients, ours.errors], [theirs.params, theirs.bse], rtol=1e-6)
    assert ours.gain == pytest.approx(theirs.llf - theirs.model.loglike(np.zeros(3)))


@pytest.mark.parametrize("extreme", [999, 1e7])
@pytest.mark.parametrize("failed", [True, False])
def test_an_extreme_covariate_in_the_first_sample_to_leave_changes_nothing(extreme, failed):
    """Its event is then certain, and if it is censored it is in no risk set."""
    rng = np.random.default_rng(0)
    groups, level = rng.integers(0, 2, 80), rng.normal(size=80)
    time, event = rng.exponential(size=80) / np.exp(level + 0.7 * groups), rng.random(80) < 0.7
    plain = compare(time, event, groups, "0", level=level)
    found = compare([0, *time], [failed, *event], [0, *groups], "0", level=[extreme, *level])
    assert (found.cox_p, found.ph_p) == pytest.approx((plain.cox_p, plain.ph_p), rel=1e-5)
    ours, theirs = (one.tables["hazard_ratios"].drop(columns="p") for one in (found, plain))
    # The sample still counts in the dispersion of the model without the covariate.
    for limit in ("lower", "upper"):
        assert list(ours.pop(limit)) == pytest.approx(list(theirs.pop(limit)), rel=0.01)
    pd.testing.assert_frame_equal(ours, theirs)


def test_two_diverging_groups_leave_the_others_their_ratios():
    rng = np.random.default_rng(0)
    time, event = rng.integers(1, 300, 3000) * 1.0, rng.random(3000) < 0.6
    time[:2], event[:2] = (0, 200), (True, False)
    design = np.column_stack([np.eye(3000, 2), rng.integers(0, 30, (3000, 1)) == np.arange(1, 30)])
    assert fit_cox(time, event, design).finite.tolist() == [False] * 2 + [True] * 29


def test_curve_by_hand():
    tables = compare([1, 2, 2, 4, 3, 5], [1, 1, 0, 1, 0, 1], "aaaabb").tables
    curve = tables["curves"].query("group == 'a'")
    assert list(curve["survival"]) == pytest.approx([1, 0.75, 0.5, 0])
    assert list(curve["at_risk"]) == [4, 4, 3, 1]
    assert tables["groups"]["median"][0] == 3  # the middle of the stretch at a half


def test_crossing_hazards_are_flagged():
    rng = np.random.default_rng(0)
    found = compare(np.r_[rng.weibull(0.5, 80), rng.weibull(4, 80)], [1] * 160, "a" * 80 + "b" * 80)
    assert found.ph_p < 1e-6
    assert [note.code for note in found.notes] == ["not_proportional"]


def test_labels_typed_in_two_ways_are_pointed_out():
    notes = compare(range(12), [1] * 12, ["Lum A", "luma.", "ER+", "ER-"] * 3).notes
    assert {note.code: note.items for note in notes}["similar_levels"] == ("Lum A", "luma.")


def test_separated_groups_keep_their_p_but_have_no_ratio():
    found = compare(range(12), [1] * 12, "a" * 6 + "b" * 6)
    assert "diverges" in found.tables["hazard_ratios"]["note"][0]
    assert found.cox_chi2_p == pytest.approx(2.193e-4, rel=1e-3)  # the limit: 2 log C(12, 6) on one degree


def test_no_ratio_is_given_against_a_group_that_a_covariate_repeats():
    rng = np.random.default_rng(0)
    data = rng.exponential(size=60), [1] * 60, "abc" * 20
    covariates = {"lineage": list("BBT" * 20), "age": rng.normal(size=60)}
    against_a, against_c = (compare(*data, one, **covariates).tables["hazard_ratios"] for one in "ac")
    assert against_a["hazard_ratio"].notna().tolist() == [True, False, False, True]  # b, c, lineage, age
    assert against_c["hazard_ratio"].notna().tolist() == [False, False, False, True]
    assert against_c["ph_p"].notna().tolist() == [False, False, False, True]
    unconfounded = compare(*data, "a", age=covariates["age"]).tables["hazard_ratios"]
    assert against_a["hazard_ratio"][0] == pytest.approx(unconfounded["hazard_ratio"][0])


@given(
    st.lists(
        st.tuples(st.integers(0, 6), st.booleans(), st.sampled_from("abc"), st.integers(0, 9)),
        min_size=4,
        max_size=14,
    ),
    st.booleans(),
)
def test_tiny_cohorts_give_sane_numbers_or_a_reason(rows, adjusted):
    time, event, groups, age = zip(*rows, strict=True)
    try:
        found = compare(time, event, groups, **({"age": age} if adjusted else {}))
    except Error:
        return
    for p in (found.cox_p, found.logrank_p, found.concordance, found.ph_p):
        assert p is None or 0 <= p <= 1
    assert np.isfinite(found.tables["curves"].drop(columns="group").to_numpy(float)).all()
    ratios = found.tables["hazard_ratios"]
    assert (ratios["hazard_ratio"].isna() == (ratios["note"] != "")).all()
    assert (ratios["upper"].dropna() < 1e9).all()


@pytest.mark.parametrize(
    ("groups", "options", "message"),
    [
        ("aaaaaa", {}, "only one group"),
        ("ababab", {"copy": list("xyxyxy")}, "already determine"),
        ("ababab", {"age": [1] * 6}, "same for every sample"),
        ("ababac", {"reference": "c"}, "would diverge"),
        ("ababab", {"reference": "z"}, "not one of the groups"),
    ],
)
def test_refusals(groups, options, message):
    with pytest.raises(Error, match=message):
        compare(range(6), [1, 1, 1, 1, 0, 0], groups, **options)


def test_search_correction_knows_copies_from_new_tries():
    rng = np.random.default_rng(4)
    time, event, labels = rng.exponential(size=150), rng.random(150) < 0.7, rng.integers(0, 3, (10, 150))
    time[labels[0] == 0] *= 0.68
    raw = logrank_p(time, event, labels[0])
    assert 0.005 < raw < 0.3
    assert search_adjusted_p(time, event, [labels[0]] * 10, 4000, 0)[0] == pytest.approx(raw, rel=0.3)
    assert search_adjusted_p(time, event, labels, 4000, 0)[0] == pytest.approx(1 - (1 - raw) ** 10, rel=0.25)


@pytest.mark.heavy
def test_the_best_adjusted_p_is_calibrated():
    rng = np.random.default_rng(0)
    time, event = rng.exponential(size=100), rng.random(100) < 0.4
    # Groupings that partly agree, as those of a sweep do.
    groupings = np.where(rng.random((20, 100)) < 0.7, rng.integers(0, 4, 100), rng.integers(0, 4, (20, 100)))
    adjusted, plain = [], []
    for run in range(600):
        order = rng.permutation(100)
        adjusted.append(search_adjusted_p(time[order], event[order], groupings, 99, run).min())
        plain.append(min(logrank_p(time[order], event[order], labels) for labels in groupings))
    assert 0.03 < np.mean(np.array(adjusted) <= 0.05) < 0.07
    assert np.mean(np.array(plain) <= 0.05) > 0.3
