"""What versions of a dataset, and datasets that were made from each other, have in common."""

from collections.abc import Iterable

from cleanclust.notes import Note

from .releases import Release
from .store import Store


def inherited_tables(release: Release) -> dict[str, str]:
    """The tables that a dataset reads from its parent and does not store, with their names there."""
    return dict(release.summary.get("inherited", {}))


def is_subset(release: Release) -> bool:
    return "expression" in inherited_tables(release)


def same_expression(store: Store, a: Release, b: Release) -> bool:
    """Whether two releases have the same rows, samples and values. Equal content is stored as one blob."""
    if is_subset(a) and is_subset(b):
        ours, theirs = (store.table(one.id, "clinical").index for one in (a, b))
        return ours.equals(theirs) and same_expression(store, store.ancestors(a)[0], store.ancestors(b)[0])
    sql = "SELECT blob, labels FROM parts WHERE name = 'expression' AND owner = ?"
    return store.database.rows(sql, a.id) == store.database.rows(sql, b.id)


def share_values(store: Store, a: Release, b: Release) -> bool:
    """Whether two datasets come from the same values, so that a name in both is one sample."""
    ours, theirs = ([one, *store.ancestors(one)] for one in (a, b))
    return any(same_expression(store, one, other) for one in ours for other in theirs)


def outdated_parents(store: Store, ids: Iterable[str]) -> list[Note]:
    """For the derived datasets among these ids, a note on each source that has a newer version since."""
    notes = []
    for release in filter(None, map(store.release, ids)):
        for parent in filter(None, map(store.release, release.parents)):
            newest = [one for one in store.releases if (one.family, one.name) == ("dataset", parent.name)][-1]
            if newest.number > parent.number:
                message = (
                    f"{release.label} was made from {parent.label}, and has none of the changes of "
                    f"{newest.label}. Make it again to use them"
                )
                notes.append(Note("newer_parent", message))
    return notes
