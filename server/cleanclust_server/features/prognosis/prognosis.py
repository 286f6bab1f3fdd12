"""Testing genes or sets against outcome in each cohort, and pooling the cohorts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from pydantic import field_validator

from cleanclust.errors import InvalidInput, NotApplicable, examples
from cleanclust.notes import Note, counted
from cleanclust.v1 import prognosis_pb2 as pb

from ...analysis.expression.leverage import PULLED_IN, dominance_notes
from ...analysis.kernel import Floats
from ...analysis.significance import SIGNIFICANT_Q
from ...inputs.cohorts import Cohort, ModelChoice, load_cohort
from ...inputs.datasets import StoredDataset, find_datasets
from ...inputs.hindsight import refuse_hindsight, sets_behind
from ...inputs.orthologs import Orthologs, orthologs_between
from ...inputs.request import Inputs
from ...inputs.shared_patients import shared_patients
from ...inputs.signatures import ChosenSets, SetChoice
from ...jobs.job_work import JobWork
from ...jobs.task import Derivation, Task
from ...parameters import Ref
from ...store.facts import Facts, gene_facts, set_facts
from ...store.results import NewResult
from .predictors import (
    InCohort,
    Predictors,
    all_genes,
    named_genes,
    represented,
    scored_sets,
    with_their_sets,
)
from .rivals import against_random_sets
from .tables import Fit, by_thirds, pooled_table, scores_table, with_ratios

_FEW_EVENTS = 10  # for each coefficient
_UNLIKE_UNITS = 6  # Weeks are seven times days.


class CohortModel(ModelChoice):
    message = pb.CohortModel

    dataset: Ref


@dataclass(frozen=True)
class Source:
    """A cohort as the request gives it. `orthologs` lead to the first cohort's species."""

    name: str
    dataset: StoredDataset
    model: ModelChoice
    orthologs: Orthologs | None
    sets: ChosenSets | None


class Prognosis(SetChoice, ModelChoice, Task[list[Source]]):
    message = pb.PrognosisRequest
    derived: ClassVar[Mapping[str, Derivation]] = {
        name: partial(by_thirds, table)
        for name, table in (("thirds", "groups"), ("curves", "curves"), ("at_risk", "at_risk"))
    }

    datasets: list[Ref]
    genes: list[str] = []
    models: list[CohortModel] = []
    permutations: int
    seed: int

    @field_validator("permutations")
    @classmethod
    def _enough_for_a_claim(cls, draws: int) -> int:
        if 0 < draws < 19:
            raise ValueError("should be 0, or at least 19, for p_random to be able to reach 0.05")
        return draws

    def resolve(self, inputs: Inputs) -> list[Source]:
        if self.genes and self.has_sets:
            raise InvalidInput("Give genes or sets, not both: each is a table of its own.")
        own = {model.dataset: model for model in self.models}
        if len(own) < len(self.models) or own.keys() - set(self.datasets):
            raise InvalidInput(
                f"models: each should be of another of the datasets {examples(self.datasets)}."
            )
        named = find_datasets(inputs, self.datasets)
        datasets = list(named.values())
        if len({dataset.scale == "scores" for dataset in datasets}) > 1:
            raise InvalidInput("datasets: some hold scores and some genes. Score them all, or give sets.")
        taxon = datasets[0].release.taxon
        listed = self.signatures or self.up or self.down
        sets = self.model_copy(update={"species": self.species or taxon} if listed else {})
        sources = []
        for reference, (name, dataset) in zip(self.datasets, named.items(), strict=True):
            release, model = dataset.release, self._model(own.get(reference))
            with _about(name, len(datasets)):
                outcome = model.outcome_of(dataset)
                chosen = sets.find_sets(inputs, dataset) if self.has_sets else None
                origins = [stored.name for stored in chosen.collections] if chosen else sets_behind(dataset)
                refuse_hindsight(origins, dataset, outcome.columns)
            orthologs = None if dataset.scale == "scores" else orthologs_between(inputs, release.taxon, taxon)
            sources.append(Source(name, dataset, model, orthologs, chosen))
        return sources

    def _model(self, own: CohortModel | None) -> ModelChoice:
        fields = set(ModelChoice.model_fields)
        general = self.model_dump(include=fields)
        special = (
            {name: value for name, value in own.model_dump(include=fields).items() if value} if own else {}
        )
        outcome = special.get("outcome", {})
        # A named outcome brings its own columns and values.
        outcome = outcome if "name" in outcome else general["outcome"] | outcome
        return ModelChoice(**general | special | {"outcome": outcome})

    @classmethod
    def facts(cls, tables: Mapping[str, pd.DataFrame]) -> Iterable[Facts]:
        table = tables["table"].dropna(subset="log_hr")
        lead = "p_random" if "p_random" in table else "q"
        details = [f"{lead} = {p:.2g}" if p >= 0 else "" for p in table[lead].tolist()]
        if "set_id" in table:
            yield set_facts("hazard ratio per SD", table, table["hazard_ratio"], details)
        else:
            yield gene_facts("hazard ratio per SD", table["gene_id"], table["hazard_ratio"], details)

    def run(self, sources: list[Source], work: JobWork) -> NewResult:
        work.progress("Reading outcomes")
        cohorts = []
        for source in sources:
            with _about(source.name, len(sources)):
                cohorts.append(load_cohort(source.dataset, source.model))
        _require_independence(cohorts)
        self._require_one_unit(cohorts)
        predictors = self._predictors(sources, cohorts, work)
        fits = [_fit(cohort, own, work) for cohort, own in zip(cohorts, predictors.cohorts, strict=True)]
        table = predictors.names.join(pooled_table(fits))
        if table["log_hr"].isna().all():
            raise NotApplicable(
                f"There is no estimate for {examples(table['id'])} in any cohort: {_NO_ESTIMATE}."
            )
        notes = list(predictors.notes)
        if "set_id" in table and self.permutations:
            orthologs = [source.orthologs for source in sources]
            p, remarks = against_random_sets(
                table, cohorts, orthologs, predictors.cohorts, fits, self.permutations, self.seed, work
            )
            table.insert(list(table).index("p"), "p_random", p)
            notes += remarks

        ids, tables, parts = table["id"], {}, []
        for at, (source, cohort, own, fit) in enumerate(
            zip(sources, cohorts, predictors.cohorts, fits, strict=True)
        ):
            found = own.rows >= 0
            columns = {"id": ids, "dataset": source.name, **own.columns, **with_ratios(fit)}
            parts.append(pd.DataFrame(columns)[found])
            dominant = parts[-1].pop("dominant").to_numpy(int)
            if source.sets:
                scored = ids[found].iloc[np.argsort(own.rows[found])]
                tables[scores_table(at)] = pd.DataFrame(
                    own.values, scored, cohort.dataset.clinical.index, copy=False
                )
            remarks = [*cohort.notes, *own.notes, *_remarks(cohort, parts[-1])]
            samples = cohort.dataset.clinical.index[cohort.patients.samples]
            remarks += dominance_notes(
                "Predictors that first looked significant but were", ids[found], dominant, samples, PULLED_IN
            )
            notes += [replace(note, message=f"{source.name}: {note.message}") for note in remarks]
        if not self.genes:
            table = table.sort_values([name for name in ("p_random", "p") if name in table], kind="stable")
        if "set_id" in table:
            table["representative"] = represented(table, predictors.cohorts)
        each = pd.concat(parts).astype({"samples": np.int64, "events": np.int64})
        each = each.iloc[np.argsort(np.argsort(table.index)[each.index], kind="stable")]
        tables |= {"table": table.reset_index(drop=True), "cohorts": each.reset_index(drop=True)}
        significant = table["q"] <= SIGNIFICANT_Q
        if "p_random" in table and table["p_random"].count():
            significant &= table["p_random"] <= 0.05
        summary = {
            "tested": int(table["log_hr"].count()),
            "significant": int(significant.sum()),
            "what": "sets" if "set_id" in table else "genes",
            "cohorts": [_described(*pair) for pair in zip(sources, cohorts, strict=True)],
        }
        return NewResult(tables=tables, summary=summary, notes=notes)

    def _predictors(self, sources: list[Source], cohorts: list[Cohort], work: JobWork) -> Predictors:
        if self.has_sets:
            return scored_sets([source.sets for source in sources if source.sets], cohorts, work)
        orthologs = [source.orthologs for source in sources]
        rows = named_genes(self.genes, cohorts, orthologs) if self.genes else all_genes(cohorts, orthologs)
        return with_their_sets(rows, cohorts) if cohorts[0].dataset.scale == "scores" else rows

    def _require_one_unit(self, cohorts: list[Cohort]) -> None:
        """One limit for all is sixty months in one cohort, and sixty days in the next."""
        apart = {model.dataset for model in self.models if model.follow_up}
        alike = [cohort for name, cohort in zip(self.datasets, cohorts, strict=True) if name not in apart]
        if not (self.follow_up and alike):
            return
        units = [cohort.chosen.unit.casefold().removesuffix("s") for cohort in alike]
        longest = [np.nanmax(cohort.outcome.time) for cohort in alike]
        if len(set(filter(None, units))) > 1 or (
            not all(units) and max(longest) > _UNLIKE_UNITS * min(longest)
        ):
            ends = ", ".join(f"{own.label} to {end:,.4g}" for own, end in zip(alike, longest, strict=True))
            raise InvalidInput(
                f"follow_up: the cohorts' times seem to be in different units ({ends}). Give each its own "
                "limit, as in follow_up={'a': 60, 'b': 1826} (--follow-up a=60)."
            )


_NO_ESTIMATE = (
    "constant, mostly missing, determined by the covariates, or ordering the events so well that it diverges"
)


@contextmanager
def _about(name: str, cohorts: int) -> Iterator[None]:
    """Among several cohorts, a refusal says which one it is about."""
    try:
        yield
    except (InvalidInput, NotApplicable) as error:
        if cohorts == 1:
            raise
        raise type(error)(f"{name}: {error}", error.reason) from None


def _require_independence(cohorts: Sequence[Cohort]) -> None:
    for first, second in combinations(cohorts, 2):
        if shared := shared_patients(first, second):
            raise NotApplicable(
                f"{first.label} and {second.label} have patients in common ({len(shared):,}: "
                f"{examples(shared)}), and pooling would count them twice. Give one of the two, or cut "
                "them apart with subset.",
                "shared_patients",
            )


def _fit(cohort: Cohort, own: InCohort, work: JobWork) -> Fit:
    """A cohort's fit of all predictors, with NaN for those that it lacks."""
    found = own.rows >= 0
    fit: dict[str, Floats] = {}
    for name, column in cohort.patients.fit(own.values, own.rows[found], work).items():
        fit[name] = np.full(len(found), np.nan)
        fit[name][found] = column
    return fit


def _remarks(cohort: Cohort, fits: pd.DataFrame) -> list[Note]:
    patients, ids = cohort.patients, fits["id"]
    notes = counted("no_estimate", f"With no estimate, as {_NO_ESTIMATE}", ids[fits["log_hr"].isna()])
    gaps = ids[fits["log_hr"].notna() & (fits["samples"] < len(patients.time))]
    notes += counted("missing_values", "Fitted without the patients who lack a value", gaps)
    what = "Hazards may not be proportional (ph_p under 0.05), so the ratio averages over time"
    # Among many tests, a twentieth is chance.
    if (drifting := fits["ph_p"] < 0.05).mean() > 0.1:
        notes += counted("not_proportional", what, ids[drifting])
    if (events := patients.event.sum()) < _FEW_EVENTS * (width := patients.design.shape[1] + 1):
        message = (
            f"With {events:,} events for {width:,} coefficient{'s' if width > 1 else ''}, estimates are rough"
        )
        notes.append(Note("few_events", message))
    return notes


def _described(source: Source, cohort: Cohort) -> dict[str, Any]:
    return {
        "name": source.name,
        "dataset": cohort.label,
        "samples": len(cohort.patients.time),
        "events": int(cohort.patients.event.sum()),
        "outcome": cohort.chosen.model_dump(),
        "model": source.model.model_dump(),
    }
