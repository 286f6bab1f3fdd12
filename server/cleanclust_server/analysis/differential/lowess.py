"""Cleveland's robust local regression (1979), fitted at points a hundredth of the range apart."""

import numpy as np

from cleanclust_server.analysis.kernel import Floats


def lowess(x: Floats, y: Floats, span: float, iterations: int = 3) -> tuple[Floats, Floats]:
    """Increasing points of `x`, and the curve there. It is straight between them."""
    order = np.argsort(x, kind="stable")
    x, y = x[order], y[order]
    anchors, width = _anchors(x), max(2, int(span * len(x) + 1e-7))
    starts = np.searchsorted(x[:-width] + x[width:], 2 * anchors)
    radii = np.maximum(anchors - x[starts], x[starts + width - 1] - anchors)
    # Where a whole window is ties, any tiny radius takes them all.
    near = np.zeros((len(anchors), len(x)))
    for weights, anchor, radius in zip(near, anchors, np.maximum(radii, 1e-9), strict=True):
        window = slice(*np.searchsorted(x, [anchor - 0.999 * radius, anchor + 0.999 * radius]))
        distances = np.abs(x[window] - anchor) / radius
        closeness = 1 - distances * distances * distances
        weights[window] = closeness * closeness * closeness
    centred = x - x.mean()
    moments = np.stack([np.ones(len(x)), centred, centred**2, y, centred * y])
    trust, curve = np.ones(len(x)), np.interp(anchors, x, y)
    for _ in range(iterations + 1):
        sums = (moments * trust) @ near.T
        mean, square, level, product = sums[1:] / np.maximum(sums[0], 1e-300)
        variance = square - mean**2
        sloped = variance > (0.001 * np.ptp(x)) ** 2
        slope = np.divide(product - mean * level, variance, out=np.zeros(len(anchors)), where=sloped)
        curve = np.where(sums[0] > 0, level + slope * (anchors - x.mean() - mean), curve)
        misses = np.abs(y - np.interp(x, anchors, curve))
        if (limit := 6 * np.median(misses)) <= 1e-7 * misses.mean():
            break
        trust = (1 - np.minimum(misses / limit, 1) ** 2) ** 2
    return anchors, curve


def _anchors(x: Floats) -> Floats:
    distinct, step, chosen = np.unique(x), 0.01 * np.ptp(x), [0]
    while (last := chosen[-1]) < len(distinct) - 1:
        chosen.append(max(last + 1, int(np.searchsorted(distinct, distinct[last] + step, "right")) - 1))
    return distinct[chosen]
