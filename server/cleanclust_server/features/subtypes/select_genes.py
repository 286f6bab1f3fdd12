"""Ranking a dataset's rows and keeping the best."""

from cleanclust.v1 import subtypes_pb2 as pb

from ...jobs.job_work import JobWork
from ...store.results import NewResult
from .gene_selection import GeneSelection, Source


class SelectGenes(GeneSelection):
    message = pb.SelectGenesRequest

    def run(self, source: Source, work: JobWork) -> NewResult:
        chosen = self.choose(source, work)
        return NewResult(tables=chosen.tables, summary=chosen.summary, notes=chosen.notes)
