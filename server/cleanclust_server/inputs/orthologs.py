"""The orthologs of one species' genes in another."""

from dataclasses import dataclass

import pandas as pd

from cleanclust.errors import InvalidInput, NotApplicable
from cleanclust_ingest.species import species_name

from ..store.annotation import ortholog_pairs
from ..store.releases import NewRelease, Release
from .genes import GeneTable, find_genes
from .request import Inputs


@dataclass(frozen=True)
class Orthologs:
    release: Release
    source: GeneTable
    target: GeneTable

    @property
    def key(self) -> tuple[object, ...]:
        return self.release.id, self.source.taxon, self.source.key, self.target.taxon, self.target.key

    def pairs(self) -> pd.DataFrame:
        """Gene ids as `source` and `target`. A gene with paralogs in its group is on several rows."""
        return self.source.store.cache.get(("orthologs", self.key), self._load).copy(deep=False)

    def one_to_one(self) -> pd.DataFrame:
        """The pairs whose two genes have no other partner."""
        pairs = self.pairs()
        shared = pairs["source"].duplicated(keep=False) | pairs["target"].duplicated(keep=False)
        return pairs[~shared].reset_index(drop=True)

    def _load(self) -> pd.DataFrame:
        pairs = ortholog_pairs(self.source.store.database, self.release, self.source.taxon, self.target.taxon)
        # HomoloGene dates from 2014, and many of its ids have been retired since.
        current = {
            side: genes.mapper.map(pairs[side].tolist(), trust_numbers=True).gene_ids
            for side, genes in (("source", self.source), ("target", self.target))
        }
        return pd.DataFrame(current, dtype="str").dropna().drop_duplicates(ignore_index=True)


def find_orthologs(inputs: Inputs, source: int, target: int) -> Orthologs:
    """The pinned ortholog table, or else the newest that pairs genes of the two species."""
    if source == target:
        raise InvalidInput(f"Orthologs are between two species, and both are {species_name(source)}.")
    stored = [release for release in inputs.visible if release.family == "orthologs"]
    pinned = [release for release in stored if release in inputs.pinned]
    usable = next(
        (one for one in reversed(pinned or stored) if _pairs_them(inputs, one, source, target)), None
    )
    if not usable:
        raise NotApplicable(
            f"No {'pinned' if pinned else 'stored'} ortholog table holds both {species_name(source)} and "
            f"{species_name(target)} genes in pairs. Load one with ingest_homologene or ingest_orthologs."
        )
    return Orthologs(inputs.use(usable), find_genes(inputs, source), find_genes(inputs, target))


def _pairs_them(inputs: Inputs, release: Release, source: int, target: int) -> bool:
    """Listing both is not enough: NCBI pairs the fly only with other arthropods."""
    return {source, target} <= set(release.summary["taxa"]) and inputs.store.cache.get(
        ("species paired", release.id, source, target),
        lambda: not ortholog_pairs(inputs.store.database, release, source, target).empty,
    )


def ortholog_release(name: str, source: str, groups: pd.DataFrame) -> NewRelease:
    """`groups` has group_id, taxon and gene_id."""
    taxa = sorted(groups["taxon"].unique())
    summary = {
        "groups": groups["group_id"].nunique(),
        "rows": len(groups),
        "species": len(taxa),
        "taxa": taxa,
    }
    return NewRelease(
        family="orthologs",
        name=name,
        taxon=0,
        source=source,
        relations={"orthologs": groups},
        summary=summary,
    )


def orthologs_between(inputs: Inputs, source: int, target: int) -> Orthologs | None:
    return None if source == target else find_orthologs(inputs, source, target)


def translated(gene_ids: "pd.Series[str]", orthologs: Orthologs | None) -> "pd.Series[str]":
    """Each gene's one ortholog, or missing. With no `orthologs`, the gene itself."""
    return gene_ids.map(orthologs.one_to_one().set_index("source")["target"]) if orthologs else gene_ids
