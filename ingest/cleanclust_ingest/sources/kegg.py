"""KEGG's REST service, through bioservices and within KEGG's limit of three calls a second."""

import contextlib
import io
import os
import threading
import time
from functools import partial
from typing import Any

import requests

from cleanclust_ingest.sources.download import Downloader
from cleanclust_ingest.tabular.files import InputFile

# bioservices' own limiter lets twice its stated rate through. This one holds for all jobs of the process.
_SECONDS_BETWEEN_CALLS = 0.35
_turn = threading.Lock()
_last_call = -_SECONDS_BETWEEN_CALLS


def kegg_replies(downloader: Downloader, organism: str) -> list[InputFile]:
    """The pathways of a KEGG organism code, their genes, and those genes' Entrez ids."""
    queries = [f"list/pathway/{organism}", f"link/pathway/{organism}", f"conv/ncbi-geneid/{organism}"]
    return [downloader.fetch(f"KEGG's {query}", partial(_ask, downloader, query)) for query in queries]


def _ask(downloader: Downloader, query: str, _headers: dict[str, str]) -> requests.Response:
    """bioservices sets its own headers, and the replies are too small to be worth resuming."""
    global _last_call
    with _turn:
        service = _service(downloader)
        time.sleep(max(0, _last_call + _SECONDS_BETWEEN_CALLS - time.monotonic()))
        service.http_get(query, frmt="txt")
        _last_call = time.monotonic()
    if service.last_response is None:  # bioservices swallows the exception
        raise requests.ConnectionError
    return service.last_response


def _service(downloader: Downloader) -> Any:
    # bioservices wants folders that it can write, and prints their paths.
    os.environ["BIOSERVICES_CONFIG_DIR"] = os.environ["BIOSERVICES_CACHE_DIR"] = str(downloader.folder)
    with contextlib.redirect_stdout(io.StringIO()):
        from bioservices import REST

        # Given an address, the constructor would open it with no timeout, as `bioservices.KEGG` always does.
        service = REST("KEGG", verbose=False, proxies=None)
    service.logging.disabled = True
    service.url = downloader.settings.kegg_url
    service.TIMEOUT = downloader.settings.timeout_seconds
    service.settings.MAX_RETRIES = 0
    return service
