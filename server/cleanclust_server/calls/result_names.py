"""Labels and `latest`, turned into ids before any other code sees them."""

from collections.abc import Sequence
from functools import cache

from google.protobuf.descriptor import Descriptor
from google.protobuf.message import Message

from cleanclust.contract import job_methods, providers
from cleanclust.errors import NotFound
from cleanclust.options import Option, options_of

from ..inputs.request import is_result_id
from ..store.labels import LATEST, find_label
from ..store.names import normal_name
from ..store.results import latest_result
from .call import Call


def result_id(call: Call, name: str, kinds: Sequence[str] = ()) -> str:
    """The id that a label stands for, or the caller's `latest` of these kinds. Anything else is returned."""
    if is_result_id(name) or not set(name).isdisjoint(":@/"):  # No label has these.
        return name
    if normal_name(name) != LATEST:
        label = find_label(call.store.database, normal_name(name))
        return label.result if label else name
    if id := latest_result(call.store.database, call.user.account, kinds or list(job_methods())):
        return id
    raise NotFound(f"latest: you have no result of {' or '.join(kinds) or 'any kind'} yet.")


def put_in_result_ids(call: Call, request: Message) -> None:
    """Change each field that may name a result. Choices, collections and datasets keep their meaning."""
    for option, kinds in _naming_results(request.DESCRIPTOR):
        value = getattr(request, option.name)
        if option.field.message_type:
            for part in value if option.repeated else [value]:
                put_in_result_ids(call, part)
            continue
        kept = {"", *option.rule.choices}
        for input, family in (("gene sets", "sets"), ("dataset", "dataset")):
            if input in option.rule.names:
                kept |= {release.name for release in call.store.releases if release.family == family}
        names = list(value) if option.repeated else [value]
        ids = [name if normal_name(name) in kept else result_id(call, name, kinds) for name in names]
        if ids != names and option.repeated:
            value[:] = ids
        elif ids != names:
            setattr(request, option.name, ids[0])


@cache
def _naming_results(message: Descriptor) -> list[tuple[Option, list[str]]]:
    """The fields that name results, each with the kinds that fit, and the messages that hold such fields."""
    found = []
    for option in options_of(message).values():
        kinds = [kind for input in option.rule.names for kind in providers(input)]
        if kinds or (option.field.message_type and _naming_results(option.field.message_type)):
            found.append((option, kinds))
    return found
