"""Over-representation of sets in one list of genes."""

from dataclasses import dataclass

import numpy as np

from cleanclust_server.analysis.enrichment.eligible import Eligible, members_among, overlaps
from cleanclust_server.analysis.enrichment.hypergeometric import adjusted_tails
from cleanclust_server.analysis.kernel import Floats, Ints


@dataclass(frozen=True)
class Enriched:
    """The sets that pass, by ascending p."""

    sets: Ints  # numbers among the eligible sets
    overlap: Ints
    fold: Floats  # overlap over its expectation
    log_p: Floats
    log_q: Floats
    members: Ints  # each set's overlap in turn, as indices into the list


def enrich(eligible: Eligible, genes: Ints, max_q: float) -> Enriched:
    """Test distinct `genes` of the universe. Keeps the sets with q < `max_q`, or every set when that is 1."""
    counts = overlaps(eligible, genes)
    cases, (log_p, log_q) = (len(genes), eligible.sizes, counts), np.empty((2, len(counts)))
    adjusted_tails(eligible.factorials, eligible.universe, *cases, len(counts), float(max_q), log_p, log_q)
    sets = np.flatnonzero((log_q < 0) | (max_q >= 1 and len(genes) > 0))
    sets = sets[np.argsort(log_p[sets], kind="stable")]
    fold = counts[sets] * eligible.universe / (eligible.sizes[sets] * len(genes))
    return Enriched(
        sets, counts[sets], fold, log_p[sets], log_q[sets], members_among(eligible, genes, sets)[1]
    )
