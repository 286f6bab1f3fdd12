"""Frames as the reports' sortable tables, with links."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from ..views.columns import Wording, column, plain_wording


def columns(
    frame: pd.DataFrame, wordings: Mapping[str, Wording] | None = None, **links: Iterable[str]
) -> list[dict[str, Any]]:
    """What portal.js hands to table.js. `links` has, for some columns, each row's address."""
    wordings = wordings or {name: plain_wording(frame[name]) for name in frame.columns}
    made = {name: column(frame[name], wording) for name, wording in wordings.items() if name in frame}
    return [
        one | {"values": list(one["values"]), "links": list(links.get(name, ()))}
        for name, one in made.items()
    ]
