"""Groups of homologous genes: HomoloGene, and NCBI's gene_orthologs."""

from collections.abc import Collection
from dataclasses import replace

import pandas as pd

from cleanclust_ingest.species import taxa_of, taxon_of
from cleanclust_ingest.tabular.files import InputFile
from cleanclust_ingest.tabular.tabbed import (
    NUMBER,
    TAXON,
    Column,
    TabbedFormat,
    gene_column,
    integers,
    tab_blocks,
)
from cleanclust_ingest.tabular.tables import read_table

_HEADINGS = {
    "group_id": ("HID", "HomoloGene ID", "group", "group id"),
    "taxon": ("Taxonomy", "Taxonomy ID", "tax_id", "taxon", "NCBI Taxon ID"),
    "gene_id": ("Gene ID", "EntrezGene ID", "Entrez"),
}
_GENE_ORTHOLOGS = TabbedFormat(
    "NCBI's gene_orthologs",
    5,
    {
        "taxon": TAXON,
        "gene_id": gene_column(1),
        "relationship": Column(2, r"\D+", "a relationship such as 'Ortholog'"),
        "other_taxon": Column(3, NUMBER, "a taxon id"),
        "other_gene_id": gene_column(4),
    },
)


def read_homologene(file: InputFile) -> pd.DataFrame:
    """group_id, taxon and gene_id as integers: NCBI's first three columns, or those that a header names."""
    table = read_table(file, header=False)
    places, first = [0, 1, 2], 0
    if table.rows and not any(cell.isdigit() for cell in table.rows[0].cells):
        named = replace(table, header=table.rows[0].cells)
        places, first = [at for names in _HEADINGS.values() if (at := named.find(*names)) is not None], 1
    if len(table.header) < 3 or len(places) < 3:
        raise table.error(
            "the columns of homologene.data start with group, taxon and GeneID. Give that file."
        )
    texts = {}
    for name, place in zip(_HEADINGS, places, strict=True):
        texts[name] = cells = pd.Series(table.column(place), dtype="str")[first:]
        if len(wrong := cells.index[~cells.str.fullmatch(NUMBER)]):
            row = int(wrong[0])
            raise table.error(
                f"{cells[row][:60]!r} is not a number. Give NCBI's homologene.data.", row, place
            )
    return _groups(file, pd.DataFrame(texts))


def read_gene_orthologs(file: InputFile, species: Collection[int]) -> pd.DataFrame:
    """The same table for `species`. A group is a primary gene, often the human one, with its orthologs."""
    wanted = [str(taxon) for one in species for taxon in taxa_of(one)]
    members = []
    for rows in tab_blocks(file, _GENE_ORTHOLOGS):
        rows = rows[rows["relationship"].str.lower() == "ortholog"]
        for taxon, gene in (("taxon", "gene_id"), ("other_taxon", "other_gene_id")):
            kept = rows[rows[taxon].isin(wanted)]
            columns = {"group_id": kept["gene_id"], "taxon": kept[taxon], "gene_id": kept[gene]}
            members.append(pd.DataFrame(columns).drop_duplicates())
    return _groups(file, pd.concat(members))


def _groups(file: InputFile, texts: pd.DataFrame) -> pd.DataFrame:
    groups = pd.DataFrame({name: integers(texts[name]) for name in _HEADINGS})
    groups["taxon"] = groups["taxon"].map({taxon: taxon_of(taxon) for taxon in groups["taxon"].unique()})
    groups = groups.drop_duplicates().sort_values(list(_HEADINGS), ignore_index=True)
    if not groups.drop_duplicates(["group_id", "taxon"])["group_id"].duplicated().any():
        raise file.error("no group holds genes of two of the species. Check the file and `species`.")
    return groups
