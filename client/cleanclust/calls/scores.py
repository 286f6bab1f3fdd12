"""Scoring samples."""

from typing import Literal, Unpack

from ..jobs import JobOptions
from ..results.dataset import Dataset
from ..v1 import scores_pb2 as pb
from .base import Calls, job
from .gene_lists import Genes
from .signatures import SETS_REMARK, Sets, set_fields


class ScoreCalls(Calls):
    @job(pb.ScoreSamplesRequest, sets=SETS_REMARK)
    def score_samples(
        self,
        dataset: Dataset | str,
        sets: Sets | None = None,
        *,
        up: Genes | None = None,
        down: Genes | None = None,
        species: str | int | None = None,
        method: Literal["mean", "ssgsea", "gsva"] | None = None,
        name: str | None = None,
        seed: int | None = None,
        **options: Unpack[JobOptions],
    ) -> Dataset:
        """Give each sample a score for each module, gene set or signature.

        Returns:
            A dataset of sets x samples. Its `sets` says how many genes of each were found, and whether they
            move together here.

        Example:
            levels = lab.score_samples("duke", sets=["hallmark"], method="gsva")
        """
        return self._run(pb.ScoreSamplesRequest, locals(), **set_fields(self._connection, sets, up, down))
