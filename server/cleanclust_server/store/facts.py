"""What results and datasets say of single genes and sets, in one table, so that a look-up is one query."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
import pyarrow as pa

from .database import Cursor, Database, insert
from .labels import LABELLED_RESULTS

_SCHEMA = pa.schema({"key": pa.string(), "what": pa.string(), "value": pa.float64(), "detail": pa.string()})


def gene_facts(what: str, gene_ids: Any, values: Any = None, details: Any = None) -> pd.DataFrame:
    """`what` is said of each gene, such as "marker". The others have one value, or one for each."""
    columns = {"key": gene_ids, "what": what, "value": values, "detail": details}
    facts = pd.DataFrame({name: getattr(column, "array", column) for name, column in columns.items()})
    return facts.dropna(subset="key").astype({"key": "str", "value": float, "detail": "str"})


def set_facts(what: str, sets: pd.DataFrame, values: Any, details: Any = None) -> pd.DataFrame:
    """`gene_facts` for the `collection` and `set_id` of each row."""
    keys = list(map(set_key, sets["collection"].tolist(), sets["set_id"].tolist()))
    return gene_facts(what, keys, values, details)


def set_key(collection: str, set_id: str) -> str:
    """The same for `go`, `go:bp` and `human/go`."""
    return f"{collection.rpartition('/')[2].partition(':')[0]}/{set_id}"


def fact_rows(facts: Iterable[pd.DataFrame]) -> pa.Table:
    tables = [pa.Table.from_pandas(part, _SCHEMA, preserve_index=False, nthreads=1) for part in facts]
    return pa.concat_tables([_SCHEMA.empty_table(), *tables])


def write_facts(cursor: Cursor, owner: str, rows: pa.Table, basis: str = "") -> None:
    if len(rows):
        insert(cursor, "facts", rows.append_column("owner", pa.repeat(owner, len(rows))))
    cursor.execute("INSERT INTO indexed VALUES (?, ?)", [owner, basis])


def replace_facts(cursor: Cursor, owner: str, rows: pa.Table, basis: str) -> None:
    if cursor.execute("FROM indexed WHERE owner = ?", [owner]).fetchall():
        delete_facts(cursor, [owner])
    write_facts(cursor, owner, rows, basis)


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
