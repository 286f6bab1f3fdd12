"""Loading KEGG, co-regulation groups, and all that is free to download."""

import warnings
from pathlib import Path
from typing import Any

import click

from ...v1 import source_pb2 as pb
from ..app import CommaList, ingest, open_lab
from ..flags import request_options
from ..output import announce, show_notes


@ingest.command()
@request_options(pb.IngestKeggRequest, "replies", options=None)
def kegg(replies: tuple[Path, ...], **options: Any) -> None:
    """Load KEGG's pathways from its service, or from saved REPLIES.

    REPLIES are those to link/pathway, list/pathway and conv/ncbi-geneid, in any order. KEGG is free for
    academic use only.
    """
    announce(open_lab().ingest_kegg(replies, **options))


@ingest.command()
@request_options(pb.IngestTransfacRequest, options=None)
def transfac(**options: Any) -> None:
    """Make co-regulation groups from weight matrices and promoters."""
    announce(open_lab().ingest_transfac(**options))


@ingest.command("all")
@click.option("--species", type=CommaList(), help="One or more, which share their downloads. Default: human.")
@click.option("--skip", type=CommaList(), help="Sources to leave out, such as kegg.")
def everything(species: list[str] | None, skip: list[str] | None) -> None:
    """Download all that is free: genes, go, kegg, transfac, homologene and orthologs.

    This fetches about 1.5 GB, most of it gene2go. KEGG is free for academic use only: others add --skip kegg.
    """
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: show_notes([str(message)])
        open_lab().ingest_all(species=species, skip=skip or (), loaded=announce)
