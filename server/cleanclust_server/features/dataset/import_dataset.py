"""Importing an expression table, with its clinical and probe tables."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from cleanclust.errors import InvalidInput, examples
from cleanclust.notes import Note
from cleanclust.v1 import dataset_pb2 as pb
from cleanclust_ingest.clinical.sample_join import join_clinical
from cleanclust_ingest.clinical.table import Clinical
from cleanclust_ingest.expression.checks import Expression
from cleanclust_ingest.expression.columns import Picks
from cleanclust_ingest.expression.matrix_body import Workers
from cleanclust_ingest.expression.table import frame_expression, read_expression
from cleanclust_ingest.species import species_name
from cleanclust_ingest.tabular.cells import counts_rows

from ...analysis.annotation.gene_ids import Mapped
from ...analysis.annotation.id_forms import likely_cause
from ...analysis.expression.transform import count_missing, require_counts, transform
from ...inputs.datasets import known_share, map_rows
from ...inputs.genes import GeneTable, find_genes
from ...inputs.request import Inputs
from ...inputs.uploaded_tables import uploaded_clinical, uploaded_probes
from ...jobs.job_work import JobWork
from ...jobs.task import Task
from ...parameters import File, Name, Species
from ...store.releases import NewRelease
from .count_tables import count_tables
from .factors import factors_in

Seen = Callable[[Expression, Mapped, list[Note]], None]
_FEWER = "Import fewer rows or samples."


class ImportDataset(Task[GeneTable]):
    message = pb.ImportDatasetRequest

    name: Name
    expression: File
    species: Species
    clinical: tuple[File, ...] = ()
    probes: File | None = None
    transform: str | None = None
    floor: float | None = None
    transpose: bool | None = None
    clinical_by_position: bool = False
    samples: tuple[str, ...] = ()
    id_column: str | None = None

    def resolve(self, inputs: Inputs) -> GeneTable:
        return find_genes(inputs, self.species)

    def run(self, genes: GeneTable, work: JobWork, seen: Seen | None = None) -> list[NewRelease]:
        """`seen` is shown the table as it was read and its rows' genes, before the steps that may refuse."""
        # The small files go first, so that a fault in them does not wait for the large one.
        tables = uploaded_clinical(self.clinical, work)
        probes = uploaded_probes(self.probes, work) if self.probes else None
        read = self._read(genes, work)
        ids = pd.Index(read.ids, dtype="str", name="id")
        rows = pd.Series(read.genes if probes is None else self._by_probe(read, probes), ids, "str")
        mapped = map_rows(genes.mapper, rows, probes is not None)
        notes = [note for note in read.notes if probes is None or note.code != "numeric_probes"]
        notes += self._gene_notes(genes, rows, mapped)
        if seen:
            seen(read, mapped, notes)
        own = [Clinical(read.clinical)] if read.clinical else []
        clinical, clinical_notes = join_clinical(
            read.samples, own + tables, by_position=self.clinical_by_position
        )
        factors = factors_in(clinical, read.levels | work.levels(self.clinical))
        table = pd.DataFrame(read.values, ids, read.samples, copy=False)
        if self.transform == "counts":
            require_counts(read.values, self.floor)
            matrices, scale = count_tables(table, work)
        else:
            notes += transform(read.values, self.transform, self.floor, work)
            matrices, scale = {"expression": table}, {}
        if missing := count_missing(read.values, work):
            notes.append(Note("missing_values", f"Missing values: {missing:,} of {read.values.size:,}"))
        return [
            NewRelease(
                family="dataset",
                name=self.name,
                taxon=self.species,
                source=self.expression.name,
                tables={**matrices, "clinical": clinical, "rows": rows.to_frame("gene")},
                summary={
                    "rows": len(ids),
                    "samples": len(read.samples),
                    "fields": clinical.shape[1],
                    "missing": missing,
                    "transform": self.transform or "none",
                    "probes": probes is not None,
                    **scale,
                    **({"factors": factors} if factors else {}),
                },
                notes=notes + clinical_notes,
            )
        ]

    def _read(self, genes: GeneTable, work: JobWork) -> Expression:
        limits, name = work.settings.limits, self.expression.name
        rows = 0

        def grown(more: int) -> None:
            nonlocal rows
            rows += more
            work.progress(f"Reading {name}: {rows:,} rows")
            limits.check("samples" if self.transpose else "rows", rows, _FEWER)

        work.progress(f"Reading {name}")
        work.store.make_room()
        picks = Picks(self.samples, self.id_column, partial(known_share, genes.mapper))
        if self.expression.is_table:
            read = frame_expression(work.table(self.expression), name, self.transpose, picks)
        else:
            read = read_expression(
                work.file(self.expression), self.transpose, Workers(work.each, grown), picks
            )
        limits.check("rows", len(read.ids), _FEWER)
        limits.check("samples", len(read.samples), _FEWER)
        work.reserve((3 if self.transform == "counts" else 2) * read.values.nbytes, f"storing {name}", _FEWER)
        return read

    def _by_probe(self, read: Expression, probes: dict[str, str]) -> list[str]:
        genes = [probes.get(name, "") for name in read.written_ids]
        listed = sum(name in probes for name in read.written_ids)
        # The platforms of one maker share their control probes, and nothing else.
        if not any(genes) or listed < 0.05 * min(len(genes), len(probes)):
            raise InvalidInput(
                f"probes: only {sum(map(bool, genes)):,} of the {len(genes):,} rows have a gene in it. "
                f"It lists {examples(probes, 3) or 'nothing'}, and the rows are {examples(read.ids, 3)}. "
                "Give the table of this dataset's platform."
            )
        return genes

    def _gene_notes(self, genes: GeneTable, rows: "pd.Series[str]", mapped: Mapped) -> list[Note]:
        notes = mapped.notes()
        if genes.release and mapped.found.mean() < 0.1:
            species = species_name(self.species)
            lost = [gene or id for id, gene in rows[~mapped.found].head(200).items()]
            message = (
                f"Only {mapped.found.sum():,} of {len(rows):,} rows are {species} genes. The others are "
                f"{examples(lost, 3)}. {likely_cause(map(str, lost), species)} "
                "To use gene sets, import with another id_column or a probe table"
            )
            notes.append(Note("few_genes", message))
        elif not genes.release and len(rows) > 5 and counts_rows(rows.tolist()):
            notes.append(Note("row_numbers", "The ids count the rows, and will match gene sets as written"))
        return notes
