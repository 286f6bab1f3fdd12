"""What a stored CLEAN result would have called with its gene ids shuffled."""

from ..analysis.clean.significance import chance_calls
from ..analysis.kernel import Floats
from ..validation import validated
from .inputs import Inputs, StoredResult
from .job_work import JobWork
from .tasks.clean import Clean

_SHUFFLES = 20


def shuffled_calls(result: StoredResult, seed: int, work: JobWork) -> Floats:
    """Measures x leaves: the share of shuffles in which the leaf's gene passes the result's `max_q`."""
    releases = [release for id in result.record.inputs if (release := result.store.release(id))]
    pins = [f"{release.taxon or ''}/{release.label}" for release in releases]
    inputs = Inputs(result.store, work.settings.limits, pins, max(release.number for release in releases))
    task = validated(Clean, result.record.parameters | {"permutations": 0})
    return chance_calls(task.pose(task.resolve(inputs), work).problem, _SHUFFLES, seed, work)
