"""A cohort's patients as its Cox models see them, and the fit of any rows of values to their outcome."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cleanclust_server.analysis.expression.leverage import pulled_in
from cleanclust_server.analysis.kernel import Bools, Floats, Ints
from cleanclust_server.analysis.standard import standardised
from cleanclust_server.analysis.survival.few_events import CLAIM
from cleanclust_server.analysis.survival.regression import Z_95
from cleanclust_server.analysis.survival.row_cox import RowCox
from cleanclust_server.analysis.work import SERIAL, Work, spans

# A block's arrays stay in the processor's cache.
_CELLS = 100_000


@dataclass(frozen=True, eq=False)
class Patients:
    """`samples` are their places among the dataset's, one for each patient who has an outcome.

    `batches` has their codes. `time`, `event`, `design` and `strata` are of those who are `modelled`, who
    have every covariate.
    """

    samples: Ints
    batches: Ints
    modelled: Bools
    time: Floats
    event: Bools
    design: Floats
    strata: Ints

    @cached_property
    def _model(self) -> RowCox:
        return RowCox(self.time, self.event, self.design, self.strata)

    def standardised(self, values: Floats) -> Floats:
        """Rows x the dataset's samples as rows x modelled patients, in standard deviations within batches."""
        return standardised(values[:, self.samples], self.batches)[:, self.modelled]

    def fit(
        self, values: Floats, rows: Ints | None = None, work: Work = SERIAL, checks: bool = True
    ) -> dict[str, Floats]:
        """`RowCox.fit`, per standard deviation, for some `rows` (or all) of rows x the dataset's samples.

        A row that passes with one `dominant` value (its place among `samples`, or -1) is fitted `pulled_in`.
        """
        model, wanted = self._model, np.arange(len(values)) if rows is None else rows

        def fit(block: range) -> dict[str, Floats]:
            own = values[wanted[block.start : block.stop]]
            found = model.fit(self.standardised(own), checks) | {"dominant": np.full(len(own), -1.0)}
            passed = np.flatnonzero((found["p"] <= CLAIM) | (abs(found["log_hr"]) >= Z_95 * found["se"]))
            standard, dominant = pulled_in(own[passed][:, self.samples], self.batches)
            if (moved := dominant >= 0).any():
                again = model.fit(standard[moved][:, self.modelled], checks) | {"dominant": dominant[moved]}
                for name, column in again.items():
                    found[name][passed[moved]] = column
            return found

        size = max(16, _CELLS // (len(self.samples) * (1 + self.design.shape[1] // 4)))
        parts = work.map(fit, spans(len(wanted), size) or [range(0)], stage="Fitting Cox models")
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
