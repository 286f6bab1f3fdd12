"""Each p of survival and validate keeps its error rate on shuffled real data. `-s` prints the rates."""

from functools import partial
from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom, chi2

from cleanclust_server.analysis.clustering.kmeans import kmeans
from cleanclust_server.analysis.levels import indicators
from cleanclust_server.analysis.subtypes.sample_groups import sample_points
from cleanclust_server.analysis.subtypes.validation import copied_samples, nearest_centroid, steady_genes
from cleanclust_server.analysis.survival.comparison import compare_survival
from cleanclust_server.analysis.survival.cox import fit_cox, proportional_hazards_p
from cleanclust_server.analysis.survival.few_events import drift_bias, exact_ratio, expected_events
from cleanclust_server.analysis.survival.logrank import chi_square_logrank, logrank_p, search_adjusted_p
from cleanclust_server.analysis.survival.outcomes import Outcome
from cleanclust_server.analysis.survival.regression import regress
from cleanclust_server.analysis.work import SERIAL
from tests.cohorts import clinical, expression
from tests.shared import shared

DESIGNS = [
    ("duke", [146, 10, 1, 1]),
    ("scanb", [379, 10, 6, 5]),
    ("duke", [151, 7]),
    ("unc", [60, 35, 17, 12]),
]


def outcomes(cohort):
    return clinical(cohort)["time"].to_numpy(float, copy=True), clinical(cohort)["event"].to_numpy() == 1


def shuffled_groups(sizes, runs):
    return np.random.default_rng(0).permuted(np.tile(np.repeat(range(len(sizes)), sizes), (runs, 1)), axis=1)


def assert_nominal(title, rows):
    """A p that does not exist makes no claim."""
    table = pd.DataFrame(rows).astype("Float64").fillna(1)
    for level in (0.05, 0.01):
        rates = (table <= level).mean()
        print(title, level, rates.round(3).to_dict())
        assert rates.max() <= binom.ppf(0.9995, len(table), level) / len(table), rates


def test_the_logrank_p_of_tiny_groups_keeps_its_rate():
    time, event = outcomes("duke")
    groupings = shuffled_groups([146, 10, 1, 1], 100)
    assert np.mean(chi_square_logrank(time, event, groupings) <= 0.05) > 0.12
    assert_nominal("duke", [{"logrank_p": logrank_p(time, event, groups)} for groups in groupings])


def test_lone_patients_leave_the_logrank_test_its_power():
    time, event = outcomes("duke")
    order, rng = np.lexsort((~event, time)), np.random.default_rng(0)
    time, event = time[order], event[order]
    found = [
        logrank_p(time, event, np.fromiter(dealt([90, 66, 1, 1], 2.5, event, rng), int)) for _ in range(15)
    ]
    assert np.mean(np.array(found) <= 0.05) > 0.7


def test_a_small_group_that_fails_early_is_still_found():
    time, event = outcomes("scanb")
    groups = np.isin(np.arange(400), np.flatnonzero(event & (time < np.median(time[event])))[:4])
    found = compare_survival(time, event, pd.Series(groups), pd.DataFrame(index=range(400)))
    assert max(found.logrank_p, found.cox_p, found.tables["pairwise"]["p"][0]) < 0.001
    assert found.tables["hazard_ratios"]["lower"][0] > 5


def test_one_early_death_is_no_strong_claim():
    """The fifth of 158 patients to die is in a group of one. Chance puts it that early in 3% of shuffles."""
    time, event = outcomes("duke")
    groups = np.arange(158) == np.argsort(np.where(event, time, np.inf))[4]
    found = compare_survival(time, event, pd.Series(groups), pd.DataFrame(index=range(158)))
    ratio = found.tables["hazard_ratios"].iloc[0]
    assert found.logrank_chi2_p < 1e-6
    assert min(found.logrank_p, found.cox_p, ratio["p"]) > 0.025
    assert (ratio["lower"] < 1) == (ratio["p"] > 0.05)


def test_the_tests_of_a_model_allow_for_few_events_and_for_covariates():
    time, event = outcomes("duke")
    groups = np.isin(np.arange(158), np.flatnonzero(event)[np.argsort(time[event])[[20, 21, 22, 23]]])
    design, strata = groups[:, None].astype(float), np.zeros(158, int)
    fit = fit_cox(time, event, design)
    [plain] = proportional_hazards_p(time, event, design, fit, [fit.finite], strata, np.zeros(1))
    found = compare_survival(time, event, pd.Series(groups), pd.DataFrame(index=range(158)))
    assert found.ph_p == pytest.approx(chi2.sf(chi2.isf(plain, 1) / (1 + 2 / 4 + 2 / 46), 1))

    table = clinical("scanb")
    older = table["age"] > table["age"].quantile(0.9)
    adjusted = compare_survival(
        *outcomes("scanb"), older, expression("scanb").loc[["AURKA", "ESR1"], table.index].T
    )
    assert adjusted.cox_chi2_p < adjusted.cox_p < 0.05
    ratio = adjusted.tables["hazard_ratios"].iloc[0]
    plain, corrected = chi2.isf([[adjusted.cox_chi2_p, ratio["chi2_p"]], [adjusted.cox_p, ratio["p"]]], 1)
    assert corrected[1] / plain[1] == pytest.approx(corrected[0] / plain[0])


def test_exact_ratios_and_expected_events_by_hand():
    assert exact_ratio(9, 3, 1)[2] == pytest.approx(2 * binom.sf(2, 4, 0.25))
    hazards = expected_events(np.array([2.0, 1, 2, 3]), np.array([True, True, False, False]))
    assert hazards == pytest.approx([1 / 4 + 1 / 3, 1 / 4, 1 / 4 + 1 / 3, 1 / 4 + 1 / 3])


@pytest.mark.slow
@pytest.mark.timeout(1200)
@pytest.mark.parametrize(("cohort", "sizes"), DESIGNS)
def test_logrank_tests_on_shuffled_groups(cohort, sizes):
    time, event = outcomes(cohort)
    rows, nothing = [], pd.DataFrame(index=range(len(time)))
    for groups in shuffled_groups(sizes, 300):
        found = compare_survival(time, event, pd.Series(groups), nothing)
        pairs = found.tables["pairwise"].fillna({"p": 1, "p_adjusted": 1})
        rows.append(
            {
                "logrank_p": found.logrank_p,
                "pair": pairs["p"][len(sizes) - 2],
                "holm": pairs["p_adjusted"].min(),
            }
        )
    assert_nominal(f"{cohort} {sizes}", rows)


@pytest.mark.slow
@pytest.mark.timeout(1200)
@pytest.mark.parametrize(
    ("cohort", "sizes", "covariates"), [*((*design, []) for design in DESIGNS), ("scanb", [382, 18], ["age"])]
)
def test_cox_models_on_shuffled_groups(cohort, sizes, covariates):
    time, event = outcomes(cohort)
    rows, tails, table = [], [], clinical(cohort)[covariates]
    groupings = shuffled_groups(sizes, 600)
    for groups in groupings:
        model = regress(
            time, event, pd.Series(groups, table.index), table, None, SERIAL, np.zeros(len(time), int)
        )
        smallest = model.ratios.iloc[len(sizes) - 2]
        rows.append({"cox_p": model.p, "ratio": smallest["p"], "ph_p": smallest["ph_p"]})
        tails.append(model.chi2_p)
    plain = {"cox_chi2_p": tails, "logrank_chi2_p": chi_square_logrank(time, event, groupings)}
    print("uncorrected", (pd.DataFrame(plain) <= 0.05).mean().round(3).to_dict())
    assert_nominal(f"{cohort} {sizes} {covariates}", rows)


@pytest.mark.slow
@pytest.mark.timeout(1200)
@pytest.mark.parametrize("variable", ["groups", "gene", "extreme"])
def test_a_ratio_beside_covariates(variable):
    """The variable is shuffled beside AURKA and ESR1, as groups, as a gene, or with one extreme value."""
    (time, event), rng, rows = outcomes("unc"), np.random.default_rng(0), []
    genes = expression("unc")[clinical("unc").index].dropna()
    table, strata = genes.loc[["AURKA", "ESR1"]].T, np.zeros(len(time), int)
    for _ in range(3000):
        values = pd.Series(rng.permutation(genes.iloc[rng.integers(len(genes))]), table.index)
        if variable == "extreme":
            values.iloc[rng.integers(len(values))] += 15 * values.std()
        groups = values.rank(method="first") > 62 if variable == "groups" else None
        covariates = table.assign(own=values)[["own", *table]] if groups is None else table
        ratio = regress(time, event, groups, covariates, None, SERIAL, strata).ratios.iloc[0]
        rows.append(ratio[["p", "chi2_p"]])
        assert ratio["note"] or (ratio["lower"] < 1 < ratio["upper"]) == (ratio["p"] > 0.05)
    found = pd.DataFrame(rows)
    print("uncorrected", (found.pop("chi2_p").dropna() <= 0.05).mean())
    assert_nominal(variable, found)


def dealt(sizes, ratio, event, rng):
    """Groups for outcomes in their order in time, where all but the first have a constant hazard `ratio`."""
    left, hazards = np.array(sizes, float), np.array([1] + [ratio] * (len(sizes) - 1))
    for failed, chance in zip(event, rng.random(len(event)), strict=True):
        weights = np.cumsum(left * hazards if failed else left)
        left[group := np.searchsorted(weights, chance * weights[-1], "right")] -= 1
        yield group


@pytest.mark.parametrize(
    ("cohort", "sizes", "ratio", "runs"),
    [
        ("duke", [143, 5, 5, 5], 4, 300),
        pytest.param("duke", [151, 7], 4, 1000, marks=pytest.mark.slow),
        pytest.param("duke", [155, 3], 8, 1000, marks=pytest.mark.slow),
        pytest.param("unc", [60, 35, 17, 12], 3, 1000, marks=pytest.mark.slow),
        pytest.param("scanb", [382, 18], 4, 1000, marks=pytest.mark.slow),
    ],
)
def test_small_groups_with_a_constant_ratio_seldom_seem_to_drift(cohort, sizes, ratio, runs):
    time, event = outcomes(cohort)
    order, rng, rows = np.lexsort((~event, time)), np.random.default_rng(0), []
    time, event, strata = time[order], event[order], np.zeros(len(time), int)
    for _ in range(runs):
        groups = np.fromiter(dealt(sizes, ratio, event, rng), int)
        design, events = (
            indicators(groups, range(1, len(sizes))),
            np.bincount(groups[event], None, len(sizes)),
        )
        bias, fit = drift_bias(events[1:], events[0]), fit_cox(time, event, design)
        test = partial(proportional_hazards_p, time, event, design, fit, [fit.estimable], strata)
        rows.append({"ph_p": test(bias)[0], "plain": test(0 * bias)[0]})
    table = pd.DataFrame(rows)
    print("uncorrected", plain := (table.pop("plain") <= 0.05).mean())
    assert_nominal(f"{cohort} {sizes} x {ratio}", table)
    assert plain > (table["ph_p"] <= 0.05).mean()


@pytest.mark.slow
def test_the_adjusted_p_on_shuffled_outcomes():
    time, event = outcomes("duke")
    groupings = [shuffled_groups(sizes, 1)[0] for sizes in ([142, 6, 5, 5], [151, 7], [80, 50, 28], [79, 79])]
    rng = np.random.default_rng(0)
    orders = enumerate(rng.permutation(158) for _ in range(1000))
    rows = [
        {"p_adjusted": search_adjusted_p(time[o], event[o], groupings, 199, run).min()} for run, o in orders
    ]
    assert_nominal("duke", rows)


def carried(first, second, k=4, genes=500):
    """Two tables on the most variable genes that they share, with the k-means groups of the first."""
    first = first[first.index.isin(second.index)]
    first = first.loc[first.std(axis=1).nlargest(genes).index]
    labels = kmeans(np.ascontiguousarray(first.to_numpy().T), k, seed=0).labels
    return first.to_numpy(), labels, second.loc[first.index].to_numpy()


def validated(first, labels, second, time, event, seed=0):
    assigned = nearest_centroid(first, labels, second, seed)
    outcome = Outcome(time, event, pd.Series(range(len(time))), "sample", [])
    return {
        "fit_p": assigned.fit_p,
        "outcome_p": assigned.outcome_p(outcome) if assigned.enough_classified else None,
    }


@pytest.mark.slow
@pytest.mark.timeout(1200)
@pytest.mark.parametrize("null", ["noise", "labels", "small groups", "gene ids", "outcomes"])
def test_validation_of_meaningless_groups(null):
    first, labels, second = carried(expression("unc"), expression("duke"))
    (time, event), rng, rows = outcomes("duke"), np.random.default_rng(0), []
    for run in range(200):
        ours, groups, theirs, order = first, labels, second, np.arange(len(time))
        if null == "noise":
            ours = rng.permuted(first, axis=1)
            groups = kmeans(np.ascontiguousarray(ours.T), 4, starts=1, seed=run).labels
        elif null == "labels":
            groups = rng.permutation(labels)
        elif null == "small groups":
            groups = rng.permutation(np.repeat(range(4), [112, 10, 1, 1]))
        elif null == "gene ids":
            theirs = rng.permutation(second)
        else:
            order = rng.permutation(order)
        rows.append(validated(ours, groups, theirs, time[order], event[order], run))
    assert_nominal(null, pd.DataFrame(rows).drop(columns=["fit_p"] if null == "outcomes" else []))


@pytest.mark.slow
def test_validation_on_one_module_holds_for_its_groups_and_not_for_shuffled_ones():
    unc, scanb = expression("unc").align(expression("scanb"), join="inner", axis=0)
    module = unc.corrwith(unc.loc["AURKA"], axis=1).nlargest(40).index
    others = unc.drop(module).std(axis=1).nlargest(1000).index
    steady = others[steady_genes(unc.loc[module].to_numpy(), unc.loc[others].to_numpy())]
    first, second = (table.loc[[*module, *steady]].to_numpy() for table in (unc, scanb))
    labels = kmeans(np.ascontiguousarray(first[:40].T), 2, seed=0).labels
    assert nearest_centroid(first, labels, second, steady=len(steady)).held
    shuffles = enumerate(np.random.default_rng(0).permuted(np.tile(labels, (200, 1)), axis=1))
    fits = [nearest_centroid(first, groups, second, run, steady=len(steady)) for run, groups in shuffles]
    assert_nominal("one module", [{"fit_p": fit.fit_p} for fit in fits])


@pytest.mark.slow
@pytest.mark.parametrize("cohort", ["unc", "duke", "scanb"])
def test_breast_subtypes_do_not_hold_in_leukaemia(cohort):
    probes = pd.read_table(shared("cohorts/hgu95av2.probes.tsv.gz"), index_col=0)
    symbols = probes.reset_index().merge(pd.read_table(shared("cohorts/symbols.entrez.tsv.gz")))
    symbols = symbols.drop_duplicates("symbol")
    leukaemia = expression("all").loc[symbols["probe"]].set_axis(symbols["symbol"])
    assert not nearest_centroid(*carried(expression(cohort), leukaemia)).held


@pytest.mark.slow
def test_most_subtypes_of_one_breast_cohort_hold_in_another():
    rows = []
    for (first, second), k in product(permutations(["unc", "duke", "scanb"], 2), (2, 3, 4)):
        ours, theirs = expression(first), expression(second)
        ours = ours.loc[ours.std(axis=1).nlargest(1000).index]
        labels = kmeans(sample_points(ours.to_numpy(), np.arange(1000)), k, seed=0).labels
        genes = ours.index[ours.index.isin(theirs.index)]
        found = nearest_centroid(ours.loc[genes].to_numpy(), labels, theirs.loc[genes].to_numpy())
        rows.append((first, k, second, found.fit_p, found.strength, found.held))
    table = pd.DataFrame(rows, columns=["first", "k", "second", "fit_p", "strength", "held"])
    print(table)
    assert table["held"].sum() >= 15


@pytest.mark.slow
@pytest.mark.parametrize("cohort", ["duke", "scanb"])
def test_real_subtypes_hold_and_no_tumour_is_taken_for_a_copy(cohort):
    first, labels, second = carried(expression("unc"), expression(cohort))
    assert nearest_centroid(first, labels, second).held
    assert (copied_samples(first, second) < 0).all()
    for table in (first, second):
        assert (copied_samples(table[:, ::2], table[:, 1::2]) < 0).all()
