"""NCBI's gene_info and gene_history."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cleanclust.errors import examples
from cleanclust.notes import Note, counted
from cleanclust_ingest.species import species_name, taxa_of, taxon_of
from cleanclust_ingest.tabular.files import InputFile
from cleanclust_ingest.tabular.tabbed import (
    NUMBER,
    TAXON,
    Column,
    TabbedFormat,
    gene_column,
    integers,
    read_tabbed,
    tab_blocks,
)

_GENE_INFO = TabbedFormat(
    "NCBI's gene_info",
    10,
    {
        "taxon": TAXON,
        "gene_id": gene_column(1),
        "symbol": Column(2, ".+", "a gene symbol"),
        "locus_tag": Column(3),
        "synonyms": Column(4),
        "references": Column(5),
        "description": Column(8),
        "type": Column(9, r"[A-Za-z_ -]+", "a type of gene"),
    },
)
_GENE_HISTORY = TabbedFormat(
    "NCBI's gene_history",
    5,
    {
        "taxon": TAXON,
        "gene_id": Column(1, f"{NUMBER}|-", "an Entrez gene id or '-'"),
        "old_id": gene_column(2),
        "old_symbol": Column(3),
    },
)
_MOST_SPECIES = 25
# Below this share of a file, an unnamed taxon is a subspecies that came along, such as the Neanderthal.
_MINOR_SHARE = 0.01


@dataclass(frozen=True)
class GeneTables:
    """One species' genes (gene_id, symbol, description, type), their names (name, kind, gene_id) and its
    retired ids (old_id, gene_id: 0 where there is no successor). Ids are integers."""

    genes: pd.DataFrame
    names: pd.DataFrame
    retired: pd.DataFrame
    notes: list[Note]


def read_genes(
    gene_info: InputFile, history: InputFile | None = None, species: Collection[int] = ()
) -> dict[int, GeneTables]:
    """The tables of each of `species`, or else of the file's species, the largest first."""
    rows = _read_rows(gene_info, species)
    taxa = rows["taxon"].map({text: taxon_of(text) for text in rows["taxon"].unique()})
    counts = Counter({int(str(taxon)): count for taxon, count in taxa.value_counts().items()})
    for taxon in species:
        if not counts[taxon]:
            raise gene_info.error(
                f"no gene is of species {species_name(taxon)}. Check the file and `species`."
            )
    chosen = list(species) or [
        taxon for taxon, count in counts.most_common() if count >= _MINOR_SHARE * len(rows)
    ]
    passed_over = counted(
        "minor_taxa",
        "Minor taxa in the file, loaded only when named as the species",
        sorted(counts.keys() - set(chosen)),
    )
    return {
        taxon: _tables(gene_info, rows[taxa == taxon], _read_history(history, taxon), passed_over)
        for taxon in chosen
    }


def accessions(references: "pd.Series[str]") -> "pd.Series[str]":
    """Cross-references as people write them: `Ensembl:ENSG1` is `ENSG1` and `MGI:MGI:5` is `MGI:5`.

    A bare number would pass for an Entrez id, so `MIM:138670` keeps its database.
    """
    return references.str.replace(r"^[^:]*:(\d*\D.*)$", r"\1", regex=True)


def _read_rows(file: InputFile, species: Collection[int]) -> pd.DataFrame:
    if species:
        return read_tabbed(file, _GENE_INFO, [taxon for one in species for taxon in taxa_of(one)])
    blocks, seen = [], set[str]()
    for block in tab_blocks(file, _GENE_INFO):
        blocks.append(block)
        seen.update(block["taxon"].unique())
        if len(seen) > _MOST_SPECIES:
            raise file.error(
                f"the file holds over {_MOST_SPECIES} species. Name the one to load as `species`."
            )
    return pd.concat(blocks, ignore_index=True)


def _read_history(file: InputFile | None, taxon: int) -> pd.DataFrame:
    if file is None:
        return pd.DataFrame({"old_id": 0, "gene_id": 0, "old_symbol": pd.Series([], dtype="str")})
    rows = read_tabbed(file, _GENE_HISTORY, taxa_of(taxon))
    if rows.empty:
        raise file.error(f"no row is of species {species_name(taxon)}. Check the file and `species`.")
    old, new = integers(rows["old_id"]), integers(rows["gene_id"].replace("-", "0"))
    successor = dict(zip(old.tolist(), new.tolist(), strict=True))
    latest = new.copy()
    for row in np.flatnonzero(np.isin(new, old)).tolist():
        passed = set()
        while (gene := int(latest[row])) in successor:
            latest[row] = 0 if gene in passed else successor[gene]
            passed.add(gene)
    table = pd.DataFrame({"old_id": old, "gene_id": latest, "old_symbol": rows["old_symbol"]})
    return table.drop_duplicates("old_id").sort_values("old_id", ignore_index=True)


def _tables(file: InputFile, rows: pd.DataFrame, history: pd.DataFrame, notes: list[Note]) -> GeneTables:
    placeholder = rows["symbol"] == "NEWENTRY"
    notes = notes + counted("placeholders", "NEWENTRY placeholders left out", rows["gene_id"][placeholder])
    rows = rows[~placeholder].assign(gene_id=lambda kept: integers(kept["gene_id"]))
    if not rows["gene_id"].is_unique:
        rows = rows.drop_duplicates()
        if len(twice := rows["gene_id"][rows["gene_id"].duplicated()]):
            raise file.error(
                f"gene ids are on several rows that differ: {examples(twice)}. Keep one of each."
            )
    if rows.empty:
        raise file.error("the file holds only placeholders. Give NCBI's gene_info for the species.")
    rows = rows.sort_values("gene_id", ignore_index=True)

    references = _listed(rows, "references", "accession")
    # AllianceGenome repeats the id of the species' own database.
    references = references[~references["name"].str.startswith("AllianceGenome:")]
    succeeded = history[history["gene_id"].isin(rows["gene_id"])]
    names = pd.concat(
        [
            pd.DataFrame({"name": rows["symbol"], "kind": "symbol", "gene_id": rows["gene_id"]}),
            references.assign(name=accessions(references["name"])),
            _listed(rows, "locus_tag", "accession"),
            _listed(rows, "synonyms", "alias"),
            _listed(succeeded, "old_symbol", "retired symbol"),
        ],
        ignore_index=True,
    )
    genes = rows[["gene_id", "symbol", "description", "type"]]
    return GeneTables(genes, names, history[["old_id", "gene_id"]], notes)


def _listed(rows: pd.DataFrame, column: str, kind: str) -> pd.DataFrame:
    """A row of names for each item of a column of `|`-separated lists."""
    rows = rows[~rows[column].isin(["-", ""])]
    lists = pc.split_pattern(pa.array(rows[column], pa.large_string()), "|")
    owners = np.asarray(pc.list_parent_indices(lists), np.int64)
    names = pc.list_flatten(lists).to_pandas()
    return pd.DataFrame({"name": names, "kind": kind, "gene_id": rows["gene_id"].to_numpy()[owners]})
