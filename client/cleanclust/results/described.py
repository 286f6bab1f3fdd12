"""What results that group samples share: the groups, described by the clinical columns."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from ..contract import build
from ..v1.survival_pb2 import TableOneRequest
from .base import Result


class Described(Result):
    """A result whose groups a Table 1 can describe."""

    def table_one(self, columns: str | Sequence[str] | None = None, **options: Any) -> pd.DataFrame:
        """The groups by every clinical column, or by some. See `Lab.table_one`."""
        return self._connection.tables(build(TableOneRequest, groups=self.id, columns=columns, **options))[""]
