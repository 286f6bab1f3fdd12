"""One lab's store: what the jobs and the RPCs hold on to."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from datetime import datetime
from pathlib import Path

import pandas as pd

from cleanclust.errors import NotFound

from .blobs import delete_unused_blobs
from .cache import Cache
from .database import Cursor
from .facts import delete_facts
from .jobs import erase_job_texts
from .owners import add_owner, release_owners, remove_owners
from .parts import Part, part_names, read_part
from .releases import PendingRelease, Release, all_releases, delete_release
from .results import PendingResult, Result, all_stored, delete_results, get_result
from .schema import former_copies, open_database
from .tokens import Tokens

_MOST_BYTES_AT_HAND = 16 << 20


def input_deleted() -> NotFound:
    return NotFound("An input of the job was deleted, so nothing was stored.", "input_deleted")


class Store:
    """Safe to use from any thread. `releases` is replaced, never changed, so a reader holds a snapshot."""

    def __init__(self, path: Path, cache_bytes: int = 1 << 30) -> None:
        self.database = open_database(path)
        self.cache = Cache(cache_bytes)
        self.tokens = Tokens(self.database)
        # The tables of the result that was saved last, which its client is about to ask for.
        self._at_hand: dict[str, dict[str, Part]] = {}
        # The large matrix of the dataset that was saved last, until it is first used.
        self._unused: dict[tuple[str, str], Part] = {}
        self._most_unused_bytes = cache_bytes
        self._load_releases()

    def release(self, id: str) -> Release | None:
        return self._releases_by_id.get(id)

    def ancestors(self, release: Release) -> list[Release]:
        """The datasets that one was made from, directly or not."""
        parents = list(filter(None, map(self.release, release.parents)))
        return [*parents, *(older for parent in parents for older in self.ancestors(parent))]

    def result(self, id: str) -> Result:
        return get_result(self.database, id)

    def table(self, owner: str, name: str) -> pd.DataFrame:
        """A table of a release or a result. The frame is the caller's, but its arrays are shared."""

        def load() -> pd.DataFrame:
            part = self._at_hand.get(owner, {}).get(name) or self._unused.pop((owner, name), None)
            return part.frame() if part else read_part(self.database, owner, name)

        return self.cache.get(("table", owner, name), load).copy(deep=False)

    def table_names(self, owner: str) -> list[str]:
        def load() -> list[str]:
            return list(self._at_hand.get(owner) or part_names(self.database, owner))

        return self.cache.get(("table names", owner), load)

    def require_stored(self, ids: Iterable[str]) -> None:
        """Refuse if one of these releases and results was deleted. Call it with other writers kept out."""
        if not all_stored(self.database, set(ids) - self._releases_by_id.keys()):
            raise input_deleted()

    def save(
        self,
        pending: Sequence[PendingRelease | PendingResult],
        user: str,
        also: Callable[[Cursor, list[str]], None] = lambda cursor, ids: None,
    ) -> list[str]:
        """Store everything, and whatever `also` writes, in one transaction. Returns the ids."""
        with self.database.no_writes():
            self.require_stored(id for item in pending for id in item.inputs)
            # Small writes reach the disk twice: in the log, then in the file.
            self.database.require_space_in_file(2 * sum(item.size for item in pending))
            kept = self._worth_keeping(pending)
            with self.database.uncached() if kept else nullcontext(), self.database.write() as cursor:
                ids = [item.write(cursor, user) for item in pending]
                also(cursor, ids)
            if kept:
                self._unused = {(ids[-1], part.name): part for part in kept}
            if any(isinstance(item, PendingRelease) for item in pending):
                self._load_releases()
            elif pending and pending[-1].size <= _MOST_BYTES_AT_HAND:
                self._at_hand = {ids[-1]: {part.name: part for part in pending[-1].parts}}
        return ids

    def make_room(self) -> None:
        """Let go of a matrix that was saved and has not been used, because another is about to be made."""
        self._unused = {}

    def delete(self, releases: list[Release], results: list[Result]) -> None:
        """Nothing that can be read, or copied to a backup, is left. Compacting removes the dead bytes."""
        ids = [record.id for record in releases] + [record.id for record in results]
        with self.database.no_writes():
            with self.database.write() as cursor:
                for release in releases:
                    delete_release(cursor, release)
                delete_results(cursor, [result.id for result in results])
                remove_owners(cursor, ids)
                delete_facts(cursor, ids)
                delete_unused_blobs(cursor)
                if datasets := [release.id for release in releases if release.family == "dataset"]:
                    erase_job_texts(cursor, datasets)
            self._at_hand, self._unused = {}, {}
            self.cache.forget(ids)
            self._load_releases()
            for copy in self.copies_holding(releases):
                copy.unlink()

    def copies_holding(self, releases: list[Release]) -> list[Path]:
        """The copies, taken before migrations, that hold a dataset among these."""
        stored = [datetime.fromisoformat(r.created).timestamp() for r in releases if r.family == "dataset"]
        copies = former_copies(self.database.path)
        return [copy for copy in copies if stored and min(stored) < copy.stat().st_mtime]

    def close(self) -> None:
        self.database.close()

    def hand_over(self, ids: list[str], account: str) -> None:
        """Make the account the one owner of these releases or results."""
        with self.database.no_writes():
            with self.database.write() as cursor:
                remove_owners(cursor, ids)
                for id in ids:
                    add_owner(cursor, id, account)
            self._load_releases()

    def _worth_keeping(self, pending: Sequence[PendingRelease | PendingResult]) -> list[Part]:
        if (
            not pending
            or isinstance(last := pending[-1], PendingResult)
            or last.size > self._most_unused_bytes
        ):
            return []
        return [part for part in last.parts if part.labels and part.blob.is_large]

    def _load_releases(self) -> None:
        self.release_owners = release_owners(self.database)
        releases = all_releases(self.database)
        self._releases_by_id = {release.id: release for release in releases}
        self.releases = releases
