"""Cluster 3.0 and Java TreeView files: a table (CDT), its gene tree (GTR) and its sample tree (ATR)."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from cleanclust.errors import examples
from cleanclust_ingest.expression.columns import Picks
from cleanclust_ingest.expression.matrix import UNPICKED, Matrix, read_matrix
from cleanclust_ingest.expression.row_ids import row_genes, unique_ids
from cleanclust_ingest.tabular.cells import read_numbers
from cleanclust_ingest.tabular.files import InputFile
from cleanclust_ingest.tabular.records import Line, records
from cleanclust_ingest.tabular.tables import Row, find_header, read_rows

_BOOKKEEPING_COLUMNS = {"GID", "GWEIGHT", "GORDER", "FGCOLOR", "BGCOLOR"}
_BOOKKEEPING_ROWS = {"AID", "EWEIGHT", "EORDER", "FGCOLOR", "BGCOLOR"}
_MOST_ANNOTATION_ROWS = 50


@dataclass(frozen=True)
class Cdt:
    """A clustered table, in the file's order."""

    matrix: Matrix  # without the columns that only TreeView needs
    gene_keys: list[str]  # what the GTR calls each row; empty if the genes were not clustered
    sample_keys: list[str]  # what the ATR calls each sample; empty if the samples were not

    @property
    def ids(self) -> list[str]:
        """The ids that the rows get when the file is imported as a dataset."""
        header, texts, own = self.matrix.header.cells, self.matrix.texts, self.matrix.id_column
        others = [(header[column], cells) for column, cells in texts.items() if column != own]
        return unique_ids(texts[own], row_genes(texts[own], header[own], others)[0])[0]

    @property
    def samples(self) -> list[str]:
        return self.matrix.names

    @property
    def values(self) -> NDArray[np.float64]:
        return self.matrix.values


def is_cdt(header: Sequence[str]) -> bool:
    """Whether a table with these column names is a CDT or its unclustered form, a PCL."""
    names = [name.upper() for name in header]
    return "GWEIGHT" in names or (names[0] == "GID" and "NAME" in names)


def read_cdt(file: InputFile) -> Cdt:
    header, body, _ = find_header(file.name, records(file, kept=False))
    if not is_cdt(header.cells):
        raise file.error("this is no CDT file: its header has neither GWEIGHT nor GID and NAME.", header.line)
    return parse_cdt(file, header, body)


def parse_cdt(file: InputFile, header: Row, body: Iterator[Line], picks: Picks = UNPICKED) -> Cdt:
    """The CDT whose header has been read already."""
    header = Row(header.line, "\t".join(header.cells).rstrip("\t").split("\t"))
    names = [name.upper() for name in header.cells]
    id_column = int(names[0] == "GID")
    described = [names.index(name) for name in ("NAME", "GWEIGHT", "GORDER") if name in names]
    first_sample = max(id_column, *described) + 1
    annotation, body = _split_annotation(body)
    picks = replace(picks, id_column=picks.id_column or header.cells[id_column] or str(id_column + 1))
    matrix = read_matrix(file.name, header, body, first_sample, picks=picks)

    texts = {
        column: cells
        for column, cells in matrix.texts.items()
        if column == matrix.id_column or names[column] not in _BOOKKEEPING_COLUMNS
    }
    sample_keys = annotation.get("AID", [])[first_sample : len(names)]
    gene_keys = matrix.texts[0] if id_column else []
    return Cdt(replace(matrix, texts=texts), gene_keys, sample_keys)


def read_gene_tree(gtr: InputFile, cdt: Cdt) -> NDArray[np.float64]:
    """The GTR as a SciPy linkage whose leaf i is `cdt.ids[i]`. A height is 1 - the file's similarity."""
    if not cdt.gene_keys:
        raise gtr.error(f"{cdt.matrix.name} has no GID column. Give the CDT that was written with this tree.")
    return _read_tree(gtr, cdt.gene_keys, f"the GID column of {cdt.matrix.name}")


def read_sample_tree(atr: InputFile, cdt: Cdt) -> NDArray[np.float64]:
    """The ATR as a SciPy linkage whose leaf i is `cdt.samples[i]`."""
    if len(cdt.sample_keys) != len(cdt.samples):
        raise atr.error(
            f"{cdt.matrix.name} has no full AID row. Give the CDT that was written with this tree."
        )
    return _read_tree(atr, cdt.sample_keys, f"the AID row of {cdt.matrix.name}")


def _split_annotation(body: Iterator[Line]) -> tuple[dict[str, list[str]], Iterator[Line]]:
    """The rows that describe samples (all down to EWEIGHT), by name, and the rows of genes."""
    start = list(islice(body, _MOST_ANNOTATION_ROWS))
    names = [record.text.partition("\t")[0].strip().upper() for record in start]
    count = names.index("EWEIGHT") + 1 if "EWEIGHT" in names else 0
    while count < len(names) and names[count] in _BOOKKEEPING_ROWS:
        count += 1
    return {names[row]: start[row].cells for row in range(count)}, chain(start[count:], body)


def _read_tree(file: InputFile, leaves: list[str], source: str) -> NDArray[np.float64]:
    rows, similarities = _read_joins(file)
    unjoined = {key: leaf for leaf, key in enumerate(leaves)}
    if len(unjoined) < len(leaves):
        repeated = (key for leaf, key in enumerate(leaves) if unjoined[key] != leaf)
        raise file.error(f"{source} repeats {examples(repeated)}. Give each one a key of its own.")

    named, sizes, joins = set(leaves), [1] * len(leaves), []
    for line, (name, *children) in rows:
        pair = []
        for column, child in enumerate(children[:2], 2):
            if child not in unjoined:
                fault = "is joined twice" if child in named else f"is neither an earlier node nor in {source}"
                raise file.error(f"{child!r} {fault}. Give files that were written together.", line, column)
            pair.append(unjoined.pop(child))
        if name in named:
            raise file.error(f"{name!r} is named twice. Give each node a name of its own.", line, 1)
        named.add(name)
        unjoined[name] = len(sizes)
        sizes.append(sizes[pair[0]] + sizes[pair[1]])
        joins.append(pair)
    if len(unjoined) > 1:
        raise file.error(
            f"the tree is in {len(unjoined):,} pieces ({examples(unjoined)}). Check for a cut-off file."
        )
    # Some programs write times rather than correlations, and those can pass 1.
    heights = max(1.0, similarities.max()) - similarities
    return np.column_stack([joins, heights, sizes[len(leaves) :]])


def _read_joins(file: InputFile) -> tuple[list[Row], NDArray[np.float64]]:
    """The rows of a tree file without its header, and each one's similarity."""
    rows = [row for row in read_rows(file) if not row.cells[0].startswith("#")]
    if rows and [cell.upper() for cell in rows[0].cells[1:3]] == ["LEFT", "RIGHT"]:
        rows = rows[1:]
    if not rows:
        raise file.error("the file holds no tree. Check that it was saved whole.")
    for line, cells in rows:
        if len(cells) < 4:
            raise file.error("a tree's row has a node, its two children and their similarity.", line)
    similarities = read_numbers([row.cells[3] for row in rows]).values
    for (line, cells), similarity in zip(rows, similarities.tolist(), strict=True):
        if not math.isfinite(similarity):
            raise file.error(
                f"{cells[3]!r} is not a number. Give the similarity of the two children.", line, 4
            )
    return rows, similarities
