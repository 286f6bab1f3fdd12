"""Looking up sets, ids and orthologs."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..app import FILE, CommaList, F, app, open_connection, open_lab, pin_option
from ..id_lists import given_genes, list_options
from ..output import remark, show_frame, show_notes, show_rows

if TYPE_CHECKING:
    import pandas as pd

_within = click.option("--sets", type=CommaList(), help="The collections to look in. Default: all.")


_species = click.option("--species", help="Needed where several species have such a release.")


def _scope(command: F) -> F:
    return _species(pin_option(command))


def _show(table: "pd.DataFrame") -> None:
    show_frame(table)
    remark(f"From {', '.join(table.attrs['releases'])}")
    show_notes(table.attrs["notes"])


@app.command()
@click.option("--species", help="Only this species.")
def collections(species: str | None) -> None:
    """List every release of every collection of gene sets."""
    from ... import listings

    show_rows(listings.releases(open_connection(), ["sets"], species=species, counts=("sets", "genes")))


@app.command()
@click.argument("gene")
@click.argument("table", type=click.Choice(["results", "datasets", "sets", "orthologs"]), default="results")
@_species
def gene(gene: str, table: str, species: str | None) -> None:
    """Tell what the store knows of a GENE, and list the results that found it, or another table."""
    known = open_lab().gene(gene, species=species)
    remark(repr(known).strip("<>"))
    if names := ", ".join([*known.aliases, *known.accessions]):
        remark(f"{known.description}; also {names}")
    show_frame(getattr(known, table))


@app.group()
def sets() -> None:
    """Look into the collections of gene sets."""


@sets.command()
@click.argument("words", nargs=-1)
@_within
@_scope
def search(words: tuple[str, ...], **options: Any) -> None:
    """List the sets whose id or name has all the WORDS."""
    _show(open_lab().search_sets(" ".join(words), **options))


@sets.command()
@click.argument("collection")
@click.argument("set_id", required=False)
@_scope
def genes(collection: str, set_id: str | None, **scope: Any) -> None:
    """List the genes of one set, or of every set in a COLLECTION."""
    lab = open_lab()
    _show(
        lab.set_genes(collection, set_id, **scope)
        if set_id
        else lab.gene_sets(collection, symbols=True, **scope)
    )


@sets.command()
@click.argument("gene")
@_within
@_scope
def of(gene: str, **options: Any) -> None:
    """List the sets that hold a GENE."""
    _show(open_lab().sets_of(gene, **options))


@sets.command()
@click.argument("set_id")
@_within
@_species
def results(set_id: str, **options: Any) -> None:
    """List the results in which a set is enriched, by its id or name."""
    known = open_lab().gene_set(set_id, **options)
    remark(repr(known).strip("<>"))
    show_frame(known.results)


@sets.command()
@click.argument("first")
@click.argument("second", required=False)
@_scope
def changes(first: str, second: str | None, **scope: Any) -> None:
    """List what changed from release FIRST to SECOND, or in FIRST since the release before it."""
    _show(open_lab().changes(first, second, **scope))


@sets.command()
@click.argument("collection")
@click.argument("file", type=FILE)
@click.option("--symbols", is_flag=True, help="Write symbols in place of Entrez ids.")
@_scope
def export(collection: str, file: Path, **options: Any) -> None:
    """Write a COLLECTION to a GMT FILE."""
    remark(f"Wrote {open_lab().export_gmt(collection, file, **options)}")


@app.command("map")
@click.argument("ids", nargs=-1, required=True)
@list_options
@_scope
def map_ids(ids: tuple[str, ...], **scope: Any) -> None:
    """Map IDS to Entrez genes. Give ids, or a file of them (`-` for standard input)."""
    lab = open_lab()
    _show(lab.map_ids(given_genes(lab, ids), **scope))


@app.command()
@click.argument("ids", nargs=-1)
@click.option("--source", required=True, help="The species of the ids.")
@click.option("--target", required=True, help="The species of the orthologs.")
@click.option("--one-to-one", is_flag=True, help="Only pairs in which neither gene has another partner.")
@list_options
@pin_option
def orthologs(ids: tuple[str, ...], **options: Any) -> None:
    """List the orthologs of IDS, or of every gene. Give ids, or a file of them (`-` for standard input)."""
    lab = open_lab()
    _show(lab.orthologs(given_genes(lab, ids) if ids else None, symbols=True, **options))
