"""What a CLEAN result's modules follow and predict, by the dataset's newest clinical table.

These are made when they are read, by the tasks `traits` and `prognosis`, so that they need no job.
"""

from collections.abc import Sequence

import pandas as pd

from ...inputs.datasets import StoredDataset
from ...inputs.outcomes import DatasetOutcome, named_outcomes
from ...inputs.request import Inputs, StoredResult
from ...inputs.sample_groups import with_newest_clinical
from ...jobs.job_work import JobWork
from ...jobs.task import new_task

_TRAIT = {"column": "trait", "contrast": "contrast", "effect": "effect", "r2": "r2", "q": "trait_q"}
_HAZARD = ["hazard_ratio", "lower", "upper", "q", "p_random"]
# Past this many samples, a report would wait too long for `p_random`.
_MOST_FOR_RANDOM_SETS = 1_000
_NONE = pd.DataFrame({"node": []}, dtype=int)


def module_traits(result: StoredResult, keys: Sequence[str], work: JobWork) -> pd.DataFrame:
    """Each module's trait with the least p. An outcome is no trait here, as it has its hazard ratio."""
    dataset = _dataset(result, work)
    of_outcomes = {name for outcome in _outcomes(dataset) for name in outcome.columns}
    if result["modules"].empty or set(dataset.clinical) <= of_outcomes:
        return _NONE
    tables = work.unstored(new_task("traits", scores=result.id))
    table = tables["table"]
    best = table[~table["column"].isin(of_outcomes)].drop_duplicates("id")
    nodes = best["id"].map(tables["sets"]["set_id"]).astype(int)
    return best[list(_TRAIT)].rename(columns=_TRAIT).assign(node=nodes)


def module_hazards(result: StoredResult, keys: Sequence[str], work: JobWork) -> pd.DataFrame:
    """Each module's hazard ratio for the dataset's first outcome."""
    dataset = _dataset(result, work)
    if result["modules"].empty or not (outcomes := _outcomes(dataset)):
        return _NONE
    name = outcomes[0].name
    large = dataset.release.summary["samples"] > _MOST_FOR_RANDOM_SETS
    options = {"outcome": {"name": name}, **({"permutations": 0} if large else {})}
    task = new_task("prognosis", datasets=[dataset.release.label], sets=[result.id], **options)
    table = work.unstored(task)["table"].dropna(subset="hazard_ratio")
    shown = table.filter(_HAZARD).rename(columns={"q": "hazard_q"})
    return shown.assign(outcome=name or outcomes[0].event, node=table["set_id"].astype(int))


def _dataset(result: StoredResult, work: JobWork) -> StoredDataset:
    return with_newest_clinical(Inputs(result.store, work.settings.limits), result).dataset


def _outcomes(dataset: StoredDataset) -> list[DatasetOutcome]:
    plain = DatasetOutcome()
    return named_outcomes(dataset) or ([plain] if plain.columns <= set(dataset.clinical) else [])
