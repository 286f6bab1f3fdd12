"""A request's options as the flat fields of a form, and the way back."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from google.protobuf.message_factory import GetMessageClass

from ...contract import build
from ...options import Option, options_of
from ...v1 import common_pb2


@dataclass(frozen=True)
class Field:
    """An option at any depth of its request. `group` is the field that holds its message, if one does."""

    name: str
    option: Option
    many: bool
    required: bool
    group: str = ""

    @property
    def rule(self) -> common_pb2.Rule:
        return self.option.rule

    @property
    def is_map(self) -> bool:
        inner = self.option.field.message_type
        return bool(inner and inner.GetOptions().map_entry)


@cache
def fields_of(message: Any) -> dict[str, Field]:
    return {field.name: field for field in _fields(message)}


def message_of(message: Any, values: Mapping[str, Any], /, *, outer: str = "") -> Any:
    """A request from its fields' values."""
    given: dict[str, Any] = {}
    for name, option in options_of(message).items():
        if not (inner := _inner(option)):
            given[name] = values.get(outer if outer and name == "name" else name)
        elif option.rule.part_of:
            continue
        elif key := _key(option):
            given[name] = [
                message_of(inner, {**values, key: one}, outer=name) for one in values.get(name, ())
            ]
        elif (part := message_of(inner, values, outer=name)).ListFields():
            given[name] = part
    return build(GetMessageClass(message), **given)


def _fields(message: Any, outer: str = "") -> Iterator[Field]:
    for name, option in options_of(message).items():
        if option.field.message_type is common_pb2.JobOptions.DESCRIPTOR:
            continue
        if not (inner := _inner(option)):
            own = outer if outer and name == "name" else name
            yield Field(own, option, option.repeated, option.rule.required, outer)
        elif not option.rule.part_of:
            key = _key(option)
            for field in _fields(inner, name):
                if field.name == key:
                    yield replace(field, name=name, many=True, required=option.rule.required)
                else:
                    yield replace(field, required=option.rule.required) if field.name == name else field


def _inner(option: Option) -> Any:
    """The message of further options that a field holds, once or in a list."""
    inner = option.field.message_type
    plain = (None, common_pb2.File.DESCRIPTOR, common_pb2.JobOptions.DESCRIPTOR)
    return None if inner in plain or inner.GetOptions().map_entry else inner


def _key(option: Option) -> str:
    """In a list of messages, the required field. A form makes one message for each of its values."""
    inner = options_of(option.field.message_type).values() if option.repeated else ()
    return next((one.name for one in inner if one.rule.required), "")
