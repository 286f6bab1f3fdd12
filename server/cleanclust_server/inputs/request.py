"""Finds the releases and results that a request names, and remembers them as its provenance."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from cleanclust.contract import providers
from cleanclust.errors import InvalidInput, NotFound, examples
from cleanclust_ingest.species import species_name, taxon_of

from ..settings import Limits
from ..store.names import normal_name
from ..store.releases import Release
from ..store.results import Result
from ..store.store import Store

NOUNS = {"dataset": "dataset", "sets": "collection", "genes": "gene table", "orthologs": "ortholog table"}


@dataclass(frozen=True, eq=False)
class StoredResult(Mapping[str, pd.DataFrame]):
    """A result, as a mapping of its tables, each of which is read when it is asked for."""

    store: Store
    record: Result

    @property
    def id(self) -> str:
        return self.record.id

    @property
    def summary(self) -> dict[str, Any]:
        return self.record.summary

    @property
    def dataset(self) -> Release:
        """The one dataset that it is about."""
        [release] = self.releases("dataset")
        return release

    def releases(self, role: str) -> list[Release]:
        return list(filter(None, map(self.store.release, self.record.roles.get(role, ()))))

    def source(self, role: str) -> "StoredResult":
        """The result that had this role, such as `gene clustering`."""
        [id] = self.record.roles[role]
        return StoredResult(self.store, self.store.result(id))

    def all_releases(self, *families: str) -> list[Release]:
        """The releases behind it, direct or not: of these families, or of all."""
        releases = filter(None, map(self.store.release, self.record.inputs))
        return [release for release in releases if not families or release.family in families]

    def __getitem__(self, table: str) -> pd.DataFrame:
        return self.store.table(self.id, table)

    def __contains__(self, table: object) -> bool:
        return table in self.store.table_names(self.id)

    def __iter__(self) -> Iterator[str]:
        return iter(self.store.table_names(self.id))

    def __len__(self) -> int:
        return len(self.store.table_names(self.id))


def is_result_id(text: str) -> bool:
    return bool(re.fullmatch(r"[a-z_]+-[0-9a-f]{12}", text))


def split_pin(reference: str) -> tuple[str, int | None]:
    """`go@3` as its name, in normal form, and its version."""
    match = re.fullmatch(r"([^@]*)(?:@([0-9]{1,9}))?", reference.strip())
    if not match:
        raise InvalidInput(f"{reference[:80]!r} is not a name, or a name with a version such as 'go@3'.")
    return normal_name(match[1]), int(match[2]) if match[2] else None


class Inputs:
    """The store as one request sees it: with its pins, and without releases newer than `as_of`."""

    def __init__(
        self, store: Store, limits: Limits, pin: Sequence[str] = (), as_of: int | None = None
    ) -> None:
        self.store = store
        self.limits = limits
        self.visible = [release for release in store.releases if as_of is None or release.number <= as_of]
        self.as_of = max((release.number for release in self.visible), default=0)
        self.direct: list[str] = []
        self.roles: dict[str, list[str]] = {}
        self._indirect: list[str] = []
        self.pin = list(pin)
        self.pinned = [release for reference in pin for release in self._pinned_by(reference)]

    @classmethod
    def as_for(cls, result: StoredResult) -> "Inputs":
        """The store as the request that made a result saw it."""
        releases = result.all_releases()
        pins = [f"{release.taxon or ''}/{release.label}" for release in releases]
        return cls(result.store, Limits(), pins, max(release.number for release in releases))

    def matching(self, family: str, reference: str, taxon: int | None = None) -> list[Release]:
        """The releases that a name can stand for, oldest first. Records nothing."""
        name, version = split_pin(reference)
        self.refuse_former_name(reference, family)
        named = [
            release
            for release in self.visible
            if (release.family, release.name) == (family, name)
            and version in (None, release.version)
            and (taxon is None or release.taxon in (0, taxon))
        ]
        return [release for release in named if release in self.pinned] or named

    def find(self, family: str, reference: str, taxon: int | None = None, role: str = "") -> Release | None:
        """The release that a name stands for, if any, recorded as an input."""
        found = self.matching(family, reference, taxon)
        species = sorted({species_name(release.taxon) for release in found if release.taxon})
        if len(species) > 1 and family != "dataset":
            raise InvalidInput(f"{reference!r} is stored for {', '.join(species)}. Name the species.")
        return self.use(found[-1], role) if found else None

    def release(self, family: str, reference: str, taxon: int | None = None, role: str = "") -> Release:
        """`find`, or an error that lists what there is."""
        if found := self.find(family, reference, taxon, role):
            return found
        stored = [r for r in self.visible if r.family == family and (taxon is None or r.taxon in (0, taxon))]
        versions = [release.label for release in stored if release.name == split_pin(reference)[0]]
        choices = examples(versions[::-1] or sorted({release.name for release in stored}), 20)
        species = f" for {species_name(taxon)}" if taxon else ""
        remedy = f"There are: {choices}." if choices else "None is stored yet: import or ingest one first."
        raise NotFound(f"No {NOUNS.get(family, 'release')}{species} is called {reference[:80]!r}. {remedy}")

    def use(self, release: Release, role: str = "") -> Release:
        """Record a release that was found another way. Its role is by default its family."""
        self._record(
            release.id, role or release.family, [older.id for older in self.store.ancestors(release)]
        )
        return release

    def result(self, id: str, input: str = "", role: str = "") -> StoredResult:
        """A stored result that provides an `input`, such as `sample groups`, which is by default its role."""
        record = self.store.result(id)
        if input and record.kind not in providers(input):
            kinds = " or ".join(providers(input))
            raise InvalidInput(f"{id} is a result of {record.kind}, and this needs one of {kinds}.")
        self._record(id, role or input, record.inputs)
        return StoredResult(self.store, record)

    def _record(self, id: str, role: str, behind: list[str]) -> None:
        self.direct.append(id)
        self._indirect += behind
        if id not in self.roles.setdefault(role, []):
            self.roles[role].append(id)

    def releases_used(self) -> list[Release]:
        return [release for id in self.all_ids() if (release := self.store.release(id))]

    def all_ids(self) -> list[str]:
        return list(dict.fromkeys(self.direct + self._indirect))

    def refuse_former_name(self, reference: str, *families: str) -> None:
        """Its normal form would silently lead to another release."""
        written = reference.partition("@")[0]
        for release in self.visible:
            if written and release.former_name == written and release.family in families:
                raise InvalidInput(
                    f"{written!r} is now called {release.name!r}, to tell it from "
                    f"{normal_name(written)!r}. Give one of those names."
                )

    def _pinned_by(self, reference: str) -> list[Release]:
        """The releases that `genes@1` or `mouse/genes@1` pins."""
        species, _, written = reference.strip().rpartition("/")
        self.refuse_former_name(written, *NOUNS)
        label = "@".join(map(normal_name, written.split("@")))
        taxon = taxon_of(species) if species else None
        pinned = [
            release for release in self.visible if release.label == label and taxon in (None, release.taxon)
        ]
        if not pinned:
            raise NotFound(
                f"pin: no release is called {reference[:80]!r}. Give a name and its version: 'genes@1'."
            )
        return pinned
