"""Counts and lists as a sentence has them."""

from collections.abc import Iterable


def counted(count: int, noun: str) -> str:
    """Such as "1 gene" or "2,000 genes"."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(items: Iterable[object]) -> str:
    """Such as "a, b and c"."""
    *rest, last = [*map(str, items)] or [""]
    return f"{', '.join(rest)} and {last}" if rest else last
