"""The file beside a store through which clients on its host find the server that holds it."""

import errno
import json
import os
import socket
from dataclasses import asdict, dataclass
from pathlib import Path

from .errors import Error, LimitExceeded, NotApplicable, PermissionDenied, Unavailable
from .system import machine_name, once_unused

DEFAULT_STORE = "cleanclust.duckdb"
# The exit status of a server that found the store held by another.
STORE_HELD = 75


def beside(store: Path, suffix: str) -> Path:
    return store.with_name(f"{store.name}.{suffix}")


def file_identity(path: Path) -> str:
    """Differs for a copy, and for a new file under an old name. Empty where there is no file."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return ""
    return f"{status.st_dev}:{status.st_ino}"


def open_private(path: str | Path, flags: int) -> int:
    """An `opener` for files that only their owner may read."""
    return os.open(path, flags, 0o600)


def unwritable(store: Path, error: OSError) -> Error:
    """Why the lock and the other files beside a store cannot be made, with the remedy."""
    copy = f"To read it, copy {store.name}, and {store.name}.wal if there is one, to a folder of your own."
    if error.errno == errno.EROFS:
        return NotApplicable(f"The store {store.name} is on a read-only disk. {copy}")
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return LimitExceeded(f"The disk of the store {store.name} is full. Free some space there. {copy}")
    if isinstance(error, PermissionError):
        return PermissionDenied(
            f"The store {store.name} is private to another user, or its folder cannot be written. "
            f"To share a store, run `cleanclust serve` and connect to its address with a token. {copy}"
        )
    return Unavailable(f"The store {store.name} cannot be opened: {error.strerror}.")


@dataclass(frozen=True)
class ServerCard:
    """`port` is on loopback. `address` is where others connect, empty where a client started it.

    `lock` is the identity of the server's lock file, which a card in a copied folder does not match.
    `machine` stays the same where `host` changes.
    """

    host: str
    pid: int
    port: int
    token: str
    address: str
    lock: str
    machine: str = ""

    @classmethod
    def read(cls, store: Path) -> "ServerCard | None":
        try:
            return cls(**json.loads(beside(store, "server").read_text(encoding="utf-8")))
        except (FileNotFoundError, ValueError, TypeError):
            return None

    def write(self, store: Path) -> None:
        draft = beside(store, "server.new")
        draft.unlink(missing_ok=True)
        with open(draft, "x", encoding="utf-8", opener=open_private) as file:
            json.dump(asdict(self), file)
        once_unused(lambda: draft.replace(beside(store, "server")))

    @property
    def is_here(self) -> bool:
        return self.host == socket.gethostname() or self.machine == machine_name()
