"""A clustering's CLEAN scores."""

from typing import Any

import numpy as np
import pandas as pd

from cleanclust.errors import InvalidInput
from cleanclust.results.scores import Scores
from cleanclust.views import drawing, palette, sets
from cleanclust.views.explorer import explorer_data
from cleanclust.views.heatmap import Bars, HeatMap
from cleanclust.views.markup import Page, about_card, card, paragraph, texts
from cleanclust.views.provenance import datasets_of
from cleanclust.views.subjects.clustering import clustered_heat_map, sizes
from cleanclust.views.subjects.enrichment import dots
from cleanclust.views.view import View

MEASURES = {"clean": "CLEAN", "cwclean": "cwCLEAN"}
SIGNIFICANT_Q = 0.05
_SETS_PER_MODULE = 3
_FILTER = (
    '<select id="module-filter" aria-label="Collection"><option value="">All collections</option></select>'
)


class ScoresView(View[Scores]):
    tables = ("modules", "genes")
    figures = ("heatmap", "dots", "coherence")

    def page(self) -> Page:
        scores = self.result
        heat, modules = self.heat_map(), _modules(scores)
        columns = {"clean": "CLEAN:hundredths", "cwclean": "cwCLEAN:hundredths"}
        headlines = sizes(heat) | {"modules": f"{len(modules):,}"}
        if "clean_q" in heat.genes:
            columns = {"clean": columns["clean"], "clean_q": "q:probability", **columns}
            headlines["significant genes"] = f"{(heat.genes['clean_q'] <= SIGNIFICANT_Q).sum():,}"

        finding = f"Which genes move together, and what they do, by {', '.join(scores.collections)}"
        page = Page(f"{datasets_of(scores.clustering)}: functional coherence", finding, headlines)
        if len(modules):
            remark = "Clusters whose function is clearest. Click one to see it."
            answer = card("Modules", remark, '<div class="rows" id="modules"></div>', _FILTER)
        else:
            enriched = f"is enriched for any set at q < {scores.max_q:g}"
            if len(scores.sets):
                enriched = "is more enriched than shuffled gene ids would make it"
            answer = card("Modules", "", paragraph(f"No cluster {enriched}."))
        page.add(answer, about_card(scores))
        page.add(
            page.explorer(
                "Explore", explorer_data(heat, columns, heat.genes["clean"], _enrichment(scores, heat))
            )
        )
        return page

    def heat_map(self, tracks: list[str] | None = None) -> HeatMap:
        return clustered_heat_map(self.result.clustering, self.result.genes, tracks)

    def score_bars(self, heat: HeatMap, measure: str) -> list[Bars]:
        return score_bars(self.result, heat, checked_measure(measure))

    def gene_lists(self) -> list[list[object]]:
        return [
            [
                f"{row['collection']}_node{row['node']}",
                f"{row['label']}, q = {row['q']:.2g}",
                *row["genes"],
            ]
            for row in _modules(self.result).to_dict("records")
        ]

    def node_terms(self, heat: HeatMap) -> pd.DataFrame:
        scores = self.result
        terms = scores.all_terms.merge(scores.nodes[["node", "collection", "tested"]], how="left")
        universe = terms["collection"].map(scores.universes["universe"])
        return terms.assign(node=heat.tree.drawn(terms["node"]), universe=universe)

    def draw_dots(self, node: int | None = None, top: int = 15) -> "drawing.Sheet":
        scores = self.result
        shown = (
            _modules(scores).assign(name=lambda table: table["label"]) if node is None else scores.terms(node)
        )
        return dots(shown, scores.collections, top)

    def draw_coherence(self, measure: str = "clean") -> "drawing.Sheet":
        scores = self.result
        curves = {}
        for name in scores.collections:
            values = scores.genes[f"{checked_measure(measure)}_{name}"]
            counts = values[values > 0].value_counts().sort_index(ascending=False).cumsum()[::-1]
            curves[name] = pd.DataFrame({"score": counts.index, "genes": counts.to_numpy()})
        return drawing.comparison.coherence(curves, MEASURES[measure])


def checked_measure(measure: str) -> str:
    if measure not in MEASURES:
        raise InvalidInput(f"measure: {measure!r} is not one of {', '.join(MEASURES)}")
    return measure


def score_bars(scores: Scores, heat: HeatMap, measure: str) -> list[Bars]:
    """Each collection's scores. Without permutations there is no q, and the sets' own cutoff decides."""
    bars = []
    for name in scores.collections:
        score = heat.genes[f"{measure}_{name}"].to_numpy(np.float64)
        if (q := heat.genes.get(f"{measure}_q_{name}")) is None:
            passed, rule = score > -np.log10(scores.max_q), f"set q < {scores.max_q:g}"
        else:
            passed, rule = q.to_numpy(np.float64) <= SIGNIFICANT_Q, f"gene q ≤ {SIGNIFICANT_Q:g}"
        bars.append(Bars(name, MEASURES[measure], score, passed, rule))
    return bars


def _modules(scores: Scores) -> pd.DataFrame:
    """A result of store format 1 has no labels or cores, and repeats a node for each collection."""
    modules = scores.modules
    if "label" in modules:
        return modules
    labels = list(map(sets.title, texts(modules["set_id"]), texts(modules["name"])))
    return modules.assign(label=labels, core=modules["genes"].str[:0]).drop_duplicates("node")


def _enrichment(scores: Scores, heat: HeatMap) -> dict[str, Any]:
    """What enrichment.js reads."""
    terms, found, tree = scores.numbered_terms, scores.sets, heat.tree
    nodes = tree.drawn(terms["node"])
    redundant = (terms["representative"] != terms["set"]).to_numpy()
    best_first = np.lexsort((terms["p"].to_numpy(), -terms["score"].to_numpy(), redundant, nodes))
    first = np.searchsorted(nodes[best_first], np.arange(len(tree.parent) + 1))
    term_sets = terms["set"].to_numpy()[best_first]
    collections = pd.Index(scores.collections).get_indexer(pd.Index(found["collection"]))

    drawn = np.argsort(tree.order)

    ids, names, modules = texts(found["set_id"]), texts(found["name"]), _modules(scores)
    urls = texts(found["url"]) if "url" in found else [""] * len(found)
    naming = scores.nodes.query("module").groupby("node")["collection"].agg(list)

    def module(node: int, row: dict[Any, Any]) -> dict[str, Any]:
        place = scores.collections.index(row["collection"])
        tested = term_sets[first[node] : first[node + 1]]
        own = sorted(tested[collections[tested] == place].tolist(), key=lambda one: ids[one] != row["set_id"])
        others = [scores.collections.index(name) for name in naming[row["node"]] if name != row["collection"]]
        return {
            "node": node,
            "collections": [place, *others],
            "sets": own[:_SETS_PER_MODULE],
            "core": heat.genes.index.get_indexer(row["core"]).tolist(),
            **{name: row.get(name) for name in ("label", "score", "module_q", "correlation")},
        }

    least, most = scores.parameters["cluster_size"]
    return {
        "collections": _collections(scores, heat),
        "sets": {
            "id": ids,
            "name": list(map(sets.title, ids, names)),
            "address": np.array(list(map(sets.address, ids, urls)), object),
            "collection": collections,
            "size": found["size"].to_numpy(),
            **_members(scores, drawn),
        },
        "terms": {
            "first": first,
            "set": term_sets,
            **{name: terms[name].to_numpy()[best_first] for name in ("overlap", "score")},
        },
        "modules": list(map(module, tree.drawn(modules["node"]).tolist(), modules.to_dict("records"))),
        "clusterSize": [least, most or tree.leaves],
        "maxQ": scores.max_q,
        "significance": score_bars(scores, heat, "clean")[0].significance,
    }


def _collections(scores: Scores, heat: HeatMap) -> list[dict[str, Any]]:
    bars = {measure: score_bars(scores, heat, measure) for measure in MEASURES}
    described = []
    for place, name in enumerate(scores.collections):
        clusters = scores.nodes[scores.nodes["collection"] == name]
        tested = np.zeros(len(heat.tree.parent), np.int32)
        tested[heat.tree.drawn(clusters["node"])] = clusters["tested"]
        measures = {
            measure: {
                "label": each[place].label,
                "score": each[place].score,
                "significant": each[place].significant,
                "highest": max(1, int(np.ceil(each[place].score.max()))),
            }
            for measure, each in bars.items()
        }
        universe = int(scores.universes["universe"][name])
        described.append(
            {
                "name": name,
                "colour": palette.category(place),
                "universe": universe,
                "tested": tested,
                "measures": measures,
            }
        )
    return described


def _members(scores: Scores, place: np.ndarray) -> dict[str, np.ndarray]:
    """Each set's leaves as the steps from one to the next, which are small and so pack well."""
    steps = [np.diff(np.sort(place[scores.members(row)]), prepend=0) for row in range(len(scores.sets))]
    return {"first": np.cumsum([0, *map(len, steps)]), "steps": np.concatenate([np.empty(0, int), *steps])}
