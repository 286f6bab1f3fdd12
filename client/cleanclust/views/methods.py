"""The methods paragraph of a result: every step from the import on, each in its own view's words."""

from cleanclust.results.base import Result
from cleanclust.views.citations import references
from cleanclust.views.origins import annotation, origin
from cleanclust.views.provenance import steps_of
from cleanclust.views.words import listed


def methods_of(result: Result) -> str:
    """The paragraph, then a blank line and one line for each paper that it cites."""
    steps = steps_of(result)
    datasets = sorted(result.sources("dataset"), key=lambda dataset: dataset.created)
    sentences = [*map(origin, datasets), annotation(result)]
    sentences += [step._view().methods() for step in steps]
    sentences.append(f"The analysis was run with cleanclust {listed(sorted({s.software for s in steps}))}.")
    text = " ".join(dict.fromkeys(filter(None, sentences)))
    return "\n".join([text, "", *references(text)]).strip()
