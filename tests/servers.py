"""Real servers and the real command line, as processes."""

import os
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

from tests.shared import ROOT


def run_cli(*arguments, env=None, check=True, **keywords):
    """Run `cleanclust` with these arguments, and return the finished process with its output as text."""
    command = [sys.executable, "-m", "cleanclust", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | (env or {}), **keywords)
    assert "Traceback" not in done.stderr, done.stderr
    assert not check or done.returncode == 0, done.stderr
    return done


@dataclass
class Served:
    process: subprocess.Popen
    address: str
    token: str | None
    portal: str | None


@contextmanager
def serving(store, *arguments, env=None, port=0):
    """`cleanclust serve` on loopback. The token is the admin's, which only a store's first start prints."""
    command = [sys.executable, "-m", "cleanclust", "serve", "--store", store, "--port", port, *arguments]
    with open(f"{store}.log", "a") as log:  # noqa: PTH123
        process = subprocess.Popen(
            list(map(str, command)),
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            env=os.environ | (env or {}),
        )
    with process:
        try:
            token = portal = None
            for line in process.stdout:
                if line.startswith("Admin token"):
                    token = line.split()[-1]
                if line.startswith("The portal"):
                    portal = line.split()[-1]
                if line.startswith("Serving at"):
                    break
            else:
                raise AssertionError(f"the server did not start:\n{Path(log.name).read_text()}")
            yield Served(process, line.split()[-1], token, portal)
        finally:
            process.terminate()


def servers_of(store):
    """The live server processes that were started for a store."""
    return [
        process
        for process in psutil.process_iter(["cmdline"])
        if "cleanclust_server" in (process.info["cmdline"] or ())
        and str(store) in process.info["cmdline"][-1]
    ]


def run(*command, env=None, **keywords):
    """The finished process, which must succeed. It finds `cleanclust` on its path."""
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    environment = os.environ | path | (env or {})
    done = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, env=environment, **keywords
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def run_python(code, *arguments, **keywords):
    return run(sys.executable, "-c", code, *arguments, cwd=ROOT, **keywords)
