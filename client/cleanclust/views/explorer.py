"""The data behind a page's linked panels, in the shapes that its script reads."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from cleanclust.errors import LimitExceeded
from cleanclust.spreadsheets import FORMULA
from cleanclust.views import palette, payload
from cleanclust.views.columns import Wording, column, texts
from cleanclust.views.heatmap import HeatMap
from cleanclust.views.hierarchy import Hierarchy

_MOST_CELLS = 200_000_000


def explorer_data(
    heat: HeatMap,
    columns: Mapping[str, Wording],
    priority: "pd.Series",
    enrichment: dict[str, Any] | None = None,
) -> dict[str, Any]:
    """`columns` of `heat.genes` are listed. High `priority` gets a label first."""
    if heat.values.size > _MOST_CELLS:
        raise LimitExceeded(
            f"A browser cannot open a heat map of {heat.values.size:,} cells: the limit is {_MOST_CELLS:,}. "
            "Cluster fewer genes, or draw it with plot."
        )
    codes, decimals = payload.fixed_point(heat.values)
    listed = [column(heat.genes[name], wording) for name, wording in columns.items()]
    return {
        "genes": {
            "id": texts(heat.genes.index),
            "geneId": np.array(texts(heat.genes["gene_id"]), object),
            "symbol": texts(heat.genes["symbol"]),
            "priority": priority.to_numpy(np.float64),
            "columns": listed,
        },
        "samples": heat.samples,
        "values": codes,
        "step": 10.0**-decimals,
        "decimals": min(100, max(0, decimals)),
        "hasMissing": bool((codes == payload.MISSING_CODE).any()),
        "limit": heat.limit,
        "valueLabel": heat.value_label,
        "tree": _tree(heat.tree),
        "sampleTree": heat.sample_tree and _tree(heat.sample_tree),
        "tracks": [{**asdict(track), "hasMissing": track.has_missing} for track in heat.tracks],
        "breaks": heat.breaks,
        "palette": {"diverging": palette.DIVERGING, "missing": palette.MISSING},
        "formula": FORMULA.pattern,
        "enrichment": enrichment,
    }


def _tree(tree: Hierarchy) -> dict[str, Any]:
    return {name: getattr(tree, name) for name in ("parent", "height", "start", "size", "names")}
