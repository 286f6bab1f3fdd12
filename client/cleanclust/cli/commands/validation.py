"""Testing subtypes on a second cohort."""

from pathlib import Path
from typing import Any

import click

from ..app import app, job_options, open_lab
from ..reporting import conclude, report_option
from .subtypes import crosstab_option, group_listing
from .survival import outcome_options


@app.command()
@click.argument("groups")
@click.argument("dataset")
@outcome_options
@click.option("--reference", help="The group that hazard ratios are against. Default: the first cohort's.")
@click.option("--seed", type=int, help="Seeds the shuffles behind the p-values. Default 0.")
@click.option("--assign-only", is_flag=True, help="Leave out the test of survival.")
@crosstab_option
@report_option
@job_options
def validate(groups: str, dataset: str, crosstab: str | None, report: Path | None, **options: Any) -> None:
    """Assign the samples of DATASET to the subtypes whose id is GROUPS, and test survival there."""
    validation = open_lab().validate(groups, dataset, **options)
    conclude(validation, group_listing(validation, crosstab), report)
