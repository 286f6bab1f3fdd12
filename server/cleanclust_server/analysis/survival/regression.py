"""The Cox model of groups and covariates, as hazard ratios with a plain reason for each that is missing."""

from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from cleanclust.errors import NotApplicable, examples
from cleanclust.notes import Note, counted
from cleanclust_server.analysis.expression.leverage import dominant_samples
from cleanclust_server.analysis.kernel import Bools, Floats, Ints
from cleanclust_server.analysis.levels import few_levels, indicators, levels_of, measurement
from cleanclust_server.analysis.survival.concordance import concordances
from cleanclust_server.analysis.survival.cox import (
    CoxFit,
    fit_cox,
    likelihood_ratio_p,
    proportional_hazards_p,
)
from cleanclust_server.analysis.survival.few_events import (
    CLAIM,
    FEW_EVENTS,
    checked_cox_p,
    dispersion,
    drift_bias,
    exact_ratio,
)
from cleanclust_server.analysis.survival.logrank import chi_square_p
from cleanclust_server.analysis.work import Work

Z_95 = 1.959963984540054
_LARGEST_LOG_RATIO = np.log(1e9)
_RATIO_COLUMNS = ["hazard_ratio", "lower", "upper", "p", "ph_p", "chi2_p"]


@dataclass(frozen=True)
class Regression:
    """`p` is that of adding the groups to the covariates, or of the whole model if it has no groups.

    `chi2_p` is its plain chi-square tail.
    """

    p: float
    chi2_p: float
    concordance: float | None
    ph_p: float | None
    ratios: pd.DataFrame
    notes: list[Note]


@dataclass(frozen=True)
class Term:
    """One variable's columns of the design: one for a number, or one for each level but the reference.

    `events` counts those of each level, the reference included. A number's ratio is `per` unit or SD.
    """

    variable: str
    design: Floats
    levels: list[str]
    reference: str = ""
    events: dict[str, int] = field(default_factory=dict)
    per: str = ""

    @property
    def dominated(self) -> bool:
        """Whether it is a number of whose variance one patient holds over half."""
        return bool(self.per and dominant_samples(self.design.T - self.design.mean())[0] >= 0)

    @property
    def drift_bias(self) -> Floats:
        if not self.events:
            return np.zeros(1)
        return drift_bias([self.events[level] for level in self.levels], self.events[self.reference])


def regress(
    time: Floats,
    event: Bools,
    groups: pd.Series | None,
    covariates: pd.DataFrame,
    reference: str | None,
    work: Work,
    strata: Ints,
    measured: Collection[str] = (),
) -> Regression:
    """Fit the samples that have every covariate. Those that are `measured` count in standard deviations."""
    complete = covariates.notna().all(axis=1).to_numpy()
    notes = counted(
        "no_covariate",
        "Samples left out of the Cox model for lack of a covariate",
        covariates.index[~complete],
    )
    time, event, strata, covariates = time[complete], event[complete], strata[complete], covariates[complete]
    terms = covariate_terms(covariates, event, measured)
    if groups is not None:
        terms.append(_groups(groups[complete], event, reference))
        modelled = (*terms[-1].levels, terms[-1].reference)
        absent = [name for name in levels_of(groups)[1] if name not in modelled]
        notes += counted(
            "group_not_modelled", "Groups with no hazard ratio, as no sample has all the covariates", absent
        )
    notes += [note for term in terms for note in lookalikes(term)]
    design = np.hstack([term.design for term in terms])
    owner = np.repeat(np.arange(len(terms)), [len(term.levels) for term in terms])
    masks = [owner == at for at in range(len(terms))]
    fit = fit_cox(time, event, design, work, strata)
    without = [fit_cox(time, event, design[:, ~mask], work, strata) for mask in masks]
    excesses = [dispersion(time, event, strata, rest.risk, int(rest.estimable.sum())) for rest in without]
    if groups is None:
        cox_p = chi2_p = likelihood_ratio_p(fit)
        if cox_p is None or chi2_p is None:
            raise NotApplicable(
                f"covariates: {examples(covariates.columns)} never differ among the samples at risk"
                f"{' in one stratum' * bool(strata.any())}, so there is nothing to fit."
            )
        if len(terms) == 1 and terms[0].events:  # The model is that of groups, and has their weakness.
            codes = levels_of(covariates.iloc[:, 0])[0]
            cox_p = checked_cox_p(chi2_p, time, event, codes, np.zeros(len(time)), strata, work)
    else:
        reduced, excess = without[-1], excesses[-1]
        cox_p, chi2_p = likelihood_ratio_p(fit, reduced, excess), likelihood_ratio_p(fit, reduced)
        if cox_p is None or chi2_p is None:
            raise NotApplicable(
                f"The covariates {examples(covariates.columns)} already determine the groups, among the "
                "samples that have them all, so the groups can add nothing. Leave out the covariate that "
                "repeats them."
            )
        codes = levels_of(groups[complete])[0]
        cox_p = checked_cox_p(cox_p, time, event, codes, reduced.risk, strata, work)
    bias = np.concatenate([term.drift_bias for term in terms])
    *drifts, ph_p = proportional_hazards_p(time, event, design, fit, [*masks, owner >= 0], strata, bias)
    parts = [_ratios(fit, *each) for each in zip(terms, masks, without, excesses, drifts, strict=True)]
    ratios = pd.concat(parts if groups is None else [parts[-1], *parts[:-1]], ignore_index=True)
    if len(terms) == 1 and terms[0].dominated and ratios["p"].notna().all():
        cox_p = float(ratios["p"].iloc[0])
    notes += [Note("no_hazard_ratio", note) for note in ratios["note"].unique() if note]
    if drifting := [
        term.variable for term, p in zip(terms, drifts, strict=True) if p is not None and p < CLAIM
    ]:
        message = f"Hazards may not be proportional for {examples(drifting)}: its ratios average over time"
        notes.append(Note("not_proportional", message, tuple(drifting)))
    [concordance] = concordances(time, event, strata, fit.risk[None]).tolist()
    return Regression(cox_p, chi2_p, None if np.isnan(concordance) else concordance, ph_p, ratios, notes)


def covariate_terms(covariates: pd.DataFrame, event: Bools, measured: Collection[str] = ()) -> list[Term]:
    """The terms of covariates in which no value is missing."""
    if not event.any():
        raise NotApplicable(
            "No sample with an event has all the covariates. Leave out those that are often missing."
        )
    return [_covariate(covariates[name], event, name in measured) for name in covariates.columns]


def lookalikes(term: Term) -> list[Note]:
    """Levels that may be one, typed in two ways. They stay apart: genotypes, for one, differ only in case."""
    levels = pd.Series([term.reference, *term.levels])
    plain = levels.str.normalize("NFKC").str.casefold().str.replace(r"[\s._]", "", regex=True)
    alike = levels[plain.duplicated(keep=False) & plain.str.contains("[a-z]")]
    message = f"Values of {term.variable!r} that look alike were kept apart: {examples(alike)}"
    return [Note("similar_levels", message, tuple(alike))] if len(alike) else []


def usual_reference(codes: Ints, event: Bools) -> int:
    """The largest level that has an event: against one with none, no ratio is finite."""
    return int(np.argmax(np.bincount(codes) * (np.bincount(codes, event) > 0)))


def _factor(variable: str, values: pd.Series, event: Bools, reference: str | None = None) -> Term:
    codes, names = few_levels(values, f"covariates ({variable!r})")
    events = dict(zip(names, np.bincount(codes[event], minlength=len(names)).tolist(), strict=True))
    base = usual_reference(codes, event) if reference is None else names.index(reference)
    others = [code for code in range(len(names)) if code != base]
    return Term(variable, indicators(codes, others), [names[code] for code in others], names[base], events)


def _covariate(values: pd.Series, event: Bools, measured: bool) -> Term:
    name = str(values.name)
    if values.nunique() < 2:
        raise NotApplicable(
            f"covariates: {name!r} is the same for every sample in the Cox model. Leave it out."
        )
    numbers = values.to_numpy(float) if measured else measurement(values, values.dtype == "category")
    if numbers is not None:
        return Term(name, numbers[:, None], [""], per="SD" if measured else "unit")
    levels = pd.Series(levels_of(values)[1])
    coded = pd.to_numeric(levels, errors="coerce")
    lower = levels[int(coded.argmin())] if len(levels) == coded.count() == 2 else None
    return _factor(name, values, event, lower)


def _groups(groups: pd.Series, event: Bools, reference: str | None) -> Term:
    usual = _factor("group", groups, event)
    if reference is not None and not usual.events.get(reference):
        raise NotApplicable(
            f"reference: group {reference!r} has no events in the Cox model, so every hazard ratio "
            f"against it would diverge. Choose another, such as {usual.reference!r}."
        )
    return _factor("group", groups, event, reference)


def _ratios(
    fit: CoxFit, term: Term, columns: Bools, rest: CoxFit, excess: float, drift: float | None
) -> pd.DataFrame:
    """`rest` is the model without the term, and `excess` the dispersion that it leaves."""
    rows = []
    for level, at in zip(term.levels, np.flatnonzero(columns), strict=True):
        effect, error = fit.coefficients[at], fit.errors[at]
        # One extreme value makes the likelihood lopsided, so its curvature says less than its rise.
        if term.dominated:
            error = max(error, abs(effect) / np.sqrt(max(2 * (fit.gain - rest.gain), 1e-12)))
        error *= np.sqrt(excess)
        subject = f"{term.variable} {level!r}" if level else repr(term.variable)
        reason = ""
        if term.events.get(level) == 0:
            reason = "it has no events, so the estimate diverges towards 0"
        elif term.events.get(term.reference) == 0:
            reason = f"its reference {term.reference!r} has no events, so the estimate diverges"
        elif fit.confounded[at] or not fit.estimable[at]:
            reason = "it cannot be told apart from the other variables"
        elif not fit.finite[at]:
            reason = "it separates earlier events from later ones completely, so the estimate diverges"
        elif abs(effect) + Z_95 * error > _LARGEST_LOG_RATIO:
            reason = "its interval passes a billion" + ("" if level else "; give it in smaller units")
        numbers: list[float | None] = [None, None, None, None, drift, None]
        if not reason:
            ratio, lower, upper = np.exp(effect + Z_95 * error * np.array([0, -1, 1]))
            p = float(chi_square_p((effect / error) ** 2, 1))
            if (
                level
                and p <= CLAIM
                and min(events := (term.events[level], term.events[term.reference])) < FEW_EVENTS
            ):
                low, high, exact = exact_ratio(ratio, *events)
                lower, upper, p = min(lower, low), max(upper, high), max(p, exact)
            numbers = [ratio, lower, upper, p, drift, float(chi_square_p((effect / fit.errors[at]) ** 2, 1))]
        note = reason and f"No hazard ratio for {subject}: {reason}"
        rows.append((term.variable, level, term.reference, term.per, *numbers, note))
    table = pd.DataFrame(rows, columns=["variable", "level", "reference", "per", *_RATIO_COLUMNS, "note"])
    return table.astype(dict.fromkeys(_RATIO_COLUMNS, "Float64"))
