"""Scoring a clustering's functional coherence."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from pydantic import field_validator

from cleanclust.errors import InvalidInput, NotApplicable, examples
from cleanclust.notes import Note, counted
from cleanclust.partitions import is_numbered
from cleanclust.v1 import clean_pb2 as pb

from ...analysis.clean.cohesion import make_profiles, tight_clusters
from ...analysis.clean.scoring import Problem, make_problem, score
from ...analysis.clean.significance import chance_calls, significance
from ...analysis.enrichment.eligible import FEW_SETS
from ...analysis.kernel import Texts
from ...analysis.significance import SIGNIFICANT_Q
from ...analysis.work import Work
from ...inputs.backgrounds import (
    Background,
    Genes,
    SetTests,
    Sizes,
    TestedSets,
    id_remedy,
    in_words,
    tested_sets,
)
from ...inputs.clean_scores import MEASURES
from ...inputs.clusterings import find_clustering, raw_values
from ...inputs.datasets import StoredDataset, named_rows, use_dataset
from ...inputs.gene_sets import StoredSets, find_collections
from ...inputs.request import Inputs, StoredResult
from ...jobs.job_work import JobWork
from ...jobs.task import Task
from ...parameters import validated
from ...store.facts import Facts
from ...store.results import NewResult
from .facts import clean_facts
from .module_links import module_hazards, module_traits
from .modules import module_table, one_sample_notes
from .redundant_terms import term_representatives
from .tables import Clusters, cluster_tables, clusters_of, gene_table, score_columns

_FEWEST_PERMUTATIONS = 20
_CHANCE_SHUFFLES = 20


@dataclass(frozen=True)
class _Resolved:
    clustering: StoredResult
    dataset: StoredDataset
    collections: list[StoredSets]
    background: Background | None


@dataclass(frozen=True)
class Posed:
    """A request, loaded and ready to score. `clusters` are in the order of the problem's plan."""

    leaves: pd.DataFrame
    clusters: Clusters
    background: Genes
    collections: list[TestedSets]
    problem: Problem


def _chance_calls(result: StoredResult, seed: Sequence[str], work: Work) -> pd.DataFrame:
    """For each leaf and measure, the share of shuffles of the gene ids in which it passes `max_q`."""
    task = validated(Clean, result.record.parameters | {"permutations": 0, "seed": next(iter(seed), 0)})
    problem = task.pose(task.resolve(Inputs.as_for(result)), work).problem
    return pd.DataFrame(chance_calls(problem, _CHANCE_SHUFFLES, task.seed, work).T, columns=list(MEASURES))


class Clean(SetTests, Task[_Resolved]):
    message = pb.CleanRequest
    derived = {
        "chance": _chance_calls,
        "representatives": term_representatives,
        "module_traits": module_traits,
        "module_hazards": module_hazards,
    }

    clustering: str
    permutations: int
    seed: int
    cluster_size: Sizes
    set_size: Sizes
    universe: str | None = None

    @field_validator("permutations")
    @classmethod
    def _enough_to_tell(cls, permutations: int) -> int:
        if 0 < permutations < _FEWEST_PERMUTATIONS:
            raise ValueError(
                f"should be 0, or at least {_FEWEST_PERMUTATIONS}, which a q of {SIGNIFICANT_Q} takes"
            )
        return permutations

    def resolve(self, inputs: Inputs) -> _Resolved:
        clustering = find_clustering(inputs, self.clustering)
        collections = find_collections(inputs, self.sets, clustering.dataset.taxon)
        columns = pd.Index(list(score_columns([sets.name for sets in collections])))
        if columns.has_duplicates:
            raise InvalidInput(
                f"sets: these names would make two columns called {examples(columns[columns.duplicated()])}. "
                "Import the collection under another name."
            )
        background = None
        if self.background or self.background_genes:
            background = self.find_background(collections[0].genes, self.find_dataset(inputs))
        return _Resolved(clustering, use_dataset(inputs, clustering.dataset), collections, background)

    @classmethod
    def facts(cls, tables: Mapping[str, pd.DataFrame]) -> Iterable[Facts]:
        return clean_facts(tables)

    def pose(self, resolved: _Resolved, work: Work) -> Posed:
        work.progress("Loading gene sets")
        clustering = resolved.clustering
        # Mapped again, since the sets may be read with another gene table than the clustering was.
        leaves = named_rows(resolved.dataset, clustering["genes"]["row"].to_numpy())
        clusters = self._clusters(clustering)
        gene_ids = leaves["gene_id"].to_numpy(object)
        background = _background(gene_ids, resolved.background)
        genes = background.numbers(gene_ids.tolist())
        collections = work.map(
            lambda stored: tested_sets(stored, background, self.set_size, self.universe), resolved.collections
        )

        eligible = [sets.eligible for sets in collections]
        problem = make_problem(clusters.order, clusters.starts, clusters.sizes, genes, eligible, self.max_q)
        return Posed(leaves, clusters.where(problem.plan.clusters), background, collections, problem)

    def run(self, resolved: _Resolved, work: JobWork) -> NewResult:
        clustering, posed = resolved.clustering, self.pose(resolved, work)
        leaves, clusters, collections, problem = (
            posed.leaves,
            posed.clusters,
            posed.collections,
            posed.problem,
        )
        cells = len(leaves) * resolved.dataset.release.summary["samples"]
        work.reserve(40 * cells, "correlating the clusters' genes", "Cluster fewer genes.")
        profiles = make_profiles(raw_values(clustering, clusters.order))
        scored = score(problem, work)
        values, module_q = {"": scored.scores}, None
        if self.permutations:
            tight = tight_clusters(profiles, clusters.starts, clusters.sizes, clusters.left_sizes)
            values["_p"], values["_q"], module_q = significance(
                problem, scored, tight, self.permutations, self.seed, work
            )
            scored = replace(scored, modules=scored.modules & (module_q <= SIGNIFICANT_Q)[:, None])

        names, ids = [sets.stored.name for sets in collections], leaves["id"].to_numpy(object)
        background = posed.background
        tables = {
            "genes": gene_table(leaves, names, values),
            "modules": module_table(leaves, clusters, profiles, collections, scored, module_q),
            **cluster_tables(clusters, collections, problem, scored),
        }
        summary = {
            "dataset": clustering.summary["dataset"],
            "collections": names,
            "genes": len(leaves),
            "clusters": len(clusters.nodes),
            "modules": len(tables["modules"]),
            "background": len(background.ids),
        }
        if "label" in clustering["genes"]:
            summary["nodes_are_labels"] = is_numbered(clustering["genes"]["label"])
        if self.permutations:
            summary["significant"] = int((tables["genes"]["clean_q"] <= SIGNIFICANT_Q).sum())
        notes = [
            *one_sample_notes(tables["modules"], clusters, profiles, resolved.dataset.clinical.index),
            *counted(
                "leaves_unmapped",
                "Leaves with no gene id, left out of every test",
                ids[leaves["gene_id"].isna()],
            ),
            *counted(
                "leaves_repeated",
                "Leaves that repeat a gene, which a cluster counts once",
                ids[pd.Index(problem.slots).duplicated()],
            ),
            *counted(
                "leaves_unclustered",
                f"Leaves in no cluster of {in_words(self.cluster_size)}, which score 0",
                np.delete(ids, problem.plan.edit_leaves),
            ),
            *background.notes,
            *dict.fromkeys(note for sets in collections for note in self._notes(sets, len(background.ids))),
        ]
        return NewResult(tables=tables, summary=summary, notes=notes)

    def _clusters(self, clustering: StoredResult) -> Clusters:
        everything = clusters_of(clustering)
        least, most = self.cluster_size
        clusters = everything.where((everything.sizes >= least) & (everything.sizes <= (most or np.inf)))
        if not len(clusters.nodes):
            raise NotApplicable(
                f"No cluster has {in_words(self.cluster_size)} leaves: they have "
                f"{everything.sizes.min():,} to {everything.sizes.max():,}. Widen cluster_size."
            )
        return clusters

    def _notes(self, sets: TestedSets, background: int) -> list[Note]:
        name, tested, universe = sets.stored.name, len(sets.eligible.rows), sets.eligible.universe
        message = (
            f"{name}: {tested:,} of {len(sets.collection):,} sets have {in_words(self.set_size)} background "
            f"genes and were tested, in a universe of {universe:,} of the {background:,} genes"
        )
        if self.universe is None and tested < FEW_SETS:
            message += f" (the whole background, as there are under {FEW_SETS} sets)"
        return [*sets.notes, Note("universe", message)]


def _background(clustered: Texts, given: Background | None) -> Genes:
    """The clustered genes, and any others that the user gave."""
    own = Genes(clustered)
    if given is None:
        return own
    others = given.load()
    added = own.ids[others.numbers(own.ids.tolist()) < 0]
    if len(own.ids) and len(added) == len(own.ids):
        raise NotApplicable(
            f"background: it holds none of the clustered genes ({examples(own.ids, 3)}). "
            + id_remedy(given.table)
        )
    notes = counted("background_widened", "Clustered genes that the background lacked, added to it", added)
    return Genes(np.concatenate([own.ids, others.ids]), others.notes + notes)
