"""The memory that readers may take. Whoever runs them sets it once, so that no reader is left unlimited."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_granting: ContextVar[Callable[[str, int], None] | None] = ContextVar("granting", default=None)


@contextmanager
def granted_by(grant: Callable[[str, int], None]) -> Iterator[None]:
    """Send this thread's claims to `grant`, which may wait, or raise to stop the reading."""
    token = _granting.set(grant)
    try:
        yield
    finally:
        _granting.reset(token)


def claim(name: str, size: int = 0) -> None:
    """Ask for `size` more bytes to read the file `name`. With none, only ask whether to go on."""
    if grant := _granting.get():
        grant(name, size)
