"""The command line. Each module in `commands` adds its commands to `app` when it is imported."""

import importlib
import io
import pkgutil
import sys
from itertools import pairwise

from ..launch import start_early
from ..system import leave, start_quickly
from . import commands
from .app import app, chosen_store

_NEED_NO_SERVER = {"-h", "--help", "--version", "certificate", "demo", "restore", "serve"}


def load_commands() -> None:
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}")


def _guess_the_store() -> None:
    """Its server starts while the commands load. A wrong guess changes nothing."""
    words = [word for argument in sys.argv[1:] for word in argument.split("=", 1)]
    if words and _NEED_NO_SERVER.isdisjoint(words):
        start_early(chosen_store(dict(pairwise(words)).get("--store")))


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    start_quickly()
    _guess_the_store()
    load_commands()
    try:
        app(prog_name="cleanclust")
    except SystemExit as end:
        if isinstance(end.code, int):
            leave(end.code)
        raise
