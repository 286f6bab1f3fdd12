"""Comparing CLEAN results."""

from pathlib import Path
from typing import Any

import click

from ...v1 import comparison_pb2 as pb
from ..app import app, open_lab
from ..flags import request_options
from ..reporting import conclude, report_option
from .clustering import TOP, with_top


@app.command()
@request_options(pb.CompareRequest, "results")
@click.option(
    "--table",
    type=click.Choice(["pairs", "coherence", "correlations", "significant"]),
    default="pairs",
    help="The table to print. Default pairs.",
)
@report_option
def compare(results: tuple[str, ...], table: str, report: Path | None, **options: Any) -> None:
    """Compare two or more RESULTS of `clean`."""
    comparison = open_lab().compare(results, **options)
    shown = getattr(comparison, table)
    conclude(comparison, shown() if callable(shown) else shown, report)


@app.command()
@request_options(pb.RankClusteringsRequest, "datasets", top=TOP)
@report_option
def rank_clusterings(datasets: tuple[str, ...], report: Path | None, **options: Any) -> None:
    """Cluster DATASETS in six ways, and rank the ways by coherence."""
    comparison = open_lab().rank_clusterings(datasets, **with_top(options))
    conclude(comparison, comparison.ranking, report)


@app.command()
@request_options(pb.InformativeGenesRequest, "results")
@report_option
def informative_genes(results: tuple[str, ...], report: Path | None, **options: Any) -> None:
    """Measure how well the significant genes of RESULTS group samples by a label."""
    informative = open_lab().informative_genes(results, **options)
    conclude(informative, informative.table, report)


@app.command()
@request_options(pb.CandidatesRequest, "results")
@report_option
def candidates(results: tuple[str, ...], report: Path | None, **options: Any) -> None:
    """List the genes with a high cwCLEAN and no CLEAN in all RESULTS."""
    found = open_lab().candidates(results, **options)
    conclude(found, found.table, report)
