"""The portal, for one person."""

import threading
from pathlib import Path

import click

from ...errors import NotApplicable, Unavailable
from ..app import app, open_connection
from ..output import remark

_USUAL_PORT = 8642


@app.command()
@click.option("--port", type=click.IntRange(0, 65535), help=f"Default {_USUAL_PORT}, or else a free one.")
@click.option("--browser/--no-browser", default=True, help="Whether to open the link. Default: it is opened.")
def web(port: int | None, browser: bool) -> None:
    """Open the portal in your browser, on this machine only. It prints a link that signs you in once."""
    import webbrowser
    from tempfile import mkdtemp

    try:
        from ...web.app import create_app
        from ...web.serving import listen, web_server
        from ...web.visits import Visits
    except ModuleNotFoundError as error:
        raise NotApplicable(
            f"The portal needs {error.name}. Install the light client with its extra: cleanclust-client[web]."
        ) from error

    target = open_connection().name
    public = target if "://" in target else str(Path(target).expanduser().resolve())
    try:
        listener = listen("127.0.0.1", _USUAL_PORT if port is None else port)
    except Unavailable:
        if port is not None:
            raise
        listener = listen("127.0.0.1", 0)
    port = listener.getsockname()[1]
    with listener, Visits(target, public, Path(mkdtemp(prefix="cleanclust-portal-"))) as visits:
        portal = web_server(create_app(visits, [], port, secure=False))
        link = f"http://127.0.0.1:{port}/enter?key={visits.invite()}"
        click.echo(link)
        remark("That link opens the portal, and works once. Press Ctrl-C here to stop.")
        if browser:
            # A browser in the terminal would hold this up until it ends.
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        portal.run([listener])
