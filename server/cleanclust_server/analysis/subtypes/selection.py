"""Choosing the genes that samples are clustered on: a ranking, and a count of how many to take from it."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cleanclust.errors import NotApplicable
from cleanclust.notes import Note
from cleanclust_server.analysis.expression.preparation import Names, expressed_rows, fill_missing, usable_rows
from cleanclust_server.analysis.kernel import Bools, Floats
from cleanclust_server.analysis.subtypes import rankings
from cleanclust_server.analysis.subtypes.gmm_count import gmm_count
from cleanclust_server.analysis.subtypes.rankings import Ranking, Spread, spread_of
from cleanclust_server.analysis.work import SERIAL, Work

RANKINGS = ("sd", "cv", "cv_guided", "poly")
_FEWEST_SAMPLES = 3


def checked_count(count: str) -> str:
    """A count in its one spelling: "1000", "1%", "poly" or "gmm"."""
    text = count.strip().lower()
    if text in ("poly", "gmm"):
        return text
    if re.fullmatch(r"(\d{1,9}|\d{1,3}(,\d{3}){1,2})(\.0)?", text) and (
        genes := int(float(text.replace(",", "")))
    ):
        return str(genes)
    if re.fullmatch(r"\d*\.?\d+ ?%", text) and 0 < float(text[:-1]) <= 100:
        return f"{float(text[:-1]):g}%"
    raise ValueError("should be a number of genes, a percentage up to 100 such as '1%', 'poly' or 'gmm'")


@dataclass(frozen=True)
class Selection:
    """The chosen rows of `GeneChooser.values`, best first, with their scores."""

    ranking: Ranking
    notes: list[Note]


class GeneChooser:
    """The usable rows of one dataset. Steps that several selections share are computed once.

    `rows` are their places in the dataset, and `values` has no missing value left. Under `floor`,
    where there is one, a gene is barely expressed.
    """

    def __init__(self, values: Floats, ids: Names, *, floor: float | None, work: Work = SERIAL) -> None:
        if values.shape[1] < _FEWEST_SAMPLES:
            raise NotApplicable(
                f"Choosing genes by their spread takes at least {_FEWEST_SAMPLES} samples, "
                f"and the dataset has {values.shape[1]}."
            )
        work.reserve(3 * values.nbytes, "ranking the genes", "Import fewer rows or samples.")
        mean, sd = spread_of(values)
        # One pass over the matrix finds the few rows that need a closer look.
        odd = np.flatnonzero(~(sd > 0))
        usable, left_out = usable_rows(values[odd], ids[odd])
        gapped = odd[usable]
        work.check()
        filled, fill_notes = fill_missing(values[gapped], ids[gapped])
        mean[gapped], sd[gapped] = spread_of(filled)
        self.rows = np.delete(np.arange(len(values)), np.delete(odd, usable))
        if not len(self.rows):
            raise NotApplicable(
                "Every row of the dataset is constant or mostly missing. Check the imported table."
            )
        self.ids, self.spread = ids[self.rows], Spread(mean[self.rows], sd[self.rows])
        self.values = values[self.rows] if len(odd) else values
        if len(gapped):
            self.values[np.searchsorted(self.rows, gapped)] = filled
        self.notes = left_out + fill_notes
        self._floor, self._work = floor, work
        self._gmm_counts: dict[float | None, int | NotApplicable] = {}

    def select(self, ranking: str | Floats, count: str, fdr: float | None = None) -> Selection:
        """`ranking` is one of `RANKINGS`, or a score for each usable row. `count` is a `checked_count`."""
        ranked, notes = self._rank(ranking)
        wanted = self._count(count, fdr)
        chosen = ranked.top(wanted)
        if not len(chosen.rows):
            raise NotApplicable(
                f"No gene is left: the ranking holds {len(ranked.rows):,} of {len(self.rows):,} usable rows, "
                f"and the count {count!r} asks for {wanted:,}. Use a larger count or another ranking."
            )
        if len(chosen.rows) < wanted:
            why = "the next ones tie" if wanted < len(ranked.rows) else "the ranking holds no more"
            message = f"{len(chosen.rows):,} genes were chosen, not {wanted:,}: {why}"
            notes = [*notes, Note("fewer_genes", message)]
        return Selection(chosen, notes)

    def _rank(self, ranking: str | Floats) -> tuple[Ranking, list[Note]]:
        if not isinstance(ranking, str):
            return rankings.by_score(self.spread, ranking), []
        if ranking == "cv":
            expressed, notes = self._expressed
            return rankings.by_cv(self.spread, expressed), notes
        if ranking == "poly":
            return self._poly[0], []
        if ranking == "cv_guided":
            return rankings.by_cv_guided(self.spread, self.values), []
        return rankings.by_sd(self.spread), []

    def _count(self, count: str, fdr: float | None) -> int:
        if count == "gmm":
            return self._gmm_count(fdr)
        if count == "poly":
            return self._poly[1]
        return round(len(self.rows) * float(count[:-1]) / 100) if count.endswith("%") else int(count)

    @cached_property
    def _expressed(self) -> tuple[Bools, list[Note]]:
        everything = np.arange(len(self.rows))
        rows, notes = expressed_rows(self.values, self.ids, self._floor) if self._floor else (everything, [])
        return np.isin(everything, rows), notes

    @cached_property
    def _poly(self) -> tuple[Ranking, int]:
        return rankings.by_poly(self.spread)

    def _gmm_count(self, fdr: float | None) -> int:
        """A refusal is remembered too, as it takes as long as a count."""
        if fdr not in self._gmm_counts:
            try:
                self._gmm_counts[fdr] = gmm_count(self.values, fdr, self._work)
            except NotApplicable as refusal:
                self._gmm_counts[fdr] = refusal
        if isinstance(found := self._gmm_counts[fdr], NotApplicable):
            raise found
        return found
