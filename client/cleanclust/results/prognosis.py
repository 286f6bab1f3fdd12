"""Genes or sets against outcome, in each cohort and pooled."""

from dataclasses import dataclass

import pandas as pd

from .base import Result


class Prognosis(Result):
    """What `prognosis` returns. Hazard ratios are per standard deviation, within each cohort."""

    kinds = ("prognosis",)
    view = "subjects.prognosis:PrognosisView"

    @property
    def table(self) -> pd.DataFrame:
        """By id, pooled: `cohorts`, `hazard_ratio`, `log_hr`, `se`, `p`, `q`, `tau2`, `i2`, and more.

        For sets, quote `p_random`.
        """
        table = self.read("table").set_index("id")
        return table.drop(columns=["gene_id", "symbol"]) if self.summary["what"] == "sets" else table

    @property
    def cohorts(self) -> pd.DataFrame:
        """For each `id` and `dataset`: `samples`, `events`, `log_hr`, `se`, `p`, `ph_p`, and more.

        `added_concordance` is what the gene or score adds to the covariates' concordance, or to a half.
        """
        return self.read("cohorts")

    def thirds(self, id: str) -> pd.DataFrame:
        """For each `dataset` and `group` (low, middle, high) of one gene or set: samples, events, median."""
        return self._fetch("thirds", keys=[id])

    def curves(self, id: str) -> pd.DataFrame:
        """The Kaplan-Meier steps of those thirds, as in a `Survival`, for each `dataset`."""
        return self._fetch("curves", keys=[id])

    def at_risk(self, id: str) -> pd.DataFrame:
        """For each `dataset`, `group` and round `time`: how many of those thirds are still followed."""
        return self._fetch("at_risk", keys=[id])

    def _describe(self) -> str:
        summary = self.summary
        cohorts = ", ".join(cohort["dataset"] for cohort in summary["cohorts"])
        return (
            f"{summary['what']} in {cohorts}: {summary['significant']:,} of {summary['tested']:,} significant"
        )


@dataclass(frozen=True)
class GenePrognosis:
    """What `gene_prognosis` returns.

    Attributes:
        cohorts: a row for each `dataset` and `outcome`, as in a `Prognosis`. Those that are `pooled` have
            no patient in common.
        table: their pooled estimate in one row, or no row.
        skipped: the `dataset` and `outcome` of what could not be read, with the `reason`.
    """

    cohorts: pd.DataFrame
    table: pd.DataFrame
    skipped: pd.DataFrame

    def __repr__(self) -> str:
        pooled = [f", hazard ratio per SD {ratio:.3g}" for ratio in self.table["hazard_ratio"]]
        counts = f"{self.cohorts['pooled'].sum():,} of {len(self.cohorts):,} cohorts pooled"
        return f"<GenePrognosis: {counts}{''.join(pooled)}>"
