"""The sets that gather at either end of a ranking."""

import numpy as np
import pandas as pd

from ..errors import InvalidInput, NotFound
from .base import Result


class RankedSets(Result):
    """What `gsea` returns."""

    kinds = ("gsea",)
    view = "subjects.gsea:RankedSetsView"

    @property
    def table(self) -> pd.DataFrame:
        """Best first: collection, set_id, name, size, es, nes, p_genes, p_samples, p, q, leading (ids),
        representative (a set_id) and log2_error (of p_genes). Where ids are not symbols, `symbols` follows.
        """
        return self.read("table")

    @property
    def ranking(self) -> pd.DataFrame:
        """The genes as they were tested, from the top: id, gene_id, symbol and value."""
        return self.read("ranking")

    def members(self, set_id: str, collection: str | None = None) -> pd.DataFrame:
        """The rows of `ranking` that are in one set, which is given by its id or its name."""
        row, starts = self.row_of(set_id, collection), np.append(0, self.table["size"].cumsum())
        return self.ranking.iloc[self.read("members")["place"].to_numpy()[starts[row] : starts[row + 1]]]

    def running_sum(self, set_id: str, collection: str | None = None) -> pd.DataFrame:
        """The corners of one set's running sum: the genes `passed`, and the `sum` there."""
        return self._fetch("running_sums", keys=[str(self.row_of(set_id, collection))]).drop(columns="row")

    def row_of(self, set_id: str, collection: str | None = None) -> int:
        """A set's row in `table`."""
        table = self.table if collection is None else self.table[self.table["collection"] == collection]
        found = table[table["set_id"] == str(set_id)]
        if (found := found if len(found) else table[table["name"] == set_id]).empty:
            raise NotFound(f"No set that was tested has the id or name {str(set_id)[:80]!r}.")
        if len(found) > 1:
            choices = " or ".join(found["set_id"].head(5) + " in " + found["collection"].head(5))
            raise InvalidInput(f"{set_id!r} could be {choices}. Give its id and its `collection`.")
        return int(found.index[0])

    def _describe(self) -> str:
        return "{significant:,} of {sets:,} sets at q <= 0.05, in {genes:,} genes".format_map(self.summary)
