"""Signing in and out."""

import re
from collections.abc import Callable
from typing import Any

from flask import Blueprint, current_app, g, redirect, render_template, request, session, url_for

from ...errors import Unauthenticated
from ..visits import Visit, Visits

pages = Blueprint("sign_in", __name__)


@pages.route("/sign-in", methods=["GET", "POST"])
def form() -> Any:
    if request.method == "POST":
        return _enter(lambda visits: visits.sign_in(request.form.get("token", "")))
    return redirect(_next_page()) if g.visitor else render_template("sign_in.html", error="")


@pages.get("/enter")
def link() -> Any:
    if g.visitor:
        return redirect("/")
    return _enter(lambda visits: visits.accept(request.args.get("key", "")))


@pages.post("/sign-out")
def leave() -> Any:
    if g.visitor:
        current_app.config["VISITS"].end(g.visitor.visit)
    session.clear()
    return redirect(url_for(".form"), 303)


def _enter(begin: Callable[[Visits], Visit]) -> Any:
    try:
        visit = begin(current_app.config["VISITS"])
    except Unauthenticated as error:
        return render_template("sign_in.html", error=str(error)), 401
    session.clear()
    session["visit"] = visit.id
    return redirect(_next_page(), 303)


def _next_page() -> str:
    """Only one of ours. A browser takes `//host` and `/\\host` for another site."""
    wanted = request.args.get("next", "")
    return wanted if re.fullmatch(r"/(?![/\\])[^\x00-\x1f]*", wanted) else "/"
