"""Where a result came from, in words."""

import pandas as pd

from cleanclust.results.base import Result

_DATASET_WARNS = ("logged_twice", "clinical_by_position", "row_numbers")


def steps_of(result: Result) -> list[Result]:
    """The results that it was made from, each after those that it was made from in turn, then itself."""
    earlier = sorted(result.sources("result"), key=lambda step: (len(step.inputs), step.created))
    return [*earlier, result]


def facts_of(result: Result) -> dict[str, dict[str, str]]:
    """Under each heading, names and their values: the releases read, then each step's parameters."""
    inputs = {}
    families = dict.fromkeys(["dataset", *(source["family"] for source in result.provenance["inputs"])])
    for release in (
        release for family in families if family != "result" for release in result.sources(family)
    ):
        name = release.label if release.label not in inputs else f"{release.label} ({release.species})"
        facts = [release.species, release.summary.get("ontology"), f"loaded {release.created[:10]}"]
        inputs[name] = f"{release.source}\n{', '.join(filter(None, facts))}".strip()
    steps = {step.id: _parameters(step) for step in (result, *result.sources("result"))}
    return {"Inputs": inputs, **steps}


def notes_of(result: Result, undoing: bool = False) -> list[str]:
    """The result's notes, then those of the results and datasets that it was made from, under their names.

    With `undoing`, only those that undo a headline.
    """
    datasets = result.sources("dataset")
    steps = [
        (f"{step.summary.get('dataset', '')} {step.kind}".strip(), step) for step in result.sources("result")
    ]
    notes: dict[str, str] = {}
    for name, source in [("", result), *steps, *((dataset.label, dataset) for dataset in datasets)]:
        warns = source._view().warns if isinstance(source, Result) else _DATASET_WARNS
        for code, note in zip(source.note_codes, source.notes, strict=True):
            if undoing and code not in warns:
                continue
            # With one dataset, the same words are the same fact, passed on from step to step.
            passed_on = note in result.notes and isinstance(source, Result) and _same_dataset(source, result)
            key = note if len(datasets) == 1 or passed_on or not name else f"{note} {name}"
            notes.setdefault(key, f"{note} ({name})" if name else note)
    return list(notes.values())


def _same_dataset(one: Result, other: Result) -> bool:
    return one.summary.get("dataset") == other.summary.get("dataset")


def about_table(result: Result) -> pd.DataFrame:
    lines = [(part, *fact) for part, facts in facts_of(result).items() for fact in facts.items()]
    return pd.DataFrame(
        [*lines, *(("Notes", "", note) for note in notes_of(result))], columns=["part", "name", "value"]
    )


def datasets_of(result: Result) -> str:
    """Those that it read itself, or else all that lie behind it."""
    datasets = [source for source in result.provenance["inputs"] if source["family"] == "dataset"]
    names = [source["name"] for source in [source for source in datasets if source["roles"]] or datasets]
    return ", ".join(dict.fromkeys(name.rpartition("@")[0] for name in names))


def credit(result: Result) -> str:
    return f"Result {result.id}, made by cleanclust {result.software} on {result.created[:10]}"


def _parameters(result: Result) -> dict[str, str]:
    return {
        name: _worded(value) for name, value in result.parameters.items() if value not in (None, [], {}, "")
    }


def _worded(value: object, most: int = 12) -> str:
    if isinstance(value, dict):
        value = [f"{name} {_worded(part)}" for name, part in value.items()]
    if isinstance(value, list):
        rest = f" and {len(value) - most:,} more" if len(value) > most else ""
        return ", ".join(map(_worded, value[:most])) + rest
    return str(value)
