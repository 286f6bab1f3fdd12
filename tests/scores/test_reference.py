"""Scores of real cohorts, against R's GSVA package."""

import numpy as np
import pandas as pd
import pytest

from tests.shared import shared


@pytest.fixture(scope="module")
def duke(lab):
    lab.import_sets("scored hallmarks", shared("formats/gene-sets/h.all.v7.0.symbols.gmt"), species="human")
    return lab.import_dataset("scored duke", shared("cohorts/duke.expression.tsv.gz"), species="human")


def ours_and_reference(lab, duke, method):
    reference = pd.read_csv(shared(f"reference/duke.{method}.tsv.gz"), sep="\t", index_col=0)
    ours = lab.score_samples(duke, ["scored hallmarks"], method=method).expression
    return ours.loc[reference.index, reference.columns].to_numpy(), reference.to_numpy()


def test_ssgsea_equals_r(lab, duke):
    ours, reference = ours_and_reference(lab, duke, "ssgsea")
    assert (np.abs(ours - reference).max(axis=1) / reference.std(axis=1, ddof=1)).max() < 0.02


def test_gsva_equals_r(lab, duke):
    ours, reference = ours_and_reference(lab, duke, "gsva")
    assert np.abs(ours - reference).max() < 0.001
