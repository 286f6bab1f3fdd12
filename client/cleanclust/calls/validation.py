"""Testing patient groups on a second cohort."""

from collections.abc import Sequence
from typing import Unpack

from ..jobs import JobOptions
from ..results.dataset import Dataset
from ..results.subtypes import Subtypes
from ..results.validation import Validation
from ..v1 import validation_pb2 as pb
from .base import Calls
from .survival import EventValue


class ValidationCalls(Calls):
    def validate(
        self,
        groups: Subtypes | str,
        dataset: str | Dataset,
        *,
        time: str | None = None,
        event: str | None = None,
        event_value: EventValue | None = None,
        covariates: str | Sequence[str] | None = None,
        assign_only: bool | None = None,
        **options: Unpack[JobOptions],
    ) -> Validation:
        """Assign the samples of a second cohort to `groups` by nearest centroid, and test survival there.

        The outcome is named as for `survival`. With `assign_only`, none is tested.
        """
        return self._run(
            pb.ValidateRequest,
            options,
            groups=groups,
            dataset=dataset,
            time=time,
            event=event,
            event_value=event_value,
            covariates=covariates,
            assign_only=assign_only,
        )
