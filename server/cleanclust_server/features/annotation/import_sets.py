"""Importing a user's own gene sets."""

from cleanclust.notes import counted
from cleanclust.v1 import annotation_pb2 as pb
from cleanclust_ingest.annotation.gene_sets import frame_gene_sets, read_gene_sets
from cleanclust_ingest.annotation.set_tables import SetTables

from ...inputs.genes import GeneTable, find_genes
from ...inputs.request import Inputs
from ...inputs.set_releases import set_release
from ...inputs.uploaded_tables import uploaded_probes
from ...jobs.job_work import JobWork
from ...jobs.task import Task
from ...parameters import File, Name, Species
from ...store.names import LAB_COLLECTIONS
from ...store.releases import NewRelease


class ImportSets(Task[GeneTable]):
    message = pb.ImportSetsRequest

    name: Name
    sets: File
    species: Species
    layout: str | None = None
    id_column: int | None = None
    probes: File | None = None

    @property
    def admin_only(self) -> str:
        shared = self.name in LAB_COLLECTIONS
        return f"{self.name!r} is the whole lab's collection. Give yours another name." if shared else ""

    def resolve(self, inputs: Inputs) -> GeneTable:
        return find_genes(inputs, self.species)

    def run(self, genes: GeneTable, work: JobWork) -> list[NewRelease]:
        work.progress(f"Reading {self.sets.name}")
        probes = uploaded_probes(self.probes, work) if self.probes else None

        def genes_among(texts: list[str]) -> set[str]:
            if probes is not None:
                return probes.keys() & texts
            # Not aliases, which many plain words are, nor numbers, which may be the sets' sizes.
            mapped = genes.mapper.map(texts)
            return set(mapped.ids[(mapped.how == "symbol") | (mapped.how == "accession")])

        if self.sets.is_table:
            tables = frame_gene_sets(work.table(self.sets), self.layout or "")
        else:
            tables = read_gene_sets(work.file(self.sets), self.layout or "", genes_among, self.id_column)
        if probes is not None:
            tables = _by_gene(tables, probes)
        return [set_release(self.name, genes, self.sets.name, tables)]


def _by_gene(tables: SetTables, probes: dict[str, str]) -> SetTables:
    members = tables.members.astype(str)
    genes = members["gene"].map(probes).fillna("")
    kept = members.assign(gene=genes)[genes != ""]
    emptied = tables.sets["set_id"][~tables.sets["set_id"].isin(kept["set_id"].unique())]
    notes = counted("probes_unmapped", "Probes with no gene, left out", members["gene"][genes == ""].unique())
    return SetTables(
        tables.sets, kept, tables.notes + notes + counted("sets_emptied", "Sets left empty", emptied)
    )
