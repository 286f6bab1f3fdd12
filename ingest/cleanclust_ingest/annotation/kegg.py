"""Replies of KEGG's REST service: `list/pathway`, `link/pathway` and `conv/ncbi-geneid`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from cleanclust.errors import InvalidInput, examples
from cleanclust.notes import Note, counted
from cleanclust_ingest.annotation.set_tables import SetTables
from cleanclust_ingest.tabular.files import InputFile
from cleanclust_ingest.tabular.tables import read_rows

LICENCE = Note(
    "kegg_licence",
    "KEGG is copyright Kanehisa Laboratories and free for academic use only. Other use needs their licence "
    "(https://www.kegg.jp/kegg/legal.html). Do not pass these sets on.",
)

_PATHWAY = re.compile(r"(?:path:)?([a-z]{2,4})(\d{5})")
_GENE = re.compile(r"(?!path:)([a-z]{3,4}):(\S+)")
_ENTREZ = re.compile(r"ncbi-geneid:(\d+)")
_REFERENCE = "map"  # KEGG's code for a pathway of no organism


@dataclass
class _Replies:
    """Names by pathway number, (pathway number, KEGG gene) links, and Entrez ids by KEGG gene."""

    organism: str
    names: dict[str, str] = field(default_factory=dict)
    links: list[tuple[str, str]] = field(default_factory=list)
    entrez: dict[str, list[str]] = field(default_factory=dict)

    def add(self, cells: Sequence[str]) -> str | None:
        """Take in a row of any reply, in either direction. Returns its organism; None for another row."""
        if len(cells) < 2:
            return None
        for left, right in (cells[:2], cells[1::-1]):
            if gene := _GENE.fullmatch(left):
                if pathway := _PATHWAY.fullmatch(right):
                    self.links.append((pathway[2], gene[2]))
                    return gene[1]
                if entrez := _ENTREZ.fullmatch(right):
                    self.entrez.setdefault(gene[2], []).append(entrez[1])
                    return gene[1]
        if pathway := _PATHWAY.fullmatch(cells[0]):
            name = " ".join(" ".join(cells[1:]).split())
            # An organism's names end in " - Homo sapiens (human)", and may hold " - " before that too.
            self.names[pathway[2]] = name if pathway[1] == _REFERENCE else name.rsplit(" - ", 1)[0]
            return pathway[1]
        return None


def read_kegg(files: Sequence[InputFile], organism: str = "") -> SetTables:
    """The pathways in replies given in any order. Only the links are required.

    With no `conv` reply, genes keep KEGG's own ids, which for most animals are Entrez ids. `organism` is the
    KEGG code that every reply must have; when empty, that of the first row.
    """
    replies = _Replies(organism)
    for file in files:
        _read(file, replies)
    if not replies.links:
        raise InvalidInput(
            f"{examples(file.name for file in files)}: no gene is linked to a pathway. "
            f"Also give KEGG's reply to link/pathway/{replies.organism or '<organism>'}."
        )
    code, linked = replies.organism, {number for number, _ in replies.links}
    genes = {gene for _, gene in replies.links}
    lost = sorted(genes - replies.entrez.keys()) if replies.entrez else []
    unnamed, empty = sorted(linked - replies.names.keys()), sorted(replies.names.keys() - linked)
    for fault, count, total in (
        ("linked genes have no Entrez id in the conv reply", len(lost), len(genes)),
        ("listed pathways have no gene in the link reply", len(empty), len(replies.names)),
    ):
        if count > total / 2:
            raise InvalidInput(
                f"{', '.join(file.name for file in files)}: {count:,} of {total:,} {fault}. Is it cut off?"
            )
    ids = [code + number for number in sorted(linked)]
    names = [replies.names.get(number, code + number) for number in sorted(linked)]
    urls = [f"https://www.kegg.jp/pathway/{set_id}" for set_id in ids]
    members = [
        (code + number, gene_id)
        for number, gene in replies.links
        for gene_id in (replies.entrez.get(gene, []) if replies.entrez else [gene])
    ]
    return SetTables(
        pd.DataFrame({"set_id": ids, "name": names, "part": "", "url": urls}),
        pd.DataFrame(members, columns=["set_id", "gene"]),
        [
            LICENCE,
            *counted("kegg_genes_unconverted", "KEGG genes with no Entrez id, left out", lost),
            *counted("kegg_pathways_empty", "Pathways with no gene, left out", (code + n for n in empty)),
            *counted(
                "kegg_pathways_unnamed", "Pathways that no list reply names", (code + n for n in unnamed)
            ),
        ],
    )


def _read(file: InputFile, replies: _Replies) -> None:
    begun = False
    for row in read_rows(file):
        organism = replies.add([cell for cell in row.cells if cell])
        if organism is None:
            is_title = not begun and not re.search(r"[a-z]\d{5}|[a-z]:\w", " ".join(row.cells), re.IGNORECASE)
            if not (is_title or row.cells[0].startswith("#")):
                raise file.error("this is not a row of KEGG's list, link or conv reply.", row.line)
            continue
        begun = True
        if organism != _REFERENCE:
            replies.organism = replies.organism or organism
            if organism != replies.organism:
                raise file.error(
                    f"this row is of the organism {organism!r}, not {replies.organism!r}. Check `species`.",
                    row.line,
                )
    if not begun:
        raise file.error("this is not KEGG's reply to list/pathway, link/pathway or conv/ncbi-geneid.")
