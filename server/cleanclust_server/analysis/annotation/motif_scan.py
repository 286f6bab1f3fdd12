"""The best hit of each weight matrix in each promoter, on either strand.

A score is held as its loss: how far it falls short of the matrix's best word, in 16-bit steps. Many matrices
lie side by side in one table that gives the loss of four bases at once, so a position costs a few vector
additions for all of them together.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from cleanclust_server.analysis.kernel import Floats, Ints, kernel
from cleanclust_server.analysis.work import SERIAL, Work, spans

NO_HIT = 0xFFFF
UNKNOWN = 4

_STEPS = 65_000  # leaves room under NO_HIT for rounding each column
_WORD = 4
_LANES = 128
_CACHE_LINE = 64
_BLOCK_BASES = 1 << 20
_CODES = np.full(256, UNKNOWN, np.uint8)
_CODES[list(b"ACGTacgt")] = [0, 1, 2, 3] * 2


@dataclass(frozen=True)
class Promoters:
    """Sequences end to end as codes (A, C, G, T, UNKNOWN); number i is `bases[starts[i]:starts[i + 1]]`.

    Each ends with one UNKNOWN, so that no window reaches into the next.
    """

    bases: Ints
    starts: Ints

    @classmethod
    def encode(cls, sequences: Sequence[str]) -> "Promoters":
        text = "N".join([*sequences, ""]).encode("ascii")
        starts = np.cumsum([0, *(len(sequence) + 1 for sequence in sequences)])
        return cls(_CODES[np.frombuffer(text, np.uint8)], starts)

    def frequencies(self) -> Floats:
        """The shares of A, C, G and T as written, with one of each added so that none is 0."""
        counts = np.array([np.count_nonzero(self.bases == code) + 1 for code in range(4)])
        return counts / counts.sum()

    def windows(self, widths: Sequence[int]) -> dict[int, Ints]:
        """For each width, how many windows on one strand of each promoter hold only known bases."""
        stops = np.flatnonzero(self.bases == UNKNOWN)
        runs = np.diff(stops, prepend=-1) - 1
        stops, runs = stops[runs > 0], runs[runs > 0]
        owners = np.searchsorted(self.starts, stops, side="right") - 1
        return {
            width: np.bincount(owners, np.maximum(runs - width + 1, 0), len(self.starts) - 1).astype(np.int64)
            for width in set(widths)
        }


@dataclass(frozen=True)
class Weights:
    """Log-odds: a word scores `best - step * loss` bits, its loss summed from `losses` (width x 4)."""

    losses: Ints
    best: float
    step: float

    @classmethod
    def from_counts(cls, counts: Floats, frequencies: Floats) -> "Weights":
        """Weights against the base frequencies of both strands, with one pseudocount shared out by them."""
        background = (frequencies + frequencies[::-1]) / 2
        bits = np.log2((counts + background) / (counts.sum(axis=1, keepdims=True) + 1) / background)
        shortfall = bits.max(axis=1, keepdims=True) - bits
        step = max(float(shortfall.max(axis=1).sum()), 1.0) / _STEPS
        return cls(np.rint(shortfall / step).astype(np.int64), float(bits.max(axis=1).sum()), step)

    def scores(self, losses: Ints) -> Floats:
        """Losses as bits; minus infinity for NO_HIT."""
        return np.where(losses == NO_HIT, -np.inf, self.best - self.step * losses)


def best_losses(matrices: Sequence[Weights], promoters: Promoters, work: Work = SERIAL) -> Ints:
    """The least loss of each matrix in each promoter (matrices x promoters); NO_HIT where none fits."""
    count = len(promoters.starts) - 1
    by_width = np.argsort([len(matrix.losses) for matrix in matrices], kind="stable")
    # Counted from the widest, so that the batch left part empty is the cheapest.
    batches = [by_width[::-1][span] for span in spans(len(matrices), _LANES // 2)]
    tables = work.map(_word_table, [[matrices[i] for i in batch] for batch in batches])
    cuts = np.searchsorted(promoters.starts, np.arange(0, promoters.starts[-1], _BLOCK_BASES))
    cuts = np.unique([*cuts, count])
    blocks = [(batch, cuts[i], cuts[i + 1]) for batch in range(len(batches)) for i in range(len(cuts) - 1)]
    losses = np.empty((len(matrices), count), np.uint16)
    found = work.each(_scan_block, blocks, tables, promoters, stage="Scanning promoters")
    for (batch, first, last), lanes in zip(blocks, found, strict=True):
        rows = batches[batch]
        losses[rows, first:last] = np.minimum(lanes[:, 0::2], lanes[:, 1::2]).T[: len(rows)]
    return losses


def _word_table(matrices: Sequence[Weights]) -> Ints:
    """Pieces of four columns x words of four codes x lanes, with a matrix's two strands in adjacent lanes."""
    pieces = -(-max(len(matrix.losses) for matrix in matrices) // _WORD)
    columns = np.zeros((pieces * _WORD, UNKNOWN + 1, _LANES), np.int32)
    for index, matrix in enumerate(matrices):
        own = columns[: len(matrix.losses), :, 2 * index : 2 * index + 2]
        own[:, :UNKNOWN] = np.stack([matrix.losses, matrix.losses[::-1, ::-1]], axis=-1)
        own[:, UNKNOWN] = NO_HIT
    table = np.zeros((pieces, 1, _LANES), np.int32)
    for place in range(_WORD):
        table = (table[:, :, None] + columns[place::_WORD, None]).reshape(pieces, -1, _LANES)
    # Rows that straddle cache lines take half as long again to load.
    memory = np.empty(table.size + _CACHE_LINE, np.uint16)
    aligned = memory[-memory.ctypes.data % _CACHE_LINE // 2 :][: table.size].reshape(table.shape)
    aligned[:] = np.minimum(table, NO_HIT)
    return aligned


def _scan_block(tables: Sequence[Ints], promoters: Promoters, block: tuple[int, int, int]) -> Ints:
    batch, first, last = block
    starts = promoters.starts[first : last + 1]
    padding = np.full(len(tables[batch]) * _WORD, UNKNOWN, np.uint8)
    bases = np.concatenate([promoters.bases[starts[0] : starts[-1]], padding]).astype(np.uint16)
    words = np.zeros(len(bases) - _WORD + 1, np.uint16)
    for place in range(_WORD):
        words = words * (UNKNOWN + 1) + bases[place : place + len(words)]
    return _scan(tables[batch], words, starts - starts[0])


@kernel()
def _scan(table: Ints, words: Ints, starts: Ints) -> Ints:
    found = np.empty((len(starts) - 1, _LANES), np.uint16)
    for promoter in range(len(starts) - 1):
        _least_losses(
            table, words[starts[promoter] :], starts[promoter + 1] - starts[promoter], found[promoter]
        )
    return found


@intrinsic
def _least_losses(_: Any, table: Any, words: Any, positions: Any, found: Any) -> Any:
    """`found[:] = min over i < positions of the sum over pieces p of table[p, words[i + 4 p]]`.

    Sums stop at NO_HIT. Written with LLVM's portable vectors, which stay in registers; numba's own loops
    keep them in memory and take several times as long.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        table, words, found = (
            context.make_array(signature.args[i])(context, builder, arguments[i]) for i in (0, 1, 3)
        )
        vector, index = ir.VectorType(ir.IntType(16), _LANES), ir.IntType(64)

        def fold(operation: str, variable: Any, value: Any) -> None:
            kind = ir.FunctionType(vector, [vector, vector])
            function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{operation}.v{_LANES}i16")
            builder.store(builder.call(function, [builder.load(variable), value]), variable)

        def element(array: Any, offset: Any, piece: Any, stride: int) -> Any:
            offset = builder.add(offset, builder.mul(piece, index(stride)))
            return builder.load(builder.gep(array, [offset]), align=2)

        rows = builder.bitcast(table.data, vector.as_pointer())
        least = cgutils.alloca_once_value(builder, vector([NO_HIT] * _LANES))
        with cgutils.for_range(builder, arguments[2]) as position:
            total = cgutils.alloca_once_value(builder, vector(None))
            with cgutils.for_range(builder, builder.extract_value(table.shape, 0)) as piece:
                word = builder.zext(element(words.data, position.index, piece.index, _WORD), index)
                fold("uadd.sat", total, element(rows, word, piece.index, (UNKNOWN + 1) ** _WORD))
            fold("umin", least, builder.load(total))
        builder.store(builder.load(least), builder.bitcast(found.data, vector.as_pointer()), align=2)

    return types.void(table, words, positions, found), generate
