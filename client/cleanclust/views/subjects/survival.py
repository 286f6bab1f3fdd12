"""Tests of survival, and sweeps over the ways to find groups."""

from cleanclust.results.base import Result
from cleanclust.results.subtypes import Subtypes
from cleanclust.results.survival import Survival, Sweep
from cleanclust.views import drawing
from cleanclust.views.markup import Page, about_card, figure_card
from cleanclust.views.numbers import probability
from cleanclust.views.provenance import datasets_of
from cleanclust.views.subjects.subtypes import SubtypesView
from cleanclust.views.tables import table_of
from cleanclust.views.view import View


class SurvivalView(View[Survival]):
    tables = ("groups", "hazard_ratios", "pairwise", "at_risk", "curves", "samples")
    figures = ("km", "hazards")

    def page(self) -> Page:
        fit = self.result
        sources = fit.sources("result") if fit.grouped_by == "subtype" else []
        groups = next((source for source in sources[:1] if isinstance(source, Subtypes)), None)
        finding = SubtypesView(groups).finding if groups else f"Samples grouped by {fit.grouped_by}"
        page = self.tests_page(f"{datasets_of(fit)}: {'subtypes and ' * bool(groups)}survival", finding, fit)
        if groups:
            SubtypesView(groups).add_cards(page)
        return page

    def tests_page(self, title: str, finding: str, about: Result) -> Page:
        fit = self.result
        covariates = ", ".join(fit.parameters.get("covariates") or [])
        headlines = {
            "samples": f"{fit.groups['samples'].sum():,}",
            "events": f"{fit.groups['events'].sum():,}",
            f"Cox p, given {covariates}" if covariates else "Cox p": probability(fit.cox_p),
            "log-rank p": probability(fit.logrank_p),
        }
        page = Page(title, finding, headlines)
        page.add(
            figure_card("Kaplan-Meier curves", "Ticks mark censored samples.", self.plot(kind="km")),
            figure_card("Hazard ratios", "From the Cox model.", self.plot(kind="hazards")),
            about_card(about),
        )
        medians = {
            "group": "Group:text",
            "samples": "Samples:count",
            "events": "Events:count",
            "median": "Median survival:number",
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
        return page

    def draw_km(self, bands: bool | None = None, xlabel: str | None = None) -> "drawing.Sheet":
        fit = self.result
        time = xlabel or ("Time" if fit.time.lower() == "time" else f"Time ({fit.time})")
        title = "Group" if fit.sources("result") else fit.grouped_by[:1].upper() + fit.grouped_by[1:]
        return drawing.survival.kaplan_meier(fit.curves, fit.at_risk, fit.logrank_p, time, title, bands)

    def draw_hazards(self) -> "drawing.Sheet":
        return drawing.survival.hazard_ratios(self.result.hazard_ratios)


class SweepView(View[Sweep]):
    tables = ("table", "tally")
    figures = ("bars",)

    def page(self) -> Page:
        sweep = self.result
        table = sweep.table
        outcomes = table.groupby(["dataset", "outcome"])["p_adjusted"].min()
        headlines = {
            "combinations": f"{len(table):,}",
            "outcome" if len(outcomes) == 1 else "outcomes": f"{len(outcomes):,}",
            "with adjusted p ≤ 0.05": f"{(outcomes <= 0.05).sum():,}",
        }
        finding = "Which ways of choosing genes and grouping samples find a difference in survival"
        page = Page(f"{datasets_of(sweep)}: sweep of methods", finding, headlines)
        columns = {
            **{
                name: f"{name.capitalize()}:text"
                for name in ("dataset", "outcome", "ranking", "count", "method")
            },
            "genes": "Genes:count",
            "smallest_group": "Smallest group:count",
            "cox_p": "Cox p:probability",
            "logrank_p": "Log-rank p:probability",
            "p_adjusted": "Adjusted p:probability",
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
        return drawing.survival.sweep_bars(self.result.tally)
