import numpy as np
import pandas as pd
import pytest

from cleanclust import InvalidInput
from cleanclust_server.inputs.conditions import parse_conditions, rows_where

TABLE = pd.DataFrame(
    {
        "er": [1, 0, np.nan, 1],
        "tumour stage": ["Stage I", "II", None, "a, b"],
        "index": ["in", "x", "y", "z"],
    },
    pd.Index(list("abcd"), name="sample"),
)


@pytest.mark.parametrize(
    ("text", "samples"),
    [
        ("er == 1", "ad"),
        ("er=1.0", "ad"),
        ("er != 1", "b"),
        ("er < 1", "b"),
        ("er >= -1e3", "abd"),
        ("er is missing", "c"),
        ("er is not missing and tumour stage != II", "ad"),
        ("tumour stage == Stage I", "a"),
        ("`tumour stage` in ['II', \"a, b\"]", "bd"),
        ("tumour stage not in (Stage I, II)", "d"),
        ("index == 'in' & sample in (a,)", "a"),
    ],
)
def test_a_condition_picks_its_rows(text, samples):
    assert "".join(TABLE.index[rows_where(TABLE, parse_conditions([text]))]) == samples


@pytest.mark.parametrize(
    "text",
    ["", "er", "er == 1 or er == 0", "er == 1 and", "0 < er < 2", "er.isna()", "er in 1", "tumour stage > I"],
)
def test_anything_else_is_refused(text):
    with pytest.raises(InvalidInput, match="where: "):
        rows_where(TABLE, parse_conditions([text]))
