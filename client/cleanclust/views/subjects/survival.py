"""Tests of survival, and sweeps over the ways to find groups."""

from cleanclust.results.subtypes import Subtypes
from cleanclust.results.survival import Survival, Sweep
from cleanclust.results.validation import Validation
from cleanclust.views import drawing
from cleanclust.views.colours import tested_colours
from cleanclust.views.columns import Wording
from cleanclust.views.markup import Page, about_card, figure_card
from cleanclust.views.numbers import p_equals, probability
from cleanclust.views.provenance import datasets_of
from cleanclust.views.subjects.subtypes import SubtypesView
from cleanclust.views.tables import table_of
from cleanclust.views.view import View
from cleanclust.views.words import counted, listed


class SurvivalView(View[Survival]):
    tables = ("groups", "hazard_ratios", "pairwise", "at_risk", "curves", "samples")
    figures = ("km", "hazards")
    warns = ("small_groups", "not_proportional", "no_hazard_ratio", "unknown_status", "other_reference")

    def page(self) -> Page:
        fit = self.result
        source = fit.source("sample groups")
        covariates = ", ".join(fit.parameters.get("covariates") or [])
        headlines = {
            "log-rank p": probability(fit.logrank_p),
            f"Cox p, given {covariates}" if covariates else "Cox p": probability(fit.cox_p),
            "samples": f"{fit.groups['samples'].sum():,}",
            "events": f"{fit.groups['events'].sum():,}",
        }
        page = Page(f"{datasets_of(fit)}: {self.subject} by {fit.grouped_by}", self.finding, headlines)
        if isinstance(source, Validation):
            page.warnings = [
                "These groups were carried from another cohort: quote the validation's outcome p."
            ]
        self.add_tests(page, figure_card("Kaplan-Meier curves", "Ticks mark censored samples.", self.plot()))
        if isinstance(source, Subtypes):
            SubtypesView(source).add_cards(page)
        page.add(about_card(fit))
        return page

    @property
    def subject(self) -> str:
        return self.result.outcome or "survival"

    @property
    def outcome(self) -> str:
        """With its columns where it has no name, and its unit."""
        fit = self.result
        event = fit.summary.get("outcome", fit.parameters)["event"]
        columns = [] if fit.outcome else [f"columns {fit.time} and {event}"]
        return (
            f"{self.subject} ({', '.join([*columns, f'in {fit.unit}' if fit.unit else 'unit not stated'])})"
        )

    @property
    def finding(self) -> str:
        fit = self.result
        verdict = "differed" if fit.logrank_p <= 0.05 else "was not shown to differ"
        text = (
            f"In {fit.summary['dataset']}, {self.outcome} {verdict} between the {len(fit.groups)} groups by "
            f"{fit.grouped_by} (log-rank {p_equals(fit.logrank_p)})"
        )
        if not (covariates := fit.parameters.get("covariates")) or fit.cox_p is None:
            return f"{text}."
        verdict = "they differed" if fit.cox_p <= 0.05 else "no difference was shown"
        return f"{text}; given {listed(covariates)}, {verdict} (Cox {p_equals(fit.cox_p)})."

    def methods(self) -> str:
        fit = self.result
        covariates = fit.parameters.get("covariates")
        references = fit.hazard_ratios.query("variable == 'group'")["reference"]
        text = (
            f"In {counted(fit.summary['samples'], 'sample')} of {fit.summary['dataset']} with "
            f"{counted(fit.summary['events'], 'event')}, {self.outcome} was estimated for each group by "
            f"{fit.grouped_by} (Kaplan and Meier 1958) and compared by the "
            "log-rank test, with Holm's correction "
            "for pairs. Hazard ratios came from a proportional hazards model (Cox 1972)"
        )
        text += f" adjusted for {listed(covariates)}" if covariates else ""
        text += f", against the group {references.iloc[0]}." if len(references) else "."
        permuted = {"log-rank": fit.logrank_p != fit.logrank_chi2_p, "Cox": fit.cox_p != fit.cox_chi2_p}
        if tests := [name for name, was in permuted.items() if was]:
            text += f" As a group had few events, the {listed(tests)} p came from permutations."
        return text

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
            "median_lower": "95% CI, from:number",
            "median_upper": "to:number",
        }
        pairs: dict[str, Wording] = {
            "a": "Group:text",
            "b": "Against:text",
            "p_adjusted": ("Holm's p:probability", "Corrected for the number of pairs: the one to quote."),
            "p": "p:probability",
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
        return drawing.survival.kaplan_meier(
            fit.curves,
            fit.at_risk,
            tested_colours(fit, list(fit.groups.index)),
            test,
            (time, axis),
            title,
            bands,
        )

    def draw_hazards(self) -> "drawing.Sheet":
        return drawing.survival.hazard_ratios(self.result.hazard_ratios, self.result.outcome)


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
            headlines = {"best adjusted p": probability(outcomes.min())} | headlines
            finding += f"; the best is {' '.join(outcomes.idxmin())} (adjusted {p_equals(outcomes.min())})"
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
        page.add(about_card(sweep))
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
