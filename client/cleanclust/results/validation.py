"""Subtypes carried to a second cohort."""

from functools import cached_property

import pandas as pd

from .subtypes import Grouped
from .survival import Survival


class Validation(Grouped):
    """What `validate` returns. Quote `fit_p` and `outcome_p`.

    `samples` has each one's best `correlation` with a centroid, and its `margin` over the next best. The
    label of a sample that fits no group is missing.
    """

    kinds = ("validate",)
    view = "subjects.validation:ValidationView"

    @property
    def fit_p(self) -> float | None:
        """Whether the second cohort fits these centroids better than those of shuffled labels."""
        return self.summary.get("fit_p")

    @property
    def outcome_p(self) -> float | None:
        """Whether they tell outcomes apart better. None with no outcome, or too few samples classified."""
        return self.summary.get("outcome_p")

    @property
    def held(self) -> bool | None:
        """Whether `fit_p` is at most 0.05, with half of the samples classified and a strong enough fit."""
        return self.summary.get("held")

    @property
    def verdict(self) -> str:
        if self.held is None:
            return "This result has no test against chance: validate again"
        return "The groups held" if self.held else "The groups did not hold"

    @property
    def genes(self) -> pd.DataFrame:
        """By id in the first cohort: `gene_id`, `symbol`, and the `matched` row of the second."""
        return self.read("genes").set_index("id")

    @cached_property
    def survival(self) -> Survival | None:
        """The test of the groups in the second cohort, where it has an outcome and enough are classified."""
        id = self.summary.get("survival")
        return next((self._fetch_input(input) for input in self._inputs if input.name == id), None)

    def _describe(self) -> str:
        tests = [f"{name} p {p:.3g}" for name, p in (("fit", self.fit_p), ("outcome", self.outcome_p)) if p]
        counts = f"{self.labels.count():,} of {len(self.labels):,} samples classified"
        return ", ".join([self.verdict, *tests, f"{counts} in {self.summary['dataset']}"])
