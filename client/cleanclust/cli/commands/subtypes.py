"""Selecting genes, finding subtypes, and their markers."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ...errors import InvalidInput
from ...options import offered
from ...v1 import subtypes_pb2 as pb
from ...v1 import survival_pb2
from ..app import app, job_options, open_lab
from ..flags import request_options
from ..output import announce, remark, show_frame
from ..reporting import conclude, report_option
from .survival import GROUPS

if TYPE_CHECKING:
    import pandas as pd

    from ...results.subtypes import Grouped

_NOT_OF_THE_OUTCOME = ("groups", "by", "labels", "reference", "options")
_OUTCOME_OPTIONS = offered(survival_pb2.SurvivalRequest.DESCRIPTOR).keys() - set(_NOT_OF_THE_OUTCOME)
crosstab_option = click.option(
    "--crosstab", metavar="COLUMN", help="Count each group's samples by this clinical column, not list them."
)


@app.command()
@request_options(pb.SelectGenesRequest, "dataset")
def select(dataset: str, **options: Any) -> None:
    """List the genes of DATASET that vary most between its samples."""
    selection = open_lab().select_genes(dataset, **options)
    announce(selection)
    show_frame(selection.genes)


@app.command()
@request_options(pb.SubtypesRequest, "dataset")
@click.option("--evidence", is_flag=True, help="List the evidence for each k, not the samples.")
@request_options(survival_pb2.SurvivalRequest, **dict.fromkeys(_NOT_OF_THE_OUTCOME))
@crosstab_option
@report_option
def subtypes(dataset: str, crosstab: str | None, evidence: bool, report: Path | None, **options: Any) -> None:
    """Cluster the samples of DATASET, and list their groups. Given an outcome, also test survival."""
    if evidence and crosstab:
        raise click.UsageError("Give --evidence or --crosstab, not both.")
    options["stability"] |= evidence
    outcome = {name: options.pop(name) for name in _OUTCOME_OPTIONS}
    lab = open_lab()
    groups = lab.subtypes(dataset, **options)
    table = groups.read("evidence") if evidence else group_listing(groups, crosstab)
    if any(outcome.values()):
        announce(groups)
        pin = [*(options["pin"] or []), groups.summary["dataset"]]
        fit = lab.survival(groups, **outcome, reuse=options["reuse"], pin=pin)
        conclude(fit, table, report)
    else:
        conclude(groups, table, report)


@app.command()
@request_options(pb.MarkersRequest, "groups", groups=GROUPS)
@click.option("--terms", is_flag=True, help="List the enriched sets, not the genes. Needs --sets.")
@report_option
def markers(groups: str, terms: bool, report: Path | None, **options: Any) -> None:
    """List the genes that set each group apart.

    GROUPS is a result of subtypes or validate, or a dataset with --by or --labels.
    """
    if terms and not options["sets"]:
        raise click.UsageError("--terms needs --sets.")
    found = open_lab().markers(groups, **options)
    conclude(found, found.read("terms" if terms else "table"), report)


@app.command()
@request_options(pb.ValidateRequest, "groups", "dataset")
@crosstab_option
@report_option
def validate(groups: str, dataset: str, crosstab: str | None, report: Path | None, **options: Any) -> None:
    """Assign the samples of DATASET to the subtypes GROUPS, and test survival there."""
    validation = open_lab().validate(groups, dataset, **options)
    conclude(validation, group_listing(validation, crosstab), report)


@app.command("name-groups")
@click.argument("groups")
@click.argument("names", nargs=-1, required=True)
@job_options
def name_groups(groups: str, names: tuple[str, ...], **options: Any) -> None:
    """Store a copy of the result GROUPS with NAMES, as in 1=luminal 2=basal, and print its id."""
    pairs = [name.partition("=") for name in names]
    if not all(sign for _, sign, _ in pairs) or len({group for group, *_ in pairs}) < len(pairs):
        raise InvalidInput("names: give each group once, as GROUP=NAME.")
    named = open_lab().name_groups(groups, {group: name for group, _, name in pairs}, **options)
    announce(named)
    click.echo(named.id)


def group_listing(groups: "Grouped", crosstab: str | None) -> "pd.DataFrame":
    if crosstab is None:
        return groups.samples
    counts = groups.crosstab(crosstab)
    if counts.attrs["test"]:
        remark(f"Groups against {crosstab}: p {counts.attrs['p']:.3g} ({counts.attrs['test']})")
    return counts
