"""Weight matrices of transcription factors, in TRANSFAC, JASPAR or MEME format."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

import numpy as np
from numpy.typing import NDArray

from cleanclust_ingest.tabular.files import InputFile

MAX_WIDTH = 100

_BASES = "ACGT"
_DEFAULT_SITES = 20  # MEME's own, for shares that come with no count
_TRANSFAC_HEAD = re.compile(r"P[O0](\s+[A-Z]\b){4}")
_TAG = re.compile(r"[A-Z][A-Z0-9]\b")
_NOT_THE_FACTOR = re.compile(
    r"""^[A-Z]\$ | (?<=\w)_[A-Z]+\.H\d+MO\..* | \.H\d+[A-Z]+\..* | \(var\.\d+\)$ | ^[A-Z]{2}\d{4}\.\d+\.""",
    re.VERBOSE,
)
_Lines = Sequence[tuple[int, str]]


@dataclass(frozen=True)
class Motif:
    """A matrix of `counts` (width x 4, in the order A, C, G, T) and the factor that binds it."""

    id: str
    factor: str
    counts: NDArray[np.float64]


def read_motifs(file: InputFile) -> list[Motif]:
    """Every matrix in the file, whose format is told by content."""
    lines = [(number, text) for number, line in enumerate(file.lines(), 1) if (text := line.strip())]
    if any(text.startswith("letter-probability matrix") for _, text in lines):
        return list(_meme(file, lines))
    if any(_TRANSFAC_HEAD.match(text) for _, text in lines):
        return list(_transfac(file, lines))
    lines = [line for line in lines if not line[1].startswith("#")]
    if lines and (lines[0][1].startswith(">") or len(lines) == len(_BASES)):
        return list(_jaspar(file, lines))
    raise file.error("no weight matrix was found. Give matrices in TRANSFAC, JASPAR or MEME format.")


def by_factor(motifs: Sequence[Motif]) -> dict[str, list[Motif]]:
    """Each factor's matrices. Names that differ in letter case alone, as Atoh1 and ATOH1, are one factor."""
    factors: dict[str, list[Motif]] = {}
    for motif in motifs:
        factors.setdefault(motif.factor.casefold(), []).append(motif)
    return {min(motif.factor for motif in own): own for _, own in sorted(factors.items())}


@dataclass
class _Record:
    """A TRANSFAC record as far as it has been read. `line` is that of its P0."""

    tags: dict[str, str] = field(default_factory=dict)
    rows: list[list[float]] = field(default_factory=list)
    order: list[int] = field(default_factory=list)
    line: int = 0


def _transfac(file: InputFile, lines: _Lines) -> Iterator[Motif]:
    record, closes = _Record(), False
    for number, text in lines:
        words = text.split()
        if text.startswith("//"):
            closes = True
            if record.order:
                yield _transfac_motif(file, record)
            elif record.tags.keys() & {"AC", "ID"} and "VV" not in record.tags:
                raise file.error(
                    "the record that ends here has no matrix. Add it or remove the record.", number
                )
            record = _Record()
        elif _TRANSFAC_HEAD.match(text):
            if record.order:
                raise file.error("a second matrix starts in one record. End each record with //.", number)
            if sorted(words[1:]) != list(_BASES):
                raise file.error("the columns of a matrix must be A, C, G and T.", number)
            record.order, record.line = [words[1:].index(base) for base in _BASES], number
        elif record.order and words[0].isdecimal():
            if not record.rows:
                first = int(words[0])
            if int(words[0]) != first + len(record.rows):
                raise file.error(f"row {words[0]} is out of sequence. Is a row missing or repeated?", number)
            cells = words[1:-1] if words[-1].isalpha() and len(words) > 5 else words[1:]
            record.rows.append(_counts(file, cells, number, len(_BASES)))
        elif _TAG.match(text):
            record.tags.setdefault(text[:2], text[2:].strip())
        elif record.order and not text.startswith("#"):
            raise file.error(f"{text[:40]!r} is neither a numbered row of counts nor a tagged line.", number)
    if closes and (record.order or record.tags.keys() & {"AC", "ID"}):
        raise file.error("the last record does not end with //. Is the file cut off?", lines[-1][0])
    if record.order:
        yield _transfac_motif(file, record)


def _transfac_motif(file: InputFile, record: _Record) -> Motif:
    accession, identifier, name = (record.tags.get(tag, "") for tag in ("AC", "ID", "NA"))
    if not name and identifier[1:2] == "$":  # V$MYOD_Q6 is one of MYOD's matrices
        name = identifier.partition("_")[0]
    described = record.tags.get("DE", "").partition(" ")[0]
    label = accession or identifier or name or described or f"matrix at line {record.line}"
    rows = [[row[column] for column in record.order] for row in record.rows]
    return _motif(file, record.line, label, name or identifier or label, rows)


def _jaspar(file: InputFile, lines: _Lines) -> Iterator[Motif]:
    if not lines[0][1].startswith(">"):
        lines = [(lines[0][0], ">" + PurePosixPath(file.name.removesuffix(".gz")).stem), *lines]
    heads = [index for index, (_, text) in enumerate(lines) if text.startswith(">")]
    for start, stop in zip(heads, [*heads[1:], len(lines)], strict=True):
        line, head = lines[start]
        label, *names = head[1:].split() or [f"matrix at line {line}"]
        if stop - start - 1 != len(_BASES):
            raise file.error(
                f"{label[:40]!r} has {stop - start - 1} lines, but a JASPAR matrix has one for each base. "
                "Give matrices in TRANSFAC, JASPAR or MEME format.",
                line,
            )
        rows: dict[str, list[float]] = {}
        width = None
        for base, (number, text) in zip(_BASES, lines[start + 1 : stop], strict=True):
            cells = re.sub(r"[\[\]|:]", " ", text).split() or [""]
            letter = cells.pop(0).upper() if cells[0].upper() in tuple(_BASES) else base
            if letter in rows:
                raise file.error(f"{label[:40]!r} has two rows for {letter}.", number)
            rows[letter] = _counts(file, cells, number, width)
            width = len(cells)
        columns = list(zip(*(rows[base] for base in _BASES), strict=True))
        yield _motif(file, line, label, " ".join(names) or label, columns)


def _meme(file: InputFile, lines: _Lines) -> Iterator[Motif]:
    names: list[str] = []
    # The closing line makes the last motif end as every other does.
    for index, (number, text) in enumerate([*lines, (lines[-1][0], "MOTIF")]):
        if text.startswith("MOTIF"):
            if names:
                message = f"{names[0][:40]!r} has no letter-probability matrix. Add it or remove the motif."
                raise file.error(message, number)
            words = text.split()[1:]
            names = words if len(words) == 2 else words[:1]  # a longer line, from a MEME run, names no factor
        elif text.startswith("letter-probability matrix"):
            if not names:
                raise file.error("this matrix has no MOTIF line with a name before it.", number)
            stated = {key: float(value) for key, value in re.findall(r"(\w+)\s*=\s*(\d+\.?\d*)", text)}
            rows = []
            while (index := index + 1) < len(lines) and re.match(r"-?[\d.]", lines[index][1]):
                rows.append(_counts(file, lines[index][1].split(), lines[index][0], len(_BASES)))
            if stated.get("w", len(rows)) != len(rows):
                raise file.error(f"w= {stated['w']:g}, but {len(rows)} rows follow. Is it cut off?", number)
            yield _motif(file, number, names[0], names[-1], rows, stated.get("nsites") or _DEFAULT_SITES)
            names = []


def _counts(file: InputFile, cells: Sequence[str], line: int, expected: int | None) -> list[float]:
    counts = []
    for cell in cells:
        try:
            counts.append(float(cell))
        except ValueError:
            counts.append(math.nan)
        if not 0 <= counts[-1] < 1e15:
            raise file.error(
                f"{cell[:40]!r} is not a count. Give counts or shares with a decimal point, not log-odds.",
                line,
            )
    if expected not in (None, len(counts)):
        raise file.error(f"this row has {len(counts)} counts where {expected} belong.", line)
    return counts


def _motif(
    file: InputFile,
    line: int,
    label: str,
    name: str,
    rows: Sequence[Sequence[float]],
    sites: float = _DEFAULT_SITES,
) -> Motif:
    counts = np.array(rows, np.float64)
    if not counts.any():
        raise file.error(f"{label[:40]!r} has no counts. Add them or remove the matrix.", line)
    if len(counts) > MAX_WIDTH:
        raise file.error(f"{label[:40]!r} is {len(counts)} bases wide; the limit is {MAX_WIDTH}.", line)
    if counts.sum(axis=1).max() < 1.05:  # shares, which a pseudocount of 1 would drown
        counts *= sites
    return Motif(label, _NOT_THE_FACTOR.sub("", name) or name, counts)
