"""The form in which every source hands over a collection of gene sets."""

from dataclasses import dataclass, field

import pandas as pd

from cleanclust.notes import Note


@dataclass(frozen=True)
class SetTables:
    """`sets` has set_id, name, part and url; `members` has set_id and gene, the id as the source wrote it."""

    sets: pd.DataFrame
    members: pd.DataFrame
    notes: list[Note] = field(default_factory=list)
