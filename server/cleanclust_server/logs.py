"""Structured logs: one JSON object a line on standard error, free of tokens, paths and data."""

import errno
import json
import logging
import re
import secrets
import traceback
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from cleanclust.errors import Error, LimitExceeded

_PRIVATE = r"""cc_[\w-]{43}|(?<=['"])/[^'"\n]*|(?:(?<![\w:/.@)])/|\b[A-Za-z]:\\|\\\\)[^\s'"]+"""
_logger = logging.getLogger("cleanclust")


class _JsonLines(logging.Formatter):
    def __init__(self, folder: Path | None) -> None:
        super().__init__()
        # The store's folder is matched as it is, since spaces or quotes in it would end the general pattern.
        known = rf"{re.escape(str(folder))}[/\\][^\s\"]*|" if folder and folder.name else ""
        self._private = re.compile(known + _PRIVATE)

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            # A library's arguments, like an error's text, may quote a patient's values.
            "event": record.msg if record.name == _logger.name else f"message from {record.name}",
            **getattr(record, "fields", {}),
        }
        if record.name != _logger.name:
            line["source"] = f"{record.module}.{record.funcName}:{record.lineno}"
        if record.exc_info and (error := record.exc_info[1]):
            cause = f": {error.strerror}" if isinstance(error, OSError) else ""
            line["error"] = f"{type(error).__name__}{cause}"
            frames = traceback.walk_tb(error.__traceback__)
            line["trace"] = [f"{f.f_globals.get('__name__')}.{f.f_code.co_name}:{n}" for f, n in frames]
        return json.dumps(
            {k: self._private.sub("...", v) if isinstance(v, str) else v for k, v in line.items()}
        )


def start_logging(level: str, folder: Path | None = None) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonLines(folder))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    _logger.setLevel(level.upper())


def log(event: str, level: int = logging.INFO, **fields: Any) -> None:
    _logger.log(level, event, extra={"fields": fields})


def public_error(error: BaseException) -> Error:
    """What the caller is told. A fault of ours may quote paths or data, so the log gets only its place."""
    if isinstance(error, Error):
        return error
    if isinstance(error, MemoryError):
        return LimitExceeded(
            "The server ran out of memory. Ask for fewer genes, or try when it is less busy."
        )
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return LimitExceeded(
            "The server's disk is full, so nothing was stored. Free some space and try again.", "disk_full"
        )
    reference = secrets.token_hex(4)
    _logger.error("internal error", exc_info=error, extra={"fields": {"reference": reference}})
    return Error(f"The server failed with {type(error).__name__}. Its log has the details under {reference}.")
