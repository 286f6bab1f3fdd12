"""What the draws say beyond the tree: a typical state, how sure its parts are, and whether chains agree."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cleanclust_server.analysis.clustering.coassignment import coassignment, compact
from cleanclust_server.analysis.clustering.kmeans import number_by_size
from cleanclust_server.analysis.csimm.chain import Draw, SweepTrace
from cleanclust_server.analysis.kernel import Floats, Ints
from cleanclust_server.analysis.work import SERIAL, Work

DRAWS_COMPARED = 100
GENES_COMPARED = 1000


@dataclass(frozen=True)
class Summary:
    """`typical` is the draw nearest to the others, its clusters numbered from the largest.

    A support is the mean chance of being together with the others of one's typical cluster or context, or
    for one that is alone there, of being alone. `local_draws` follows the typical contexts and clusters
    through some of the draws: it has the local cluster where most of their samples and genes were.
    """

    draws: Ints  # (draws, genes), chain after chain
    typical: Draw
    gene_support: Floats
    sample_support: Floats
    local_draws: Ints  # (contexts, draws, clusters)
    agreement: Floats  # (chains, chains)
    halves_agreement: float | None  # of the first half of the chains with the second


def summarise(
    records: Sequence[Sequence[SweepTrace]], *, given_contexts: bool, work: Work = SERIAL
) -> Summary:
    """Summarise `sample`'s records. Contexts keep the numbers that were given, or go by size."""
    kept = [record.draw for chain in records for record in chain if record.draw]
    draws = compact(np.array([draw.labels for draw in kept]))
    some = [_without_twins(kept[place]) for place in _evenly(len(kept), DRAWS_COMPARED)]
    genes = _evenly(draws.shape[1], GENES_COMPARED)

    def distance_to_others(candidate: Draw) -> float:
        return sum(
            _mismatch(candidate.labels[genes], other.labels[genes])
            + _mismatch(candidate.context_of, other.context_of)
            for other in some[:: len(some) // 25 + 1]
        )

    best = some[int(np.argmin(work.map(distance_to_others, some, stage="Choosing a typical draw")))]
    typical = _renumbered(best, keep_contexts=given_contexts)
    agreement, halves = _agreement(draws[:, genes].reshape(len(records), -1, len(genes)), work)
    return Summary(
        draws,
        typical,
        _support(typical.labels, [draw.labels for draw in kept], work),
        _support(typical.context_of, [draw.context_of for draw in kept], work),
        np.stack(work.map(_followed, some, typical), axis=1),
        agreement,
        halves,
    )


def _evenly(count: int, most: int) -> Ints:
    return np.linspace(0, count - 1, min(count, most)).astype(np.int64)


def _overlaps(a: Ints, b: Ints) -> Ints:
    """The number of items in each group of `a` and each of `b`."""
    rows, columns = int(a.max()) + 1, int(b.max()) + 1
    return np.bincount(a.astype(np.int64) * columns + b, minlength=rows * columns).reshape(rows, columns)


def _mates(a: Ints, b: Ints) -> Ints:
    """For each item, how many are with it in both partitions, itself included."""
    _, cells, sizes = np.unique(a.astype(np.int64) << 32 | b, return_inverse=True, return_counts=True)
    return sizes[cells]


def _mismatch(a: Ints, b: Ints) -> float:
    """The share of the pairs, of those together in either partition, that are together in only one."""
    both, either = _mates(a, b).sum(), (np.bincount(a) ** 2).sum() + (np.bincount(b) ** 2).sum()
    return float((either - 2 * both) / (either - both))


def _without_twins(draw: Draw) -> Draw:
    """Join the global clusters that no context tells apart: only the prior keeps them two."""
    local, joined = np.unique(draw.local, axis=1, return_inverse=True)
    return Draw(joined[draw.labels], draw.context_of, local)


def _renumbered(draw: Draw, keep_contexts: bool) -> Draw:
    labels = number_by_size(draw.labels)
    context_of = draw.context_of if keep_contexts else number_by_size(draw.context_of)
    old_contexts = draw.context_of[np.unique(context_of, return_index=True)[1]]
    old_clusters = draw.labels[np.unique(labels, return_index=True)[1]]
    local = np.array([number_by_size(draw.local[context, old_clusters]) for context in old_contexts])
    return Draw(labels, context_of, local)


def _support(typical: Ints, draws: Sequence[Ints], work: Work) -> Floats:
    others = np.bincount(typical)[typical] - 1
    total = np.zeros(len(typical))
    for labels in draws:
        work.check()
        mates = _mates(typical, labels) - 1
        total += np.where(others, mates / np.maximum(others, 1), np.bincount(labels)[labels] == 1)
    return total / len(draws)


def _followed(typical: Draw, draw: Draw) -> Ints:
    contexts = _overlaps(typical.context_of, draw.context_of).argmax(axis=1)
    clusters = _overlaps(typical.labels, draw.labels).argmax(axis=1)
    return draw.local[np.ix_(contexts, clusters)].astype(np.uint16)


def _agreement(draws: Ints, work: Work) -> tuple[Floats, float | None]:
    """Correlations of the PPPs of each two chains, and of two halves. `draws` is (chains, draws, genes)."""
    chains, _, genes = draws.shape
    pairs = np.triu_indices(genes, 1)
    work.reserve(16 * chains * len(pairs[0]), "comparing the chains", "Use fewer chains.")
    shares = np.array(
        work.map(lambda chain: coassignment(chain)[pairs], list(draws), stage="Comparing chains")
    )
    if chains == 1:
        return np.ones((1, 1)), None
    halves = np.array([shares[: chains // 2].mean(axis=0), shares[chains // 2 :].mean(axis=0)])
    return _correlations(shares), float(_correlations(halves)[0, 1])


def _correlations(rows: Floats) -> Floats:
    """Pearson's r. Rows that are constant, as where all genes are one cluster, agree by their difference."""
    levels = rows.mean(axis=1)
    centred = rows - levels[:, None]
    products = centred @ centred.T
    lengths = np.sqrt(np.diag(products))
    varies = np.ptp(rows, axis=1) > 0
    by_level = np.where(np.outer(~varies, ~varies), 1 - abs(levels[:, None] - levels), 0.0)
    found = np.divide(products, np.outer(lengths, lengths), out=by_level, where=np.outer(varies, varies))
    return found.clip(-1, 1)
