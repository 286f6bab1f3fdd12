"""A tutorial's blocks of code, and running its commands as a reader would."""

import os
import re
import subprocess
import sys
from pathlib import Path


def read_page(name):
    return (Path(__file__).resolve().parents[2] / "docs" / name).read_text()


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.DOTALL | re.MULTILINE)


def run_commands(page, folder):
    """The finished shell that ran every command but the downloads."""
    script = "".join(block for block in blocks(page, "sh") if "curl" not in block)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", script],
        cwd=folder,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done
