"""Tests of survival, and sweeps over the ways to find groups."""

from functools import cached_property

import pandas as pd

from cleanclust.results.subtypes import Subtypes
from cleanclust.results.survival import Survival, Sweep
from cleanclust.results.validation import Validation
from cleanclust.views import drawing
from cleanclust.views.colours import tested_colours
from cleanclust.views.columns import Wording
from cleanclust.views.markup import Page, figure_card
from cleanclust.views.numbers import p_equals, probability
from cleanclust.views.provenance import datasets_of
from cleanclust.views.subjects.subtypes import SubtypesView
from cleanclust.views.tables import table_of
from cleanclust.views.view import View
from cleanclust.views.words import WINSORISED, counted, listed


class SurvivalView(View[Survival]):
    tables = ("groups", "hazard_ratios", "pairwise", "at_risk", "curves", "samples")
    figures = ("km", "hazards")
    warns = (
        "small_groups",
        "one_sample",
        "not_proportional",
        "no_hazard_ratio",
        "unknown_status",
        "other_reference",
    )

    def page(self) -> Page:
        fit = self.result
        source = fit.source("sample groups")
        given = listed(fit.parameters.get("covariates") or [])
        headlines = {"Cox p of the model": probability(fit.cox_p)}
        if fit.grouped_by:
            cox = f"Cox p, given {given}" if given else "Cox p"
            headlines = {"log-rank p": probability(fit.logrank_p), cox: probability(fit.cox_p)}
        headlines |= {name: f"{fit.summary[name]:,}" for name in ("samples", "events")}
        page = Page(
            f"{datasets_of(fit)}: {self.subject} by {fit.grouped_by or given}", self.finding, headlines
        )
        if isinstance(source, Validation):
            page.warnings = [
                "These groups were carried from another cohort: quote the validation's outcome p."
            ]
        self.add_tests(page, figure_card("Kaplan-Meier curves", "Ticks mark censored samples.", self.plot()))
        if isinstance(source, Subtypes):
            SubtypesView(source).add_cards(page)
        return page

    @property
    def subject(self) -> str:
        return self.result.outcome or "survival"

    @property
    def outcome(self) -> str:
        """With its columns where it has no name, and its unit."""
        fit = self.result
        event = fit.summary.get("outcome", fit.parameters)["event"]
        facts = [] if fit.outcome else [f"columns {fit.time} and {event}"]
        facts.append(f"in {fit.unit}" if fit.unit else "unit not stated")
        if limit := fit.parameters.get("follow_up"):
            facts.append(f"censored at {limit:g}")
        return f"{self.subject} ({', '.join(facts)})"

    @property
    def _grouping(self) -> str:
        fit = self.result
        return (
            f"the {'thirds of' if fit.summary.get('thirds') else f'{len(fit.groups)} groups by'} "
            f"{fit.grouped_by}"
        )

    @property
    def _strata(self) -> str:
        strata = self.result.parameters.get("strata")
        return f", stratified by {listed(strata)}" if strata else ""

    @property
    def finding(self) -> str:
        fit = self.result
        given, cox = listed(fit.parameters.get("covariates") or []), f"Cox {p_equals(fit.cox_p)}"
        text = f"In {fit.summary['dataset']}, {self.outcome}"
        modelled = fit.cox_p is not None and fit.cox_p <= 0.05
        if fit.logrank_p is None:
            return (
                f"{text} {'depended' if modelled else 'was not shown to depend'} "
                f"on {given} ({cox}{self._strata})."
            )
        text += (
            f" {'differed' if fit.logrank_p <= 0.05 else 'was not shown to differ'} between {self._grouping}"
        )
        text += f" (log-rank {p_equals(fit.logrank_p)}{self._strata})"
        if not given:
            return f"{text}."
        return f"{text}; given {given}, {'they differed' if modelled else 'no difference was shown'} ({cox})."

    def methods(self) -> str:
        fit = self.result
        given, ratios = listed(fit.parameters.get("covariates") or []), fit.hazard_ratios
        text = (
            f"In {counted(fit.summary['samples'], 'sample')} of {fit.summary['dataset']} with "
            f"{counted(fit.summary['events'], 'event')}, {self.outcome} was estimated (Kaplan and Meier 1958)"
        )
        model = f"Hazard ratios came from a proportional hazards model (Cox 1972){self._strata}"
        if fit.grouped_by:
            text += f" and compared between {self._grouping} by the log-rank test{self._strata}"
            text += ", with Holm's correction for pairs" if len(fit.pairwise) > 1 else ""
            model += f", adjusted for {given}" if given else ""
            model += "".join(
                f", against the group {name}" for name in ratios.query("variable == 'group'")["reference"][:1]
            )
        else:
            model += f", with the terms {given}"
        if len(scaled := ratios["variable"][ratios["per"] == "SD"]):
            model += f", per standard deviation of {listed(scaled)}"
        adjusted = ratios["variable"].nunique() > 1
        if adjusted and (ratios["p"] != ratios["chi2_p"]).any():
            model += ". Each standard error was scaled for any excess dispersion that the other terms left"
        few = fit.groups["events"].min() < 3 if adjusted else not ratios["per"].any()
        permuted = {
            "log-rank": fit.logrank_p != fit.logrank_chi2_p,
            "Cox": fit.cox_p != fit.cox_chi2_p and few,
        }
        tests = listed(name for name, was in permuted.items() if was)
        model += f". {WINSORISED}" if "one_sample" in fit.note_codes else ""
        return f"{text}. {model}." + (
            f" As events were few, the {tests} p came from permutations." if tests else ""
        )

    def sheets(self) -> dict[str, pd.DataFrame]:
        sheets = super().sheets()
        if not self.result.grouped_by:
            return sheets
        keys = {"groups": ["group"], "at_risk": ["group"], "curves": ["group"], "pairwise": ["a", "b"]}
        for name, columns in keys.items():
            sheets[name] = self._in_order(sheets[name], *columns)
        sheets["hazard_ratios"] = self._ratios.drop(columns="group")
        return sheets | {"table one": self.result.table_one()}

    @cached_property
    def colours(self) -> dict[str, str]:
        return tested_colours(self.result, list(self.result.groups.index))

    def _in_order(self, table: pd.DataFrame, *columns: str) -> pd.DataFrame:
        """With the groups in `columns` in the order of their curves, and any other rows after them."""
        places = {name: place for place, name in enumerate(self.colours)}
        return table.sort_values(list(columns), key=lambda names: names.map(places), kind="stable")

    def add_tests(self, page: Page, curves: str = "") -> None:
        """The hazard ratios beside the card of `curves`, then the medians and the tests of pairs."""
        fit = self.result
        page.add(curves, figure_card("Hazard ratios", "From the Cox model.", self.plot(kind="hazards")))
        medians: dict[str, Wording] = {
            "group": "Group:text",
            "samples": "Samples:count",
            "events": "Events:count",
            "median": (
                f"Median ({fit.unit or fit.time}):number",
                "When half of the group has had the event.",
            ),
            "median_lower": ("From:number", "The lower end of the median's 95% confidence interval."),
            "median_upper": ("To:number", "Its upper end."),
        }
        pairs: dict[str, Wording] = {
            "a": "Group:text",
            "b": "Against:text",
            "p_adjusted": ("Holm's p:probability", "Corrected for the number of pairs: the one to quote."),
            "p": "p:probability",
        }
        groups = self._in_order(table_of(fit, "groups"), "group")
        tests = self._in_order(fit.pairwise, "a", "b")
        page.add(
            page.table("groups", "Groups", "A dash: not reached.", groups, medians),
            page.table("pairs", "Pairs of groups", "Log-rank tests.", tests, pairs) if len(tests) else "",
        )

    def draw_km(self, bands: bool | None = None, xlabel: str | None = None) -> "drawing.Sheet":
        p = self.result.logrank_p
        return self.curves("" if p is None else f"Log-rank {p_equals(p)}", bands, xlabel)

    def curves(self, test: str, bands: bool | None, xlabel: str | None) -> "drawing.Sheet":
        fit = self.result
        unit = fit.unit or fit.time
        time = xlabel or ("Time" if unit.lower() == "time" else f"Time ({unit})")
        title = "Group" if fit.source("sample groups") else fit.grouped_by[:1].upper() + fit.grouped_by[1:]
        axis = fit.outcome or "Survival probability"
        return drawing.survival.kaplan_meier(
            fit.curves, fit.at_risk, self.colours, test, (time, axis), title, bands
        )

    @property
    def _ratios(self) -> pd.DataFrame:
        ratios = self.result.hazard_ratios
        return self._in_order(
            ratios.assign(group=ratios["level"].where(ratios["variable"] == "group")), "group"
        )

    def draw_hazards(self) -> "drawing.Sheet":
        return drawing.survival.hazard_ratios(self._ratios, self.result.outcome)


class SweepView(View[Sweep]):
    tables = ("table", "tally")
    figures = ("bars",)
    warns = ("not_tested",)

    def page(self) -> Page:
        sweep = self.result
        table = sweep.table
        outcomes = table.groupby(["dataset", "outcome"])["p_adjusted"].min()
        headlines = {
            "outcomes with adjusted p ≤ 0.05": f"{(outcomes <= 0.05).sum():,} of {len(outcomes):,}",
            "combinations": f"{len(table):,}",
        }
        finding = (
            f"After allowing for the search, {(outcomes <= 0.05).sum():,} "
            f"of {counted(len(outcomes), 'outcome')} "
            "differed between the groups of some way of choosing genes and grouping samples"
        )
        if outcomes.notna().any():
            best = outcomes.sort_values().index[0]
            headlines = {"best adjusted p": probability(outcomes.min())} | headlines
            finding += f"; the best is {' '.join(best)} (adjusted {p_equals(outcomes.min())})"
        page = Page(f"{datasets_of(sweep)}: sweep of methods", f"{finding}.", headlines)
        columns: dict[str, Wording] = {
            "p_adjusted": ("Adjusted p:probability", "The log-rank p, corrected for the search. Quote this."),
            **{
                name: f"{name.capitalize()}:text"
                for name in ("dataset", "outcome", "ranking", "count", "method")
            },
            "genes": "Genes:count",
            "smallest_group": ("Smallest group:count", "With under 5 samples, it is left out of the search."),
            "cox_p": ("Raw Cox p:probability", "Not corrected for the search, and so too small."),
            "logrank_p": ("Raw log-rank p:probability", "Not corrected for the search, and so too small."),
        }
        remark = "The best of many tries looks too good. Quote the adjusted p, which allows for the search."
        page.add(page.table("best", "Best for each outcome", remark, table[table["best"]], columns))
        page.add(figure_card("How often each choice finds a difference", "", self.plot()))
        ordered = table.sort_values(["p_adjusted", "logrank_p"], kind="stable")
        page.add(page.table("all", "Every combination", "", ordered, columns | {"note": "Note:text"}))
        return page

    def methods(self) -> str:
        table, options = self.result.table, self.result.parameters
        tried = {
            name: listed(table[name].unique())
            for name in ("dataset", "outcome", "ranking", "count", "method")
        }
        return (
            "As in multiClust (Lawlor et al. 2016), the samples of {dataset} "
            "were grouped by every combination of "
            "gene ranking ({ranking}), number of genes ({count}) and method ({method}), with k = {ks}. Each "
            "grouping was tested against {outcome} by the log-rank test. "
            "Within each dataset and outcome, the "
            "p-values were corrected for the search by the smallest p of "
            "{permutations:,} permutations of the "
            "outcome (seed {seed})."
        ).format_map(options | tried | {"ks": listed(sorted(table["k"].dropna().unique()))})

    def draw_bars(self) -> "drawing.Sheet":
        return drawing.survival.sweep_bars(self.result.tally, list(self.result.table["outcome"].unique()))
