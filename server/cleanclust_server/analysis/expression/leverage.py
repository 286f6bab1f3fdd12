"""Profiles that are little but one sample, such as a tumour that was cut with some muscle."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from cleanclust.notes import Note
from cleanclust_server.analysis.kernel import Floats, Ints
from cleanclust_server.analysis.standard import standardised

# Among fewer, chance alone often gives one sample half of the variance.
_FEWEST_SAMPLES = 20
_SHOWN = 3
PULLED_IN = "That value was pulled in to the nearest of the others"


def dominant_samples(rows: Floats) -> Ints:
    """For each centred row, the column that holds over half of its sum of squares, or -1."""
    squares = np.fmax(rows * rows, 0)
    dominated = (2 * squares.max(axis=1) > squares.sum(axis=1)) & (rows.shape[1] >= _FEWEST_SAMPLES)
    return np.where(dominated, squares.argmax(axis=1), -1)


def pulled_in(values: Floats, batches: Ints) -> tuple[Floats, Ints]:
    """`standardised` rows, each dominant value first moved to the nearest other of its batch, and its column.

    A hazard ratio would otherwise be little more than that one patient's fate.
    """
    standard = standardised(values, batches)
    dominant = dominant_samples(standard)
    if len(rows := np.flatnonzero(dominant >= 0)):
        own, cells = values[rows].astype(float), (np.arange(len(rows)), dominant[rows])
        others = np.where(np.equal.outer(batches[cells[1]], batches), own, np.nan)
        others[cells] = np.nan
        own[cells] = own[cells].clip(np.nanmin(others, axis=1), np.nanmax(others, axis=1))
        standard[rows] = standardised(own, batches)
    return standard, dominant


def dominance_notes(
    what: str, names: Iterable[str], dominant: Ints, samples: pd.Index, remedy: str = ""
) -> list[Note]:
    """`dominant` is from `dominant_samples`, for the rows with these `names`."""
    named = [f"{name} by {samples[at]}" for name, at in zip(names, dominant, strict=True) if at >= 0]
    listed = "; ".join(named[:_SHOWN]) + (f"; and {len(named) - _SHOWN:,} more" if named[_SHOWN:] else "")
    message = f"{what} driven by one sample, which holds over half of their variance: {listed}"
    return [Note("one_sample", message + (remedy and f". {remedy}"), tuple(named))] if named else []
