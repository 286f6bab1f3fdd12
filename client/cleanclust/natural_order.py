"""The order in which a reader expects labels."""

import re
from collections.abc import Iterable
from typing import Any

_DEGREES = {"low": 0, "mid": 1, "middle": 1, "medium": 1, "intermediate": 1, "moderate": 1, "high": 2}
_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?", re.I)
_ORDINAL = re.compile(rf"([0-9]{{1,18}}|(?<![a-z])(?:{'|'.join(_DEGREES)})(?![a-z]))", re.I | re.A)


def naturally(levels: Iterable[Any]) -> list[Any]:
    """Numbers by their values, also as text. Then C2 before C10, and low risk before high risk."""
    return sorted(levels, key=_key)


def _key(level: Any) -> tuple[float, list[Any], str]:
    text = str(level)
    parts: list[Any] = _ORDINAL.split(text)
    parts[1::2] = [int(_DEGREES.get(part.lower(), part)) for part in parts[1::2]]
    return float(text) if _NUMBER.fullmatch(text) else float("inf"), parts, text
