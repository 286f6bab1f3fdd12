import os
import shutil

import pytest
from hypothesis import settings

import cleanclust
from tests.shared import shared

# Points every server that a test starts away from the public data sources.
pytest_plugins = ["tests.mock_sources"]

for name in [name for name in os.environ if name.startswith("CLEANCLUST_")]:
    if not name.startswith("CLEANCLUST_SOURCES_"):
        del os.environ[name]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def plain_store(tmp_path_factory):
    return tmp_path_factory.mktemp("plain") / "lab.duckdb"


@pytest.fixture(scope="session")
def lab(plain_store):
    """A store without a gene table, which all tests share: give what you store a name of its own."""
    with cleanclust.connect(plain_store) as lab:
        yield lab


@pytest.fixture(scope="session")
def human_store(tmp_path_factory):
    return tmp_path_factory.mktemp("human") / "lab.duckdb"


@pytest.fixture(scope="session")
def human_lab(human_store):
    """A shared store with the whole human gene table and GO. Tests add only datasets and sets."""
    genes, ontology, annotations = (
        shared(f"annotation/{n}.gz") for n in ("gene_info", "go-basic.obo", "gene2go")
    )
    with cleanclust.connect(human_store) as lab:
        lab.ingest_genes(genes)
        lab.ingest_go(ontology=ontology, annotations=annotations, species="human")
        yield lab


@pytest.fixture
def new_store(tmp_path):
    return tmp_path / "lab.duckdb"


@pytest.fixture
def new_lab(new_store):
    """An empty store of the test's own. Starting its server costs a second."""
    with cleanclust.connect(new_store) as lab:
        yield lab


@pytest.fixture(scope="module")
def browser():
    """Playwright's event loop runs for as long as this lives, so it ends with each module."""
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the path")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
