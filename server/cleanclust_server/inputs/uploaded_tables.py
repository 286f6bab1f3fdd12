"""The uploads that may be files or DataFrames. Only the jobs that take them load their readers."""

from collections.abc import Sequence

from cleanclust_ingest.clinical.table import Clinical, read_clinical
from cleanclust_ingest.expression.probes import probe_genes, read_probes
from cleanclust_ingest.tabular.tables import frame_table

from ..parameters import File
from .uploaded import UploadReading


def uploaded_clinical(files: Sequence[File], work: UploadReading) -> list[Clinical]:
    return [
        Clinical(frame_table(work.table(file), file.name))
        if file.is_table
        else read_clinical(work.file(file))
        for file in files
    ]


def uploaded_probes(file: File, work: UploadReading) -> dict[str, str]:
    return probe_genes(
        frame_table(work.table(file), file.name) if file.is_table else read_probes(work.file(file))
    )
