"""Subtypes carried to a second cohort."""

from cleanclust.errors import NotApplicable
from cleanclust.results.validation import Validation
from cleanclust.views import drawing
from cleanclust.views.markup import Page, about_card
from cleanclust.views.numbers import p_equals, probability
from cleanclust.views.subjects.survival import SurvivalView
from cleanclust.views.view import View


class ValidationView(View[Validation]):
    tables = ("samples", "genes")
    figures = ("km",)

    def page(self) -> Page:
        validation = self.result
        test = validation.survival and SurvivalView(validation.survival)
        tests = {"fit p": validation.fit_p, "outcome p": validation.outcome_p}
        headlines = {name: probability(p) for name, p in tests.items() if p}
        headlines["samples classified"] = f"{validation.labels.count():,} of {len(validation.labels):,}"
        subject = f"{test.subject} of groups" if test else "groups"
        finding = (
            f"{validation.verdict}. Samples join the nearest centroid, on {len(validation.genes):,} genes"
        )
        page = Page(f"{validation.summary['dataset']}: {subject} found in another cohort", finding, headlines)
        if test:
            test.add_cards(page, self)
        else:
            page.add(about_card(validation))
        page.add(self.plain_table(page, "samples"), self.plain_table(page, "genes"))
        return page

    def draw_km(self, bands: bool | None = None, xlabel: str | None = None) -> "drawing.Sheet":
        fit, p = self.result.survival, self.result.outcome_p
        if fit is None:
            raise NotApplicable(
                "This validation has no test of survival: it takes an outcome, and enough samples classified."
            )
        test = f"Against chance centroids, {p_equals(p)}" if p else f"Log-rank {p_equals(fit.logrank_p)}"
        return SurvivalView(fit).curves(test, bands, xlabel)
