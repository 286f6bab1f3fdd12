"""Rows of scores are matched by their ids, so one id must mean one set."""

from collections.abc import Collection, Sequence
from itertools import combinations

import pandas as pd

from cleanclust.errors import NotApplicable, examples

from ..analysis.expression.preparation import usable_rows
from .datasets import StoredDataset

# Not all, since platforms differ in which ids they can map.
_LEAST_AGREEMENT = 0.8


def require_like_sets(datasets: Sequence[StoredDataset], ids: Collection[str]) -> None:
    """Refuse where a row of `ids` is another set in another of these datasets of scores."""
    for pair in combinations(datasets, 2):
        ours, theirs = pair[0].table("sets")["set_id"].align(pair[1].table("sets")["set_id"], join="inner")
        unlike = ours.index[ours != theirs]
        if pair[0].release.taxon == pair[1].release.taxon:
            unlike = unlike.union(_with_other_genes(*pair))
        if len(unlike := unlike.intersection(pd.Index(ids))):
            raise NotApplicable(
                f"The row {examples(unlike)} stands for different sets in {pair[0].release.label} and "
                f"{pair[1].release.label}. Score the same sets in each."
            )


def _with_other_genes(one: StoredDataset, other: StoredDataset) -> "pd.Index[str]":
    """The sets whose signed members disagree, among the genes that both platforms could have scored."""
    genes = [_usable_genes(dataset) for dataset in (one, other)]
    parts = []
    for dataset, own, opposite in zip((one, other), genes, genes[::-1], strict=True):
        members = dataset.table("members")
        members = members.assign(row=members["row"].map(own[own.isin(opposite)])).dropna(subset="row")
        parts.append(members.astype({"set": "str", "row": "str"}).drop_duplicates())
    both = pd.concat(parts, ignore_index=True)
    agreement = both.duplicated(keep=False).groupby(both["set"]).mean()
    scored = one.expression.index.intersection(other.expression.index)
    return scored.intersection(agreement.index[agreement < _LEAST_AGREEMENT])


def _usable_genes(dataset: StoredDataset) -> "pd.Series[str]":
    """The gene of each usable row of the dataset that was scored."""
    while dataset.scale == "scores":
        dataset = dataset.parent
    mapped = dataset.mapped
    rows, _ = usable_rows(dataset.expression.to_numpy(float), mapped.ids)
    return pd.Series(mapped.gene_ids[rows], mapped.ids[rows], dtype="str").dropna()
