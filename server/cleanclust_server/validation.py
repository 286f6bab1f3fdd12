"""Checks parameters against a model, with one shape of message: the name, what is allowed, what came."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, ValidationError

from cleanclust.errors import InvalidInput

from .store.names import normal_name

M = TypeVar("M", bound=BaseModel)


def _check_name(name: str) -> str:
    name = normal_name(name)
    if not (0 < len(name) <= 100 and name[0].isalnum() and all(c.isalnum() or c in "._- " for c in name)):
        raise ValueError(
            "should have 1 to 100 letters, digits, spaces or . _ -, and start with a letter or digit"
        )
    return name


# The name of something new. `@`, `:`, `/` and `,` are left free for pins, parts, species and lists.
Name = Annotated[str, AfterValidator(_check_name)]


def validated(model: type[M], values: Mapping[str, Any]) -> M:
    try:
        return model.model_validate(values)
    except ValidationError as failure:
        errors = failure.errors()
        first = errors[0]
        if isinstance(ours := first.get("ctx", {}).get("error"), InvalidInput):
            raise ours from None
        # A union fails once for each of its members.
        reasons = [
            error["msg"].removeprefix("Value error, ")
            for error in errors
            if error["loc"][:1] == first["loc"][:1]
        ]
        reason = ", or ".join(dict.fromkeys(reason.removeprefix("Input ") for reason in reasons))
        if not first["loc"]:
            raise InvalidInput(reason) from None
        field = ".".join(part for part in first["loc"] if isinstance(part, str) and part.isidentifier())
        name = field if first["loc"][0] in ("limits", "sources") else first["loc"][0]
        if first["type"] == "missing":
            raise InvalidInput(f"{field}: is required.") from None
        if first["type"] == "extra_forbidden":
            raise InvalidInput(f"{field}: is not a known option.") from None
        raise InvalidInput(f"{name}: {reason}; got {repr(first['input'])[:200]}.") from None
