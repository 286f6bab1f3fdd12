"""Subtypes carried to a second cohort."""

from functools import cached_property

import pandas as pd

from .subtypes import Grouped
from .survival import Survival


class Validation(Grouped):
    """What `validate` returns. `samples` has each one's `correlation` with its centroid, and its `margin`."""

    kinds = ("validate",)
    view = "subjects.validation:ValidationView"

    @property
    def genes(self) -> pd.DataFrame:
        """By id in the first cohort: `gene_id`, `symbol`, and the `matched` row of the second."""
        return self.read("genes").set_index("id")

    @cached_property
    def survival(self) -> Survival | None:
        """The test of the groups in the second cohort, where it has an outcome."""
        return next(
            (made for made in self.sources("result") if made.id == self.summary.get("survival")), None
        )
