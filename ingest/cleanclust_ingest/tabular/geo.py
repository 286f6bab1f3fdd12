"""GEO's series matrix and SOFT files: a preamble that describes the samples, then one table."""

import re
from collections import defaultdict
from collections.abc import Iterator

from cleanclust_ingest.tabular.cells import is_missing
from cleanclust_ingest.tabular.files import InputFile
from cleanclust_ingest.tabular.records import Line
from cleanclust_ingest.tabular.tables import Row, Table, fields_table

_START = re.compile(r"\^[A-Za-z]+\b|![A-Za-z]+_")
_SAMPLE_LINE = re.compile(r"!Sample_(title|source_name|characteristics)(?:_ch(\d))?")
# A colon inside brackets, as in "event (1: death)", does not end the name.
_NAMED_VALUE = re.compile(r"((?:[^:(]|\([^()]*\))+):(.*)")

Fields = dict[str, dict[str, str]]  # field -> sample -> value


def is_geo(first: Line) -> bool:
    return _START.match(first.text) is not None


def split_geo(file: InputFile, rows: Iterator[Line]) -> tuple[list[Line], Row, Iterator[Line]]:
    """The preamble, the table's header, and its rows, which must reach the line that closes the table."""
    preamble = []
    for record in rows:
        if record.text.startswith("!") and record.text.rstrip().lower().endswith("_table_begin"):
            break
        preamble.append(record)
    header = next(rows, None)
    if header is None or header.text.startswith("!"):
        raise file.error("this GEO file holds no table. Download the series matrix or the annotation again.")

    def body() -> Iterator[Line]:
        for record in rows:
            if record.text.startswith("!") and record.text.rstrip().lower().endswith("_table_end"):
                if record.line == header.line + 1:
                    raise file.error(
                        "this GEO file describes its samples but holds no values, as is usual for RNA-seq. "
                        "Import the series' supplementary table, with this file as the clinical table."
                    )
                return
            yield record
        raise file.error("the file ends before its table does. Download it again.")

    return preamble, Row(header.line, header.cells), body()


def is_platform(preamble: list[Line]) -> bool:
    """Whether the table lists a platform's probes, as that of a family file does too."""
    return any(record.text.upper().startswith(("^PLATFORM", "^ANNOTATION")) for record in preamble)


def describe_samples(file: InputFile, preamble: list[Line]) -> Table | None:
    """A series' sample characteristics, or a DataSet's subsets, as a clinical table."""
    fields = _series_fields(preamble) or _dataset_fields(preamble)
    samples = list(dict.fromkeys(sample for values in fields.values() for sample in values))
    columns = {name: [values.get(sample, "") for sample in samples] for name, values in fields.items()}
    return fields_table(file.name, samples, columns) if samples else None


def _series_fields(preamble: list[Line]) -> Fields:
    lines = [record.cells for record in preamble if record.text.startswith("!Sample_")]
    samples = next((cells[1:] for cells in lines if cells[0] == "!Sample_geo_accession"), [])
    fields: Fields = defaultdict(dict)
    for label, *cells in lines:
        if not (kind := _SAMPLE_LINE.fullmatch(label)):
            continue
        channel = "" if kind[2] in (None, "1") else f" (channel {kind[2]})"
        # Submitters leave characteristics out, so one line can hold a different field for each sample.
        for sample, cell in zip(samples, cells, strict=False):
            named = _NAMED_VALUE.fullmatch(cell) if kind[1] == "characteristics" else None
            name, value = (named[1].strip(), named[2].strip()) if named else (kind[1], cell)
            if not is_missing(value):
                _add(fields[name + channel], sample, value)
    return fields


def _dataset_fields(preamble: list[Line]) -> Fields:
    subsets: list[dict[str, str]] = []
    for record in preamble:
        key, _, value = record.text.partition(" = ")
        if key == "^SUBSET":
            subsets.append({})
        elif subsets and key.startswith("!subset_"):
            subsets[-1][key.removeprefix("!subset_")] = value.strip()
    fields: Fields = defaultdict(dict)
    for subset in subsets:
        for sample in filter(None, subset.get("sample_id", "").split(",")):
            _add(fields[subset.get("type", "subset")], sample.strip(), subset.get("description", ""))
    return fields


def _add(values: dict[str, str], sample: str, value: str) -> None:
    values[sample] = f"{values[sample]}; {value}" if sample in values else value
