"""What is tested, lined up across the cohorts: named genes, every gene, or sets."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from scipy import sparse

from cleanclust.errors import InvalidInput, examples
from cleanclust.notes import Note, counted

from ...analysis.enrichment.redundancy import representatives
from ...analysis.kernel import Floats, Ints
from ...analysis.scores.mean import mean_scores
from ...inputs.backgrounds import id_remedy
from ...inputs.cohorts import Cohort
from ...inputs.datasets import StoredDataset
from ...inputs.like_scores import require_like_sets
from ...inputs.measures import gene_rows
from ...inputs.orthologs import Orthologs, translated
from ...inputs.signatures import ChosenSets
from ...inputs.uploaded import UploadReading


@dataclass(frozen=True)
class InCohort:
    """Each predictor's row of `values`, or -1, and what the table `cohorts` says of it besides its fit.

    For sets, `signs` is the rows of `values` x genes, with 1 or -1 for a member that was found.
    """

    values: Floats
    rows: Ints
    columns: dict[str, np.ndarray]
    notes: list[Note] = field(default_factory=list)
    signs: sparse.csr_array | None = None

    @property
    def sizes(self) -> Ints:
        """Sets x the numbers of their genes that go up and that go down."""
        assert self.signs is not None
        sizes = np.column_stack([(self.signs > 0).sum(axis=1), (self.signs < 0).sum(axis=1)])
        return sizes[self.rows] * (self.rows >= 0)[:, None]


@dataclass(frozen=True)
class Predictors:
    """`names` has each one's `id`, `gene_id` and `symbol`, and for sets `collection`, `set_id` and `name`."""

    names: pd.DataFrame
    cohorts: list[InCohort]
    notes: list[Note]


def every_row(
    datasets: Sequence[StoredDataset], orthologs: Sequence[Orthologs | None]
) -> tuple[pd.DataFrame, list[Ints]]:
    """Each gene once, and each row of no known gene, under the id of the first dataset that has it.

    Also returns each dataset's row of them, or -1. `orthologs` lead to the first dataset's species.
    """
    parts = [_keyed_rows(*pair, len(datasets) > 1) for pair in zip(datasets, orthologs, strict=True)]
    joined = pd.concat(parts, ignore_index=True)
    codes = pd.factorize(joined["key"])[0]
    names = joined[["id", "gene_id"]].iloc[np.unique(codes, return_index=True)[1]].reset_index(drop=True)
    if (clashing := names["id"].duplicated()).any():  # One probe id can mean two genes, on two platforms.
        names.loc[clashing, "id"] += " (" + names["gene_id"][clashing].fillna("no gene") + ")"
    places = np.split(codes, np.cumsum([len(part) for part in parts])[:-1])
    rows = np.full((len(parts), len(names)), -1)
    for own, place, part in zip(rows, places, parts, strict=True):
        own[place] = part["row"]
    return names, list(rows)


def _keyed_rows(dataset: StoredDataset, orthologs: Orthologs | None, pooled: bool) -> pd.DataFrame:
    mapped = dataset.mapped
    chosen = gene_rows(dataset, pd.unique(mapped.gene_ids[mapped.found]))
    rows = np.sort(np.concatenate([chosen, np.flatnonzero(~mapped.found)]))
    table = pd.DataFrame({"id": mapped.ids[rows], "gene_id": mapped.gene_ids[rows]}, dtype="str")
    table = table.assign(gene_id=translated(table["gene_id"], orthologs), row=rows)
    # A row's number says nothing of its like in another study.
    if orthologs or (pooled and dataset.scale != "scores"):
        table = table[table["gene_id"].notna() | ~(table["id"].str.isdigit() | bool(orthologs))]
    return table.assign(key=table["gene_id"].fillna(" " + table["id"]))


def all_genes(cohorts: Sequence[Cohort], orthologs: Sequence[Orthologs | None]) -> Predictors:
    names, rows = every_row([cohort.dataset for cohort in cohorts], orthologs)
    found = []
    for cohort, own in zip(cohorts, rows, strict=True):
        what = "Rows left out, as another of the gene has a higher median or no other cohort could match them"
        unused = np.delete(cohort.dataset.mapped.ids, own[own >= 0])
        found.append(replace(_rows_in(cohort, own), notes=counted("collapsed", what, unused)))
    return Predictors(_with_symbols(names, cohorts[0].dataset), found, [])


def named_genes(
    genes: Sequence[str], cohorts: Sequence[Cohort], orthologs: Sequence[Orthologs | None]
) -> Predictors:
    """A name that is a row's id means that row, and in the other cohorts that row's gene."""
    first = cohorts[0].dataset
    ids = pd.Index([name for name in dict.fromkeys(map(str.strip, genes)) if name], dtype=object)
    mapped = first.genes.mapper.map(ids, trust_numbers=True)
    as_rows = [pd.Index(cohort.dataset.mapped.ids, dtype=object).get_indexer(ids) for cohort in cohorts]
    gene_ids = pd.Series(mapped.gene_ids, dtype="str")
    listed = np.isin(mapped.how, ("entrez", "symbol", "accession"))
    for cohort, through, rows in reversed(list(zip(cohorts, orthologs, as_rows, strict=True))):
        if not through:
            own = (rows >= 0) & cohort.dataset.mapped.found[rows] & ~listed
            gene_ids[own] = cohort.dataset.mapped.gene_ids[rows[own]]
    found = []
    for cohort, through, rows in zip(cohorts, orthologs, as_rows, strict=True):
        back = through and replace(through, source=through.target, target=through.source)
        wanted = _or_none(translated(gene_ids, back))
        by_gene = gene_rows(cohort.dataset, wanted)
        # A probe's number can also be some other gene's Entrez id.
        same = (rows >= 0) & (cohort.dataset.mapped.gene_ids[rows] == wanted) & (not through)
        rows = np.where(same | ((by_gene < 0) & (not through) & (len(cohorts) == 1)), rows, by_gene)
        absent = counted("not_measured", "Genes that it does not have", ids[rows < 0])
        found.append(replace(_rows_in(cohort, rows), notes=absent))
    if not any((own.rows >= 0).any() for own in found):
        raise InvalidInput(
            f"genes: no dataset has {examples(ids) or 'any of them'}. The rows of {first.release.label} look "
            f"like {examples(first.mapped.ids, 3)}. {id_remedy(first.genes, list(ids[:200]))}".strip()
        )
    names = pd.DataFrame({"id": ids.astype("str"), "gene_id": gene_ids})
    notes = [] if (as_rows[0] >= 0).all() else [n for n in mapped.notes("Genes") if n.code != "ids_unmapped"]
    return Predictors(_with_symbols(names, first), found, notes)


def _or_none(texts: "pd.Series[str]") -> np.ndarray:
    return np.where(texts.isna(), np.array(None), texts.to_numpy(object))


def _rows_in(cohort: Cohort, rows: Ints) -> InCohort:
    return InCohort(cohort.values, rows, {"row": cohort.dataset.mapped.ids[rows]})


def _with_symbols(names: pd.DataFrame, dataset: StoredDataset) -> pd.DataFrame:
    symbols = dataset.genes.mapper.symbols(_or_none(names["gene_id"]))
    return names.assign(symbol=pd.array(symbols, "str"))


def scored_sets(chosen: Sequence[ChosenSets], cohorts: Sequence[Cohort], work: UploadReading) -> Predictors:
    """Each set's mean score, as `score_samples` gives it."""
    found = [sets.load(work) for sets in chosen]
    sets = pd.concat([own.sets[own.sets["scored"]] for own in found])
    sets = sets[~sets.index.duplicated()]
    parts = []
    for cohort, own in zip(cohorts, found, strict=True):
        work.reserve(8 * len(own.ids) * cohort.values.shape[1], "the sets' scores", "Test fewer sets.")
        rows = own.ids.get_indexer(sets.index)
        scores = mean_scores(cohort.values, own.rows, own.signs, work)
        parts.append(InCohort(scores, rows, {"genes": np.diff(own.signs.indptr)[rows]}, own.notes, own.signs))
    names = sets[["collection", "set_id", "name"]].reset_index()
    return Predictors(names.assign(gene_id=None, symbol=None).astype("str"), parts, [])


def with_their_sets(predictors: Predictors, cohorts: Sequence[Cohort]) -> Predictors:
    """Rows of datasets of scores, with the names and sizes of the sets behind them."""
    parts, described = [], []
    for cohort, own in zip(cohorts, predictors.cohorts, strict=True):
        members, ids = cohort.dataset.table("members"), cohort.dataset.expression.index
        places = ids.get_indexer(pd.Index(members["set"])), pd.factorize(members["row"])[0]
        signs = sparse.csr_array((members["sign"].to_numpy(float), places), shape=(len(ids), len(members)))
        parts.append(
            replace(own, columns=own.columns | {"genes": np.diff(signs.indptr)[own.rows]}, signs=signs)
        )
        described.append(cohort.dataset.table("sets")[["collection", "set_id", "name"]])
    require_like_sets([cohort.dataset for cohort in cohorts], predictors.names["id"])
    sets = pd.concat(described).reset_index()
    names = predictors.names.join(sets.drop_duplicates("id").set_index("id"), on="id")
    return replace(predictors, names=names, cohorts=parts)


def represented(table: pd.DataFrame, cohorts: Sequence[InCohort]) -> "pd.Series[str]":
    """For the sorted pooled table, each set's representative, by the cohort that found the most genes."""
    own = max(cohorts, key=lambda own: own.sizes.sum())
    assert own.signs is not None
    rows = own.rows[table.index]
    starts, ends = own.signs.indptr[[rows, rows + 1]] * (rows >= 0)
    chosen = representatives(starts, ends, own.signs.indices, own.signs.shape[1])
    return table["id"].iloc[chosen].set_axis(table.index)
