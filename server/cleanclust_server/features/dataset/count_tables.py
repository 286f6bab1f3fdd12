"""What a dataset of counts stores."""

from typing import Any

import pandas as pd

from cleanclust.errors import InvalidInput, examples

from ...analysis.expression.counts import expression_floor, log_cpm, tmm_factors
from ...analysis.work import Work


def count_tables(counts: pd.DataFrame, work: Work) -> tuple[dict[str, pd.DataFrame], dict[str, Any]]:
    """The tables `expression`, `counts` and `libraries`, and what the summary says of them."""
    reads = counts.to_numpy()
    totals = reads.sum(axis=0)
    if not totals.all():
        raise InvalidInput(
            f"There are no reads at all in {examples(counts.columns[totals == 0])}. Leave such samples out."
        )
    factors = tmm_factors(reads, work)
    sizes = totals * factors
    tables = {
        "expression": pd.DataFrame(log_cpm(reads, sizes, work), counts.index, counts.columns, copy=False),
        "counts": counts,
        "libraries": pd.DataFrame({"library": totals, "factor": factors}, counts.columns.rename("sample")),
    }
    return tables, {"scale": "counts", "expression_floor": expression_floor(sizes)}
