"""Making and importing clusterings."""

from typing import Any

import click

from ...v1 import clustering_pb2 as pb
from ..app import CommaList, app, open_lab
from ..flags import request_options
from ..output import announce, show_frame


class _Top(click.ParamType):  # type: ignore[type-arg]
    name = "N|all"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return value if value == "all" else click.INT.convert(value, param, ctx)


class _Ks(click.ParamType):  # type: ignore[type-arg]
    name = "N|N,N,...|FIRST:LAST[:STEP]"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if ":" not in value:
            return CommaList(int).convert(value, param, ctx)
        numbers = [click.IntRange(1, 100_000).convert(part, param, ctx) for part in value.split(":")]
        if len(numbers) > 3 or numbers[0] > numbers[1]:
            self.fail(f"{value!r} should be FIRST:LAST or FIRST:LAST:STEP, rising", param, ctx)
        return range(numbers[0], numbers[1] + 1, *numbers[2:])


TOP = {"type": _Top(), "remark": "Or all, for every gene that is expressed."}


def with_top(options: dict[str, Any]) -> dict[str, Any]:
    """The client's keywords, in which `top=None` means all genes."""
    others = {name: value for name, value in options.items() if name != "top"}
    top = options["top"]
    return others if top is None else others | {"top": None if top == "all" else top}


@app.command()
@request_options(
    pb.ClusterRequest, "dataset", top=TOP, k={"type": _Ks(), "remark": "Write 10:200:10 for a range."}
)
def cluster(dataset: str, **options: Any) -> None:
    """Cluster the genes of DATASET, and list them."""
    clustering = open_lab().cluster(dataset, **with_top(options))
    announce(clustering)
    genes = clustering.genes
    show_frame(genes.join(clustering.read("clusters")) if "clusters" in clustering.table_names else genes)


@app.command()
@request_options(pb.ImportClusteringRequest, "dataset")
@click.option("--species", help="First import the CDT's values as DATASET, of this species.")
def import_clustering(dataset: str, **options: Any) -> None:
    """Store a clustering of the rows of DATASET that was made elsewhere, and print its id."""
    clustering = open_lab().import_clustering(dataset, **options)
    announce(clustering)
    click.echo(clustering.id)
