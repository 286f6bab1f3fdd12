"""The portal beside a shared server, which starts it as `python -m cleanclust.web JSON`.

Its one line of output is its port, or why it cannot start. It stops when its input closes.
"""

import json
import sys
import threading
from pathlib import Path
from typing import Any

from ..errors import Error
from .app import create_app
from .serving import listen, web_server
from .visits import Visits


def main(
    server: str, public: str, host: str, port: int, names: list[str], tls: list[str] | None, folder: str
) -> None:
    with listen(host, port) as listener, Visits(server, public, Path(folder)) as visits:
        port = listener.getsockname()[1]
        portal = web_server(create_app(visits, names, port, secure=bool(tls)), tls)

        def stop_with_the_server() -> None:
            sys.stdin.read()
            portal.should_exit = True

        threading.Thread(target=stop_with_the_server, daemon=True).start()
        _tell(port=port)
        portal.run([listener])


def _tell(**reply: Any) -> None:
    print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    try:
        main(**json.loads(sys.argv[1]))
    except Error as error:
        _tell(message=str(error))
