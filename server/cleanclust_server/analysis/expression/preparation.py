"""Choosing and scaling the rows of an expression matrix (rows x samples, NaN for missing)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from cleanclust.notes import Note, counted
from cleanclust_server.analysis.kernel import VECTORISED, Bools, Floats, Ints, kernel
from cleanclust_server.analysis.work import SERIAL, Work, spans

Names = NDArray[Any]
# A block of rows that stays in the processor's cache.
_BLOCK_CELLS = 1 << 18
# Up to this width, sorting a row is as quick as selecting from it.
_SORTED_WIDTH = 500


class Standardised:
    """Some `rows` of a matrix, written out on demand, so that two trees can use the same memory in turn.

    With `center`, each row loses its median; with `scale`, it is divided by its standard deviation. Both come
    from the observed values. A missing value stands at its row's median.
    """

    def __init__(self, values: Floats, rows: Ints, work: Work, *, scale: bool, center: bool = True) -> None:
        self.shape, self._work = (len(rows), values.shape[1]), work
        medians = by_rows(lambda block: row_quantile(block, 0.5), values, rows, work)
        self._write = partial(_standardise, values, rows, medians, scale, center)

    def values(self, order: Literal["C", "F"] = "C", room: Floats | None = None) -> Floats:
        """Rows x samples. They overwrite `room`, which is an earlier return."""
        out = (np.empty(self.shape) if room is None else room).ravel("K").reshape(self.shape, order=order)
        self._work.map(lambda span: self._write(span.start, span.stop, out), row_blocks(*self.shape))
        return out


@dataclass(frozen=True)
class Prepared:
    """The `rows` that were kept, in the matrix's order."""

    rows: Ints
    standardised: Standardised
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
    among: Ints | None = None,
    work: Work = SERIAL,
) -> Prepared:
    """One row for each gene, the `top` by the `filter` (None: all), centred. Only rows `among` count.

    Rows with equal `gene_keys` are one gene; a negative key marks a row of no known gene.
    Under `floor`, where there is one, a gene is barely expressed.
    """
    rows, notes, gaps = _usable_rows(values, ids, among, work)
    rows, collapsed = one_row_per_gene(values, ids, gene_keys, rows)
    notes += collapsed
    if floor:
        rows, barely = expressed_rows(values, ids, floor, rows)
        notes += barely
    if top is not None and top < len(rows):
        # Where hardly any row has a gene, the ids are of another kind, and those few deserve no favour.
        favour_genes = unmapped == "last" and np.mean(gene_keys[_all(values, among)] >= 0) >= 0.1
        rows, cut = _top_rows(values, ids, rows, top, filter, (gene_keys[rows] < 0) & favour_genes, work)
        notes += cut
    notes += _missing_notes(gaps[rows], ids[rows])
    return Prepared(rows, Standardised(values, rows, work, scale=scale, center=center), notes)


def by_rows(
    function: Callable[[Floats], Any], values: Floats, rows: Ints | None = None, work: Work = SERIAL
) -> Any:
    """`function(values[rows])`, for a function of each row alone. Only a block at a time is copied."""
    chosen = _all(values, rows)
    empty = function(values[:0])
    found = np.empty((len(chosen), *empty.shape[1:]), empty.dtype)

    def fill(span: range) -> None:
        found[span.start : span.stop] = function(values[chosen[span.start : span.stop]])

    work.map(fill, row_blocks(len(chosen), values.shape[1]))
    return found


def row_blocks(count: int, width: int) -> list[range]:
    return spans(count, max(1, _BLOCK_CELLS // max(1, width)))


def usable_rows(
    values: Floats, ids: Names, among: Ints | None = None, work: Work = SERIAL
) -> tuple[Ints, list[Note]]:
    """The rows that vary and have at least half of their values. It picks `among` some, or all."""
    return _usable_rows(values, ids, among, work)[:2]


def _usable_rows(values: Floats, ids: Names, among: Ints | None, work: Work) -> tuple[Ints, list[Note], Ints]:
    """The same, and by row of `values` the number that are missing."""

    def faults(block: Floats) -> Ints:
        return np.column_stack([_gaps(block), np.fmax.reduce(block, axis=1) == np.fmin.reduce(block, axis=1)])

    rows, gaps = _all(values, among), np.zeros(len(values), np.int64)
    gaps[rows], flat = by_rows(faults, values, rows, work).T
    sparse = 2 * gaps[rows] > values.shape[1]
    constant = (flat > 0) & ~sparse
    notes = [
        *counted("mostly_missing", "Rows more than half missing, left out", ids[rows[sparse]]),
        *counted("constant", "Constant rows left out", ids[rows[constant]]),
    ]
    return rows[~sparse & ~constant], notes, gaps


def expressed_rows(
    values: Floats, ids: Names, floor: float, among: Ints | None = None
) -> tuple[Ints, list[Note]]:
    """The rows of logged data that are not under `floor` in more than 80% of their observed samples."""
    rows = _all(values, among)
    barely = by_rows(
        lambda block: 5 * (block < floor).sum(axis=1) > 4 * (block.shape[1] - _gaps(block)), values, rows
    )
    what = f"Barely expressed rows (under {floor:.3g} in more than 80% of samples) left out"
    return rows[~barely], counted("barely_expressed", what, ids[rows[barely]])


def one_row_per_gene(
    values: Floats, ids: Names, gene_keys: Ints, among: Ints | None = None
) -> tuple[Ints, list[Note]]:
    """Each gene's row with the highest median (the first, among equals), and all rows of no known gene."""
    rows = _all(values, among)
    known = rows[gene_keys[rows] >= 0]
    _, gene, copies = np.unique(gene_keys[known], return_inverse=True, return_counts=True)
    rivals = known[copies[gene] > 1]
    medians = by_rows(lambda block: row_quantile(block, 0.5), values, rivals)
    rivals = rivals[np.lexsort((-medians, gene_keys[rivals]))]
    beaten = np.zeros(len(values), bool)
    beaten[rivals[1:]] = np.diff(gene_keys[rivals]) == 0
    what = "Rows left out for another row of the same gene with a higher median"
    return rows[~beaten[rows]], counted("collapsed", what, ids[beaten])


def _top_rows(
    values: Floats, ids: Names, rows: Ints, top: int, filter: str, last: Bools, work: Work
) -> tuple[Ints, list[Note]]:
    """The `top` of these rows by the filter's score, in their order. Those marked `last` are cut first."""
    name, scores = ("COPA", copa_scores) if filter == "copa" else ("standard deviation", _deviations)
    cut = np.ones(len(rows), bool)
    cut[np.lexsort((-by_rows(scores, values, rows, work), last))[:top]] = False
    return rows[~cut], [
        *counted("unmapped_cut", "Rows with no gene, left out to make room for genes", ids[rows[cut & last]]),
        *counted("below_top", f"Rows outside the top {top:,} by {name}, left out", ids[rows[cut & ~last]]),
    ]


def _all(values: Floats, rows: Ints | None) -> Ints:
    return np.arange(len(values)) if rows is None else rows


def _gaps(values: Floats) -> Ints:
    gaps = np.zeros(len(values), np.int64)
    gapped = np.isnan(values.max(axis=1, initial=0))  # Few rows are, and this is far quicker than counting.
    gaps[gapped] = np.isnan(values[gapped]).sum(axis=1)
    return gaps


def _deviations(values: Floats) -> Floats:
    return (np.nanstd if np.isnan(values).any() else np.std)(values, axis=1, ddof=1)


def copa_scores(values: Floats) -> Floats:
    """Each row's 95th percentile in MADs above its median; minus infinity where the MAD is zero."""
    centred = values - row_quantile(values, 0.5)[:, None]
    mad = 1.4826 * row_quantile(np.abs(centred), 0.5)
    return np.divide(row_quantile(centred, 0.95), mad, out=np.full(len(mad), -np.inf), where=mad > 0)


def standardise(values: Floats, scale: bool, center: bool = True) -> Floats:
    return Standardised(values, np.arange(len(values)), SERIAL, scale=scale, center=center).values()


@kernel(fastmath=VECTORISED)
def _standardise(
    values: Floats, rows: Ints, medians: Floats, scale: bool, center: bool, first: int, stop: int, out: Floats
) -> None:
    line = np.empty(values.shape[1])
    for i in range(first, stop):
        row, median, count, total, squares = values[rows[i]], medians[i], 0, 0.0, 0.0
        for j in range(len(row)):
            line[j] = median if np.isnan(row[j]) else row[j]
            count += not np.isnan(row[j])
        for value in line:
            total += value - median
            squares += (value - median) ** 2
        deviation = np.sqrt((squares - total**2 / max(count, 1)) / max(count - 1, 1))
        # A median that was taken away and put back would leave rounding, which breaks ties among ranks.
        shift, divisor = median if center else 0.0, deviation if scale and deviation > 0 else 1.0
        for j in range(len(row)):
            line[j] = (line[j] - shift) / divisor
        for j in range(len(row)):  # Apart, so that the division is vectorised whatever the order of `out`.
            out[i, j] = line[j]


@kernel(fastmath=VECTORISED)
def to_unit_length(rows: Floats) -> int:
    """Centre complete rows and make their length 1, so that a product is a correlation.

    A constant row becomes 0. Returns the number of those.
    """
    constant = 0
    for i in range(len(rows)):
        row, first, total, squares = rows[i], rows[i, 0], 0.0, 0.0
        # Taking a value of the row away first leaves a constant row exactly 0.
        for j in range(len(row)):
            row[j] -= first
        for j in range(len(row)):
            total += row[j]
        for j in range(len(row)):
            row[j] -= total / len(row)
            squares += row[j] ** 2
        factor = 1 / np.sqrt(squares) if squares else 0.0
        for j in range(len(row)):
            row[j] *= factor
        constant += factor == 0
    return constant


def fill_missing(values: Floats, ids: Names) -> tuple[Floats, list[Note]]:
    """Replace each missing value by its row's median. A complete matrix is returned as it is."""
    notes = _missing_notes(_gaps(values), ids)
    if notes:
        values = np.where(np.isnan(values), row_quantile(values, 0.5)[:, None], values)
    return values, notes


def row_quantile(values: Floats, q: float) -> Floats:
    """Each row's quantile over its observed values, interpolated as R and NumPy do by default."""
    width = values.shape[1]
    rank = int(q * (width - 1))
    # Both are vectorised, and many times faster than `nanquantile`. The sort puts NaN last.
    if width > max(_SORTED_WIDTH, rank + 1) and not np.isnan(values).any():
        ordered = np.partition(values, rank, axis=1)
        ordered[:, rank + 1] = ordered[:, rank + 1 :].min(axis=1)
    else:
        ordered = np.sort(values, axis=1)
    last = np.full(len(values), width - 1)
    gapped = np.isnan(ordered[:, -1])
    last[gapped] = np.maximum(last[gapped] - np.isnan(ordered[gapped]).sum(axis=1), 0)
    below = np.floor(q * last).astype(np.intp)
    rows = np.arange(len(values))
    low, high = ordered[rows, below], ordered[rows, np.minimum(below + 1, last)]
    return low + (q * last - below) * (high - low)


def _missing_notes(gaps: Ints, ids: Names) -> list[Note]:
    what = f"Rows whose missing values ({gaps.sum():,} in all) were set to the row's median"
    return counted("filled", what, ids[gaps > 0])
