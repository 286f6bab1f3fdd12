"""What the store offers for a field, given the form's other values."""

from contextlib import suppress
from functools import cached_property
from typing import Any

from werkzeug.datastructures import MultiDict

from ...contract import providers
from ...errors import InvalidInput, NotFound
from ...natural_order import naturally
from ...results.dataset import Dataset
from ...views.colours import level_name
from .. import catalog, wording
from ..visitor import me
from .fields import Field

_MOST_RESULTS = 100
_MOST_LEVELS = 100
_MOST_DATASETS = 8


class Choices:
    """For the fields that hold for one `dataset` alone or, with none, for the others."""

    def __init__(self, fields: dict[str, Field], values: MultiDict[str, str], dataset: str = "") -> None:
        self._fields, self._values, self._dataset = fields, values, dataset

    def of(self, field: Field) -> dict[str, str]:
        """Each value with its description."""
        found = {choice: choice for choice in field.rule.choices}
        for name in field.rule.names:
            found |= self._named(name)
        if field.rule.level_of:
            found |= self._levels(field.rule.level_of)
        return found

    def described(self, value: str) -> str:
        """A value that is no choice, such as an older version or result."""
        with suppress(NotFound, InvalidInput):
            return wording.described(catalog.result(value))
        return value

    def depends_on(self, field: Field) -> bool:
        """Whether other fields' choices change with this one."""
        others = self._fields.values()
        if any(other.rule.level_of == field.shared_name for other in others):
            return True
        wants_columns = any({"column", "outcome"} & set(other.rule.names) for other in others)
        return wants_columns and field in self._sources

    def _named(self, name: str) -> dict[str, str]:
        match name:
            case "dataset":
                return self._datasets
            case "background":
                return {"genome": "All protein-coding genes"} | {
                    label: f"The genes measured in {label}" for label in self._datasets
                }
            case "column":
                return self._columns
            case "outcome":
                named = (
                    one["name"] for dataset in self._chosen for one in dataset.summary.get("outcomes", ())
                )
                return {one: one for one in named}
            case "species":
                return {one: one for one in [*catalog.species(), "human", "mouse", "rat"]}
        if not providers(name):
            return {}
        results = catalog.results(_MOST_RESULTS, provides=name).results
        collections = catalog.collections() if name == "gene sets" else {}
        return collections | {result.id: wording.described(result) for result in results}

    @cached_property
    def _datasets(self) -> dict[str, str]:
        labels = sorted(f"{one.name}@{one.version}" for one in catalog.releases("dataset").releases)
        return {label: label for label in labels}

    @cached_property
    def _columns(self) -> dict[str, str]:
        return {str(name): str(name) for one in self._chosen for name in one.read("clinical", limit=0)}

    @cached_property
    def _sources(self) -> list[Field]:
        """The fields that may say whose columns are meant: those of datasets, or else the first."""
        named = [field for field in self._fields.values() if "dataset" in field.rule.names]
        return [*named, *list(self._fields.values())[:1]]

    @cached_property
    def _chosen(self) -> list[Dataset]:
        lab = me().lab
        for field in self._sources:
            names = []
            values = [self._dataset] if self._dataset else self._values.getlist(field.name)
            for value in list(filter(None, values))[:_MOST_DATASETS]:
                try:
                    names += [lab.dataset(value).label]
                except (NotFound, InvalidInput):
                    with suppress(NotFound):
                        # Columns may have been added since the result was made.
                        names += [one.partition("@")[0] for one in wording.datasets_of(catalog.result(value))]
            if names:
                return [lab.dataset(name) for name in dict.fromkeys(names)]
        return []

    def _levels(self, source: str) -> dict[str, str]:
        """Those of the column in the field `source`, or else the groups of the result that is chosen."""
        levels: list[Any] = []
        column = self._values.get(f"{source}:{self._dataset}") or self._values.get(source) or source
        for dataset in self._chosen if column in self._columns else ():
            with suppress(InvalidInput):  # Another of the datasets has it.
                levels += naturally(dataset.read("clinical", columns=[column])[column].dropna().unique())
        grouping = [one.name for one in self._fields.values() if "sample groups" in one.rule.names]
        is_outcome = self._fields[source].group if source in self._fields else ""
        if not levels and not is_outcome and grouping and (id := self._values.get(grouping[0])):
            with suppress(NotFound, InvalidInput):
                levels = naturally(me().lab.result(id, provides="sample groups").labels.dropna().unique())
        return {name: name for name in map(level_name, levels[:_MOST_LEVELS])}
