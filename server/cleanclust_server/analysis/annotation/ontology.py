"""Propagating annotations up an ontology: a gene belongs to its terms and all their ancestors."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import sparse

from cleanclust.notes import Note, counted
from cleanclust_server.analysis.annotation.collection import incidence
from cleanclust_server.analysis.kernel import Ints
from cleanclust_server.analysis.work import Work

RELATIONS = ("is_a", "part_of")
REGULATES = ("regulates", "positively_regulates", "negatively_regulates")


def resolve_terms(
    written: list[str], live: list[str], alt_ids: Mapping[str, str], obsolete: Mapping[str, tuple[str, ...]]
) -> tuple[Ints, list[Note]]:
    """The position in `live` of each of the distinct `written` terms, or -1, with notes on the detours."""
    position = dict(zip(live, range(len(live)), strict=True))
    found = np.full(len(written), -1)
    merged, replaced, retired, unknown = (list[str]() for _ in range(4))
    for at, term in enumerate(written):
        current = term if term in position else alt_ids.get(term, term)
        passed = set()
        while len(obsolete.get(current, ())) == 1 and current not in passed:
            passed.add(current)
            current = alt_ids.get(obsolete[current][0], obsolete[current][0])
        if current not in position:
            (retired if passed or current in obsolete else unknown).append(term)
            continue
        found[at] = position[current]
        if current != term:
            (replaced if passed else merged).append(term)
    return found, [
        *counted("alt_ids", "Terms annotated under an alternative id, resolved", merged),
        *counted("replaced_terms", "Obsolete terms whose annotations moved to their replacement", replaced),
        *counted("obsolete_terms", "Obsolete terms whose annotations were left out", retired),
        *counted("unknown_terms", "Terms that the ontology lacks, whose annotations were left out", unknown),
    ]


def propagate(
    direct: sparse.csr_array, terms: "pd.Series[str]", links: pd.DataFrame, regulates: bool, work: Work
) -> sparse.csr_array:
    """Terms x genes with each term's descendants added to `direct`. `links` has child, relation, parent."""
    links = links[links["relation"].isin(RELATIONS + REGULATES * regulates)]
    children, parents = (pd.Index(terms).get_indexer(pd.Index(links[end])) for end in ("child", "parent"))
    inside = parents >= 0
    step = incidence(parents[inside], children[inside], (len(terms), len(terms)))
    annotated = np.flatnonzero(np.diff(direct.indptr))
    reached = frontier = incidence(annotated, annotated, step.shape)
    # Only pairs not seen before go on, so this also ends where the links form a cycle.
    while frontier.nnz:
        work.check()
        frontier = (step @ frontier) > reached
        reached = reached + frontier
    return reached @ direct
