"""Counts, lists and long names as a reader needs them."""

import re
from collections import defaultdict
from collections.abc import Iterable

WINSORISED = "A value that held over half of a predictor's variance was winsorised to the nearest other"


def counted(count: int, noun: str) -> str:
    """Such as "1 gene" or "2,000 genes"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def agreeing(label: str, number: object) -> str:
    """The label of a number, with its first plural in the singular if the number is 1."""
    return re.sub(r"s\b", "", label, count=1) if str(number) == "1" else label


def listed(items: Iterable[object]) -> str:
    """Such as "a, b and c"."""
    *rest, last = [*map(str, items)] or [""]
    return f"{', '.join(rest)} and {last}" if rest else last


def shortened(name: str, width: int) -> str:
    """Without its middle if it is too long, since names tend to differ at their ends."""
    tail = width * 2 // 5
    return name if len(name) <= width else f"{name[: width - tail - 1].rstrip()}…{name[-tail:].lstrip()}"


def distinct(names: Iterable[object], width: int) -> list[str]:
    """The names in about `width` letters each. Those that differ still differ."""
    whole = list(map(str, names))
    alike = defaultdict(list)
    for name in dict.fromkeys(whole):
        alike[shortened(name, width)].append(name)
    short: dict[str, str] = {}
    for text, group in alike.items():
        texts = [text] if len(group) == 1 else _by_difference(group, width)
        short |= dict(zip(group, texts, strict=True))
    if len(set(short.values())) < len(short):
        short = {name: f"{text} ({place})" for place, (name, text) in enumerate(short.items(), 1)}
    return [short[name] for name in whole]


def _by_difference(names: list[str], width: int) -> list[str]:
    """Each name's beginning, then the stretch at which the names part."""
    shared = next(
        at for at in range(len(max(names, key=len))) if len({name[at : at + 1] for name in names}) > 1
    )
    head, start = width // 3, max(0, shared - 2)
    end = start + width - head - 2
    return [f"{name[:head]}…{name[start:end]}{'…' if len(name) > end else ''}" for name in names]
