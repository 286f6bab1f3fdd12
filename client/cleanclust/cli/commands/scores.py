"""Scoring samples."""

from typing import Any

import click

from ...v1 import scores_pb2 as pb
from ..app import app, open_lab
from ..flags import request_options
from ..output import announce, show_frame


@app.command("score-samples")
@request_options(pb.ScoreSamplesRequest, "dataset")
@click.option(
    "--table",
    type=click.Choice(["sets", "expression", "members"]),
    default="sets",
    help="What to print: how each set fared, the scores, or the rows behind them. Default sets.",
)
def score_samples(table: str, **options: Any) -> None:
    """Score each sample of DATASET for modules, gene sets or a signature, as a new dataset."""
    levels = open_lab().score_samples(**options)
    announce(levels)
    show_frame(levels.read(table))
