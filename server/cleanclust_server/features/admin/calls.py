"""AdminService."""

import hashlib
import shutil
from collections.abc import Iterator

import psutil

from cleanclust.errors import Cancelled
from cleanclust.v1 import admin_pb2 as pb
from cleanclust.version import __version__
from cleanclust.wire import CHUNK_BYTES

from ...calls.call import Call, page_of, parameters
from ...logs import log
from ...parameters import Model, Name
from ...store import check
from ...store.schema import newest_format
from ...store.tokens import Role


class _NewToken(Model):
    message = pb.CreateTokenRequest

    name: Name
    role: Role


def get_status(call: Call, request: pb.GetStatusRequest) -> pb.GetStatusResponse:
    settings, database = call.service.resources.settings, call.store.database
    running, queued = call.service.queue.counts()
    return pb.GetStatusResponse(
        software=__version__,
        store_format=newest_format(),
        user=call.user.name,
        role=call.user.role,
        started=call.service.started,
        running_jobs=running,
        queued_jobs=queued,
        executor="dask" if settings.scheduler else "threads",
        store_bytes=database.size(),
        free_disk_bytes=shutil.disk_usage(database.path.parent).free,
        memory_bytes=psutil.Process().memory_info().rss,
        limits=settings.limits.model_dump(),
    )


def attach(call: Call, requests: Iterator[pb.AttachRequest]) -> Iterator[pb.AttachResponse]:
    call.service.presence.attach()
    try:
        yield pb.AttachResponse()
        for _ in requests:
            pass
    finally:
        stopping = call.service.presence.detach()
    yield pb.AttachResponse(stopping=stopping)


def create_token(call: Call, request: pb.CreateTokenRequest) -> pb.CreateTokenResponse:
    new = parameters(_NewToken, request)
    secret = call.store.tokens.create(new.name, new.role)
    log("token created", name=new.name, role=new.role, user=call.user.name)
    return pb.CreateTokenResponse(token=secret)


def list_tokens(call: Call, request: pb.ListTokensRequest) -> pb.ListTokensResponse:
    tokens, next_page = page_of(request, call.store.tokens.all())
    messages = [pb.Token(name=t.name, role=t.role, created=t.created, revoked=t.revoked) for t in tokens]
    return pb.ListTokensResponse(tokens=messages, next_page_token=next_page)


def renew_token(call: Call, request: pb.RenewTokenRequest) -> pb.RenewTokenResponse:
    secret = call.store.tokens.renew(request.name)
    log("token renewed", name=request.name, user=call.user.name)
    return pb.RenewTokenResponse(token=secret)


def revoke_token(call: Call, request: pb.RevokeTokenRequest) -> pb.RevokeTokenResponse:
    with call.store.database.no_writes():
        token = call.store.tokens.working(request.name)
        # The jobs go first, so that a crash cannot leave them to run for a revoked token.
        call.service.queue.stop(
            lambda job: job.created_by == token.account, Cancelled("Its token was revoked.")
        )
        call.store.tokens.revoke(token)
    log("token revoked", name=token.name, user=call.user.name)
    return pb.RevokeTokenResponse()


def backup(call: Call, request: pb.BackupRequest) -> Iterator[pb.BackupResponse]:
    digest = hashlib.sha256()
    with call.store.database.backup() as copy, copy.open("rb") as file:
        while data := file.read(CHUNK_BYTES):
            digest.update(data)
            yield pb.BackupResponse(data=data)
    log("backup sent", user=call.user.name)
    yield pb.BackupResponse(checksum=digest.hexdigest())


def check_store(call: Call, request: pb.CheckStoreRequest) -> pb.CheckStoreResponse:
    def stop_if_told() -> None:
        if call.service.queue.draining or not call.context.is_active():
            raise Cancelled("The server is stopping, so the check was not finished.")

    checked, problems = check.check_store(call.store.database, stop_if_told)
    return pb.CheckStoreResponse(checked=checked, problems=problems)


def compact_store(call: Call, request: pb.CompactStoreRequest) -> pb.CompactStoreResponse:
    database = call.store.database
    before = database.size()
    database.compact()
    return pb.CompactStoreResponse(bytes_before=before, bytes_after=database.size())
