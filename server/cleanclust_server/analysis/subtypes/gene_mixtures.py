"""One-dimensional Gaussian mixtures, fitted to each gene as mclust fits its models E and V.

Nearly all the time goes into `_expect`. Its loops vectorise because they call no library function:
powers and logs of 2 are polynomials, and a gene's values are padded to whole vectors with weights of 0.
"""

import math
from typing import NamedTuple

import numpy as np

from cleanclust_server.analysis.kernel import Floats, kernel

MOST_COMPONENTS = 6
_TOLERANCE = 1e-5
_MOST_STEPS = 100_000
_LEAST_VARIANCE = float(np.finfo(np.float64).eps)
_LEAST_MASS = math.sqrt(_LEAST_VARIANCE)
_PADDING = 32
_LN2 = math.log(2)
_POWER_TERMS = tuple(_LN2**power / math.factorial(power) for power in range(9))
_FAST = {"contract", "reassoc", "nsz", "nnan", "ninf"}


class Mixtures(NamedTuple):
    """Each gene's best mixture. The last three are genes x 6, with a weight of 0 for unused components."""

    bic: Floats
    weights: Floats
    means: Floats
    variances: Floats


def fit_mixtures(values: Floats) -> Mixtures:
    """The mixture of 1 to 6 components with the best BIC, for each row. No row may be constant."""
    bic = np.empty(len(values))
    best = np.empty((3, len(values), MOST_COMPONENTS))
    ordered = np.sort(np.asarray(values, np.float64, order="C"), axis=1)
    _fit_rows(ordered, bic, best)
    return Mixtures(bic, *best)


@kernel()
def _fit_rows(ordered: Floats, bic: Floats, best: Floats) -> None:
    samples = ordered.shape[1]
    points, counts = np.empty(samples + _PADDING), np.empty(samples + _PADDING)
    scratch = np.empty((MOST_COMPONENTS + 3, samples + _PADDING - samples % _PADDING))
    start, model = np.empty((3, MOST_COMPONENTS)), np.empty((3, MOST_COMPONENTS))
    sums = np.empty((3, MOST_COMPONENTS))
    for gene in range(len(ordered)):
        distinct = _tally(ordered[gene], points, counts)
        padded = -(-distinct // _PADDING) * _PADDING
        bic[gene] = -np.inf
        for size in range(1, min(MOST_COMPONENTS, distinct - 1) + 1):
            _quantile_classes(ordered[gene], size, start)
            for spreads in range(1, size + 1, max(size - 1, 1)):  # one variance for all, then one each
                for part in range(size):
                    model[1, part] = start[1, part]
                    sums[0, part], sums[1, part], sums[2, part] = start[0, part], 0, start[2, part]
                fit = _em(points[:padded], counts[:padded], samples, size, spreads, model, sums, scratch)
                score = 2 * fit - (2 * size - 1 + spreads) * math.log(samples)
                if score > bic[gene]:
                    bic[gene] = score
                    for part in range(MOST_COMPONENTS):
                        for field in range(3):
                            best[field, gene, part] = model[field, part] if part < size else 0


@kernel()
def _tally(ordered: Floats, points: Floats, counts: Floats) -> int:
    """Merge tied values, which are most of a table saved with one decimal. Returns how many are left."""
    distinct = 0
    for at in range(len(points)):
        points[at], counts[at] = ordered[0], 0
    for at in range(len(ordered)):
        if at == 0 or ordered[at] != ordered[at - 1]:
            points[distinct] = ordered[at]
            distinct += 1
        counts[distinct - 1] += 1
    return distinct


@kernel()
def _quantile_classes(ordered: Floats, size: int, classes: Floats) -> None:
    """Cut at quantiles, and put each class's count, mean and sum of squares in the rows of `classes`.

    Where ties make quantiles coincide, more are taken, and those closest to the next are dropped.
    """
    last = len(ordered) - 1
    edges = np.empty(2 * last + 2 * size + 2)
    found, steps = 0, size - 1
    while found <= size:
        steps += 1
        found = 0
        for step in range(steps + 1):
            position = last * (1.0 if step == steps else step * (1 / steps))
            below = int(position)
            edge = ordered[below]
            if position > below and ordered[below + 1] != edge:
                edge = (1 - (position - below)) * edge + (position - below) * ordered[below + 1]
            if found == 0 or edge != edges[found - 1]:
                edges[found] = edge
                found += 1
    widths = np.empty(found)
    for at in range(found):
        widths[at] = edges[at + 1] - edges[at] if at < found - 1 else np.inf
    for _ in range(found - size - 1):
        narrowest = 0
        for at in range(found):
            if widths[at] < widths[narrowest]:
                narrowest = at
        edges[narrowest], widths[narrowest] = np.nan, np.inf
    stop, upper = 0, 0
    while np.isnan(edges[upper]):
        upper += 1
    for part in range(size):
        upper += 1
        while np.isnan(edges[upper]):
            upper += 1
        first, total, squares = stop, 0.0, 0.0
        while stop <= last and (part == size - 1 or ordered[stop] < edges[upper]):
            total += ordered[stop]
            stop += 1
        mean = total / max(stop - first, 1)
        for at in range(first, stop):
            squares += (ordered[at] - mean) ** 2
        classes[0, part], classes[1, part], classes[2, part] = stop - first, mean, squares


@kernel(_nrt=False)
def _em(
    points: Floats,
    counts: Floats,
    samples: int,
    size: int,
    spreads: int,
    model: Floats,
    sums: Floats,
    scratch: Floats,
) -> float:
    """Fit `model` (rows: weights, means, variances). The log-likelihood, or -inf if a component collapses."""
    before, fit = np.inf, -np.inf
    for step in range(_MOST_STEPS):
        pooled = 0.0
        for part in range(size):
            if sums[0, part] <= _LEAST_MASS:
                return -np.inf
            shift = sums[1, part] / sums[0, part]
            squares = sums[2, part] - shift * sums[1, part]
            pooled += squares / samples
            model[0, part] = sums[0, part] / samples
            model[1, part] += shift
            model[2, part] = squares / sums[0, part]
        for part in range(size):
            if spreads == 1:
                model[2, part] = pooled
            if model[2, part] <= _LEAST_VARIANCE:
                return -np.inf
        if step > 1 and abs(fit - before) <= _TOLERANCE * (1 + abs(fit)):
            break
        before, fit = fit, _expect(points, counts, size, model, sums, scratch)
    return fit


@kernel(fastmath=_FAST, _nrt=False)
def _expect(points: Floats, counts: Floats, size: int, model: Floats, sums: Floats, scratch: Floats) -> float:
    """The log-likelihood. `sums` gets each component's mass and two moments about its present mean."""
    top, total, lower = scratch[MOST_COMPONENTS], scratch[MOST_COMPONENTS + 1], scratch[MOST_COMPONENTS + 2]
    for at in range(len(points)):
        top[at], total[at] = -1e300, 0.0
    for part in range(size):
        density, mean, steepness = scratch[part], model[1, part], 0.5 / (_LN2 * model[2, part])
        height = 0.5 * _log2(model[0, part] ** 2 / (2 * math.pi * model[2, part]))
        # A maximum that is written in place becomes a masked store, which AMD's AVX2 does very slowly.
        top, lower = lower, top
        for at in range(len(points)):
            density[at] = value = height - steepness * (points[at] - mean) ** 2
            top[at] = max(lower[at], value)
    for part in range(size):
        density = scratch[part]
        for at in range(len(points)):
            density[at] = _exp2(max(density[at] - top[at], -200.0))
            total[at] += density[at]
    fit = 0.0
    for at in range(len(points)):
        fit += counts[at] * (top[at] + _log2(total[at]))
        total[at] = counts[at] / total[at]
    for part in range(size):
        density, mean = scratch[part], model[1, part]
        mass = first = second = 0.0
        for at in range(len(points)):
            share, offset = density[at] * total[at], points[at] - mean
            mass += share
            first += share * offset
            second += share * offset * offset
        sums[0, part], sums[1, part], sums[2, part] = mass, first, second
    return fit * _LN2


@kernel(fastmath=_FAST)
def _exp2(power: float) -> float:
    """2 ** power to 3e-10, for powers that a double can hold."""
    whole = np.rint(power)
    x, c = power - whole, _POWER_TERMS
    tail = c[4] + x * (c[5] + x * (c[6] + x * (c[7] + x * c[8])))
    # Adding 2 ** 52 leaves an integer in the low bits, from where it shifts into the exponent.
    scale = np.int64(np.float64(whole + (2.0**52 + 1023)).view(np.int64) << 52).view(np.float64)
    return scale * (c[0] + x * (c[1] + x * (c[2] + x * (c[3] + x * tail))))


@kernel(fastmath=_FAST)
def _log2(value: float) -> float:
    """log2 of a positive number to 1e-10, from the series of atanh."""
    bits = np.float64(value).view(np.int64)
    exponent = (bits - 0x3FE6A09E667F3BCD) >> 52  # those bits are sqrt(1/2)
    mantissa = np.int64(bits - (exponent << 52)).view(np.float64)
    x = (mantissa - 1) / (mantissa + 1)
    y = x * x
    series = 1 + y * (1 / 3 + y * (1 / 5 + y * (1 / 7 + y * (1 / 9 + y * (1 / 11)))))
    return np.int32(exponent) + 2 / _LN2 * x * series
