"""Takes one stored job from its start to its end."""

import logging
import threading
import time
from dataclasses import dataclass, field, replace

from cleanclust.errors import Cancelled, Error

from ..inputs.request import Inputs
from ..logs import log, public_error
from ..store.database import Cursor
from ..store.jobs import JobRow, State, update_job
from ..store.owners import ask_again
from ..store.results import find_result
from .job_work import JobWork, Resources
from .task import task_type


@dataclass
class ActiveJob:
    """A job that is queued or running.

    `suspect` marks one that ran when a server died, `postponed` one left to the next server.
    `stopped_by` is the error that it ends with, once it was told to stop for good.
    """

    row: JobRow
    suspect: bool = False
    stop: threading.Event = field(default_factory=threading.Event)
    ended: threading.Event = field(default_factory=threading.Event)
    started: bool = False
    postponed: bool = False
    stopped_by: Error | None = None
    work: JobWork | None = None


def begun(row: JobRow) -> JobRow:
    return replace(row, state="running", attempts=row.attempts + 1)


def ended_by(row: JobRow, error: Error) -> JobRow:
    state: State = "cancelled" if isinstance(error, Cancelled) else "failed"
    return replace(
        row,
        state=state,
        error_status=error.status,
        error_message=str(error)[:3000],
        error_reason=error.reason,
    )


def run_job(resources: Resources, job: ActiveJob) -> JobRow:
    """Run the job, store how it ended, and return that."""
    began = time.monotonic()
    try:
        row = _perform(resources, job)
    except BaseException as failure:  # Some libraries answer bad input with SystemExit.
        error = job.stopped_by or public_error(failure)
        if job.postponed and not job.stopped_by and isinstance(error, Cancelled):
            row = replace(job.row, state="queued", attempts=job.row.attempts - 1)
        else:
            row = ended_by(job.row, error)
        try:
            record(resources, row)
        except Exception as unrecorded:
            # Those who wait still hear of it. The job runs again after a restart.
            log("job not recorded", logging.ERROR, job=row.id, cause=str(public_error(unrecorded)))
    seconds = round(time.monotonic() - began, 3)
    log(
        f"job {row.state}",
        job=row.id,
        kind=row.kind,
        user=row.created_by,
        seconds=seconds,
        status=row.error_status,
    )
    return row


def record(resources: Resources, row: JobRow) -> None:
    with resources.store.database.write() as cursor:
        update_job(cursor, row)


def _perform(resources: Resources, job: ActiveJob) -> JobRow:
    store = resources.store
    # One that could start at once was stored as running, just after the search for a stored result.
    if waited := job.row.state == "queued":
        job.row = begun(job.row)
        record(resources, job.row)
    if job.stopped_by:
        raise job.stopped_by
    task = task_type(job.row.kind).model_validate_json(job.row.request)
    inputs = Inputs(store, resources.settings.limits, task.options.pin, job.row.as_of)
    job.work = work = JobWork(resources, inputs, job.row.created_by, task.options.reuse, job.stop)
    try:
        resolved = task.admitted(inputs)
        key = task.key(inputs)

        def stored() -> list[str]:
            found = find_result(store.database, key) if task.options.reuse else None
            return [found] if found else []

        def done(ids: list[str]) -> JobRow:
            return replace(job.row, state="done", outputs=" ".join(ids))

        def finish(cursor: Cursor, ids: list[str]) -> None:
            work.check()
            update_job(cursor, done(reused or ids))
            for id in reused:
                ask_again(cursor, id, job.row.created_by)

        pending = None if waited else work.perform(task, resolved, inputs)
        while True:
            with store.database.no_writes():
                reused = stored()  # Asked again after the run: an equal request may have ended meanwhile.
                if reused or pending is not None:
                    ids = store.save([] if reused else pending or [], job.row.created_by, finish)
                    return done(reused or ids)
            pending = work.perform(task, resolved, inputs)
    finally:
        work.close()
