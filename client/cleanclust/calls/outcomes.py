"""How a call says which outcome it means."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..contract import build
from ..errors import InvalidInput, examples
from ..v1.outcome_pb2 import Outcome

Columns = str | Sequence[str]
EventValue = str | float | Sequence[str | float]
OneOutcome = str | Sequence[Any] | Mapping[str, Any]


def outcome_messages(outcomes: Any, **shared: Any) -> list[Outcome]:
    """A list of names, of (time, event[, event_value]), or of dicts of `survival`'s outcome options."""
    alone = isinstance(outcomes, tuple) and len(outcomes) > 1 and isinstance(outcomes[1], str)
    if outcomes is None or isinstance(outcomes, str) or alone:
        outcomes = [{} if outcomes is None else outcomes]
    listed = outcomes if isinstance(outcomes, list | tuple) else [outcomes]
    return [build(Outcome, **shared | _fields(one)) for one in listed]


def _fields(outcome: Any) -> dict[str, Any]:
    if isinstance(outcome, str):
        return {"name": outcome}
    if isinstance(outcome, list | tuple) and len(outcome) in (2, 3):
        return dict(zip(("time", "event", "event_value"), outcome, strict=False))
    known = list(Outcome.DESCRIPTOR.fields_by_name)
    if isinstance(outcome, Mapping) and set(outcome) <= set(known):
        return dict(outcome)
    raise InvalidInput(
        "outcomes: should be a list of names, of columns such as [('time', 'event')], or of dicts with "
        f"{examples(known, 10)}; got {repr(outcome)[:200]}."
    )


def for_each_dataset(parameter: str, value: Any, names: list[str]) -> list[Any]:
    """One value for each dataset. In a dict, a name without a version stands for any of its versions."""
    if not isinstance(value, Mapping):
        return [value] * len(names)
    keys = [name if name in value else str(name).partition("@")[0] for name in names]
    if strays := [key for key in value if key not in keys]:
        raise InvalidInput(
            f"{parameter}: {examples(strays)} is not among the datasets {examples(names, 20)}."
        )
    return [value.get(key) for key in keys]
