"""The server's settings: defaults, then one TOML file, then the environment, then the command line."""

import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import psutil
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveInt,
    field_validator,
)

from cleanclust.errors import InvalidInput, LimitExceeded
from cleanclust.store_files import DEFAULT_STORE
from cleanclust.system import memory_limits, usable_cores
from cleanclust_ingest.sources.settings import SourceSettings

from .parameters import validated

PREFIX = "CLEANCLUST_"


def _usable_memory() -> int:
    return min([psutil.virtual_memory().total, *memory_limits()])


class Limits(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    upload_bytes: PositiveInt = 32 << 30
    unpacked_bytes: PositiveInt = 64 << 30
    rows: PositiveInt = 1_000_000
    samples: PositiveInt = 50_000
    memory_bytes: PositiveInt = Field(default_factory=lambda: int(_usable_memory() * 0.7))
    permutations: PositiveInt = 100_000
    queue_length: PositiveInt = 1_000

    def check(self, limit: str, value: int, remedy: str = "Ask for less.") -> None:
        """Refuse a `value` past the limit of that name."""
        if value > (most := getattr(self, limit)):
            raise LimitExceeded(
                f"{value:,} is past the server's limit `{limit}` of {most:,}. {remedy} "
                f"An operator can raise it with the setting limits.{limit}.",
                "over_limit",
            )


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    store: Path = Field(Path(DEFAULT_STORE), validate_default=True)
    host: str = "127.0.0.1"
    port: int = Field(50051, ge=0, le=65535)
    web_port: int | None = Field(None, ge=0, le=65535)
    tls_certificate: Path | None = None
    tls_key: Path | None = None
    workers: PositiveInt = Field(default_factory=usable_cores)
    scheduler: str | None = None
    cache_bytes: NonNegativeInt = Field(default_factory=lambda: _usable_memory() // 16)
    drain_seconds: NonNegativeFloat = 25
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    limits: Limits = Field(default_factory=Limits)
    sources: SourceSettings = Field(default_factory=SourceSettings)

    @field_validator("store", mode="before")
    @classmethod
    def _one_path_for_each_file(cls, store: object) -> Path:
        if "://" in str(store):
            raise ValueError("should be a file here, not a server's address")
        path = Path(str(store)).expanduser().resolve()
        if "?" in str(path):
            raise InvalidInput(
                "store: DuckDB cannot keep a file whose path has a question mark. Choose another."
            )
        return path


def load_settings(overrides: Mapping[str, Any], file: str | None = None) -> Settings:
    """`CLEANCLUST_CONFIG` names the file; `CLEANCLUST_LIMITS_ROWS` sets `rows` under `[limits]`."""
    values: dict[str, Any] = {}
    if file := file or os.environ.get(f"{PREFIX}CONFIG"):
        try:
            values = tomllib.loads(Path(file).read_text(encoding="utf-8-sig"))
        except (OSError, ValueError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise InvalidInput(f"The settings file {Path(file).name} cannot be read: {cause}") from error
    for variable, value in os.environ.items():
        if variable.startswith(PREFIX) and value:
            name = variable.removeprefix(PREFIX).lower()
            section, _, key = name.partition("_")
            if section in ("limits", "sources") and key:
                values.setdefault(section, {})[key] = value
            elif name in Settings.model_fields:
                values[name] = value
    return validated(Settings, values | {key: value for key, value in overrides.items() if value is not None})
