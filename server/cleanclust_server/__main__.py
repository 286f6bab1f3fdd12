"""The server's process. Clients start it as `python -m cleanclust_server ACTION JSON`."""

import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from typing import Any

from filelock import FileLock, Timeout

from cleanclust.errors import InvalidInput, NotApplicable
from cleanclust.store_files import STORE_HELD, beside, unwritable
from cleanclust.system import start_quickly

from .logs import public_error, start_logging
from .settings import Settings, load_settings


class _StoreHeld(NotApplicable):
    pass


def main(action: str, values: dict[str, Any]) -> int:
    os.umask(0o077)
    start_quickly()
    # Keeps look-ups quick while a job runs Python code.
    sys.setswitchinterval(0.0005)
    start_logging("info")
    try:
        _act(action, values)
    except Exception as failure:
        error = public_error(failure)
        if action == "local":
            _tell_client(status=error.status, message=str(error))
        else:
            print(f"Error: {error}", file=sys.stderr)
        return STORE_HELD if isinstance(error, _StoreHeld) else 1
    return 0


def _act(action: str, values: dict[str, Any]) -> None:
    if action == "certificate":
        from .certificate import write_certificate

        print(write_certificate(values["names"], values["folder"]), file=sys.stderr)
        return
    if action == "local" and not sys.stdin.readline():  # Started ahead of a need that did not come.
        return
    backup, config = values.pop("backup", None), values.pop("config", None)
    settings = load_settings(values, config)
    start_logging(settings.log_level, settings.store.parent)
    with _holding(settings):
        if backup:
            from .store.restore import restore

            print(f"Restored {restore(backup, settings.store):,} releases and results.", file=sys.stderr)
        else:
            _serve(settings, transient=action == "local")


def _holding(settings: Settings) -> Any:
    if not settings.store.parent.is_dir() or settings.store.is_dir():
        raise InvalidInput("store: should be a file in a folder that exists.")
    try:
        return FileLock(beside(settings.store, "lock"), mode=0o600).acquire(blocking=False)
    except Timeout:
        raise _StoreHeld(
            "Another server holds this store. Stop it first; "
            "one that a client started exits with its last client."
        ) from None
    except OSError as error:
        raise unwritable(settings.store, error) from error


def _serve(settings: Settings, transient: bool) -> None:
    from .portal import Portal
    from .server import Server

    # Nearly every job needs numba, which loads while this thread waits for DuckDB.
    loader = ThreadPoolExecutor(1)
    kernel = loader.submit(import_module, "cleanclust_server.analysis.kernel")
    server = Server(settings, transient)
    if not kernel.exception():  # Waits, since two threads that import numba at once may fail.
        loader.submit(kernel.result().start_runtime)
    portal = None if transient or settings.web_port is None else Portal(settings, server.card)

    def ready() -> None:
        if transient:
            _tell_client(ready=True)
            return
        if not server.store.tokens.all():
            print(f"Admin token, shown only this once: {server.store.tokens.create('admin', 'admin')}")
        if portal:
            print(f"The portal is at {portal.address}")
        print(f"Serving at {server.address}", flush=True)

    try:
        server.run(ready)
    finally:
        if portal:
            portal.stop()


def _tell_client(**reply: object) -> None:
    with suppress(BrokenPipeError):  # That client may be gone, and others waiting.
        os.write(sys.stdout.fileno(), json.dumps(reply).encode() + b"\n")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())


if __name__ == "__main__":
    status = main(sys.argv[1], json.loads(sys.argv[2]))
    sys.stdout.flush()
    # The store is closed. A kernel that is still compiling, or a stalled download, must not hold us up.
    os._exit(status)
