"""Testing lists of genes."""

import re
from typing import TYPE_CHECKING, Any

import click

from ...errors import InvalidInput, examples
from ...list_files import names_a_file
from ...v1 import enrichment_pb2 as pb
from ..app import Sizes, app, open_lab
from ..flags import request_options
from ..id_lists import given_genes, list_file
from ..output import announce, show_frame, show_notes

if TYPE_CHECKING:
    from ...lab import Lab

_LOSSES = ("ids_unmapped", "ids_ambiguous", "ids_dates", "ids_withdrawn", "outside_background")


@app.command()
@click.argument("genes", nargs=-1)
@click.option("--changed", metavar="RESULT", help="Take the genes of this differential result at q <= 0.05.")
@click.option(
    "--direction", type=click.Choice(["up", "down"]), help="Of those, only the ones that rise, or fall."
)
@request_options(pb.EnrichOptions, set_size={"type": Sizes(int)})
def enrich(genes: tuple[str, ...], changed: str | None, direction: Any, **options: Any) -> None:
    """Find the sets that are over-represented among GENES.

    Give ids, or a file of them (`-` for standard input), or several files, each a list. A differential
    result, by its id or through --changed, brings the genes that it tested as the background.
    """
    if len(genes) == 1 and not changed and re.fullmatch(r"differential-[0-9a-f]{12}", genes[0]):
        changed, genes = genes[0], ()
    if bool(genes) == bool(changed) or (direction and not changed):
        raise click.UsageError("Give GENES, or else --changed, with or without --direction.")
    if not (changed or options["background"]):
        raise click.UsageError("Missing option '--background'.")
    files = [argument for argument in genes if names_a_file(argument)]
    if 0 < len(files) < len(genes):
        raise InvalidInput("Give either ids or files of ids. A file's name ends in .txt, .tsv or .csv.")
    lab = open_lab()
    if changed:
        found = lab.enrich(_changed_genes(lab, changed, direction), **options)
    elif len(files) > 1:
        found = lab.enrich_many({path: list_file(path) for path in files}, **options)
    else:
        found = lab.enrich(given_genes(lab, genes), **options)
    announce(found)
    noted = found.noted()
    if len(lost := noted["item"][noted["code"].isin(_LOSSES)]):
        show_notes([f"Not tested: {examples(lost, 20)}"])
    show_frame(found.table)


def _changed_genes(lab: "Lab", name: str, direction: Any) -> list[str]:
    from ...results.differential import Differential

    result = lab.result(name, provides="gene ranking")
    if not isinstance(result, Differential):
        raise InvalidInput(f"changed: {result.id} is not a result of differential.")
    return result.significant(direction)
