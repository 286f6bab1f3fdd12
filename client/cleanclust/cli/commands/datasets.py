"""Importing datasets, and printing their tables."""

from pathlib import Path
from typing import Any

import click

from ..app import FILE, CommaList, app, job_options, open_lab, shared_option
from ..output import announce, show_frame, show_rows
from .annotation import SPECIES

_by_position = click.option(
    "--clinical-by-position", is_flag=True, help="A table without sample ids is in the order of the samples."
)


@app.command("import")
@click.argument("name")
@click.argument("expression", type=FILE)
@click.option("--species", required=True, help=SPECIES)
@click.option(
    "--clinical", type=FILE, multiple=True, help="A table of samples or patients, or CLS. Repeatable."
)
@click.option("--probes", type=FILE, help="The gene of each probe: two columns, or a GEO platform file.")
@click.option("--transform", help="none, log2, log2_cpm or quantile. Needed if a value is above 100.")
@click.option("--floor", type=float, help="Raise lower values to this before the transform.")
@click.option("--transpose/--no-transpose", default=None, help="Whether samples are in rows.")
@click.option(
    "--samples", type=CommaList(), help="The samples to take: names, or patterns such as '*_count'."
)
@click.option("--id-column", help="The column of ids, by its name or its number from 1.")
@click.option("--preview", is_flag=True, help="Show how the table would be read, and store nothing.")
@_by_position
@job_options
def import_dataset(name: str, expression: Path, preview: bool, **options: Any) -> None:
    """Store an EXPRESSION table of genes by samples as the dataset NAME."""
    if not preview:
        announce(open_lab().import_dataset(name, expression, **options))
        return
    found = open_lab().import_dataset(name, expression, preview=True, **options)
    if shared_option("format"):
        from ...listings import Rows

        show_rows(Rows(["topic", "found"], found.facts()))
    else:
        click.echo("".join(c if c.isprintable() or c == "\n" else " " for c in repr(found)))
    if found.refusal:
        raise click.exceptions.Exit(1)


@app.command("add-clinical")
@click.argument("dataset")
@click.argument("files", type=FILE, nargs=-1, required=True)
@_by_position
@click.option("--replace", is_flag=True, help="Drop the fields that the dataset has.")
@job_options
def add_clinical(dataset: str, files: tuple[Path, ...], **options: Any) -> None:
    """Store a DATASET with the fields of clinical FILES as its next version."""
    announce(open_lab().add_clinical(dataset, files, **options))


@app.command()
@click.argument("name")
@click.argument("table", type=click.Choice(["clinical", "expression", "genes", "noted"]), default="clinical")
def dataset(name: str, table: str) -> None:
    """Print the clinical table of the dataset NAME, or another. `noted` has the ids behind its notes."""
    stored = open_lab().dataset(name)
    announce(stored)
    show_frame(stored.genes if table == "genes" else stored.read(table))
