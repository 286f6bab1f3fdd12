"""How often each p and q is 0.05 or less, on real cohorts in which its null was made true."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chisquare

from cleanclust_server.analysis.expression.leverage import dominant_samples
from cleanclust_server.analysis.random_bits import new_states
from cleanclust_server.analysis.significance import q_values
from cleanclust_server.analysis.standard import standardised
from cleanclust_server.analysis.survival.association import levels_test, numbers_test
from cleanclust_server.analysis.survival.logrank import logrank_p
from cleanclust_server.analysis.survival.patients import Patients
from cleanclust_server.analysis.survival.pooling import pool
from cleanclust_server.analysis.survival.random_sets import random_ends
from cleanclust_server.analysis.survival.regression import Z_95
from cleanclust_server.analysis.survival.row_cox import RowCox
from tests.cohorts import BREAST, cohort


def shuffled(clinical, rng, adjusted=False):
    """Covariates and strata go with the outcome, so that only the expression is cut off from it."""
    table, count = clinical.iloc[rng.permutation(len(clinical))], len(clinical)
    design = table[["age"] * adjusted].to_numpy(float)
    strata = table["er"].to_numpy(int) if adjusted else np.zeros(count, int)
    outcome = table["time"].to_numpy(float), table["event"].to_numpy(bool)
    return Patients(np.arange(count), np.zeros(count, int), np.ones(count, bool), *outcome, design, strata)


def passing(fits):
    """How often `p` passes, and how often the 95% limits leave out 1."""
    table = pd.concat(map(pd.DataFrame, fits))
    return np.mean([table["p"] <= 0.05, table["log_hr"].abs() > Z_95 * table["se"]], axis=1).tolist()


@pytest.mark.parametrize(
    ("name", "covariates", "strata"),
    [("scanb", ["age"], "er"), ("scanb", ["age", "AURKA", "ESR1"], None), ("unc", ["AURKA", "ESR1"], None)],
)
def test_shuffled_genes_beside_covariates_keep_the_rate_that_the_plain_tail_passes(name, covariates, strata):
    (table, clinical), rng = cohort(name), np.random.default_rng(3)
    design = np.column_stack([clinical[one] if one in clinical else table.loc[one] for one in covariates])
    within = clinical[strata].to_numpy(int) if strata else np.zeros(len(clinical), int)
    model = RowCox(clinical["time"].to_numpy(float), clinical["event"].to_numpy(bool), design, within)
    values = standardised(table.dropna().to_numpy())
    fits = [model.fit(rng.permuted(rng.choice(values, 250), axis=1)) for _ in range(60)]
    (p, limits), plain = passing(fits), np.mean([fit["chi2_p"] <= 0.05 for fit in fits])
    print(name, covariates, strata, p, limits, plain)
    assert 0.044 < min(p, limits) <= max(p, limits) < 0.054 < plain


@pytest.mark.parametrize("name", ["unc", pytest.param("vantveer", marks=pytest.mark.slow)])
def test_rows_that_one_tumour_dominates(name):
    (table, clinical), rng = cohort(name), np.random.default_rng(4)
    values, patients = standardised(table.to_numpy()), shuffled(clinical, rng)
    rows = rng.permuted(rng.choice(values[dominant_samples(values) >= 0], 15_000), axis=1)
    as_given = RowCox(patients.time, patients.event, patients.design, patients.strata).fit(rows, False)
    found, plain = passing([patients.fit(rows, checks=False)]), passing([as_given])
    print(name, found, plain)
    assert max(found) < 0.05 and min(plain) > 0.06


@pytest.mark.slow
@pytest.mark.parametrize("name", [*BREAST, "vantveer"])
def test_the_limits_of_shuffled_genes(name):
    (table, clinical), rng = cohort(name), np.random.default_rng(3)
    values, patients = table.to_numpy(), shuffled(clinical, rng)
    found = passing(
        [patients.fit(rng.permuted(rng.choice(values, 5000), axis=1), checks=False) for _ in range(20)]
    )
    print(name, found)
    assert 0.045 < min(found) <= max(found) < 0.056


@pytest.mark.slow
def test_genes_with_the_outcomes_shuffled():
    tables, clinicals = zip(*map(cohort, BREAST), strict=True)
    genes = tables[0].index.intersection(tables[1].index).intersection(tables[2].index)[::5]
    values, rng, rows = [table.loc[genes].to_numpy() for table in tables], np.random.default_rng(0), []
    for _ in range(400):
        fits = [shuffled(clinical, rng).fit(own) for clinical, own in zip(clinicals, values, strict=True)]
        pooled, adjusted = pool(fits), shuffled(clinicals[2], rng, adjusted=True).fit(values[2])
        found = dict(zip([*BREAST, "adjusted", "pooled"], [*fits, adjusted, pooled], strict=True))
        rows.append(
            {
                f"{name} {key}": np.mean(fit[key] <= 0.05)
                for name, fit in found.items()
                for key in fit
                if key[-1] == "p" and key != "chi2_p"
            }
            | {f"{name} any q": np.nanmin(q_values(fit["p"])) <= 0.05 for name, fit in found.items()}
        )
    rates = pd.DataFrame(rows).mean()
    print(len(genes), rates)
    assert rates.filter(regex="p$").between(0.03, 0.06).all()
    assert rates.filter(like="any q").max() < 0.08


def test_every_random_set_is_as_likely_whatever_the_largest_size():
    states = new_states(np.random.default_rng(0), 36_000)
    ends = random_ends(6, 2, states)
    sets, counts = np.unique(np.hstack(ends), axis=0, return_counts=True)
    assert len(sets) == 6 * 5 * 4 * 3 and all(len(set(genes)) == 4 for genes in sets)
    assert chisquare(counts).pvalue > 0.01
    np.testing.assert_array_equal(random_ends(6, 3, states)[..., :2], ends)


@pytest.mark.slow
@pytest.mark.parametrize("names", [["scanb"], BREAST])
def test_random_signatures_predict_outcome_but_do_not_beat_their_like(lab, names):
    genes, rng = cohort("scanb")[0].index, np.random.default_rng(1)
    for name in names:
        values, clinical = cohort(name)
        lab.import_dataset(f"whole {name}", values, species="human", clinical=clinical)
        genes = genes.intersection(values.index)
    sets = {f"random {number}": rng.choice(genes, 100, replace=False) for number in range(600)}
    table = lab.prognosis([f"whole {name}" for name in names], sets=sets).table
    rates = (table[["p", "p_random"]] <= 0.05).mean()
    print(names, rates)
    assert 0.025 < rates["p_random"] < 0.075
    assert len(names) > 1 or 0.35 < rates["p"] < 0.65


@pytest.mark.slow
@pytest.mark.parametrize("sizes", [(200, 120, 80), (379, 10, 6, 5), (392, 8)])
def test_table_one_and_strata_with_the_groups_shuffled(sizes):
    clinical, rng, rows = cohort("scanb")[1], np.random.default_rng(2), []
    subtype, er = (pd.factorize(clinical[name])[0] for name in ("subtype", "er"))
    time, event, age = (clinical[name].to_numpy(float) for name in ("time", "event", "age"))
    for _ in range(300):
        groups = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
        p = [levels_test(groups, subtype)[1], levels_test(groups, er)[1], numbers_test(groups, age)[1]]
        rows.append([*p, q_values(np.array(p)).min(), logrank_p(time, event > 0, groups, strata=er)])
    rates = (pd.DataFrame(rows, columns=["subtype", "er", "age", "any q", "stratified"]) <= 0.05).mean()
    print(sizes, rates)
    assert rates.max() < 0.085
