"""Loading HomoloGene."""

from cleanclust.v1 import annotation_pb2 as pb
from cleanclust_ingest.annotation.homology import read_homologene
from cleanclust_ingest.sources import public

from ...inputs.orthologs import ortholog_release
from ...inputs.request import Inputs
from ...jobs.downloads import downloader
from ...jobs.job_work import JobWork
from ...jobs.task import Task
from ...parameters import File
from ...store.releases import NewRelease


class IngestHomologene(Task[None]):
    message = pb.IngestHomologeneRequest

    file: File | None = None

    def resolve(self, inputs: Inputs) -> None:
        return None

    def run(self, resolved: None, work: JobWork) -> list[NewRelease]:
        with downloader(work) as downloads:
            file = work.file(self.file) if self.file else public.homologene(downloads)
            work.progress(f"Reading {file.name}")
            return [ortholog_release("homologene", file.name, read_homologene(file))]
