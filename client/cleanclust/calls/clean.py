"""Scoring clusterings."""

from typing import Unpack

from ..jobs import JobOptions
from ..results.clustering import Clustering
from ..results.scores import Scores
from ..v1 import clean_pb2 as pb
from .base import Calls
from .lookups import Collections
from .set_tests import Background, SizeRange, background_fields, size_fields


class CleanCalls(Calls):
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
        universe: str | None = None,
        **options: Unpack[JobOptions],
    ) -> Scores:
        """Score how strongly each gene clusters with genes that share a function.

        A score is the best -log10 q of many tests, so it is no p-value: judge it by the genes' own q.

        Args:
            clustering: what `cluster` or `import_clustering` returned, or its id.
            sets: collections, such as ["go:bp", "kegg@2"]. Each is tested on its own.
            permutations: of the gene ids, which test genes and modules: 0, or 20 and more. Default 100.
            seed: of the permutations. Default 0.
            cluster_size: the least and most leaves of a cluster; None for no most. Default (10, 1000).
            set_size: the least and most background genes of a set. Default (10, 1000).
            max_q: a set counts in a cluster where its q is under this. Default 0.1.
            background: more genes than the clustered ones: a dataset, a list of ids, or "genome".
            universe: "annotated", the background's genes in any eligible set, or all of the "background".
                Default: annotated, but background for a collection with under 10 eligible sets.
        """
        name, listed = background_fields(background, self._connection)
        return self._run(
            pb.CleanRequest,
            options,
            clustering=clustering,
            sets=sets,
            permutations=permutations,
            seed=seed,
            cluster_size=size_fields("cluster_size", cluster_size),
            set_size=size_fields("set_size", set_size),
            max_q=max_q,
            background=name,
            background_genes=listed,
            universe=universe,
        )
