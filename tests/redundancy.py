"""The rule for representatives, written out plainly."""


def plain_representatives(table, column="genes", broad=()):
    """For each row of one list's table, in its order. `broad` has the ids of the very broad sets."""
    collections, chosen = {}, {}
    for label, row in table.sort_values("p", kind="stable").iterrows():
        genes, leaders = set(row[column]), collections.setdefault(row["collection"], {})
        holders = (name for name, held in leaders.items() if genes and 2 * len(genes & held) >= len(genes))
        allowed = (name for name in holders if name not in broad or row["set_id"] in broad)
        chosen[label] = next(allowed, row["set_id"])
        if chosen[label] == row["set_id"]:
            leaders[row["set_id"]] = genes
    return [chosen[label] for label in table.index]
