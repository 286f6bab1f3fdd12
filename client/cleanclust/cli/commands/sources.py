"""Loading KEGG, co-regulation groups, and all that is free to download."""

import warnings
from pathlib import Path
from typing import Any

import click

from ..app import FILE, CommaList, ingest, open_lab
from ..output import announce, show_notes
from .annotation import several_species, species_option


@ingest.command()
@click.argument("replies", type=FILE, nargs=-1)
@species_option
@click.option("--organism", help="KEGG's code for a species that is not known by name.")
@click.option("--name", help="The collection's name. Default kegg.")
def kegg(replies: tuple[Path, ...], **options: Any) -> None:
    """Load KEGG's pathways from its service, or from saved REPLIES.

    REPLIES are those to link/pathway, list/pathway and conv/ncbi-geneid, in any order. KEGG is free for
    academic use only.
    """
    announce(open_lab().ingest_kegg(replies, **options))


@ingest.command()
@click.option("--matrices", type=FILE, help="TRANSFAC, JASPAR or MEME format. Default: download JASPAR's.")
@click.option("--promoters", type=FILE, help="FASTA. Default: download UCSC's upstream1000.")
@click.option("--transcripts", type=FILE, help="UCSC's refGene table, or two columns: transcript, gene.")
@species_option
@click.option("--max-genes", type=int, help="The most genes in a group. Default 750.")
@click.option("--max-p", type=float, help="The largest corrected p of a gene's best hit. Default 0.05.")
@click.option("--name", help="The collection's name. Default transfac.")
def transfac(**options: Any) -> None:
    """Make co-regulation groups from weight matrices and promoters."""
    announce(open_lab().ingest_transfac(**options))


@ingest.command("all")
@several_species
@click.option("--skip", type=CommaList(), help="Sources to leave out, such as kegg.")
def everything(species: list[str] | None, skip: list[str] | None) -> None:
    """Download all that is free: genes, go, kegg, transfac, homologene and orthologs.

    This fetches about 1.5 GB, most of it gene2go. KEGG is free for academic use only: others add --skip kegg.
    """
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: show_notes([str(message)])
        open_lab().ingest_all(species=species, skip=skip or (), loaded=announce)
