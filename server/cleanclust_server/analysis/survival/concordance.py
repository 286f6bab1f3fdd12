"""Harrell's C: of the pairs whose order is known, the share in which the higher risk failed first."""

import numpy as np

from cleanclust_server.analysis.kernel import Bools, Floats, Ints, kernel

_BLOCK = 32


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

    Those who are known to have lived longer are counted by the rank of their risk, and by blocks of ranks.
    Their sums are faster than a Fenwick tree, whose short loops the processor cannot predict.
    """
    count = len(time)
    rank = np.empty(count, np.int64)
    equal, blocks = np.empty(count + _BLOCK, np.int32), np.empty(count // _BLOCK + 1, np.int32)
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
                equal[:] = 0
                blocks[:] = 0
            if not event[at] or not rank[at]:
                continue
            while waiting < at and not (event[waiting] and time[waiting] == time[at]):
                if rank[waiting]:
                    equal[rank[waiting]] += 1
                    blocks[rank[waiting] // _BLOCK] += 1
                    longer += 1
                waiting += 1
            own, lower = rank[at], 0
            block = equal[own - own % _BLOCK :]
            for place in range(_BLOCK):
                lower += block[place] * (place < own % _BLOCK)
            for place in range(len(blocks)):
                lower += blocks[place] * (place < own // _BLOCK)
            found[0, row] += lower + equal[own] / 2
            found[1, row] += longer
