"""Loading KEGG's pathways as a collection."""

from typing import Annotated

from pydantic import StringConstraints

from cleanclust.errors import InvalidInput, NotFound
from cleanclust.v1 import source_pb2 as pb
from cleanclust_ingest.annotation.kegg import read_kegg
from cleanclust_ingest.sources.kegg import kegg_replies
from cleanclust_ingest.species import known

from ...inputs.genes import GeneTable, find_genes
from ...inputs.request import Inputs
from ...inputs.set_releases import set_release
from ...jobs.downloads import downloader
from ...jobs.job_work import JobWork
from ...jobs.task import Task
from ...parameters import File, Name, Species
from ...store.releases import NewRelease


class IngestKegg(Task[GeneTable]):
    message = pb.IngestKeggRequest

    replies: tuple[File, ...] = ()
    species: Species
    organism: Annotated[str, StringConstraints(pattern="^[a-z]{3,4}$")] | None = None
    name: Name

    @property
    def code(self) -> str:
        return species.kegg if (species := known(self.species)) else self.organism or ""

    def resolve(self, inputs: Inputs) -> GeneTable:
        if self.organism not in (None, self.code):
            raise InvalidInput(
                f"organism: KEGG's code for this species is {self.code!r}; got {self.organism!r}. "
                "Give that organism's `species` too."
            )
        if not (self.code or self.replies):
            raise NotFound(f"KEGG's code for taxon {self.species} is not known. Give it as `organism`.")
        return find_genes(inputs, self.species)

    def run(self, genes: GeneTable, work: JobWork) -> list[NewRelease]:
        with downloader(work) as downloads:
            files = [work.file(reply) for reply in self.replies] or kegg_replies(downloads, self.code)
            tables = read_kegg(files, self.code)
        return [set_release(self.name, genes, ", ".join(file.name for file in files), tables)]
