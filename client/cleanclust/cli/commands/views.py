"""Commands that write a stored result's report, figures and tables."""

from pathlib import Path
from typing import Any

import click

from ..app import FILE, CommaList, app, open_lab
from ..output import remark


@app.command()
@click.argument("result")
@click.argument("path", type=FILE, required=False)
def report(result: str, path: Path | None) -> None:
    """Write a result's interactive report: one HTML file, RESULT.html by default."""
    remark(f"Wrote {open_lab().result(result).report(path)}")


@app.command()
@click.argument("result")
@click.argument("path", type=FILE)
@click.option("--kind", help="Which figure, such as heatmap, dots, km or hazards. A wrong name lists them.")
@click.option("--node", type=int, help="heatmap, dots: only this cluster.")
@click.option("--tracks", type=CommaList(), help="heatmap: the clinical columns to show.")
@click.option("--limit", type=float, help="heatmap: the value that gets full colour.")
@click.option("--measure", help="clean or cwclean.")
@click.option("--top", type=int, help="The number of sets or rows to draw.")
@click.option("--level", help="volcano: of several levels, the one to show.")
@click.option("--genes", type=CommaList(), help="volcano: the genes to label.")
@click.option("--sets", type=CommaList(), help="running_sum: the ids of the sets to draw.")
@click.option("--pair", type=CommaList(int), help="scatter: two of the compared results, from 0.")
@click.option("--bands/--no-bands", default=None, help="km: confidence bands.")
@click.option("--xlabel", help="km: the time axis's label, such as Months.")
def plot(result: str, path: Path, **options: Any) -> None:
    """Draw a result's figure to a PNG, SVG or PDF file."""
    open_lab().result(result).plot(
        path, **{name: value for name, value in options.items() if value is not None}
    )
    remark(f"Wrote {path}")


@app.command()
@click.argument("result")
@click.argument("path", type=FILE)
@click.option("--table", help="Which table. Default: the main one, or in a workbook all the usual ones.")
def export(result: str, path: Path, table: str | None) -> None:
    """Write a result's tables to a TSV, Parquet or xlsx file, or its gene lists to a GMT file."""
    remark(f"Wrote {open_lab().result(result).export(path, table)}")


@app.command()
@click.argument("result")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def treeview(result: str, folder: Path) -> None:
    """Write a clustering, its scores or subtypes as the files that Java TreeView opens."""
    for path in open_lab().result(result).to_treeview(folder):
        remark(f"Wrote {path}")
