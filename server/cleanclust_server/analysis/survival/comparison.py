"""Everything that is said about the survival of one grouping, with a plain reason for each missing number."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from cleanclust.errors import InvalidInput, NotApplicable, examples
from cleanclust.notes import Note
from cleanclust_server.analysis.kernel import Bools, Floats, Ints
from cleanclust_server.analysis.levels import few_levels
from cleanclust_server.analysis.survival import kaplan_meier
from cleanclust_server.analysis.survival.group_sizes import SMALL_GROUP, small_groups
from cleanclust_server.analysis.survival.logrank import chi_square_logrank, logrank_p
from cleanclust_server.analysis.survival.regression import regress
from cleanclust_server.analysis.work import SERIAL, Work

EVERYONE = "all"


@dataclass(frozen=True)
class Comparison:
    """The tests over all groups, and the tables that docs/survival.md describes."""

    cox_p: float
    cox_chi2_p: float
    logrank_p: float | None
    logrank_chi2_p: float | None
    concordance: float | None
    ph_p: float | None
    tables: dict[str, pd.DataFrame]
    notes: list[Note]


def compare_survival(
    time: Floats,
    event: Bools,
    groups: pd.Series | None,
    covariates: pd.DataFrame,
    reference: str | None = None,
    work: Work = SERIAL,
    strata: Ints | None = None,
    measured: Collection[str] = (),
) -> Comparison:
    """Compare `groups` (no value missing) within `strata`. With no groups, fit the covariates alone.

    Samples that lack a covariate leave the Cox model only. `measured` is as for `regress`.
    """
    strata = np.zeros(len(time), int) if strata is None else strata
    if groups is None:
        model = regress(time, event, None, covariates, None, work, strata, measured)
        tables = describe_groups(time, event, np.zeros(len(time), int), [EVERYONE])
        tables |= {
            "pairwise": _pairwise(time, event, strata, strata, [], work),
            "hazard_ratios": model.ratios,
        }
        return Comparison(
            model.p, model.chi2_p, None, None, model.concordance, model.ph_p, tables, model.notes
        )
    codes, names = few_levels(groups, "groups")
    if len(names) < 2:
        raise NotApplicable(
            f"There is only one group ({names[0]!r}) among the {len(codes):,} samples with an outcome, "
            "so there is nothing to compare. Use labels with at least two groups."
        )
    overall = logrank_p(time, event, codes, work, strata)
    if overall is None:
        raise NotApplicable(
            "No event tells the groups apart: at each one, either a single group is still followed or "
            f"everyone left has the event. Check the time column{' and the strata' * bool(strata.any())}."
        )
    if reference is not None and reference not in names:
        raise InvalidInput(f"reference: {reference!r} is not one of the groups {examples(names, 20)}.")
    tables = describe_groups(time, event, codes, names)
    tables["pairwise"] = _pairwise(time, event, codes, strata, names, work)
    summary = tables["groups"]
    notes = small_groups(summary["group"][summary["small"]])
    tail = float(chi_square_logrank(time, event, codes[None], strata)[0])

    model = regress(time, event, groups, covariates, reference, work, strata, measured)
    tables["hazard_ratios"] = model.ratios
    return Comparison(
        model.p, model.chi2_p, overall, tail, model.concordance, model.ph_p, tables, notes + model.notes
    )


def describe_groups(time: Floats, event: Bools, codes: Ints, names: list[str]) -> dict[str, pd.DataFrame]:
    """The tables `groups`, `curves` and `at_risk`."""
    curves, groups, at_risk = [], [], []
    ticks = kaplan_meier.round_times(time.max())
    for code, name in enumerate(names):
        own = codes == code
        steps = kaplan_meier.curve(time[own], event[own])
        curves.append(steps.assign(group=name)[["group", *steps.columns]])
        medians = [kaplan_meier.median(steps, line) for line in ("survival", "lower", "upper")]
        groups.append((name, own.sum(), event[own].sum(), *medians, own.sum() < SMALL_GROUP))
        at_risk += [(name, tick, np.count_nonzero(time[own] >= tick)) for tick in ticks]
    limits = ["median", "median_lower", "median_upper"]
    summary = pd.DataFrame(groups, columns=["group", "samples", "events", *limits, "small"])
    return {
        "groups": summary.astype(dict.fromkeys(limits, "Float64")),
        "curves": pd.concat(curves, ignore_index=True),
        "at_risk": pd.DataFrame(at_risk, columns=["group", "time", "at_risk"]),
    }


def _pairwise(
    time: Floats, event: Bools, codes: Ints, strata: Ints, names: list[str], work: Work
) -> pd.DataFrame:
    rows = []
    for a, b in combinations(range(len(names)), 2):
        work.check()
        both = (codes == a) | (codes == b)
        p = logrank_p(time[both], event[both], (codes[both] == b).astype(int), work, strata[both])
        rows.append((names[a], names[b], p))
    table = pd.DataFrame(rows, columns=["a", "b", "p"]).astype({"a": "str", "b": "str", "p": "Float64"})
    # Holm's steps.
    tested = table["p"].dropna().sort_values()
    table["p_adjusted"] = (tested * np.arange(len(tested), 0, -1)).cummax().clip(upper=1)
    table["note"] = np.where(table["p"].notna(), "", "No event while both groups were followed")
    return table
