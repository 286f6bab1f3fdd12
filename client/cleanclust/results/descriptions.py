"""What the store knows of one gene, or of one set."""

from dataclasses import dataclass
from typing import Any, Self

import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Gene:
    """What `gene` returns.

    Attributes:
        gene_id: its Entrez id, or the id as written where the species has no gene table.
        accessions: its Ensembl and other ids.
        sets: the sets that hold it: collection, set_id, name, size, part and url.
        orthologs: species, gene_id, symbol, and the ortholog `table` that says so.
        datasets: the newest version of each `dataset` that measures it, its `samples`, and the gene's `rows`.
        results: newest first: result, kind, dataset, what, value, detail, label, created and created_by.
    """

    gene_id: str
    symbol: str
    species: str
    description: str
    type: str
    aliases: list[str]
    accessions: list[str]
    sets: pd.DataFrame
    orthologs: pd.DataFrame
    datasets: pd.DataFrame
    results: pd.DataFrame

    @classmethod
    def of(cls, tables: dict[str, Any]) -> Self:
        """From the tables of the server's reply."""
        return cls(**_only_row(tables.pop("gene")) | tables)

    def __repr__(self) -> str:
        results = self.results["result"].nunique()
        counts = f"{len(self.sets):,} sets, {len(self.datasets):,} datasets, {results:,} results"
        return f"<Gene {self.symbol} ({self.species} {self.gene_id}): in {counts}>"


@dataclass(frozen=True, eq=False, repr=False)
class GeneSet:
    """What `gene_set` returns.

    Attributes:
        genes: gene_id and symbol.
        results: as for a `Gene`. Each value is a q.
    """

    collection: str
    set_id: str
    name: str
    size: int
    part: str
    url: str
    genes: pd.DataFrame
    results: pd.DataFrame

    @classmethod
    def of(cls, tables: dict[str, Any]) -> Self:
        """From the tables of the server's reply."""
        return cls(**_only_row(tables.pop("set")) | tables)

    def __repr__(self) -> str:
        counts = f"{self.size:,} genes, in {self.results['result'].nunique():,} results"
        return f"<GeneSet {self.set_id} of {self.collection}, {self.name}: {counts}>"


def _only_row(table: pd.DataFrame) -> dict[Any, Any]:
    return table.to_dict("records")[0]
