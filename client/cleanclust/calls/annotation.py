"""Loading annotation. Each call returns the new release, or the newest if its content is the same."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, Unpack

import pandas as pd

from ..connection import Connection
from ..errors import InvalidInput
from ..jobs import FileSource, JobOptions
from ..results import Release
from ..v1 import annotation_pb2 as pb
from .base import Calls, job
from .gene_lists import listed


class AnnotationCalls(Calls):
    @job(pb.IngestGenesRequest)
    def ingest_genes(
        self,
        gene_info: FileSource | None = None,
        *,
        history: FileSource | None = None,
        species: str | int | Sequence[str | int] | None = None,
        **options: Unpack[JobOptions],
    ) -> Release | list[Release]:
        """Load NCBI's gene_info, and its gene_history for retired ids. With no `gene_info`, download both.

        Returns:
            The release, or for several species a list of them.

        Example:
            lab.ingest_genes("Homo_sapiens.gene_info.gz")
        """
        return self._run(pb.IngestGenesRequest, locals())

    @job(pb.IngestGoRequest)
    def ingest_go(
        self,
        ontology: FileSource | None = None,
        annotations: FileSource | None = None,
        *,
        species: str | int | Sequence[str | int] | None = None,
        evidence: Sequence[str] | None = None,
        exclude_evidence: Sequence[str] | None = None,
        regulates: bool | None = None,
        name: str | None = None,
        **options: Unpack[JobOptions],
    ) -> Release | list[Release]:
        """Load the Gene Ontology as the collection `go`, with the parts `go:bp`, `go:mf` and `go:cc`.

        Returns:
            The release, or for several species a list of them.

        Example:
            lab.ingest_go("go-basic.obo", "gene2go.gz", exclude_evidence=["IEA"])
        """
        return self._run(pb.IngestGoRequest, locals())

    @job(pb.IngestHomologeneRequest)
    def ingest_homologene(self, file: FileSource | None = None, **options: Unpack[JobOptions]) -> Release:
        """Load homologene.data, or download it, as the ortholog table `homologene`.

        Returns:
            The release.

        Example:
            lab.ingest_homologene("homologene.data")
        """
        return self._run(pb.IngestHomologeneRequest, locals())

    @job(pb.IngestOrthologsRequest)
    def ingest_orthologs(
        self,
        file: FileSource | None = None,
        *,
        species: Sequence[str | int] | None = None,
        **options: Unpack[JobOptions],
    ) -> Release:
        """Load NCBI's gene_orthologs, or download it, as the ortholog table `orthologs`.

        Returns:
            The release.

        Example:
            lab.ingest_orthologs("gene_orthologs.gz", species=["human", "mouse"])
        """
        return self._run(pb.IngestOrthologsRequest, locals())

    @job(pb.ImportSetsRequest, sets="A dict of each set's genes will do too.")
    def import_sets(
        self,
        name: str,
        sets: FileSource | pd.DataFrame | Mapping[Any, Iterable[object]],
        *,
        species: str | int,
        layout: Literal["gmt", "gmx", "pairs"] | None = None,
        id_column: int | None = None,
        probes: FileSource | pd.DataFrame | None = None,
        **options: Unpack[JobOptions],
    ) -> Release:
        """Store gene sets as the next release of the collection `name`.

        Returns:
            The release.

        Example:
            lab.import_sets("hallmark", "h.all.gmt", species="human")
        """
        if isinstance(sets, list | tuple | set):
            raise InvalidInput("sets: should be a file, a DataFrame or a dict, such as {'name': genes}.")
        if isinstance(sets, pd.Series) and sets.map(pd.api.types.is_list_like).any():
            sets = sets.to_dict()
        source = _pairs(self._connection, sets) if isinstance(sets, Mapping) else sets
        return self._run(pb.ImportSetsRequest, locals(), sets=source)


def _pairs(connection: Connection, sets: Mapping[Any, Iterable[object]]) -> pd.DataFrame:
    names, members = [], []
    for name, genes in sets.items():
        if isinstance(genes, str | bytes) or not isinstance(genes, Iterable):
            raise InvalidInput(f"sets: the genes of {name!r} should be a list; got {repr(genes)[:80]}.")
        # An empty set goes too, for the server to note.
        ids = listed(connection, f"sets[{name!r}]", genes).ids or [""]
        names += [str(name)] * len(ids)
        members += ids
    return pd.DataFrame({"set": names, "gene": members}, dtype="str")
