"""Reading a file of genes in a direct call, which a reader may make and which stores nothing."""

import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from cleanclust.errors import LimitExceeded
from cleanclust.notes import Note
from cleanclust_ingest.annotation.gene_lists import Named, read_gene_list
from cleanclust_ingest.tabular.allowance import granted_by
from cleanclust_ingest.tabular.files import InputFile

from ...inputs.genes import find_genes
from ...inputs.request import Inputs

# No queue holds such a call back, so it gets far less than a job does.
_MOST_BYTES = 64 << 20
_MOST_MEMORY = 512 << 20
_SHORTER = "Save the column of genes alone."


def listed_ids(
    inputs: Inputs, name: str, pieces: Iterable[bytes], id_column: str, header: bool | None, entrez: bool
) -> tuple[list[str], list[Note]]:
    taxa = sorted({release.taxon for release in inputs.visible if release.family == "genes"})

    def lookup(cells: Sequence[str]) -> list[Named]:
        """By the gene table that knows most of them, since a file does not state its species."""
        tried = [find_genes(inputs, taxon).mapper.map(cells) for taxon in taxa]
        if not tried:
            return [Named(None, None)] * len(cells)
        best = max(tried, key=lambda mapped: int(mapped.found.sum()) - len(mapped.other_spelling) / 2)
        return list(map(Named, best.gene_ids.tolist(), best.symbols.tolist()))

    limits = inputs.limits
    receive = _tally(min(limits.upload_bytes, _MOST_BYTES), "bytes")
    with tempfile.TemporaryDirectory(dir=inputs.store.database.scratch) as folder:
        path = Path(folder, "list")
        with path.open("wb") as saved:
            for piece in pieces:
                receive(name, len(piece))
                saved.write(piece)
        file = InputFile(path, name, min(limits.unpacked_bytes, _MOST_BYTES))
        with granted_by(_tally(min(limits.memory_bytes, _MOST_MEMORY), "bytes of memory")):
            ids, notes = read_gene_list(file, lookup, id_column, header, entrez)
    limits.check("rows", len(ids), "Send a shorter list.")
    if not ids:
        raise file.error("there are no ids. Check that it was saved whole.")
    return ids, notes


def _tally(most: int, unit: str) -> Callable[[str, int], None]:
    total = 0

    def add(name: str, size: int) -> None:
        nonlocal total
        if (total := total + size) > most:
            raise LimitExceeded(f"{name} is past the limit of {most:,} {unit} for a list. {_SHORTER}")

    return add
