"""The command line. Each module in `commands` adds its commands to `app` when it is imported."""

import importlib
import io
import pkgutil
import sys

from ..system import leave, start_quickly
from . import commands
from .app import app


def load_commands() -> None:
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    start_quickly()
    load_commands()
    try:
        app(prog_name="cleanclust")
    except SystemExit as end:
        if isinstance(end.code, int):
            leave(end.code)
        raise
