"""The tables that compare CLEAN results."""

from collections import defaultdict
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from cleanclust.errors import examples
from cleanclust.notes import Note

from ...analysis.clustering.coassignment import apart, compact
from ...analysis.clustering.distances import Distances
from ...analysis.clustering.linkage import linkage, linkage_from_distances
from ...analysis.clustering.tree import layout, renumbered
from ...analysis.comparison.agreement import (
    TileSource,
    coherence_curve,
    correlation,
    distance_correlations,
    odds_ratio,
    overlap,
)
from ...analysis.expression.preparation import standardise
from ...analysis.kernel import Floats, Ints
from ...analysis.work import Work
from ...inputs.clean_scores import MEASURES, CleanScores
from ...inputs.clusterings import as_clustered, linkage_table, raw_values
from ...jobs.job_work import JobWork
from ...jobs.task import derived_table
from ...store.results import NewResult
from .panel import Panel, Shared

Pair = tuple[int, int]


def comparison(panel: Panel, work: JobWork) -> NewResult:
    work.progress("Matching genes")
    members = panel.members
    # For each gene of each result: its values while they are prepared, and its match in each other result.
    size = sum(len(m.genes) * (16 * m.dataset.summary["samples"] + 32 * len(members)) for m in members)
    work.reserve(size, f"comparing {len(members)} results", "Compare fewer at a time.")
    matches = {}
    for a, b in combinations(range(len(members)), 2):
        work.check()
        matches[a, b] = panel.require_shared(members[a], members[b])
    shared = panel.shared()
    pairs = _pairs(panel, matches, _similarity_correlations(panel, matches, work), work)
    coherence, notes = _coherence(panel)
    tables = {"pairs": pairs, "coherence": coherence, "curves": _curves(panel)}
    tables["genes"] = _genes(panel, shared)
    for measure in MEASURES:
        tables |= _ordered_correlations(panel, pairs, measure)
    tables |= _profiles(panel, shared, work)
    summary = {"results": len(members), "shared_genes": len(shared.gene_ids), "significant": panel.rule}
    return NewResult(tables=tables, summary=summary, notes=[*panel.notes(shared), *notes])


def _coherence(panel: Panel) -> tuple[pd.DataFrame, list[Note]]:
    """An area grows with the genes and the sets, so only results of one basis are ranked together."""
    table = pd.DataFrame(
        {
            "result": member.result.id,
            "label": label,
            "dataset": dataset,
            "clustering": member.clustering.summary["description"],
            "measure": measure,
            "genes": len(member.genes),
            "significant": int(panel.significant(member, measure).sum()),
            "area": member.scores(measure).sum(),
        }
        for measure in MEASURES
        for member, label, dataset in zip(panel.members, panel.labels, panel.dataset_names, strict=True)
    )
    bases = [member.basis for member in panel.members]
    basis = pd.Series([bases.index(own) for own in bases] * len(MEASURES))
    areas = table["area"].round(6).groupby([table["dataset"], table["measure"], basis])
    mixed = table["dataset"][basis.groupby(table["dataset"]).transform("nunique") > 1].unique()
    message = (
        f"Results on {examples(mixed)} differ in their genes, sets or settings, so their areas cannot be "
        "compared: each is ranked only among those with the same"
    )
    notes = [Note("areas_not_comparable", message, tuple(mixed))] if len(mixed) else []
    return table.assign(rank=areas.rank(method="min", ascending=False).astype(np.int64)), notes


def _curves(panel: Panel) -> pd.DataFrame:
    curves = []
    for member in panel.members:
        for measure in MEASURES:
            levels, genes = coherence_curve(member.scores(measure))
            columns = {"result": member.result.id, "measure": measure, "score": levels, "genes": genes}
            curves.append(pd.DataFrame(columns))
    return pd.concat(curves, ignore_index=True)


def _pairs(
    panel: Panel, matches: dict[Pair, Shared], similarities: dict[Pair, float], work: JobWork
) -> pd.DataFrame:
    # Each has its own seed: shuffled alike, two like trees would agree on more than chance.
    chance = [
        derived_table(member.result, "chance", [str(seed)], work).to_numpy().T
        for seed, member in enumerate(panel.members)
    ]
    rows = []
    for pair, match in matches.items():
        work.check()
        (a, b), (in_a, in_b) = (panel.members[index] for index in pair), match.leaves
        rows += [
            {
                "a": a.result.id,
                "b": b.result.id,
                "measure": measure,
                "genes": len(in_a),
                "correlation": correlation(a.scores(measure)[in_a], b.scores(measure)[in_b]),
                "similarity_correlation": similarities.get(pair, np.nan),
                **overlap(panel.significant(a, measure)[in_a], panel.significant(b, measure)[in_b])._asdict(),
                "baseline_odds_ratio": odds_ratio(chance[pair[0]][row, in_a], chance[pair[1]][row, in_b]),
            }
            for row, measure in enumerate(MEASURES)
        ]
    return pd.DataFrame(rows)


def _similarity_correlations(panel: Panel, matches: dict[Pair, Shared], work: Work) -> dict[Pair, float]:
    """Pairs of results that share the same genes are done in one pass, which measures each distance once."""
    passes: dict[Any, dict[Pair, list[Ints]]] = defaultdict(dict)
    for pair, match in matches.items():
        if all(_has_similarity(panel.members[index]) for index in pair):
            order = np.argsort(match.gene_ids.astype(str))
            key = panel.members[pair[0]].dataset.taxon, tuple(match.gene_ids[order])
            passes[key][pair] = [leaves[order] for leaves in match.leaves]
    found: dict[Pair, float] = {}
    for pairs in passes.values():
        leaves = {index: rows for pair, both in pairs.items() for index, rows in zip(pair, both, strict=True)}
        sources, depths = zip(
            *(_distances(panel.members[i], rows) for i, rows in leaves.items()), strict=True
        )
        matrix = distance_correlations(sources, len(next(iter(leaves.values()))), sum(depths), work)
        place = {index: place for place, index in enumerate(leaves)}
        found |= {(a, b): matrix[place[a], place[b]] for a, b in pairs}
    return found


def _has_similarity(member: CleanScores) -> bool:
    """An imported tree does not say what it was made from."""
    return member.clustering.record.kind == "cluster" or "label" in member.clustering["genes"]


def _distances(member: CleanScores, leaves: Ints) -> tuple[TileSource, int]:
    """What the clustering joined genes by, and the number of terms in one such distance."""
    clustering = member.clustering
    genes = clustering["genes"]
    if "label" in genes:
        return partial(apart, compact(pd.factorize(genes["label"])[0][None, leaves])), 1
    if "draws" in clustering:
        draws = compact(clustering["draws"].to_numpy()[leaves].T)
        return partial(apart, draws), len(draws)
    values = as_clustered(clustering, raw_values(clustering, leaves))
    return Distances(values, clustering.record.parameters["metric"]), values.shape[1]


def _ordered_correlations(panel: Panel, pairs: pd.DataFrame, measure: str) -> dict[str, pd.DataFrame]:
    count = len(panel.members)
    matrix = np.eye(count)
    above = np.triu_indices(count, 1)
    matrix[above] = matrix.T[above] = pairs["correlation"][pairs["measure"] == measure]
    tree = linkage_from_distances(np.maximum(1 - np.nan_to_num(matrix), 0), "complete")
    order = layout(tree).order
    labels = pd.Index(panel.labels, name="label")[order]
    return {
        f"{measure}_correlations": pd.DataFrame(matrix[np.ix_(order, order)], labels, list(labels)),
        f"{measure}_linkage": linkage_table(tree),
    }


def _genes(panel: Panel, shared: Shared) -> pd.DataFrame:
    names = shared.names()
    parts = [
        names.assign(
            result=member.result.id,
            id=member.genes["id"].array[leaves],
            **{measure: member.scores(measure)[leaves] for measure in MEASURES},
            **{f"{measure}_significant": panel.significant(member, measure)[leaves] for measure in MEASURES},
        )
        for member, leaves in zip(panel.members, shared.leaves, strict=True)
    ]
    return pd.concat(parts, ignore_index=True)


def _profiles(panel: Panel, shared: Shared, work: Work) -> dict[str, pd.DataFrame]:
    """The expression, in every dataset, of the genes that all results call significant by CLEAN."""
    chosen = np.flatnonzero(panel.significant_on(shared, "clean").all(axis=0))
    values: Floats = np.hstack(
        [
            standardise(raw_values(panel.members[first].clustering, shared.leaves[first][chosen]), scale=True)
            for first in panel.by_dataset.values()
        ]
    )
    tables = {"samples": panel.samples()}
    order: Ints = np.arange(len(chosen))
    if len(chosen) >= 2:
        tree = linkage(values, "euclidean", "ward", work)
        order, start, _ = layout(tree)
        tables["profile_linkage"] = linkage_table(renumbered(tree, start[: len(chosen)]))
    index = pd.Index(shared.gene_ids[chosen[order]], dtype="str", name="gene_id")
    columns = [str(column) for column in range(values.shape[1])]
    return tables | {"profiles": pd.DataFrame(values[order].astype(np.float32), index, columns)}
