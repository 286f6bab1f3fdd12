"""Decides when a server that a client started is no longer needed."""

import threading
import time
from collections.abc import Callable

from cleanclust.errors import Unavailable

FIRST_CLIENT_SECONDS = 5


class Presence:
    """Counts attached clients. A signal stops any server; their absence stops a `transient` one."""

    def __init__(self, transient: bool, has_jobs: Callable[[], bool]) -> None:
        self._stopping = threading.Event()
        self._transient = transient
        self._has_jobs = has_jobs
        self._lock = threading.Lock()
        self._clients = 0
        self._interrupted = False
        self._expected_until = float("inf")

    def attach(self) -> None:
        with self._lock:
            if self._stopping.is_set():
                raise Unavailable("The server is stopping.")
            self._clients += 1
            self._expected_until = 0

    def detach(self) -> bool:
        """Returns whether the server now stops."""
        with self._lock:
            self._clients -= 1
        return self._stop_if_unneeded()

    def wait_until_stopping(self, has_store: Callable[[], bool]) -> None:
        with self._lock:
            # The client that started us may have been killed before it could attach.
            self._expected_until = min(self._expected_until, time.monotonic() + FIRST_CLIENT_SECONDS)
        while has_store() and not (self._interrupted or self._stopping.wait(0.1)):
            self._stop_if_unneeded()

    def interrupt(self) -> None:
        """Takes no lock, so a signal handler may call it."""
        self._interrupted = True

    def _stop_if_unneeded(self) -> bool:
        with self._lock:
            awaited = time.monotonic() < self._expected_until
            unneeded = self._transient and not (self._clients or awaited or self._has_jobs())
            if unneeded:
                self._stopping.set()
            return unneeded
