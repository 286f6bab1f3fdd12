"""What was unmapped, merged or left out on the way to a result."""

from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Note:
    """One remark: a stable `code` for programs, a `message` for people, and the ids that it is about."""

    code: str
    message: str
    items: tuple[str, ...] = ()
    # For a note that `counted` made, its message without the count.
    counts: str = field(default="", compare=False)


def counted(code: str, what: str, items: Iterable[object]) -> list[Note]:
    """A note such as "Constant rows left out: 3" that lists `items`, or no note when there are none."""
    listed = tuple(map(str, items))
    return [Note(code, f"{what}: {len(listed):,}", listed, what)] if listed else []
