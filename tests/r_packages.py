"""Tests that run R skip where it, or a package that they use, is missing."""

import shutil

import pytest

from tests.servers import run


def need_r(*packages):
    if not shutil.which("Rscript"):
        pytest.skip("R is not installed")
    installed = run("Rscript", "-e", "cat(.packages(all.available = TRUE))").stdout.split()
    if missing := [name for name in packages if name not in installed]:
        pytest.skip(f"R lacks the packages {', '.join(missing)}")
