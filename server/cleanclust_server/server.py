"""Puts a server together, runs it, and takes it down in order."""

import getpass
import os
import signal
import socket
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
from grpc_health.v1 import health, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from cleanclust.contract import all_services, is_loopback
from cleanclust.errors import InvalidInput, Unavailable
from cleanclust.store_files import ServerCard, beside, file_identity
from cleanclust.system import keep_freed_memory, machine_name, once_unused

from .calls.call import Service
from .calls.presence import Presence
from .jobs.executors import Pool
from .jobs.job_work import Resources
from .jobs.memory import MemoryBudget
from .jobs.queue import JobQueue
from .jobs.uploads import Uploads
from .logs import log
from .rpc.access import Access
from .rpc.routing import handlers
from .settings import Settings
from .store.database import now
from .store.store import Store
from .store.tokens import Token, hash_secret, new_secret

# Each attached client and each wait for a job holds a thread. They are made as they are needed.
MOST_CALLS = 1024
_OPTIONS = [
    ("grpc.so_reuseport", 0),
    ("grpc.max_receive_message_length", 64 << 20),
    ("grpc.http2.min_ping_interval_without_data_ms", 20_000),
]


class Server:
    """A `transient` server is one that a client started: it listens on loopback only, and exits unneeded."""

    def __init__(self, settings: Settings, transient: bool) -> None:
        keep_freed_memory()
        self._settings = settings
        credentials = None if transient else _credentials(settings)
        cluster = _cluster(settings)
        self.store = store = Store(settings.store, settings.cache_bytes)
        uploads = Uploads(store.database, settings.limits)
        resources = Resources(store, settings, uploads, MemoryBudget(settings.limits.memory_bytes), cluster)
        self._queue = JobQueue(resources)
        self._presence = Presence(transient, has_jobs=lambda: any(self._queue.counts()))

        secret = new_secret()
        access = Access(store.tokens, Token(_owner_name(), "admin", hash_secret(secret)))
        self._grpc = grpc.server(
            ThreadPoolExecutor(MOST_CALLS, thread_name_prefix="call"),
            handlers(Service(resources, self._queue, self._presence, now()), access),
            interceptors=[access],
            options=_OPTIONS,
            maximum_concurrent_rpcs=MOST_CALLS,
        )
        self._health = health.HealthServicer()
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._grpc)
        names = [service.full_name for service in all_services()]
        reflection.enable_server_reflection(
            [*names, health.SERVICE_NAME, reflection.SERVICE_NAME], self._grpc
        )

        self.address = "" if transient else self._listen(credentials)
        port = self._grpc.add_insecure_port("127.0.0.1:0")
        self.card = ServerCard(
            socket.gethostname(),
            os.getpid(),
            port,
            secret,
            self.address,
            self._lock_identity(),
            machine_name(),
        )

    def run(self, ready: Callable[[], None]) -> None:
        """Serve until a signal comes, the store is taken away, or a transient server is no longer needed."""
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: self._presence.interrupt())
        self._grpc.start()
        self.card.write(self._settings.store)
        self._queue.start()
        log("serving", address=self.address or "loopback")
        ready()
        self._presence.wait_until_stopping(self.store.database.in_place)
        if self._lock_identity() != self.card.lock:
            # What lies at the old path now may be another server's, and closing would delete its log.
            raise Unavailable("The store's folder was moved or deleted while the server ran.")

        log("stopping")
        self._health.enter_graceful_shutdown()
        self._queue.drain(self._settings.drain_seconds if self.store.database.in_place() else 0)
        self._grpc.stop(grace=2).wait()
        self.store.close()
        once_unused(lambda: beside(self._settings.store, "server").unlink(missing_ok=True))

    def _lock_identity(self) -> str:
        return file_identity(beside(self._settings.store, "lock"))

    def _listen(self, credentials: grpc.ServerCredentials | None) -> str:
        host = self._settings.host
        bracketed = f"[{host}]" if ":" in host else host
        target = f"{bracketed}:{self._settings.port}"
        try:
            port = (
                self._grpc.add_secure_port(target, credentials)
                if credentials
                else self._grpc.add_insecure_port(target)
            )
        except RuntimeError as error:
            raise Unavailable(
                f"Cannot listen on {target}: the port is taken, or the host is not this one."
            ) from error
        reachable = socket.gethostname() if host in ("0.0.0.0", "::") else bracketed
        return f"{'grpcs' if credentials else 'grpc'}://{reachable}:{port}"


def _credentials(settings: Settings) -> grpc.ServerCredentials | None:
    certificate, key = settings.tls_certificate, settings.tls_key
    if certificate and key:
        return grpc.ssl_server_credentials([_read_pair(key, certificate)])
    if certificate or key:
        raise InvalidInput("TLS needs both --tls-certificate and --tls-key.")
    if not is_loopback(settings.host):
        raise InvalidInput(
            f"Listening on {settings.host} needs TLS, or tokens would cross the network unencrypted. "
            "Give --tls-certificate and --tls-key; `cleanclust certificate HOSTNAME` makes them."
        )
    return None


def _read_pair(key: Path, certificate: Path) -> tuple[bytes, bytes]:
    import ssl

    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password=lambda: "")
        return key.read_bytes(), certificate.read_bytes()
    except OSError as error:
        raise InvalidInput(
            f"{certificate.name} and {key.name} should be a readable PEM certificate and its key, "
            "with no password."
        ) from error


def _cluster(settings: Settings) -> Callable[[], Pool] | None:
    if not settings.scheduler:
        return None
    try:
        from .jobs.dask_pool import Cluster
    except ModuleNotFoundError as error:
        raise InvalidInput("A scheduler needs Dask: install cleanclust with its `dask` extra.") from error
    return Cluster(settings.scheduler).pool


def _owner_name() -> str:
    """No named token can have this name, since names have no `@`."""
    try:
        return f"{getpass.getuser()}@host"
    except (KeyError, OSError):  # A container's user may have no name.
        return "owner@host"
