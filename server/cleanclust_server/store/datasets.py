"""What versions of a dataset, and datasets that were made from each other, have in common."""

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
