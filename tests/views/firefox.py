"""Drives the installed Firefox over Marionette, since Playwright needs a build of its own."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager


@contextmanager
def firefox(program, profile):
    """A function that sends a WebDriver command and returns its value."""
    settings = {"marionette.port": 0, "network.dns.disabled": True}
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in settings.items())
    (profile / "user.js").write_text("\n".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            with socket.create_connection(("127.0.0.1", _port(profile)), timeout=120) as connection:
                stream = connection.makefile("rwb")

                def send(name, **parameters):
                    message = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
                    stream.write(b"%d:%s" % (len(message), message))
                    stream.flush()
                    *_, error, reply = _read(stream)
                    assert error is None
                    return reply.get("value")

                with stream:
                    _read(stream)
                    send("NewSession")
                    yield send
        finally:
            process.terminate()


def _port(profile):
    file, deadline = profile / "MarionetteActivePort", time.monotonic() + 120
    while not (file.exists() and file.read_text()):
        assert time.monotonic() < deadline, "Firefox did not start"
        time.sleep(0.05)
    return int(file.read_text())


def _read(stream):
    length = b""
    while (digit := stream.read(1)) not in (b":", b""):
        length += digit
    return json.loads(stream.read(int(length)))
