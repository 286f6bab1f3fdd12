"""Choosing and scaling the rows of an expression matrix (rows x samples, NaN for missing)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cleanclust.notes import Note, counted
from cleanclust_server.analysis.kernel import Bools, Floats, Ints

Names = NDArray[Any]


@dataclass(frozen=True)
class Prepared:
    """The `rows` that were kept, in the matrix's order, and their centred `values`."""

    rows: Ints
    values: Floats
    notes: list[Note]


def prepare(
    values: Floats,
    ids: Names,
    gene_keys: Ints,
    *,
    top: int | None,
    scale: bool,
    floor: float | None,
    center: bool = True,
    filter: str = "sd",
    unmapped: str = "last",
) -> Prepared:
    """One row for each gene, the `top` by the `filter` (None: all), centred.

    Rows with equal `gene_keys` are one gene; a negative key marks a row of no known gene.
    Under `floor`, where there is one, a gene is barely expressed.
    """
    rows = np.arange(len(values))
    notes: list[Note] = []

    def keep(choose: Callable[[Floats, Names], tuple[Ints, list[Note]]]) -> None:
        nonlocal rows, values
        kept, remarks = choose(values, ids[rows])
        notes.extend(remarks)
        if len(kept) < len(rows):
            rows, values = rows[kept], values[kept]

    keep(usable_rows)
    keep(lambda values, ids: one_row_per_gene(values, ids, gene_keys[rows]))
    if floor:
        keep(lambda values, ids: expressed_rows(values, ids, floor))
    if top is not None:
        # Where hardly any row has a gene, the ids are of another kind, and those few deserve no favour.
        favour_genes = unmapped == "last" and np.mean(gene_keys >= 0) >= 0.1
        keep(lambda values, ids: top_rows(values, ids, top, filter, (gene_keys[rows] < 0) & favour_genes))
    return Prepared(rows, standardise(values, scale, center), notes + _missing_notes(values, ids[rows]))


def usable_rows(values: Floats, ids: Names) -> tuple[Ints, list[Note]]:
    """The rows that vary and have at least half of their values."""
    sparse = 2 * np.isnan(values).sum(axis=1) > values.shape[1]
    constant = ~sparse & (np.fmax.reduce(values, axis=1) == np.fmin.reduce(values, axis=1))
    return np.flatnonzero(~sparse & ~constant), [
        *counted("mostly_missing", "Rows more than half missing, left out", ids[sparse]),
        *counted("constant", "Constant rows left out", ids[constant]),
    ]


def expressed_rows(values: Floats, ids: Names, floor: float) -> tuple[Ints, list[Note]]:
    """The rows of logged data that are not under `floor` in more than 80% of their observed samples."""
    barely = 5 * (values < floor).sum(axis=1) > 4 * (~np.isnan(values)).sum(axis=1)
    what = f"Barely expressed rows (under {floor:.3g} in more than 80% of samples) left out"
    return np.flatnonzero(~barely), counted("barely_expressed", what, ids[barely])


def one_row_per_gene(values: Floats, ids: Names, gene_keys: Ints) -> tuple[Ints, list[Note]]:
    """Each gene's row with the highest median (the first, among equals), and all rows of no known gene."""
    known = np.flatnonzero(gene_keys >= 0)
    _, gene, copies = np.unique(gene_keys[known], return_inverse=True, return_counts=True)
    rivals = known[copies[gene] > 1]
    rivals = rivals[np.lexsort((-row_quantile(values[rivals], 0.5), gene_keys[rivals]))]
    beaten = np.zeros(len(values), bool)
    beaten[rivals[1:]] = np.diff(gene_keys[rivals]) == 0
    what = "Rows left out for another row of the same gene with a higher median"
    return np.flatnonzero(~beaten), counted("collapsed", what, ids[beaten])


def top_rows(values: Floats, ids: Names, top: int, filter: str, last: Bools) -> tuple[Ints, list[Note]]:
    """The `top` rows by the filter's score, in the matrix's order. Those marked `last` are cut first."""
    if top >= len(values):
        return np.arange(len(values)), []
    name, scores = ("COPA", copa_scores) if filter == "copa" else ("standard deviation", _deviations)
    cut = np.ones(len(values), bool)
    cut[np.lexsort((-scores(values), last))[:top]] = False
    return np.flatnonzero(~cut), [
        *counted("unmapped_cut", "Rows with no gene, left out to make room for genes", ids[cut & last]),
        *counted("below_top", f"Rows outside the top {top:,} by {name}, left out", ids[cut & ~last]),
    ]


def _deviations(values: Floats) -> Floats:
    return (np.nanstd if np.isnan(values).any() else np.std)(values, axis=1, ddof=1)


def copa_scores(values: Floats) -> Floats:
    """Each row's 95th percentile in MADs above its median; minus infinity where the MAD is zero."""
    centred = values - row_quantile(values, 0.5)[:, None]
    mad = 1.4826 * row_quantile(np.abs(centred), 0.5)
    return np.divide(row_quantile(centred, 0.95), mad, out=np.full(len(mad), -np.inf), where=mad > 0)


def standardise(values: Floats, scale: bool, center: bool = True) -> Floats:
    """With `center`, subtract each row's median; with `scale`, divide by its standard deviation.

    Both come from the observed values. A missing value stands at its row's median.
    """
    median = row_quantile(values, 0.5)[:, None]
    centred = values - median
    divisor = np.ones(len(values))
    missing = np.isnan(centred)
    centred[missing] = 0
    if scale:
        count = values.shape[1] - missing.sum(axis=1)
        squares = np.einsum("ij,ij->i", centred, centred) - centred.sum(axis=1) ** 2 / np.maximum(count, 1)
        deviation = np.sqrt(squares / np.maximum(count - 1, 1))
        divisor[deviation > 0] = deviation[deviation > 0]
    if not center:
        centred += median
    centred /= divisor[:, None]
    return centred


def fill_missing(values: Floats, ids: Names) -> tuple[Floats, list[Note]]:
    """Replace each missing value by its row's median. A complete matrix is returned as it is."""
    notes = _missing_notes(values, ids)
    if notes:
        values = np.where(np.isnan(values), row_quantile(values, 0.5)[:, None], values)
    return values, notes


def row_quantile(values: Floats, q: float) -> Floats:
    """Each row's quantile over its observed values, interpolated as R and NumPy do by default."""
    # NumPy's vectorised sort, which puts NaN last, is many times faster than `nanquantile`.
    ordered = np.sort(values, axis=1)
    last = np.full(len(values), values.shape[1] - 1)
    gapped = np.isnan(ordered[:, -1])
    last[gapped] = np.maximum(last[gapped] - np.isnan(ordered[gapped]).sum(axis=1), 0)
    below = np.floor(q * last).astype(np.intp)
    rows = np.arange(len(values))
    low, high = ordered[rows, below], ordered[rows, np.minimum(below + 1, last)]
    return low + (q * last - below) * (high - low)


def _missing_notes(values: Floats, ids: Names) -> list[Note]:
    gaps = np.isnan(values).sum(axis=1)
    what = f"Rows whose missing values ({gaps.sum():,} in all) were set to the row's median"
    return counted("filled", what, ids[gaps > 0])
