"""Clustering genes."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Unpack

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
from .base import DEFAULT, Calls, Default, label_table
from .gene_lists import Genes, listed


class ClusteringCalls(Calls):
    def cluster(
        self,
        dataset: str | Dataset,
        *,
        metric: str | None = None,
        method: str | None = None,
        scale: bool | None = None,
        center: bool | None = None,
        top: int | Default | None = DEFAULT,
        filter: str | None = None,
        unmapped: str | None = None,
        genes: Genes | None = None,
        k: int | Iterable[int] | None = None,
        starts: int | None = None,
        contexts: str | None = None,
        chains: int | None = None,
        sweeps: int | None = None,
        burn_in: int | None = None,
        seed: int | None = None,
        **options: Unpack[JobOptions],
    ) -> Clustering:
        """Cluster a dataset's genes: one row for each gene, the most variable, centred on their medians.

        Args:
            metric: "pearson", "spearman", "euclidean" or "manhattan". Default: pearson; for ward, euclidean.
            method: "average" (the default), "complete", "single", "ward", "kmeans" or "csimm".
            scale: divide each gene by its standard deviation. Default True.
            center: subtract each gene's median. Default True.
            top: how many genes the filter keeps. Default 10,000; None keeps all that are expressed.
            filter: what ranks the genes for `top`: "sd" (the default), or the CLEAN paper's "copa".
            unmapped: rows with no gene rank "last" (the default), or "keep" their place among the genes.
            genes: consider only these, by row id, Entrez id or symbol, or a file of them.
            k: for kmeans, one number for a flat partition, or a range for the tree of their consensus.
            starts: for kmeans, the starts for each k. Default 10 for one k, otherwise 1.
            contexts: for csimm, "single" (the default), "estimated", or a clinical column.
            chains: for csimm. Default 8.
            sweeps: for csimm, the sweeps of each chain, with the burn-in. Default 200.
            burn_in: for csimm, the first sweeps, which give no draw. Default: half.
            seed: for kmeans and csimm. Default 0.
        """
        return self._run(
            pb.ClusterRequest,
            options,
            dataset=dataset,
            metric=metric,
            method=method,
            scale=scale,
            center=center,
            k=k,
            starts=starts,
            contexts=contexts,
            chains=chains,
            sweeps=sweeps,
            burn_in=burn_in,
            seed=seed,
            filter=filter,
            unmapped=unmapped,
            **gene_choice(self._connection, top, genes),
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

        Args:
            linkage: a SciPy linkage matrix.
            ids: the row id of each of its leaves. Default: all of the dataset's rows, in order.
            labels: instead, each row's group, by row id.
            cdt: instead, TreeView's clustered table.
            gtr: its gene tree. Default: the GTR beside it, and then the ATR beside it as well.
            atr: its sample tree.
            species: first import the CDT's values as the next version of `dataset`.
        """
        if cdt is not None and gtr is None:
            gtr, atr = _beside(cdt, "gtr"), atr or _beside(cdt, "atr")
        if species is not None:
            if cdt is None or gtr is None or not isinstance(dataset, str):
                raise InvalidInput("species: makes a new dataset of a CDT, so it needs a name, cdt and gtr.")
            dataset = self._run(ImportDatasetRequest, {}, name=dataset, expression=cdt, species=species)
        return self._run(
            pb.ImportClusteringRequest,
            options,
            dataset=dataset,
            linkage=linkage if _is_sent_as_it_is(linkage) else _linkage_table(linkage),
            ids=ids if _is_sent_as_it_is(ids) else _id_table(ids),
            labels=labels if _is_sent_as_it_is(labels) else _checked_labels(labels),
            cdt=cdt,
            gtr=gtr,
            atr=atr,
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
