"""Testing lists of genes."""

from typing import Any

import click

from ...errors import InvalidInput, examples
from ...list_files import names_a_file
from ...v1 import enrichment_pb2 as pb
from ..app import Sizes, app, open_lab
from ..flags import request_options
from ..id_lists import given_genes, list_file
from ..output import announce, show_frame, show_notes

_LOSSES = ("ids_unmapped", "ids_ambiguous", "ids_dates", "ids_withdrawn", "outside_background")


@app.command()
@click.argument("genes", nargs=-1, required=True)
@request_options(pb.EnrichOptions, background={"required": True}, set_size={"type": Sizes(int)})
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
