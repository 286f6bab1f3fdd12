"""Looking after the server and its store."""

import hashlib
import os
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from .. import listings
from ..contract import build
from ..errors import Error, InvalidInput
from ..store_files import beside, open_private
from ..v1 import admin_pb2
from .base import Calls, frame, sends


class AdminCalls(Calls):
    def status(self) -> dict[str, Any]:
        """The server's version, load and limits, and who it takes you for."""
        return listings.status(self._connection)

    @sends(admin_pb2.CreateTokenRequest)
    def create_token(self, name: str, *, role: Literal["reader", "analyst", "admin"] | None = None) -> str:
        """Make a token. For admins.

        Returns:
            Its secret, which cannot be shown again.

        Example:
            secret = lab.create_token("ana", role="reader")
        """
        return self._connection.call(build(admin_pb2.CreateTokenRequest, name=name, role=role)).token

    def tokens(self) -> pd.DataFrame:
        """The named tokens, without their secrets."""
        return frame(listings.tokens(self._connection))

    def renew_token(self, name: str) -> str:
        """Give a token a new secret, and end the old one. Its work and its jobs stay its own."""
        return self._connection.call(build(admin_pb2.RenewTokenRequest, name=name)).token

    def revoke_token(self, name: str) -> None:
        """End a token at once, and cancel its jobs. A later token of that name does not get its work."""
        self._connection.call(build(admin_pb2.RevokeTokenRequest, name=name))

    def backup(self, path: str | os.PathLike[str]) -> Path:
        """Copy the store, while it serves, to a new file on this machine."""
        target = Path(path).expanduser()
        if target.exists():
            raise InvalidInput(f"{path} exists, and a backup never overwrites. Give a new name.")
        partial = beside(target, f"partial-{os.getpid()}")

        def receive() -> None:
            digest, checksum = hashlib.sha256(), ""
            with open(partial, "wb", opener=open_private) as file:
                for reply in self._connection.stream(admin_pb2.BackupRequest()):
                    file.write(reply.data)
                    digest.update(reply.data)
                    checksum = reply.checksum
                file.flush()
                os.fsync(file.fileno())
            if digest.hexdigest() != checksum:
                raise Error("The backup arrived damaged and was not kept. Try again.")

        try:
            self._connection.retrying(receive)
            return partial.replace(target)
        except OSError as error:
            raise InvalidInput(f"{path} cannot be written: {error.strerror}.") from error
        finally:
            partial.unlink(missing_ok=True)

    def check(self) -> list[str]:
        """Read everything stored and compare it with its checksums. Returns the problems: none, if sound."""
        return list(self._connection.call(admin_pb2.CheckStoreRequest()).problems)

    def compact(self) -> int:
        """Give the space of deleted things back to the disk, with their bytes. Returns the bytes freed."""
        reply = self._connection.call(admin_pb2.CompactStoreRequest())
        return max(0, reply.bytes_before - reply.bytes_after)
