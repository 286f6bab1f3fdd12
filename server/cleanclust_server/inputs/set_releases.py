"""Making a release of a collection, whatever its source."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from cleanclust.errors import NotApplicable, examples
from cleanclust.notes import Note
from cleanclust_ingest.annotation.set_tables import SetTables
from cleanclust_ingest.species import species_name

from ..analysis.annotation.collection import Collection
from ..analysis.annotation.id_forms import likely_cause
from ..store.releases import NewRelease
from .gene_sets import map_members
from .genes import GeneTable

LEAST_MAPPED = 0.1


def set_release(
    name: str, genes: GeneTable, source: str, tables: SetTables, summary: Mapping[str, Any] | None = None
) -> NewRelease:
    """The release of a reader's sets, for the species of `genes`. Refused where almost nothing maps."""
    collection = Collection.from_tables(tables.sets, tables.members)
    written = pd.DataFrame({"gene": collection.genes, "accession": ""}, dtype="str")
    return matrix_release(
        name, genes, source, tables.sets, written, collection.membership, tables.notes, summary
    )


def matrix_release(
    name: str,
    genes: GeneTable,
    source: str,
    sets: pd.DataFrame,
    written: pd.DataFrame,
    membership: sparse.csr_array,
    notes: Sequence[Note],
    summary: Mapping[str, Any] | None = None,
) -> NewRelease:
    """`set_release`, from a matrix of `sets` x `written` (gene, accession). Empty sets are not stored."""
    if not membership.nnz:
        raise NotApplicable(f"No set of {name} holds a gene, so nothing was stored. Check the source.")
    sizes = np.diff(membership.indptr)
    sets, sizes = sets[sizes > 0], sizes[sizes > 0]
    set_numbers = np.arange(len(sets), dtype=np.int32)
    # Sorted, so that the same content has the same checksum.
    membership.sort_indices()
    members = {"set_number": np.repeat(set_numbers, sizes), "gene_number": membership.indices}
    counts = {"sets": len(sets), "genes": len(written), "pairs": membership.nnz}
    return NewRelease(
        family="sets",
        name=name,
        taxon=genes.taxon,
        source=source,
        relations={
            "gene_sets": sets[["set_id", "name", "part", "url"]].assign(set_number=set_numbers),
            "set_genes": written.assign(gene_number=np.arange(len(written))),
            "set_members": pd.DataFrame(members, dtype=np.int32),
        },
        summary={**counts, **(summary or {}), "parts": sorted(set(sets["part"].unique()) - {""})},
        notes=[*notes, *_check_mapping(name, genes, written)],
    )


def _check_mapping(name: str, genes: GeneTable, written: pd.DataFrame) -> list[Note]:
    species = species_name(genes.taxon)
    mapped = map_members(genes.mapper, written)
    if not genes.release:
        unchecked = Note("no_gene_table", f"No {species} gene table is loaded yet, so ids match as written")
        return [unchecked, *mapped.notes()]
    known = mapped.found & (mapped.how != "unlisted")
    if known.mean() < LEAST_MAPPED:
        raise NotApplicable(
            f"Only {known.sum():,} of the {len(known):,} ids in {name} are {species} genes in "
            f"{genes.release.label} (not {examples(mapped.ids[~known])}), so nothing was stored. "
            f"{likely_cause(mapped.ids[~known], species)}"
        )
    return mapped.notes()
