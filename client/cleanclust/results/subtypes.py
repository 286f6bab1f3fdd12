"""Chosen genes, the subtypes found on them, and their markers."""

from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import NotFound, examples
from ..natural_order import naturally
from .base import Result, as_linkage
from .described import Described


class Selection(Result):
    """What `select_genes` returns."""

    kinds: ClassVar[tuple[str, ...]] = ("select_genes",)
    view = "subjects.subtypes:SelectionView"

    @property
    def genes(self) -> pd.DataFrame:
        """By id, best first: `gene_id`, `symbol`, `rank`, `mean`, `sd`, and the ranking's `score`."""
        return self.read("genes").set_index("id")

    @property
    def spread(self) -> pd.DataFrame:
        """By id, for every usable row: `mean`, `sd` and `chosen`."""
        return self.read("spread").set_index("id")

    @property
    def ranking(self) -> str:
        return self.summary["ranking"]

    @property
    def count(self) -> int:
        """How many genes were chosen."""
        return self.summary["genes"]


class Grouped(Described):
    """A result that gives each sample a group."""

    @property
    def samples(self) -> pd.DataFrame:
        """By sample: its `group`, and how well it fits there."""
        samples = self.read("samples").set_index("sample")
        return samples.assign(group=self._named(samples["group"]))

    @property
    def labels(self) -> "pd.Series[Any]":
        """Each sample's group: its number from 1, or its name. An outlier or unclassified sample has none."""
        return self.samples["group"]

    def crosstab(self, column: str) -> pd.DataFrame:
        """Counts of samples, groups x the values of a clinical column, with `(missing)` for no value.

        Its `attrs` hold the `test` of independence and its `p`, or None where there can be none.
        """
        name, clinical = self.summary["dataset"], self.source("dataset").clinical
        if column not in clinical:
            remedy = f"It has {examples(clinical, 30)}." if clinical.shape[1] else "Import a clinical table."
            raise NotFound(f"crosstab: {name} has no clinical column {column!r}. {remedy}")
        labels = self.labels.dropna()
        cells = clinical[column].convert_dtypes().reindex(labels.index)
        values = pd.Index(naturally(cells.dropna().unique()), dtype=object)
        codes = values.get_indexer(pd.Index(cells, dtype=object))
        counts = pd.crosstab(labels, np.where(codes < 0, len(values), codes))
        counts.columns = pd.Index([*map(str, values), "(missing)"], name=column)[counts.columns]
        tested = self.table_one(column, categorical=column).dropna(subset="p")
        counts.attrs = {name: next(iter(tested[name]), None) for name in ("test", "p")}
        return counts

    def _named(self, numbers: "pd.Series[int]") -> "pd.Series[Any]":
        """Groups that have names as categories, in the order of their numbers."""
        if not (names := self.summary.get("group_names")):
            return numbers
        by_number = {int(number): name for number, name in names.items()}
        return numbers.map(by_number).astype(pd.CategoricalDtype([by_number[n] for n in sorted(by_number)]))


class Subtypes(Selection, Grouped):
    """What `subtypes` returns. Group 1 is the largest."""

    kinds = ("subtypes",)
    view = "subjects.subtypes:SubtypesView"

    @property
    def k(self) -> int:
        return self.summary["k"]

    @property
    def method(self) -> str:
        return self.parameters["method"]

    @property
    def within_ss(self) -> float:
        """The sum of squared distances to the groups' centres, with each gene scaled to 0..1."""
        return self.summary["within_ss"]

    @property
    def groups(self) -> pd.DataFrame:
        """By group: `size`, mean `silhouette` and, if measured, `stability`, and `small` for under 5."""
        groups = self.read("groups")
        return groups.assign(group=self._named(groups["group"])).set_index("group")

    @property
    def means(self) -> pd.DataFrame:
        """Genes x groups, unscaled."""
        return self.read("means").set_axis(self.groups.index, axis="columns")

    @property
    def expression(self) -> pd.DataFrame:
        """The chosen genes x samples, as the dataset has them."""
        return self.read("expression")

    @property
    def gap(self) -> pd.DataFrame | None:
        """By k: `log_w`, `expected_log_w`, `gap` and `se`. None unless the gap chose k."""
        return self.read("gap").set_index("k") if "gap" in self.table_names else None

    @property
    def evidence(self) -> pd.DataFrame | None:
        """By k: `z`, `p`, `ambiguity`, `null_ambiguity` and `score`. None unless stability was measured."""
        return self.read("evidence").set_index("k") if "evidence" in self.table_names else None

    @property
    def consensus(self) -> pd.DataFrame | None:
        """Samples x samples: the share of subsamples that put a pair together. None as for `evidence`."""
        return self._optional("consensus")

    @property
    def outliers(self) -> list[str]:
        """The samples that were set aside, and have no group."""
        return self.labels.index[self.labels.isna()].tolist()

    @property
    def linkage(self) -> NDArray[np.float64] | None:
        """The tree of `samples`, less any outliers, as SciPy takes it. None for k-means."""
        return self._linkage("linkage")

    @cached_property
    def gene_linkage(self) -> NDArray[np.float64] | None:
        """The tree of `genes` (Pearson, average linkage). None for one gene, or over 10,000."""
        tree = self.read("gene_linkage")
        return as_linkage(tree) if len(tree) else None

    def _describe(self) -> str:
        sizes = ", ".join(map(str, self.groups["size"]))
        aside = f" with {len(self.outliers):,} set aside" if self.outliers else ""
        return (
            f"{self.summary['dataset']} in groups of {sizes}{aside}, by {self.method} on {self.count:,} genes"
        )


class Markers(Result):
    """What `markers` returns."""

    kinds = ("markers",)
    view = "subjects.markers:MarkersView"

    @property
    def table(self) -> pd.DataFrame:
        """`group`, `rank`, `id`, `gene_id`, `symbol`, `effect`, `difference`, `mean` and `mean_rest`."""
        return self.read("table")

    @property
    def terms(self) -> pd.DataFrame | None:
        """`group`, then the columns of `enrich`. None where no sets were named."""
        return self._optional("terms")
