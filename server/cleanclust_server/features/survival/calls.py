"""SurvivalService: groups described by the clinical columns, as in a paper's Table 1."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from cleanclust.errors import InvalidInput, NotApplicable
from cleanclust.v1 import survival_pb2 as pb
from cleanclust.wire import encode_table

from ...analysis.kernel import Bools, Ints
from ...analysis.significance import q_values
from ...analysis.survival.association import Test, levels_test, numbers_test
from ...analysis.survival.outcomes import as_text
from ...analysis.survival.regression import MOST_LEVELS, levels_of
from ...calls.call import Call
from ...inputs.datasets import StoredDataset, dataset_behind
from ...inputs.outcomes import DatasetOutcome, column, named_outcomes
from ...inputs.patients import find_patients
from ...inputs.request import Inputs, StoredResult, is_result_id
from ...inputs.sample_groups import GroupChoice, in_group_order
from ...inputs.traits import trait_columns
from ...inputs.uploaded import UploadReading

_MOST_CODES = 6  # Up to so many whole numbers are classes, as grades are.
_OWN_COLUMNS = ("variable", "level", "all", "test", "p", "q")


def table_one(call: Call, request: pb.TableOneRequest) -> Iterator[pb.TableOneResponse]:
    dataset, labels, source, outcomes = _groups(call, call.inputs(), request)
    clinical = dataset.clinical
    patients = _patients(clinical, request.patient, outcomes)
    # A patient is described once in each group, and is tested once in all.
    kept = labels.notna() & ~pd.DataFrame({"patient": patients, "group": labels}).duplicated()
    codes, names = levels_of(labels[kept], "by" if request.by else "groups")
    names, codes = in_group_order(names, codes, source)
    tested = ~patients[kept].duplicated().to_numpy()
    of_outcomes = {name for outcome in outcomes for name in outcome.columns}
    usual = [name for name in trait_columns(dataset)[0].columns if name not in {*of_outcomes, labels.name}]
    rows: list[list[Any]] = [["patients", "", *(f"{size:,}" for size in (len(codes), *np.bincount(codes)))]]
    for name in dict.fromkeys(request.columns or usual):
        cells = column(clinical, name, "columns")[kept]
        lines, test = _described(cells, codes, tested, name in (*request.categorical, *dataset.factors))
        rows += [[name, *line, *(test or () if line is lines[0] else ())] for line in lines]
    headings = [f"group {name}" if name in _OWN_COLUMNS else name for name in names]
    columns = [*_OWN_COLUMNS[:3], *headings, "test", "p"]
    table = pd.DataFrame(rows).reindex(columns=range(len(columns))).set_axis(columns, axis=1)
    table = table.astype(dict.fromkeys(columns, "str") | {"p": "float"})
    p = table["p"].dropna()
    table["q"] = pd.Series(q_values(p.to_numpy()), p.index)
    yield from (pb.TableOneResponse(piece=piece) for piece in encode_table(table))


def _groups(
    call: Call, inputs: Inputs, request: pb.TableOneRequest
) -> tuple[StoredDataset, "pd.Series[Any]", StoredResult | None, list[DatasetOutcome]]:
    """The dataset, each sample's group, the groups' result, and the outcomes, which no median describes."""
    outcomes = []
    if (
        is_result_id(request.groups)
        and not request.by
        and (fit := inputs.result(request.groups)).record.kind == "survival"
    ):
        dataset = dataset_behind(fit)
        labels = fit["samples"].set_index("sample")["group"].reindex(dataset.clinical.index)
        labels.name = fit.summary["grouped_by"]
        source = fit.source("sample groups") if "sample groups" in fit.record.roles else None
        outcomes = [DatasetOutcome(**fit.summary.get("outcome", {}))]
    else:
        groups = GroupChoice(groups=request.groups, dataset=request.dataset, by=request.by).find_groups(
            inputs
        )
        reading = UploadReading(call.service.resources.uploads.path, inputs.limits)
        dataset, labels = groups.dataset, groups.load(reading)[0].rename(request.by)
        source = groups.result
    return dataset, labels, source, [*outcomes, *named_outcomes(dataset), DatasetOutcome()]


def _patients(clinical: pd.DataFrame, named: str, outcomes: list[DatasetOutcome]) -> "pd.Series[str]":
    """As the first outcome that can be read tells them apart, or else by their ids alone."""
    if named not in ("", "sample"):
        column(clinical, named, "patient")
    for outcome in () if named else outcomes:
        with suppress(InvalidInput, NotApplicable):
            return outcome.read(clinical).patients
    return find_patients(
        clinical, named, np.arange(len(clinical), dtype=float), np.zeros(len(clinical), bool)
    )[0]


def _described(
    cells: pd.Series, groups: Ints, tested: Bools, categorical: bool
) -> tuple[list[list[str]], Test]:
    """Lines of a level and its cells, for all and for each group. Shares are of those who have a value."""
    known = cells.notna().to_numpy()
    members = [np.ones(len(groups), bool), *np.equal.outer(np.arange(groups.max() + 1), groups)]
    lines: list[list[str]] = []
    test = None
    if cells.dtype == float and not categorical and (cells.nunique() > _MOST_CODES or (cells % 1 > 0).any()):
        values = cells.to_numpy(float)
        lines.append(["median (IQR)", *(_quartiles(values[own & known]) for own in members)])
        test = numbers_test(groups[known & tested], values[known & tested])
    elif cells.nunique() > MOST_LEVELS:
        lines.append(["distinct values", *(f"{cells[own].nunique():,}" for own in members)])
    elif known.any():
        levels = np.full(len(cells), -1)
        levels[known], names = levels_of(as_text(cells[known]), "columns")
        for code, name in enumerate(names):
            lines.append([name, *(_share(levels[own & known] == code) for own in members)])
        test = levels_test(groups[known & tested], levels[known & tested])
    if not known.all():
        lines.append(["(missing)", *(f"{(own & ~known).sum():,}" for own in members)])
    return lines, test


def _quartiles(values: np.ndarray) -> str:
    if not len(values):
        return ""
    middle, lower, upper = (
        np.format_float_positional(value, max(4, len(f"{abs(value):.0f}")), fractional=False, trim="-")
        for value in np.quantile(values, [0.5, 0.25, 0.75])
    )
    return f"{middle} ({lower} to {upper})"


def _share(having: Bools) -> str:
    return f"{having.sum():,} ({having.mean():.0%})" if len(having) else "0"
