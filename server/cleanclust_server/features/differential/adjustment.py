"""What a model adjusts for: the covariates that were asked for, batches, and patients."""

from dataclasses import dataclass

import pandas as pd

from cleanclust.errors import InvalidInput, NotApplicable, examples
from cleanclust.notes import Note

from ...inputs.datasets import StoredDataset
from ...inputs.outcomes import column, named_outcomes
from ...inputs.patients import patients_in, person_column
from ...parameters import Model

_BY_BARCODE = "patient"


@dataclass(frozen=True)
class Adjustment:
    """`patients` has each sample's patient, under the name by which `covariates` would ask for them."""

    covariates: pd.DataFrame
    categorical: set[str]
    patients: "pd.Series[str]"
    notes: list[Note]

    def require_independence(self, tested: pd.Series) -> None:
        """Refuse where a patient's samples would count as so many patients."""
        if self.patients.is_unique:
            return
        columns = pd.concat([tested.to_frame(), self.covariates], axis=1, ignore_index=True).dropna()
        patients = self.patients[columns.index]
        if patients.is_unique:
            return
        names = [tested.name, *self.covariates]
        for name, (_, cells) in zip(names, columns.items(), strict=True):
            is_label = cells.dtype != float or name in self.categorical
            if is_label and patients.groupby(cells).nunique().max() == 1:
                return
        raise NotApplicable(
            f"Some patients have several samples ({examples(patients[patients.duplicated()].unique(), 3)}), "
            f"which are not independent. To compare within them, add {patients.name!r} to the covariates. "
            "To compare between patients, take a subset with one sample of each. "
            'If the samples are independent, give patient="sample".',
            "repeated_patients",
        )


class AdjustmentChoice(Model):
    """The parameters that `differential` and `traits` share."""

    covariates: list[str] = []
    categorical: list[str] = []
    patient: str = ""

    def adjustment(self, dataset: StoredDataset, tested: str = "") -> Adjustment:
        clinical = dataset.clinical
        if tested in self.covariates:
            raise InvalidInput(f"covariates: {tested!r} is the column that is tested. Leave it out.")
        if tested in dataset.batches and tested not in dataset.combat_batches:
            raise NotApplicable(
                f"by: genes were standardised within each {tested!r}, which left no difference to test. "
                "Combine the datasets without `standardise`."
            )
        for name in self.categorical:
            column(clinical, name, "categorical")
        if self.patient not in ("", "sample"):
            column(clinical, self.patient, "patient")
        of_outcomes = (outcome.patient for outcome in named_outcomes(dataset) if outcome.patient)
        source = self.patient or next(of_outcomes, "") or person_column(clinical.columns)
        patients = patients_in(clinical, source).rename(source or _BY_BARCODE)
        if not source and not patients.is_unique:
            clinical = clinical.assign(**{_BY_BARCODE: patients})
        batches = [
            name
            for name in dataset.batches
            if name not in (tested, *self.covariates) and clinical[name].nunique() > 1
        ]
        columns = {name: column(clinical, name, "covariates") for name in [*self.covariates, *batches]}
        return Adjustment(
            pd.DataFrame(columns, clinical.index),
            {*self.categorical, *dataset.factors, *dataset.batches, str(patients.name)},
            patients,
            _batch_notes(dataset, [tested, *columns]),
        )


def _batch_notes(dataset: StoredDataset, modelled: list[str]) -> list[Note]:
    """Which values were fitted, and what became of the batches and the sources."""
    if dataset.combat_batches:
        fitted = tuple(name for name in dataset.batches if name in modelled)
        beside = f", with {examples(fitted)} in the model" if fitted else ""
        return [
            Note("before_remove_batch", f"The values from before remove_batch were fitted{beside}", fitted)
        ]
    source = dataset.source_column
    if source is None or source not in dataset.clinical or dataset.clinical[source].nunique() < 2:
        return []
    if source in dataset.batches:
        return [Note("source_covariate", f"{source!r} is in the model, as genes were standardised within it")]
    message = (
        f"The samples were combined from several datasets, and {source!r} is not a covariate. "
        "Their differences can pass for an effect"
    )
    return [] if source in modelled else [Note("source_not_modelled", message)]
