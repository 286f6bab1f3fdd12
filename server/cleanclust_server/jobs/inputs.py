"""Finds the releases and results that a request names, and remembers them as its provenance."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from cleanclust.errors import InvalidInput, NotFound, examples
from cleanclust_ingest.species import species_name, taxon_of

from ..settings import Limits
from ..store.names import normal_name
from ..store.releases import Release
from ..store.results import Result
from ..store.store import Store

NOUNS = {"dataset": "dataset", "sets": "collection", "genes": "gene table", "orthologs": "ortholog table"}


@dataclass(frozen=True)
class StoredResult:
    """A result whose tables are read when they are asked for."""

    store: Store
    record: Result

    @property
    def id(self) -> str:
        return self.record.id

    @property
    def summary(self) -> dict[str, Any]:
        return self.record.summary

    def table(self, name: str) -> pd.DataFrame:
        return self.store.table(self.id, name)

    def releases(self, family: str) -> list[Release]:
        """The releases of one family that it was made from, in the order of their use."""
        releases = map(self.store.release, self.record.inputs)
        return [release for release in releases if release and release.family == family]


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
        self._indirect: list[str] = []
        self.pin = list(pin)
        self.pinned = [release for reference in pin for release in self._pinned_by(reference)]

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

    def find(self, family: str, reference: str, taxon: int | None = None) -> Release | None:
        """The release that a name stands for, if any, recorded as an input."""
        found = self.matching(family, reference, taxon)
        species = sorted({species_name(release.taxon) for release in found if release.taxon})
        if len(species) > 1 and family != "dataset":
            raise InvalidInput(f"{reference!r} is stored for {', '.join(species)}. Name the species.")
        return self.use(found[-1]) if found else None

    def release(self, family: str, reference: str, taxon: int | None = None) -> Release:
        """`find`, or an error that lists what there is."""
        if found := self.find(family, reference, taxon):
            return found
        stored = [r for r in self.visible if r.family == family and (taxon is None or r.taxon in (0, taxon))]
        versions = [release.label for release in stored if release.name == split_pin(reference)[0]]
        choices = examples(versions[::-1] or sorted({release.name for release in stored}), 20)
        species = f" for {species_name(taxon)}" if taxon else ""
        remedy = f"There are: {choices}." if choices else "None is stored yet: import or ingest one first."
        raise NotFound(f"No {NOUNS.get(family, 'release')}{species} is called {reference[:80]!r}. {remedy}")

    def use(self, release: Release) -> Release:
        """Record a release that was found another way."""
        self.direct.append(release.id)
        return release

    def result(self, id: str, *kinds: str) -> StoredResult:
        """A stored result, which must be of one of `kinds` where any are given."""
        record = self.store.result(id)
        if kinds and record.kind not in kinds:
            raise InvalidInput(
                f"{id} is a result of {record.kind}, and this needs one of {' or '.join(kinds)}."
            )
        self.direct.append(id)
        self._indirect += record.inputs
        return StoredResult(self.store, record)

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
