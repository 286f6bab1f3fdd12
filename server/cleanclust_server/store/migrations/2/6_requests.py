"""Rewrites the jobs' requests whose fields have changed, so that those that wait can still run."""

import json
from typing import Any

from cleanclust_server.store.database import Cursor

_OUTCOME_FIELDS = ("time", "event", "event_value")


def migrate(cursor: Cursor) -> None:
    kinds = "'ingest_genes', 'ingest_go', 'survival', 'validate', 'sweep'"
    sql = f"SELECT id, kind, request FROM jobs WHERE request != '' AND kind IN ({kinds})"
    for id, kind, text in cursor.execute(sql).fetchall():
        request = json.loads(text)
        if kind.startswith("ingest"):
            request["species"] = [request["species"]] if request["species"] else []
        elif kind == "sweep":
            for entry in request["datasets"]:
                entry["outcomes"] = list(map(_taken_outcome, entry["outcomes"]))
        else:
            request["outcome"] = _taken_outcome(request)
        cursor.execute("UPDATE jobs SET request = ? WHERE id = ?", [json.dumps(request), id])


def _taken_outcome(fields: dict[str, Any]) -> dict[str, Any]:
    """Columns that have the default names are left unsaid."""
    outcome = {name: value for name in _OUTCOME_FIELDS if (value := fields.pop(name, name)) not in (name, [])}
    return outcome | ({"time": [outcome["time"]]} if "time" in outcome else {})
