"""A species' gene table, loaded as an id mapper."""

from dataclasses import dataclass

from ..analysis.annotation.gene_ids import GeneMapper
from ..store.releases import Release, read_relation
from ..store.store import Store
from .request import Inputs

RELATIONS = ("genes", "gene_names", "retired_genes")


@dataclass(frozen=True, eq=False)
class GeneTable:
    """The gene table that a request uses. With no `release`, ids match as they are written."""

    store: Store
    taxon: int
    release: Release | None

    @property
    def key(self) -> str:
        return self.release.id if self.release else ""

    @property
    def mapper(self) -> GeneMapper:
        if not (release := self.release):
            return GeneMapper()
        return self.store.cache.get(
            ("gene mapper", release.id),
            lambda: GeneMapper(*(read_relation(self.store.database, release, name) for name in RELATIONS)),
        )


def find_genes(inputs: Inputs, taxon: int) -> GeneTable:
    return GeneTable(inputs.store, taxon, inputs.find("genes", "genes", taxon))
