"""The three breast cohorts."""

from functools import cache

import pandas as pd

from tests.shared import shared

NAMES = ["unc", "duke", "scanb"]


@cache
def cohort(name):
    """The expression, and the clinical table in its order."""
    values, clinical = (
        pd.read_csv(shared(f"cohorts/{name}.{part}"), sep="\t", index_col=0)
        for part in ("expression.tsv.gz", "clinical.tsv")
    )
    return values, clinical.loc[values.columns]
