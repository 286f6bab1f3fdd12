"""RecordService."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from cleanclust.errors import InvalidInput, NotApplicable, NotFound, examples
from cleanclust.v1 import record_pb2 as pb
from cleanclust.wire import encode_table
from cleanclust_ingest.species import species_name

from ...jobs.inputs import NOUNS, split_pin
from ...jobs.queue import INPUT_DELETED
from ...logs import log
from ...store import owners, results
from ...store.names import normal_name
from ...store.releases import Release
from ..access import require_owner
from ..call import Call, named_taxon, page, page_of
from ..messages import release_message, result_message


def list_releases(call: Call, request: pb.ListReleasesRequest) -> pb.ListReleasesResponse:
    name, taxon = normal_name(request.name), named_taxon(request)
    matching = [
        release
        for release in call.store.releases
        if (not request.families or release.family in request.families)
        and name in ("", release.name)
        and (taxon is None or release.taxon in (0, taxon))
    ]
    releases, token = page_of(request, matching)
    return pb.ListReleasesResponse(
        releases=[release_message(call.store, r) for r in releases], next_page_token=token
    )


def get_release(call: Call, request: pb.GetReleaseRequest) -> pb.GetReleaseResponse:
    release = call.inputs().release(request.family, request.name, named_taxon(request))
    return pb.GetReleaseResponse(release=release_message(call.store, release))


def list_results(call: Call, request: pb.ListResultsRequest) -> pb.ListResultsResponse:
    database = call.store.database
    found, token = page(
        request, lambda offset, limit: results.list_results(database, request.kind, offset, limit)
    )
    messages = [result_message(call.store, result, brief=True) for result in found]
    return pb.ListResultsResponse(results=messages, next_page_token=token)


def get_result(call: Call, request: pb.GetResultRequest) -> pb.GetResultResponse:
    return pb.GetResultResponse(result=result_message(call.store, call.store.result(request.id)))


def read_table(call: Call, request: pb.ReadTableRequest) -> Iterator[pb.ReadTableResponse]:
    for chunk in encode_table(call.store.table(request.id, request.table)):
        yield pb.ReadTableResponse(chunk=chunk)


def delete(call: Call, request: pb.DeleteRequest) -> pb.DeleteResponse:
    store, account = call.store, call.user.account
    with store.database.no_writes():
        releases, named = _named(call, request)
        holders = owners.owners_of(store.database, [result.id for result in named])
        if account in holders and (others := owners.named(holders - {account}, account)):
            _confirm(request, f"end your share in {named[0].id}, which stays for {others}")
            with store.database.write() as cursor:
                owners.remove_owners(cursor, [named[0].id], account)
            return pb.DeleteResponse()

        targets = [release.id for release in releases] + [result.id for result in named]
        dependents = results.results_made_from(store.database, targets)
        ids = [result.id for result in dependents]
        require_owner(call.user, owners.owners_of(store.database, targets + ids), "delete")
        names = [release.label for release in releases] + [result.id for result in named]
        made = f"and the {len(ids):,} results made from it: {examples(ids, 40)}"
        copies = "".join(f", and the older copy {copy.name}" for copy in store.copies_holding(releases))
        _confirm(request, f"delete {', '.join(names)}, {made if ids else 'which no result uses'}{copies}")
        gone = set(targets)
        call.service.queue.stop(lambda job: not gone.isdisjoint(job.inputs or ()), NotFound(INPUT_DELETED))
        store.delete(releases, named + dependents)
    _discard_unused_uploads(call, releases)
    return pb.DeleteResponse(deleted=names + ids)


def hand_over(call: Call, request: pb.HandOverRequest) -> pb.HandOverResponse:
    if split_pin(request.name)[1] is not None:
        raise InvalidInput("All versions of a name have one owner. Give the name without a version.")
    with call.store.database.no_writes():
        heir = call.store.tokens.working(request.to)
        if heir.role == "reader":
            raise InvalidInput(f"to: {heir.name} is a reader, who can change nothing. Name an analyst.")
        releases, named = _named(call, request)
        call.store.hand_over([r.id for r in releases] + [result.id for result in named], heir.account)
    log("handed over", to=heir.name, user=call.user.name)
    return pb.HandOverResponse()


def _confirm(request: pb.DeleteRequest, action: str) -> None:
    if not request.confirm:
        raise NotApplicable(
            f"This would {action}. Nothing was deleted; "
            "to go on, pass confirm=True (--yes on the command line)."
        )


def _discard_unused_uploads(call: Call, releases: list[Release]) -> None:
    """The same files may have been sent once more, by a client that left before it queued a job."""
    checksums = re.findall("[0-9a-f]{64}", json.dumps([release.parameters for release in releases]))
    copies = [path for one in checksums for path in call.store.database.scratch.glob(f"uploads/*-{one}-*")]
    call.service.queue.discard_uploads(" ".join(path.name for path in copies))


def _named(
    call: Call, request: pb.DeleteRequest | pb.HandOverRequest
) -> tuple[list[Release], list[results.Result]]:
    """The one result that a request names, or else its releases: anyone may name a dataset like an id."""
    if not request.family:
        with suppress(NotFound):
            return [], [call.store.result(request.name)]
    inputs, taxon = call.inputs(), named_taxon(request)
    families = [request.family] if request.family else list(NOUNS)
    found = [release for family in families for release in inputs.matching(family, request.name, taxon)]
    series = {f"{r.family} of {species_name(r.taxon)}" if r.family != "dataset" else r.family for r in found}
    if len(series) > 1:
        raise InvalidInput(
            f"{request.name!r} names several things: {examples(sorted(series))}. Give a species or family."
        )
    if not found:
        raise NotFound(f"No result, dataset or annotation is called {request.name[:80]!r}.")
    return found, []
