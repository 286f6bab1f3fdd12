"""The root command, and the options and connections that commands share."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from ..errors import Error, NotFound
from ..store_files import DEFAULT_STORE
from ..version import __version__

if TYPE_CHECKING:
    from ..connection import Connection
    from ..lab import Lab

F = TypeVar("F", bound=Callable[..., Any])

FILE = click.Path(dir_okay=False, path_type=Path)


def _remember(context: click.Context, option: click.Parameter, value: str | None) -> None:
    if value is not None:
        context.meta[str(option.name)] = value


def _shared_options() -> list[click.Option]:
    """Taken before or after a command's name."""
    shared: dict[str, Any] = {"expose_value": False, "callback": _remember}
    store = "A store file or a server's address. Default: $CLEANCLUST_STORE, or cleanclust.duckdb."
    formats = click.Choice(["table", "tsv", "json"])
    return [
        click.Option(["--store"], metavar="FILE|ADDRESS", help=store, **shared),
        click.Option(["--format"], type=formats, help="Default: table on a terminal, else tsv.", **shared),
    ]


class _Command(click.Command):
    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.params += _shared_options()


class _Group(_Command, click.Group):
    command_class = _Command
    group_class = type

    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except Error as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            raise click.ClickException(f"{error.filename or 'A file'}: {error.strerror}") from error


class CommaList(click.ParamType):  # type: ignore[type-arg]
    """`go,kegg` as a list, or `10,1000` as numbers with `CommaList(int)`."""

    name = "a,b,..."

    def __init__(self, item: Callable[[str], Any] = str) -> None:
        self._item = item

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> list[Any]:
        if isinstance(value, list):
            return value
        try:
            return [self._item(item.strip()) for item in value.split(",") if item.strip()]
        except ValueError:
            self.fail(f"{value!r} should be numbers with commas between them", param, ctx)


class Sizes(CommaList):
    name = "LEAST[,MOST]"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> list[Any]:
        sizes = super().convert(value, param, ctx)
        return [*sizes, None] if len(sizes) == 1 else sizes


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__)
def app() -> None:
    """Cluster gene expression data, score the clusters' functional coherence, and test patient groups.

    Try `cleanclust demo`. For a server, set CLEANCLUST_TOKEN as well as the address.
    """


@app.group()
def ingest() -> None:
    """Load annotation from files or from its public sources."""


pin_option = click.option("--pin", type=CommaList(), help="Releases to use in place of the newest: genes@1.")


def job_options(command: F) -> F:
    """Adds `--no-reuse` and `--pin`, which reach the command as the client's keywords `reuse` and `pin`."""
    again = "Whether a stored result of the same request is returned. Default: it is."
    return pin_option(click.option("--reuse/--no-reuse", default=None, help=again)(command))


def shared_option(name: str) -> str | None:
    return click.get_current_context().meta.get(name)


def open_lab(may_be_new: bool = True) -> "Lab":
    """The lab that `--store` names. It closes when the command ends."""
    from .. import connect

    return click.get_current_context().with_resource(connect(_target(may_be_new)))


def is_dataset(lab: "Lab", name: str) -> bool:
    """Whether a name that may be a dataset's or a result's is to be taken as a dataset's."""
    try:
        lab.dataset(name)
    except NotFound as no_dataset:
        try:
            lab.result(name)
        except NotFound as no_result:
            raise NotFound(f"{no_dataset} {no_result}") from None
        return False
    return True


def open_connection() -> "Connection":
    """As `open_lab`, for commands that must not wait for pandas to load."""
    from ..connection import Connection

    return click.get_current_context().with_resource(Connection(_target()))


def chosen_store(option: str | None) -> str:
    return option or os.environ.get("CLEANCLUST_STORE") or DEFAULT_STORE


def _target(may_be_new: bool = True) -> str:
    target = chosen_store(shared_option("store"))
    if "://" not in target and not Path(target).expanduser().exists():
        if not may_be_new:
            raise NotFound(f"There is no store {target}. Name one with --store.")
        click.echo(f"Starting a new store, {target}", err=True)
    return target
