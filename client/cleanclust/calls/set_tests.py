"""The arguments that `clean` and `enrich` share, as the fields of their requests."""

import math
from typing import Any, Unpack

import numpy as np

from ..connection import Connection
from ..errors import InvalidInput
from ..results import Result
from ..results.dataset import Dataset
from .base import reference
from .gene_lists import Genes, ListOptions, is_file, listed

Background = str | Dataset | Result | Genes
SizeRange = tuple[int | None, int | None]


def background_fields(
    background: Background | None, connection: Connection, **options: Unpack[ListOptions]
) -> tuple[str | None, list[str]]:
    """A background's name and its list of ids, of which at most one is given."""
    if background is None or (isinstance(background, str | Dataset | Result) and not is_file(background)):
        return reference(background), []
    if isinstance(background, int):
        raise InvalidInput("background: should be the genes themselves, not their number.")
    if not (ids := listed(connection, "background", background, **options).ids):
        raise InvalidInput("background: the list is empty. Give the genes that could have been chosen.")
    return None, ids


def size_fields(name: str, sizes: SizeRange | None) -> list[Any] | None:
    if sizes is None:
        return None
    if not isinstance(sizes, tuple | list | np.ndarray) or len(sizes) != 2:
        raise InvalidInput(f"{name}: should be (least, most), with None for no limit; got {sizes!r}.")
    least = 1 if sizes[0] is None else sizes[0]
    return [least] if sizes[1] in (None, math.inf) else [least, sizes[1]]
