"""The files that Java TreeView opens (CDT, GTR, ATR), and FTreeView's list of each node's sets (FNI)."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from cleanclust.views import sets
from cleanclust.views.columns import texts
from cleanclust.views.export import tabbed
from cleanclust.views.files import writing
from cleanclust.views.heatmap import HeatMap
from cleanclust.views.hierarchy import Hierarchy

_FNI_HEADER = (
    "NodeID\tCategoryType\tCategoryID\tCategoryDescription\t"
    "nGenesInCategory\tnAllGenesInCategory\tFisherFDR\tlogOR"
)


def write_treeview(heat: HeatMap, terms: pd.DataFrame | None, stem: Path) -> list[Path]:
    """Write the files, named `stem` and a suffix, and return their paths with the CDT's first."""
    genes, joins = _joins(heat.tree, "GENE")
    samples, sample_joins = _joins(heat.sample_tree, "ARRY") if heat.sample_tree else ([], [])
    contents: dict[str, Iterable[str]] = {"cdt": _cdt(heat, genes if joins else [], samples)}
    contents |= {suffix: lines for suffix, lines in (("gtr", joins), ("atr", sample_joins)) if lines}
    if terms is not None:
        contents["fni"] = _fni(terms, genes)

    paths = [stem.with_name(f"{stem.name}.{suffix}") for suffix in contents]
    for path, lines in zip(paths, contents.values(), strict=True):
        with writing(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(f"{line}\n" for line in lines)
    return paths


def _joins(tree: Hierarchy, prefix: str) -> tuple[list[str], list[str]]:
    """Each node's name, and the lines of the tree file. Joins are of two, so a group is a chain."""
    names = [f"{prefix}{row}X" for row in tree.order.tolist()]
    lines: list[str] = []
    for children, height in zip(
        tree.children()[tree.leaves :], tree.height[tree.leaves :].tolist(), strict=True
    ):
        joined = names[children[0]]
        for child in children[1:]:
            name = f"NODE{len(lines) + 1}X"
            lines.append(f"{name}\t{joined}\t{names[child]}\t{1 - height!r}")
            joined = name
        names.append(joined)
    return names, lines


def _cdt(heat: HeatMap, gene_keys: list[str], sample_keys: list[str]) -> Iterator[str]:
    described = {
        **({"GID": gene_keys[: heat.tree.leaves]} if gene_keys else {}),
        "UNIQID": texts(heat.genes.index),
        "NAME": heat.labels,
        "ENTREZ": texts(heat.genes["gene_id"]),
        "GWEIGHT": ["1"] * heat.tree.leaves,
    }
    gap, count = [""] * (len(described) - 1), len(heat.samples)
    yield tabbed([*described, *heat.samples])
    if sample_keys:
        yield tabbed(["AID", *gap, *sample_keys[:count]])
    yield tabbed(["EWEIGHT", *gap, *["1"] * count])
    numbers = "\t%.6g" * count
    for *cells, values in zip(*described.values(), heat.values, strict=True):
        yield tabbed(cells) + (numbers % tuple(values.tolist())).replace("nan", "")


def _fni(terms: pd.DataFrame, names: list[str]) -> Iterator[str]:
    """`terms` are those of `Scores.all_terms`, with drawn nodes, and the genes `tested` in the `universe`."""
    both, size, cluster, universe = (
        terms[name].to_numpy() for name in ("overlap", "size", "tested", "universe")
    )
    log_odds = np.log(
        (both + 1.0) * (universe - cluster - size + both + 1) / ((cluster - both + 1.0) * (size - both + 1))
    )
    found = list(zip(*(texts(terms[name]) for name in ("collection", "set_id", "name")), strict=True))
    described = {key: tabbed([*key[:2], sets.title(*key[1:])]) for key in set(found)}
    numbers = (terms["node"].to_numpy(), both, size, terms["q"].to_numpy(), log_odds)
    yield _FNI_HEADER
    for key, node, overlap, members, q, odds in zip(
        found, *(column.tolist() for column in numbers), strict=True
    ):
        yield f"{names[node]}\t{described[key]}\t{overlap}\t{members}\t{q:.6g}\t{odds:.6g}"
