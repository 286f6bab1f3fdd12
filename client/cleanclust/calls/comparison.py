"""Comparing clusterings."""

from collections.abc import Sequence
from typing import Unpack

from ..jobs import JobOptions
from ..results import Release, Result
from ..results.comparison import Candidates, Comparison, InformativeGenes
from ..v1 import comparison_pb2 as pb
from .base import DEFAULT, Calls, Default
from .clustering import gene_choice
from .gene_lists import Genes

Results = str | Result | Sequence[str | Result]


class ComparisonCalls(Calls):
    def compare(
        self,
        results: Sequence[str | Result],
        *,
        threshold: float | None = None,
        **options: Unpack[JobOptions],
    ) -> Comparison:
        """Compare two or more results of `clean`: how coherent each is, and how well each two agree.

        Args:
            threshold: call a gene significant when its score is above this. Default: when its permutation
                q is at most 0.05, or, if some result has no permutations, when it passes `max_q`.
        """
        return self._run(pb.CompareRequest, options, results=results, threshold=threshold)

    def rank_clusterings(
        self,
        datasets: str | Release | Sequence[str | Release],
        *,
        sets: str | Release | Sequence[str | Release] | None = None,
        methods: Sequence[str] | None = None,
        top: int | Default | None = DEFAULT,
        filter: str | None = None,
        unmapped: str | None = None,
        genes: Genes | None = None,
        permutations: int | None = None,
        seed: int | None = None,
        threshold: float | None = None,
        **options: Unpack[JobOptions],
    ) -> Comparison:
        """Cluster each dataset in the CLEAN paper's six ways, score each tree, and compare: see `.ranking`.

        Args:
            methods: any of "csimm", "euclidean" and "pearson". Each is run scaled and unscaled. Default: all.

        The others are as in `cluster`, `clean` and `compare`.
        """
        return self._run(
            pb.RankClusteringsRequest,
            options,
            datasets=datasets,
            sets=sets,
            methods=methods,
            permutations=permutations,
            seed=seed,
            threshold=threshold,
            filter=filter,
            unmapped=unmapped,
            **gene_choice(self._connection, top, genes),
        )

    def informative_genes(
        self,
        results: Results,
        *,
        label: str,
        top: int | None = None,
        threshold: float | None = None,
        **options: Unpack[JobOptions],
    ) -> InformativeGenes:
        """Cluster samples on the significant genes and on other lists, and see which best recovers `label`.

        Args:
            results: one or more results of `clean`. The samples of their datasets are clustered together.
            label: a clinical column of each dataset, such as "tissue".
            top: the length of the list by COPA. Default: that of the list by CLEAN.
            threshold: as in `compare`.
        """
        return self._run(
            pb.InformativeGenesRequest, options, results=results, label=label, top=top, threshold=threshold
        )

    def candidates(
        self, results: Results, *, threshold: float | None = None, **options: Unpack[JobOptions]
    ) -> Candidates:
        """Find the genes with a significant cwCLEAN and a CLEAN of 0 in each of one or more results.

        Args:
            threshold: ask instead for a cwCLEAN above this.
        """
        return self._run(pb.CandidatesRequest, options, results=results, threshold=threshold)
