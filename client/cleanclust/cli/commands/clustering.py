"""Making and importing clusterings."""

from typing import Any

import click

from ..app import FILE, CommaList, F, app, job_options, open_lab
from ..id_lists import list_options, read_genes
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


def gene_options(command: F) -> F:
    """Adds the options that choose genes. Pass the command's options through `with_top`."""
    for option in (
        list_options,
        click.option("--genes", callback=read_genes, help="Consider only these: ids with commas, or a file."),
        click.option("--unmapped", help="Rows with no gene rank last (the default), or keep their place."),
        click.option("--filter", help="What ranks the genes for --top: sd (the default) or copa."),
        click.option("--top", type=_Top(), help="How many genes the filter keeps. Default 10000."),
    ):
        command = option(command)
    return command


def with_top(options: dict[str, Any]) -> dict[str, Any]:
    """The client's keywords, in which `top=None` means all genes."""
    others = {name: value for name, value in options.items() if name != "top"}
    top = options["top"]
    return others if top is None else others | {"top": None if top == "all" else top}


@app.command()
@click.argument("dataset")
@click.option(
    "--metric", help="pearson, spearman, euclidean or manhattan. Default pearson; euclidean for ward."
)
@click.option("--method", help="average (the default), complete, single, ward, kmeans or csimm.")
@click.option("--scale/--no-scale", default=None, help="Divide each gene by its deviation. Default: scale.")
@click.option("--center/--no-center", default=None, help="Subtract each gene's median. Default: center.")
@gene_options
@click.option("-k", "--k", type=_Ks(), help="kmeans: 20 for a partition, or 10:200:10 for a consensus tree.")
@click.option("--starts", type=int, help="kmeans: starts for each k. Default 10 for one k, otherwise 1.")
@click.option("--contexts", help="csimm: single (the default), estimated, or a clinical column.")
@click.option("--chains", type=int, help="csimm: independent chains. Default 8.")
@click.option("--sweeps", type=int, help="csimm: sweeps of each chain, with the burn-in. Default 200.")
@click.option("--burn-in", type=int, help="csimm: the first sweeps, which give no draw. Default: half.")
@click.option("--seed", type=int, help="kmeans and csimm. Default 0.")
@job_options
def cluster(dataset: str, **options: Any) -> None:
    """Cluster the genes of DATASET, and list them."""
    clustering = open_lab().cluster(dataset, **with_top(options))
    announce(clustering)
    genes = clustering.genes
    show_frame(genes.join(clustering.read("clusters")) if "clusters" in clustering.table_names else genes)


@app.command()
@click.argument("dataset")
@click.option("--linkage", type=FILE, help="A tree in SciPy's layout: child, child, height, size.")
@click.option(
    "--ids", type=FILE, help="The id of each of its leaves, one a line. Default: all rows, in order."
)
@click.option("--labels", type=FILE, help="A flat partition: id, group.")
@click.option("--cdt", type=FILE, help="TreeView's clustered table.")
@click.option("--gtr", type=FILE, help="Its gene tree. Default: the GTR beside it.")
@click.option("--atr", type=FILE, help="Its sample tree.")
@click.option("--species", help="First import the CDT's values as DATASET, of this species.")
@job_options
def import_clustering(dataset: str, **options: Any) -> None:
    """Store a clustering of the rows of DATASET that was made elsewhere, and print its id."""
    clustering = open_lab().import_clustering(dataset, **options)
    announce(clustering)
    click.echo(clustering.id)
