"""Shares the server's memory among the jobs that run side by side."""

import threading
from collections.abc import Callable

from cleanclust.errors import LimitExceeded


class MemoryBudget:
    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._claims: dict[object, int] = {}
        self._changed = threading.Condition()

    def claim(self, job: object, size: int, purpose: str, remedy: str, waiting: Callable[[], None]) -> None:
        """Raise a job's claim to `size`, waiting while others hold too much. `waiting` may raise."""
        if size > self._limit:
            raise LimitExceeded(
                f"{purpose[:1].upper()}{purpose[1:]} would take about {size / 1e9:,.2f} GB, past the "
                f"server's limit `memory_bytes` of {self._limit / 1e9:,.2f} GB. {remedy}",
                "over_limit",
            )
        with self._changed:
            # A job holds nothing while it waits, so that two jobs never wait for each other.
            size = max(size, self._claims.pop(job, 0))
            while size + sum(self._claims.values()) > self._limit:
                waiting()
                self._changed.wait(0.1)
            self._claims[job] = size

    def release(self, job: object) -> None:
        with self._changed:
            self._claims.pop(job, None)
            self._changed.notify_all()
