"""JobService and UploadService."""

from collections.abc import Iterator
from functools import partial
from itertools import chain

from cleanclust.errors import Cancelled
from cleanclust.v1 import job_pb2 as pb

from ...calls.call import Call, page, require_owner
from ...calls.messages import job_message
from ...jobs.job_work import CANCELLED
from ...store import jobs

PROGRESS_SECONDS = 0.2


def get_job(call: Call, request: pb.GetJobRequest) -> pb.GetJobResponse:
    return pb.GetJobResponse(job=job_message(call, call.service.queue.get(request.id)))


def watch_job(call: Call, request: pb.WatchJobRequest) -> Iterator[pb.WatchJobResponse]:
    queue = call.service.queue
    if not (job := queue.active(request.id)):
        yield pb.WatchJobResponse(job=job_message(call, queue.get(request.id)))
        return
    while not job.ended.wait(PROGRESS_SECONDS):
        yield pb.WatchJobResponse(job=job_message(call, job.row))
    yield pb.WatchJobResponse(job=job_message(call, job.row))


def list_jobs(call: Call, request: pb.ListJobsRequest) -> pb.ListJobsResponse:
    fetch = partial(jobs.list_jobs, call.store.database, request.active, newest_first=request.newest_first)
    rows, token = page(request, fetch)
    return pb.ListJobsResponse(
        jobs=[job_message(call, row, brief=True) for row in rows], next_page_token=token
    )


def cancel_job(call: Call, request: pb.CancelJobRequest) -> pb.CancelJobResponse:
    require_owner(call.user, [call.service.queue.get(request.id).created_by], "cancel")
    call.service.queue.stop(lambda job: job.id == request.id, Cancelled(CANCELLED))
    return pb.CancelJobResponse()


def upload(call: Call, requests: Iterator[pb.UploadRequest]) -> pb.UploadResponse:
    first = next(requests, pb.UploadRequest())
    pieces = (request.data for request in chain([first], requests))
    return pb.UploadResponse(id=call.service.resources.uploads.save(pieces, first.is_table, first.size))
