"""Loading annotation. Each call returns the new release, or the newest if its content is the same."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Unpack

import pandas as pd

from ..connection import Connection
from ..errors import InvalidInput
from ..jobs import FileSource, JobOptions
from ..results import Release
from ..v1 import annotation_pb2 as pb
from .base import Calls
from .gene_lists import listed


class AnnotationCalls(Calls):
    def ingest_genes(
        self,
        gene_info: FileSource | None = None,
        *,
        history: FileSource | None = None,
        species: str | int | Sequence[str | int] | None = None,
        **options: Unpack[JobOptions],
    ) -> Release | list[Release]:
        """Load NCBI's gene_info, and its gene_history for retired ids. With no `gene_info`, download both.

        Without `species`, a download is of human, and a file gives a release for each of its species.
        """
        return self._run(
            pb.IngestGenesRequest, options, gene_info=gene_info, history=history, species=species
        )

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

        Args:
            ontology: an OBO file. Default: download go-basic.obo.
            annotations: NCBI's gene2go or GAF 2.x. Default: download gene2go.
            species: default human. Several share one download, and give a release each.
            evidence: keep only these codes; "experimental" stands for all of that kind.
            exclude_evidence: leave out these codes, such as ["IEA"].
            regulates: follow the regulates relations as well as is_a and part_of, as Bioconductor does.
            name: another name than `go`, to keep two variants side by side.
        """
        return self._run(
            pb.IngestGoRequest,
            options,
            ontology=ontology,
            annotations=annotations,
            species=species,
            evidence=evidence,
            exclude_evidence=exclude_evidence,
            regulates=regulates,
            name=name,
        )

    def ingest_homologene(self, file: FileSource | None = None, **options: Unpack[JobOptions]) -> Release:
        """Load homologene.data, or download it, as the ortholog table `homologene`."""
        return self._run(pb.IngestHomologeneRequest, options, file=file)

    def ingest_orthologs(
        self,
        file: FileSource | None = None,
        *,
        species: Sequence[str | int] | None = None,
        **options: Unpack[JobOptions],
    ) -> Release:
        """Load NCBI's gene_orthologs, or download it. `species` defaults to all that are known by name."""
        return self._run(pb.IngestOrthologsRequest, options, file=file, species=species)

    def import_sets(
        self,
        name: str,
        sets: FileSource | pd.DataFrame | Mapping[Any, Iterable[object]],
        *,
        species: str | int,
        layout: str | None = None,
        id_column: int | None = None,
        probes: FileSource | pd.DataFrame | None = None,
        **options: Unpack[JobOptions],
    ) -> Release:
        """Store gene sets as the next release of the collection `name`.

        Args:
            sets: a GMT or GMX file, a file or DataFrame of set and gene, or a dict of each set's genes.
            layout: "gmt", "gmx" or "pairs", where neither the file's name nor its shape tells.
            id_column: in GMT or GMX, whether a set's id is its field 1 or 2. Default: told from them.
            probes: for sets of probes, their probe table.
        """
        if isinstance(sets, list | tuple | set):
            raise InvalidInput("sets: should be a file, a DataFrame or a dict, such as {'name': genes}.")
        if isinstance(sets, pd.Series) and sets.map(pd.api.types.is_list_like).any():
            sets = sets.to_dict()
        source = _pairs(self._connection, sets) if isinstance(sets, Mapping) else sets
        return self._run(
            pb.ImportSetsRequest,
            options,
            name=name,
            sets=source,
            species=species,
            layout=layout,
            id_column=id_column,
            probes=probes,
        )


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
