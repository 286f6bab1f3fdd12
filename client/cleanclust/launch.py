"""Starts the server as a process of its own. The client never imports it."""

import importlib.util
import json
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from .errors import Error, Unavailable, from_status
from .store_files import STORE_HELD, beside, open_private
from .system import detached

_LOG_BYTES = 10 << 20
_EARLY: "dict[Path, subprocess.Popen[bytes]]" = {}


def server_command(*arguments: str) -> list[str]:
    if not importlib.util.find_spec("cleanclust_server"):
        raise Unavailable(
            "Only the light client is installed, and this needs the server. "
            "Connect to a server's address, or install the whole of cleanclust."
        )
    # -P keeps modules in the user's folder from shadowing ours.
    return [sys.executable, "-P", "-X", "utf8", "-m", "cleanclust_server", *arguments]


def start_early(target: str) -> None:
    """Let a server load that `start_server` may soon need. If it does not, the server ends with us."""
    with suppress(OSError, RuntimeError, Error):  # Connecting meets the same, and reports it.
        store = Path(target).expanduser().resolve()
        if store.is_file() and not beside(store, "server").exists():
            _EARLY[store] = _spawn(store)


def start_server(store: Path) -> bool:
    """Returns once the server listens, or False where another has the store."""
    process = _EARLY.pop(store, None) or _spawn(store)
    assert process.stdin and process.stdout
    with suppress(OSError), process.stdin:  # It may have died, which its reply shows.
        process.stdin.write(b"go\n")
    importlib.import_module("cleanclust.lab")  # It loads here, with pandas, while the server starts there.
    with process.stdout:
        reply = json.loads(process.stdout.readline() or "{}")
    if reply.get("ready"):
        threading.Thread(target=process.wait, daemon=True).start()
        return True
    if process.wait() == STORE_HELD:
        return False
    if "status" in reply:
        raise from_status(reply["status"], reply["message"])
    raise Unavailable(f"The server did not start. Its log is {store.name}.log, beside the store.")


def _spawn(store: Path) -> "subprocess.Popen[bytes]":
    """A server that leaves the store alone until it reads a line."""
    command = server_command("local", json.dumps({"store": str(store)}))
    log = beside(store, "log")
    mode = "wb" if log.exists() and log.stat().st_size > _LOG_BYTES else "ab"
    with open(log, mode, opener=open_private) as errors:
        # Detached, so that Ctrl-C in one client does not reach the others' server.
        return subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors, **detached()
        )
