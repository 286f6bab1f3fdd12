"""Annotation, tokens and backups."""

import hashlib
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import chain
from typing import Any

from flask import Blueprint, Response, redirect, render_template, request, url_for

from ... import listings
from ...errors import Error
from ...options import offered
from ...v1 import admin_pb2 as pb
from .. import catalog
from ..forms.analyses import allowed
from ..forms.form import USERS_ERRORS
from ..visitor import me

pages = Blueprint("admin", __name__, url_prefix="/admin")


@pages.before_request
def _only_admins() -> None:
    me().require("list_tokens")


@pages.get("")
def admin(error: str = "") -> str:
    return render_template(
        "admin.html",
        tokens=listings.tokens(me().visit.connection).rows,
        role=offered(pb.CreateTokenRequest.DESCRIPTOR)["role"],
        loaders=[one for one in allowed() if one.kind.startswith("ingest_")],
        annotation=catalog.releases("genes", "sets", "orthologs").releases,
        error=error,
    )


@pages.post("/tokens")
def tokens() -> Any:
    lab, name, action = me().lab, request.form.get("name", ""), request.form.get("action")
    try:
        if action == "revoke":
            lab.revoke_token(name)
            return redirect(url_for(".admin"), 303)
        if action == "renew":
            secret = lab.renew_token(name)
        else:
            secret = me().call(pb.CreateTokenRequest, name=name, role=request.form.get("role")).token
    except USERS_ERRORS as error:
        return admin(error=str(error).replace("name: ", "The name ", 1)), 422
    # Renewing one's own token ends the session, so this page asks the server for nothing more.
    return render_template("secret.html", name=name, secret=secret)


@pages.post("/backup")
def backup() -> Response:
    replies = me().visit.connection.stream(pb.BackupRequest())
    first = next(replies)  # A refusal comes here, while a page can still tell of it.

    def pieces() -> Iterator[bytes]:
        digest, checksum = hashlib.sha256(), ""
        for reply in chain([first], replies):
            digest.update(reply.data)
            checksum = reply.checksum
            yield reply.data
        if digest.hexdigest() != checksum:
            raise Error("The backup arrived damaged.")  # The download breaks off, and the browser says so.

    name = f"cleanclust-{datetime.now(UTC):%Y-%m-%d-%H%M}.duckdb"
    headers = {"Content-Disposition": f"attachment; filename={name}"}
    return Response(pieces(), mimetype="application/octet-stream", headers=headers)
