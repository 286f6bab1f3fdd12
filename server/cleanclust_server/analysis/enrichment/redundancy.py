"""Which sets of a table say the same as a better one."""

import numpy as np

from cleanclust_server.analysis.kernel import Bools, Ints, kernel

_BROAD_SIZE = 1_000
_BROAD_SHARE = 0.25


def are_broad(sizes: Ints, universe: int) -> Bools:
    """Sets such as "cellular process", which hold half of almost any set's genes, related or not."""
    return sizes > max(_BROAD_SIZE, _BROAD_SHARE * universe)


def representatives(begins: Ints, ends: Ints, members: Ints, genes: int, broad: Bools | None = None) -> Ints:
    """For each set, the first earlier representative that holds half of its genes or more, or else itself.

    Sets come best first. Set i has the distinct genes `members[begins[i] : ends[i]]`, numbered under `genes`.
    A `broad` set represents only other broad ones.
    """
    broad = np.zeros(len(begins), bool) if broad is None else broad
    chosen, counts = np.empty(len(begins), np.int64), np.zeros(len(begins), np.int64)
    last, links = np.full(genes, -1, np.int32), np.empty(((ends - begins).sum(), 2), np.int32)
    _choose(begins, ends, members.astype(np.int32, copy=False), broad, last, links, counts, chosen)
    return chosen


@kernel()
def _choose(
    begins: Ints, ends: Ints, members: Ints, broad: Bools, last: Ints, links: Ints, counts: Ints, chosen: Ints
) -> None:
    """Each gene has a chain of the representatives that hold it: a link is one of them, and the next link."""
    used = 0
    for own in range(len(chosen)):
        genes, best = members[begins[own] : ends[own]], own
        # Counts start from a base that no earlier set reached, which spares clearing them.
        base = own * (len(last) + 1)
        for gene in genes:
            link = last[gene]
            while link >= 0:
                other, link = links[link, 0], links[link, 1]
                counts[other] = max(counts[other], base) + 1
                if other < best and 2 * (counts[other] - base) >= len(genes) and broad[own] >= broad[other]:
                    best = other
        chosen[own] = best
        if best == own:
            for gene in genes:
                links[used, 0], links[used, 1], last[gene] = own, last[gene], used
                used += 1
