"""Expression tables of every supported format, and DataFrames, checked by one set of rules."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import chain, compress

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cleanclust.errors import InvalidInput, examples
from cleanclust.notes import Note, counted
from cleanclust_ingest.cells import plain_name, read_numbers
from cleanclust_ingest.files import InputFile
from cleanclust_ingest.readers import gct, geo
from cleanclust_ingest.readers.columns import CLINICAL_NAME, is_id_name
from cleanclust_ingest.readers.matrix import Matrix, frame_matrix, read_matrix
from cleanclust_ingest.readers.matrix_body import ALONE, Workers
from cleanclust_ingest.readers.row_ids import (
    holds_samples_in_rows,
    is_gene_like,
    is_long,
    row_genes,
    unique_ids,
)
from cleanclust_ingest.readers.treeview import is_cdt, parse_cdt
from cleanclust_ingest.records import cell_text, is_parquet, read_parquet, records
from cleanclust_ingest.tables import Table, fields_table, find_header

# The counters that HTSeq and STAR list as if they were genes.
_COUNTER = re.compile(
    r"__(no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique)"
    r"|N_(unmapped|multimapping|noFeature|ambiguous)"
)
_SUMMARY = re.compile(r"(grand )?totals?:?|sum|mean|average", re.IGNORECASE)


@dataclass(frozen=True)
class Expression:
    """A genes x samples matrix, NaN where a value is missing."""

    ids: list[str]  # unique
    written_ids: list[str]  # as in the file, to be looked up in a probe table
    genes: list[str]  # the Entrez id, symbol or other name that the file gives each row; empty for none
    samples: list[str]  # unique
    values: NDArray[np.float64]
    clinical: Table | None  # what the file itself says about its samples
    notes: list[Note]


def read_expression(file: InputFile, transpose: bool | None = None, workers: Workers = ALONE) -> Expression:
    """Read a file of any supported format.

    `transpose` says that samples are in rows. Left as None, a table that seems to be so is refused.
    """
    if is_parquet(file):
        return frame_expression(read_parquet(file), file.name, transpose)
    rows = records(file, kept=False)
    if (first := next(rows, None)) is None:
        raise file.error("the file is empty. Check that it was saved whole.")
    rows = chain([first], rows)
    if geo.is_geo(first):
        preamble, header, body = geo.split_geo(file, rows)
        if geo.is_platform(preamble):
            raise file.error(
                "this GEO file lists a platform's probes. Give it as `probes`, "
                "and the series matrix or the GDS file as the expression table."
            )
        matrix = read_matrix(file.name, header, body, workers=workers)
        return _checked(matrix, bool(transpose), geo.describe_samples(file, preamble), [])
    if gct.is_gct(first):
        matrix, clinical = gct.read_gct(file, rows, workers)
        return _checked(matrix, bool(transpose), clinical, [])
    header, body, notes = find_header(file.name, rows)
    if is_cdt(header.cells):
        return _checked(parse_cdt(file, header, body).matrix, bool(transpose), None, notes)
    return _checked(read_matrix(file.name, header, body, workers=workers), transpose, None, notes)


def frame_expression(frame: pd.DataFrame, name: str, transpose: bool | None = None) -> Expression:
    """A DataFrame, as `read_expression` would read it from a file called `name`."""
    return _checked(frame_matrix(frame, name), transpose, None, [])


def _checked(matrix: Matrix, transpose: bool | None, clinical: Table | None, notes: list[Note]) -> Expression:
    matrix = _without_blank_columns(_with_clinical_as_text(matrix) if transpose else matrix)
    _check_header(matrix)
    matrix, counters = _gene_rows(matrix)
    header, rows, values = matrix.header.cells, matrix.texts[matrix.id_column], matrix.values
    heading, columns = header[matrix.id_column], [header[i] for i in matrix.value_columns]
    others = [(header[i], cells) for i, cells in matrix.texts.items() if i != matrix.id_column and any(cells)]
    if is_long([heading, *dict(others)], rows, len(columns)):
        raise InvalidInput(
            f"{matrix.name} has a row for each gene in each sample. "
            "Reshape it to one row for each gene and one column for each sample, as pandas' pivot does."
        )
    if transpose is None and holds_samples_in_rows(heading, rows, columns):
        raise InvalidInput(
            f"{matrix.name} seems to have samples in rows ({examples(rows, 3)}) and genes in columns "
            f"({examples(columns, 3)}). Import it with transpose=True (--transpose), "
            "or with transpose=False (--no-transpose) if its rows are genes."
        )
    _check_samples(matrix, rows if transpose else columns, bool(transpose))
    if transpose:
        clinical = fields_table(matrix.name, rows, dict(others)) if others else None
        notes = [
            *notes,
            *counted("clinical_columns", "Columns taken as clinical, not as genes", dict(others)),
        ]
        rows, columns, values, heading, others = columns, rows, np.ascontiguousarray(values.T), "", []

    empty = np.isnan(np.fmax.reduce(values, axis=0))
    if empty.all():
        raise InvalidInput(f"{matrix.name} holds no values: every cell is missing.")
    samples = [name for name, is_empty in zip(columns, empty, strict=True) if not is_empty]
    genes, gene_notes = row_genes(rows, heading, others)
    ids, id_notes = unique_ids(rows, genes)
    notes = [
        *notes,
        *counted("annotation_columns", "Columns that describe genes, not taken as samples", dict(others)),
        *counted("empty_samples", "Samples without any value, left out", np.array(columns, object)[empty]),
        *counted("counter_rows", "Rows that count unassigned reads, left out", counters),
        *id_notes,
        *gene_notes,
    ]
    return Expression(ids, rows, genes, samples, _kept(values, ~empty), clinical, notes)


def _kept(values: NDArray[np.float64], columns: NDArray[np.bool_]) -> NDArray[np.float64]:
    return values if columns.all() else values.compress(columns, axis=1)


def _without_blank_columns(matrix: Matrix) -> Matrix:
    named = np.array([bool(matrix.header.cells[i]) for i in matrix.value_columns], bool)
    for at in np.flatnonzero(~named):
        if not np.isnan(matrix.values[:, at]).all():
            raise matrix.error("this column has values but no name. Name it.", None, matrix.value_columns[at])
    columns = [column for column, is_named in zip(matrix.value_columns, named, strict=True) if is_named]
    return replace(matrix, value_columns=columns, values=_kept(matrix.values, named))


def _with_clinical_as_text(matrix: Matrix) -> Matrix:
    """A table of samples in rows, with columns such as `time` and `event` no longer among the genes."""
    texts, genes = dict(matrix.texts), np.ones(len(matrix.value_columns), bool)
    for at, column in enumerate(matrix.value_columns):
        if CLINICAL_NAME.fullmatch(plain_name(matrix.header.cells[column])):
            texts[column], genes[at] = list(map(cell_text, matrix.values[:, at].tolist())), False
    columns = list(compress(matrix.value_columns, genes))
    return replace(matrix, value_columns=columns, values=_kept(matrix.values, genes), texts=texts)


def _check_header(matrix: Matrix) -> None:
    names = [matrix.header.cells[i] for i in matrix.value_columns]
    if not names:
        raise matrix.error(
            f"no column holds numbers (the columns are {examples(matrix.header.cells)}). "
            "Give a table of genes by samples, with the ids in its first column."
        )
    if is_id_name(plain_name(matrix.header.cells[matrix.id_column])):
        return
    # Samples can be numbered, and time courses have samples such as 0.5 and 1.5, but in order.
    numbers = read_numbers(names).values
    numbers = numbers[np.isfinite(numbers)]
    unordered_fractions = 2 * np.count_nonzero(numbers % 1) > len(names) and (np.diff(numbers) < 0).any()
    under_a_gene = 2 * len(numbers) > len(names) and is_gene_like(matrix.header.cells[matrix.id_column])
    if matrix.header.line and (unordered_fractions or under_a_gene):
        raise matrix.error("this line holds values. Put a header with the sample names above it.")


def _gene_rows(matrix: Matrix) -> tuple[Matrix, list[str]]:
    """The matrix without blank rows and counters of reads, and the names of those counters."""
    ids = matrix.texts[matrix.id_column]
    if len(ids) > 1 and _SUMMARY.fullmatch(ids[-1]):
        raise matrix.error(f"the last row, {ids[-1]!r}, sums up the others. Delete it.", len(ids) - 1)
    if not any(map(any, matrix.texts.values())):
        raise matrix.error("the column of ids is empty. Put each gene's id in it.", None, matrix.id_column)
    keep = [
        row
        for row, name in enumerate(ids)
        if (not _COUNTER.fullmatch(name) if name else not np.isnan(matrix.values[row]).all())
    ]
    if len(keep) in (0, len(ids)):
        return matrix, []
    texts = {column: [cells[row] for row in keep] for column, cells in matrix.texts.items()}
    lines = [matrix.lines[row] for row in keep] if matrix.lines else []
    kept = replace(matrix, values=matrix.values[keep], texts=texts, lines=lines)
    return kept, list(filter(_COUNTER.fullmatch, ids))


def _check_samples(matrix: Matrix, samples: list[str], in_rows: bool) -> None:
    repeated = [name for name, count in Counter(samples).items() if count > 1]
    if "" in samples:
        at, message = samples.index(""), "a sample has no name. Name it."
    elif repeated:
        at = samples.index(repeated[0], samples.index(repeated[0]) + 1)
        message = f"duplicate sample names: {examples(repeated)}. Give each sample a name of its own."
    else:
        return
    row, column = (at, matrix.id_column) if in_rows else (None, matrix.value_columns[at])
    raise matrix.error(message, row, column)
