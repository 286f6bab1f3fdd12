"""Tells one state of the code from another, which the version number does not between releases."""

import hashlib
import os
from importlib.resources import files
from pathlib import Path


def fingerprint(*packages: str) -> str:
    """A short hash of the packages' source."""
    digest = hashlib.sha256()
    for package in packages:
        for folder, inner, names in os.walk(str(files(package))):
            inner[:] = sorted(set(inner) - {"__pycache__"})  # It holds many compiled kernels.
            for name in sorted(name for name in names if name.endswith(".py")):
                digest.update(Path(folder, name).read_bytes())
    return digest.hexdigest()[:12]


# Taken at start-up, so that it stands for the code that runs even if an upgrade comes under a live server.
BUILD = fingerprint("cleanclust_server", "cleanclust_ingest")
