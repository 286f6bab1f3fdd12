"""What subtypes and sweeps share in choosing a dataset's genes."""

from typing import Annotated, Literal

import numpy as np
from pydantic import AfterValidator, Field

from ..analysis.subtypes.selection import GeneChooser, checked_count
from ..analysis.work import Work
from .datasets import StoredDataset

Count = Annotated[str, AfterValidator(checked_count)]
GroupCount = Annotated[int, Field(ge=2)] | Literal["stable", "gap"]


def usable_genes(dataset: StoredDataset, work: Work) -> GeneChooser:
    work.progress("Ranking genes")
    table = dataset.expression
    values, ids = table.to_numpy(np.float64), table.index.to_numpy(object)
    return GeneChooser(values, ids, floor=dataset.floor, work=work)
