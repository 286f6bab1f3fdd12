"""Loading the Gene Ontology as a collection."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import AfterValidator

from cleanclust.errors import examples
from cleanclust.v1 import annotation_pb2 as pb
from cleanclust_ingest.annotation.go_annotations import Annotations, evidence_codes, read_annotations
from cleanclust_ingest.annotation.obo import Ontology, read_obo
from cleanclust_ingest.sources import public
from cleanclust_ingest.tabular.files import InputFile

from ...analysis.annotation.collection import incidence
from ...analysis.annotation.ontology import propagate, resolve_terms
from ...inputs.genes import GeneTable, find_genes
from ...inputs.request import Inputs
from ...inputs.set_releases import matrix_release
from ...jobs.downloads import downloader
from ...jobs.job_work import JobWork
from ...jobs.task import Task
from ...parameters import File, Name, Species
from ...store.releases import NewRelease

Evidence = Annotated[tuple[str, ...], AfterValidator(evidence_codes)]


class IngestGo(Task[list[GeneTable]]):
    message = pb.IngestGoRequest

    ontology: File | None = None
    annotations: File | None = None
    species: tuple[Species, ...]
    evidence: Evidence = ()
    exclude_evidence: Evidence = ()
    regulates: bool = False
    name: Name

    def resolve(self, inputs: Inputs) -> list[GeneTable]:
        return [find_genes(inputs, taxon) for taxon in dict.fromkeys(self.species)]

    def run(self, species: list[GeneTable], work: JobWork) -> list[NewRelease]:
        with downloader(work) as downloads:
            obo = work.file(self.ontology) if self.ontology else public.go_ontology(downloads)
            table = work.file(self.annotations) if self.annotations else public.gene2go(downloads)
            # The first is plain Python and the second mostly Arrow and zlib, so they run side by side.
            readers: list[Callable[[], Any]] = [
                lambda: read_obo(obo),
                *(
                    partial(read_annotations, table, genes.taxon, self.evidence, self.exclude_evidence)
                    for genes in species
                ),
            ]
            ontology, *annotated = work.map(lambda read: read(), readers, stage="Reading GO")
            for annotations in annotated:
                _check_match(ontology, obo.name, annotations, table)
        source = f"{obo.name}, {table.name}"
        return [
            self._release(genes, source, ontology, annotations, work)
            for genes, annotations in zip(species, annotated, strict=True)
        ]

    def _release(
        self, genes: GeneTable, source: str, ontology: Ontology, annotations: Annotations, work: JobWork
    ) -> NewRelease:
        work.progress("Propagating GO")
        codes, terms = pd.factorize(annotations.pairs["term"], sort=True)
        live = ontology.terms["set_id"]
        places, notes = resolve_terms(terms.tolist(), live.tolist(), ontology.alt_ids, ontology.obsolete)
        rows = places[codes]
        by_gene = annotations.pairs[rows >= 0].groupby(["gene", "accession"])
        written = by_gene.size().index.to_frame(index=False)
        direct = incidence(rows[rows >= 0], by_gene.ngroup().to_numpy(), (len(live), len(written)))
        membership = propagate(direct, live, ontology.links, self.regulates, work)
        summary = {
            "ontology": ontology.version,
            "regulates": self.regulates,
            "evidence": self.evidence,
            "exclude_evidence": self.exclude_evidence,
        }
        notes = annotations.notes + notes
        release = matrix_release(
            self.name, genes, source, ontology.terms, written, membership, notes, summary
        )
        alt_ids = pd.DataFrame(sorted(ontology.alt_ids.items()), columns=["alt_id", "set_id"], dtype="str")
        return replace(release, tables={"alt_ids": alt_ids})


def _check_match(ontology: Ontology, obo_name: str, annotations: Annotations, table: InputFile) -> None:
    """Against a slim, most annotations would drop out and leave its terms with a fraction of their genes."""
    counts = annotations.pairs["term"].value_counts()
    known = {*ontology.terms["set_id"].tolist(), *ontology.alt_ids, *ontology.obsolete}
    lacking = counts[np.array([term not in known for term in counts.index.tolist()])]
    if 2 * lacking.sum() > counts.sum():
        raise table.error(
            f"{lacking.sum():,} of {counts.sum():,} annotations name terms that {obo_name} lacks "
            f"({examples(lacking.index)}). Give a whole ontology, such as go-basic.obo, of a like date."
        )
