"""What results and datasets say of single genes and sets, in one table, so that a look-up is one query."""

from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from .database import Cursor, Database, insert
from .labels import LABELLED_RESULTS

# Rows of `key`, `what`, `value` and `detail`.
Facts: TypeAlias = pa.Table


def gene_facts(what: str, gene_ids: Any, values: Any = None, details: Any = None) -> Facts:
    """`what` is said of each gene, such as "marker". The others have one value, or one for each."""

    def column(cells: Any, kind: pa.DataType) -> pa.Array:
        if cells is None or np.isscalar(cells):
            return pa.repeat(pa.scalar(cells, from_pandas=True).cast(kind), len(gene_ids))
        # Arrow probes for attributes, which would make a Series hash its whole index.
        cells = cells.reset_index(drop=True) if isinstance(cells, pd.Series) else cells
        return pa.array(cells, from_pandas=True).cast(kind)

    keys, text = column(gene_ids, pa.large_string()), pa.large_string()
    columns = [keys, column(what, text), column(values, pa.float64()), column(details, text)]
    return pa.table(columns, ["key", "what", "value", "detail"]).filter(keys.is_valid())


def set_facts(what: str, sets: pd.DataFrame, values: Any, details: Any = None) -> Facts:
    """`gene_facts` for the `collection` and `set_id` of each row."""
    keys = list(map(set_key, sets["collection"].tolist(), sets["set_id"].tolist()))
    return gene_facts(what, keys, values, details)


def set_key(collection: str, set_id: str) -> str:
    """The same for `go`, `go:bp` and `human/go`."""
    return f"{collection.rpartition('/')[2].partition(':')[0]}/{set_id}"


def write_facts(cursor: Cursor, owner: str, facts: list[Facts], basis: str = "") -> None:
    if any(map(len, facts)):
        rows = pa.concat_tables(facts)
        insert(cursor, "facts", rows.append_column("owner", pa.repeat(owner, len(rows))))
    cursor.execute("INSERT INTO indexed VALUES (?, ?)", [owner, basis])


def replace_facts(cursor: Cursor, owner: str, facts: list[Facts], basis: str) -> None:
    if cursor.execute("FROM indexed WHERE owner = ?", [owner]).fetchall():
        delete_facts(cursor, [owner])
    write_facts(cursor, owner, facts, basis)


def delete_facts(cursor: Cursor, owners: list[str]) -> None:
    for table in ("facts", "indexed"):
        cursor.execute(f"DELETE FROM {table} WHERE owner IN (SELECT unnest(?::VARCHAR[]))", [owners])


def unindexed_results(database: Database) -> list[str]:
    """Those that an older format stored."""
    return [id for (id,) in database.rows("SELECT id FROM results ANTI JOIN indexed ON id = owner")]


def indexed_datasets(database: Database) -> dict[str, str]:
    """The basis of each."""
    return dict(database.rows("FROM indexed WHERE starts_with(owner, 'release-')"))


def facts_about(database: Database, keys: list[str]) -> pd.DataFrame:
    """owner, what, value and detail; for a result also kind, label, inputs, created and created_by.

    `inputs` has the ids of its datasets, among others, with spaces between. The newest result comes first.
    """
    # DuckDB filters compressed text quickest by equality.
    matching = " UNION ALL ".join(["FROM facts WHERE key = ?"] * len(keys))
    sql = f"""
        SELECT owner, what, value, detail, kind, array_to_string(labels, ', ') AS label,
            array_to_string(coalesce(roles -> 'dataset', to_json(inputs))::VARCHAR[], ' ') AS inputs,
            strftime(created, '%Y-%m-%dT%H:%M:%SZ') AS created, split_part(created_by, '/', 1) AS created_by
        FROM ({matching}) LEFT JOIN (FROM {LABELLED_RESULTS}) found ON owner = id
        ORDER BY found.created DESC, owner, what, value
    """
    with database.read() as cursor:
        return cursor.sql(sql, params=keys).to_arrow_table().to_pandas()
