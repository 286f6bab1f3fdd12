"""Comparing clusterings."""

from collections.abc import Sequence
from typing import Literal, Unpack

from ..jobs import JobOptions
from ..results import Release, Result
from ..results.comparison import Candidates, Comparison, InformativeGenes
from ..v1 import comparison_pb2 as pb
from .base import DEFAULT, Calls, Default, job
from .clustering import gene_choice
from .gene_lists import Genes

Results = str | Result | Sequence[str | Result]


class ComparisonCalls(Calls):
    @job(pb.CompareRequest)
    def compare(
        self,
        results: Sequence[str | Result],
        *,
        threshold: float | None = None,
        **options: Unpack[JobOptions],
    ) -> Comparison:
        """Compare two or more results of `clean`: how coherent each is, and how well each two agree.

        Returns:
            Each result's coherence, and each pair's agreement.

        Example:
            pairs = lab.compare([unc_scores, duke_scores]).pairs
        """
        return self._run(pb.CompareRequest, locals())

    @job(
        pb.RankClusteringsRequest, top="None keeps all that are expressed.", genes="Give them, or their file."
    )
    def rank_clusterings(
        self,
        datasets: str | Release | Sequence[str | Release],
        *,
        sets: str | Release | Sequence[str | Release] | None = None,
        methods: Sequence[Literal["csimm", "euclidean", "pearson"]] | None = None,
        top: int | Default | None = DEFAULT,
        filter: Literal["sd", "copa"] | None = None,
        unmapped: Literal["last", "keep"] | None = None,
        genes: Genes | None = None,
        permutations: int | None = None,
        seed: int | None = None,
        threshold: float | None = None,
        **options: Unpack[JobOptions],
    ) -> Comparison:
        """Cluster each dataset in the CLEAN paper's six ways, score each tree, and compare the scores.

        Returns:
            A comparison whose `ranking` has the most coherent way first.

        Example:
            ranked = lab.rank_clusterings(["unc", "duke"], sets=["go:bp"], methods=["pearson"])
        """
        return self._run(pb.RankClusteringsRequest, locals(), **gene_choice(self._connection, top, genes))

    @job(pb.InformativeGenesRequest)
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

        Returns:
            For each list, the samples' tree and its pair ROC.

        Example:
            lists = lab.informative_genes([human_scores, mouse_scores], label="tissue")
        """
        return self._run(pb.InformativeGenesRequest, locals())

    @job(pb.CandidatesRequest)
    def candidates(
        self, results: Results, *, threshold: float | None = None, **options: Unpack[JobOptions]
    ) -> Candidates:
        """Find the genes with a significant cwCLEAN and a CLEAN of 0 in each of one or more results.

        Returns:
            Each candidate, with its module in each result.

        Example:
            found = lab.candidates([unc_scores, duke_scores])
        """
        return self._run(pb.CandidatesRequest, locals())
