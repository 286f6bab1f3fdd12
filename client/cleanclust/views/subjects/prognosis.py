"""Genes and sets against outcome, in each cohort and pooled."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import pandas as pd

from cleanclust.errors import InvalidInput, NotFound, examples
from cleanclust.results.prognosis import Prognosis
from cleanclust.views import drawing
from cleanclust.views.columns import Wording
from cleanclust.views.markup import Page, figure_card
from cleanclust.views.numbers import p_equals, probability, ratio_and_limits
from cleanclust.views.options import as_list
from cleanclust.views.view import View
from cleanclust.views.words import WINSORISED, counted, listed

_MOST_LINES, _MOST_COHORT_FITS = 25, 200
_RATIOS: dict[str, Wording] = {
    "hazard_ratio": ("HR per SD:hundredths", "Above 1, higher values go with earlier events."),
    "lower": "95% CI, from:hundredths",
    "upper": "to:hundredths",
    "p": "p:probability",
}
_ADDED: dict[str, Wording] = {
    "added_concordance": (
        "Added C:hundredths",
        "What it adds to the covariates' concordance, or to 0.5, among the patients that it was fitted on.",
    )
}
_RANDOM = ("p against random sets:probability", "The share of random sets of its size that predict as well.")


class PrognosisView(View[Prognosis]):
    tables = ("table", "cohorts")
    figures = ("forest", "thirds")
    warns = ("few_events", "no_p_random", "one_sample")

    @cached_property
    def fitted(self) -> pd.DataFrame:
        """The pooled rows that have an estimate, the strongest first, each with its `label`."""
        table = self.result.table.dropna(subset="log_hr")
        table = table.sort_values([name for name in ("p_random", "p") if name in table], kind="stable")
        names = table["name" if "name" in table else "symbol"]
        return table.assign(label=names.mask(names.duplicated(keep=False)).fillna(table.index.to_series()))

    @property
    def _random(self) -> bool:
        return "p_random" in self.fitted and bool(self.fitted["p_random"].notna().any())

    @property
    def _cohorts(self) -> dict[str, dict[str, Any]]:
        return {cohort["name"]: cohort for cohort in self.result.summary["cohorts"]}

    @property
    def finding(self) -> str:
        best, summary = self.fitted.iloc[0], self.result.summary
        ratio = ratio_and_limits(*best[["hazard_ratio", "lower", "upper"]])
        numbers = f"hazard ratio per SD {ratio}, {p_equals(best['p'])}"
        if best["cohorts"] > 1:
            numbers += f", pooled over {best['cohorts']} cohorts"
        random = best.get("p_random", float("nan"))
        if len(self.fitted) > 1:
            test = " and beat random sets" if self._random else ""
            found = f"{summary['significant']:,} of {summary['tested']:,} {summary['what']}"
            lead = f"against random sets {p_equals(random)}, " if pd.notna(random) else ""
            return (
                f"{found} predict outcome at q ≤ 0.05{test}. "
                f"The strongest is {best['label']}: {lead}{numbers}."
            )
        if best["p"] > 0.05:
            return f"{best['label']} shows no clear link with outcome: {numbers}."
        link = f"goes with a {'worse' if best['log_hr'] > 0 else 'better'} outcome: {numbers}"
        if pd.isna(random):
            return f"Higher {best['label']} {link}."
        verdict = "better" if random <= 0.05 else "no better"
        return (
            f"{best['label']} predicts outcome {verdict} than random sets of its size ({p_equals(random)}). "
            f"A higher score {link}."
        )

    def page(self) -> Page:
        risk, table, best = self.result, self.fitted, self.fitted.iloc[0]
        whose = "" if len(table) == 1 else ", the strongest"
        headlines = {f"p against random sets{whose}": probability(best["p_random"])} if self._random else {}
        if len(table) > 1:
            headlines[f"{risk.summary['what']} significant"] = (
                f"{risk.summary['significant']:,} of {len(table):,}"
            )
        else:
            headlines |= {
                "hazard ratio per SD": f"{best['hazard_ratio']:.2f}",
                "Cox p": probability(best["p"]),
            }
        for name, label in (("samples", "patients"), ("events", "events")):
            headlines[label] = f"{sum(cohort[name] for cohort in self._cohorts.values()):,}"
        warnings = []
        if best["heterogeneity_p"] < 0.05:
            warnings.append(
                f"The cohorts disagree about {best['label']} "
                f"(I² {best['i2']:.0%}, {p_equals(best['heterogeneity_p'])})"
            )
        page = Page(f"{', '.join(self._cohorts)}: prognosis", self.finding, headlines, warnings)

        noun: dict[str, Wording] = {"label": "Set:text" if "name" in table else "Gene:text"}
        pooled = noun | ({"p_random": _RANDOM} if self._random else {}) | _RATIOS | {"q": "q:probability"}
        if several := len(self._cohorts) > 1:
            pooled |= {
                "cohorts": "Cohorts:count",
                "i2": ("I²:hundredths", "The share of the cohorts' differences that is more than chance."),
            }
        page.add(
            page.table(
                "pooled", "Pooled over cohorts" if several else "Hazard ratios", "", table, pooled | _ADDED
            )
        )
        shown = len(self._chosen(None))
        remark = f"The {shown} strongest." if shown < len(table) else ""
        page.add(figure_card("Forest plot", remark, self.plot(kind="forest")))
        remark = "Cut at the thirds, with no search, and not adjusted for covariates."
        page.add(figure_card("Curves by thirds", remark, self.plot(kind="thirds")))
        fits = table[["label"]].head(_MOST_COHORT_FITS).merge(risk.cohorts, on="id")
        each = noun | {"dataset": "Cohort:text", "genes": "Genes found:count"}
        each |= {"samples": "Patients:count", "events": "Events:count"} | _RATIOS | _ADDED
        each["ph_p"] = ("PH p:probability", "A small p says that the hazard ratio changes with time.")
        remark = (
            f"For the {_MOST_COHORT_FITS} strongest. An export has all."
            if len(table) > _MOST_COHORT_FITS
            else ""
        )
        page.add(page.table("cohorts", "Each cohort", remark, fits, each))
        return page

    def methods(self) -> str:
        risk = self.result
        subject = counted(risk.summary["tested"], risk.summary["what"].removesuffix("s"))
        scored = any(risk.parameters[name] for name in ("sets", "signatures", "up", "down"))
        sentences = [
            "Each set was scored as the mean of its standardised genes, each times its sign."
            if scored
            else "",
            f"For {subject}, a Cox model (Cox 1972) with Efron's ties gave the hazard ratio per standard "
            f"deviation, with a likelihood-ratio test, in {listed(map(_worded, self._cohorts.values()))}.",
        ]
        if (risk.cohorts["p"] > risk.cohorts["chi2_p"]).any():
            sentences.append("Tests and errors were scaled for the dispersion that the covariates left.")
        if "one_sample" in risk.note_codes:
            sentences.append(f"{WINSORISED}.")
        if len(self._cohorts) > 1:
            sentences.append("Cohorts were pooled by random effects (DerSimonian and Laird 1986).")
        if risk.summary["tested"] > 1:
            sentences.append("False discovery rates were controlled (Benjamini and Hochberg 1995).")
        if self._random:
            sentences.append(
                "As random signatures often predict outcome (Venet et al. 2011), each set was ranked among "
                f"{risk.parameters['permutations']:,} random sets of its size and signs."
            )
        return " ".join(filter(None, sentences))

    def draw_forest(self, ids: str | Sequence[str] | None = None) -> "drawing.Sheet":
        chosen = self._chosen(ids)
        lines: list[dict[Any, Any]] = []
        fits, several = self.result.cohorts.set_index("id"), len(self._cohorts) > 1
        for id, pooled in chosen.iterrows():
            if several:
                lines.append({"label": pooled["label"], "kind": "heading"})
                own = fits.loc[[id]].to_dict("records")
                lines += [{**fit, "label": fit["dataset"], "kind": "cohort"} for fit in own]
            label = f"Pooled, I² {pooled['i2']:.0%}" if pooled["cohorts"] > 1 else "Pooled"
            lines.append(
                {**pooled, **({"label": label, "kind": "pooled"} if several else {"kind": "cohort"})}
            )
        table = pd.DataFrame(lines)
        texts = {
            "Events": table["events"].map("{:,.0f}".format),
            "p": table["p"].map(probability, na_action="ignore"),
        }
        if self._random:
            texts["Random p"] = table["p_random"].map(probability, na_action="ignore")
        table = table.assign(**{name: column.astype("str").fillna("") for name, column in texts.items()})
        return drawing.prognosis.forest(table, tuple(texts))

    def draw_thirds(self, id: str | None = None) -> "drawing.Sheet":
        risk, chosen = self.result, self._chosen(id).iloc[0]
        id = str(chosen.name)
        curves, fits = risk.curves(id), risk.cohorts.set_index(["id", "dataset"]).loc[id]
        panels = {}
        for name in curves["dataset"].unique():
            fit, outcome = fits.loc[name], self._cohorts[name]["outcome"]
            remark = (
                f"HR per SD {fit['hazard_ratio']:.2f}, {p_equals(fit['p'])}" if pd.notna(fit["p"]) else ""
            )
            time = f"Time ({outcome['unit']})" if outcome.get("unit") else "Time"
            panels[name] = (remark, time, outcome.get("name", "Survival probability"))
        return drawing.prognosis.thirds(curves, risk.at_risk(id), panels, chosen["label"])

    def _chosen(self, ids: str | Sequence[str] | None) -> pd.DataFrame:
        """Those with these ids or labels. By default as many of the strongest as fit a figure."""
        table = self.fitted
        if ids is None:
            return table.head(max(1, _MOST_LINES // (len(self._cohorts) + 2 * (len(self._cohorts) > 1))))
        wanted = as_list(ids)
        if not 0 < len(wanted) <= 2 * _MOST_LINES:
            raise InvalidInput(f"ids: give 1 to {2 * _MOST_LINES}.")
        known = dict(zip([*table["label"], *table.index], [*table.index] * 2, strict=True))
        if absent := [name for name in wanted if name not in known]:
            raise NotFound(
                f"There is no estimate for {examples(absent)}. The ids are like {examples(table.index)}."
            )
        return table.loc[[known[name] for name in wanted]]


def _worded(cohort: dict[str, Any]) -> str:
    model = cohort["model"]
    parts = [
        cohort["outcome"].get("name"),
        f"{counted(cohort['samples'], 'patient')}, {counted(cohort['events'], 'event')}",
        model["covariates"] and f"adjusted for {listed(model['covariates'])}",
        model["strata"] and f"stratified by {listed(model['strata'])}",
        model["follow_up"]
        and f"censored at {model['follow_up']:g} {cohort['outcome'].get('unit', '')}".strip(),
    ]
    return f"{cohort['dataset']} ({'; '.join(filter(None, parts))})"
