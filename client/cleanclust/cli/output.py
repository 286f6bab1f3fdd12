"""Tables to standard output, and remarks to standard error."""

import csv
import json
import math
import os
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import click

from ..spreadsheets import inert
from .app import shared_option

if TYPE_CHECKING:
    import pandas as pd

    from ..listings import Rows
    from ..results.base import Release, Stored

_WIDEST_CELL = 60


def remark(text: str) -> None:
    try:
        click.echo(printable(text), err=True)
    except BrokenPipeError:  # A reader that has seen enough must not cost the work that follows.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())


def announce(made: "Stored | list[Release]") -> None:
    """Say what was made, with its notes."""
    for record in made if isinstance(made, list) else [made]:
        remark(repr(record).strip("<>"))
        show_notes(record.notes)


def show_notes(notes: Iterable[str]) -> None:
    for note in notes:
        remark(f"Note: {note}")


def show_frame(frame: "pd.DataFrame") -> None:
    """Print a DataFrame, with its index where that has a name."""
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    cells = frame.astype(object).where(frame.notna(), None)
    _show([str(name) for name in frame.columns], cells.to_numpy().tolist())


def show_rows(listing: "Rows") -> None:
    _show(listing.columns, listing.rows)


def output_format() -> str:
    return shared_option("format") or ("table" if sys.stdout.isatty() else "tsv")


def _show(columns: list[str], rows: list[list[Any]]) -> None:
    form = output_format()
    if form == "json":
        finite = ([None if isinstance(c, float) and not math.isfinite(c) else c for c in row] for row in rows)
        click.echo(json.dumps([dict(zip(columns, row, strict=True)) for row in finite], default=list))
    elif form == "tsv":
        writer = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n")
        for row in [columns, *rows]:
            writer.writerow(cell if isinstance(cell, int | float) else inert(_text(cell)) for cell in row)
        sys.stdout.flush()
    else:
        click.echo(aligned(columns, rows))


def aligned(columns: list[str], rows: list[list[Any]]) -> str:
    """A table for people: numbers rounded and to the right, long text cut."""
    lines = [[_short(cell) for cell in row] for row in [columns, *rows]]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    numeric = [any(isinstance(row[i], int | float) for row in rows) for i in range(len(columns))]
    return "\n".join(
        "  ".join(
            cell.rjust(width) if right else cell.ljust(width)
            for cell, width, right in zip(line, widths, numeric, strict=True)
        ).rstrip()
        for line in lines
    )


def _text(cell: Any) -> str:
    if cell is None:
        return ""
    return ",".join(map(str, cell)) if isinstance(cell, list | tuple) else str(cell)


def _short(cell: Any) -> str:
    text = f"{cell:.4g}" if isinstance(cell, float) else printable(_text(cell))
    return text if len(text) <= _WIDEST_CELL else f"{text[: _WIDEST_CELL - 3]}..."


def printable(text: str) -> str:
    """Names come from users' files, and must not steer the terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() or c == "\n" else " " for c in text)
