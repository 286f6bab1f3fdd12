"""How a job reads its uploads: within the server's limits, and only until it is cancelled."""

import pandas as pd

from cleanclust.errors import InvalidInput
from cleanclust.wire import decode_table, read_chunks
from cleanclust_ingest.files import InputFile

from ..analysis.work import Work
from ..settings import Limits
from .uploads import File, Uploads

_CLAIM_STEP = 1 << 20


class UploadReading(Work):
    def __init__(self, uploads: Uploads, limits: Limits) -> None:
        self._uploads = uploads
        self._unpacked_bytes = limits.unpacked_bytes
        self._read_bytes = self._reserved_bytes = 0

    def file(self, file: File) -> InputFile:
        """An uploaded file, for a reader."""
        if file.is_table:
            raise InvalidInput(f"{file.name} was sent as a table, and this takes a file.")
        return InputFile(self._uploads.path(file), file.name, self._unpacked_bytes, self.check)

    def table(self, file: File) -> pd.DataFrame:
        """An uploaded DataFrame."""
        if not file.is_table:
            raise InvalidInput(f"{file.name} was sent as a file, and this takes a table.")
        path = self._uploads.path(file)
        self.grant(file.name, 2 * path.stat().st_size)
        with path.open("rb") as stream:
            return decode_table(read_chunks(stream), most_bytes=path.stat().st_size)

    def grant(self, name: str, size: int) -> None:
        """Answer a reader's claim. The claims of all a job's files add up."""
        self.check()
        self._read_bytes += size
        if self._read_bytes > self._reserved_bytes + _CLAIM_STEP:
            self.reserve(self._read_bytes, f"reading {name}", "Give fewer rows or columns.")
            self._reserved_bytes = self._read_bytes
