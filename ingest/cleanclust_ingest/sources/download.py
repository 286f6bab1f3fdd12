"""Fetching one file from a public source: timeouts, bounded retries, progress, and only whole replies."""

import re
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from pathlib import Path
from types import TracebackType
from typing import Self

import requests

from cleanclust.errors import DownloadFailed, InvalidInput, LimitExceeded
from cleanclust.version import __version__
from cleanclust_ingest.sources.settings import SourceSettings
from cleanclust_ingest.tabular.files import InputFile

Progress = Callable[[str, float, float], None]
Request = Callable[[dict[str, str]], requests.Response]

# GO's server refuses the agents of plain HTTP libraries.
_HEADERS = {
    "User-Agent": f"Mozilla/5.0 (compatible; cleanclust/{__version__})",
    "Accept-Encoding": "identity",
}
_GZIP = b"\x1f\x8b"
_POLL_SECONDS = 0.1
_LONGEST_WAIT_SECONDS = 120
_CHUNK_BYTES = 1 << 16
_MARKUP = re.compile(rb"(\xef\xbb\xbf)?\s*[<{]")  # no file of any source starts like HTML, XML or JSON


class _Fault(Exception):
    """One attempt failed. A `lasting` fault is not worth another; `wait` is what the source asked for."""

    def __init__(self, cause: str, *, lasting: bool = False, wait: float = 0) -> None:
        super().__init__(cause)
        self.lasting, self.wait = lasting, wait


@dataclass
class _Partial:
    """A file on its way, from one attempt to the next. `version` is the source's ETag or date for it."""

    path: Path
    received: int = 0
    expected: int = 0
    version: str = ""
    first: bytes = b""
    resumed: bool = False

    def range_headers(self) -> dict[str, str]:
        """Ask for the rest only where the halves of two versions cannot be joined unseen. gzip has a CRC."""
        if not (0 < self.received < self.expected and (self.version or self.first.startswith(_GZIP))):
            return {}
        return {"Range": f"bytes={self.received}-"} | ({"If-Range": self.version} if self.version else {})


class Downloader:
    """Downloads into a folder of its own under `scratch`, which is deleted when the `with` block ends.

    `progress(stage, done, total)` is called ten times a second, also while a source is silent, and may raise
    to stop. `max_bytes` bounds the unpacked size. A reader's complaint about a downloaded file leaves the
    block as `DownloadFailed`, because the user cannot mend that file.
    """

    def __init__(self, settings: SourceSettings, scratch: Path, progress: Progress, max_bytes: int) -> None:
        self.settings = settings
        self._progress, self._max_bytes = progress, max_bytes
        self._temporary = tempfile.TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True)
        self.folder = Path(self._temporary.name)
        self._names: list[str] = []
        self._got: dict[str, InputFile] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        self._temporary.cleanup()
        if isinstance(error, InvalidInput) and str(error).startswith(tuple(self._names)):
            raise DownloadFailed(
                f"The download is not usable, and nothing was changed. Try again later. {error}"
            ) from None

    def get(self, source: str, base_url: str, path: str) -> InputFile:
        """The file at `path` under the base address of `source`. It is fetched only once."""
        url = f"{base_url.rstrip('/')}/{path}"
        if url not in self._got:
            self._got[url] = self.fetch(
                f"{source}'s {path.rpartition('/')[2]}",
                lambda headers: requests.get(
                    url, stream=True, timeout=self.settings.timeout_seconds, headers=_HEADERS | headers
                ),
            )
        return self._got[url]

    def fetch(self, name: str, request: Request) -> InputFile:
        """The body of the reply that `request` gets. Messages show `name`: an address may hold a password."""
        partial = _Partial(self.folder / str(len(self._names)))
        self._names.append(name)
        attempt = 1
        while True:
            before = partial.received
            try:
                self._attempt(name, request, partial)
            except _Fault as fault:
                if partial.resumed and partial.received > before:
                    attempt = 1  # A long download may break many times, so long as it gets further.
                if fault.lasting or attempt > self.settings.retries or fault.wait > _LONGEST_WAIT_SECONDS:
                    tries = f" ({attempt} attempts)" if attempt > 1 else ""
                    raise DownloadFailed(
                        f"Could not download {name}: {fault}{tries}. Nothing was changed. Try again later, "
                        "give the file yourself, or check the address in the server's [sources] settings."
                    ) from None
                backoff = min(self.settings.retry_wait_seconds * 2 ** (attempt - 1), _LONGEST_WAIT_SECONDS)
                self._pause(f"Waiting to retry {name}", max(backoff, fault.wait))
                attempt += 1
            else:
                return InputFile(
                    partial.path, name, self._max_bytes, lambda: self._progress(f"Reading {name}", 0, 0)
                )

    def _attempt(self, name: str, request: Request, partial: _Partial) -> None:
        # A blocked socket cannot be interrupted, so another thread waits on it while this one reports.
        transfer = _Transfer(name, request, partial, self.settings)
        transfer.start()
        try:
            while True:
                self._progress(f"Downloading {name}", partial.received, partial.expected)
                if transfer.outcome.done():
                    return transfer.outcome.result()
                wait([transfer.outcome], _POLL_SECONDS)
        finally:
            transfer.abandoned = True

    def _pause(self, stage: str, seconds: float) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self._progress(stage, 0, 0)
            time.sleep(min(left, _POLL_SECONDS))


class _Transfer(threading.Thread):
    """One attempt, which adds to `partial` or starts it again."""

    def __init__(self, name: str, request: Request, partial: _Partial, settings: SourceSettings) -> None:
        super().__init__(name=name, daemon=True)
        self._request, self._partial, self._settings = request, partial, settings
        self.outcome: Future[None] = Future()
        self.abandoned = False

    def run(self) -> None:
        try:
            with self._request(self._partial.range_headers()) as reply:
                self._accept(reply)
                self._save(reply)
        except requests.RequestException as error:
            self.outcome.set_exception(_Fault(self._cause(error)))
        except Exception as error:
            self.outcome.set_exception(error)
        else:
            self.outcome.set_result(None)

    def _accept(self, reply: requests.Response) -> None:
        partial, headers = self._partial, reply.headers
        if partial.range_headers() and reply.status_code in (206, 416):
            rest = f"bytes {partial.received}-{partial.expected - 1}/{partial.expected}"
            partial.resumed = reply.status_code == 206 and headers.get("Content-Range") == rest
            if partial.resumed:
                return
            partial.received = 0
            raise _Fault("the file changed during the download")
        _check_status(reply)
        partial.received, partial.first, partial.resumed = 0, b"", False
        # The stated length of an encoded reply is not the file's.
        partial.expected = 0 if "Content-Encoding" in headers else _whole_number(reply, "Content-Length")
        tag = headers.get("ETag", "W/")
        partial.version = headers.get("Last-Modified", "") if tag.startswith("W/") else tag

    def _save(self, reply: requests.Response) -> None:
        partial, last = self._partial, b""
        with partial.path.open("ab" if partial.resumed else "wb") as target:
            for last in reply.iter_content(_CHUNK_BYTES):
                if self.abandoned:
                    return
                partial.first = partial.first or last
                partial.received += len(last)
                if max(partial.received, partial.expected) > (limit := self._settings.max_download_bytes):
                    raise LimitExceeded(
                        f"{self.name} is over the limit of {limit:,} bytes. "
                        "Raise max_download_bytes in the server's [sources] settings."
                    )
                target.write(last)
        if not partial.first.strip():
            raise _Fault("the reply was empty")
        if _MARKUP.match(partial.first):
            raise _Fault("the reply was an error page, not the file")
        # With no stated length, a cut looks like the end. gzip tells by itself; text must end a line.
        framed = (
            "Content-Length" in reply.headers
            or "chunked" in reply.headers.get("Transfer-Encoding", "").lower()
        )
        if partial.received < partial.expected or not (
            framed or partial.first.startswith(_GZIP) or last.endswith(b"\n")
        ):
            raise _Fault("the reply was cut off")

    def _cause(self, error: requests.RequestException) -> str:
        # requests reports a silence in mid-reply as a ConnectionError.
        if isinstance(error, requests.Timeout) or "timed out" in str(error):
            return f"the source was silent for {self._settings.timeout_seconds:g} seconds"
        if isinstance(error, requests.exceptions.ChunkedEncodingError):
            return "the reply was cut off"
        if isinstance(error, requests.exceptions.SSLError):
            return "the TLS connection failed, or its certificate is not trusted"
        return "the connection failed, stalled or was cut off"


def _check_status(reply: requests.Response) -> None:
    if (status := reply.status_code) != requests.codes.ok:
        passing = status in (requests.codes.timeout, requests.codes.too_many) or status >= 500
        raise _Fault(
            f"the source answered HTTP {status} {reply.reason[:80]}".strip(),
            lasting=not passing,
            wait=_whole_number(reply, "Retry-After"),
        )


def _whole_number(reply: requests.Response, header: str) -> int:
    value = reply.headers.get(header, "")
    return int(value) if value.isdecimal() else 0
