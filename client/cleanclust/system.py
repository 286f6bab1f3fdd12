"""All that depends on the operating system. `make types` checks it for Linux, macOS and Windows."""

import os
import sys
from pathlib import Path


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
