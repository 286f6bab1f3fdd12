"""Which sets of a table say the same as a better one."""

import numpy as np

from cleanclust_server.analysis.kernel import Ints, kernel


def representatives(begins: Ints, ends: Ints, members: Ints, genes: int) -> Ints:
    """For each set, the first earlier representative that holds half of its genes or more, or else itself.

    Sets come best first. Set i has the distinct genes `members[begins[i] : ends[i]]`, numbered under `genes`.
    """
    chosen, counts = np.empty(len(begins), np.int64), np.zeros(len(begins), np.int64)
    last, links = np.full(genes, -1, np.int32), np.empty(((ends - begins).sum(), 2), np.int32)
    _choose(begins, ends, members.astype(np.int32, copy=False), last, links, counts, chosen)
    return chosen


@kernel()
def _choose(
    begins: Ints, ends: Ints, members: Ints, last: Ints, links: Ints, counts: Ints, chosen: Ints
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
                if other < best and 2 * (counts[other] - base) >= len(genes):
                    best = other
        chosen[own] = best
        if best == own:
            for gene in genes:
                links[used, 0], links[used, 1], last[gene] = own, last[gene], used
                used += 1
