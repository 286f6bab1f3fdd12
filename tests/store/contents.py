"""A digest of everything that a store holds, as clients read it."""

import hashlib
import json
import lzma
from pathlib import Path

from cleanclust.results import wrap_release
from cleanclust.v1.record_pb2 import ListReleasesRequest

SAMPLES = Path(__file__).with_name("samples")


def unpack(version, store):
    store.write_bytes(lzma.decompress((SAMPLES / f"format{version}.xz").read_bytes()))
    return store


def expected(version):
    return json.loads((SAMPLES / f"format{version}.json").read_text())


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def table_digest(frame):
    return digest(frame.to_csv(lineterminator="\n"))


def records(lab):
    releases = [wrap_release(lab._connection, one) for one in lab._connection.pages(ListReleasesRequest())]
    return [*releases, *map(lab.result, lab.results()["id"])]


def attributes(record):
    names = [name for name in dir(record) if name[0] != "_" and name not in ("kinds", "by_kind", "view")]
    return [name for name in names if not callable(getattr(type(record), name, None))]


def record_digest(record):
    described = [record.parameters, record.summary, record.notes, record.created_by]
    tables = {name: table_digest(record.read(name)) for name in [*record.table_names, "noted"]}
    return digest(json.dumps([described, tables], sort_keys=True))


def contents(lab):
    tokens = lab.tokens()
    return {
        "tokens": [[name, bool(revoked)] for name, revoked in zip(tokens.name, tokens.revoked, strict=True)],
        "jobs": table_digest(lab.jobs()[["id", "kind", "state", "created_by"]]),
        "sets": {name: table_digest(lab.gene_sets(name)) for name in ("small", "go", "kegg", "transfac")},
        "orthologs": table_digest(lab.orthologs(["g0"], source="human", target="mouse")),
        "records": {record.id: record_digest(record) for record in records(lab)},
    }
