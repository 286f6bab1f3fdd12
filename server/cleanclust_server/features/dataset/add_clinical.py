"""Adding clinical fields to a stored dataset, as its next version."""

from cleanclust.errors import InvalidInput
from cleanclust.notes import counted
from cleanclust.v1 import dataset_pb2 as pb
from cleanclust_ingest.clinical.sample_join import join_clinical

from ...analysis.levels import as_text
from ...inputs.datasets import StoredDataset
from ...inputs.outcomes import named_outcomes
from ...inputs.uploaded_tables import uploaded_clinical
from ...jobs.job_work import JobWork
from ...parameters import File
from ...store.releases import NewRelease
from .factors import factors_in
from .next_version import NextVersion


class AddClinical(NextVersion):
    message = pb.AddClinicalRequest

    clinical: tuple[File, ...]
    clinical_by_position: bool = False
    replace: bool = False

    def run(self, dataset: StoredDataset, work: JobWork) -> list[NewRelease]:
        tables = uploaded_clinical(self.clinical, work)
        known = None if self.replace else dataset.clinical
        clinical, notes = join_clinical(
            list(dataset.clinical.index), tables, known, self.clinical_by_position
        )
        for name in dataset.batches:
            if name in clinical and not as_text(clinical[name]).equals(dataset.clinical[name]):
                raise InvalidInput(
                    f"clinical: this changes {name!r}, for which {dataset.release.label} was adjusted. "
                    "Add the table to the dataset that it was made from, and make it again."
                )
            clinical[name] = dataset.clinical[name]
        named, columns = named_outcomes(dataset), {*clinical, "", "sample"}
        kept = [one for one in named if {*one.columns, one.patient} <= columns]
        lost = (one.name for one in named if one not in kept)
        notes += counted("lost_outcomes", "Named outcomes dropped with their columns", lost)
        version = self.version_with(dataset, clinical, kept, notes, work)
        given = {heading for table in tables for heading in table.table.header}
        before = {name: levels for name, levels in dataset.factors.items() if name not in given}
        factors = factors_in(clinical, before | work.levels(self.clinical))
        if factors or dataset.factors:
            version.summary = {**version.summary, "factors": factors}
        return [version]
