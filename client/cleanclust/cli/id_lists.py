"""Lists of ids as they are given on a command line."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

from ..list_files import ListFile, names_a_file
from .app import F

if TYPE_CHECKING:
    from ..lab import Lab


def _remember(context: click.Context, option: click.Parameter, value: object) -> None:
    context.meta[f"list {option.name}"] = value


def list_options(command: F) -> F:
    """Adds `--id-column` and `--header`, which hold for each file of genes that the command takes."""
    for names, text in (
        ("--id-column", "In a table of genes, their column: its heading, or its number from 1."),
        (
            "--header/--no-header",
            "Whether a file of genes starts with a heading. Default: told from its ids.",
        ),
    ):
        option = click.option(
            names, default=None, is_eager=True, expose_value=False, callback=_remember, help=text
        )
        command = option(command)
    return command


def list_file(path: str) -> ListFile:
    stated = click.get_current_context().meta
    return ListFile(path, stated.get("list id_column"), stated.get("list header"))


def read_genes(
    context: click.Context, option: click.Parameter, value: str | None
) -> ListFile | list[str] | None:
    """The callback of an option that takes a file, or ids with commas between them."""
    if value is None:
        return None
    return (
        list_file(value) if names_a_file(value) else [id for cell in value.split(",") if (id := cell.strip())]
    )


def read_background(
    context: click.Context, option: click.Parameter, value: str | None
) -> str | ListFile | None:
    return list_file(value) if value and names_a_file(value) else value


def given_genes(lab: "Lab", arguments: Iterable[str]) -> ListFile | list[str]:
    """One file, or else the ids among the arguments, with each file's in its place."""
    sources = [list_file(one) if names_a_file(one) else re.findall(r"[^\s,;\"']+", one) for one in arguments]
    if len(sources) == 1:
        return sources[0]
    return [id for source in sources for id in lab.read_genes(source)]
