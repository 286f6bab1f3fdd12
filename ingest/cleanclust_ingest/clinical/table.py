"""Clinical files as tables of text, and the type of each of their columns."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np
import pandas as pd

from cleanclust.errors import examples
from cleanclust.notes import Note, counted
from cleanclust_ingest.tabular import geo
from cleanclust_ingest.tabular.cells import INFINITE, is_missing, plain_name, read_numbers
from cleanclust_ingest.tabular.files import InputFile
from cleanclust_ingest.tabular.records import Line, records
from cleanclust_ingest.tabular.tables import Row, Table, find_header, to_table

_PATIENT_NAME = re.compile(r"patient(id|identifier|barcode)?|bcrpatientbarcode")
_ID_NAME = re.compile(
    r"(sample|patient|subject|case|array|specimen|tumou?r|cell)s?(identifier|name|barcode)?"
    r"|ids|name|barcode|run|gsm|(geo)?accession|bcr(patient|sample)barcode|.*(id|no|number)"
)
_BARCODE = re.compile(r"(TCGA|TARGET)\W(\w\w)\W(\w{4,6})(?:\W(\d\d)([A-Z])?\b(.*))?")
_CLS_START = re.compile(r"([0-9]{1,9})\s+([0-9]{1,9})\s+1|#numeric")
_PADDED = re.compile(r"0[0-9]+|[0-9]{16,}")


@dataclass(frozen=True)
class Clinical:
    """A clinical table not yet joined to samples. `in_order`: its format has rows in the samples' order."""

    table: Table
    in_order: bool = False


def patient_column(names: "list[str] | pd.Index[str]") -> str | None:
    """The column that says which samples come from one patient, if there is one."""
    return next((name for name in names if _PATIENT_NAME.fullmatch(plain_name(name))), None)


def is_id_name(name: str) -> bool:
    return bool(_ID_NAME.fullmatch(plain_name(name)))


def barcode_fields(name: str) -> tuple[str, ...]:
    """A TCGA barcode's project, site and patient, then any sample, vial and rest. Empty for other names."""
    match = _BARCODE.fullmatch(name.upper().replace("_", "-").replace(".", "-"))
    return tuple(filter(None, match.groups())) if match else ()


def read_clinical(file: InputFile) -> Clinical:
    """Read a table (cBioPortal's included), a CLS file, or the sample descriptions in a GEO file."""
    rows = records(file)
    start = list(islice(rows, 2))
    rows = chain(start, rows)
    if len(start) == 2 and _CLS_START.fullmatch(start[0].text.strip()) and start[1].text.startswith("#"):
        return Clinical(_cls(file, list(rows)), in_order=True)
    if start and geo.is_geo(start[0]):
        if table := geo.describe_samples(file, geo.split_geo(file, rows)[0]):
            return Clinical(table)
        raise file.error("this GEO file describes no samples. Give the series matrix.")
    table = to_table(file.name, *find_header(file.name, rows))
    # TCGA's Biotab files have a row of other names and a row of codes under the header.
    if any(cell.startswith("CDE_ID:") for row in table.rows[1:2] for cell in row.cells):
        table = replace(table, rows=table.rows[2:])
    return Clinical(table)


def typed_fields(table: Table, skip: int | None) -> tuple[pd.DataFrame, list[Note]]:
    """Every column but `skip`: float64 where all its values are numbers, otherwise text."""
    columns = [i for i in range(len(table.header)) if i != skip and (table.header[i] or any(table.column(i)))]
    names = [table.header[i] or f"column {table.places[i]}" for i in columns]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise table.error(
            f"duplicate column names: {examples(repeated)}. Give each column a name of its own."
        )
    parsed = [
        read_numbers(["" if INFINITE.fullmatch(cell) else cell for cell in table.column(i)]) for i in columns
    ]
    decimal_commas = any(numbers.sure_of_commas and not len(numbers.text) for numbers in parsed)
    patient = patient_column(names)

    fields: dict[str, object] = {}
    mixed = []
    for column, name, numbers in zip(columns, names, parsed, strict=True):
        cells, count = table.column(column), int(np.isfinite(numbers.values).sum())
        # Ids such as 01005 would lose digits as numbers.
        is_id = name == patient or any(map(_PADDED.fullmatch, cells))
        if not is_id and not len(numbers.text) and (count or all(map(is_missing, cells))):
            if fault := replace(numbers, sure_of_commas=decimal_commas).fault(cells):
                raise table.error(fault[1], fault[0], column)
            if decimal_commas and numbers.points:
                _check_points(table, column)
            fields[name] = numbers.values
            continue
        if not is_id and count > 2 * len(numbers.text):
            row = int(numbers.text[0])
            mixed.append(f"{name} ({cells[row][:40]!r} on line {table.rows[row].line})")
        fields[name] = pd.array([None if is_missing(cell) else cell for cell in cells], dtype="str")
    notes = counted("mixed_columns", f"Columns of {table.name} with words among numbers, kept as text", mixed)
    return pd.DataFrame(fields, index=range(len(table.rows))), notes


def _check_points(table: Table, column: int) -> None:
    """Beside columns with decimal commas, `1.234` may well be a thousand."""
    pointed = [(row, cell) for row, cell in enumerate(table.column(column)) if re.search(r"\.\d", cell)]
    if pointed and all(re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", cell) for _, cell in pointed):
        message = f"the point in {pointed[0][1]!r} could separate thousands. Save the numbers without those."
        raise table.error(message, pointed[0][0], column)


def _cls(file: InputFile, rows: list[Line]) -> Table:
    if rows[0].text.startswith("#"):
        fields: dict[str, list[str]] = {}
        for record in rows[1:]:
            if record.text.startswith("#"):
                values = fields.setdefault(" ".join(record.text[1:].split()), [])
            else:
                values += record.text.split()
        if len({len(values) for values in fields.values()}) > 1:
            raise file.error("the phenotypes have different numbers of values. Give each one per sample.")
    else:
        fields = {"class": _cls_classes(file, rows)}
    table_rows = [Row(rows[-1].line, list(cells)) for cells in zip(*fields.values(), strict=True)]
    return Table(file.name, list(fields), table_rows, [1] * len(fields), [])


def _cls_classes(file: InputFile, rows: list[Line]) -> list[str]:
    count, classes = map(int, rows[0].text.split()[:2])
    names, labels = rows[1].text[1:].split(), [label for record in rows[2:] for label in record.text.split()]
    used = list(dict.fromkeys(labels))
    if len(labels) != count or len(names) != classes or len(used) > classes:
        raise file.error(
            f"the file declares {count:,} samples in {classes} classes, but has {len(labels):,} labels "
            f"of {len(used)} kinds and {len(names)} class names. Correct this line.",
            rows[0].line,
        )
    if set(used) <= set(names):
        return labels
    # GSEA names classes in order of appearance, GenePattern by number: take only what both agree on.
    if all(label.isdecimal() for label in used):
        agreed = used in ([str(n + first) for n in range(len(used))] for first in (0, 1))
        agreed &= used[:1] == ["0"] or len(used) == classes
    else:
        agreed = len(used) == classes and not set(used) & set(names)
    if not agreed:
        raise file.error(
            f"it is unclear which of the labels {examples(used)} is which of the classes {examples(names)}. "
            "Write the class names as the labels.",
            rows[2].line,
        )
    name_of = dict(zip(used, names, strict=False))
    return [name_of[label] for label in labels]
