"""Finding and deleting what is stored."""

from typing import Any

import pandas as pd

from .. import listings
from ..contract import build
from ..jobs import Job
from ..results import Release, Result, wrap_release, wrap_result
from ..v1 import job_pb2, record_pb2
from .base import Calls, frame, reference


class RecordCalls(Calls):
    def results(self, kind: str | None = None) -> pd.DataFrame:
        """The stored results, oldest first, of one `kind` or of all."""
        return frame(listings.results(self._connection, kind))

    def result(self, id: str) -> Any:
        """A stored result by its id, as the object that its call returned."""
        return wrap_result(
            self._connection, self._connection.call(build(record_pb2.GetResultRequest, id=id)).result
        )

    def releases(self, name: str | None = None, *, species: str | int | None = None) -> pd.DataFrame:
        """Every version of every dataset, collection, gene table and ortholog table, or of one name."""
        return frame(listings.releases(self._connection, name=name, species=species))

    def jobs(self, *, active: bool = False) -> pd.DataFrame:
        """All jobs, oldest first, or only those that are queued or running."""
        return frame(listings.jobs(self._connection, active))

    def job(self, id: str) -> Job[Any]:
        """A job by its id, whoever started it."""
        return Job(self._connection, self._connection.call(build(job_pb2.GetJobRequest, id=id)).job)

    def delete(
        self,
        what: str | Result | Release,
        *,
        confirm: bool = False,
        species: str | int | None = None,
        family: str | None = None,
    ) -> list[str]:
        """Delete a result, a release (`unc@2`) or all versions of a name, with the results made from it.

        Without `confirm=True` nothing is deleted, and the error names all that would be. A result that
        others also asked for stays for them.
        """
        if isinstance(what, Release):
            species, family, what = what.taxon or None, what.family, what.label
        request = build(
            record_pb2.DeleteRequest, name=reference(what), confirm=confirm, species=species, family=family
        )
        return list(self._connection.call(request).deleted)

    def hand_over(
        self,
        what: str | Result | Release,
        to: str,
        *,
        species: str | int | None = None,
        family: str | None = None,
    ) -> None:
        """Make the token `to` the owner of a dataset, a collection or a result. For admins."""
        if isinstance(what, Release):
            species, family, what = what.taxon or None, what.family, what.name
        self._connection.call(
            build(record_pb2.HandOverRequest, name=reference(what), to=to, species=species, family=family)
        )

    def _release(self, family: str, name: str, species: str | int | None = None) -> Any:
        request = build(record_pb2.GetReleaseRequest, family=family, name=name, species=species)
        return wrap_release(self._connection, self._connection.call(request).release)
