"""Tests of survival, and sweeps over the ways to find groups."""

from typing import Any

from cleanclust.results.subtypes import Subtypes
from cleanclust.results.survival import Survival, Sweep
from cleanclust.views import drawing
from cleanclust.views.markup import Page, about_card, figure_card
from cleanclust.views.numbers import p_equals, probability
from cleanclust.views.provenance import datasets_of
from cleanclust.views.subjects.subtypes import SubtypesView
from cleanclust.views.tables import table_of
from cleanclust.views.view import View


class SurvivalView(View[Survival]):
    tables = ("groups", "hazard_ratios", "pairwise", "at_risk", "curves", "samples")
    figures = ("km", "hazards")

    def page(self) -> Page:
        fit = self.result
        source = fit.source("sample groups")
        groups = source if isinstance(source, Subtypes) else None
        finding = SubtypesView(groups).finding if groups else f"Samples grouped by {fit.grouped_by}"
        covariates = ", ".join(fit.parameters.get("covariates") or [])
        headlines = {
            "log-rank p": probability(fit.logrank_p),
            f"Cox p, given {covariates}" if covariates else "Cox p": probability(fit.cox_p),
            "samples": f"{fit.groups['samples'].sum():,}",
            "events": f"{fit.groups['events'].sum():,}",
        }
        subject = f"subtypes and {self.subject}" if groups else self.subject
        page = Page(f"{datasets_of(fit)}: {subject}", finding, headlines)
        self.add_cards(page, self)
        if groups:
            SubtypesView(groups).add_cards(page)
        return page

    @property
    def subject(self) -> str:
        return self.result.outcome or "survival"

    def add_cards(self, page: Page, about: View[Any]) -> None:
        """The curves are those that `about` draws, with its p."""
        fit = self.result
        page.add(
            figure_card("Kaplan-Meier curves", "Ticks mark censored samples.", about.plot(kind="km")),
            figure_card("Hazard ratios", "From the Cox model.", self.plot(kind="hazards")),
            about_card(about.result),
        )
        medians = {
            "group": "Group:text",
            "samples": "Samples:count",
            "events": "Events:count",
            "median": f"Median ({fit.unit}):number" if fit.unit else "Median survival:number",
            "median_lower": "95% CI, from:number",
            "median_upper": "to:number",
        }
        pairs = {
            "a": "Group:text",
            "b": "Against:text",
            "p": "p:probability",
            "p_adjusted": "Holm's p:probability",
        }
        page.add(
            page.table("groups", "Groups", "A dash: not reached.", table_of(fit, "groups"), medians),
            page.table("pairs", "Pairs of groups", "Log-rank tests.", fit.pairwise, pairs),
        )

    def draw_km(self, bands: bool | None = None, xlabel: str | None = None) -> "drawing.Sheet":
        return self.curves(f"Log-rank {p_equals(self.result.logrank_p)}", bands, xlabel)

    def curves(self, test: str, bands: bool | None, xlabel: str | None) -> "drawing.Sheet":
        fit = self.result
        unit = fit.unit or fit.time
        time = xlabel or ("Time" if unit.lower() == "time" else f"Time ({unit})")
        title = "Group" if fit.grouped_by == "subtype" else fit.grouped_by[:1].upper() + fit.grouped_by[1:]
        axis = fit.outcome or "Survival probability"
        return drawing.survival.kaplan_meier(fit.curves, fit.at_risk, test, (time, axis), title, bands)

    def draw_hazards(self) -> "drawing.Sheet":
        return drawing.survival.hazard_ratios(self.result.hazard_ratios, self.result.outcome)


class SweepView(View[Sweep]):
    tables = ("table", "tally")
    figures = ("bars",)

    def page(self) -> Page:
        sweep = self.result
        table = sweep.table
        outcomes = table.groupby(["dataset", "outcome"])["p_adjusted"].min()
        headlines = {
            "outcomes with adjusted p ≤ 0.05": f"{(outcomes <= 0.05).sum():,} of {len(outcomes):,}",
            "combinations": f"{len(table):,}",
        }
        finding = "Which ways of choosing genes and grouping samples find a difference in survival"
        page = Page(f"{datasets_of(sweep)}: sweep of methods", finding, headlines)
        columns = {
            **{
                name: f"{name.capitalize()}:text"
                for name in ("dataset", "outcome", "ranking", "count", "method")
            },
            "p_adjusted": "Adjusted p:probability",
            "genes": "Genes:count",
            "smallest_group": "Smallest group:count",
            "cox_p": "Cox p:probability",
            "logrank_p": "Log-rank p:probability",
        }
        remark = "The best of many tries looks too good. Quote the adjusted p, which allows for the search."
        page.add(
            page.table("best", "Best for each outcome", remark, table[table["best"]], columns),
            about_card(sweep),
        )
        page.add(figure_card("How often each choice finds a difference", "", self.plot()))
        ordered = table.sort_values(["p_adjusted", "logrank_p"], kind="stable")
        page.add(page.table("all", "Every combination", "", ordered, columns | {"note": "Note:text"}))
        return page

    def draw_bars(self) -> "drawing.Sheet":
        return drawing.survival.sweep_bars(self.result.tally, list(self.result.table["outcome"].unique()))
