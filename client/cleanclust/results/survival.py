"""A test of survival between groups, and a sweep over the ways to find them."""

import pandas as pd

from .base import Result
from .described import Described


def _nullable(table: pd.DataFrame, *columns: str, dtype: str = "Float64") -> pd.DataFrame:
    """A number that does not exist is `pd.NA`, whether or not this table happens to lack any."""
    return table.astype(dict.fromkeys(columns, dtype))


class Survival(Described):
    """What `survival` returns. Groups are named by text. A number that does not exist is None or `pd.NA`."""

    kinds = ("survival",)
    view = "subjects.survival:SurvivalView"

    @property
    def cox_p(self) -> float:
        """The likelihood-ratio p of the groups in a Cox model, over the covariates if there are any.

        With no groups, it is that of the whole model.
        """
        return self.summary["cox_p"]

    @property
    def logrank_p(self) -> float | None:
        """The p to quote, if there are groups. It comes from permutations where one expects few events."""
        return self.summary["logrank_p"]

    @property
    def logrank_chi2_p(self) -> float | None:
        """The chi-square tail of the log-rank statistic, as R's `survdiff` gives it."""
        return self.summary.get("logrank_chi2_p", self.logrank_p)

    @property
    def cox_chi2_p(self) -> float:
        """The chi-square tail of the likelihood ratio, as R's `coxph` gives it."""
        return self.summary.get("cox_chi2_p", self.cox_p)

    @property
    def concordance(self) -> float | None:
        """Harrell's C of the Cox model."""
        return self.summary["concordance"]

    @property
    def ph_p(self) -> float | None:
        """The test of proportional hazards: a small p says that they are not."""
        return self.summary["ph_p"]

    @property
    def time(self) -> str:
        """The name of the time column, or of several."""
        return (
            ", ".join(self.summary["outcome"]["time"])
            if "outcome" in self.summary
            else self.parameters["time"]
        )

    @property
    def outcome(self) -> str:
        """The outcome's name, if it was given one."""
        return self.summary.get("outcome", {}).get("name", "")

    @property
    def unit(self) -> str:
        """The unit of time, if it was stated."""
        return self.summary.get("outcome", {}).get("unit", "")

    @property
    def grouped_by(self) -> str:
        return self.summary["grouped_by"]

    @property
    def groups(self) -> pd.DataFrame:
        """By group: `samples`, `events`, `median`, `median_lower`, `median_upper` and `small`."""
        return _nullable(self.read("groups"), "median", "median_lower", "median_upper").set_index("group")

    @property
    def curves(self) -> pd.DataFrame:
        """Steps: `group`, `time`, `survival`, `lower`, `upper`, `at_risk`, `events`, `censored`."""
        return self.read("curves")

    @property
    def at_risk(self) -> pd.DataFrame:
        """Groups x round times: how many are still followed."""
        return (
            self.read("at_risk").pivot(index="group", columns="time", values="at_risk").loc[self.groups.index]
        )

    @property
    def hazard_ratios(self) -> pd.DataFrame:
        """`variable`, `level`, `reference`, `per`, `hazard_ratio`, `lower`, `upper`, `p`, `ph_p`, `note`.

        `chi2_p` is R's Wald p, with no correction for covariates or few events.
        """
        ratios = self.read("hazard_ratios")
        if "per" not in ratios:  # A result of format 1.
            ratios.insert(3, "per", ratios["level"].map(lambda level: "" if level else "unit"))
            ratios.insert(9, "chi2_p", ratios["p"])
        return _nullable(ratios, "hazard_ratio", "lower", "upper", "p", "ph_p", "chi2_p")

    @property
    def pairwise(self) -> pd.DataFrame:
        """Log-rank tests of groups `a` and `b`: `p`, Holm's `p_adjusted`, and `note`."""
        return _nullable(self.read("pairwise"), "p", "p_adjusted")

    @property
    def samples(self) -> pd.DataFrame:
        """By sample, for those that counted: `group`, `time` and `event`."""
        return self.read("samples").set_index("sample")

    def _describe(self) -> str:
        counts = f"{self.summary['samples']:,} samples, {self.summary['events']:,} events"
        logrank = f"log-rank p {self.logrank_p:.3g}" if self.grouped_by else ""
        subject = " by ".join(filter(None, [self.summary["dataset"], self.grouped_by]))
        return ", ".join(filter(None, [subject, self.outcome, counts, logrank, f"Cox p {self.cox_p:.3g}"]))


class Sweep(Result):
    """What `sweep` returns."""

    kinds = ("sweep",)
    view = "subjects.survival:SweepView"

    @property
    def table(self) -> pd.DataFrame:
        """One row for each dataset, outcome, ranking, count and method. Quote `p_adjusted`.

        Also `genes`, `k`, `smallest_group`, `cox_p`, `logrank_p`, `logrank_chi2_p`, `best`, and a `note`
        that says why a number is missing.
        """
        table = _nullable(self.read("table"), "genes", "k", "smallest_group", dtype="Int64")
        return _nullable(table, "p_adjusted", *table.filter(regex="_p$"))

    @property
    def tally(self) -> pd.DataFrame:
        """By `factor` and `level`: outcomes `found_adjusted` of those `tried`, and the paper's `found`."""
        return self.read("tally")

    def _describe(self) -> str:
        best = self.table.groupby(["dataset", "outcome"])["p_adjusted"].min()
        found = f"adjusted p <= 0.05 for {(best <= 0.05).sum():,} of {len(best):,} outcomes"
        return f"{found}, in {self.summary['rows']:,} combinations"
