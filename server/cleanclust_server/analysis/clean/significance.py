"""Permutation p and q of the genes' scores, and q of the modules'."""

import math
import time
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cleanclust_server.analysis.clean.counting import Edits
from cleanclust_server.analysis.clean.scoring import Problem, Scoring, gene_scores
from cleanclust_server.analysis.clean.spread import prune, spread_terms
from cleanclust_server.analysis.clean.sweep import Tested, joined, sweep
from cleanclust_server.analysis.enrichment.hypergeometric import LN10, TIE
from cleanclust_server.analysis.kernel import Bools, Floats, Ints, kernel
from cleanclust_server.analysis.shuffling import shuffled
from cleanclust_server.analysis.work import SERIAL, Work, block_rng, spans

_BLOCK_SECONDS = 0.1


class Significance(NamedTuple):
    """`p` and `q` are shaped as the genes' scores. `module_q` is by cluster, and 1 for all but modules."""

    p: Floats
    q: Floats
    module_q: Floats


@dataclass(frozen=True)
class _Pool:
    """Permuted scores are only counted: each under the highest real score that it reaches."""

    problem: Problem
    tight: Bools
    seed: int
    # (CLEAN, cwCLEAN, module) x (1 + collections) x the distinct real scores, from 0 up, and then infinity.
    steps: Floats


def significance(
    problem: Problem, scored: Scoring, tight: Bools, permutations: int, seed: int, work: Work
) -> Significance:
    """Genes are scored by the `tight` clusters alone, as noise drifts into the others. Modules are any."""
    genes = gene_scores(problem, problem.edits(problem.slot_genes), scored.tested, tight).scores
    modules = (scored.tested.scores * scored.modules).max(axis=1)
    rows = {(kind, row): genes[row, kind] for row, kind in np.ndindex(genes.shape[:2])} | {(2, 0): modules}
    # Permuted scores under the cutoff are never computed, so the real ones must count as 0 too.
    real = {at: row * (row * LN10 > TIE - math.log(problem.cutoffs[0])) for at, row in rows.items()}
    steps = {at: np.unique(np.append(row, 0)) for at, row in real.items()}
    pool = _Pool(problem, tight, seed, np.full((3, len(genes), max(map(len, steps.values()))), np.inf))
    for at, values in steps.items():
        pool.steps[at][: len(values)] = values
    permuted = _all_permutations(pool, permutations, work)

    p, q = [], []
    for at, row in real.items():
        observed = np.bincount(np.searchsorted(steps[at], row + TIE, "right") - 1, minlength=len(steps[at]))
        real_above, permuted_above = (
            c[::-1].cumsum()[::-1] for c in (observed, permuted[at][: len(observed)])
        )
        permuted_above[0] = permutations * len(row)
        expected, step = (real_above + permuted_above) / (permutations + 1), np.searchsorted(steps[at], row)
        p.append(expected[step] / len(row))
        q.append(np.minimum.accumulate(expected / real_above)[step])
    return Significance(np.reshape(p[:-1], genes.shape), np.reshape(q[:-1], genes.shape), q[-1])


def chance_calls(problem: Problem, shuffles: int, seed: int, work: Work) -> Floats:
    """(CLEAN, cwCLEAN) x leaves: the share of shuffles in which the leaf's gene passes the cutoff.

    A gene is followed to wherever a shuffle puts it, so one that is in many sets passes more often.
    """
    a_leaf, every = np.unique(problem.slots, return_index=True)[1], np.ones(len(problem.plan.sizes), bool)

    def call(shuffle: int) -> Bools:
        sources = shuffled(np.arange(len(a_leaf)), block_rng(seed, shuffle))
        scores = gene_scores(problem, *_passing(problem, problem.slot_genes[sources], work), every).scores[0]
        return scores[:, a_leaf[np.argsort(sources)]] > 0

    return np.mean(work.map(call, range(shuffles), stage="Shuffling gene ids"), axis=0)[:, problem.slots]


def shuffled_slots(problem: Problem, seed: int, permutation: int) -> Ints:
    """Each slot's gene in one permutation."""
    return shuffled(problem.slot_genes, block_rng(seed, permutation))


def _all_permutations(pool: _Pool, permutations: int, work: Work) -> Ints:
    # Each permutation has its own seed, so the size of a block cannot change the answer.
    began = time.thread_time()
    counts = _permute(pool, work, range(1))
    per_block = int(_BLOCK_SECONDS / max(time.thread_time() - began, 1e-4))
    blocks = [range(b.start + 1, b.stop + 1) for b in spans(permutations - 1, max(1, min(per_block, 25)))]
    # Only here can a single long permutation look for a cancellation.
    remote = per_block > 0
    for more in work.each(
        _permute, blocks, pool, SERIAL if remote else work, stage="Permuting gene ids", remote=remote
    ):
        counts += more
    return counts


def _permute(pool: _Pool, work: Work, permutations: range) -> Ints:
    """Counts, shaped as the steps. Scores of 0 are left out."""
    problem, plan, counts = pool.problem, pool.problem.plan, np.zeros(pool.steps.shape, np.int64)
    own_leaves, every = plan.removal_starts - plan.edit_starts[:-1], np.ones(len(plan.sizes), bool)
    once = np.ones(max(len(problem.slots), len(plan.sizes)), np.int64)
    for permutation in permutations:
        edits, tested = _passing(problem, shuffled_slots(problem, pool.seed, permutation), work)
        _tally(spread_terms(plan, problem.sets, edits, tested, pool.tight)[1], once, pool.steps[0], counts[0])
        _tally(prune(plan, tested, pool.tight).cwclean, own_leaves, pool.steps[1], counts[1])
        _tally(tested.scores * prune(plan, tested, every).modules, once, pool.steps[2], counts[2])
    return counts


def _passing(problem: Problem, slot_genes: Ints, work: Work) -> tuple[Edits, Tested]:
    """With no score for a cluster that fails the cutoff."""
    plan, edits, whole = problem.plan, problem.edits(slot_genes), range(len(problem.plan.sizes))
    return edits, joined(
        [*sweep(plan, problem.sets, problem.screen, edits, problem.cutoffs[:1], work, whole)]
    )


@kernel()
def _tally(scores: Floats, weights: Ints, steps: Floats, counts: Ints) -> None:
    """Count each row's scores, and their maximum as the joint score."""
    # Clustermates come together and mostly share a score, which is then looked up once.
    last, last_steps = np.zeros(len(steps)), np.zeros(len(steps), np.int64)
    for i in range(len(scores)):
        joint = 0.0
        for row in range(len(steps) - 1, -1, -1):
            score = scores[i, row - 1] if row else joint
            if score == 0:
                continue
            joint = max(joint, score)
            if score != last[row]:
                step, width = 0, steps.shape[1]
                while width > 1:
                    half = width // 2
                    step += half * (steps[row, step + half] <= score + TIE)
                    width -= half
                last[row], last_steps[row] = score, step
            counts[row, last_steps[row]] += weights[i]
