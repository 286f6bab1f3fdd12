"""Loading KEGG, co-regulation groups, and all that is free to download."""

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Unpack

from ..errors import DownloadFailed, InvalidInput, NotApplicable, NotFound
from ..jobs import FileSource, JobOptions
from ..results import Release
from ..v1 import annotation_pb2
from ..v1 import source_pb2 as pb
from .base import Calls, job


class SourceCalls(Calls):
    @job(pb.IngestKeggRequest)
    def ingest_kegg(
        self,
        replies: FileSource | Sequence[FileSource] | None = None,
        *,
        species: str | int | None = None,
        organism: str | None = None,
        name: str | None = None,
        **options: Unpack[JobOptions],
    ) -> Release:
        """Load KEGG's pathways as the collection `kegg`. KEGG is free for academic use only.

        Returns:
            The release.

        Example:
            lab.ingest_kegg(species="mouse")
        """
        return self._run(pb.IngestKeggRequest, locals())

    @job(pb.IngestTransfacRequest)
    def ingest_transfac(
        self,
        matrices: FileSource | None = None,
        promoters: FileSource | None = None,
        *,
        transcripts: FileSource | None = None,
        species: str | int | None = None,
        max_genes: int | None = None,
        max_p: float | None = None,
        name: str | None = None,
        **options: Unpack[JobOptions],
    ) -> Release:
        """Make the collection `transfac`: for each factor, the genes whose promoters hold its best sites.

        Returns:
            The release, whose `read("hits")` gives each member's score in bits and its p.

        Example:
            lab.ingest_transfac("matrices.txt", "upstream1000.fa.gz", transcripts="refGene.txt.gz")
        """
        return self._run(pb.IngestTransfacRequest, locals())

    def ingest_all(
        self,
        *,
        species: str | int | Sequence[str | int] | None = None,
        skip: Sequence[str] = (),
        loaded: Callable[[Release], None] | None = None,
    ) -> list[Release]:
        """Download genes, go, kegg, transfac, homologene and orthologs, each as a job of its own.

        A source that fails does not stop the others, unless it is the gene table; the error comes at the end.
        One that has nothing for the species is passed over with a warning.

        Args:
            species: default human. Several share the large downloads: about 1.5 GB, most of it gene2go.
            skip: the sources to leave out. KEGG is free for academic use only.
            loaded: called with each release as soon as it stands.
        """
        each = [species] if species is None or isinstance(species, str | int) else list(species)
        steps: dict[str, list[Callable[[], Any]]] = {
            "genes": [partial(self._run, annotation_pb2.IngestGenesRequest, {}, species=species)],
            "go": [partial(self._run, annotation_pb2.IngestGoRequest, {}, species=species)],
            "kegg": [partial(self.ingest_kegg, species=one) for one in each],
            "transfac": [partial(self.ingest_transfac, species=one) for one in each],
            "homologene": [partial(self._run, annotation_pb2.IngestHomologeneRequest, {})],
            "orthologs": [partial(self._run, annotation_pb2.IngestOrthologsRequest, {})],
        }
        skipped = {skip} if isinstance(skip, str) else set(skip)
        if unknown := skipped - steps.keys():
            raise InvalidInput(f"skip: {min(unknown)!r} is not one of {', '.join(steps)}")
        releases, failures = [], []
        for source, step in ((name, step) for name in steps if name not in skipped for step in steps[name]):
            try:
                made = step()
            except NotFound as error:
                warnings.warn(f"{source} was passed over. {error}", stacklevel=2)
            except (DownloadFailed, NotApplicable) as error:
                if source == "genes":  # Without it, nothing could check that the others' ids map.
                    raise
                failures.append(f"{source}: {error}")
            else:
                for release in made if isinstance(made, list) else [made]:
                    releases.append(release)
                    if loaded:
                        loaded(release)
        if failures:
            stored = ", ".join(release.label for release in releases) or "nothing"
            raise DownloadFailed("\n".join([f"Loaded {stored}. These failed; ingest each again:", *failures]))
        return releases
