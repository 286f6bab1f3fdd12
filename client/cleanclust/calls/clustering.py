"""Clustering genes."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, Unpack

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..connection import Connection
from ..errors import InvalidInput
from ..jobs import FileSource, JobOptions
from ..results.clustering import Clustering
from ..results.dataset import Dataset
from ..v1 import clustering_pb2 as pb
from ..v1.dataset_pb2 import ImportDatasetRequest
from .base import DEFAULT, Calls, Default, job, label_table
from .gene_lists import Genes, listed


class ClusteringCalls(Calls):
    @job(pb.ClusterRequest, top="None keeps all that are expressed.", genes="Give them, or their file.")
    def cluster(
        self,
        dataset: str | Dataset,
        *,
        metric: Literal["pearson", "spearman", "euclidean", "manhattan"] | None = None,
        method: Literal["average", "complete", "single", "ward", "kmeans", "csimm"] | None = None,
        scale: bool | None = None,
        center: bool | None = None,
        top: int | Default | None = DEFAULT,
        filter: Literal["sd", "copa"] | None = None,
        unmapped: Literal["last", "keep"] | None = None,
        genes: Genes | None = None,
        k: int | Iterable[int] | None = None,
        starts: int | None = None,
        contexts: Literal["single", "estimated"] | str | None = None,
        chains: int | None = None,
        sweeps: int | None = None,
        burn_in: int | None = None,
        seed: int | None = None,
        **options: Unpack[JobOptions],
    ) -> Clustering:
        """Cluster a dataset's genes: one row for each gene, the most variable, centred on their medians.

        Returns:
            A tree, or for one k a flat partition.

        Example:
            tree = lab.cluster("unc", method="ward", top=2000)
        """
        return self._run(pb.ClusterRequest, locals(), **gene_choice(self._connection, top, genes))

    @job(
        pb.ImportClusteringRequest,
        species="First import the CDT's values as the next version of `dataset`, of this species.",
    )
    def import_clustering(
        self,
        dataset: str | Dataset,
        *,
        linkage: ArrayLike | FileSource | None = None,
        ids: Iterable[object] | FileSource | None = None,
        labels: "pd.Series[Any] | Mapping[Any, Any] | FileSource | None" = None,
        cdt: FileSource | None = None,
        gtr: FileSource | None = None,
        atr: FileSource | None = None,
        species: str | int | None = None,
        **options: Unpack[JobOptions],
    ) -> Clustering:
        """Store a clustering of a dataset's rows that was made elsewhere, so that `clean` can score it.

        Returns:
            The clustering, as `cluster` returns one.

        Example:
            tree = lab.import_clustering("unc", cdt="unc.cdt")
        """
        if cdt is not None and gtr is None:
            gtr, atr = _beside(cdt, "gtr"), atr or _beside(cdt, "atr")
        if species is not None:
            if cdt is None or gtr is None or not isinstance(dataset, str):
                raise InvalidInput("species: makes a new dataset of a CDT, so it needs a name, cdt and gtr.")
            dataset = self._run(ImportDatasetRequest, {}, name=dataset, expression=cdt, species=species)
        return self._run(
            pb.ImportClusteringRequest,
            locals(),
            linkage=linkage if _is_sent_as_it_is(linkage) else _linkage_table(linkage),
            ids=ids if _is_sent_as_it_is(ids) else _id_table(ids),
            labels=labels if _is_sent_as_it_is(labels) else _checked_labels(labels),
        )


def gene_choice(connection: Connection, top: int | Default | None, genes: Genes | None) -> dict[str, Any]:
    """The fields of a request that say which genes are clustered."""
    ids = None if genes is None else listed(connection, "genes", genes).ids
    if ids == []:
        raise InvalidInput("genes: the list is empty. Leave it out to consider all of the dataset's genes.")
    return {"top": None if top is DEFAULT else top, "all_genes": top is None, "genes": ids}


def _beside(cdt: FileSource, suffix: str) -> Path | None:
    path = Path(cdt).expanduser()
    names = (path.name.replace(case(".cdt"), case(f".{suffix}")) for case in (str.lower, str.upper))
    return next((path.with_name(n) for n in names if n != path.name and path.with_name(n).exists()), None)


def _is_sent_as_it_is(value: object) -> bool:
    return value is None or isinstance(value, str | os.PathLike)


def _linkage_table(linkage: Any) -> pd.DataFrame:
    try:
        return pd.DataFrame(np.asarray(linkage, np.float64))
    except (TypeError, ValueError) as error:
        raise InvalidInput(
            "linkage: should be a matrix of numbers with 4 columns, as SciPy makes."
        ) from error


def _id_table(ids: Any) -> pd.DataFrame:
    if not isinstance(ids, Iterable) or isinstance(ids, set | frozenset | pd.DataFrame):
        raise InvalidInput(f"ids: should list the leaves' ids in order; got a {type(ids).__name__}.")
    return pd.DataFrame({"id": list(ids)})


def _checked_labels(labels: Any) -> pd.DataFrame:
    if isinstance(labels, pd.DataFrame) and labels.shape[1] == 1:
        labels = labels.iloc[:, 0]
    if not isinstance(labels, pd.Series | Mapping):
        raise InvalidInput(f"labels: should be a Series or dict by row id; got a {type(labels).__name__}.")
    return label_table(labels)
