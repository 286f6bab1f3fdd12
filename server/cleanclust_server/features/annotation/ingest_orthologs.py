"""Loading NCBI's gene_orthologs."""

from cleanclust.v1 import annotation_pb2 as pb
from cleanclust_ingest.annotation.homology import read_gene_orthologs
from cleanclust_ingest.sources import public
from cleanclust_ingest.species import SPECIES

from ...inputs.orthologs import ortholog_release
from ...inputs.request import Inputs
from ...jobs.downloads import downloader
from ...jobs.job_work import JobWork
from ...jobs.task import Task
from ...parameters import File, Species
from ...store.releases import NewRelease


class IngestOrthologs(Task[None]):
    message = pb.IngestOrthologsRequest

    file: File | None = None
    species: tuple[Species, ...] = tuple(species.taxon for species in SPECIES)

    def resolve(self, inputs: Inputs) -> None:
        return None

    def run(self, resolved: None, work: JobWork) -> list[NewRelease]:
        with downloader(work) as downloads:
            file = work.file(self.file) if self.file else public.gene_orthologs(downloads)
            work.progress(f"Reading {file.name}")
            return [ortholog_release("orthologs", file.name, read_gene_orthologs(file, self.species))]
