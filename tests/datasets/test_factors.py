"""A categorical column of numbers gives the results of the same column written in words."""

import numpy as np
import pandas as pd
import pytest

OUTCOME = {"time": "time", "event": "event"}


@pytest.fixture(scope="module")
def staged(lab):
    rng = np.random.default_rng(0)
    samples = [f"s{at}" for at in range(60)]
    values = pd.DataFrame(rng.normal(8, 1, (30, 60)), [f"G{at}" for at in range(30)], samples)
    stage = rng.choice([1, 2, 3], 60)
    clinical = {
        "stage": pd.Categorical(stage, [3, 9, 1, 2]),
        "words": np.array(["", "one", "two", "three"])[stage],
        "arm": pd.Categorical(rng.choice(["a", "z"], 60), ["z", "a"]),
        "site": rng.choice(["north", "south"], 60),
        "time": rng.exponential(10, 60),
        "event": rng.choice([0, 1, 1], 60),
    }
    return lab.import_dataset("staged", values, species="human", clinical=pd.DataFrame(clinical, samples))


def test_every_model_takes_a_factor_as_labels(lab, staged):
    def numbers(column):
        changed = lab.differential(staged, by="arm", covariates=[column])
        fit = lab.survival(staged, by="arm", covariates=[column], **OUTCOME)
        risk = lab.prognosis(staged, genes=["G1"], covariates=[column], **OUTCOME)
        adjusted = lab.remove_batch(staged, batch="site", keep=[column], name=f"staged_{column}")
        seen = lab.overview(staged).associations.query("column == @column").sort_values("component")
        tests = [*changed.table["t"], *seen["r2"]]
        return [*tests, fit.cox_chi2_p, *risk.table["log_hr"], *adjusted.expression.iloc[0]]

    np.testing.assert_allclose(numbers("stage"), numbers("words"), rtol=1e-6)


def test_a_chosen_first_level_is_the_reference(lab, staged):
    assert lab.differential(staged, by="arm").summary["comparison"] == "arm: a vs z"


def test_factors_last_through_new_versions_and_derived_datasets(lab, staged):
    expected = {"stage": ["3", "1", "2"], "arm": ["z", "a"]}
    assert staged.summary["factors"] == expected
    halves = [
        lab.subset(staged, where=f"site == {site}", name=f"staged_{site}") for site in ("north", "south")
    ]
    assert lab.combine(halves, name="staged_again").summary["factors"] == expected
    grade = pd.DataFrame({"grade": pd.Categorical([2, 1] * 30)}, staged.clinical.index)
    assert lab.add_clinical(staged, grade).summary["factors"] == expected | {"grade": ["1", "2"]}


def test_a_column_of_numbers_that_replaces_a_factor_is_numbers(lab, staged):
    assert lab.add_clinical(staged, staged.clinical[["stage"]]).summary["factors"] == {"arm": ["z", "a"]}
