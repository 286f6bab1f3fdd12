"""The genes that set each group of samples apart, and the sets that are enriched in them."""

from typing import Literal

import numpy as np
import pandas as pd
from pydantic import Field, PositiveInt

from ...analysis.centroids import contrasts
from ...store.results import NewResult
from ...validation import validated
from ..datasets import named_rows
from ..enrichment import Enrich, Enricher
from ..gene_selection import usable_genes
from ..inputs import Inputs
from ..job_work import JobWork
from ..stored_groups import StoredGroups, find_groups
from ..task import Ref, Task

Resolved = tuple[StoredGroups, Enricher | None]


class Markers(Task[Resolved]):
    groups: str
    top: PositiveInt = 100
    direction: Literal["up", "down"] = "up"
    sets: list[Ref] = []
    max_q: float = Field(Enrich.model_fields["max_q"].default, gt=0, le=1)

    def resolve(self, inputs: Inputs) -> Resolved:
        groups = find_groups(inputs, self.groups, "subtypes", "validate")
        if not self.sets:
            return groups, None
        options = {"sets": self.sets, "background": groups.dataset.release.label, "max_q": self.max_q}
        return groups, validated(Enrich, options).resolve(inputs)

    def run(self, resolved: Resolved, work: JobWork) -> NewResult:
        groups, enricher = resolved
        names, codes = groups.codes()
        grouped = codes >= 0
        chooser = usable_genes(groups.dataset, work)
        values, parts = chooser.values if grouped.all() else chooser.values[:, grouped], []
        for name, contrast in zip(names, contrasts(values, codes[grouped]), strict=True):
            strength = contrast.effect if self.direction == "up" else -contrast.effect
            rows = np.argsort(-strength, kind="stable")[: min(self.top, np.count_nonzero(strength > 0))]
            effect, mean, rest = (column[rows] for column in contrast)
            place = pd.DataFrame({"group": name, "rank": np.arange(1, len(rows) + 1)})
            genes = place.join(named_rows(groups.dataset, chooser.rows[rows]))
            parts.append(genes.assign(effect=effect, difference=mean - rest, mean=mean, mean_rest=rest))
        tables = {"table": pd.concat(parts, ignore_index=True)}
        notes = list(chooser.notes)
        if enricher:
            work.progress("Testing sets")
            lists = [(str(name), part["id"].tolist()) for name, part in zip(names, parts, strict=True)]
            terms = pd.concat(enricher.tables(lists), ignore_index=True).rename(columns={"list": "group"})
            tables["terms"] = terms.astype({"group": np.int64})
            notes += enricher.notes()
        summary = {
            "dataset": groups.dataset.release.label,
            "groups": len(names),
            "markers": len(tables["table"]),
        }
        return NewResult(tables=tables, summary=summary, notes=notes)
