"""Testing rows, modules and scores against clinical columns."""

from collections.abc import Sequence
from typing import Unpack

from ..jobs import JobOptions
from ..results import Result
from ..results.dataset import Dataset
from ..results.differential import Differential, Traits
from ..v1 import differential_pb2 as pb
from .base import Calls, job
from .groups import Labels, label_field


class DifferentialCalls(Calls):
    @job(pb.DifferentialRequest, labels="Give a Series or a dict by sample, or a file.")
    def differential(
        self,
        dataset: str | Dataset,
        *,
        by: str | None = None,
        reference: str | float | None = None,
        covariates: str | Sequence[str] | None = None,
        level: str | float | None = None,
        labels: Labels | None = None,
        groups: Result | str | None = None,
        categorical: str | Sequence[str] | None = None,
        patient: str | None = None,
        **options: Unpack[JobOptions],
    ) -> Differential:
        """Test each row against a clinical column or given groups, as limma does, with voom for counts.

        Returns:
            Each row's change and test, strongest first. `enrich` and `gsea` take it.

        Example:
            changed = lab.differential("airway", by="dex", reference="control", covariates=["cell"])
        """
        given = {"by": by, "groups": groups, "labels": labels}
        # What was given says which way is meant, under whichever of the three names it came.
        for name in ("by", "groups"):
            if not isinstance(value := given[name], str | None):
                way = "groups" if isinstance(value, Result) else "labels"
                if given[way] is None:
                    given |= {name: None, way: value}
        return self._run(pb.DifferentialRequest, locals(), **given | {"labels": label_field(given["labels"])})

    @job(pb.TraitsRequest)
    def traits(
        self,
        scores: Result | Dataset | str,
        *,
        columns: str | Sequence[str] | None = None,
        covariates: str | Sequence[str] | None = None,
        categorical: str | Sequence[str] | None = None,
        patient: str | None = None,
        **options: Unpack[JobOptions],
    ) -> Traits:
        """Test each module or score against each clinical column, with the model of `differential`.

        Returns:
            Each pair's share of variance, effect and test, strongest first.

        Example:
            follows = lab.traits(scores, covariates=["age"])
        """
        return self._run(pb.TraitsRequest, locals())
