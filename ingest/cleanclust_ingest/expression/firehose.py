"""Tables with a second header line that names each column's measure, as Firehose's have."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cleanclust_ingest.expression.columns import Picks
from cleanclust_ingest.expression.matrix import Matrix, read_matrix
from cleanclust_ingest.expression.matrix_body import Workers
from cleanclust_ingest.expression.measures import check_measures
from cleanclust_ingest.tabular.cells import not_a_number, read_numbers
from cleanclust_ingest.tabular.files import InputFile
from cleanclust_ingest.tabular.records import Line
from cleanclust_ingest.tabular.tables import Row

_ID_HEADING = re.compile(r"^$|(\b|_)(id|ref|gene|name)\b", re.IGNORECASE)


def has_second_header(header: Row, start: list[Line]) -> bool:
    """Whether the first of two rows has no number, and has words wherever the second has numbers."""
    if len(start) < 2 or not len(header.cells) == len(start[0].cells) == len(start[1].cells):
        return False
    first, second = (read_numbers(record.cells[1:]) for record in start)
    numbers = np.flatnonzero(np.isfinite(second.values))
    return bool(len(numbers) and np.isnan(first.values).all() and np.isin(numbers, first.text).all())


def read_firehose(
    file: InputFile, header: Row, second: Line, body: Iterator[Line], workers: Workers, picks: Picks
) -> Matrix:
    """Where a specimen has a column for each of several measures, they are picked as `specimen measure`."""
    measures = second.cells
    if not _ID_HEADING.search(measures[0]):
        cause = not_a_number(next(filter(None, measures[1:])))
        raise file.error(f"{cause} If this line is a second header, delete it.", second.line, 2)
    names = [measures[0], *header.cells[1:]]
    if len(set(names)) == len(names):
        return read_matrix(file.name, Row(header.line, names), body, None, workers, picks)
    labels = [measures[0], *map(" ".join, zip(names[1:], measures[1:], strict=True))]
    matrix = read_matrix(file.name, Row(header.line, labels), body, None, workers, picks)
    check_measures(file.name, matrix.names, [measures[column] for column in matrix.value_columns])
    picked = set(matrix.value_columns)
    shown = [names[at] if at in picked else label for at, label in enumerate(labels)]
    return replace(matrix, header=Row(header.line, shown))
