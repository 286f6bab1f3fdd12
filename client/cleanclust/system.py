"""All that depends on the operating system. `make types` checks it for Linux, macOS and Windows."""

import atexit
import gc
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import LazyLoader
from pathlib import Path
from typing import Any, NoReturn


def flush(path: Path) -> None:
    """Return once a file, or a folder's list of names, is on the disk."""
    if sys.platform == "win32" and path.is_dir():
        return  # Windows cannot open a folder. NTFS journals a rename itself.
    # Windows flushes only what is open for writing.
    descriptor = os.open(path, os.O_RDWR if sys.platform == "win32" else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def growth_uncached(descriptor: int) -> Iterator[None]:
    """Have Linux send what is added to a file to the disk at once, and use its pages for what follows."""
    start, ended = os.fstat(descriptor).st_size, threading.Event()

    def advise() -> None:
        if sys.platform == "linux":
            with suppress(OSError):
                while not ended.wait(0.02):
                    os.posix_fadvise(descriptor, start, 0, os.POSIX_FADV_DONTNEED)

    adviser = threading.Thread(target=advise)
    adviser.start()
    try:
        yield
    finally:
        ended.set()
        adviser.join()


def once_unused(change: Callable[[], object]) -> None:
    """Replace or delete a file. Windows refuses for as long as another process is reading it."""
    if sys.platform == "win32":
        for _ in range(100):
            with suppress(PermissionError):
                change()
                return
            time.sleep(0.02)
    change()


def become(command: list[str]) -> NoReturn:
    """Run a command in place of this process, so that signals reach it directly."""
    if sys.platform == "win32":
        # There `execv` returns at once and does not quote. The console sends Ctrl-C to the child as well.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    else:
        os.execv(command[0], command)


def detached() -> dict[str, Any]:
    """`Popen` keywords for a process that Ctrl-C in this terminal, or closing it, does not reach."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
    return {"start_new_session": True}


def start_quickly() -> None:
    """Called by a process of ours before it loads NumPy and the other libraries."""
    # One BLAS thread for each block of work also makes results the same on any number of cores.
    for library in ("OPENBLAS_NUM", "OMP_NUM", "MKL_NUM", "VECLIB_MAXIMUM"):
        os.environ[f"{library}_THREADS"] = "1"
    # The libraries' many objects never become garbage, so searching them is a waste.
    gc.disable()
    gc.set_threshold(100_000, 20, 20)
    loaded = threading.Timer(3, gc.enable)
    loaded.daemon = True
    loaded.start()
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "1"  # It would search every installed package for them.
    if sys.platform == "linux":  # Arrow's own allocator has huge pages cleared for each thread that uses it.
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    sys.meta_path.insert(0, _WithoutFortranTool())


class _WithoutFortranTool:
    """SciPy imports all of NumPy, and never reads its f2py.

    Only such a module may load lazily: in Python 3.11 a second thread can find it half loaded.
    """

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == "numpy.f2py" else None
        if spec and spec.loader:
            spec.loader = LazyLoader(spec.loader)
        return spec


def leave(status: int) -> NoReturn:
    """End a command, without taking its objects apart one by one."""
    atexit._run_exitfuncs()
    with suppress(AttributeError, OSError):  # A stream that is closed or full is left to Python's own exit.
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)
    sys.exit(status)


def keep_freed_memory() -> None:
    """Have glibc reuse blocks of a few megabytes. It would hand each back and have its pages made anew."""
    import ctypes

    if sys.platform == "linux" and (tune := getattr(ctypes.CDLL(None), "mallopt", None)):
        trim_threshold, mmap_threshold = -1, -3
        # The largest values that it would reach by itself.
        tune(mmap_threshold, 32 << 20)
        tune(trim_threshold, 64 << 20)


def prefer_huge_pages(address: int, size: int) -> None:
    """They fill several times faster. NumPy asks for them for a new array, but not for one that grew."""
    import ctypes

    if sys.platform == "linux" and size >= 4 << 20:
        # The first page too: a mapping that was advised in part is copied when it grows.
        before, huge = address % os.sysconf("SC_PAGESIZE"), 14
        ctypes.CDLL(None).madvise(ctypes.c_void_p(address - before), ctypes.c_size_t(size + before), huge)


def around_fork(before: Callable[[], None], parent: Callable[[], None], child: Callable[[], None]) -> None:
    if sys.platform != "win32":
        os.register_at_fork(before=before, after_in_parent=parent, after_in_child=child)


def may_have_thread(prefixes: tuple[str, ...]) -> bool:
    """Those of native libraries count. Only Linux lists them, and only there do workers fork by default."""
    threads, others = Path("/proc/self/task"), 0
    for thread in threads.glob("*"):
        with suppress(OSError):  # It has just ended.
            others += not (thread / "comm").read_text(errors="replace").startswith(prefixes)
    # The listing can miss a thread while others start or end. The folder's links count them all at once.
    return threads.exists() and others != threads.stat().st_nlink - 2


def machine_name() -> str:
    """Tells this machine from others that share its disks. A Mac's host name changes with the network."""
    if sys.platform == "darwin":
        import ctypes

        identity, no_wait = ctypes.create_string_buffer(16), (ctypes.c_long * 2)()
        if ctypes.CDLL(None).gethostuuid(identity, no_wait) == 0:
            return identity.raw.hex()
    return socket.gethostname()


def give_way() -> None:
    """Lower the calling thread's priority. Only Linux does that for one thread, and not the process."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.nice(10)


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def memory_limits(root: Path = Path("/")) -> Iterator[int]:
    """The limits of this process's control group and those above it, as a container or SLURM sets them."""
    groups = root / "proc/self/cgroup"
    for line in groups.read_text().splitlines() if groups.exists() else ():
        _, controllers, group = line.split(":", 2)
        # Version 2 names no controllers.
        mount, name = ("memory", "memory.limit_in_bytes") if controllers else ("", "memory.max")
        if mount in controllers.split(","):
            inner = Path(group.lstrip("/"))
            for folder in (inner, *inner.parents):
                with suppress(OSError, ValueError):  # No file, or "max": no limit here.
                    yield int((root / "sys/fs/cgroup" / mount / folder / name).read_text())
