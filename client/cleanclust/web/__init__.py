"""The portal: server-rendered pages on the client alone. Only `web` and `serve --web-port` load it."""
