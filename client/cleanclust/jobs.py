"""Jobs from the client's side: uploading their files, submitting them, and waiting."""

import os
import secrets
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Generic, TypedDict, TypeVar

import pandas as pd
from google.protobuf.message import Message

from .connection import Connection
from .contract import M, build, refuse_unknown
from .errors import Error, InvalidInput, NotFound, TimedOut, Unavailable, from_status
from .listings import state_name
from .results import wrap_release, wrap_result
from .v1 import common_pb2, job_pb2
from .wire import CHUNK_BYTES, encode_table

if TYPE_CHECKING:
    from tqdm import tqdm

T = TypeVar("T")
FileSource = str | os.PathLike[str]
RECONNECT_SECONDS = 600


class JobOptions(TypedDict, total=False):
    """The keywords that every call which runs a job takes.

    wait: False returns a `Job` at once. Default True.
    reuse: False computes again where a stored result has the same provenance.
    pin: releases to use in place of the newest, such as ["genes@1"].
    request_id: a text of yours; a second call with the same text gets the first one's job.
    """

    wait: bool
    reuse: bool
    pin: Sequence[str]
    request_id: str


class Job(Generic[T]):
    """A job on the server. It goes on when this client has gone; `lab.job(id)` finds it again."""

    def __init__(self, connection: Connection, message: job_pb2.Job) -> None:
        self._connection = connection
        self._message = message
        self.id: str = message.id
        self.kind: str = message.kind

    @property
    def state(self) -> str:
        """queued, running, done, failed or cancelled."""
        return state_name(self._refreshed().state)

    @property
    def progress(self) -> tuple[str, float, float]:
        """The stage, how much of it is done, and its length (0 where unknown)."""
        message = self._refreshed()
        return message.stage, message.done, message.total

    def done(self) -> bool:
        return self._refreshed().state >= job_pb2.JOB_STATE_DONE

    def cancel(self) -> None:
        """Stop it. `result` then raises `Cancelled`, unless the job had ended already."""
        self._connection.call(job_pb2.CancelJobRequest(id=self.id))

    def wait(self, timeout: float | None = None) -> None:
        """Return when it has ended in any way, reconnecting if the server restarts. Raises `TimedOut`."""
        deadline = None if timeout is None else time.monotonic() + timeout
        last_heard = time.monotonic()
        with _progress_bar() as bar:
            while self._message.state < job_pb2.JOB_STATE_DONE:
                left = None if deadline is None else max(0.01, deadline - time.monotonic())
                try:
                    for reply in self._connection.stream(job_pb2.WatchJobRequest(id=self.id), left):
                        self._message, last_heard = reply.job, time.monotonic()
                        _show(
                            bar,
                            reply.job.stage or state_name(reply.job.state),
                            reply.job.done,
                            reply.job.total,
                        )
                except (Unavailable, TimedOut) as error:
                    if isinstance(error, TimedOut) or (deadline is not None and time.monotonic() > deadline):
                        raise TimedOut(f"{self.id} has not ended after {timeout} s. It goes on.") from None
                    if time.monotonic() > last_heard + RECONNECT_SECONDS:
                        raise
                    _show(bar, "Reconnecting", 0, 0)
                    time.sleep(0.2)

    def result(self, timeout: float | None = None) -> T:
        """Wait, and return what the job made: a result, a release, or a list of releases."""
        self.wait(timeout)
        message = self._message
        if message.state != job_pb2.JOB_STATE_DONE:
            raise from_status(message.error_status, message.error_message, message.error_reason)
        made: list[Any] = [wrap_release(self._connection, release) for release in message.releases]
        if message.HasField("result"):
            made.append(wrap_result(self._connection, message.result))
        if not made:
            raise NotFound(f"What {self.id} made has been deleted.")
        return made[0] if len(made) == 1 else made  # type: ignore[return-value]

    def __repr__(self) -> str:
        return f"<Job {self.id}: {self.kind}, last seen {state_name(self._message.state)}>"

    def _refreshed(self) -> job_pb2.Job:
        if self._message.state < job_pb2.JOB_STATE_DONE:
            self._message = self._connection.call(job_pb2.GetJobRequest(id=self.id)).job
        return self._message


def job_request(connection: Connection, kind: type[M], options: JobOptions, fields: dict[str, Any]) -> M:
    """A job's request. Its `File` fields take paths and DataFrames, which this uploads."""
    connection.require_open()
    refuse_unknown(options, JobOptions.__annotations__)
    files = {
        name: value
        for name, value in fields.items()
        if value is not None
        and kind.DESCRIPTOR.fields_by_name[name].message_type is common_pb2.File.DESCRIPTOR
    }
    request_id = options.get("request_id") or secrets.token_hex(16)
    shared = build(
        common_pb2.JobOptions, reuse=options.get("reuse"), pin=options.get("pin"), request_id=request_id
    )
    request = build(kind, options=shared, **{name: fields[name] for name in fields.keys() - files.keys()})
    for name, value in files.items():
        sources = value if isinstance(value, list | tuple) else [value]
        uploads = [upload(connection, source, name) for source in sources]
        request.MergeFrom(build(kind, **{name: uploads if len(uploads) != 1 else uploads[0]}))
    return request


def submit(connection: Connection, request: Message, wait: bool) -> Any:
    """Queue a job, and return what it makes or, unless we `wait`, the job."""
    job: Job[Any] = Job(connection, connection.call(request).job)
    if not wait:
        return job
    try:
        return job.result()
    except KeyboardInterrupt:
        with suppress(Error):
            job.cancel()
        raise


def upload(connection: Connection, source: object, field: str) -> common_pb2.File:
    """Send a file by its path, or a DataFrame or Series as a table."""
    if isinstance(source, common_pb2.File):
        return source

    def send(pieces: Iterable[job_pb2.UploadRequest]) -> str:
        [reply] = connection.exchange(job_pb2.UploadRequest, pieces)
        return reply.id

    if isinstance(source, pd.DataFrame | pd.Series):
        frame = source.to_frame() if isinstance(source, pd.Series) else source
        if not frame.shape[1]:
            raise InvalidInput(f"{field}: the table has no columns.")
        if frame.columns.nlevels > 1:
            raise InvalidInput(f"{field}: the table has several levels of column names. Keep one level.")
        id = connection.retrying(
            lambda: send(
                job_pb2.UploadRequest(data=piece.data, is_table=True)
                for piece in encode_table(frame, with_levels=field == "clinical")
            )
        )
        return common_pb2.File(id=id, name=field)
    if not isinstance(source, str | os.PathLike):
        raise InvalidInput(
            f"{field}: should be a path or, for a table, a DataFrame; got a {type(source).__name__}."
        )
    path = Path(source).expanduser()

    def send_file() -> str:
        with path.open("rb") as file, _progress_bar() as bar:
            return send(_pieces(file, path, bar))

    try:
        # A pipe cannot be read twice, so a second try would upload only its rest.
        id = connection.retrying(send_file) if path.is_file() else send_file()
    except OSError as error:
        raise InvalidInput(f"{field}: {source} cannot be read: {error.strerror}.") from error
    return common_pb2.File(id=id, name=path.name.encode(errors="replace").decode())


def _pieces(file: IO[bytes], path: Path, bar: "tqdm[Any] | None") -> Iterator[job_pb2.UploadRequest]:
    size, sent = path.stat().st_size, 0
    yield job_pb2.UploadRequest(data=b"", size=size)
    while data := file.read(CHUNK_BYTES):
        sent += len(data)
        _show(bar, f"Uploading {path.name}", sent, size)
        yield job_pb2.UploadRequest(data=data)


@contextmanager
def _progress_bar() -> "Iterator[tqdm[Any] | None]":
    if not (sys.stderr and sys.stderr.isatty()) and "ipykernel" not in sys.modules:
        yield None
        return
    from tqdm import tqdm

    with tqdm(leave=False, delay=0.3, miniters=0, dynamic_ncols=True) as bar:
        yield bar


def _show(bar: "tqdm[Any] | None", stage: str, done: float, total: float) -> None:
    if bar is not None:
        bar.bar_format = "{desc} {percentage:3.0f}%|{bar}| {elapsed}" if total else "{desc} {elapsed}"
        bar.desc, bar.total, bar.n = stage, total or None, min(done, total)
        bar.update(0)
