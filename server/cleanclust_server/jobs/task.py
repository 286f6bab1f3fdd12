"""What a job is: its parameters, the inputs that it names, and what it makes of them."""

import hashlib
import importlib
import json
import re
from abc import abstractmethod
from typing import TYPE_CHECKING, Annotated, Any, Generic, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, PlainSerializer, SerializationInfo

from cleanclust_ingest.species import taxon_of

from ..fingerprint import BUILD
from ..store.releases import NewRelease
from ..store.results import NewResult
from .inputs import Inputs

if TYPE_CHECKING:
    from .job_work import JobWork

Resolved = TypeVar("Resolved")


def _unpinned(reference: str, info: SerializationInfo) -> str:
    return re.sub(r"@\d+", "", reference) if info.context == "key" else reference


# A release's name, perhaps pinned. `go` and `go@3` are the same request while 3 is the newest.
Ref = Annotated[str, PlainSerializer(_unpinned)]
# A species by name or taxon id, held as the taxon id.
Species = Annotated[int, BeforeValidator(taxon_of)]
# One species will do for a list, as in the jobs that a format 1 store has queued.
SpeciesList = Annotated[
    tuple[Species, ...], BeforeValidator(lambda given: [given] if isinstance(given, int) else given or ())
]


class Model(BaseModel):
    """Checked, unchanging parameters. Their defaults are written here on the server, and nowhere else."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class JobOptions(Model):
    reuse: bool = True
    request_id: str = ""
    pin: list[str] = []


class Task(Model, Generic[Resolved]):
    """A job's parameters, named as in its request message, and its two steps."""

    options: JobOptions = JobOptions()

    @abstractmethod
    def resolve(self, inputs: Inputs) -> Resolved:
        """Look up every release and result that `run` will read, and refuse what cannot work.

        This runs before the job is queued and again when it starts, so it leaves loading to `run`.
        """

    def admitted(self, inputs: Inputs) -> Resolved:
        """`resolve`, once each parameter that is named like one of the server's limits is within it."""
        for name in type(inputs.limits).model_fields.keys() & type(self).model_fields.keys():
            if isinstance(value := getattr(self, name), int):
                inputs.limits.check(name, value)
        return self.resolve(inputs)

    @abstractmethod
    def run(self, resolved: Resolved, work: "JobWork") -> NewResult | list[NewRelease]:
        """Load and compute. What it returns is stored in one transaction."""

    @property
    def kind(self) -> str:
        return type(self).__module__.rpartition(".")[2]

    @property
    def admin_only(self) -> str:
        """Why these parameters need an admin, where the RPC itself does not."""
        return ""

    def parameters(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude={"options"}, context="provenance")

    def key(self, inputs: Inputs) -> str:
        """Equal for requests that have the same answer. Valid once `resolve` has run on `inputs`."""
        parameters = self.model_dump(mode="json", exclude={"options"}, context="key")
        identity = json.dumps([self.kind, parameters, inputs.direct, BUILD], sort_keys=True)
        return hashlib.sha256(identity.encode()).hexdigest()


def task_type(kind: str) -> type[Task[Any]]:
    """Imported on first use, so that the server starts without the numerics."""
    module = importlib.import_module(f"{__package__}.tasks.{kind}")
    return getattr(module, kind.title().replace("_", ""))
