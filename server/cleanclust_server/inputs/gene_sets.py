"""Gene sets, from a collection or a result, with the gene ids of the species that asks for them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from cleanclust.contract import providers
from cleanclust.errors import InvalidInput, NotApplicable, NotFound, examples
from cleanclust.notes import Note, counted
from cleanclust_ingest.species import HUMAN, species_name, taxon_of

from ..analysis.annotation.collection import Collection
from ..analysis.annotation.gene_ids import GeneMapper, Mapped
from ..store.releases import Release, read_relation
from .datasets import StoredDataset
from .genes import GeneTable, find_genes
from .orthologs import Orthologs, find_orthologs
from .request import Inputs, StoredResult, is_result_id, split_pin

_REFERENCE = re.compile(r"(?:(?P<species>[^/]+)/)?(?P<name>[^/:]+)(?::(?P<part>\w+)(?P<pin>@\d+)?)?")


@dataclass(frozen=True)
class StoredSets:
    """The sets of an `origin`, or a `part` of them, for the species of `genes`.

    `name` is as asked for, less its pin, and less its species where that is the one asked for.
    """

    name: str
    origin: Release | StoredResult
    part: str
    genes: GeneTable
    orthologs: Orthologs | None

    @property
    def release(self) -> Release:
        if not isinstance(self.origin, Release):
            raise InvalidInput(f"{self.label} is a result, and this needs a collection.")
        return self.origin

    @property
    def label(self) -> str:
        return self.origin.label if isinstance(self.origin, Release) else self.origin.id

    @property
    def key(self) -> tuple[object, ...]:
        return self.origin.id, self.part, self.genes.key, self.orthologs and self.orthologs.key

    def load(self) -> tuple[Collection, list[Note]]:
        """The sets by gene id, and notes on what the mapping lost."""
        collection, notes = self.genes.store.cache.get(("sets", self.key), self._load)
        return collection, list(notes)

    def _load(self) -> tuple[Collection, list[Note]]:
        if self.part:
            whole, notes = replace(self, part="").load()
            return whole.select(whole.parts == self.part), notes
        if self.orthologs:
            own, notes = replace(self, genes=self.orthologs.source, orthologs=None).load()
            translated, lost = through_orthologs(own, self.label, self.orthologs)
            return translated, notes + lost
        if isinstance(self.origin, StoredResult):
            return _sets_of_result(self.origin, self.genes), []
        sets, written, members = (
            read_relation(self.genes.store.database, self.release, name)
            for name in ("gene_sets", "set_genes", "set_members")
        )
        columns = members["gene_number"].to_numpy()
        starts = np.searchsorted(members["set_number"].to_numpy(), np.arange(len(sets) + 1, dtype=np.int32))
        matrix = sparse.csr_array(
            (np.ones(len(columns), bool), np.array(columns), starts.astype(np.int32)),
            shape=(len(sets), len(written)),
        )
        mapped = map_members(self.genes.mapper, written)
        stored = Collection.from_matrix(sets, mapped.ids, matrix)
        collection = stored.translate(np.flatnonzero(mapped.found), mapped.gene_ids[mapped.found])
        # An Entrez id that the gene table lacks stays in its sets, so nothing is lost there.
        notes = [note for note in mapped.notes(f"Ids in {self.release.label}") if note.code != "ids_unlisted"]
        return collection, [replace(note, code=f"set_{note.code}") for note in notes]


def map_members(mapper: GeneMapper, written: pd.DataFrame) -> Mapped:
    """Map a collection's genes: by their accession where the gene table has it, and else as written."""
    ids, accessions = written["gene"].tolist(), written["accession"].tolist()
    if mapper.has_table and any(accessions):
        for row in np.flatnonzero(mapper.map(accessions).how == "accession").tolist():
            ids[row] = accessions[row]
    return mapper.map(ids, trust_numbers=True)


def find_collections(inputs: Inputs, references: Sequence[str], taxon: int) -> list[StoredSets]:
    found = [find_sets(inputs, reference, taxon) for reference in references]
    names = pd.Index([sets.name for sets in found])
    if names.has_duplicates:
        raise InvalidInput(f"sets: {examples(names[names.duplicated()])} is there twice. Name each once.")
    return found


def find_sets(inputs: Inputs, reference: str, taxon: int | None) -> StoredSets:
    """A result's sets, or the collection named as in `go`, `go:bp@3` or `human/go`, for a species or its own.

    A name that only another species has stands for that one's collection, through orthologs.
    """
    origin: Release | StoredResult
    if is_result_id(reference) and not inputs.matching("sets", reference):
        origin = inputs.result(reference, "gene sets")
        name, label, part, own = reference, reference, "", origin.dataset.taxon
    else:
        origin, part = _find_collection(inputs, reference, taxon)
        name, label, own = re.sub(r"@\d+", "", reference.strip()), origin.label, origin.taxon
    if taxon == own:
        name = name.rpartition("/")[2]
    if taxon in (None, own):
        return StoredSets(name, origin, part, find_genes(inputs, own), None)
    try:
        orthologs = find_orthologs(inputs, own, taxon)
    except NotApplicable as error:
        raise NotApplicable(
            f"{label} holds {species_name(own)} genes, so {species_name(taxon)} needs its "
            f"own {label.partition('@')[0]}, or orthologs. {error}"
        ) from None
    return StoredSets(name, origin, part, orthologs.target, orthologs)


def _sets_of_result(result: StoredResult, genes: GeneTable) -> Collection:
    """Its rows are mapped again, since the request may use another gene table than the result did."""
    provided = providers("gene sets")[result.record.kind]
    table = result[provided.table]
    ids = table[provided.key].astype("str")
    names = table.get("label", table.get("name", ids))
    sets = pd.DataFrame({"set_id": ids, "name": names, "part": "", "url": ""}).drop_duplicates("set_id")
    members = pd.DataFrame({"set_id": ids, "row": table[provided.value]}).explode("row")
    mapped = StoredDataset(result.dataset, genes).mapped
    members["gene"] = members["row"].map(pd.Series(mapped.gene_ids, mapped.ids))
    return Collection.from_tables(sets, members.dropna(subset="gene"))


def _find_collection(inputs: Inputs, reference: str, taxon: int | None) -> tuple[Release, str]:
    if "," in reference:
        raise InvalidInput(f"{reference[:80]!r} names several collections. Give them as a list.")
    if not (parsed := _REFERENCE.fullmatch(reference.strip())):
        raise InvalidInput(f"{reference[:80]!r} is not a collection's name, such as go, go:bp@3 or human/go.")
    pinned, part = parsed["name"] + (parsed["pin"] or ""), (parsed["part"] or "").lower()
    owner = taxon_of(parsed["species"]) if parsed["species"] else _owner(inputs, split_pin(pinned)[0], taxon)
    release = inputs.release("sets", pinned, owner)
    if part and part not in release.summary["parts"]:
        parts = ", ".join(f"{release.name}:{other}" for other in release.summary["parts"])
        raise NotFound(f"{release.label} has no part {part!r}. Use {parts or 'the whole'}.")
    return release, part


def _owner(inputs: Inputs, name: str, taxon: int | None) -> int | None:
    owners = {release.taxon for release in inputs.visible if (release.family, release.name) == ("sets", name)}
    if taxon is None or taxon in owners or not owners:
        return taxon
    if HUMAN not in owners and len(owners) > 1:
        choices = " or ".join(f"{species_name(owner)}/{name}" for owner in sorted(owners))
        raise InvalidInput(f"{name!r} is not stored for {species_name(taxon)}. Choose {choices}.")
    return HUMAN if HUMAN in owners else owners.pop()


def through_orthologs(own: Collection, label: str, orthologs: Orthologs) -> tuple[Collection, list[Note]]:
    pairs = orthologs.pairs()
    columns = own.columns(pairs["source"].tolist())
    held = columns >= 0
    source, target = species_name(orthologs.source.taxon), species_name(orthologs.target.taxon)
    if not held.any():
        remedy = "Check its species." if orthologs.source.release else f"Load the {source} gene table first."
        raise NotApplicable(f"No gene of {label} has an ortholog in {target}. {remedy}")
    translated = own.translate(columns[held], pairs["target"].to_numpy(object)[held])
    partners = np.bincount(columns[held], minlength=len(own.genes))
    route = f"{label} holds {source} genes, taken to {target} through {orthologs.release.label}"
    return translated, [
        Note(
            "across_species", f"{route}: {np.count_nonzero(partners):,} of {len(partners):,} have an ortholog"
        ),
        *counted(
            "no_ortholog", f"Genes of {label} with no {target} ortholog, left out", own.genes[partners == 0]
        ),
        *counted(
            "several_orthologs", f"Genes of {label} with several orthologs, all kept", own.genes[partners > 1]
        ),
        *counted("sets_emptied", f"Sets of {label} left with no gene", own.set_ids[translated.sizes == 0]),
    ]
