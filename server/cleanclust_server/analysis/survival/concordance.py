"""Harrell's C: of the pairs whose order is known, the share in which the higher risk failed first."""

import numpy as np

from cleanclust_server.analysis.kernel import Bools, Floats, Ints, kernel


def concordances(time: Floats, event: Bools, strata: Ints, risks: Floats) -> Floats:
    """The C of each row of rows x samples, over the pairs within strata. NaN where there is no pair.

    A risk of NaN is in no pair.
    """
    order = np.lexsort((event, -time, strata))
    risks = np.ascontiguousarray(risks[:, order], float)
    found = np.zeros((2, len(risks)))
    ordered = time[order].astype(float), event[order], strata[order].astype(np.int64)
    _count_pairs(*ordered, risks, np.argsort(risks, axis=1), found)
    return np.divide(found[0], found[1], out=np.full(len(risks), np.nan), where=found[1] > 0)


@kernel()
def _count_pairs(
    time: Floats, event: Bools, strata: Ints, risks: Floats, ranked: Ints, found: Floats
) -> None:
    """Add up each row's agreeing pairs and all its pairs. Samples come latest first, the censored first.

    A Fenwick tree counts, by the rank of their risk, those who are known to have lived longer.
    """
    count = len(time)
    rank, tree, equal = (
        np.empty(count, np.int64),
        np.empty(count + 1, np.int64),
        np.empty(count + 1, np.int64),
    )
    for row in range(len(risks)):
        level, last = 0, np.nan
        for at in ranked[row]:
            level += risks[row, at] != last
            last = risks[row, at]
            rank[at] = 0 if np.isnan(last) else level
        waiting = longer = 0
        for at in range(count):
            if at == 0 or strata[at] != strata[at - 1]:
                waiting, longer = at, 0
                for node in range(count + 1):
                    tree[node] = equal[node] = 0
            if not event[at] or not rank[at]:
                continue
            while waiting < at and not (event[waiting] and time[waiting] == time[at]):
                node = rank[waiting]
                equal[node] += 1
                longer += node > 0
                while 0 < node <= count:
                    tree[node] += 1
                    node += node & -node
                waiting += 1
            node, lower = rank[at] - 1, 0
            while node:
                lower += tree[node]
                node -= node & -node
            found[0, row] += lower + equal[rank[at]] / 2
            found[1, row] += longer
