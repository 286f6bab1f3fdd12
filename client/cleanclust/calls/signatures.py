"""Sets to score however a caller gives them, as the fields of a request."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..connection import Connection
from ..errors import InvalidInput, examples
from .gene_lists import Genes, listed
from .lookups import Collections

Signature = Genes | Mapping[Any, Any]
Sets = Collections | Mapping[Any, Signature]
SETS_REMARK = (
    'Or a dict of your own: {"mine": genes}, or with signs {"mine": {"up": genes, "down": genes}} or '
    '{"mine": {"MKI67": 1, "ESR1": -1}}.'
)
_SIGNS = {"up": 1, "down": -1}


def set_fields(
    connection: Connection, sets: Sets | None, up: Genes | None = None, down: Genes | None = None
) -> dict[str, Any]:
    """The fields `sets`, `signatures`, `up` and `down`."""
    fields: dict[str, Any] = {"sets": sets}
    for name, genes in (("up", up), ("down", down)):
        fields[name] = None if genes is None else listed(connection, name, genes).ids
        if fields[name] == []:
            raise InvalidInput(f"{name}: the list is empty.")
    if isinstance(sets, pd.Series) and sets.map(pd.api.types.is_list_like).any():
        sets = sets.to_dict()
    if isinstance(sets, Mapping):
        fields |= {"sets": None, "signatures": _members(connection, sets)}
    return fields


def _members(connection: Connection, sets: Mapping[Any, Signature]) -> pd.DataFrame:
    if not sets:
        raise InvalidInput("sets: the dict is empty.")
    if sets.keys() == _SIGNS.keys():
        raise InvalidInput(
            'sets: "up" and "down" could be one signature or two sets. For one, name it: '
            '{"mine": {"up": ..., "down": ...}}. For two, give them other names.'
        )
    names, signs, sizes, genes = [], [], [], []
    for name, signature in sets.items():
        where = f"sets[{name!r}]"
        for sign, part in _by_sign(where, signature).items():
            ids = listed(connection, where, part).ids or [""]
            names.append(str(name))
            signs.append(sign)
            sizes.append(len(ids))
            genes += ids
    halves = np.repeat(np.arange(len(names)), sizes)
    columns = {"set": pd.array(names, "str")[halves], "gene": pd.array(genes, "str")}
    return pd.DataFrame({**columns, "sign": np.array(signs, np.int8)[halves]})


def _by_sign(where: str, signature: Signature) -> dict[int, Any]:
    # Numbers that are not all Entrez ids are signs or weights, by gene.
    if isinstance(signature, pd.Series) and signature.dtype.kind in "if":
        numbers = signature.dropna()
        if (numbers == 1).all() or (numbers < 0).any() or (numbers % 1 != 0).any():
            if signature.isin((1, -1)).all():
                return {sign: signature.index[signature == sign] for sign in (1, -1)}
            signature = signature.to_dict()
    if not isinstance(signature, Mapping):
        return {1: signature}
    if signature and signature.keys() <= _SIGNS.keys():
        return {_SIGNS[direction]: genes for direction, genes in signature.items()}
    if odd := [key for key, sign in signature.items() if not (np.isscalar(sign) and sign in (1, -1))]:
        raise InvalidInput(
            f'{where}: should have the keys "up" and "down", or 1 or -1 for each gene; got {examples(odd)}. '
            "Genes have no weights."
        )
    return {sign: [gene for gene in signature if signature[gene] == sign] for sign in (1, -1)}
