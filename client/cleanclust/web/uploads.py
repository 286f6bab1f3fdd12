"""Files from the browser. They stream to a private folder, and wait there while their form is corrected."""

import secrets
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import IO

KEPT_SECONDS = 3600


@dataclass(frozen=True)
class KeptFile:
    """The browser knows it by its `key`. Its `name` is the user's, and never part of a path."""

    key: str
    name: str
    path: Path


class KeptFiles:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._files: dict[str, KeptFile] = {}

    def receive(self, name: str) -> IO[bytes]:
        """A new file to write to. Its key is the last part of its `name`."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        key = secrets.token_hex(12)
        stream = (self.folder / key).open("wb+")
        self._files[key] = KeptFile(key, PureWindowsPath(name).name, self.folder / key)
        return stream

    def among(self, keys: Iterable[str]) -> list[KeptFile]:
        return [file for key in keys if (file := self._files.get(key))]

    def drop(self, keys: Iterable[str]) -> None:
        for file in self.among(keys):
            with suppress(OSError):  # Windows refuses while it is open. It then goes when it is old.
                file.path.unlink(missing_ok=True)
                self._files.pop(file.key, None)

    def drop_old(self) -> None:
        for file in list(self._files.values()):
            with suppress(FileNotFoundError):
                if time.time() > file.path.stat().st_mtime + KEPT_SECONDS:
                    self.drop([file.key])
