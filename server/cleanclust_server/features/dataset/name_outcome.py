"""Giving an outcome of a stored dataset a name and a unit of time, as the dataset's next version."""

from cleanclust.errors import InvalidInput
from cleanclust.v1 import dataset_pb2 as pb

from ...inputs.datasets import StoredDataset
from ...inputs.outcomes import DatasetOutcome, OutcomeChoice, named_outcomes
from ...jobs.job_work import JobWork
from ...store.releases import NewRelease
from .next_version import NextVersion


class NameOutcome(NextVersion):
    message = pb.NameOutcomeRequest

    outcome: OutcomeChoice
    unit: str = ""

    def run(self, dataset: StoredDataset, work: JobWork) -> list[NewRelease]:
        if not 0 < len(self.outcome.name.strip()) <= 100:
            raise InvalidInput("name: should have 1 to 100 characters, as in 'Overall survival'.")
        new = DatasetOutcome(**self.outcome.model_dump(), unit=self.unit)
        notes = new.read(dataset.clinical).notes
        others = [
            one
            for one in named_outcomes(dataset)
            if one.name != new.name
            and (one.time, one.event, one.event_value) != (new.time, new.event, new.event_value)
        ]
        return [self.version_with(dataset, dataset.clinical, [*others, new], notes, work)]
