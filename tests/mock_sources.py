"""A loopback stand-in for NCBI, GO, KEGG, JASPAR and UCSC that can also play their faults."""

import contextlib
import os
import socket
import threading
import time
import zlib
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cleanclust_ingest.sources.settings import SourceSettings

GENE_INFO = "/ncbi/gene/DATA/GENE_INFO/Mammalia/Homo_sapiens.gene_info.gz"
GENE_HISTORY = "/ncbi/gene/DATA/gene_history.gz"
GENE2GO = "/ncbi/gene/DATA/gene2go.gz"
GENE_ORTHOLOGS = "/ncbi/gene/DATA/gene_orthologs.gz"
HOMOLOGENE = "/ncbi/pub/HomoloGene/last-archive/homologene.data"
ONTOLOGY = "/go/ontology/go-basic.obo"
KEGG_LIST = "/kegg/list/pathway/hsa"
KEGG_LINK = "/kegg/link/pathway/hsa"
KEGG_CONV = "/kegg/conv/ncbi-geneid/hsa"
JASPAR = "/jaspar/download/data/2026/CORE/JASPAR2026_CORE_vertebrates_non-redundant_pfms_transfac.txt"
UPSTREAM = "/ucsc/goldenPath/hg38/bigZips/upstream1000.fa.gz"
REFGENE = "/ucsc/goldenPath/hg38/database/refGene.txt.gz"

FAULTS = ["403", "429", "500", "stall", "stall midway", "cut", "cut unframed", "html", "empty"]


def addresses(base):
    """Every `*_url` setting, pointed at a folder of its own under `base`."""
    names = [name for name in SourceSettings.model_fields if name.endswith("_url")]
    return {name: f"{base}/{name.removesuffix('_url')}" for name in names}


def pytest_configure(config):
    """Point every server that a test starts at a loopback port which we hold and which refuses all calls."""
    closed = socket.socket()
    closed.bind(("127.0.0.1", 0))
    config.add_cleanup(closed.close)
    for name, address in addresses(f"http://127.0.0.1:{closed.getsockname()[1]}").items():
        os.environ[f"CLEANCLUST_SOURCES_{name.upper()}"] = address
    os.environ["no_proxy"] = "127.0.0.1,localhost"


class MockSources(ThreadingHTTPServer):
    """Serves `files` (path to bytes) and records `requests` (path and arrival time)."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files, self.requests, self.faults = {}, [], defaultdict(list)
        self.retry_after = 0
        self.headers = []
        # With this set, files have an ETag, and the rest of one can be asked for.
        self.resumes = False
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def fail(self, path, fault, times=100):
        """Answer the next `times` requests for `path` with one of FAULTS."""
        self.faults[path] = [fault] * times

    def asked(self, path):
        return sum(asked == path for asked, _ in self.requests)

    def settings(self, **changes):
        quick = {"timeout_seconds": 10, "retries": 1, "retry_wait_seconds": 0.01}
        return SourceSettings(**addresses(f"http://127.0.0.1:{self.server_port}") | quick | changes)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, time.monotonic()))
        self.server.headers.append(self.headers)
        faults = self.server.faults[self.path]
        with contextlib.suppress(ConnectionError):  # the client gave up
            self.play(faults.pop() if faults else None, self.server.files.get(self.path))

    def play(self, fault, body):
        status, self.extra = 200, {}
        if body and self.server.resumes:
            self.extra["ETag"] = f'"{zlib.crc32(body)}"'
            if self.headers["Range"] and self.headers["If-Range"] == self.extra["ETag"]:
                start = int(self.headers["Range"].removeprefix("bytes=").removesuffix("-"))
                self.extra["Content-Range"] = f"bytes {start}-{len(body) - 1}/{len(body)}"
                status, body = 206, body[start:]
        if body is None:
            self.send_error(404)
        elif fault is None:
            self.reply(status, body, len(body))
        elif fault.isdigit():
            self.reply(int(fault), b"no", 2)
        elif fault == "html":
            page = b"\n<!DOCTYPE html><html><body>Down for maintenance</body></html>\n"
            self.reply(200, page, len(page))
        elif fault == "empty":
            self.reply(200, b"", 0)
        elif fault != "stall":
            half = body[: len(body) // 2].rstrip(b"\n")
            self.reply(status, half, None if fault == "cut unframed" else len(body))
        if fault in ("stall", "stall midway"):
            self.server.closing.wait()

    def reply(self, status, body, length):
        self.send_response(status)
        for header in self.extra.items():
            self.send_header(*header)
        if length is not None:
            self.send_header("Content-Length", str(length))
        if status == 429:
            self.send_header("Retry-After", str(self.server.retry_after))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
