"""GCT 1.2 and 1.3: a version, the table's dimensions, then a table that may describe its samples."""

import re
from collections.abc import Iterator
from itertools import islice

from cleanclust_ingest.expression.columns import Picks
from cleanclust_ingest.expression.matrix import Matrix, read_matrix
from cleanclust_ingest.expression.matrix_body import Workers
from cleanclust_ingest.tabular.files import InputFile
from cleanclust_ingest.tabular.records import Line
from cleanclust_ingest.tabular.tables import Row, Table, fields_table, ragged

_NULL = "-666"


def is_gct(first: Line) -> bool:
    return first.text.strip() in ("#1.2", "#1.3")


def read_gct(
    file: InputFile, rows: Iterator[Line], workers: Workers, picks: Picks
) -> tuple[Matrix, Table | None]:
    """The matrix, and the sample annotation of a 1.3 file as a clinical table."""
    start = list(islice(rows, 3))
    if len(start) < 3 or not re.fullmatch(
        r"[0-9]{1,9}\s+[0-9]{1,9}((\s+[0-9]{1,9}){2})?", start[1].text.strip()
    ):
        raise file.error("a GCT file gives its numbers of rows and samples here, then a header.", 2)
    genes, count, described, annotated = [*map(int, start[1].text.split()), 1, 0][:4]
    header = Row(start[2].line, start[2].cells)
    first = 1 + described
    samples = [name for name in header.cells[first:] if name]
    if len(samples) != count:
        message = f"the file declares {count:,} samples but names {len(samples):,}. Correct line 2."
        raise file.error(message, header.line)

    fields = {}
    for record in islice(rows, annotated):
        if len(cells := record.cells) < first + count:
            raise file.error(ragged(len(cells), first + count), record.line)
        fields[cells[0]] = ["" if cell == _NULL else cell for cell in cells[first : first + count]]
    matrix = read_matrix(file.name, header, rows, first, workers, picks)
    if len(matrix.values) != genes:
        raise file.error(
            f"the file declares {genes:,} rows but holds {len(matrix.values):,}. "
            "Check for a cut-off file, or correct this line.",
            start[1].line,
        )
    for column, cells in matrix.texts.items():
        if column != matrix.id_column:
            cells[:] = ["" if cell == _NULL else cell for cell in cells]
    return matrix, fields_table(file.name, samples, fields) if fields else None
