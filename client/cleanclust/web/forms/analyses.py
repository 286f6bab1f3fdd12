"""The jobs that can be started, and which of them take a given dataset or result."""

import inspect
from dataclasses import dataclass
from functools import cache
from typing import Any

from ...contract import job_methods, providers
from ...errors import NotFound
from ...lab import Lab
from ..visitor import METHODS, me
from ..wording import PLAIN, title
from .fields import Field, fields_of

# Where the usual next steps are not those that start from a result, by its kind or a dataset's scale.
_USUAL_NEXT = {"clean": ("traits", "prognosis", "score_samples"), "scores": ("traits", "prognosis")}


@dataclass(frozen=True)
class Analysis:
    kind: str

    @property
    def request(self) -> Any:
        return METHODS[self.kind].input_type

    @property
    def title(self) -> str:
        return title(self.kind)

    @property
    def summary(self) -> str:
        """In plain words, or else the first line of its method's docstring."""
        return (
            PLAIN.get(self.kind, ("", ""))[1]
            or (inspect.getdoc(getattr(Lab, self.kind)) or "").partition("\n")[0]
        )

    @property
    def fields(self) -> dict[str, Field]:
        return fields_of(self.request)

    @property
    def takes_stored(self) -> bool:
        """Whether it works on datasets or results, rather than loading something new."""
        names = {name for field in self.fields.values() for name in field.rule.names}
        return "dataset" in names or any(map(providers, names))

    def field_for(self, inputs: set[str]) -> Field | None:
        """The first field that takes one of these inputs."""
        return next((field for field in self.fields.values() if inputs & set(field.rule.names)), None)

    def starts_from(self, field: Field) -> bool:
        """Whether a field is what the analysis is about, rather than one of its options."""
        first = next(iter(self.fields))
        return first in (field.name, field.rule.part_of)


@cache
def analyses() -> list[Analysis]:
    kinds = [*(kind for kind in PLAIN if kind in job_methods()), *job_methods()]
    return [Analysis(kind) for kind in dict.fromkeys(kinds)]


def analysis(kind: str) -> Analysis:
    if kind not in job_methods():
        raise NotFound(f"There is no analysis {kind[:80]!r}.")
    me().require(kind)
    return Analysis(kind)


def allowed() -> list[Analysis]:
    return [one for one in analyses() if me().may(one.kind)]


def provided_by(kind: str) -> set[str]:
    """The inputs that a kind of result, or a `dataset`, offers to forms."""
    wanted = {name for one in analyses() for field in one.fields.values() for name in field.rule.names}
    return {name for name in wanted if kind == name or kind in providers(name)}


def next_steps(kind: str, scale: str = "") -> list[Analysis]:
    """What the user may do with a dataset or a kind of result. Analyses that start from it come first."""
    inputs, usual = provided_by(kind), _USUAL_NEXT.get(scale or kind, ())
    takers = {one: field for one in allowed() if (field := one.field_for(inputs))}
    return sorted(takers, key=lambda one: (one.kind not in usual, not one.starts_from(takers[one])))
