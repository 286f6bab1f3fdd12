"""Promoter sequences with the gene or transcript that each belongs to, and UCSC's table of transcripts."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from cleanclust_ingest.tabular.files import InputFile
from cleanclust_ingest.tabular.tables import Row, read_rows

MAX_LENGTH = 100_000

_REFSEQ = r"([NX][MR]_\d+)(?:\.\d+)?"
_UCSC = re.compile(rf"(.+?)_up_\d+_.*|(?:\w+_)?{_REFSEQ}(?:_.*)?")
_VERSIONED = re.compile(r"([NX][MR]_\d+|ENS[A-Z]*T\d+)\.\d+")
_EPD_ENTRY = re.compile(r"(?:gt;)?[EF]P\d+ +(\S+)")
_EPD_NUMBER = re.compile(r"_\d+(\.\d+)?$")
_NOT_A_BASE = re.compile(r"[^ACGTNRYSWKMBDHVX]")
_LOOKS_LIKE_DNA = re.compile(r"[ACGTUN]{12}", re.IGNORECASE)
_REFGENE_COLUMNS = 16


@dataclass(frozen=True)
class Promoter:
    """A sequence in capitals, and its `owner`: a gene id or symbol, or a transcript without its version."""

    owner: str
    sequence: str
    of_transcript: bool = False


def read_promoters(file: InputFile) -> list[Promoter]:
    """The promoters of a FASTA file, or of a table of names and sequences."""
    first = next((text for line in file.lines() if (text := line.strip()) and text[0] not in "#;"), "")
    records = list(_fasta(file) if first.startswith(">") else _table(file))
    if not any(sequence for _, sequence in records):
        raise file.error("no promoter was found. Give FASTA whose headers name the genes or transcripts.")
    numbered = _are_epd_names([_name(header) for header, _ in records])
    file.check()
    return [_promoter(header, sequence, numbered) for header, sequence in records]


def read_transcripts(file: InputFile) -> dict[str, set[str]]:
    """The genes of each transcript, from UCSC's refGene table or from two columns: transcript, gene."""
    genes: dict[str, set[str]] = {}
    rows: Iterable[Row]
    if next(file.lines(), "").count("\t") == _REFGENE_COLUMNS - 1:  # as UCSC writes it, and large: stream it
        rows = (Row(number, line.strip().split("\t")) for number, line in enumerate(file.lines(), 1))
    else:
        rows = read_rows(file)
    for row in rows:
        if len(row.cells) == _REFGENE_COLUMNS:
            transcript, gene = row.cells[1], row.cells[12]
        elif len(row.cells) == 2:
            transcript, gene = row.cells[::-1] if re.fullmatch(_REFSEQ, row.cells[1]) else row.cells
        elif len(row.cells) == 1 or row.cells[0].startswith("#"):  # a title, or a transcript with no gene
            continue
        else:
            raise file.error(
                f"this row has {len(row.cells)} columns. Give UCSC's refGene table (16 columns) "
                "or two columns: transcript, gene.",
                row.line,
            )
        genes.setdefault(_unversioned(transcript), set()).add(gene)
    if not genes:
        raise file.error(
            "no transcript was found. Give UCSC's refGene table or two columns: transcript, gene."
        )
    return genes


def _fasta(file: InputFile) -> Iterator[tuple[str, str]]:
    header, start = "", 0
    lines: list[str] = []
    for number, line in enumerate(file.lines(), 1):
        text = line.strip()
        if text.startswith(">"):
            if header:
                yield header, _sequence(file, lines, start)
            header, start, lines = " ".join(text[1:].split()), number + 1, []
            if not header:
                raise file.error("this header is empty. Name the gene or transcript after the >.", number)
        else:
            lines.append("" if text.startswith(("#", ";")) else text)
    yield header, _sequence(file, lines, start)


def _table(file: InputFile) -> Iterator[tuple[str, str]]:
    column = None
    for row in read_rows(file):
        cells = [cell for cell in row.cells if cell]
        if column is None:
            column = next((i for i, cell in enumerate(cells) if _LOOKS_LIKE_DNA.search(cell)), None)
        if column is None:  # titles and the header
            continue
        if len(cells) != 2 or column > 1:
            raise file.error(
                "this is neither FASTA nor two columns, a name and a sequence, so no gene can be told. "
                "Give FASTA whose headers name the genes or transcripts.",
                row.line,
            )
        yield cells[1 - column], _sequence(file, [cells[column]], row.line)


def _sequence(file: InputFile, lines: Sequence[str], start: int) -> str:
    sequence = _bases("".join(lines))
    if _NOT_A_BASE.search(sequence):
        for number, line in enumerate(lines, start):
            if wrong := _NOT_A_BASE.search(_bases(line)):
                raise file.error(f"{wrong[0]!r} is not a DNA base. Write unknown bases as N.", number)
    if len(sequence) > MAX_LENGTH:
        raise file.error(
            f"this sequence has {len(sequence):,} bases, and a promoter may have {MAX_LENGTH:,}. "
            "Give the 1,000 bases upstream of each start site.",
            start,
        )
    return sequence


def _bases(text: str) -> str:
    return "".join(text.split()).upper().replace("U", "T")


def _name(header: str) -> str:
    # `bedtools getfasta -name` adds ::chr1:100-1100(+)
    return re.sub(r"(::.*|\([+-]\))$", "", header.split()[0])


def _are_epd_names(names: Sequence[str]) -> bool:
    """Whether names are a gene and a count from 1, as TP53_2, and not ids such as gene_2 or SPY_0012."""
    firsts = {name for name in names if name.endswith("_1")}
    return len(firsts) > max(1, len({_EPD_NUMBER.sub("", name) for name in names}) / 2)


def _promoter(header: str, sequence: str, numbered: bool) -> Promoter:
    if entry := _EPD_ENTRY.match(header):
        return Promoter(_EPD_NUMBER.sub("", entry[1]), sequence)
    name = _name(header)
    if ucsc := _UCSC.fullmatch(name):
        return Promoter(_unversioned(ucsc[1] or ucsc[2]), sequence, of_transcript=True)
    return Promoter(_EPD_NUMBER.sub("", name) if numbered else name, sequence)


def _unversioned(transcript: str) -> str:
    return versioned[1] if (versioned := _VERSIONED.fullmatch(transcript)) else transcript
