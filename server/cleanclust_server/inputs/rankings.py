"""A number for each gene."""

from dataclasses import dataclass

import pandas as pd

from cleanclust.contract import providers
from cleanclust.errors import NotApplicable

from ..analysis.kernel import Floats
from .datasets import StoredDataset
from .orthologs import Orthologs, orthologs_between, translated
from .request import Inputs, StoredResult


@dataclass(frozen=True)
class GeneRanking:
    """A result's ranking, with the way from the genes of the species that asks for it to the result's."""

    result: StoredResult
    orthologs: Orthologs | None

    @property
    def taxon(self) -> int:
        return self.result.releases("dataset")[0].taxon

    @property
    def statistic(self) -> str:
        """The name of the values."""
        return providers("gene ranking")[self.result.record.kind].value

    @property
    def table(self) -> pd.DataFrame:
        """`id`, `gene_id`, `symbol` and `value`."""
        provided = providers("gene ranking")[self.result.record.kind]
        table = self.result[provided.table].reset_index()
        return table[["id", "gene_id", "symbol"]].assign(value=table[provided.value])

    def strengths(self, dataset: StoredDataset) -> Floats:
        """The unsigned value of each of a dataset's rows, or NaN. A gene with several takes the highest."""
        table, mapped = self.table, dataset.mapped
        table["value"] = table["value"].abs()
        # A ranking of several datasets has each gene under the id of just one of them.
        if [own.name for own in self.result.releases("dataset")] == [
            dataset.release.name
        ] and not self.orthologs:
            found = table.set_index("id")["value"].reindex(mapped.ids)
        else:
            genes = translated(pd.Series(mapped.gene_ids), self.orthologs)
            found = genes.map(table.groupby("gene_id")["value"].max())
        return found.to_numpy(float)


def find_ranking(inputs: Inputs, id: str, taxon: int | None = None) -> GeneRanking:
    """For the genes of a species, or of its own."""
    own = GeneRanking(inputs.result(id, "gene ranking"), None)
    table = own.result[providers("gene ranking")[own.result.record.kind].table]
    if "set_id" in table or own.result.summary.get("scale") == "scores":
        raise NotApplicable(f"{id} ranks sets or their scores, and this needs a ranking of genes.")
    if own.statistic not in table:
        raise NotApplicable(
            f"{id} compares several groups at once, which gives genes no direction. Run it with `level`."
        )
    return GeneRanking(own.result, orthologs_between(inputs, taxon or own.taxon, own.taxon))
