"""Testing lists of genes."""

from typing import Any

import click

from ...errors import InvalidInput, examples
from ...list_files import ListFile, names_a_file
from ..app import CommaList, F, app, open_lab, pin_option
from ..id_lists import given_genes, list_file, list_options
from ..output import announce, show_frame, show_notes

_LOSSES = ("ids_unmapped", "ids_ambiguous", "ids_dates", "ids_withdrawn", "outside_background")


class Sizes(CommaList):
    name = "LEAST[,MOST]"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> list[Any]:
        sizes = super().convert(value, param, ctx)
        return [*sizes, None] if len(sizes) == 1 else sizes


def read_background(
    context: click.Context, option: click.Parameter, value: str | None
) -> str | ListFile | None:
    return list_file(value) if value and names_a_file(value) else value


def set_options(command: F) -> F:
    sets = click.option("--sets", type=CommaList(), required=True, help="Collections, such as go:bp,kegg.")
    return sets(click.option("--max-q", type=float, help="The cutoff for a set's q. Default 0.1.")(command))


@app.command()
@click.argument("genes", nargs=-1, required=True)
@set_options
@click.option(
    "--background",
    required=True,
    callback=read_background,
    help="The genes that the list could have held: a dataset, a file of ids, or genome.",
)
@click.option("--species", help="Default: the dataset's, or else the first collection's.")
@click.option("--set-size", type=Sizes(int), help="Background genes in a set. Default 10, with no most.")
@list_options
@click.option(
    "--entrez", is_flag=True, help="Take numbers as Entrez ids, even if they look like row numbers."
)
@pin_option
def enrich(genes: tuple[str, ...], **options: Any) -> None:
    """Find the sets that are over-represented among GENES.

    Give ids, or a file of them (`-` for standard input), or several files, each a list.
    """
    files = [argument for argument in genes if names_a_file(argument)]
    if 0 < len(files) < len(genes):
        raise InvalidInput("Give either ids or files of ids. A file's name ends in .txt, .tsv or .csv.")
    lab = open_lab()
    if len(files) > 1:
        found = lab.enrich_many({path: list_file(path) for path in files}, **options)
    else:
        found = lab.enrich(given_genes(lab, genes), **options)
    announce(found)
    noted = found.noted()
    if len(lost := noted["item"][noted["code"].isin(_LOSSES)]):
        show_notes([f"Not tested: {examples(lost, 20)}"])
    show_frame(found.table)
