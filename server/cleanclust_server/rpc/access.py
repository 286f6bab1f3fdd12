"""Who may call what. Every RPC but the health check needs a token."""

import hmac
from collections.abc import Callable, Iterable
from typing import Any, NoReturn

import grpc

from cleanclust.contract import all_services
from cleanclust.errors import Error, PermissionDenied, Unauthenticated
from cleanclust.v1 import common_pb2

from ..logs import log
from ..store.tokens import Token, Tokens, hash_secret

ROLES = {"reader": common_pb2.ROLE_READER, "analyst": common_pb2.ROLE_ANALYST, "admin": common_pb2.ROLE_ADMIN}
_OPEN = "/grpc.health.v1.Health/"


def abort(context: grpc.ServicerContext, error: Error) -> NoReturn:
    # The header tells our errors from the transport's. gRPC garbles a status of more than 8 KiB.
    context.set_trailing_metadata((("cleanclust-reason", error.reason),))
    context.abort(
        grpc.StatusCode[error.status], str(error).encode(errors="replace")[:2400].decode(errors="ignore")
    )


class Access(grpc.ServerInterceptor):
    """`owner` is the token of the card beside the store: whoever can read that card owns the store."""

    def __init__(self, tokens: Tokens, owner: Token) -> None:
        self._tokens = tokens
        self._owner = owner
        self._least_roles = {
            f"/{service.full_name}/{method.name}": method.GetOptions().Extensions[common_pb2.role]
            for service in all_services()
            for method in service.methods
        }
        if unguarded := [name for name, role in self._least_roles.items() if not role]:
            raise RuntimeError(f"RPCs without `option (role)`: {unguarded}")

    def identify(self, metadata: Iterable[Any]) -> Token:
        header = next((str(value) for key, value in metadata if key == "authorization"), "")
        scheme, _, secret = header.partition(" ")
        if scheme.lower() != "bearer" or not secret:
            raise Unauthenticated("The call has no token. Send the header `authorization: Bearer TOKEN`.")
        if hmac.compare_digest(hash_secret(secret), self._owner.hash):
            return self._owner
        if token := self._tokens.holder(secret):
            return token
        raise Unauthenticated("The token is unknown or was revoked. Ask an admin for a new one.")

    def intercept_service(self, continuation: Callable[[Any], Any], details: Any) -> Any:
        if details.method.startswith(_OPEN):
            return continuation(details)
        try:
            user = self.identify(details.invocation_metadata)
            least = self._least_roles.get(details.method, common_pb2.ROLE_READER)
            if ROLES[user.role] < least:
                needed = next(name for name, role in ROLES.items() if role == least)
                raise PermissionDenied(
                    f"This needs the role {needed}, and {user.name} has the role {user.role}."
                )
        except Error as error:
            refusal = error
            log("call refused", rpc=details.method[:100].rpartition("/")[2], status=error.status)
            return grpc.stream_stream_rpc_method_handler(lambda _, context: abort(context, refusal))
        return continuation(details)
