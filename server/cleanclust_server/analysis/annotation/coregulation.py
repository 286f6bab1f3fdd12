"""Co-regulation groups: for each transcription factor, the genes whose promoters hold its best sites."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cleanclust_server.analysis.annotation.motif_scan import Promoters, Weights, best_losses
from cleanclust_server.analysis.kernel import Floats, Ints, kernel
from cleanclust_server.analysis.work import SERIAL, Work, block_rng


@dataclass(frozen=True)
class Group:
    """One factor's genes, best first, each with the score of its best hit in bits and that score's p.

    `reachable` is false when even a perfect site would not be significant in a promoter of median length.
    `tied` counts the genes left out though they did exactly as well as the last one kept.
    """

    genes: Ints
    scores: Floats
    p: Floats
    reachable: bool
    tied: int


@dataclass(frozen=True)
class _Scan:
    """What all factors share. `firsts` is each gene's first promoter; `windows` is by width, then gene."""

    matrices: Sequence[Weights]
    losses: Ints
    firsts: Ints
    frequencies: Floats
    windows: Mapping[int, Ints]
    median_length: int


def coregulation_groups(
    factors: Mapping[str, Sequence[Floats]],
    genes: Sequence[Sequence[str]],
    *,
    max_genes: int,
    max_p: float,
    work: Work = SERIAL,
) -> dict[str, Group]:
    """The group of each factor, given its count matrices (width x 4) and one or more promoters a gene.

    Genes are numbered as in `genes`. A gene's score is its best over matrices, promoters and strands, and its
    p is the chance of a score that high anywhere among as many windows of independent random bases.
    """
    sequences = [sequence for promoters in genes for sequence in promoters]
    counts = [matrix for matrices in factors.values() for matrix in matrices]
    work.reserve(
        2 * len(counts) * len(sequences) + 4 * sum(map(len, sequences)),
        "scanning the promoters",
        "Give fewer matrices or promoters.",
    )
    promoters = Promoters.encode(sequences)
    frequencies = promoters.frequencies()
    matrices = [Weights.from_counts(matrix, frequencies) for matrix in counts]
    firsts = np.cumsum([0, *map(len, genes)])[:-1]
    windows = promoters.windows([len(matrix) for matrix in counts])
    scan = _Scan(
        matrices,
        best_losses(matrices, promoters, work),
        firsts,
        frequencies,
        {width: np.add.reduceat(each, firsts) for width, each in windows.items()},
        int(np.median(np.diff(promoters.starts))) - 1,
    )
    ends = np.cumsum([len(own) for own in factors.values()])
    blocks = [(name, range(end - len(factors[name]), end)) for name, end in zip(factors, ends, strict=True)]
    groups = work.map(_group, blocks, scan, max_genes, max_p, stage="Ranking genes")
    return dict(zip(factors, groups, strict=True))


def _group(scan: _Scan, max_genes: int, max_p: float, factor: tuple[str, range]) -> Group:
    name, rows = factor
    matrices = [scan.matrices[row] for row in rows]
    scores = np.max(
        [scan.matrices[row].scores(np.minimum.reduceat(scan.losses[row], scan.firsts)) for row in rows],
        axis=0,
    )
    # A perfect site in a typical promoter goes through the same sums, as one gene more.
    scores = np.append(scores, max(matrix.best for matrix in matrices))
    log_none = np.zeros(len(scores))
    for matrix in matrices:
        width = len(matrix.losses)
        windows = np.append(scan.windows[width], max(scan.median_length - width + 1, 0))
        log_none += windows * _log_chance_below(matrix, scan.frequencies, scores)
    p = np.where(np.isfinite(scores), -np.expm1(log_none), 1.0)
    reachable = bool(p[-1] <= max_p)

    passing = np.flatnonzero(reachable & (p[:-1] <= max_p) & np.isfinite(scores[:-1]))
    # Ties are many. In order of id they would favour the same long-known genes in every group.
    lots = block_rng(zlib.crc32(name.encode())).random(len(passing))
    ranked = passing[np.lexsort((lots, p[passing]))]
    kept = ranked[:max_genes]
    tied = np.count_nonzero(p[ranked[max_genes:]] == p[kept[-1:]]) if len(kept) else 0
    return Group(kept, scores[kept], p[kept], reachable, int(tied))


def _log_chance_below(matrix: Weights, frequencies: Floats, scores: Floats) -> Floats:
    """The log of the chance that a random window stays under each score on both strands."""
    # A millionth of a step undoes the rounding on the way from a loss to bits and back.
    losses = np.floor((matrix.best - scores) / matrix.step + 1e-6)
    most = int(np.clip(losses[np.isfinite(losses)].max(), 0, matrix.losses.max(axis=1).sum()))
    below = np.zeros(len(scores))
    for strand in (frequencies, frequencies[::-1].copy()):
        at_most = np.cumsum(_loss_distribution(matrix.losses, strand, most + 1))
        chance = np.where(losses < 0, 0, at_most[np.clip(losses, 0, most).astype(np.int64)])
        below += np.log1p(-np.minimum(chance, np.nextafter(1, 0)))
    return below


@kernel()
def _loss_distribution(losses: Ints, frequencies: Floats, size: int) -> Floats:
    """The exact chance of each loss under `size` for one window of independent bases."""
    chance = np.zeros(size)
    chance[0] = 1
    for column in losses:
        extended = np.zeros(size)
        for base in range(4):
            shifted = extended[column[base] :]
            for loss in range(len(shifted)):
                shifted[loss] += chance[loss] * frequencies[base]
        chance = extended
    return chance
