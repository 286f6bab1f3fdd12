"""Dot products of rows that are rounded to 16-bit integers.

An x86 processor multiplies these at twice the rate of float32, and BLAS has no routine for them. Other
processors gain nothing, so there the same integers are held as float32 and go to BLAS.
"""

import math
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic
from numpy.typing import NDArray

from cleanclust_server.analysis.kernel import INNER, VECTORISED, Floats, Ints, kernel
from cleanclust_server.analysis.lanes import aligned_rows

Rounded = NDArray[Any]

# A row is scaled to this length before it is rounded. No product can then overflow 32 bits.
LENGTH = 32_767

_FEATURES = (
    get_host_cpu_features() if numba.config.CPU_FEATURES is None else numba.config.CPU_FEATURES
).split(",")
_LANES = 16 if "+avx512bw" in _FEATURES else 8 if "+avx2" in _FEATURES else 0
# The sums of 6 rows by 2 vectors, and their operands, fill the 16 registers of AVX2.
_ROWS, _COLUMNS = 6, 2 * _LANES


def empty_rows(count: int, width: int) -> Rounded:
    """Room for rounded rows. Their values are multiplied in pairs, so an odd width gains a zero."""
    return np.zeros((count, width + width % 2), np.int16 if _LANES else np.float32)


@kernel(fastmath=VECTORISED, **INNER)
def round_row(row: Floats, stretch: float, rounded: Rounded) -> float:
    """Round a row that `stretch` brings to `LENGTH`, and return its share of a product's worst error.

    The error is at most the sum, over the two rows, of that share times the squared length.
    """
    slips = 0.0
    for column in range(len(row)):
        value = row[column] * stretch
        whole = np.rint(value)
        rounded[column] = np.int32(whole)
        slips += (value - whole) ** 2
    # Cauchy-Schwarz, then xy <= (usual * x^2 + y^2 / usual) / 2, which is tight where a row slips as usual.
    slip, usual = math.sqrt(slips) / LENGTH, math.sqrt(len(row) / 12) / LENGTH
    summing = 0 if _LANES else len(row) * 2.0**-24  # Integers are summed exactly.
    return (usual + slip**2 / usual + slip**2 + summing * (1 + slip) ** 2) / 2


def products(down: Rounded, across: Rounded) -> Floats:
    """`down @ across.T`, for rows in C order. It may have further rows and columns, which mean nothing."""
    if down.dtype != np.int16:
        return down @ across.T
    panel = aligned_rows(1, down.shape[1] // 2 * _COLUMNS, np.int32)[0]
    return _products(down.view(np.int32), across.view(np.int32), panel, down is across)


@kernel()
def _products(down: Ints, across: Ints, panel: Ints, symmetric: bool) -> Floats:
    """An entry of a row is a pair of its values."""
    out = np.empty((len(down) + -len(down) % _ROWS, len(across) + -len(across) % _COLUMNS), np.float32)
    for left in range(0, len(across), _COLUMNS):
        for first in (0, _LANES):  # Memory serves fewer rows side by side faster.
            for pair in range(down.shape[1]):
                for lane in range(_LANES):  # A fixed number, since that is unrolled: the last row fills up.
                    row = np.uint64(min(left + first + lane, len(across) - 1))
                    panel[np.uint64(pair * _COLUMNS + first + lane)] = across[row, pair]
        for top in range(0, min(left + _COLUMNS, len(down)) if symmetric else len(down), _ROWS):
            _multiply(down, top, panel, out, left)
    for i in range(len(down) if symmetric else 0):
        for j in range(i):
            out[i, j] = out[j, i]
    return out


@intrinsic
def _multiply(_: Any, down: Any, top: Any, panel: Any, out: Any, left: Any) -> Any:
    """Fill `_ROWS` x `_COLUMNS` of `out`, from that corner, with sums that stay in registers."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        index, sums = ir.IntType(64), ir.VectorType(ir.IntType(32), _LANES)
        halves, floats = ir.VectorType(ir.IntType(16), 2 * _LANES), ir.VectorType(ir.FloatType(), _LANES)
        name = "llvm.x86.avx512.pmaddw.d.512" if _LANES == 16 else "llvm.x86.avx2.pmadd.wd"
        add_pairs = builder.module.declare_intrinsic(name, fnty=ir.FunctionType(sums, [halves, halves]))
        rows, columns, target = (
            context.make_array(signature.args[i])(context, builder, arguments[i]) for i in (0, 2, 3)
        )
        count, pairs = cgutils.unpack_tuple(builder, rows.shape)
        out_width = builder.extract_value(target.shape, 1)

        def at(array: Any, row: Any, width: Any, column: Any, kind: Any) -> Any:
            place = builder.add(builder.mul(row, width), column)
            return builder.bitcast(builder.gep(array.data, [place]), kind.as_pointer())

        numbers = [builder.add(arguments[1], index(i)) for i in range(_ROWS)]
        sources = [builder.select(builder.icmp_signed("<", n, count), n, arguments[1]) for n in numbers]
        starts = [index(0), index(_LANES)]
        totals = [[cgutils.alloca_once_value(builder, sums(None)) for _ in starts] for _ in numbers]
        with cgutils.for_range(builder, pairs) as loop:
            across = [
                builder.load(at(columns, loop.index, index(_COLUMNS), s, halves), align=4) for s in starts
            ]
            for source, row in zip(sources, totals, strict=True):
                pair = builder.load(at(rows, source, pairs, loop.index, sums.element))
                first = builder.insert_element(sums(None), pair, index(0))
                repeated = builder.bitcast(builder.shuffle_vector(first, first, sums(None)), halves)
                for vector, total in zip(across, row, strict=True):
                    builder.store(
                        builder.add(builder.load(total), builder.call(add_pairs, [repeated, vector])), total
                    )
        for number, row in zip(numbers, totals, strict=True):
            for start, total in zip(starts, row, strict=True):
                place = at(target, number, out_width, builder.add(arguments[4], start), floats)
                builder.store(builder.sitofp(builder.load(total), floats), place, align=4)

    return types.void(down, types.int64, panel, out, types.int64), generate
