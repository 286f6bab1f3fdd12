"""The errors that a user can cause, each with the gRPC status that carries it."""

from collections.abc import Iterable
from itertools import islice
from typing import ClassVar

# The causes that a program may want to act on. Any other error's reason is its status in lower case.
REASONS = {
    "invalid_option": "An option is missing, or breaks its rule. The message starts with its name.",
    "needs_transform": "The values look unlogged, and the import states no `transform`.",
    "needs_confirmation": "Nothing was deleted, as `confirm` was not set.",
    "split_patient": "A patient's samples differ in group, outcome or covariate.",
    "repeated_patients": "A comparison between patients would count a patient more than once.",
    "shared_patients": "Cohorts to be pooled have patients in common.",
    "circular_groups": "The groups to be tested were found in the same values.",
    "needs_standardise": "A subset is validated, and `standardise` does not say against which samples.",
    "not_owner": "The name, result, label or job is another user's.",
    "over_limit": "The request is past one of the server's `limits`.",
    "disk_full": "The server's disk is full.",
    "input_deleted": "An input was deleted while the job waited or ran.",
}


class Error(Exception):
    """Base of every cleanclust error. The message names the cause and the remedy, and `reason` is stable."""

    status: ClassVar[str] = "INTERNAL"

    def __init__(self, message: str, reason: str = "") -> None:
        super().__init__(message)
        self.reason = reason or self.status.lower()


class InvalidInput(Error, ValueError):
    """A parameter or a file is wrong."""

    status = "INVALID_ARGUMENT"


class NotFound(Error, LookupError):
    """No dataset, collection, result or job has that name."""

    status = "NOT_FOUND"


class NotApplicable(Error):
    """The request is well formed, but the data or the state of the store does not allow it."""

    status = "FAILED_PRECONDITION"


class LimitExceeded(Error):
    """The request is past a limit of the server: size, memory, disk or queue length."""

    status = "RESOURCE_EXHAUSTED"


class DownloadFailed(Error):
    """A public data source gave no usable reply."""

    status = "ABORTED"


class Cancelled(Error):
    """The job was cancelled."""

    status = "CANCELLED"


class TimedOut(Error, TimeoutError):
    """The wait ended before the job did. The job goes on."""

    status = "DEADLINE_EXCEEDED"


class Unauthenticated(Error):
    """The token is missing, unknown or revoked."""

    status = "UNAUTHENTICATED"


class PermissionDenied(Error):
    """The token's role does not allow the call."""

    status = "PERMISSION_DENIED"


class Unavailable(Error):
    """The server cannot be reached or started."""

    status = "UNAVAILABLE"


def from_status(status: str, message: str, reason: str = "") -> Error:
    """The error that a gRPC status name stands for."""
    return next((kind for kind in Error.__subclasses__() if kind.status == status), Error)(message, reason)


def examples(items: Iterable[object], most: int = 5) -> str:
    """Quote the first few items for a message: `'a', 'b', ...`."""
    first = [repr(str(item)[:80]) for item in islice(items, most + 1)]
    return ", ".join(first[:most] + (["..."] if len(first) > most else []))
