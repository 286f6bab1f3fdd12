"""Binds each RPC of the proto files to its code, by name, so that a new one needs no wiring.

The code is in the feature that is named after its proto file. An RPC whose request has `JobOptions` queues
the task that takes that request. Any other is the function of its name in the feature's `calls`.
"""

import importlib
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import grpc
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message_factory import GetMessageClass

from cleanclust.contract import all_services, file_stem, job_methods, kind_of
from cleanclust.errors import Cancelled, Error, PermissionDenied

from ..calls.call import Call, Service, parameters
from ..calls.messages import job_message
from ..calls.result_names import put_in_result_ids
from ..inputs.request import NOUNS
from ..jobs.task import task_type
from ..logs import log, public_error
from .access import Access, abort

_HANDLERS: dict[tuple[bool, bool], Callable[..., Any]] = {
    (False, False): grpc.unary_unary_rpc_method_handler,
    (False, True): grpc.unary_stream_rpc_method_handler,
    (True, False): grpc.stream_unary_rpc_method_handler,
    (True, True): grpc.stream_stream_rpc_method_handler,
}


def handlers(service: Service, access: Access) -> list[grpc.GenericRpcHandler]:
    return [
        grpc.method_handlers_generic_handler(
            described.full_name,
            {method.name: _handler(method, service, access) for method in described.methods},
        )
        for described in all_services()
    ]


def implementation(method: MethodDescriptor) -> Callable[[Call, Any], Any]:
    """Imported on first use, so that the server starts without the numerics."""
    if (kind := kind_of(method)) in job_methods():
        return partial(_queue, task_type(kind), GetMessageClass(method.output_type))
    return getattr(importlib.import_module(f"cleanclust_server.features.{file_stem(method)}.calls"), kind)


def _answer(method: MethodDescriptor, call: Call, request: Any) -> Any:
    def with_ids(message: Any) -> Any:
        put_in_result_ids(call, message)
        return message

    return implementation(method)(
        call, map(with_ids, request) if method.client_streaming else with_ids(request)
    )


def _queue(kind: Any, response: Any, call: Call, request: Any) -> Any:
    try:
        # The task holds a new name in normal form, so only the request shows how it was written.
        call.inputs().refuse_former_name(getattr(request, "name", ""), *NOUNS)
        task = parameters(kind, request)
        if task.admin_only and call.user.role != "admin":
            raise PermissionDenied(f"Only an admin may do this: {task.admin_only}")
    except Error:
        call.service.queue.discard_uploads(str(request))
        raise
    return response(job=job_message(call, call.service.queue.submit(task, call.user.account)))


def _handler(method: MethodDescriptor, service: Service, access: Access) -> Any:
    @contextmanager
    def calling(context: grpc.ServicerContext) -> Iterator[Call]:
        began = time.monotonic()
        try:
            call = Call(service, access.identify(context.invocation_metadata()), context)
            yield call
        except Exception as failure:
            # An RpcError here is a client that left in the middle of its stream.
            error = (
                Cancelled("The client left.") if isinstance(failure, grpc.RpcError) else public_error(failure)
            )
            log("call failed", rpc=method.name, status=error.status)
            abort(context, error)
        log(
            "call",
            logging.DEBUG,
            rpc=method.name,
            user=call.user.name,
            seconds=round(time.monotonic() - began, 4),
        )

    def one_reply(request: Any, context: grpc.ServicerContext) -> Any:
        with calling(context) as call:
            return _answer(method, call, request)

    def many_replies(request: Any, context: grpc.ServicerContext) -> Iterator[Any]:
        with calling(context) as call:
            yield from _answer(method, call, request)

    return _HANDLERS[method.client_streaming, method.server_streaming](
        many_replies if method.server_streaming else one_reply,
        GetMessageClass(method.input_type).FromString,
        GetMessageClass(method.output_type).SerializeToString,
    )
