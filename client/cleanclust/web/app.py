"""Puts the portal together: its pages, the guards around each request, and what a failure shows."""

import logging
import mimetypes
import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

from flask import Flask, Request, Response, g, redirect, render_template, request, session, url_for
from flask_wtf.csrf import CSRFError, CSRFProtect
from jinja2 import StrictUndefined
from werkzeug.exceptions import (
    BadRequest,
    HTTPException,
    InternalServerError,
    RequestEntityTooLarge,
    SecurityError,
)

from .. import errors
from ..v1 import admin_pb2
from . import addresses, tables, wording
from .pages import admin, datasets, enrichment, genes, home, jobs, results, sign_in
from .visitor import Visitor
from .visits import Visits

LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_MOST_TEXT = 8 << 20
_MOST_FROM_A_STRANGER = 16 << 10
_FAILURES: dict[type[errors.Error], tuple[int, str]] = {
    errors.NotFound: (404, "Not found"),
    errors.PermissionDenied: (403, "Not allowed"),
    errors.LimitExceeded: (413, "Past a limit"),
    errors.Error: (500, "Something went wrong"),
}


class _Request(Request):
    def _get_file_stream(
        self,
        total_content_length: int | None,
        content_type: str | None,
        filename: str | None = None,
        content_length: int | None = None,
    ) -> IO[bytes]:
        """An upload goes straight to where it is kept."""
        if not filename:
            return super()._get_file_stream(total_content_length, content_type)
        if not (g.visitor and g.visitor.may("upload")):
            raise BadRequest("Your role cannot upload files.")
        stream = g.visitor.visit.files.receive(filename)
        g.received.append(Path(stream.name).name)
        return stream


def create_app(visits: Visits, names: Sequence[str], port: int, secure: bool) -> Flask:
    """`names` are the hosts that a browser may ask for, besides loopback. `secure` means TLS."""
    mimetypes.add_type("text/javascript", ".js")  # Windows may call it plain text, which no browser runs.
    app = Flask(__name__)
    app.request_class = _Request
    app.logger.handlers = [logging.StreamHandler()]  # Flask's own would write to the standard output here.
    app.config.update(
        VISITS=visits,
        SECRET_KEY=secrets.token_bytes(32),
        TRUSTED_HOSTS=[*LOOPBACK, *names],
        # Browsers share cookies between ports.
        SESSION_COOKIE_NAME=f"{'__Host-' if secure else ''}cleanclust-{port}",
        SESSION_COOKIE_SECURE=secure,
        SESSION_COOKIE_SAMESITE="Lax",
        WTF_CSRF_TIME_LIMIT=None,
        MAX_CONTENT_LENGTH=_MOST_FROM_A_STRANGER,
        MAX_FORM_MEMORY_SIZE=_MOST_TEXT,
        MAX_FORM_PARTS=5_000,
    )
    app.jinja_env.undefined = StrictUndefined
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.globals.update(to=addresses, say=wording, tables=tables, me=lambda: g.get("visitor"))

    @app.before_request
    def identify() -> Any:
        """Runs before the check of a form, which reads the upload. So it sets the upload's limit."""
        g.visitor, g.received = None, []
        if isinstance(request.routing_exception, SecurityError):
            raise request.routing_exception
        if request.endpoint in ("static", "home.shared"):
            return None
        if visit := visits.find(session.get("visit", "")):
            try:
                g.visitor = Visitor(visit, visit.connection.call(admin_pb2.GetStatusRequest()))
            except errors.Unauthenticated:
                visits.end(visit)
        if not g.visitor:
            return None if request.blueprint == "sign_in" else _to_sign_in()
        status = g.visitor.status
        room = min(status.limits["upload_bytes"], status.free_disk_bytes // 2)
        with_files = g.visitor.may("upload") and request.mimetype == "multipart/form-data"
        # The rest is for the form's other fields.
        request.max_content_length = room + (64 << 10) if with_files else _MOST_TEXT
        return None

    CSRFProtect(app)
    app.after_request(_guarded)
    app.register_error_handler(errors.Error, _refused)
    app.register_error_handler(HTTPException, _malformed)
    for module in (sign_in, home, datasets, genes, enrichment, jobs, results, admin):
        app.register_blueprint(module.pages)
    for name in app.jinja_env.list_templates():
        app.jinja_env.get_template(name)
    return app


def _guarded(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", POLICY)
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
    if g.get("visitor"):
        response.headers["Cache-Control"] = "no-store"
    return response


def _to_sign_in() -> Any:
    wanted = request.full_path.removesuffix("?") if request.method == "GET" else "/"
    return redirect(url_for("sign_in.form", next=None if wanted == "/" else wanted), 303)


def _refused(error: errors.Error) -> Any:
    if isinstance(error, errors.Unauthenticated):
        return _to_sign_in()
    if isinstance(error, errors.Unavailable):
        advice = "It has stopped, or is starting again. Nothing that was stored is lost. Try again shortly."
        return _failure(503, "The server does not answer", advice)
    return _failure(*_FAILURES.get(type(error), (400, "That cannot be done")), str(error))


def _malformed(error: HTTPException) -> Any:
    if isinstance(error, SecurityError):
        advice = "The portal does not go by that name. Use one that its certificate has, or localhost."
        return Response(advice, 400, mimetype="text/plain")
    if g.get("visitor"):
        g.visitor.visit.files.drop(g.received)
    message = error.description or ""
    if isinstance(error, CSRFError):
        message = "The form came from another site or an earlier session. Open its page again."
    elif isinstance(error, InternalServerError):
        message = (
            "This page failed, through a fault of ours. The portal's log has the cause. Nothing was lost."
        )
    elif isinstance(error, RequestEntityTooLarge):
        message = (
            f"One form may send {wording.size(request.max_content_length or 0)} of files and "
            f"{wording.size(_MOST_TEXT)} of text. The server's `upload_bytes` and free disk set this."
        )
    return _failure(error.code or 500, "Too large" if error.code == 413 else error.name, message)


def _failure(status: int, title: str, message: str) -> tuple[str, int]:
    return render_template("failure.html", title=title, message=message), status
