"""The environment variables of a Python that runs inside R."""

import os
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager


def take_settings(names: list[str], values: list[str]) -> None:
    """Python read the environment when it started, and would miss a later `Sys.setenv`."""
    for name in [name for name in os.environ if name.startswith("CLEANCLUST_")]:
        del os.environ[name]
    os.environ.update(zip(names, values, strict=True))


@contextmanager
def own_libraries_first() -> Iterator[None]:
    """R lists the system's libraries first, so a server that starts here would load another libpython."""
    listed = os.environ.get("LD_LIBRARY_PATH")
    if listed:
        os.environ["LD_LIBRARY_PATH"] = f"{sysconfig.get_config_var('LIBDIR')}:{listed}"
    try:
        yield
    finally:
        if listed:
            os.environ["LD_LIBRARY_PATH"] = listed
