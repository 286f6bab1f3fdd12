"""What releases and results have in common: single values, notes and named tables."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from cleanclust.notes import Note

from .tokens import account_name


@dataclass(frozen=True, kw_only=True)
class Record:
    """A stored release or result. Its notes lack their items, which are in its table `noted`."""

    parameters: dict[str, Any]
    summary: dict[str, Any]
    notes: list[Note]
    created: str
    created_by: str


def to_json(value: object) -> str:
    """Strict JSON: NumPy values become plain ones, and a number that is not finite becomes null."""
    return json.dumps(_plain(value), allow_nan=False)


def notes_to_json(notes: Sequence[Note]) -> str:
    return json.dumps([[note.code, note.message] for note in notes])


def record_fields(parameters: str, summary: str, notes: str, created: str, created_by: str) -> dict[str, Any]:
    """The fields of a `Record`, from the columns of the same names."""
    return {
        "parameters": json.loads(parameters),
        "summary": json.loads(summary),
        "notes": [Note(*note) for note in json.loads(notes)],
        "created": created,
        "created_by": account_name(created_by),
    }


def noted_table(notes: Sequence[Note]) -> pd.DataFrame:
    items = [(note.code, item) for note in notes for item in note.items]
    return pd.DataFrame(items, columns=["code", "item"], dtype="str")


def _plain(value: object) -> object:
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
