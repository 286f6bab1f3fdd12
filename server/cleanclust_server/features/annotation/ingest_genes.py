"""Loading a gene table."""

import numpy as np
import pandas as pd

from cleanclust.errors import DownloadFailed
from cleanclust.notes import Note
from cleanclust.v1 import annotation_pb2 as pb
from cleanclust_ingest.annotation.genes import GeneTables, read_genes
from cleanclust_ingest.sources import public
from cleanclust_ingest.species import HUMAN
from cleanclust_ingest.tabular.files import InputFile

from ...analysis.annotation.gene_ids import NAME_KINDS
from ...inputs.genes import RELATIONS
from ...inputs.request import Inputs
from ...jobs.downloads import downloader
from ...jobs.job_work import JobWork
from ...jobs.task import Task
from ...parameters import File, Species
from ...store.releases import NewRelease, Release


class IngestGenes(Task[Inputs]):
    message = pb.IngestGenesRequest

    gene_info: File | None = None
    history: File | None = None
    species: tuple[Species, ...] = ()

    def resolve(self, inputs: Inputs) -> Inputs:
        return inputs

    def run(self, inputs: Inputs, work: JobWork) -> list[NewRelease]:
        found: list[tuple[str, int, GeneTables]] = []
        with downloader(work) as downloads:
            files: list[tuple[InputFile, tuple[int, ...]]]
            history = work.file(self.history) if self.history else None
            if self.gene_info:
                files = [(work.file(self.gene_info), self.species)]
            else:
                files = [
                    (public.gene_info(downloads, one), (one,))
                    for one in dict.fromkeys(self.species or [HUMAN])
                ]
                history = history or public.gene_history(downloads)
            for gene_info, species in files:
                work.progress(f"Reading {gene_info.name}")
                source = ", ".join(file.name for file in (gene_info, history) if file)
                found += [(source, *read) for read in read_genes(gene_info, history, species).items()]
        releases = []
        for source, taxon, tables in found:
            former = inputs.matching("genes", "genes", taxon)
            notes = tables.notes + (self._losses(former[-1], tables) if former else [])
            releases.append(_release(taxon, source, tables, notes))
        return releases

    def _losses(self, former: Release, tables: GeneTables) -> list[Note]:
        """Every later analysis maps with the newest table, so say where it knows less than the one before."""
        notes = []
        if 2 * len(tables.genes) < former.summary["genes"]:
            fewer = f"has {len(tables.genes):,} genes where {former.label} has {former.summary['genes']:,}"
            if not self.gene_info:
                raise DownloadFailed(f"The download {fewer}, so nothing was changed. Try again later.")
            notes.append(Note("fewer_genes", f"This table {fewer}: the rest will no longer map"))
        if tables.retired.empty and former.summary["retired"]:
            notes.append(Note("no_history", f"Unlike {former.label}, this has no history of retired ids"))
        return notes


def _release(taxon: int, source: str, tables: GeneTables, notes: list[Note]) -> NewRelease:
    kinds = pd.Index(NAME_KINDS).get_indexer(pd.Index(tables.names["kind"])).astype(np.int8)
    rows = (tables.genes, tables.names.assign(kind=kinds), tables.retired)
    return NewRelease(
        family="genes",
        name="genes",
        taxon=taxon,
        source=source,
        relations=dict(zip(RELATIONS, rows, strict=True)),
        summary={
            "genes": len(tables.genes),
            "protein_coding": (tables.genes["type"] == "protein-coding").sum(),
            "retired": len(tables.retired),
        },
        notes=notes,
    )
