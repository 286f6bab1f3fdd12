"""The R package, installed and run against a real server. Its own tests are in client/r/tests."""

import os
import re
import shutil
import sys
import sysconfig
from pathlib import Path

import pytest

import cleanclust
from tests.manual.pages import PAGES, after_the_demo, examples
from tests.r_packages import need_r
from tests.servers import run, serving
from tests.shared import ROOT

PACKAGE = ROOT / "client/r"


@pytest.fixture(scope="module")
def run_r(tmp_path_factory):
    """Runs R code with the package installed, where `make demo` would have run."""
    need_r("reticulate", "testthat", "survival")
    if not any(Path(sysconfig.get_config_var("LIBDIR") or "").glob("libpython3*.[sd][oy]*")):
        pytest.skip("This Python has no shared library for reticulate to load")
    library, folder = tmp_path_factory.mktemp("library"), tmp_path_factory.mktemp("r")
    run("R", "CMD", "INSTALL", "--no-docs", "--no-byte-compile", "--no-test-load", "-l", library, PACKAGE)
    libraries = os.pathsep.join(filter(None, [str(library), os.environ.get("R_LIBS")]))

    def run_r(code):
        (folder / "script.R").write_text(code)
        env = {"R_LIBS": libraries, "RETICULATE_PYTHON": sys.executable, "DEMO_STORE": str(store)}
        return run("Rscript", "script.R", cwd=folder, env=env).stdout

    with after_the_demo(folder) as store:
        yield run_r


def test_the_package_passes_its_tests(run_r, tmp_path):
    tests = shutil.copytree(PACKAGE / "tests/testthat", tmp_path / "testthat").as_posix()
    options = 'reporter = "check", package = "cleanclust", load_package = "installed"'
    report = run_r(f'testthat::test_dir("{tests}", {options})')
    assert re.search(r"FAIL 0 \| WARN 0 \| SKIP \d \| PASS \d\d", report), report


@pytest.mark.heavy
def test_the_examples_of_the_docs_run(run_r):
    scripts = ["".join(examples(page, "r")) for page in PAGES]
    printed = run_r("options(warn = 2)\n" + "rm(list = ls())\n".join(filter(None, scripts)))
    assert "module_q" in printed
    assert "to_quote" in printed


@pytest.mark.slow
def test_r_starts_a_server_of_its_own(run_r):
    code = 'Sys.setenv(CLEANCLUST_STORE = "own.duckdb"); lab <- cleanclust::connect(); print(lab); close(lab)'
    assert "own.duckdb" in run_r(f"invisible(reticulate::py_config()); {code}")


@pytest.mark.slow
def test_r_reaches_a_shared_server_with_its_role(run_r, new_store):
    with serving(new_store) as served:
        printed = run_r(f"""
            library(cleanclust)
            admin <- connect("{served.address}", token = "{served.token}")
            reader <- connect("{served.address}", token = cc_create_token(admin, "reading", role = "reader"))
            cat(cc_status(reader)$role, tryCatch(cc_tokens(reader), error = function(error) class(error)[1]))
        """)
    assert printed.endswith("reader cleanclust_permission_denied")


def test_the_functions_and_their_help_match_the_client():
    run(sys.executable, ROOT / "scripts/write_r_package.py", "--check")
    assert f"Version: {cleanclust.__version__}\n" in (PACKAGE / "DESCRIPTION").read_text()
