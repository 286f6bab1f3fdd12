"""The row of a dataset that a gene's or a score's name stands for."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from cleanclust.errors import InvalidInput, NotApplicable, examples
from cleanclust.notes import Note

from ..analysis.expression.leverage import PULLED_IN, dominance_notes, pulled_in
from ..analysis.expression.preparation import one_row_per_gene, usable_rows
from ..analysis.kernel import Ints, Texts
from .datasets import StoredDataset


def gene_rows(dataset: StoredDataset, gene_ids: Texts) -> Ints:
    """Each gene's row, or -1. Of several, it is the usable one with the highest median, as in clustering."""
    mapped = dataset.mapped
    wanted = pd.Index(gene_ids, dtype=object)
    rows = np.flatnonzero(mapped.found & pd.Index(mapped.gene_ids, dtype=object).isin(wanted))
    keys, genes = pd.factorize(mapped.gene_ids[rows])
    best = np.empty(len(genes) + 1, int)
    best[keys[::-1]], best[-1] = rows[::-1], -1
    if len(rivals := np.flatnonzero(np.bincount(keys)[keys] > 1)):
        values = dataset.some_rows(rows[rivals])
        usable = usable_rows(values, rivals)[0]
        kept = rivals[usable[one_row_per_gene(values[usable], usable, keys[rivals[usable]])[0]]]
        best[keys[kept]] = rows[kept]
    return best[pd.Index(genes, dtype=object).get_indexer(wanted)]


def named_row(dataset: StoredDataset, name: str) -> int | None:
    """The row with this id, or else that of the gene which it names."""
    if len(own := np.flatnonzero(dataset.mapped.ids == name)):
        return int(own[0])
    [row] = gene_rows(dataset, dataset.genes.mapper.map([name], trust_numbers=True).gene_ids).tolist()
    return row if row >= 0 else None


def measured_covariates(
    datasets: Sequence[StoredDataset], names: Sequence[str], samples: Ints, option: str = "covariates"
) -> tuple[pd.DataFrame, list[Note]]:
    """Of the `names`, those that are no clinical column: rows of the datasets, in standard deviations.

    `samples` are places in the first dataset. The others hold scores of the same samples.
    """
    clinical = datasets[0].clinical
    columns, notes, index = {}, [], clinical.index[samples]
    for name in (name for name in names if name not in clinical):
        rows = ((dataset, named_row(dataset, name)) for dataset in reversed(datasets))
        dataset, row = next(((dataset, row) for dataset, row in rows if row is not None), (None, None))
        if dataset is None or row is None:
            raise InvalidInput(
                f"{option}: the clinical table has no column {name!r}, and no gene or score of "
                f"{examples([one.release.label for one in datasets])} has that name. "
                f"The columns are {examples(clinical.columns, 30) or 'none'}."
            )
        values = dataset.expression.iloc[row].reindex(index).to_numpy(np.float64)
        [columns[name]], dominant = pulled_in(values[None], np.zeros(len(index), int))
        notes += dominance_notes("Genes or scores", [name], dominant, index, PULLED_IN)
        if np.isnan(columns[name]).all():
            raise NotApplicable(
                f"{option}: {name!r} is constant in all patients or all but one, or missing for most. "
                "Leave it out."
            )
        mapped = dataset.mapped
        # A column's name with a slip in it can be some gene's alias.
        if mapped.ids[row] != name:
            gene = f" ({mapped.symbols[row]})" if mapped.symbols[row] not in (None, mapped.ids[row]) else ""
            if name != mapped.symbols[row] and name.casefold() in clinical.columns.str.casefold():
                raise InvalidInput(
                    f"{option}: the clinical table has no column {name!r}. It has "
                    f"{examples(clinical.columns, 30)}. For the gene, give {mapped.ids[row]!r}."
                )
            message = f"{name!r} is no clinical column, and was taken as the row {mapped.ids[row]!r}{gene}"
            notes.append(Note("gene_covariate", message, (name,)))
    return pd.DataFrame(columns, index), notes
