"""The HTTP server under the portal."""

import signal
import socket
import sys
from typing import Any, cast

import uvicorn
from a2wsgi import WSGIMiddleware
from flask import Flask

from ..errors import Unavailable

_THREADS = 32
# The address of an enrichment holds its lists.
LONGEST_ADDRESS = 500_000


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except OSError as error:
        raise Unavailable(
            f"The portal cannot listen on port {port} of {host}: it is taken, or not allowed. Choose another."
        ) from error
    # Connections inherit it. Without it, each small reply waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def web_server(app: Flask, tls: list[str] | None = None) -> uvicorn.Server:
    """`tls` is the certificate's file and the key's. No address is logged, as it may name a patient."""
    certificate, key = tls or (None, None)
    # Uvicorn raises the signal again once it has stopped. An exit lets the kept uploads be removed.
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: sys.exit())
    return uvicorn.Server(
        uvicorn.Config(
            cast(Any, WSGIMiddleware(cast(Any, app), workers=_THREADS)),
            ssl_certfile=certificate,
            ssl_keyfile=key,
            http="h11",
            ws="none",
            lifespan="off",
            h11_max_incomplete_event_size=2 * LONGEST_ADDRESS,
            log_level="error",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=2,
        )
    )
