"""Runs blocks of work on a Dask cluster."""

import threading
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

from dask.base import tokenize
from distributed import Client
from threadpoolctl import threadpool_limits

from cleanclust.errors import NotApplicable

from ..fingerprint import BUILD

CONNECT_SECONDS = 20
_LOST = "The Dask scheduler went away, so nothing was stored. Start it, then send the request again."


class Cluster:
    """The connection to a scheduler, made again if the scheduler was restarted."""

    def __init__(self, address: str) -> None:
        self._address = address
        self._client: Any = None
        self._lock = threading.Lock()
        # Shared arrays go through the scheduler on purpose: see `DaskPool.share`.
        warnings.filterwarnings("ignore", "Sending large graph")

    def pool(self) -> "DaskPool":
        with self._lock:
            if self._client is None or self._client.status != "running":
                try:
                    self._client = Client(self._address, set_as_default=False, timeout=CONNECT_SECONDS)
                except (OSError, ValueError) as error:
                    raise NotApplicable(
                        "The Dask scheduler does not answer. Start it, or serve without --scheduler."
                    ) from error
            return DaskPool(self._client)


class DaskPool:
    def __init__(self, client: Any) -> None:
        self._client = client
        self._executor = client.get_executor(pure=False)
        self._shared: dict[str, Any] = {}
        self._link = client.scheduler_comm

    @property
    def width(self) -> int:
        with self._connected():
            return max(1, sum(self._client.nthreads(callback_timeout=CONNECT_SECONDS).values()))

    def share(self, value: Any) -> Any:
        """Each worker fetches a value once for the whole job.

        It is a task's result, and not scattered, so that the scheduler can make it again when a worker dies.
        """
        key = tokenize(value)
        if key not in self._shared:
            with self._connected():
                self._shared[key] = self._client.submit(_kept, _Sealed(value), pure=False)
        return self._shared[key]

    def submit(self, function: Callable[..., Any], /, *arguments: Any) -> Future[Any]:
        *shared, block = arguments
        with self._connected():
            return self._executor.submit(_run_block, BUILD, function, *shared, _Sealed(block))

    def check(self) -> None:
        """Dask never ends a future that was made while it reconnected, so any new link ends the job."""
        if self._link is None or self._client.scheduler_comm is not self._link:
            raise NotApplicable(_LOST)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        with suppress(NotApplicable), self._connected():
            self._executor.shutdown(wait=False)
        self._shared.clear()

    @contextmanager
    def _connected(self) -> Iterator[None]:
        self.check()
        try:
            yield
        except Exception as error:
            self.check()
            if isinstance(error, OSError):
                raise NotApplicable(_LOST) from error
            raise


class _Sealed:
    """Keeps Dask from reading a tuple or a list as a task of its own."""

    def __init__(self, value: Any) -> None:
        self.value = value


def _kept(value: _Sealed) -> _Sealed:
    return value


def _run_block(server_build: str, function: Callable[..., Any], *arguments: _Sealed) -> Any:
    if server_build != BUILD:
        raise NotApplicable(
            "A Dask worker runs other cleanclust code than the server. Install the same on both."
        )
    _use_one_blas_thread()
    return function(*(argument.value for argument in arguments))


@cache
def _use_one_blas_thread() -> None:
    import scipy.linalg  # noqa: F401  # SciPy brings a second BLAS, which must be loaded to be limited.

    threadpool_limits(1)
