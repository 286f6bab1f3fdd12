"""One Markov chain: its state, and the steps that advance it."""

import copy
import time
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cleanclust_server.analysis.csimm.clusters import seat_clusters, split_or_merge
from cleanclust_server.analysis.csimm.concentration import draw_concentration
from cleanclust_server.analysis.csimm.contexts import ContextMoves
from cleanclust_server.analysis.csimm.genes import LANES, move_genes, no_predictive
from cleanclust_server.analysis.csimm.model import Hyper, Locals, Totals, fill_locals, no_locals, total_up
from cleanclust_server.analysis.kernel import Floats, Ints, kernel

SEGMENT_SECONDS = 0.2
STEP_COST = 1e9  # genes x slots x samples in one call of the gene kernel, a context counting as 16 samples
SPLIT_TRIES = 20
SEATS_WEIGHED = 1_000_000  # at most, in a sweep: clusters reseated x clusters x contexts


class Draw(NamedTuple):
    """One state: each gene's cluster, each sample's context, and `local[context, cluster]`, all from 0."""

    labels: Ints
    context_of: Ints
    local: Ints


class SweepTrace(NamedTuple):
    """A chain after one sweep. `draw` is there for the sweeps that are kept."""

    clusters: int
    contexts: int
    log_likelihood: float
    hyper: Hyper
    draw: Draw | None


@dataclass(frozen=True)
class Plan:
    """What every chain does. `values` is float32 and standardised, with fixed contexts adjacent."""

    values: Floats
    estimate_contexts: bool
    sweeps: int
    kept: range


@dataclass
class Chain:
    """All that passes from one step to the next, so the draws do not depend on where segments end."""

    labels: Ints
    context_of: Ints
    local: Ints
    hyper: Hyper
    rng: np.random.Generator
    sweep: int = 0
    next_gene: int = 0


def run_segment(plan: Plan, chain: Chain) -> tuple[Chain, list[SweepTrace]]:
    """Advance a copy of the chain for a fraction of a second."""
    chain = copy.deepcopy(chain)
    records = []
    deadline = time.monotonic() + SEGMENT_SECONDS
    while chain.sweep < plan.sweeps:
        if record := step(plan, chain):
            records.append(record)
        if time.monotonic() > deadline:
            break
    return chain, records


def step(plan: Plan, chain: Chain) -> SweepTrace | None:
    """Do the next sweep, or on large data a part of it. Returns the record when a sweep ends."""
    values, rng = plan.values, chain.rng
    genes, samples = values.shape
    if plan.estimate_contexts:
        if chain.next_gene == 0:
            _move_contexts(values, chain)
        values = values.take(np.argsort(chain.context_of, kind="stable"), axis=1)
    totals, local, state = _tabulate(values, chain)
    if chain.next_gene == 0:
        tries = min(SPLIT_TRIES, genes // 2)
        split_or_merge(values, chain.labels, totals, local, state, tries, chain.hyper, rng)
        if chain.hyper.sharing:
            clusters = rng.permutation(np.flatnonzero(totals.sizes))
            clusters = clusters[: 16 + SEATS_WEIGHED // (len(clusters) * len(local))]
            seat_clusters(state, totals, local, clusters, True, True, chain.hyper, rng)

    stop = min(genes, chain.next_gene + 1 + int(STEP_COST / len(totals.sizes) / (samples + 16 * len(local))))
    table = no_predictive(state)
    chain.next_gene = move_genes(
        values, chain.next_gene, stop, chain.labels, totals.sizes, local, state, table, chain.hyper, rng
    )
    chain.local = _close_gaps(chain.labels, totals.sizes, local)
    return _end_sweep(plan, chain, state) if chain.next_gene == genes else None


def _totals(values: Floats, labels: Ints, bounds: Ints, slots: int) -> Totals:
    totals = Totals(np.zeros(slots), np.zeros((slots, values.shape[1])), np.zeros((slots, len(bounds) - 1)))
    total_up(values, labels, bounds, totals)
    return totals


def _tabulate(values: Floats, chain: Chain) -> tuple[Totals, Ints, Locals]:
    """The totals of the global and local clusters, with free slots for every split and a few births."""
    contexts, used = chain.local.shape
    slots = ((used + min(SPLIT_TRIES, len(values))) // LANES + 1) * LANES
    bounds = np.append(0, np.bincount(chain.context_of).cumsum())
    totals = _totals(values, chain.labels, bounds, slots)
    local = np.zeros((contexts, slots), np.int64)
    local[:, :used] = chain.local
    state = no_locals(bounds, slots)
    fill_locals(state, totals, local, chain.hyper)
    return totals, local, state


def _move_contexts(values: Floats, chain: Chain) -> None:
    totals = _totals(values, chain.labels, np.arange(values.shape[1] + 1), chain.local.shape[1])
    moves = ContextMoves(totals, chain.context_of, chain.local, chain.hyper, chain.rng)
    moves.run()
    chain.context_of, chain.local = moves.context_of, moves.local


@kernel()
def _close_gaps(labels: Ints, sizes: Floats, local: Ints) -> Ints:
    """Renumber global clusters (in `labels`) and local ones (returned) from 1, without the empty slots."""
    names = np.zeros(len(sizes), np.int64)
    clusters = 0
    for slot in range(len(sizes)):
        clusters += sizes[slot] > 0
        names[slot] = clusters
    for gene in range(len(labels)):
        labels[gene] = names[labels[gene]]
    closed = np.zeros((len(local), clusters + 1), np.int64)
    for context in range(len(local)):
        seats, count = np.zeros(len(sizes), np.int64), 0
        for slot in range(len(sizes)):
            if sizes[slot]:
                if not seats[local[context, slot]]:
                    count += 1
                    seats[local[context, slot]] = count
                closed[context, names[slot]] = seats[local[context, slot]]
    return closed


def _end_sweep(plan: Plan, chain: Chain, state: Locals) -> SweepTrace:
    genes, samples = plan.values.shape
    contexts, clusters = len(chain.local), chain.local.shape[1] - 1
    rng = chain.rng
    of_genes, sharing, of_samples, *weights = chain.hyper
    of_genes = draw_concentration(of_genes, clusters, genes, 1, False, rng)
    if sharing:
        groups = int(np.count_nonzero(state.members))
        # Heavy-tailed, since a context may well tell all of hundreds of clusters apart.
        sharing = 1 / draw_concentration(1 / sharing, groups, clusters, contexts, True, rng)
    if plan.estimate_contexts:
        of_samples = draw_concentration(of_samples, contexts, samples, 1, False, rng)
    chain.hyper = Hyper(of_genes, sharing, of_samples, *weights)

    draw = None
    if chain.sweep in plan.kept:
        small = np.min_scalar_type(clusters)
        labels, local = (chain.labels - 1).astype(small), (chain.local[:, 1:] - 1).astype(small)
        draw = Draw(labels, chain.context_of.copy(), local)
    chain.sweep, chain.next_gene = chain.sweep + 1, 0
    return SweepTrace(clusters, contexts, float(state.evidence.sum()), chain.hyper, draw)
