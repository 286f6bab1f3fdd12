"""Scoring clusterings."""

import re
from pathlib import Path
from typing import Any

import click

from ...errors import InvalidInput
from ..app import FILE, app, job_options, open_lab
from ..id_lists import list_options
from ..output import announce
from ..reporting import conclude
from .clustering import cluster, with_top
from .enrichment import Sizes, read_background, set_options


@app.command()
@click.argument("source")
@set_options
@click.option("--report", type=FILE, help="Write the interactive report to this HTML file.")
@click.option(
    "--table",
    type=click.Choice(["modules", "genes", "nodes", "terms"]),
    help="What to print. Default modules.",
)
@click.option("--permutations", type=int, help="To test genes and modules: 0, or 20 and more. Default 100.")
@click.option("--seed", type=int, help="Of the permutations, and of kmeans and csimm. Default 0.")
@click.option("--cluster-size", type=Sizes(int), help="Leaves in a cluster. Default 10,1000.")
@click.option("--set-size", type=Sizes(int), help="Background genes in a set. Default 10,1000.")
@click.option(
    "--background", callback=read_background, help="More genes: a dataset, a file of ids, or genome."
)
@click.option("--universe", help="annotated (genes in any eligible set) or background.")
@list_options
@job_options
def clean(source: str, report: Path | None, table: str | None, **options: Any) -> None:
    """Score the functional coherence of SOURCE: a clustering's id, or a dataset, which is clustered first."""
    clustering = {name: options.pop(name) for name in _CLUSTER_OPTIONS}
    lab = open_lab()
    if not re.fullmatch(r"(cluster|import_clustering)-[0-9a-f]{12}", source):
        shared = {option.name: options[option.name] for option in cluster.params if option.name in options}
        tree = lab.cluster(source, **shared, **with_top(clustering))
        announce(tree)
        source = tree.id
    elif given := [name for name, value in clustering.items() if value is not None]:
        flag = _CLUSTER_OPTIONS[given[0]].opts[-1]
        raise InvalidInput(f"{flag}: {source} is clustered already. Name a dataset to cluster it anew.")
    scores = lab.clean(source, **options)
    shown = scores.all_terms if table == "terms" else scores.read(table or "modules")
    symbols = scores.genes["symbol"].dropna()
    if "genes" in shown and (symbols != symbols.index).mean() > 0.5:
        symbol_of = symbols.to_dict()
        shown["symbols"] = shown["genes"].map(lambda ids: [symbol_of.get(id, id) for id in ids])
    conclude(scores, shown, report)


_CLUSTER_OPTIONS = {
    str(option.name): option
    for option in cluster.params
    if isinstance(option, click.Option) and option.name not in [own.name for own in clean.params]
}
clean.params += _CLUSTER_OPTIONS.values()
