"""Which columns of an expression table hold samples, and which name or describe the genes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import NamedTuple

import numpy as np

from cleanclust.errors import InvalidInput, examples
from cleanclust_ingest.expression.measures import Known, follows, is_summary_name, name_shape
from cleanclust_ingest.tabular.cells import plain_name, read_numbers

# Each is matched against a whole `plain_name`.
ENTREZ_NAME = re.compile(r".*(entrez|locuslink).*|(pr|ncbi)?geneids?|ncbi(gene|id)|egid")
SYMBOL_NAME = re.compile(r".*symbols?|(external)?genenames?|genes?|geneshortname|hugo|hgnc|identifier")
PROBE_NAME = re.compile(
    r"idref|(affy)?probe(set)?s?(id|name)?|transcriptclusterid|ilmnid|arrayaddress(id)?|spot(id)?"
)
_ID_NAME = re.compile(r"id|rid|name|uid|ensembl.*|(feature|tracking|target|transcript)(id)?")
ROW_NUMBER_NAME = re.compile(r"|x|unnamed0|index|row|no")
_PLAIN_ID_NAME = re.compile(r"gene|id|geneid|probe|probeid")
# Samples can have these names too, so such a column describes genes only where it has no fractions.
_WHOLE_NUMBER_NAME = re.compile(
    r"(gene)?(description|title|type|biotype|start|end|stop|chr|chrom|chromosome|strand)(name|position|bp)?"
    r"|width|seqnames|cytoband|maplocation|locus|locusid|taxid|hgncid|omim"
)
# These head words where they describe genes. Over numbers that are more than a few codes, they are samples.
_WORDS_NAME = re.compile(r"title|type|feature|tracking|target|transcript")
_MOST_CODES = 5
_MEASURE_NAME = re.compile(
    r"(gene|eff|effective|transcript)?length|gccontent"
    # Illumina's exports put these beside each sample.
    r"|.*(detection(p|pval|pvalue|score)|beadstd(err|ev)|arraystdev|nbeads|narrays)\d*"
)
_STATISTIC_NAME = re.compile(
    r"(ave|base|row)(expr|means?|sums?)|(log2?)?foldchange|log2?fc|lfcse|logcpm|adjpval(ue)?|padj|fdr"
)
# Searched for in the name as written, where EXP_VAL1 does not look like one.
_P_VALUE = re.compile(r"(^|[\W_])[pq][\W_]?val(ue)?([\W_]\d+)?$", re.IGNORECASE)
# Samples can be called B or SD, so these are statistics only where they follow one.
_SHORT_STATISTIC_NAME = re.compile(r"[tbfpq]|lr|stat|sd|std|sem?|cv|var|min|max|fc")
# In a table with samples in rows, these are no genes even when they hold numbers.
CLINICAL_NAME = re.compile(
    r"(os|rfs|dfs|pfs|efs|dss|dmfs|surv(ival)?|followup|vital)?(time|event|status|months|days|years)"
    r"|age|sex|gender|grade|stage|batch|class|label|group|subtype"
)
_WORD = re.compile(r"[^\W\d_]|\d+[_-]?[^\W\d_]{2}|\d+_")
_ID_WORD = re.compile(r"(?i:(\b|_)(ids?|genes?|names?)$)|[a-z](ID|Id)$")
ENSEMBL_GENE = re.compile(r"ENS[A-Z]*G\d+.*")


@dataclass(frozen=True)
class Picks:
    """What the user says of a table's columns. `known` asks the gene table."""

    samples: Sequence[str] = ()
    id_column: str | None = None
    known: Known = lambda names: 0.0


class Columns(NamedTuple):
    """Counted from 0. `others` hold numbers too, but were not picked."""

    id: int
    samples: list[int]
    others: list[int]


def is_id_name(name: str) -> bool:
    return any(pattern.fullmatch(name) for pattern in (ENTREZ_NAME, SYMBOL_NAME, PROBE_NAME, _ID_NAME))


def symbol_columns(names: Sequence[str]) -> list[int]:
    """The columns that may hold symbols, best first. Bioconductor's GENENAME holds descriptions."""
    columns = [column for column, name in enumerate(names) if SYMBOL_NAME.fullmatch(name)]
    return sorted(columns, key=lambda column: names[column].startswith("genename"))


def counts_rows(cells: Sequence[str]) -> bool:
    """Whether the cells are 0, 1, 2, ... or 1, 2, 3, ..., which no list of Entrez ids is for long."""
    first = 0 if cells[0] == "0" else 1
    return all(cell == str(number) for number, cell in enumerate(cells, first))


def _statistics(header: list[str]) -> list[bool]:
    """Which columns summarise or test the samples, as those that limma, edgeR and DESeq2 add do."""
    found, follows = [], False
    for written in header:
        name = plain_name(written)
        short = follows and _SHORT_STATISTIC_NAME.fullmatch(name)
        follows = bool(short or _STATISTIC_NAME.fullmatch(name) or _P_VALUE.search(written))
        found.append(follows)
        follows = follows or (is_summary_name(name) and len(name) > 3 and name != "total")
    return found


def pick_samples(table: str, wanted: Sequence[str], names: Sequence[str], possible: list[int]) -> list[int]:
    """The places of the names that are `wanted`. A pattern matches only at the `possible` places."""
    places: dict[str, list[int]] = {}
    for at, name in enumerate(names):
        places.setdefault(name, []).append(at)
    picked = set()
    for item in wanted:
        if not (found := places.get(item) or [at for at in possible if fnmatchcase(names[at], item)]):
            listed = examples((names[at] for at in possible), 8) or "none"
            raise InvalidInput(f"samples: {item[:80]!r} matches no sample. {table} has {listed}.")
        picked.update(found)
    return sorted(picked)


def choose_columns(
    table: str, header: list[str], rows: list[list[str]], picks: Picks, first_sample: int | None = None
) -> Columns:
    """Ids and possible samples, judged by the first `rows`. A format may fix the `first_sample`."""
    numbers = read_numbers([cell for row in rows for cell in row])
    values = numbers.values.reshape(len(rows), len(header))
    present = np.isfinite(values).sum(axis=0)
    fractions = (values > np.floor(values)).sum(axis=0)
    words = [at for at in numbers.text.tolist() if _WORD.match(rows[at // len(header)][at % len(header)])]
    # A stray word among numbers leaves the column a sample, so that it is reported and not dropped.
    wordy = np.bincount(np.array(words, np.intp) % len(header), minlength=len(header)) > 2 * present
    names = [plain_name(name) for name in header]
    statistics = _statistics(header)
    describes = [
        wordy[i]
        or statistics[i]
        or _MEASURE_NAME.fullmatch(name)
        or (not fractions[i] and (is_id_name(name) or _WHOLE_NUMBER_NAME.fullmatch(name)))
        or (i == 0 and is_id_name(name))
        for i, name in enumerate(names)
    ]
    plain = values[:, [i for i in range(1, len(names)) if not describes[i]]]
    for i, name in enumerate(names):
        if i and describes[i] and not (wordy[i] or statistics[i] or _MEASURE_NAME.fullmatch(name)):
            varied = len(np.unique(values[:, i])) > max(1, min(_MOST_CODES, len(rows) // 3))
            describes[i] = not (varied and (_WORDS_NAME.fullmatch(name) or follows(values[:, i], plain, 0.8)))
    # Without a chromosome, `Start` and `End` can be two times of an experiment.
    ends = [i for i, name in enumerate(names) if name in ("start", "end", "stop") and present[i]]
    in_order = len(ends) > 1 and not (values[:, ends[0]] > values[:, ends[1]]).any()
    if not in_order and not any(name.startswith(("chr", "seq", "strand")) for name in names):
        describes = [wordy[i] if i in ends else is_other for i, is_other in enumerate(describes)]
    if first_sample is not None:
        describes = [i < first_sample for i in range(len(header))]

    others = [i for i in range(1, len(header)) if describes[i] and is_id_name(names[i])]
    others = others or [i for i in range(1, len(header)) if describes[i] and wordy[i]]
    first = [row[0] for row in rows]
    if not others and len(header) > 2 and ROW_NUMBER_NAME.fullmatch(names[0]) and counts_rows(first):
        second = [row[1] for row in rows]  # R's merge() puts the ids here, and they may be Entrez ids
        if all(map(str.isdigit, second)) and not _could_be_counts(header[1:], second, False, picks.known):
            others = [1]
    id_column: int | None = 0
    numeric = not describes[0] and present[0] + first.count("") > len(rows) / 2
    if others and _numbers_rows(names, rows, others[0]):
        id_column, describes[0] = others[0], True
    elif numeric and header[0] and others and not describes[1]:
        id_column = others[0]
    elif numeric and len(header) > 1:
        is_sample = header[0] in picks.samples or 10 * fractions[0] > len(rows)
        if is_sample or _could_be_counts(header, first, fractions.any(), picks.known):
            id_column = None
    if id_column is not None:
        describes[id_column] = True
    if picks.id_column:
        id_column = _place(table, picks.id_column, header)
    elif id_column is None:
        raise InvalidInput(
            f"{table}: the first column holds values ({examples(first, 3)}), so no column names the genes. "
            "Put each gene's id in the first column. If these numbers are the ids, "
            f'say so with id_column="{header[0][:80] or 1}" (--id-column).'
        )

    possible = [i for i in range(len(header)) if i != id_column and not describes[i]]
    if not picks.samples:
        return Columns(id_column, possible, [])
    samples = [i for i in pick_samples(table, picks.samples, header, possible) if i != id_column]
    return Columns(id_column, samples, sorted(set(possible) - set(samples)))


def _numbers_rows(names: list[str], rows: list[list[str]], ids: int) -> bool:
    """Whether the first column only numbers the rows, and column `ids` names them."""
    first = [row[0] for row in rows]
    digits = all(map(str.isdigit, first))
    if ROW_NUMBER_NAME.fullmatch(names[0]):
        # A filtered data frame keeps its old row numbers, with gaps.
        kept = digits and ids == 1 and _PLAIN_ID_NAME.fullmatch(names[1])
        return bool(counts_rows(first) or kept or not any(first))
    if not digits or ENTREZ_NAME.fullmatch(names[0]) or PROBE_NAME.fullmatch(names[0]):
        return False
    return (first[0] == "0" and counts_rows(first)) or (
        names[0] == "id" and ENSEMBL_GENE.fullmatch(rows[0][ids]) is not None
    )


def _could_be_counts(header: list[str], cells: list[str], beside_fractions: bool, known: Known) -> bool:
    """Whether a first column of whole numbers may be one more sample, with nothing to show that it is ids."""
    if not header[0] or counts_rows(cells) or _ID_WORD.search(header[0]):
        return False
    named_alike = name_shape(header[0]) == name_shape(header[1])
    if not named_alike and (ROW_NUMBER_NAME.fullmatch(plain_name(header[0])) or beside_fractions):
        return cells.count("0") > 1
    ascending = len(cells) > 5 and (np.diff(read_numbers(cells).values) > 0).all()
    return not ascending and not (len(set(cells)) > max(20, 0.9 * len(cells)) and known(cells) > 0.95)


def _place(table: str, wanted: str, header: list[str]) -> int:
    if wanted in header:
        return header.index(wanted)
    if wanted.isdecimal() and 1 <= int(wanted) <= len(header):
        return int(wanted) - 1
    raise InvalidInput(f"id_column: {table} has no column {wanted[:80]!r}. It has {examples(header, 8)}.")
