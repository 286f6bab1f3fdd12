"""Making co-regulation groups from weight matrices and promoters."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from cleanclust.errors import NotApplicable, examples
from cleanclust.notes import Note, counted
from cleanclust.v1 import source_pb2 as pb
from cleanclust_ingest.annotation.motifs import Motif, by_factor, read_motifs
from cleanclust_ingest.annotation.promoters import Promoter, read_promoters, read_transcripts
from cleanclust_ingest.annotation.set_tables import SetTables
from cleanclust_ingest.sources import public
from cleanclust_ingest.species import species_name

from ...analysis.annotation.coregulation import Group, coregulation_groups
from ...inputs.genes import GeneTable, find_genes
from ...inputs.request import Inputs
from ...inputs.set_releases import LEAST_MAPPED, set_release
from ...jobs.downloads import downloader
from ...jobs.job_work import JobWork
from ...jobs.task import Task
from ...parameters import File, Name, Species
from ...store.releases import NewRelease


class IngestTransfac(Task[GeneTable]):
    message = pb.IngestTransfacRequest

    matrices: File | None = None
    promoters: File | None = None
    transcripts: File | None = None
    species: Species
    max_genes: int
    max_p: float
    name: Name

    def resolve(self, inputs: Inputs) -> GeneTable:
        return find_genes(inputs, self.species)

    def run(self, genes: GeneTable, work: JobWork) -> list[NewRelease]:
        with downloader(work) as downloads:
            files = [
                work.file(file) if file else download(downloads, self.species)
                for file, download in (
                    (self.promoters, public.ucsc_promoters),
                    (self.matrices, public.jaspar_matrices),
                )
            ]
            work.progress("Reading promoters and matrices")
            promoters, motifs = read_promoters(files[0]), read_motifs(files[1])
            transcripts = {}
            if table := self.transcripts:
                files.append(work.file(table))
            elif 2 * sum(promoter.of_transcript for promoter in promoters) > len(promoters):
                files.append(public.ucsc_transcripts(downloads, self.species))
            if files[2:]:
                transcripts = read_transcripts(files[2])

        sequences, notes = _by_gene(promoters, transcripts, genes)
        factors = by_factor(motifs)
        groups = coregulation_groups(
            {factor: [motif.counts for motif in own] for factor, own in factors.items()},
            list(sequences.values()),
            max_genes=self.max_genes,
            max_p=self.max_p,
            work=work,
        )
        hits = _hits(groups, list(sequences))
        if hits.empty:
            raise NotApplicable(
                f"No promoter has a site with p <= {self.max_p:g}, so nothing was stored. A motif needs "
                "about 8 well-defined bases to stand out in 1 kb. Give longer motifs or shorter promoters."
            )
        members = hits[["set_id", "gene_id"]].rename(columns={"gene_id": "gene"})
        tables = SetTables(_sets(factors), members, notes + _group_notes(groups))
        summary = {
            "matrices": len(motifs),
            "factors": len(factors),
            "promoters": len(promoters),
            "genes_scanned": len(sequences),
        }
        release = set_release(self.name, genes, ", ".join(file.name for file in files), tables, summary)
        return [replace(release, tables={"hits": hits})]


def _by_gene(
    promoters: Sequence[Promoter], transcripts: Mapping[str, set[str]], genes: GeneTable
) -> tuple[dict[str, list[str]], list[Note]]:
    """Each gene's distinct sequences, in an order that does not depend on the file's."""
    owners = sorted({promoter.owner for promoter in promoters})
    orphans = {promoter.owner for promoter in promoters if promoter.of_transcript} - transcripts.keys()
    owners = [owner for owner in owners if owner not in orphans]
    written = {owner: " /// ".join(sorted(transcripts.get(owner, [owner]))) for owner in owners}
    mapped = genes.mapper.map(sorted(set(written.values())))
    gene_of = dict(zip(mapped.ids, mapped.gene_ids, strict=True))

    sequences: dict[str, set[str]] = {}
    lost, empty = [], []
    for promoter in promoters:
        if promoter.owner in orphans or not (gene := gene_of[written[promoter.owner]]):
            lost.append(promoter.owner)
        elif promoter.sequence.strip("N"):
            sequences.setdefault(gene, set()).add(promoter.sequence)
        else:
            empty.append(promoter.owner)
    if (kept := len(promoters) - len(lost) - len(empty)) < LEAST_MAPPED * len(promoters):
        raise NotApplicable(
            f"Only {kept:,} of {len(promoters):,} promoters belong to known {species_name(genes.taxon)} "
            f"genes (not {examples(lost + empty)}), so nothing was stored. Check `species`; promoters that "
            "are named by transcript need their `transcripts` table."
        )
    return {gene: sorted(sequences[gene]) for gene in sorted(sequences)}, [
        *counted("transcripts_unknown", "Transcripts with no known gene, left out", sorted(orphans)),
        *mapped.notes("Promoters' gene names"),
        *counted("promoters_empty", "Promoters with no known base, left out", empty),
    ]


def _hits(groups: Mapping[str, Group], gene_ids: Sequence[str]) -> pd.DataFrame:
    found = groups.values()
    return pd.DataFrame(
        {
            "set_id": np.repeat(np.array(list(groups), object), [len(group.genes) for group in found]),
            "gene_id": np.array(gene_ids, object)[np.concatenate([group.genes for group in found])],
            "score": np.concatenate([group.scores for group in found]),
            "p": np.concatenate([group.p for group in found]),
        }
    )


def _sets(factors: Mapping[str, Sequence[Motif]]) -> pd.DataFrame:
    names = []
    for factor, motifs in factors.items():
        matrices = ", ".join(sorted({motif.id for motif in motifs} - {factor}))
        names.append(f"{factor} sites ({matrices})" if matrices else f"{factor} sites")
    return pd.DataFrame({"set_id": list(factors), "name": names, "part": "", "url": ""})


def _group_notes(groups: Mapping[str, Group]) -> list[Note]:
    return [
        *counted(
            "motifs_too_short",
            "Factors whose motifs are too short ever to be significant, with no group",
            (factor for factor, group in groups.items() if not group.reachable),
        ),
        *counted(
            "factors_without_sites",
            "Factors with no significant site, with no group",
            (factor for factor, group in groups.items() if group.reachable and not len(group.genes)),
        ),
        *counted(
            "groups_cut_in_a_tie",
            "Groups whose last places were drawn by lot among equally good genes",
            (factor for factor, group in groups.items() if group.tied),
        ),
    ]
