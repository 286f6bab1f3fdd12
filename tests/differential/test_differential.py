import io

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from cleanclust import InvalidInput, NotApplicable
from tests import small_lab
from tests.servers import run_cli

SAMPLES = [f"s{i}" for i in range(36)]
CLINICAL = pd.DataFrame(
    {
        "arm": ["drug", "control"] * 18,
        "pair": np.arange(36) // 2 * 7,
        "site": ["north"] * 18 + ["south"] * 18,
        "stage": ["I", "II", "III"] * 12,
        "age": np.random.default_rng(0).integers(30, 80, 36),
        "kit": ["x"] * 25 + ["y"] * 11,
        "time": np.arange(36.0) + 1,
        "slide": [f"slide{i}" for i in range(36)],
    },
    SAMPLES,
)
SETS = {f"block{at}": [f"g{i}" for i in range(20 * at, 20 * at + 20)] for at in range(6)}


def planted():
    """The first blocks of 20 genes follow arm, stage III, age and kit."""
    values = small_lab.expression(samples=36)
    causes = [
        CLINICAL["arm"] == "drug",
        CLINICAL["stage"] == "III",
        CLINICAL["age"] / 30,
        CLINICAL["kit"] == "y",
    ]
    for at, cause in enumerate(causes):
        values.iloc[20 * at : 20 * at + 20] += 4 * cause.to_numpy(float)
    return values


@pytest.fixture(scope="module")
def trial(lab):
    return lab.import_dataset("trial", planted(), species="human", clinical=CLINICAL)


def test_two_levels_go_against_the_control_or_the_reference(lab, trial):
    changed = lab.differential(trial, by="arm")
    assert changed.summary["comparison"] == "arm: drug vs control"
    assert set(changed.table.index[:20]) == set(SETS["block0"]) <= set(changed.up)
    difference = planted().iloc[:, ::2].mean(axis=1) - planted().iloc[:, 1::2].mean(axis=1)
    np.testing.assert_allclose(changed.table["log2_fold"][difference.index], difference)
    assert lab.differential(trial, by="arm", reference="drug").down == changed.up
    assert changed.significant(min_log2_fold=4) == changed.table.query("log2_fold >= 4").index.tolist()
    given = lab.differential(trial, labels=CLINICAL["arm"].iloc[::-1])
    pd.testing.assert_frame_equal(given.table, changed.table)
    assert lab.differential(trial, groups=CLINICAL["arm"].iloc[::-1]).id == given.id


def test_several_levels_give_an_f_test_and_each_level_against_the_reference(lab, trial):
    whole, third = lab.differential(trial, by="stage"), lab.differential(trial, by="stage", level="III")
    assert set(whole.table.index[:20]) == set(SETS["block1"])
    own = whole.contrasts.query("level == 'III'").set_index("id").loc[third.table.index]
    np.testing.assert_allclose(own[["log2_fold", "t", "q"]], third.table[["log2_fold", "t", "q"]])
    assert third.read("effects").shape == (400, 34)
    for use in (lambda: whole.up, lambda: whole.read("effects")):
        with pytest.raises(NotApplicable, match="`level`"):
            use()


def test_a_number_gives_a_slope(lab, trial):
    slopes = lab.differential(trial, by="age").table["log2_fold"]
    assert slopes["g45"] == pytest.approx(stats.linregress(CLINICAL["age"], planted().loc["g45"]).slope)


def test_pairs_that_are_numbered_give_the_paired_test(lab):
    values = planted().iloc[:5]
    few = lab.import_dataset(
        "trial-few", values, species="human", clinical=CLINICAL.rename(columns={"pair": "n"})
    )
    table = lab.differential(few, by="arm", covariates="n").table.loc[values.index]
    np.testing.assert_allclose(
        table["p"], stats.ttest_rel(values.iloc[:, ::2], values.iloc[:, 1::2], axis=1)[1]
    )


def test_missing_values_cost_their_own_row_or_sample_alone(lab):
    values, clinical = planted(), CLINICAL.assign(age=CLINICAL["age"].mask(np.arange(36) == 35))
    values.iloc[0, :5], values.iloc[1, ::2], values.iloc[2] = np.nan, np.nan, 3
    gapped = lab.import_dataset("trial-gaps", values, species="human", clinical=clinical)
    changed = lab.differential(gapped, by="arm", covariates="age")
    assert changed.table["df"]["g3"] - changed.table["df"]["g0"] == pytest.approx(5)
    assert changed.noted("untestable")["item"].tolist() == ["g1", "g2"]
    assert changed.noted("no_value")["item"].tolist() == ["s35"]
    assert np.isfinite(changed.read("effects")).all(axis=None)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "site", "covariates": ["age", "pair"]}, "'site' is confounded with 'pair':"),
        ({"by": "arm", "covariates": ["site", "pair"]}, "'site' is confounded with 'pair',"),
        ({"by": "slide"}, "replicates"),
        ({"by": "arm", "covariates": "arm"}, "is the column that is tested"),
        ({"by": "arm", "reference": "placebo"}, "It has 'control', 'drug'"),
        ({"by": "stage", "level": "I"}, "not one of 'II', 'III'"),
        ({"by": "weight"}, "no column 'weight'"),
        ({}, "Say what to compare"),
    ],
)
def test_what_cannot_be_fitted_is_refused_by_name(lab, trial, options, message):
    with pytest.raises((InvalidInput, NotApplicable), match=message):
        lab.differential(trial, **options)


@pytest.mark.parametrize("by_barcode", [False, True])
def test_a_patients_samples_need_the_patient_as_a_covariate(lab, trial, by_barcode):
    values, clinical = planted(), CLINICAL.rename(columns={"pair": "patient"})
    if by_barcode:
        codes = [f"TCGA-AB-{1000 + i // 2}-{('01', '11')[i % 2]}A" for i in range(36)]
        values, clinical = values.set_axis(codes, axis=1), CLINICAL[["arm"]].set_axis(codes)
    paired = lab.import_dataset("trial-patients", values, species="human", clinical=clinical)
    with pytest.raises(NotApplicable, match="add 'patient' to the covariates"):
        lab.differential(paired, by="arm")
    within = lab.differential(paired, by="arm", covariates="patient").table
    pd.testing.assert_frame_equal(within, lab.differential(trial, by="arm", covariates="pair").table)
    assert lab.differential(paired, by="arm", patient="sample").summary["residual_df"] == 34
    with pytest.raises(NotApplicable, match="several samples"):
        lab.traits(lab.score_samples(paired, sets=SETS))


def test_groups_that_were_found_in_the_same_values_are_refused(lab):
    values = small_lab.expression(5, samples=36)
    noise = lab.import_dataset("circle", values, species="human", clinical=CLINICAL)
    groups = lab.subtypes(noise, k=2, count=100)
    named = lab.name_groups(groups, {1: "A", 2: "B"})
    north = lab.subset(noise, where="site == north", name="circle-north")
    again = lab.import_dataset("circle-again", 2 ** values.iloc[50:], species="human", transform="log2")
    requests = [
        (groups, {}),
        (noise, {"groups": groups}),
        (noise, {"groups": named}),
        (north, {"by": groups}),
        (noise, {"groups": lab.subtypes(north, k=2, count=100)}),
        (lab.remove_batch(noise, batch="kit", name="circle-adjusted"), {"groups": groups}),
        (lab.score_samples(noise, sets=SETS), {"groups": groups}),
        (again, {"groups": groups}),
        (noise, {"labels": groups.labels}),
        (lab.add_clinical("circle", CLINICAL.assign(found=named.labels)), {"by": "found"}),
    ]
    for dataset, options in requests:
        with pytest.raises(NotApplicable, match="Use `markers`"):
            lab.differential(dataset, **options)
    other = lab.import_dataset("circle-other", small_lab.expression(6, samples=36), species="human")
    assert lab.differential(other, groups=named).summary["comparison"] == "group: B vs A"


def test_a_column_is_tested_though_subtypes_found_it_again(lab):
    values = planted().iloc[:20] + 9 * (CLINICAL["arm"] == "drug")
    arms = lab.import_dataset("trial-arms", values, species="human", clinical=CLINICAL)
    groups = lab.subtypes(arms, k=2, count=20)
    names = dict(zip(groups.labels, CLINICAL["arm"], strict=True))
    assert lab.name_groups(groups, names).labels.tolist() == CLINICAL["arm"].tolist()
    assert len(lab.differential(arms, by="arm").up) == 20


def test_after_remove_batch_the_values_from_before_are_fitted_with_the_batch(lab, trial):
    adjusted = lab.remove_batch(trial, batch="kit", keep="arm", name="trial-adjusted")
    south = [lab.subset(one, where="site == south", name=f"{one.name}-south") for one in (adjusted, trial)]
    scores = [lab.score_samples(one, sets=SETS) for one in (adjusted, trial)]
    for after, before in ((adjusted, trial), south, scores):
        expected = lab.differential(before, by="arm", covariates="kit").table
        pd.testing.assert_frame_equal(lab.differential(after, by="arm").table, expected)
    pd.testing.assert_frame_equal(lab.traits(scores[0]).table, lab.traits(scores[1], covariates="kit").table)


def test_a_few_scores_get_the_ordinary_t_and_no_fold_change(lab, trial):
    levels = lab.score_samples(trial, sets=SETS)
    changed, values = lab.differential(levels, by="arm"), levels.expression
    assert "log2_fold" not in changed.table
    expected = stats.ttest_ind(values.iloc[:, ::2], values.iloc[:, 1::2], axis=1)
    np.testing.assert_allclose(changed.table["t"][values.index], expected.statistic)
    assert "ordinary t tests" in changed.methods()


def test_traits_finds_what_each_score_follows(lab, trial):
    levels = lab.score_samples(trial, sets=SETS)
    follows = lab.traits(levels)
    strongest = follows.strongest.loc[list(SETS)[:4]]
    assert strongest["column"].tolist() == ["arm", "stage", "age", "kit"]
    assert (strongest["effect"] > 0).all()
    assert strongest["r2"]["block2"] == pytest.approx(
        levels.expression.loc["block2"].corr(CLINICAL["age"]) ** 2
    )
    np.testing.assert_allclose(follows.table["q"], stats.false_discovery_control(follows.table["p"]))
    assert not {"time", "slide"} & set(follows.table["column"])
    within = lab.traits(levels, columns=["arm", "site"], covariates="pair")
    assert within.noted("confounded")["item"].tolist() == ["site"]
    with pytest.raises(NotApplicable, match="score_samples"):
        lab.traits(trial)


def test_traits_of_a_clean_result_are_those_of_its_modules_scores(lab, plain_store, trial):
    lab.import_sets("trial", small_lab.gene_sets(), species="human")
    modules = lab.clean(lab.cluster(trial), sets=["trial"], permutations=0)
    follows = lab.traits(modules)
    pd.testing.assert_frame_equal(follows.table, lab.traits(lab.score_samples(trial, sets=modules)).table)
    assert set(follows.sets["set_id"]) == set(modules.modules["node"].astype(str))
    printed = run_cli("--store", plain_store, "traits", modules.id).stdout
    assert pd.read_csv(io.StringIO(printed), sep="\t")["id"].tolist() == follows.table["id"].tolist()


@pytest.mark.parametrize(
    ("options", "finding"),
    [
        (
            {"by": "arm", "covariates": "pair"},
            "differ between arm drug and control at q ≤ 0.05, allowing for pair",
        ),
        pytest.param({"by": "stage"}, "differ between the 3 levels of stage", marks=pytest.mark.slow),
        pytest.param({"by": "age"}, "genes follow age", marks=pytest.mark.slow),
        pytest.param(
            {"labels": pd.Series([1, 1, 2, 2], SAMPLES[:8:2])},
            "between group 2 and 1",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_a_report_states_its_finding_and_the_figures_show_the_first_genes(
    lab, trial, tmp_path, options, finding
):
    changed = lab.differential(trial, **options)
    assert finding in changed.report(tmp_path / "changed.html").read_text()
    assert changed.plot(tmp_path / "heat.svg", "heatmap", top=10).axes[0].images[0].get_size()[0] == 10
    heat = changed._view().heat_map(top=10)
    assert set(heat.genes.index) == set(changed.table.index[:10])
    if len(changed.groups):
        assert changed.design.iloc[:, 0][heat.samples[: heat.breaks[0]]].nunique() == 1
    assert [text.get_text() for text in changed.plot(genes=["g7"]).axes[0].texts] == ["g7"]


def test_the_trait_map_numbers_the_significant_pairs(lab, trial, tmp_path):
    follows = lab.traits(lab.score_samples(trial, sets=SETS))
    assert len(follows.plot().axes[0].texts) == follows.summary["significant"]
    assert "of 6 scores follow" in follows.report(tmp_path / "traits.html").read_text()
