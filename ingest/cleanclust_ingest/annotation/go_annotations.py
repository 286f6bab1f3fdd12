"""Which genes have which GO terms: NCBI's gene2go, and GAF 2.x."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import pandas as pd

from cleanclust.errors import InvalidInput, examples
from cleanclust.notes import Note
from cleanclust_ingest.annotation.genes import accessions
from cleanclust_ingest.species import species_name, taxa_of
from cleanclust_ingest.tabular.files import InputFile
from cleanclust_ingest.tabular.tabbed import TAXON, Column, TabbedFormat, first_row, gene_column, tab_blocks

_EXPERIMENTAL = ("EXP", "IDA", "IPI", "IMP", "IGI", "IEP", "HTP", "HDA", "HMP", "HGI", "HEP")
_INFERRED = ("IBA", "IBD", "IKR", "IRD", "ISS", "ISO", "ISA", "ISM", "IGC", "RCA", "IEA")
_CODES = (*_EXPERIMENTAL, *_INFERRED, "TAS", "NAS", "IC", "ND", "NR")

_TERM = r"[A-Za-z_]+:\w+"
_GENE2GO = TabbedFormat(
    "NCBI's gene2go",
    8,
    {
        "taxon": TAXON,
        "gene": gene_column(1),
        "term": Column(2, _TERM, "a GO id"),
        "evidence": Column(3),
        "qualifier": Column(4),
    },
)
_GAF = TabbedFormat(
    "a GAF file",
    15,
    {
        "database": Column(0),
        "object": Column(1, ".+", "a gene's id"),
        "gene": Column(2),
        "qualifier": Column(3),
        "term": Column(4, _TERM, "a GO id"),
        "evidence": Column(6),
        "taxon": Column(12, r"(?i:(?:ncbi)?taxon:)?\d+(?:\|.*)?", "a taxon such as taxon:9606"),
    },
)


@dataclass(frozen=True)
class Annotations:
    """Distinct `pairs` of gene and term. From GAF, `gene` is a symbol and `accession` the database's id."""

    pairs: pd.DataFrame
    notes: list[Note]


def evidence_codes(names: Collection[str]) -> tuple[str, ...]:
    """The codes that `names` stand for, in any letter case. "experimental" is all of its kind."""
    codes = set[str]()
    for name in names:
        code = name.strip().upper()
        if code not in (*_CODES, "EXPERIMENTAL"):
            raise InvalidInput(f"{name[:40]!r} is not one of experimental, {', '.join(_CODES)}")
        codes.update(_EXPERIMENTAL if code == "EXPERIMENTAL" else [code])
    return tuple(sorted(codes))


def read_annotations(
    file: InputFile, taxon: int, evidence: Collection[str] = (), exclude_evidence: Collection[str] = ()
) -> Annotations:
    """One species' annotations, less NOT, with the codes of `evidence` (if any) and none of the excluded."""
    kept, total, negated, filtered = [], 0, 0, 0
    notes: list[Note] = []
    is_gene2go = re.fullmatch(r"\d+", first_row(file)[0])
    for rows in _gene2go_blocks(file, taxon) if is_gene2go else _gaf_blocks(file, taxon, notes):
        stated = ~rows["qualifier"].str.contains(r"(?:^|\|)\s*NOT(?:$|[|_ ])", case=False)
        codes = rows["evidence"].str.upper()
        wanted = stated & ~codes.isin(exclude_evidence) & (codes.isin(evidence) if evidence else True)
        total += len(rows)
        negated += int((~stated).sum())
        filtered += int((stated & ~wanted).sum())
        kept.append(rows.loc[wanted, ["gene", "accession", "term"]].drop_duplicates())
        # Merged as they double, so that memory follows the distinct pairs and not the rows.
        if sum(map(len, kept)) > 2 * len(kept[0]) + 1_000_000:
            kept = [pd.concat(kept, ignore_index=True).drop_duplicates()]
    if total == negated + filtered:
        raise file.error(
            f"all {total:,} annotations are negated or fail the evidence filter. Allow more codes."
        )
    if negated:
        notes.append(Note("not_annotations", f"NOT annotations left out: {negated:,}"))
    if filtered:
        notes.append(Note("evidence_filtered", f"Annotations left out for their evidence code: {filtered:,}"))
    return Annotations(pd.concat(kept, ignore_index=True).drop_duplicates(), notes)


def _gene2go_blocks(file: InputFile, taxon: int) -> Iterator[pd.DataFrame]:
    found = False
    for rows in tab_blocks(file, _GENE2GO, taxa_of(taxon)):
        found = True
        yield rows.assign(accession="")
    if not found:
        raise _other_species(file, taxon, first_row(file)[:1])


def _gaf_blocks(file: InputFile, taxon: int, notes: list[Note]) -> Iterator[pd.DataFrame]:
    wanted, others, found, left_out = list(map(str, taxa_of(taxon))), set[str](), False, 0
    for rows in tab_blocks(file, _GAF):
        # A second taxon is that of an organism that the gene product acts on.
        taxa = rows["taxon"].str.replace(r"^\D*(\d+).*", r"\1", regex=True)
        own = taxa.isin(wanted)
        others.update(taxa[~own].unique())
        found, left_out, rows = found or bool(own.any()), left_out + int((~own).sum()), rows[own]
        accession = accessions(rows["database"] + ":" + rows["object"])
        yield rows.assign(accession=accession, gene=rows["gene"].where(rows["gene"] != "", accession))
    if not found:
        raise _other_species(file, taxon, sorted(others))
    if left_out:
        notes.append(
            Note("other_species", f"Rows of other species left out: {left_out:,}", (*sorted(others),))
        )


def _other_species(file: InputFile, taxon: int, present: list[str]) -> InvalidInput:
    names = examples(species_name(int(other)) for other in present)
    return file.error(
        f"no annotation is of species {species_name(taxon)}; the file has {names}. Set `species` to match."
    )
