"""The one way that a function is compiled, and the array types that the numerics take."""

import hashlib
import inspect
import sys
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

import numba
import numpy as np
from llvmlite.binding import parse_assembly, parse_bitcode
from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numpy.typing import NDArray

# Where this folder cannot be written, numba uses the user's cache folder.
_CACHES = Path(numba.config.CACHE_DIR or Path(__file__).with_name("__pycache__"))
# We use no extension of numba's, and it would search every installed package for them.
numba.core.entrypoints._already_initialized = True

F = TypeVar("F", bound=Callable[..., Any])

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Texts = NDArray[np.object_]

# For kernels that run in inner loops and allocate nothing: counting references would double their time.
INNER = {"_nrt": False, "forceinline": True}
# As `fastmath`, this lets a sum be vectorised, and still honours infinities.
VECTORISED = {"reassoc", "contract", "nsz"}


def kernel(**options: Any) -> Callable[[F], F]:
    """Compile on first use, cache on disk, and release the GIL so that threads run side by side.

    numba's own `parallel=True` can kill a process that calls it from several threads: use `Work`.
    """

    def compiled(function: F) -> F:
        dispatcher = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(function)
        dispatcher._cache = _Cache(function)
        return dispatcher

    return compiled


def start_runtime() -> None:
    """Compile the little that every kernel needs. LLVM releases the GIL meanwhile."""
    rtsys.initialize(cpu_target.target_context)


class _Stored(CompileResultCacheImpl):  # type: ignore[misc]
    """A compiled kernel as it is stored, with what a call does not need left out of the way."""

    def reduce(self, compiled: Any) -> Any:
        (name, kind, (code, bitcode)), *others, environments = super().reduce(compiled)
        # numba reads all of the bitcode to learn this one name.
        entry = parse_assembly(f'define void @"{compiled.fndesc.llvm_cpython_wrapper_name}"() {{ ret void }}')
        # Each environment imports its part of the compiler, though an empty one is never read.
        in_use = [environment for environment in environments if environment.consts]
        return bitcode, ((name, kind, (code, entry.as_bitcode())), *others, in_use)

    def rebuild(self, context: Any, stored: Any) -> Any:
        bitcode, parts = stored
        compiled = super().rebuild(context, parts)
        # Only a kernel that is compiled later, and calls this one, needs the bitcode.
        compiled.library._get_module_for_linking = cache(partial(parse_bitcode, bitcode))
        return compiled


class _Cache(FunctionCache):  # type: ignore[misc]
    """numba's cache of one kernel, in a folder for the state of its module. It opens at the first call."""

    _impl_class = _Stored

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function, self._folder = function, _CACHES / f"kernels-{_state(function.__module__)}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        """A stored kernel needs only the runtime, and numba would first load its whole compiler.

        numba calls this before it compiles or saves, and from one thread at a time.
        """
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(self._folder)
        super().__init__(self._function)
        numba.config.CACHE_DIR = usual
        start_runtime()
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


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
