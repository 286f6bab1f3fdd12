"""Running a server and looking after its store."""

import json
from pathlib import Path
from typing import Any, NoReturn

import click

from ...system import become
from ...v1 import admin_pb2 as pb
from ..app import FILE, app, open_connection, open_lab, shared_option
from ..flags import request_options
from ..output import remark, show_rows


def _become_server(action: str, **values: Any) -> NoReturn:
    """These need the server's code, so this process turns into it."""
    from ...launch import server_command

    become(server_command(action, json.dumps({"store": shared_option("store"), **values}, default=str)))


@app.command()
@click.option("--host", help="The address to listen on. Default 127.0.0.1; any other needs TLS.")
@click.option("--port", type=int, help="Default 50051; 0 takes a free one.")
@click.option("--web-port", type=int, help="Serve the portal too, on this port and under the same TLS.")
@click.option("--tls-certificate", type=FILE, help="The certificate, as PEM.")
@click.option("--tls-key", type=FILE, help="Its private key, as PEM.")
@click.option("--workers", type=int, help="Threads for each job. Default: one for each core.")
@click.option("--scheduler", metavar="ADDRESS", help="A Dask scheduler to send the heavy work to.")
@click.option("--config", type=FILE, help="A TOML file of settings. Default: $CLEANCLUST_CONFIG.")
def serve(**settings: Any) -> None:
    """Serve a store to others. The first start prints the admin token."""
    _become_server("serve", **settings)


@app.command()
@click.argument("names", nargs=-1, required=True)
@click.option("--out", type=click.Path(file_okay=False), default=".", help="The folder for the two files.")
def certificate(names: tuple[str, ...], out: str) -> None:
    """Make a self-signed TLS certificate for the host NAMES or addresses that clients will use."""
    _become_server("certificate", names=names, folder=out)


@app.command()
@click.argument("backup", type=FILE)
def restore(backup: Path) -> None:
    """Check a BACKUP and make it the store that --store names, which must not exist yet."""
    _become_server("restore", backup=backup)


@app.command()
@click.argument("file", type=FILE)
def backup(file: Path) -> None:
    """Copy the store, while it serves, to a new FILE on this machine."""
    remark(f"Wrote {open_lab(may_be_new=False).backup(file)}")


@app.command()
def check() -> None:
    """Read everything stored and compare it with its checksums."""
    if problems := open_lab(may_be_new=False).check():
        raise click.ClickException(
            "\n".join(["The store is damaged. Restore a backup, or delete:", *problems])
        )
    remark("The store is sound.")


@app.command()
def compact() -> None:
    """Give the space of deleted things back to the disk."""
    remark(f"Freed {open_lab(may_be_new=False).compact() / 1e6:,.1f} MB.")


@app.command()
def status() -> None:
    """Show the server's version, load and limits."""
    from ... import listings

    show_rows(
        listings.Rows(["name", "value"], [list(item) for item in listings.status(open_connection()).items()])
    )


@app.group()
def token() -> None:
    """Make, list, renew and revoke access tokens."""


@token.command("create")
@request_options(pb.CreateTokenRequest, "name")
def create_token(**options: Any) -> None:
    """Print a new token for NAME. It cannot be shown again."""
    click.echo(open_lab().create_token(**options))


@token.command("list")
def list_tokens() -> None:
    """List the tokens, without their secrets."""
    from ... import listings

    show_rows(listings.tokens(open_connection()))


@token.command("renew")
@click.argument("name")
def renew_token(name: str) -> None:
    """Print a new token for NAME, who keeps their work. The old one stops working."""
    click.echo(open_lab().renew_token(name))


@token.command("revoke")
@click.argument("name")
def revoke_token(name: str) -> None:
    """End the token of NAME at once, and cancel its jobs."""
    open_lab().revoke_token(name)
    remark(f"Revoked the token of {name}.")
