"""A request's options as the proto files define them, for the server's checks and every front end."""

import json
import operator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from google.protobuf import descriptor_pool
from google.protobuf.descriptor import Descriptor, FieldDescriptor

from . import v1
from .contract import all_services
from .v1 import common_pb2

_TYPES = {
    FieldDescriptor.TYPE_STRING: str,
    FieldDescriptor.TYPE_BOOL: bool,
    FieldDescriptor.TYPE_DOUBLE: float,
}
_BOUNDS = {
    "min": ("at least", operator.ge),
    "above": ("above", operator.gt),
    "max": ("at most", operator.le),
    "below": ("below", operator.lt),
}


@dataclass(frozen=True)
class Option:
    """A request's field, with its own `rule` and `comment`, or those of the field that it is like."""

    field: FieldDescriptor
    rule: common_pb2.Rule
    comment: str

    @property
    def name(self) -> str:
        return self.field.name

    @property
    def repeated(self) -> bool:
        return isinstance(self.field.default_value, list)

    @property
    def is_file(self) -> bool:
        return self.field.message_type is common_pb2.File.DESCRIPTOR

    @property
    def group(self) -> Any:
        """The descriptor of the field's message, where that is one group of further options."""
        inner = self.field.message_type
        plain = (None, common_pb2.File.DESCRIPTOR, common_pb2.JobOptions.DESCRIPTOR)
        return None if inner in plain or self.repeated else inner

    @property
    def value_type(self) -> type:
        """str, bool, int or float, for a field that is not a message."""
        return _TYPES.get(self.field.type, int)

    @property
    def default(self) -> Any:
        """None where the rule gives none."""
        values = [text if self.value_type is str else json.loads(text) for text in self.rule.default]
        return (values or None) if self.repeated else next(iter(values), None)

    @property
    def allowed(self) -> str:
        """The choices or the range, in words. Empty where any value will do."""
        if choices := [*self.rule.choices, *filter(None, [self.rule.or_else])]:
            return f"{', '.join(choices[:-1])} or {choices[-1]}"
        return " and ".join(f"{words} {bound:,.10g}" for words, _, bound in self._bounds())

    @property
    def help(self) -> str:
        sentences = [self.comment]
        if self.allowed:
            sentences.append(f"{'Each is' if self.repeated else 'It is'} {self.allowed}.")
        if self.rule.default:
            sentences.append(f"Default: {', '.join(self.rule.default)}.")
        return " ".join(sentences)

    def check(self, value: Any) -> None:
        """Raise ValueError, saying what is allowed, where a value breaks the rule."""
        rule = self.rule
        if value is None:
            return
        if rule.max_length and len(value) > rule.max_length:
            raise ValueError(
                f"should have at most {rule.max_length:,} {'items' if self.repeated else 'characters'}"
            )
        if not (bounds := self._bounds()) and (not rule.choices or rule.or_else):
            return
        for item in value if self.repeated else [value]:
            if not (
                all(holds(item, bound) for _, holds, bound in bounds) if bounds else item in rule.choices
            ):
                raise ValueError(f"should be {self.allowed}")

    def _bounds(self) -> list[tuple[str, Any, float]]:
        given = {field.name: value for field, value in self.rule.ListFields()}
        return [(words, holds, given[name]) for name, (words, holds) in _BOUNDS.items() if name in given]


@cache
def options_of(message: Descriptor) -> dict[str, Option]:
    return {field.name: Option(field, *_rule_and_comment(field)) for field in message.fields}


def offered(message: Any) -> dict[str, Option]:
    """The options that a front end offers. Those of an inner message stand beside the rest.

    The inner message's `name` takes the name of the field that holds it.
    """
    found: dict[str, Option] = {}
    for name, option in options_of(message).items():
        if option.group:
            inner = offered(option.group)
            found |= {name if own == "name" else own: part for own, part in inner.items()}
        elif not option.rule.part_of and option.field.message_type is not common_pb2.JobOptions.DESCRIPTOR:
            found[name] = option
    return found


def comment_on(full_name: str) -> str:
    """The proto files' comment on a service, an RPC, a message or a field."""
    return _comments().get(full_name.removeprefix(f"{v1.__name__}."), "")


def _rule_and_comment(field: FieldDescriptor) -> tuple[common_pb2.Rule, str]:
    rule = field.GetOptions().Extensions[common_pb2.rule]
    if not rule.like:
        return rule, comment_on(field.full_name)
    all_services()  # Loads the file that has it.
    return _rule_and_comment(descriptor_pool.Default().FindFieldByName(f"{v1.__name__}.{rule.like}"))


@cache
def _comments() -> dict[str, str]:
    return json.loads(files(v1).joinpath("comments.json").read_text("utf-8"))
