"""Testing sets against a ranking of genes."""

import os
from collections.abc import Mapping
from typing import Any, Literal, Unpack

import pandas as pd

from ..errors import InvalidInput
from ..jobs import FileSource, JobOptions
from ..list_files import names_a_file
from ..results import Result
from ..results.gsea import RankedSets
from ..v1 import gsea_pb2 as pb
from .base import Calls, job
from .ids import id_texts
from .lookups import Collections
from .set_tests import SizeRange, size_fields


class GseaCalls(Calls):
    @job(
        pb.GseaRequest,
        ranking="Or your own: a Series of numbers by gene, a .rnk file, or a table or its file.",
    )
    def gsea(
        self,
        ranking: Result | pd.Series | Mapping[Any, float] | FileSource,
        sets: Collections,
        *,
        species: str | int | None = None,
        column: str | int | None = None,
        id_column: str | int | None = None,
        repeats: Literal["mean", "extreme"] | None = None,
        set_size: SizeRange | None = None,
        seed: int | None = None,
        **options: Unpack[JobOptions],
    ) -> RankedSets:
        """Find the sets whose genes gather at the top or the bottom of a ranking.

        Returns:
            Every eligible set, best first, in its `table`. From `differential` or `prognosis`, its p allows
            for the correlation of genes. From a bare ranking it cannot, and is too small.

        Example:
            table = lab.gsea(changed, sets=["go:bp"]).table
        """
        sizes = size_fields("set_size", set_size)
        return self._run(pb.GseaRequest, locals(), set_size=sizes, **_ranking_fields(ranking))


def _ranking_fields(ranking: object) -> dict[str, Any]:
    if isinstance(ranking, pd.Series | Mapping):
        series = pd.Series(ranking)
        ranking = pd.DataFrame({"id": id_texts("ranking", series.index), "value": series.to_numpy()})
        ranking.columns = pd.Index(["id", "value" if series.name in (None, "id") else str(series.name)])
    if isinstance(ranking, pd.DataFrame | os.PathLike) or (
        isinstance(ranking, str) and names_a_file(ranking)
    ):
        return {"ranking": None, "file": ranking}
    if not isinstance(ranking, Result | str):
        raise InvalidInput(
            "ranking: should be a result, a Series of numbers by gene, a table or a file; got a "
            f"{type(ranking).__name__}. For a plain list of genes, use enrich."
        )
    return {}
