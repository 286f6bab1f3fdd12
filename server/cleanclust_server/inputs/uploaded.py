"""How a job reads its uploads: within the server's limits, and only until it is cancelled."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from cleanclust.errors import InvalidInput
from cleanclust.wire import decode_table, levels_in
from cleanclust_ingest.tabular.files import InputFile

from ..analysis.work import Work
from ..parameters import File
from ..settings import Limits

_CLAIM_STEP = 1 << 20


class UploadReading(Work):
    def __init__(self, path_of: Callable[[File], Path], limits: Limits) -> None:
        self._path_of = path_of
        self._unpacked_bytes = limits.unpacked_bytes
        self._read_bytes = self._reserved_bytes = 0

    def file(self, file: File) -> InputFile:
        """An uploaded file, for a reader."""
        if file.is_table:
            raise InvalidInput(f"{file.name} was sent as a table, and this takes a file.")
        return InputFile(self._path_of(file), file.name, self._unpacked_bytes, self.check)

    def table(self, file: File) -> pd.DataFrame:
        """An uploaded DataFrame."""
        if not file.is_table:
            raise InvalidInput(f"{file.name} was sent as a file, and this takes a table.")
        path = self._path_of(file)
        self.grant(file.name, path.stat().st_size)
        return decode_table(path.read_bytes(), partial(self.grant, file.name))

    def levels(self, files: Sequence[File]) -> dict[str, list[str]]:
        """The levels of the categorical columns of uploaded DataFrames. A later one replaces an earlier."""
        tables = (levels_in(self._path_of(file).read_bytes()) for file in files if file.is_table)
        return {name.strip(): levels for table in tables for name, levels in table.items()}

    def grant(self, name: str, size: int) -> None:
        """Answer a reader's claim. The claims of all a job's files add up."""
        self.check()
        self._read_bytes += size
        if self._read_bytes > self._reserved_bytes + _CLAIM_STEP:
            self.reserve(self._read_bytes, f"reading {name}", "Give fewer rows or columns.")
            self._reserved_bytes = self._read_bytes
