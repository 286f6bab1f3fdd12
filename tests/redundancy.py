"""The rule for representatives, written out plainly."""


def plain_representatives(table, column="genes"):
    """For each row, in the table's order."""
    leaders, chosen = {}, {}
    for label, row in table.sort_values("p", kind="stable").iterrows():
        genes = set(row[column])
        holders = (name for name, held in leaders.items() if genes and 2 * len(genes & held) >= len(genes))
        chosen[label] = next(holders, row["set_id"])
        if chosen[label] == row["set_id"]:
            leaders[row["set_id"]] = genes
    return [chosen[label] for label in table.index]
