"""The two ways to a server: by its address, or through the store file that it holds."""

import os
import re
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import grpc

from .contract import is_loopback
from .errors import InvalidInput, NotFound, Unauthenticated, Unavailable
from .store_files import ServerCard, beside, file_identity, unwritable
from .v1 import admin_pb2, admin_pb2_grpc

_CHANNEL_OPTIONS = [
    ("grpc.enable_http_proxy", 0),
    ("grpc.use_local_subchannel_pool", 1),
    # gRPC's own retry can lose a call that meets a stopping server, for good. `Connection` retries.
    ("grpc.enable_retries", 0),
    ("grpc.max_receive_message_length", 64 << 20),
    # Notices a server whose machine went away while we wait for a job.
    ("grpc.keepalive_time_ms", 60_000),
    ("grpc.http2.max_pings_without_data", 0),
]
ATTACH_SECONDS = 30
START_SECONDS = 120
RESTART_SECONDS = 10


def bearer(token: str) -> tuple[tuple[str, str]]:
    token = token.strip()
    if not (token.isascii() and token.isprintable()):
        raise Unauthenticated("The token has characters that no token has. Copy it again.")
    return (("authorization", f"Bearer {token}"),)


class Link:
    """An open channel, with the header that each call carries and a count of the calls under way."""

    def __init__(self, channel: grpc.Channel, token: str) -> None:
        self.channel = channel
        self.metadata = bearer(token)
        self.methods: dict[type, Any] = {}
        self.users = 0

    def close(self) -> None:
        self.channel.close()


class RemoteEndpoint:
    def __init__(self, address: str, certificate: str | os.PathLike[str] | None) -> None:
        try:
            url = urlsplit(address)
            port = url.port or 50051
        except ValueError as error:
            raise InvalidInput("The address should look like grpcs://host:50051.") from error
        if url.scheme not in ("grpc", "grpcs") or not url.hostname or url.username:
            raise InvalidInput("The address should look like grpcs://host:50051, or grpc://localhost:50051.")
        if url.scheme == "grpc" and not is_loopback(url.hostname):
            raise InvalidInput(
                "grpc:// would send the token unencrypted, so it is for loopback only. Use grpcs://."
            )
        self._target = f"[{url.hostname}]:{port}" if ":" in url.hostname else f"{url.hostname}:{port}"
        self.name = f"{url.scheme}://{self._target}"
        self._secure, self._trusted = url.scheme == "grpcs", None
        if self._secure and (certificate := certificate or os.environ.get("CLEANCLUST_CERTIFICATE")):
            try:
                self._trusted = Path(certificate).read_bytes()
            except OSError as error:
                raise InvalidInput(
                    f"The certificate {certificate} cannot be read: {error.strerror}."
                ) from error

    def open(self, token: str | None, may_be_new: bool) -> Link:
        if not (token := token or os.environ.get("CLEANCLUST_TOKEN")):
            raise Unauthenticated("A server needs a token: pass token=, or set CLEANCLUST_TOKEN.")
        if self._secure:
            credentials = grpc.ssl_channel_credentials(self._trusted)
            return Link(grpc.secure_channel(self._target, credentials, _CHANNEL_OPTIONS), token)
        return Link(grpc.insecure_channel(self._target, _CHANNEL_OPTIONS), token)


class _Attachment(Link):
    """A link that keeps a client-started server alive. Raises RpcError where the card is stale."""

    def __init__(self, store: Path, card: ServerCard, token: str | None) -> None:
        super().__init__(
            grpc.insecure_channel(f"127.0.0.1:{card.port}", _CHANNEL_OPTIONS), token or card.token
        )
        self._store, self._card, self._leave = store, card, threading.Event()
        stub = admin_pb2_grpc.AdminServiceStub(self.channel)
        silence = iter(lambda: self._leave.wait(), True)
        self._replies = stub.Attach((admin_pb2.AttachRequest() for _ in silence), metadata=bearer(card.token))
        impatience = threading.Timer(ATTACH_SECONDS, self._replies.cancel)  # The server may be suspended.
        impatience.start()
        try:
            next(self._replies)
        except BaseException:
            self._leave.set()
            self.channel.close()
            raise
        finally:
            impatience.cancel()

    def close(self) -> None:
        """The last client waits until the store is closed, so that the file can be copied or moved."""
        if self._leave.is_set():
            return
        self._leave.set()
        try:
            stopping = any(reply.stopping for reply in self._replies)
        except grpc.RpcError:
            stopping = False
        super().close()
        deadline = time.monotonic() + 30
        while stopping and ServerCard.read(self._store) == self._card and time.monotonic() < deadline:
            time.sleep(0.001)


class LocalEndpoint:
    def __init__(self, store: str | os.PathLike[str]) -> None:
        self.name = os.fspath(store)
        self._store = Path(store).expanduser().resolve()
        self._was_served = False
        if re.fullmatch(r"[\w.-]+:\d+", self.name):
            raise InvalidInput(
                f"A server's address starts with grpcs:// (grpc:// without TLS): grpcs://{self.name}"
            )
        if self._store.is_dir() or not self._store.parent.is_dir():
            raise InvalidInput(f"The store {self.name!r} should be a file in a folder that exists.")

    def open(self, token: str | None, may_be_new: bool) -> Link:
        if not (may_be_new or self._store.exists()):
            raise NotFound(f"The store {self.name!r} was moved or deleted. Connect to it where it is now.")
        try:
            # A server that an operator runs is likely being restarted: do not take its store at once.
            deadline = time.monotonic() + RESTART_SECONDS * self._was_served
            while not (link := self._attach(token)) and time.monotonic() < deadline:
                time.sleep(0.1)
            return link or self._start(token)
        except OSError as error:
            raise unwritable(self._store, error) from error

    def _attach(self, token: str | None) -> Link | None:
        if not (card := ServerCard.read(self._store)):
            return None
        if not card.is_here:
            remedy = (
                f"Connect to {card.address}"
                if card.address
                else "Run `cleanclust serve` there and connect to it"
            )
            raise Unavailable(
                f"The store is held by a server on {card.host}. {remedy}. "
                f"If that server is gone, delete {self._store.name}.server."
            )
        if card.lock != file_identity(beside(self._store, "lock")):
            return None
        try:
            link = _Attachment(self._store, card, token)
        except grpc.RpcError:
            return None
        self._was_served = bool(card.address)
        return link

    def _start(self, token: str | None) -> Link:
        # Not needed to reach a running server.
        from filelock import FileLock, Timeout

        from .launch import start_server

        # Held by the one client that is starting a server, so that twenty clients start one and not twenty.
        starting = FileLock(beside(self._store, "start"), mode=0o600)
        deadline = time.monotonic() + START_SECONDS
        while time.monotonic() < deadline:
            with suppress(Timeout), starting.acquire(blocking=False):
                if link := self._attach(token) or (start_server(self._store) and self._attach(token)):
                    return link
            # Those who wait attach as soon as the server is there, before its first client can leave.
            time.sleep(0.02)
            if link := self._attach(token):
                return link
        raise Unavailable(
            f"Another process holds {self.name!r} and does not answer. Stop it, then try again."
        )
