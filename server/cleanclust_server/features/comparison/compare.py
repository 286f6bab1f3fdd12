"""Comparing two or more CLEAN results."""

from cleanclust.errors import InvalidInput
from cleanclust.v1 import comparison_pb2 as pb

from ...inputs.request import Inputs
from ...jobs.job_work import JobWork
from ...jobs.task import Task
from ...store.results import NewResult
from .panel import Panel, find_panel
from .tables import comparison


class Compare(Task[Panel]):
    message = pb.CompareRequest

    results: list[str]
    threshold: float | None = None

    def resolve(self, inputs: Inputs) -> Panel:
        if len(self.results) < 2:
            raise InvalidInput("results: a comparison needs two or more CLEAN results; got one.")
        return find_panel(inputs, self.results, self.threshold)

    def run(self, panel: Panel, work: JobWork) -> NewResult:
        return comparison(panel, work)
