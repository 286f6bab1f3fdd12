"""The client object that notebooks and pipelines hold."""

from typing import Self

from .calls.admin import AdminCalls
from .calls.annotation import AnnotationCalls
from .calls.clean import CleanCalls
from .calls.clustering import ClusteringCalls
from .calls.comparison import ComparisonCalls
from .calls.datasets import DatasetCalls
from .calls.differential import DifferentialCalls
from .calls.enrichment import EnrichmentCalls
from .calls.gsea import GseaCalls
from .calls.lookups import LookupCalls
from .calls.prognosis import PrognosisCalls
from .calls.records import RecordCalls
from .calls.scores import ScoreCalls
from .calls.sources import SourceCalls
from .calls.subtypes import SubtypeCalls
from .calls.survival import SurvivalCalls
from .connection import Connection


class Lab(
    AnnotationCalls,
    SourceCalls,
    LookupCalls,
    DatasetCalls,
    ClusteringCalls,
    CleanCalls,
    EnrichmentCalls,
    DifferentialCalls,
    GseaCalls,
    ComparisonCalls,
    SubtypeCalls,
    SurvivalCalls,
    PrognosisCalls,
    ScoreCalls,
    AdminCalls,
    RecordCalls,
):
    """A lab's store, through its server. `cleanclust.connect` makes one. Threads may share it."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def close(self) -> None:
        """Leave. Jobs go on; a server that a client started exits once they, and its clients, are gone."""
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Lab {self._connection.name}{' (closed)' if self._connection.closed else ''}>"
