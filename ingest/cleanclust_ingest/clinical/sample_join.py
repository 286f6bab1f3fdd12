"""Joining clinical rows to samples: by id, through patients, or by position where the user says so."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from cleanclust.errors import InvalidInput, examples
from cleanclust.notes import Note, counted
from cleanclust_ingest.clinical.table import (
    Clinical,
    barcode_fields,
    is_id_name,
    patient_column,
    typed_fields,
)
from cleanclust_ingest.tabular.cells import is_missing, plain_name, read_numbers
from cleanclust_ingest.tabular.tables import Table, fields_table


def _as_r_name(name: str) -> str:
    name = re.sub(r"[^\w.]", ".", name)
    return name if re.match(r"[^\W\d_]|\.(?!\d)", name) else f"X{name}"


# The ways in which a sample's name changes between two files, each with what undoes or repeats it.
_RENAMINGS: list[tuple[Callable[[str], str], str]] = [
    (
        _as_r_name,
        "R's make.names has changed the sample names in one of the two files. "
        "Read the table into R with check.names=FALSE and write it again",
    ),
    (
        lambda name: name.lstrip("0") if name.isdigit() else name,
        "the sample ids have lost their leading zeros in one of the two files. Save them as text",
    ),
    (str.casefold, "the sample ids differ in letter case between the two files. Write them alike"),
]


def join_clinical(
    samples: Sequence[str],
    tables: Sequence[Clinical],
    known: pd.DataFrame | None = None,
    by_position: bool = False,
) -> tuple[pd.DataFrame, list[Note]]:
    """The `known` fields and those of `tables`, one row for each sample, in order.

    A table of patients joins through the patient column of the other tables. Where two tables have a
    column of one name, the later one holds. `by_position` applies to tables in which no sample is named.
    """
    joined = pd.DataFrame(index=pd.Index([*samples], dtype="str", name="sample")) if known is None else known
    notes: list[Note] = []
    tables = [one if one.in_order else Clinical(_upright(one.table, samples)) for one in tables]
    id_columns = [None if one.in_order else _id_column(one.table, samples) for one in tables]
    # Tables that name samples go first: they tell whose samples they are.
    for one, column in sorted(zip(tables, id_columns, strict=True), key=lambda pair: _indirect(*pair)):
        table, keys = one.table, list(samples)
        linked = _indirect(one, column) and not one.in_order and _through_patients(table, joined)
        if linked and column is None:
            column, keys = linked
        elif linked and column == linked[0]:  # a barcode tells the patient only where no table does
            keys = [patient or sample for patient, sample in zip(linked[1], samples, strict=True)]
        if keys == list(samples) and not one.in_order:
            _check_renamed(table, column, samples)
        if column is None and not (one.in_order or by_position):
            raise _unmatched(table, samples)
        if column is not None and not any(0 in rows for rows in _matches(table.column(column), keys)):
            _check_one_header(table, column)
        fields, field_notes = typed_fields(table, column)
        if column is None:
            fields, join_notes = _by_position(table, fields, samples)
        else:
            fields, join_notes = _by_id(table, fields, column, keys, samples)
        fields = fields.set_axis(joined.index)
        replaced = [name for name in fields if name in joined and not fields[name].equals(joined[name])]
        order = list(dict.fromkeys([*joined.columns, *fields.columns]))
        joined = pd.concat([joined.drop(columns=fields.columns, errors="ignore"), fields], axis=1)[order]
        notes += [*table.notes, *join_notes, *field_notes]
        notes += counted("replaced_columns", f"Clinical columns replaced by those of {table.name}", replaced)
    return joined, notes


def _indirect(one: Clinical, column: int | None) -> bool:
    """Whether the table names no samples, or only their patients, as the start of a barcode does."""
    return column is None or any(len(barcode_fields(name)) == 3 for name in one.table.column(column))


def _upright(table: Table, samples: Sequence[str]) -> Table:
    """Turn a table that has the samples in columns, as Firehose's do."""
    lines = [table.header, *(row.cells for row in table.rows)]
    ids = next((c for c in lines if len({barcode_fields(x)[:3] for x in c[1:2] + c[-1:]} - {()}) == 2), None)
    if ids is None and 2 * len(set(table.header[1:]).intersection(samples)) <= max(2, len(samples)):
        return table
    return fields_table(
        table.name, (ids or lines[0])[1:], {c[0]: c[1:] for c in lines if c is not (ids or lines[0])}
    )


def _id_candidates(table: Table) -> list[int]:
    """The columns that could hold sample ids, likeliest first. Ages or grades may equal ids by chance."""
    names = [plain_name(name) for name in table.header]
    found = [
        i
        for i, name in enumerate(names)
        if is_id_name(name)
        or (i == 0 and name in ("", "x", "index", "unnamed0") and not any(map(is_id_name, names)))
        or any(re.search(r"^0\d|[^\d.,-]", cell) and not is_missing(cell) for cell in table.column(i))
    ]
    return sorted(found, key=lambda i: (not is_id_name(names[i]), not names[i].startswith("sample")))


def _matches(ids: list[str], keys: Sequence[str]) -> list[list[int]]:
    """The rows of each key. A barcode has those that continue it, or else the longest that it continues."""
    rows: dict[object, list[int]] = defaultdict(list)
    for row, name in enumerate(ids):
        fields = barcode_fields(name)
        for key in (fields or name, *((fields[:end], "...") for end in range(3, len(fields)))):
            rows[key].append(row)
    rows.pop("", None)

    def forms(name: str) -> list[object]:
        fields = barcode_fields(name)
        return [fields or name, (fields, "..."), *(fields[:end] for end in range(len(fields) - 1, 2, -1))]

    return [next((rows[form] for form in forms(key) if form in rows), []) for key in keys]


def _id_column(table: Table, samples: Sequence[str]) -> int | None:
    counts = {i: sum(map(bool, _matches(table.column(i), samples))) for i in _id_candidates(table)}
    if most := max(counts.values(), default=0):
        # A patient's barcode matches more samples, but would give a normal the row of its tumour.
        of_samples = (i for i in counts if 2 * counts[i] >= most and barcode_fields(max(table.column(i)))[3:])
        return max(list(of_samples) or counts, key=counts.__getitem__)
    # Numbers under any other name are ids only when they list every sample, once.
    columns = enumerate(set(table.column(i)) for i in range(len(table.header)))
    return next((i for i, ids in columns if ids >= set(samples) and len(ids) == len(table.rows)), None)


def _through_patients(table: Table, joined: pd.DataFrame) -> tuple[int, list[str]] | None:
    """The table's column of ids that shares the most values with a known column, and that column."""
    known = {name: joined[name].fillna("").tolist() for name in joined.columns[joined.dtypes == "str"]}
    patients = patient_column(table.header), patient_column(joined.columns)
    pairs = [
        (shared, i, name)
        for i in _id_candidates(table)
        for name in (known if is_id_name(table.header[i]) else [])
        if (shared := len(set(table.column(i)).intersection(known[name]) - {""}))
        and (shared > max(1, len(joined) / 3) or (table.header[i], name) == patients)
    ]
    if not pairs or table.find("sample id", "sample") is not None:
        return None
    return max(pairs)[1], known[max(pairs)[2]]


def _by_id(
    table: Table, fields: pd.DataFrame, column: int, keys: list[str], samples: Sequence[str]
) -> tuple[pd.DataFrame, list[Note]]:
    """The fields of each sample, whose id here is in `keys`, less those in which its own rows disagree."""
    ids = table.column(column)
    if table.header[column] in set(keys) - {"", *ids}:
        raise table.error(f"its first row is that of {table.header[column]!r}. Put a header above it.")
    matches = _matches(ids, keys)
    owners = pd.Series(matches, dtype=object).explode().dropna()
    grouped = fields.loc[owners.tolist()].set_axis(owners.index).groupby(level=0)
    clashes = grouped.nunique() > 1
    dropped, split = clashes.columns[clashes.any()], clashes.index[clashes.any(axis=1)]
    for first, *_, last in (matches[at] for at in split[:1]):
        # One sample listed twice is a slip, where many repeats, or a patient's, are the table's layout.
        slip = len(split) == 1 and not (barcode_fields(ids[last]) or patient_column([table.header[column]]))
        if slip or len(dropped) == fields.shape[1]:
            again = f"{ids[last]!r} is also on line {table.rows[first].line}"
            raise table.error(f"{again}, with other values. Keep one row.", last, column)
    absent = (sample for sample, rows in zip(samples, matches, strict=True) if not rows)
    unused = (ids[row] or f"line {table.rows[row].line}" for row in fields.index.difference(owners.tolist()))
    repeats = dict.fromkeys(ids[rows[0]] for rows in matches if rows[1:])
    return grouped.first().drop(columns=dropped).reindex(range(len(keys))), [
        *counted("samples_without_clinical", f"Samples without a row in {table.name}", absent),
        *counted("clinical_without_sample", f"Rows of {table.name} that match no sample, left out", unused),
        *counted("repeated_clinical_rows", f"Ids with several rows in {table.name}, merged", repeats),
        *counted("disagreeing_columns", "Columns in which an id's rows disagree, left out", dropped),
    ]


def _by_position(
    table: Table, fields: pd.DataFrame, samples: Sequence[str]
) -> tuple[pd.DataFrame, list[Note]]:
    if len(table.rows) != len(samples):
        raise table.error(
            f"it describes {len(table.rows):,} samples and the expression table has {len(samples):,}, "
            "so they cannot be matched by position. Give a table with a column of sample ids."
        )
    return fields, [Note("clinical_by_position", f"The rows of {table.name} were matched by position")]


def _check_one_header(table: Table, column: int) -> None:
    """Refuse a first row, which is no sample's, if it heads the ids or has only words above the numbers."""
    first, heads, numbered = table.rows[0].cells, [], False
    for at, cell in enumerate(first):
        numbers = read_numbers(table.column(at))
        finite = np.isfinite(numbers.values)
        if at == column:
            heads += [cell] * (is_id_name(cell) and not any(map(is_id_name, table.column(at)[3:])))
        elif finite.sum() > np.count_nonzero(numbers.text):
            numbered |= finite[0]
            heads += [cell] * (0 in numbers.text and any(map(str.isalpha, cell)))
    if heads and not numbered:
        raise table.error(
            f"this looks like a second header row ({examples(heads, 3)}). Keep one row of column names.", 0
        )


def _check_renamed(table: Table, column: int | None, samples: Sequence[str]) -> None:
    """Refuse samples that lack a row only because some tool changed their names."""
    for candidate in _id_candidates(table) if column is None else [column]:
        ids = table.column(candidate)
        lacking = [name for name, rows in zip(samples, _matches(ids, samples), strict=True) if not rows]
        for rename, cause in _RENAMINGS if lacking else []:
            renamed = {rename(name): name for name in sorted(set(ids) - {"", *samples})}
            if sample := next((name for name in lacking if rename(name) in renamed), None):
                name = renamed[rename(sample)]
                message = f"{name!r} is {sample!r} in the expression table: {cause}."
                raise table.error(message, ids.index(name), candidate)


def _unmatched(table: Table, samples: Sequence[str]) -> InvalidInput:
    theirs = f"the expression table's samples ({examples(samples, 3)})"
    if not table.rows:
        return table.error("the table has a header but no rows. Check that it was saved whole.")
    candidates = [i for i in _id_candidates(table) if 2 * len(set(table.column(i))) > len(table.rows)]
    if not candidates:
        return table.error(
            f"no column holds {theirs}. Add a column of sample ids or, if the rows are in the order of the "
            "samples, import with clinical_by_position=True (--clinical-by-position)."
        )
    ids = table.column(candidates[0])
    remedy = "Write the same sample ids in both files."
    if patient_column(table.header) and table.find("sample id", "sample") is None:
        remedy = "For a table of patients, also give the table that lists each patient's samples."
    return table.error(
        f"none of its ids ({examples(ids, 3)}) is among {theirs}. {remedy}", None, candidates[0]
    )
