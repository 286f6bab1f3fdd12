"""Selecting genes, finding subtypes, and their markers."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..app import CommaList, F, app, job_options, open_lab
from ..output import announce, show_frame
from ..reporting import conclude, report_option
from .survival import OUTCOME_OPTIONS, outcome_options

if TYPE_CHECKING:
    import pandas as pd

    from ...results.subtypes import Grouped

crosstab_option = click.option(
    "--crosstab", metavar="COLUMN", help="Count each group's samples by this clinical column, not list them."
)


def selection_options(command: F) -> F:
    for option in (
        click.option("--seed", type=int, help="Seeds k-means and the choice of k. Default 0."),
        click.option(
            "--fdr", type=float, help="Count the gmm genes at this false discovery rate, not as the excess."
        ),
        click.option("--count", help="A number (default 1000), a percentage such as 1%, poly or gmm."),
        click.option("--ranking", help="sd (the default), cv, cv_guided, poly, or the id of a CLEAN result."),
    ):
        command = option(command)
    return command


@app.command()
@click.argument("dataset")
@selection_options
@job_options
def select(dataset: str, **options: Any) -> None:
    """List the genes of DATASET that vary most between its samples."""
    selection = open_lab().select_genes(dataset, **options)
    announce(selection)
    show_frame(selection.genes)


@app.command()
@click.argument("dataset")
@selection_options
@click.option("-k", "--k", help="The number of groups, or a way to choose it: stable (the default) or gap.")
@click.option("--method", help="kmeans (the default), ward, average, complete or single.")
@click.option("--metric", help="euclidean (the default), or for a linkage manhattan, pearson or spearman.")
@click.option("--gap-rule", help="one_se (the default) or max. With no -k, it means -k gap.")
@click.option("--stability", is_flag=True, help="Measure the groups' stability also where k is not stable.")
@click.option("--evidence", is_flag=True, help="List the evidence for each k, not the samples.")
@outcome_options
@crosstab_option
@report_option
@job_options
def subtypes(dataset: str, crosstab: str | None, evidence: bool, report: Path | None, **options: Any) -> None:
    """Cluster the samples of DATASET, and list their groups. Given an outcome, also test survival."""
    if evidence and crosstab:
        raise click.UsageError("Give --evidence or --crosstab, not both.")
    options["stability"] |= evidence
    outcome = {name: options.pop(name) for name in OUTCOME_OPTIONS}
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
@click.argument("groups")
@click.option("--top", type=int, help="The most markers of one group. Default 100.")
@click.option("--direction", help="up (the default) for genes that are higher in the group, or down.")
@click.option("--sets", type=CommaList(), help="Collections in which to look for enriched sets: go,kegg.")
@click.option("--max-q", type=float, help="The largest q of a set that is listed. Default 0.1.")
@click.option("--terms", is_flag=True, help="List the enriched sets, not the genes. Needs --sets.")
@report_option
@job_options
def markers(groups: str, terms: bool, report: Path | None, **options: Any) -> None:
    """List the genes that set each group apart. GROUPS is the id of a result of subtypes or validate."""
    if terms and not options["sets"]:
        raise click.UsageError("--terms needs --sets.")
    found = open_lab().markers(groups, **options)
    conclude(found, found.read("terms" if terms else "table"), report)


def group_listing(groups: "Grouped", crosstab: str | None) -> "pd.DataFrame":
    return groups.samples if crosstab is None else groups.crosstab(crosstab)
