"""The test of each set on the samples behind a ranking, where a result has them."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from scipy import sparse

from ...analysis.gsea.set_effects import set_effects
from ...analysis.kernel import Floats
from ...analysis.work import Work
from ...inputs.request import StoredResult
from ...jobs.task import derived_table, task_type


class SampleTest(NamedTuple):
    """`run` takes weights, as sets x the rows of the ranking's table, and gives each set's effect and p."""

    name: str
    run: Callable[[sparse.csr_array, Work], tuple[Floats, Floats]]


def sample_test(result: StoredResult) -> SampleTest | None:
    if "effects" in task_type(result.record.kind).derived:
        return SampleTest("mean effect", partial(_by_effects, result))
    return None


def _by_effects(result: StoredResult, weights: sparse.csr_array, work: Work) -> tuple[Floats, Floats]:
    return set_effects(weights, derived_table(result, "effects", (), work).to_numpy(float), work)
