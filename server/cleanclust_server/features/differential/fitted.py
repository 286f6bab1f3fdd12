"""The values that a comparison fits, and the tables that are made from them again on request."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cleanclust.errors import NotApplicable, examples
from cleanclust.notes import Note, counted

from ...analysis.differential.design import Design, make_design
from ...analysis.differential.least_squares import Rows, plain_rows, take
from ...analysis.differential.moderated import standard_effects
from ...analysis.differential.moderation import FEWEST_ROWS
from ...analysis.differential.voom import Voom, counted_enough, fit_voom
from ...analysis.expression.counts import tmm_factors
from ...analysis.work import Work
from ...inputs.datasets import StoredDataset, dataset_behind
from ...inputs.request import StoredResult

_ROWS_SHOWN = 1000


@dataclass(frozen=True)
class Fitted:
    """`tables` hold what is needed to make the weights of counts again."""

    rows: Rows
    tables: dict[str, pd.DataFrame]
    notes: list[Note]


def rows_to_fit(dataset: StoredDataset, design: Design, work: Work) -> Fitted:
    if (table := dataset.counts) is None:
        return Fitted(plain_rows(dataset.for_testing()[0].to_numpy(np.float64), design), {}, [])
    counts, samples = table.to_numpy(np.float64), table.columns[design.samples]
    kept = counted_enough(counts, design, counts.sum(axis=0)[design.samples], work)
    if len(kept) < FEWEST_ROWS:
        raise NotApplicable(
            f"Only {len(kept)} rows have enough reads to be tested, and the weights of counts need "
            f'{FEWEST_ROWS}. For a few rows, import them with transform="log2".'
        )
    work.reserve(8 * len(kept) * len(samples), "Sizing the libraries", "Take a subset of the samples.")
    enough = take(counts, kept, design.samples)
    if not (totals := enough.sum(axis=0)).all():
        raise NotApplicable(
            f"{examples(samples[totals == 0])} has no reads in the rows that can be tested. "
            "Take a subset without it."
        )
    factors = tmm_factors(enough, work)
    voom = fit_voom(counts, kept, totals * factors, design, work)
    tables = {
        "libraries": pd.DataFrame({"library": totals, "factor": factors}, samples.rename("sample")),
        "trend": pd.DataFrame({"log2_count": voom.log_counts, "root_sd": voom.root_sd}),
    }
    few = np.delete(dataset.mapped.ids, kept).tolist()
    return Fitted(
        voom.weighted(counts, design), tables, counted("few_reads", "Rows with too few reads, left out", few)
    )


def effects(result: StoredResult, keys: Sequence[str], work: Work) -> pd.DataFrame:
    """Rows x (1 + residual df), in the order of `table`."""
    table, columns, dataset = result["table"], result["design"], dataset_behind(result)
    if "t" not in table:
        raise NotApplicable(
            f"{result.id} is an F test, which has no direction. Run differential with `level`."
        )
    columns = columns.reindex(dataset.clinical.index)
    design = make_design(columns.iloc[:, 0], columns.iloc[:, 1:], categorical=result.summary["categorical"])
    values = dataset.for_testing()[0] if dataset.counts is None else dataset.counts
    matrix, index = values.to_numpy(np.float64), values.index.get_indexer(table.index)
    rows = plain_rows(matrix, design, index)
    if "trend" in result:
        libraries, trend = result["libraries"].prod(axis=1).to_numpy(), result["trend"].to_numpy()
        rows = Voom(index, libraries, *trend.T).weighted(matrix, design)
    work.reserve(8 * len(table) * (1 + design.residual_df), "The effects", "Take a subset of the samples.")
    found = standard_effects(rows, design, table["t"].to_numpy(), table["sd"].to_numpy(), work)
    names = ["t", *(f"residual_{number}" for number in range(1, found.shape[1]))]
    return pd.DataFrame(found, table.index, names, copy=False)


def shown_values(result: StoredResult, keys: Sequence[str], work: Work) -> pd.DataFrame:
    """The first rows of `table` in the model's samples, as the dataset has them."""
    return dataset_behind(result).expression.loc[result["table"].index[:_ROWS_SHOWN]][result["design"].index]
