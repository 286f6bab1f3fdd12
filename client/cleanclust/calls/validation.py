"""Testing patient groups on a second cohort."""

from collections.abc import Sequence
from typing import Unpack

from ..jobs import JobOptions
from ..results.dataset import Dataset
from ..results.subtypes import Subtypes
from ..results.validation import Validation
from ..v1 import validation_pb2 as pb
from .base import Calls
from .outcomes import Columns, EventValue, outcome_message


class ValidationCalls(Calls):
    def validate(
        self,
        groups: Subtypes | str,
        dataset: str | Dataset,
        *,
        outcome: str | None = None,
        time: Columns | None = None,
        event: str | None = None,
        event_value: EventValue | None = None,
        censored_value: EventValue | None = None,
        patient: str | None = None,
        allow_missing_times: bool | None = None,
        covariates: str | Sequence[str] | None = None,
        reference: str | int | None = None,
        assign_only: bool | None = None,
        seed: int | None = None,
        **options: Unpack[JobOptions],
    ) -> Validation:
        """Assign the samples of a second cohort to `groups` by nearest centroid, and test survival there.

        Quote the result's `fit_p` and `outcome_p`, whose shuffles `seed` seeds. The outcome is named as for
        `survival`; with `assign_only`, none is tested. `reference` is by default the first cohort's.
        """
        return self._run(
            pb.ValidateRequest,
            options,
            groups=groups,
            dataset=dataset,
            outcome=outcome_message(
                outcome,
                time=time,
                event=event,
                event_value=event_value,
                censored_value=censored_value,
                patient=patient,
                allow_missing_times=allow_missing_times,
            ),
            covariates=covariates,
            reference=reference,
            assign_only=assign_only,
            seed=seed,
        )
