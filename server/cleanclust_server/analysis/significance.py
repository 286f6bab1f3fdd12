"""False discovery rates, and the one at which a result counts something as found."""

import numpy as np

from cleanclust_server.analysis.kernel import Floats

SIGNIFICANT_Q = 0.05


def q_values(p: Floats) -> Floats:
    """Benjamini and Hochberg's."""
    order = np.argsort(p)[::-1]
    q = np.empty(len(p))
    q[order] = np.minimum.accumulate(p[order] * len(p) / np.arange(len(p), 0, -1))
    return q
