"""The one way that a function is compiled, and the array types that kernels take."""

import hashlib
import inspect
import sys
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
import numpy as np
from numpy.typing import NDArray

# Where this folder cannot be written, numba uses the user's cache folder.
_CACHES = Path(numba.config.CACHE_DIR or Path(__file__).with_name("__pycache__"))
_CHOOSING_A_CACHE = threading.Lock()

F = TypeVar("F", bound=Callable[..., Any])

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def kernel(**options: Any) -> Callable[[F], F]:
    """Compile on first use, cache on disk, and release the GIL so that threads run side by side.

    numba's own `parallel=True` can kill a process that calls it from several threads: use `Work`.
    """

    def compiled(function: F) -> F:
        with _CHOOSING_A_CACHE:
            numba.config.CACHE_DIR = str(_CACHES / f"kernels-{_state(function.__module__)}")
            return numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function)

    return compiled


@cache
def _state(module: str) -> str:
    """A hash of a module's source and of all that it has imported from the numerics.

    numba misses a change to what a cached kernel takes from another file, so each state has its own cache.
    """
    digest = hashlib.sha256(Path(inspect.getfile(sys.modules[module])).read_bytes())
    for name, value in sorted(vars(sys.modules[module]).items()):
        origin = value.__name__ if inspect.ismodule(value) else getattr(value, "__module__", None) or ""
        if isinstance(value, int | float):
            digest.update(f"{name} = {value}".encode())
        elif origin != module and origin.startswith(__package__):
            digest.update(_state(origin).encode())
    return digest.hexdigest()[:12]
