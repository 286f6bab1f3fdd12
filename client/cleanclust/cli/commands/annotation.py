"""Loading annotation."""

from pathlib import Path
from typing import Any

import click

from ..app import FILE, CommaList, ingest, open_lab
from ..output import announce

SPECIES = "A common name, a scientific name or an NCBI taxon id."
species_option = click.option("--species", help=f"{SPECIES} Default human.")
several_species = click.option(
    "--species", type=CommaList(), help="One or more, which share their downloads. Default human."
)


def _announce_each(made: Any) -> None:
    for release in made if isinstance(made, list) else [made]:
        announce(release)


@ingest.command()
@click.argument("gene_info", type=FILE, required=False)
@click.option("--history", type=FILE, help="NCBI's gene_history, through which retired ids map.")
@click.option("--species", type=CommaList(), help="Default: those of the file, or human for a download.")
def genes(gene_info: Path | None, **options: Any) -> None:
    """Load a gene table from NCBI's GENE_INFO file, or download it."""
    _announce_each(open_lab().ingest_genes(gene_info, **options))


@ingest.command()
@click.option("--ontology", type=FILE, help="An OBO file. Default: download go-basic.obo.")
@click.option("--annotations", type=FILE, help="NCBI's gene2go, or GAF 2.x. Default: download gene2go.")
@several_species
@click.option("--evidence", type=CommaList(), help="Keep only these codes, or `experimental`.")
@click.option("--exclude-evidence", type=CommaList(), help="Leave out these codes, such as IEA.")
@click.option("--regulates", is_flag=True, help="Follow the regulates relations too, as Bioconductor does.")
@click.option("--name", help="The collection's name. Default go.")
def go(**options: Any) -> None:
    """Load the Gene Ontology, with its parts go:bp, go:mf and go:cc."""
    _announce_each(open_lab().ingest_go(**options))


@ingest.command()
@click.argument("file", type=FILE, required=False)
def homologene(file: Path | None) -> None:
    """Load HomoloGene from its FILE homologene.data, or download it."""
    announce(open_lab().ingest_homologene(file))


@ingest.command()
@click.argument("file", type=FILE, required=False)
@click.option("--species", type=CommaList(), help="The species to keep. Default: all that are known by name.")
def orthologs(file: Path | None, species: list[str] | None) -> None:
    """Load NCBI's orthologs from its FILE gene_orthologs, or download it."""
    announce(open_lab().ingest_orthologs(file, species=species))


@ingest.command()
@click.argument("name")
@click.argument("file", type=FILE)
@click.option("--species", required=True, help=SPECIES)
@click.option("--layout", help="gmt, gmx or pairs, where neither the file's name nor its shape tells.")
@click.option("--id-column", type=int, help="In GMT or GMX, whether a set's id is its field 1 or 2.")
@click.option("--probes", type=FILE, help="For sets of probes: their probe table.")
def sets(name: str, file: Path, **options: Any) -> None:
    """Store a GMT, GMX or two-column FILE as the collection NAME."""
    announce(open_lab().import_sets(name, file, **options))
