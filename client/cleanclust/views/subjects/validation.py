"""Subtypes carried to a second cohort."""

from cleanclust.errors import NotApplicable
from cleanclust.results.validation import Validation
from cleanclust.views import drawing
from cleanclust.views.markup import Page
from cleanclust.views.subjects.survival import SurvivalView
from cleanclust.views.view import View


class ValidationView(View[Validation]):
    tables = ("samples", "genes")
    figures = ("km",)

    def page(self) -> Page:
        validation = self.result
        if validation.survival is None:
            return super().page()
        title = f"{validation.summary['dataset']}: survival of groups found in another cohort"
        finding = f"Each sample joins the nearest group's centroid, on {len(validation.genes):,} genes"
        page = SurvivalView(validation.survival).tests_page(title, finding, validation)
        page.add(self.plain_table(page, "samples"), self.plain_table(page, "genes"))
        return page

    def draw_km(self, bands: bool | None = None, xlabel: str | None = None) -> "drawing.Sheet":
        if self.result.survival is None:
            raise NotApplicable("This validation has no outcome. Give it time= and event=.")
        return SurvivalView(self.result.survival).draw_km(bands, xlabel)
