"""The table of a CLEAN result's modules, each with the name that it has everywhere."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from cleanclust.notes import Note

from ...analysis.clean.cohesion import Profiles, by_centrality, mean_correlations
from ...analysis.clean.scoring import Scoring
from ...analysis.clean.sweep import Tested
from ...analysis.expression.leverage import dominance_notes, dominant_samples
from ...analysis.kernel import Floats, Ints, Texts
from ...inputs.backgrounds import TestedSets, joined_columns
from .tables import Clusters

_CORE_GENES = 10
_GENES_IN_A_LABEL = 3


def module_table(
    leaves: pd.DataFrame,
    clusters: Clusters,
    profiles: Profiles,
    collections: Sequence[TestedSets],
    scored: Scoring,
    q: Floats | None,
) -> pd.DataFrame:
    """One row for each node that is a module, best first. `clusters` and `q` are in the plan's order."""
    parts = [
        _best_sets(sets, tested, np.flatnonzero(modules))
        for sets, tested, modules in zip(collections, scored.by_collection, scored.modules.T, strict=True)
    ]
    named = pd.DataFrame(joined_columns(parts)).sort_values("score", ascending=False, kind="stable")
    table = named.drop_duplicates("cluster").reset_index(drop=True)
    places = table.pop("cluster").to_numpy()
    modules = clusters.where(places)
    table.insert(0, "node", modules.nodes)
    table.insert(2, "size", modules.sizes)
    if q is not None:
        table["module_q"] = q[places]
    table["correlation"] = mean_correlations(profiles, modules.starts, modules.sizes)

    drawn = leaves.iloc[clusters.order]
    ids, symbols = drawn["id"].to_numpy(object), drawn["symbol"].fillna(drawn["id"]).to_numpy(object)
    no_gene = drawn["gene_id"].isna().to_numpy()
    spans = list(zip(modules.starts, modules.sizes, strict=True))
    ranked = (by_centrality(profiles, *span) for span in spans)
    cores = [rows[np.argsort(no_gene[rows], kind="stable")[:_CORE_GENES]] for rows in ranked]
    rows = zip(table.to_dict("records"), cores, strict=True)
    table["label"] = pd.array([_label(module, symbols[core]) for module, core in rows], "str")
    table["core"] = np.fromiter((ids[core].tolist() for core in cores), object, len(table))
    table["genes"] = np.fromiter((ids[a : a + n].tolist() for a, n in spans), object, len(table))
    return table


def one_sample_notes(
    modules: pd.DataFrame, clusters: Clusters, profiles: Profiles, samples: pd.Index
) -> list[Note]:
    """Such a module's function is real, but its correlation and traits are that sample's."""
    own = clusters.where(pd.Index(clusters.nodes).get_indexer(pd.Index(modules["node"])))
    found = dominant_samples(profiles.totals(own.starts, own.sizes))
    return dominance_notes("Modules", modules["label"], found, samples)


def _best_sets(sets: TestedSets, tested: Tested, modules: Ints) -> dict[str, Any]:
    ends = tested.term_counts.cumsum()[modules]
    firsts = ends - tested.term_counts[modules]
    best = np.array([a + tested.p_scores[a:b].argmax() for a, b in zip(firsts, ends, strict=True)], np.int64)
    labels = sets.labels(tested.sets[best])
    return {
        "cluster": modules,
        **{column: labels[column] for column in ("collection", "set_id", "name")},
        "overlap": tested.overlaps[best].astype(np.int64),
        "q": 10 ** -tested.q_scores[best],
        "score": tested.q_scores[best],
    }


def _label(module: dict[Any, Any], core: Texts) -> str:
    """A set that holds under a fifth of a module says less about it than its core genes do."""
    name = module["name"] or module["set_id"]
    genes = ", ".join(list(dict.fromkeys(core))[:_GENES_IN_A_LABEL])
    return f"{genes} ({name})" if 5 * module["overlap"] < module["size"] else f"{name} ({genes})"
