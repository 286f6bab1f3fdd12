"""Calls to the server: the token, errors as ours, and reconnection. Loads neither NumPy nor pandas."""

import atexit
import importlib
import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from multiprocessing.reduction import ForkingPickler
from typing import TYPE_CHECKING, Any, Self, TypeVar

import grpc
from google.protobuf.message import Message

from . import v1
from .contract import file_stem, method_of
from .endpoints import Link, LocalEndpoint, RemoteEndpoint
from .errors import Error, InvalidInput, Unavailable, from_status
from .links import Links
from .store_files import DEFAULT_STORE
from .v1 import admin_pb2

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")
PATIENCE_SECONDS = 15


class Connection:
    """Sends any request message to the RPC that takes it. Safe to share among threads.

    Once closed it still reads, by reconnecting for each call, so results outlive their `with` block.
    In another process, forked or unpickled, it connects again by itself.
    """

    def __init__(
        self,
        target: str | os.PathLike[str] | None = None,
        token: str | None = None,
        certificate: str | os.PathLike[str] | None = None,
    ) -> None:
        target = target or os.environ.get("CLEANCLUST_STORE") or DEFAULT_STORE
        remote = isinstance(target, str) and "://" in target
        self._begin(RemoteEndpoint(str(target), certificate) if remote else LocalEndpoint(target), token)
        try:
            if remote or token:
                self.retrying(lambda: self._once(admin_pb2.GetStatusRequest(), timeout=20), patience=0)
            else:
                with self._linked():
                    pass
        except Error:
            self.close()
            raise

    def _begin(self, endpoint: RemoteEndpoint | LocalEndpoint, token: str | None) -> None:
        self._links = Links(endpoint, token)
        self.name = endpoint.name
        atexit.register(self.close)

    def __getstate__(self) -> dict[str, Any]:
        """A pickle may end up in a file, so it holds no token."""
        return {"endpoint": self._links.endpoint, "token": None, "closed": self.closed}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._begin(state["endpoint"], state["token"])
        if state["closed"]:
            self.close()

    @property
    def closed(self) -> bool:
        return not self._links.kept

    def call(self, request: Message) -> Any:
        """One reply."""
        return self.retrying(lambda: self._once(request))

    def stream(self, request: Message, timeout: float | None = None) -> Iterator[Any]:
        """A stream of replies. It is not retried: wrap its whole use in `retrying`."""
        return self.exchange(type(request), request, timeout)

    def exchange(
        self, kind: type[Message], requests: Message | Iterable[Message], timeout: float | None = None
    ) -> Iterator[Any]:
        """The reply or replies to a request, or to a stream of requests of one `kind`."""
        failures: list[Exception] = []

        def watched(messages: Iterable[Message]) -> Iterator[Message]:
            # gRPC would log an error here and report only that the call was cancelled.
            try:
                yield from messages
            except Exception as error:
                failures.append(error)
                while not pending:
                    time.sleep(0.001)
                pending[0].cancel()

        pending: list[Any] = []
        with self._linked() as link:
            method = self._method(link, kind)
            outgoing = requests if isinstance(requests, Message) else watched(requests)
            one_reply = hasattr(method, "future")
            pending.append(
                (method.future if one_reply else method)(outgoing, metadata=link.metadata, timeout=timeout)
            )
            try:
                yield from [pending[0].result()] if one_reply else pending[0]
            except (grpc.RpcError, grpc.FutureCancelledError):
                if failures:
                    raise failures[0] from None
                raise
            finally:
                pending[0].cancel()

    def pages(self, request: Any) -> Iterator[Any]:
        """Every item of a paged listing, whose reply has its items in field 1."""
        while True:
            reply = self.call(request)
            yield from getattr(reply, reply.DESCRIPTOR.fields_by_number[1].name)
            if not reply.next_page_token:
                return
            request.page_token = reply.next_page_token

    def tables(self, request: Message) -> "dict[str, pd.DataFrame]":
        """The tables, by name, from an RPC whose streamed replies each have a `piece`."""
        from .wire import decode_tables

        return self.retrying(lambda: decode_tables(reply.piece for reply in self.stream(request)))

    def retrying(self, action: Callable[[], T], patience: float | None = None) -> T:
        """Do it again, on a new link, while the server is away for at most `patience` seconds."""
        deadline = None
        while True:
            try:
                return action()
            except Unavailable:
                deadline = deadline or time.monotonic() + (PATIENCE_SECONDS if patience is None else patience)
                if time.monotonic() >= deadline:
                    raise
                time.sleep(0.2)

    def require_open(self) -> None:
        if self.closed:
            raise InvalidInput("This connection is closed. Call cleanclust.connect again.")

    def close(self) -> None:
        atexit.unregister(self.close)
        self._links.kept = False
        self._links.drop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _once(self, request: Message, timeout: float | None = None) -> Any:
        with self._linked() as link:
            return self._method(link, type(request))(request, metadata=link.metadata, timeout=timeout)

    def _method(self, link: Link, kind: type[Message]) -> Any:
        if kind not in link.methods:
            method = method_of(kind)
            stubs = importlib.import_module(f"{v1.__name__}.{file_stem(method)}_pb2_grpc")
            stub = getattr(stubs, f"{method.containing_service.name}Stub")(link.channel)
            link.methods[kind] = getattr(stub, method.name)
        return link.methods[kind]

    @contextmanager
    def _linked(self) -> Iterator[Link]:
        with self._links.use() as link:
            try:
                yield link
            except grpc.RpcError as error:
                failure = self._translate(error)
                if isinstance(failure, Unavailable):
                    self._links.drop(link)
                raise failure from None

    def _translate(self, error: grpc.RpcError) -> Error:
        status, details = error.code().name, error.details() or ""
        for header in error.trailing_metadata() or ():
            if header.key == "cleanclust-reason":
                return from_status(status, details, str(header.value))
        if status == "UNIMPLEMENTED":
            return Error(f"{self.name} lacks this call. It may be older than this client: upgrade it.")
        if status in ("UNAVAILABLE", "CANCELLED", "INTERNAL", "UNKNOWN"):
            untrusted = "handshake" in details.lower() or "verif" in details.lower()
            remedy = (
                "Its certificate is not trusted for that name: set CLEANCLUST_CERTIFICATE or certificate=."
                if untrusted
                else "Check that it runs, and the address (grpcs:// with TLS, grpc:// without)."
            )
            return Unavailable(f"The server at {self.name} cannot be reached. {remedy}")
        return from_status(status, details)


def _for_a_worker(connection: Connection) -> tuple[Any, ...]:
    """What `multiprocessing` sends down a pipe to the user's own process may hold the token."""
    return object.__new__, (Connection,), connection.__getstate__() | {"token": connection._links.token}


ForkingPickler.register(Connection, _for_a_worker)
