"""Gives the inputs of each result their roles, which format 1 left to their order and the parameters."""

import json

import pyarrow as pa

from cleanclust_server.store.database import Cursor, insert

_NAMED_RESULTS = {"clustering": "gene clustering", "groups": "sample groups", "results": "clean scores"}


def migrate(cursor: Cursor) -> None:
    sql = "SELECT 'release-' || number, name || '@' || version FROM releases WHERE family = 'dataset'"
    labels = dict(cursor.execute(sql).fetchall())
    sql = "SELECT id, inputs, parameters, summary ->> 'dataset' FROM results"
    found = {}
    for id, inputs, parameters, own in cursor.execute(sql).fetchall():
        roles = {"dataset": [one for one in inputs if one in labels and own in (None, labels[one])]}
        for name, value in json.loads(parameters).items():
            if name in _NAMED_RESULTS and value:
                roles[_NAMED_RESULTS[name]] = value if isinstance(value, list) else [value]
        found[id] = json.dumps(roles)
    cursor.execute("CREATE TEMPORARY TABLE found (id VARCHAR, roles VARCHAR)")
    insert(cursor, "found", pa.table({"id": list(found), "roles": list(found.values())}))
    cursor.execute("UPDATE results SET roles = found.roles FROM found WHERE results.id = found.id")
    cursor.execute("DROP TABLE found")
