"""The CLEAN scores of a clustering."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import InvalidInput, LimitExceeded, NotApplicable, NotFound
from ..partitions import cluster_nodes
from .base import Result
from .clustering import Clustering


class Scores(Result):
    """What `clean` returns. A score is -log10 q.

    A tree's `node` is SciPy's: row i of the linkage makes node leaves + i. A partition's is the cluster's
    label where the labels are whole numbers from 0 up; others are numbered from 0 by their first rows.
    """

    kinds = ("clean",)
    view = "subjects.clean:ScoresView"

    @property
    def genes(self) -> pd.DataFrame:
        """By id, in the clustering's order: gene_id, symbol, clean, cwclean, and with permutations clean_p,
        clean_q, cwclean_p and cwclean_q. Those are joint; each is there for every collection too: clean_q_go.
        """
        return self.read("genes")

    @property
    def modules(self) -> pd.DataFrame:
        """The topmost clusters that survive pruning and pass the permutations, best first, each node once.

        Columns: node, collection, size; the best set's set_id, name, overlap, q and score; module_q (with
        permutations), correlation (the mean over its pairs of genes), label, and core and genes as ids.
        """
        return self.read("modules")

    @property
    def module_traits(self) -> pd.DataFrame:
        """`modules`, each with its strongest trait and its hazard ratio, where the dataset has those.

        It adds trait, contrast, effect, r2 and trait_q, as `traits` gives them; and outcome, hazard_ratio
        (per standard deviation), lower, upper, hazard_q and, up to 1,000 samples, p_random, as
        `prognosis` does.
        """
        modules = self.modules
        for table in self._links[0]:
            modules = modules.merge(table, how="left", on="node")
        return modules

    @property
    def module_notes(self) -> list[str]:
        """Why `module_traits` lacks the traits or the hazard ratios of a dataset that seems to have them."""
        return list(self._links[1])

    @cached_property
    def _links(self) -> tuple[list[pd.DataFrame], list[str]]:
        tables, notes = [], []
        for name, what in (("module_traits", "traits"), ("module_hazards", "prognosis")):
            try:
                tables.append(self.read(name))
            except (InvalidInput, LimitExceeded, NotApplicable) as refusal:
                notes.append(f"The modules are shown without {what}. That call says: {refusal}")
        return [table for table in tables if len(table)], notes

    @property
    def nodes(self) -> pd.DataFrame:
        """Each cluster by collection: node, collection, size, tested (genes), score, pruned and module."""
        return self.read("nodes")

    def terms(self, node: int) -> pd.DataFrame:
        """One cluster's sets with q under the cutoff, best first, with the columns of `enrich`."""
        if not (self.nodes["node"] == node).any():
            raise NotFound(f"node: {node!r} was not scored. `nodes` lists the clusters within cluster_size.")
        if "representatives" in self._tables:
            terms = self.numbered_terms
        else:
            terms = self.read("terms", where=f"node == {node:.0f}")
            terms["representative"] = self._fetch("representatives", keys=[f"{node:.0f}"])["set"].to_numpy()
        terms = terms[terms["node"] == node].sort_values(["score", "p"], ascending=[False, True])
        inside, ids = self._is_under(node), self.genes.index.to_numpy(object)
        members = [self.members(row) for row in terms["set"]]
        genes = np.fromiter(
            (ids[leaves[inside[leaves]]].tolist() for leaves in members), object, len(members)
        )
        named = self._named(terms).drop(columns="node")
        named.insert(named.shape[1] - 1, "genes", genes)
        return named

    def cluster(self, node: int) -> pd.DataFrame:
        """The rows of `genes` under any node."""
        return self.genes[self._is_under(node)]

    @property
    def all_terms(self) -> pd.DataFrame:
        """`terms` of every node, less their genes."""
        terms = self.numbered_terms
        return self._named(terms.iloc[np.lexsort((terms["p"], -terms["score"], terms["node"]))])

    @property
    def numbered_terms(self) -> pd.DataFrame:
        """All terms in brief: node, overlap, p, score, and as rows of `sets` their set and representative."""
        return self.read("terms").assign(representative=self.read("representatives")["set"].to_numpy())

    @property
    def sets(self) -> pd.DataFrame:
        """The sets that are enriched in any cluster: collection, set_id, name, url, size and leaves."""
        return self.read("sets")

    def members(self, row: int) -> NDArray[np.int32]:
        """The leaves in one row of `sets`, as positions in `genes`."""
        starts, leaves = self._members
        return leaves[starts[row] : starts[row + 1]]

    @property
    def universes(self) -> pd.DataFrame:
        """By collection: its release, the genes in its universe, and its eligible sets."""
        return self.read("universes")

    @property
    def collections(self) -> list[str]:
        return list(self.summary["collections"])

    @property
    def max_q(self) -> float:
        return self.parameters["max_q"]

    @property
    def nodes_are_labels(self) -> bool:
        """Whether a partition's clusters go by their labels."""
        return self.summary.get("nodes_are_labels", False)

    @cached_property
    def clustering(self) -> Clustering:
        """The tree or partition that was scored."""
        return self.source("gene clustering")

    @cached_property
    def _members(self) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
        return np.append(0, self.sets["leaves"].cumsum()), self.read("members")["leaf"].to_numpy()

    def _is_under(self, node: int) -> NDArray[np.bool_]:
        tree, labels = self.clustering.linkage, self.clustering.labels
        count = self.summary["genes"]
        nodes = (
            range(2 * count - 1) if labels is None else cluster_nodes(labels, self.nodes_are_labels).tolist()
        )
        if node not in nodes:
            span = f"{min(nodes)} to {max(nodes)}"
            raise NotFound(f"node: {node!r} is not one of the clustering's, which are {span}.")
        if tree is None:
            return np.asarray(pd.factorize(self.clustering.genes["label"])[0] == nodes.index(node))
        under, waiting = np.zeros(count, bool), [int(node)]
        while waiting:
            if (at := waiting.pop()) < count:
                under[at] = True
            else:
                waiting += map(int, tree[at - count, :2])
        return under

    def _named(self, terms: pd.DataFrame) -> pd.DataFrame:
        sets = self.sets.iloc[terms["set"].to_numpy()].reset_index(drop=True)
        own: dict[Any, Any] = {name: values.to_numpy() for name, values in terms.items()}
        nodes = self.nodes.set_index(["node", "collection"])["tested"]
        tested = nodes.reindex(pd.MultiIndex.from_arrays([own["node"], sets["collection"]])).to_numpy()
        universe = self.universes["universe"].reindex(sets["collection"]).to_numpy()
        named = sets.assign(
            **own, fold=own["overlap"] * universe / (sets["size"] * tested), q=10 ** -own["score"]
        )
        named = named[["node", "collection", "set_id", "name", "overlap", "size", "fold", "p", "q", "score"]]
        return named.assign(representative=self.sets["set_id"].array[own["representative"]])

    def __getstate__(self) -> dict[str, Any]:
        self.read("representatives")
        return super().__getstate__()

    def _describe(self) -> str:
        summary = self.summary
        significant = f", {summary['significant']:,} significant genes" if "significant" in summary else ""
        return (
            f"{summary['genes']:,} genes of {summary['dataset']} by {', '.join(self.collections)}: "
            f"{summary['modules']:,} modules{significant}"
        )
