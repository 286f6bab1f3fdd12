"""A shared server with its portal, under TLS, and a browser for each role."""

from dataclasses import dataclass
from pathlib import Path

import pytest

import cleanclust
from cleanclust_server.certificate import write_certificate
from tests import small_lab
from tests.servers import serving
from tests.views.names import FORMULA, SCRIPT

UPLOAD_BYTES = 1_000_000


@dataclass
class Site:
    url: str
    lab: cleanclust.Lab
    store: Path
    tokens: dict[str, str]


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("web")
    write_certificate(["localhost"], str(folder))
    store, certificate = folder / "lab.duckdb", folder / "cleanclust.crt"
    options = ["--web-port", 0, "--tls-certificate", certificate, "--tls-key", folder / "cleanclust.key"]
    limits = {"CLEANCLUST_LIMITS_UPLOAD_BYTES": str(UPLOAD_BYTES)}
    with serving(store, *options, env=limits) as served, cleanclust.connect(store) as lab:
        values = small_lab.expression()
        arm = [SCRIPT if high else FORMULA for high in values.iloc[:20].mean() > 8]
        lab.import_dataset("small", values, species="human", clinical=small_lab.clinical().assign(arm=arm))
        block = [f"g{number}" for number in range(20)]
        lab.import_sets("blocks", small_lab.gene_sets() | {SCRIPT: block}, species="human")
        lab.label(lab.survival("small", by="arm"), "figure 2")
        tokens = {role: lab.create_token(role[:3], role=role) for role in ("reader", "analyst")}
        yield Site(served.portal, lab, store, tokens | {"admin": served.token})


@pytest.fixture
def visit(browser):
    """Opens a portal in a new browser. The test fails if a script does, or a page loads from elsewhere."""
    contexts, trouble = [], []

    def opened(url):
        contexts.append(browser.new_context(base_url=url, ignore_https_errors=True))
        contexts[-1].grant_permissions(["clipboard-read", "clipboard-write"])
        contexts[-1].set_default_timeout(90_000)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: trouble.append(error))
        page.on(
            "dialog", lambda dialog: dialog.accept() if dialog.type == "confirm" else trouble.append(dialog)
        )
        page.on(
            "console",
            lambda said: said.type != "error" or "status of" in said.text or trouble.append(said.text),
        )
        page.on(
            "request", lambda sent: sent.url.startswith((url, "data:", "blob:")) or trouble.append(sent.url)
        )
        page.on("response", lambda reply: reply.status == 500 and trouble.append(reply.url))
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not trouble


@pytest.fixture
def signed_in(site, visit):
    """A page of someone who has a role or a token, and followed a link to `address`."""

    def page_of(who, address="/"):
        page = visit(site.url)
        page.goto(address)
        page.get_by_label("Token").fill(site.tokens.get(who, who))
        page.get_by_role("button", name="Sign in").click()
        page.get_by_role("button", name="Sign out").wait_for()
        return page

    return page_of
