"""Keeps a connection's link open while it is in use, and out of the way when the process forks."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakSet

from .endpoints import Link, LocalEndpoint, RemoteEndpoint
from .errors import NotApplicable
from .system import around_fork, may_have_thread

_FORKED_IN_A_CALL = (
    "This process was forked while another thread was calling the server, so it cannot call it. "
    'Start workers with multiprocessing.get_context("spawn"), or use threads.'
)
_GRPC_THREADS = ("grpc_", "event_engine", "lifeguard")
# They never end where the program has another use for gRPC.
_WIND_DOWN_SECONDS = 2


class Links:
    """Opens a link on demand. One that is `kept` serves later calls too; any other ends with its call."""

    def __init__(self, endpoint: RemoteEndpoint | LocalEndpoint, token: str | None) -> None:
        self.endpoint, self.token = endpoint, token
        self.kept = True
        self.lock = threading.RLock()
        self.calls = 0
        self._link: Link | None = None
        with _FORKS.lock:
            _FORKS.everyone.add(self)

    @contextmanager
    def use(self) -> Iterator[Link]:
        if _FORKS.grpc_is_broken:
            raise NotApplicable(_FORKED_IN_A_CALL)
        with self.lock:
            link = self._link or self.endpoint.open(self.token, may_be_new=self.kept)
            if self.kept:
                self._link = link
            link.users += 1
            self.calls += 1
        try:
            yield link
        finally:
            with self.lock:
                link.users -= 1
                self.calls -= 1
                self._close_if_unused(link)

    def drop(self, only: Link | None = None) -> None:
        """Stop using the kept link. It closes when the last call on it has ended."""
        with self.lock:
            if (link := self._link) and only in (None, link):
                self._link = None
                self._close_if_unused(link)

    def _close_if_unused(self, link: Link) -> None:
        if link is not self._link and not link.users and not _FORKS.grpc_is_broken:
            link.close()
            _FORKS.quiet_by = time.monotonic() + _WIND_DOWN_SECONDS


class _Forks:
    """gRPC survives a fork only while it is idle. So every link closes first, and each side opens its own."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.everyone: WeakSet[Links] = WeakSet()
        self.grpc_is_broken = False
        self.quiet_by = 0.0
        self._held: list[Links] = []
        around_fork(self._before, self._in_parent, self._in_child)

    def _before(self) -> None:
        self.lock.acquire()
        self._held = list(self.everyone)
        for links in self._held:
            links.lock.acquire()
            links.drop()
        # gRPC's threads outlive its last channel. A lock that one of them holds would stay shut in the child.
        while time.monotonic() < self.quiet_by and may_have_thread(_GRPC_THREADS):
            time.sleep(0.001)

    def _in_parent(self) -> None:
        while self._held:
            self._held.pop().lock.release()
        self.lock.release()

    def _in_child(self) -> None:
        self.grpc_is_broken |= any(links.calls for links in self._held)
        self._in_parent()


_FORKS = _Forks()
