"""The sets that are over-represented in lists of genes."""

from collections import defaultdict
from collections.abc import Iterable

import pandas as pd

from ..connection import Connection
from ..errors import NotFound
from ..v1 import common_pb2, enrichment_pb2
from ..wire import decode_table
from .base import Result


class Enrichment(Result):
    """What `enrich` and `enrich_many` return. It is not stored: `inputs` names the releases used."""

    view = "subjects.enrichment:EnrichmentView"

    def __init__(self, connection: Connection, parts: Iterable[enrichment_pb2.EnrichPart]) -> None:
        self._pieces: dict[str, list[list[common_pb2.Chunk]]] = defaultdict(list)
        chunks: list[common_pb2.Chunk] = []
        for part in parts:
            chunks += part.chunks
            if part.complete:
                self._pieces[part.table].append(chunks)
                chunks = []
        super().__init__(connection, part.result)
        self.id = self.kind

    @property
    def table(self) -> pd.DataFrame:
        """Best first: collection, set_id, name, overlap, size, fold, p, q, score (-log10 q) and genes.

        Where a collection other than GO has links, `url` follows.
        """
        return self.read("table")

    @property
    def lists(self) -> pd.DataFrame:
        """For each list, the ids `given` and the distinct background genes `tested`."""
        return self.read("lists")

    def read(self, table: str) -> pd.DataFrame:
        if table not in self._pieces:
            raise NotFound(f"An enrichment has no table {table!r}. It has: {', '.join(self._pieces)}.")
        if table not in self._tables:
            frames = [decode_table(chunks) for chunks in self._pieces[table]]
            filled = [frame for frame in frames if len(frame)] or frames[:1]
            self._tables[table] = pd.concat(filled, ignore_index=True) if len(filled) > 1 else filled[0]
        return super().read(table)

    def __repr__(self) -> str:
        lists = self.summary["lists"]
        genes = f"{lists:,} lists" if lists > 1 else f"{self.lists['tested'].sum():,} genes"
        return f"<Enrichment: {len(self.table):,} sets for {genes}, from {', '.join(self.inputs)}>"
