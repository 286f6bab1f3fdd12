"""Scoring clusterings."""

from typing import Literal, Unpack

from ..jobs import JobOptions
from ..results.clustering import Clustering
from ..results.scores import Scores
from ..v1 import clean_pb2 as pb
from .base import Calls, job
from .lookups import Collections
from .set_tests import Background, SizeRange, background_fields, size_fields


class CleanCalls(Calls):
    @job(
        pb.CleanRequest,
        cluster_size="Give a pair, with None for no limit.",
        set_size="Give a pair, with None for no limit.",
    )
    def clean(
        self,
        clustering: Clustering | str,
        sets: Collections,
        *,
        permutations: int | None = None,
        seed: int | None = None,
        cluster_size: SizeRange | None = None,
        set_size: SizeRange | None = None,
        max_q: float | None = None,
        background: Background | None = None,
        universe: Literal["annotated", "background"] | None = None,
        **options: Unpack[JobOptions],
    ) -> Scores:
        """Score how strongly each gene clusters with genes that share a function.

        A score is the best -log10 q of many tests, so it is no p-value: judge it by the genes' own q.

        Returns:
            The genes' scores with their p and q, and the modules with their sets.

        Example:
            scores = lab.clean(lab.cluster("unc"), sets=["go:bp"])
        """
        name, listed = background_fields(background, self._connection)
        sizes = {
            "cluster_size": size_fields("cluster_size", cluster_size),
            "set_size": size_fields("set_size", set_size),
        }
        return self._run(pb.CleanRequest, locals(), background=name, background_genes=listed, **sizes)
