"""The large tab-separated files of NCBI and GO, streamed a block at a time."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cleanclust_ingest.tabular.files import InputFile

NUMBER = r"[1-9]\d{0,8}"


@dataclass(frozen=True)
class Column:
    """Where a column is (from 0), and the pattern of its cells with the words for it."""

    position: int
    pattern: str = ""
    meaning: str = ""


TAXON = Column(0, NUMBER, "a taxon id")


def gene_column(position: int) -> Column:
    return Column(position, NUMBER, "an Entrez gene id")


@dataclass(frozen=True)
class TabbedFormat:
    """A file format: its name, the fewest columns that a row has, and the columns to keep."""

    name: str
    width: int
    columns: Mapping[str, Column]


def first_row(file: InputFile) -> list[str]:
    """The cells of the first line that is neither a header, a comment nor a title."""
    for block in file.blocks():
        rows = _data_rows(block, 1, titled=True)[0]
        if len(rows):
            return [cell.strip(' "') for cell in rows[0].as_py().split("\t")]
    raise file.error("the file holds no tab-separated rows. Give the file as its source publishes it.")


def tab_blocks(file: InputFile, layout: TabbedFormat, taxa: Collection[int] = ()) -> Iterator[pd.DataFrame]:
    """The layout's columns as text, checked, in blocks of rows.

    With `taxa`, only the rows that start with one of them; other blocks are skipped unparsed.
    """
    line, first, last = 1, "", ("", 0)
    for block in file.blocks():
        first_line, line = line, line + block.count("\n")
        last = (block, first_line)
        # A first row that starts with a digit shows that the cells are neither quoted nor padded.
        if taxa and first[:1].isdigit() and not any(_starts_a_line(block, str(taxon)) for taxon in taxa):
            continue
        rows, lines = _data_rows(block, first_line, titled=not first)
        if not first and len(rows):
            _columns(file, layout, rows[:1], lines)
            first = rows[0].as_py()
        if taxa:
            wanted = pc.match_substring_regex(rows, rf'^[ "]*({"|".join(map(str, taxa))})[ "]*(\t|$)')
            rows, lines = rows.filter(wanted), lines[wanted.to_numpy(zero_copy_only=False)]
        if len(rows):
            yield _columns(file, layout, rows, lines)
    if not first:
        raise file.error(f"the file holds no tab-separated rows. Give {layout.name} as it is published.")
    # A cut-off file shows in its last row, whatever species that is of.
    rows, lines = _data_rows(*last, titled=False)
    _columns(file, layout, rows[-1:], lines[-1:])


def read_tabbed(file: InputFile, layout: TabbedFormat, taxa: Collection[int] = ()) -> pd.DataFrame:
    """All of `tab_blocks` in one table."""
    empty = pd.DataFrame(columns=list(layout.columns), dtype="str")
    return pd.concat([empty, *tab_blocks(file, layout, taxa)], ignore_index=True)


def integers(texts: "pd.Series[str]") -> NDArray[np.int64]:
    return pc.cast(pa.array(texts), pa.int64()).to_numpy()


def _starts_a_line(block: str, text: str) -> bool:
    return block.startswith(text) or f"\n{text}" in block


def _data_rows(block: str, first_line: int, titled: bool) -> tuple[pa.Array, NDArray[np.int64]]:
    """A block's rows and their line numbers. `titled` also skips what stands above the first row."""
    rows = pc.split_pattern(pa.array([block], pa.large_string()), "\n").flatten()
    skipped = pc.match_substring_regex(rows, r'(?i)^[\s"]*($|[#!]|tax_?id\b)').to_numpy(zero_copy_only=False)
    if titled:
        tabbed = pc.match_substring_regex(rows, r"\S *\t+ *\S").to_numpy(zero_copy_only=False)
        skipped = skipped | ~np.logical_or.accumulate(tabbed & ~skipped)
    return rows.filter(pa.array(~skipped)), first_line + np.flatnonzero(~skipped)


def _columns(file: InputFile, layout: TabbedFormat, rows: pa.Array, lines: NDArray[np.int64]) -> pd.DataFrame:
    cells = pc.split_pattern(rows, "\t", max_splits=layout.width)
    widths = pc.list_value_length(cells).to_numpy()
    if len(short := np.flatnonzero(widths < layout.width)):
        raise file.error(
            f"{layout.name} has at least {layout.width} tab-separated columns, and this row has "
            f"{widths[short[0]]}. Check that this is the right file, and that it is whole.",
            int(lines[short[0]]),
        )
    kept = {}
    for name, column in layout.columns.items():
        kept[name] = texts = pc.utf8_trim(pc.list_element(cells, column.position), ' "\xa0')
        if not column.pattern:
            continue
        row = pc.index(pc.match_substring_regex(texts, f"^(?:{column.pattern})$"), False).as_py()
        if row >= 0:
            raise file.error(
                f"{texts[row].as_py()[:60]!r} is not {column.meaning}. Check that this is {layout.name}.",
                int(lines[row]),
                column.position + 1,
            )
    return pa.table(kept).to_pandas()
