"""The user behind the request at hand, as the server sees them now."""

from dataclasses import dataclass
from typing import Any

from flask import g
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message

from ..contract import all_services, build, kind_of
from ..errors import PermissionDenied
from ..lab import Lab
from ..v1 import admin_pb2, common_pb2
from .visits import Visit

METHODS: dict[str, MethodDescriptor] = {
    kind_of(method): method for service in all_services() for method in service.methods
}


@dataclass(frozen=True)
class Visitor:
    visit: Visit
    status: admin_pb2.GetStatusResponse

    @property
    def lab(self) -> Lab:
        return Lab(self.visit.connection)

    def call(self, kind: type[Message], /, **fields: Any) -> Any:
        return self.visit.connection.call(build(kind, **fields))

    def may(self, rpc: str) -> bool:
        """Whether to offer an RPC, named in snake case. The server checks again."""
        least = METHODS[rpc].GetOptions().Extensions[common_pb2.role]
        return bool(common_pb2.Role.Value(f"ROLE_{self.status.role.upper()}") >= least)

    def require(self, rpc: str) -> None:
        if not self.may(rpc):
            raise PermissionDenied(
                f"Your token has the role {self.status.role}, which cannot do this. Ask an admin."
            )


def me() -> Visitor:
    return g.visitor
