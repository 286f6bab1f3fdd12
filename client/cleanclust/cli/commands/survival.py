"""Testing survival, for one grouping or for a sweep of methods."""

from pathlib import Path
from typing import Any

import click

from ..app import FILE, CommaList, F, app, job_options, open_lab
from ..output import announce
from ..reporting import conclude, report_option

OUTCOME_OPTIONS = (
    "outcome",
    "time",
    "event",
    "event_value",
    "censored_value",
    "patient",
    "allow_missing_times",
    "covariates",
)

_patient_option = click.option(
    "--patient", help="The clinical column that names patients, or sample to count every sample."
)


def _column_options(command: F) -> F:
    for option in (
        click.option(
            "--allow-missing-times",
            is_flag=True,
            help="Leave out samples with no time, even if of one status.",
        ),
        _patient_option,
        click.option(
            "--censored-value", multiple=True, help="A value that marks a censored time, if several do."
        ),
        click.option("--event-value", multiple=True, help="A value that marks an event, if not 1 or true."),
        click.option("--event", help="The clinical column that says which times are events. Default: event."),
        click.option(
            "--time",
            multiple=True,
            help="The column of follow-up times. Of several, the first with a value counts. Default: time.",
        ),
    ):
        command = option(command)
    return command


def outcome_options(command: F) -> F:
    for option in (
        click.option("--covariates", type=CommaList(), help="Clinical columns to adjust the Cox model for."),
        _column_options,
        click.option("--outcome", help="A name given with name-outcome. Default: the dataset's only one."),
    ):
        command = option(command)
    return command


@app.command("name-outcome")
@click.argument("dataset")
@click.argument("name")
@_column_options
@click.option("--unit", help="The unit of time, such as months.")
@job_options
def name_outcome(dataset: str, name: str, **options: Any) -> None:
    """Store DATASET's next version with an outcome called NAME, for tests to use and figures to show."""
    announce(open_lab().name_outcome(dataset, name, **options))


@app.command()
@click.argument("groups")
@click.option("--by", help="The clinical column whose values are the groups.")
@click.option("--labels", type=FILE, help="Your own groups: sample, group.")
@outcome_options
@click.option(
    "--reference", help="The group that hazard ratios are against. Default: the largest with an event."
)
@click.option(
    "--table",
    type=click.Choice(["hazard_ratios", "groups", "pairwise", "curves", "at_risk", "samples"]),
    default="hazard_ratios",
    show_default=True,
    help="What to list.",
)
@report_option
@job_options
def survival(groups: str, table: str, report: Path | None, **options: Any) -> None:
    """Compare the survival of groups of samples.

    GROUPS is the id of a result of subtypes or validate, or a dataset with --by or --labels.
    """
    fit = open_lab().survival(groups, **options)
    conclude(fit, fit.read(table), report)


@app.command()
@click.argument("datasets", nargs=-1, required=True)
@click.option(
    "-k", "--k", multiple=True, metavar="[DATASET=]K", help="A number of groups, stable (the default) or gap."
)
@click.option(
    "--outcome",
    multiple=True,
    metavar="[DATASET=]NAME|TIME,EVENT[,VALUE]",
    help="A named outcome, or two clinical columns and the value that marks an event. Repeat it for more.",
)
@_patient_option
@click.option("--rankings", type=CommaList(), help="Default: sd,cv,cv_guided,poly.")
@click.option("--counts", type=CommaList(), help="Default: 1000,1%,poly,gmm.")
@click.option("--methods", type=CommaList(), help="Default: kmeans,ward,average.")
@click.option(
    "--fdr",
    type=float,
    help="Count the gmm genes at this false discovery rate. Default: the excess over normal data.",
)
@click.option("--gap-rule", help="one_se (the default) or max.")
@click.option("--permutations", type=int, help="The shuffles behind p_adjusted. Default 1000.")
@click.option("--seed", type=int, help="Default 0.")
@click.option("--tally", is_flag=True, help="List how often each method finds a difference, not every row.")
@report_option
@job_options
def sweep(
    datasets: tuple[str, ...],
    k: tuple[str, ...],
    outcome: tuple[str, ...],
    tally: bool,
    report: Path | None,
    **options: Any,
) -> None:
    """Try every ranking, count and method on DATASETS, with p-values corrected for that search.

    A dataset's own k replaces the general one. Its own outcomes are added to the general ones.
    """
    if any(len(set(own)) > 1 for own in _grouped(k, datasets, "-k").values()):
        raise click.BadParameter("give one k for each dataset.", param_hint="-k")
    ks = {name: values[-1] for name, values in _by_dataset(k, datasets, "-k").items()}
    outcomes = {
        name: [*map(_outcome, values)] for name, values in _by_dataset(outcome, datasets, "--outcome").items()
    }
    found = open_lab().sweep(datasets, k=ks, outcomes=outcomes, **options)
    conclude(found, found.tally if tally else found.table, report)


def _grouped(given: tuple[str, ...], datasets: tuple[str, ...], option: str) -> dict[str, list[str]]:
    """Values by the dataset that they name, and under "" those for all."""
    found: dict[str, list[str]] = {name: [] for name in ("", *datasets)}
    for text in given:
        name, _, value = text.rpartition("=")
        if name not in found:
            raise click.BadParameter(f"{name!r} is not among the datasets.", param_hint=option)
        found[name].append(value)
    return found


def _by_dataset(given: tuple[str, ...], datasets: tuple[str, ...], option: str) -> dict[str, list[str]]:
    found = _grouped(given, datasets, option)
    return {name: values for name in datasets if (values := found[""] + found[name])}


def _outcome(text: str) -> str | list[Any]:
    parts = [part.strip() for part in text.split(",")]
    return [*parts[:2], parts[2:]] if parts[1:] else text
