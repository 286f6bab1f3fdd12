"""Adding clinical fields to a stored dataset, as its next version."""

from typing import Annotated

from pydantic import Field

from cleanclust.notes import counted
from cleanclust_ingest.readers.sample_join import join_clinical

from ...store.releases import NewRelease
from ..datasets import StoredDataset
from ..job_work import JobWork
from ..next_version import NextVersion
from ..outcomes import named_outcomes
from ..uploaded_tables import uploaded_clinical
from ..uploads import File


class AddClinical(NextVersion):
    clinical: Annotated[tuple[File, ...], Field(min_length=1)]
    clinical_by_position: bool = False
    replace: bool = False

    def run(self, dataset: StoredDataset, work: JobWork) -> list[NewRelease]:
        tables = uploaded_clinical(self.clinical, work)
        known = None if self.replace else dataset.clinical
        clinical, notes = join_clinical(
            list(dataset.clinical.index), tables, known, self.clinical_by_position
        )
        named, columns = named_outcomes(dataset), {*clinical, "", "sample"}
        kept = [one for one in named if {*one.columns, one.patient} <= columns]
        lost = (one.name for one in named if one not in kept)
        notes += counted("lost_outcomes", "Named outcomes dropped with their columns", lost)
        return [self.version_with(dataset, clinical, kept, notes, work)]
