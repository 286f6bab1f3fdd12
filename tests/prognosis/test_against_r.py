"""Prognosis, strata and Table 1 on real cohorts, against R's survival 3.5.3 and metafor."""

import pandas as pd
import pytest
from scipy.stats import chi2

from tests.cohorts import BREAST, cohort
from tests.shared import shared

UNC, *_ = DATASETS = [f"{name} for cox" for name in BREAST]


@pytest.fixture(scope="module")
def reference(lab):
    table = pd.read_csv(shared("reference/breast.cox.tsv"), sep="\t", index_col=0)
    for name, dataset in zip(BREAST, DATASETS, strict=True):
        values, clinical = cohort(name)
        lab.import_dataset(dataset, values.loc[table.index], species="human", clinical=clinical)
    return table


def test_each_cohort_and_the_pooled_estimates(lab, reference):
    risk = lab.prognosis(DATASETS, time="time", event="event")
    pooled = ["log_hr", "se", "p", "tau2", "i2"]
    assert (risk.table[pooled] - reference[pooled]).abs().max(axis=None, skipna=False) < 1e-5
    for name, dataset in zip(BREAST, DATASETS, strict=True):
        own = risk.cohorts[risk.cohorts["dataset"] == dataset].set_index("id")
        for column in ("log_hr", "se", "p"):
            assert (own[column] - reference[f"{name}_{column}"]).abs().max(skipna=False) < 1e-5


def test_a_gene_with_a_covariate_and_strata(lab, reference):
    # f <- coxph(Surv(time, event) ~ scale(AURKA) + age + strata(er)), against the same without the gene.
    [fit] = lab.prognosis(UNC, genes=["AURKA"], covariates="age", strata="er").cohorts.to_dict("records")
    dispersion = chi2.isf(fit["chi2_p"], 1) / chi2.isf(fit["p"], 1)
    expected = {"samples": 122, "log_hr": 0.62626672, "chi2_p": 0.0058054141}
    expected |= {"se": 0.21818942 * dispersion**0.5}
    expected |= {"ph_p": 0.76888081, "concordance": 0.64533333, "added_concordance": 0.64533333 - 0.58177778}
    assert {name: fit[name] for name in expected} == pytest.approx(expected, 1e-5)
    assert fit["chi2_p"] <= fit["p"] < 2 * fit["chi2_p"]

    alone = lab.survival(UNC, covariates=["AURKA", "age"], strata="er")
    assert alone.logrank_p is None
    assert alone.hazard_ratios["per"].tolist() == ["SD", "unit"]
    assert alone.hazard_ratios["hazard_ratio"].tolist() == pytest.approx([1.870614, 0.987002], 1e-5)
    assert alone.hazard_ratios["lower"][0] == pytest.approx(fit["lower"], 1e-5)
    assert alone.hazard_ratios["ph_p"].tolist() == pytest.approx([0.76888081, 0.63563498], 1e-5)
    assert [alone.cox_p, alone.ph_p, alone.concordance] == pytest.approx(
        [0.0034643012, 0.87381326, 0.64533333]
    )


def test_groups_within_strata(lab, reference):
    # coxph and survdiff of Surv(time, event) ~ node + strata(er).
    fit = lab.survival(UNC, by="node", strata="er", reference=0)
    found = [fit.logrank_p, fit.logrank_chi2_p, fit.cox_p, fit.concordance, fit.ph_p, fit.pairwise["p"][0]]
    expected = [3.2721303e-5, 3.2721303e-5, 8.4018232e-6, 0.69398148, 0.47199171, 3.2721303e-5]
    assert found == pytest.approx(expected, 1e-5)
    [binary] = lab.survival(UNC, covariates="node", strata="er").hazard_ratios.to_dict("records")
    assert [binary[name] for name in ("level", "reference", "per")] == ["1", "0", ""]
    assert [binary["hazard_ratio"], fit.hazard_ratios["hazard_ratio"][0]] == pytest.approx(
        [6.857875] * 2, 1e-5
    )


def test_a_limit_to_follow_up(lab, reference):
    # coxph(Surv(pmin(time, 24), event & time <= 24) ~ scale(AURKA))
    row = lab.prognosis(UNC, genes="AURKA", follow_up=24).table.loc["AURKA"]
    assert [row["events"], row["log_hr"]] == pytest.approx([25, 0.69546821], 1e-6)
    fit = lab.survival(UNC, by="er", follow_up=24)
    assert fit.curves["time"].max() == 24
    assert (
        len(fit.noted("follow_up")) + fit.samples["event"].sum()
        == cohort("unc")[1].dropna(subset="er")["event"].sum()
    )


def test_table_one(lab, reference):
    table = lab.table_one(UNC, by="er")
    assert list(table) == ["variable", "level", "all", "0", "1", "test", "p", "q"]
    assert not {"er", "time", "event", "os_time", "geo_sample"} & set(table["variable"])
    # chisq.test(correct = FALSE) and kruskal.test.
    tests = table.dropna(subset="p").set_index("variable")
    assert tests["p"][["node", "age"]].tolist() == pytest.approx([0.31976274, 0.26621608])
    clinical = cohort("unc")[1].dropna(subset="er")
    positive = clinical[clinical["er"] == 1]
    cells = table.set_index(["variable", "level"])["1"]
    assert cells["patients", ""] == str(len(positive))
    assert cells["node", "1"] == f"{positive['node'].sum():.0f} ({positive['node'].mean():.0%})"
    assert cells["age", "median (IQR)"] == "{:g} ({:g} to {:g})".format(
        *positive["age"].quantile([0.5, 0.25, 0.75])
    )
