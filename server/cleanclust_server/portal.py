"""Runs the portal beside a shared server. It is a client like any other, in a process of its own."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from cleanclust.errors import Unavailable
from cleanclust.store_files import ServerCard, beside
from cleanclust.system import detached

from .settings import Settings

_STOP_SECONDS = 5


class Portal:
    """It gets no token: each user brings their own. It exits when its input closes, so never outlives us."""

    def __init__(self, settings: Settings, card: ServerCard) -> None:
        own = urlsplit(card.address)
        tls = settings.tls_certificate and [str(settings.tls_certificate), str(settings.tls_key)]
        names = _names(settings.tls_certificate) if settings.tls_certificate else []
        # Others reach us by a name that the certificate has, which a container's own name is not.
        known = [name for name in names if name[0] != "." and name not in ("localhost", "127.0.0.1")]
        host = own.netloc.rpartition(":")[0]
        host = host if host in names else next(iter(known or names), host)
        wanted = {
            "server": f"grpc://127.0.0.1:{card.port}",
            "public": f"{own.scheme}://{host}:{own.port}",
            "host": settings.host,
            "port": settings.web_port,
            "names": [*names, host],
            "tls": tls,
            # Beside the store, since the system's folder for such files may be small, or in memory.
            "folder": str(beside(settings.store, "portal")),
        }
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-X", "utf8", "-m", "cleanclust.web", json.dumps(wanted)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={name: value for name, value in os.environ.items() if name != "CLEANCLUST_TOKEN"},
            **detached(),
        )
        assert self._process.stdout
        reply = json.loads(self._process.stdout.readline() or "{}")
        if "port" not in reply:
            raise Unavailable(reply.get("message", "The portal did not start."))
        self.address = f"{'https' if tls else 'http'}://{host}:{reply['port']}"

    def stop(self) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._process.communicate(timeout=_STOP_SECONDS)
        self._process.kill()


def _names(certificate: Path) -> list[str]:
    """The hosts that a certificate is for, as a Host header has them. `.lab.org` stands for `*.lab.org`."""
    from cryptography import x509

    extensions = x509.load_pem_x509_certificates(certificate.read_bytes())[0].extensions
    with suppress(x509.ExtensionNotFound):
        names = extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        addresses = map(str, names.get_values_for_type(x509.IPAddress))
        return [
            *(name.lower().removeprefix("*") for name in names.get_values_for_type(x509.DNSName)),
            *(f"[{address}]" if ":" in address else address for address in addresses),
        ]
    return []
