"""Who is signed in. A cookie holds only a visit's id: tokens stay in this process's memory."""

import secrets
import shutil
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self, TypeVar

from werkzeug.datastructures import MultiDict

from ..connection import Connection
from ..errors import Unauthenticated
from .uploads import KeptFiles

T = TypeVar("T")
IDLE_SECONDS = 12 * 3600
_MOST_OF_ONE_TOKEN = 20
_SWEEP_SECONDS = 60


class _Impatient(Connection):
    """A page that says that the server is away is better than a long wait for it."""

    def retrying(self, action: Callable[[], T], patience: float | None = None) -> T:
        return super().retrying(action, 0.3 if patience is None else patience)


@dataclass(eq=False)
class Visit:
    """One browser's session. `sent` has the form behind each of its jobs, to show again if the job fails."""

    id: str
    token: str | None = field(repr=False)
    connection: Connection
    files: KeptFiles
    sent: dict[str, MultiDict[str, str]] = field(default_factory=dict)
    seen: float = field(default_factory=time.monotonic)


class Visits:
    """The visits to one store or server. They end when they are idle, and when the `with` block does.

    `public` is what a user's own program would connect to, in place of `target`. Uploads wait in `folder`.
    """

    def __init__(self, target: str, public: str, folder: Path) -> None:
        self.target, self.public = target, public
        self._visits: dict[str, Visit] = {}
        self._invitations: set[str] = set()
        self._folder = folder
        shutil.rmtree(folder, ignore_errors=True)  # A portal that was killed may have left uploads.
        folder.mkdir(mode=0o700)
        self._closed = threading.Event()
        threading.Thread(target=self._sweep, daemon=True).start()

    def invite(self) -> str:
        """A key that signs in once, as whoever started this process."""
        self._invitations.add(key := secrets.token_urlsafe(24))
        return key

    def accept(self, key: str) -> Visit:
        try:
            self._invitations.remove(key)
        except KeyError:
            raise Unauthenticated(
                "That link works only once. Start `cleanclust web` again for a new one, or give a token."
            ) from None
        return self._begin(None)

    def sign_in(self, token: str) -> Visit:
        # With no token, a connection would act as the owner of this process.
        if not (token := token.strip()):
            raise Unauthenticated("Paste your token. An admin of your lab can make you one.")
        visit = self._begin(token)
        for oldest in [one for one in self._all() if one.token == token][:-_MOST_OF_ONE_TOKEN]:
            self.end(oldest)
        return visit

    def find(self, id: str) -> Visit | None:
        if visit := self._visits.get(id):
            visit.seen = time.monotonic()
        return visit

    def end(self, visit: Visit) -> None:
        if self._visits.pop(visit.id, None):
            visit.connection.close()
            shutil.rmtree(visit.files.folder, ignore_errors=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        for visit in self._all():
            self.end(visit)
        shutil.rmtree(self._folder, ignore_errors=True)

    def _begin(self, token: str | None) -> Visit:
        connection, id = _Impatient(self.target, token), secrets.token_hex(24)
        files = KeptFiles(self._folder / secrets.token_hex(8))
        self._visits[id] = visit = Visit(id, token, connection, files)
        return visit

    def _all(self) -> list[Visit]:
        return list(self._visits.values())

    def _sweep(self) -> None:
        while not self._closed.wait(_SWEEP_SECONDS):
            for visit in self._all():
                visit.files.drop_old()
                if time.monotonic() > visit.seen + IDLE_SECONDS:
                    self.end(visit)
