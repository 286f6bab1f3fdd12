"""The columns of a page's tables: their headings, formats and meanings."""

from typing import Any

import numpy as np
import pandas as pd

# "Label:format", or that and a sentence on what the column means. The formats are those of format.js.
Wording = str | tuple[str, str]

_MOST_UNPACKED = 500

# What a column means where its view does not say, by its name in the frame.
MEANINGS = {
    "p": "The chance of a result as strong if there were no effect, for this row alone.",
    "q": "The false discovery rate: the expected share of false finds among rows this strong or stronger.",
    "overlap": "The genes that are both in the list and in the set.",
    "fold": "How many times more of the set's genes there are than chance would give.",
    "representative": "The best set that holds at least half of this one's found genes, or itself.",
    "silhouette": "From -1 to 1: how much nearer a sample is to its own group than to the next.",
    "stability": "From 0 to 1: how often subsamples keep a sample with its group.",
    "gene_id": "The Entrez id.",
}


def column(values: "pd.Series", wording: Wording) -> dict[str, Any]:
    """What table.js reads. Numbers travel whole, so that Copy and Save round nothing."""
    name = str(values.name)
    heading, meaning = (wording, MEANINGS.get(name, "")) if isinstance(wording, str) else wording
    label, form = heading.rsplit(":", 1)
    if form == "text":
        cells: list[Any] = texts(values)
    else:
        numbers = values.to_numpy(np.float64, na_value=np.nan)
        cells = np.where(np.isfinite(numbers), numbers, np.array(None)).tolist()
    packed = np.array(cells, object) if len(cells) > _MOST_UNPACKED else cells
    return {"name": name, "label": label, "format": form, "help": meaning, "values": packed}


def plain_wording(values: "pd.Series") -> Wording:
    """Under its own name, in the format that its type suggests."""
    name = str(values.name)
    if name in ("p", "q", "p_adjusted") or name.endswith(("_p", "_q")):
        return f"{name}:probability"
    whole = "rank" if name == "rank" else "count"
    return f"{name}:" + {"i": whole, "u": whole, "f": "number"}.get(values.dtype.kind, "text")


def texts(values: "pd.Series | pd.Index") -> list[str]:
    return list(map(str, values.to_numpy(object, na_value="")))
