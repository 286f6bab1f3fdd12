"""How any model reads a clinical column: as a measurement, or as levels in their natural order."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from cleanclust.errors import InvalidInput, examples
from cleanclust.natural_order import naturally
from cleanclust_server.analysis.kernel import Floats, Ints

MOST_LEVELS = 50
THIRDS = ["low", "middle", "high"]
# Under such a name a whole number is a label.
_LABEL = re.compile(
    r"(.*[\W_])?(batch|plate|run|lane|chip|site|cent(er|re)|study|block|pair|replicate|rep|patient|subject|donor"
    r"|individual|animal|mouse|litter|cage|cell|line|group|cluster|class|(sub)?type)([\W_]?(id|no|number))?",
    re.I,
)


def as_text(values: pd.Series) -> pd.Series:
    """Values as a person would write them, so a code of 2.0 is "2". Missing ones stay missing."""
    return values.astype(str).str.strip().str.replace(r"^(-?\d+)\.0+$", r"\1", regex=True)


def measurement(cells: pd.Series, categorical: bool = False) -> Floats | None:
    """The numbers of a column with no gaps. None where it holds labels, or only two values."""
    if categorical:
        return None
    numbers = pd.to_numeric(cells, errors="coerce").to_numpy(float)
    finite = np.isfinite(numbers)
    distinct = np.unique(numbers[finite])
    if _LABEL.fullmatch(str(cells.name)) and not (distinct % 1).any():
        return None
    if finite.all():
        return numbers if len(distinct) > 2 else None
    if len(distinct) > 10:
        words = cells[~finite]
        raise InvalidInput(
            f"{cells.name!r} looks like a measurement, but also holds {examples(words.unique())} "
            f"(sample {words.index[0]!r}). Correct those cells or leave them empty, "
            "and import the table again."
        )
    return None


def levels_of(values: pd.Series) -> tuple[Ints, list[str]]:
    """Each value's code (-1: missing), and the levels' names: as `in_order` put them, or else naturally."""
    if isinstance(values.dtype, pd.CategoricalDtype) and values.dtype.ordered:
        used = values.cat.remove_unused_categories().cat
        return used.codes.to_numpy(int), used.categories.tolist()
    codes, distinct = pd.factorize(values)
    written = as_text(pd.Series(distinct)).tolist()
    names = naturally(set(written))
    places = {name: place for place, name in enumerate(names)}
    return np.array([*map(places.get, written), -1])[codes], names


def in_order(values: pd.Series, first: Sequence[str]) -> pd.Series:
    """The values as levels that keep this order. Any others follow."""
    codes, names = levels_of(values)
    order = list(dict.fromkeys([*filter(set(names).__contains__, first), *names]))
    levels = pd.Categorical.from_codes(codes, pd.Index(names, dtype="str"))
    return pd.Series(levels.reorder_categories(order, ordered=True), values.index, name=values.name)


def few_levels(values: pd.Series, what: str) -> tuple[Ints, list[str]]:
    """`levels_of`, where they are few enough to compare."""
    codes, names = levels_of(values)
    if len(names) > MOST_LEVELS:
        raise InvalidInput(
            f"{what}: there are {len(names):,} different values ({examples(names)}), "
            f"and at most {MOST_LEVELS} can be compared. "
            "Cut a measurement into a few classes, or give it as a numeric covariate."
        )
    return codes, names


def thirds(values: pd.Series) -> "pd.Series[str]":
    """Each value's third. Equal values stay together, in the third that holds their middle."""
    places = 3 * (values.rank() - 0.5) // values.count()
    return places.map(dict(enumerate(THIRDS))).astype("str")


def indicators(codes: Ints, levels: Sequence[int] | Ints) -> Floats:
    """Samples x levels: 1 where the sample has that level."""
    return np.equal.outer(codes, levels).astype(float)
