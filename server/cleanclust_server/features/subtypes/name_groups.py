"""Giving groups of samples names, in a copy of their result."""

from collections import Counter
from dataclasses import replace

from cleanclust.errors import InvalidInput, examples
from cleanclust.v1 import subtypes_pb2 as pb

from ...inputs.request import Inputs, StoredResult
from ...inputs.sample_groups import group_numbers
from ...jobs.job_work import JobWork
from ...jobs.task import Task
from ...store.names import normal_name
from ...store.results import NewResult


class NameGroups(Task[StoredResult]):
    message = pb.NameGroupsRequest

    groups: str
    names: dict[str, str]

    def resolve(self, inputs: Inputs) -> StoredResult:
        return inputs.result(self.groups, "sample groups", role="original")

    def run(self, original: StoredResult, work: JobWork) -> NewResult:
        numbers = map(str, sorted(group_numbers(original).dropna().unique()))
        before = {number: number for number in numbers} | original.summary.get("group_names", {})
        number_of = {number: number for number in before} | {name: number for number, name in before.items()}
        if unknown := self.names.keys() - number_of.keys():
            raise InvalidInput(
                f"names: there is no group {examples(unknown)}. There are {examples(before.values(), 20)}."
            )
        after = before | {number_of[group]: normal_name(name) for group, name in self.names.items()}
        for name, uses in Counter(after.values()).items():
            if uses > 1 or not 0 < len(name) <= 100 or not name.isprintable():
                raise InvalidInput(
                    f"names: each group needs one of its own, of 1 to 100 characters; got {name[:80]!r}."
                )
        summary = original.summary | {"group_names": after}
        if (reference := summary.get("reference")) in number_of:
            summary["reference"] = after[number_of[reference]]
        noted = original["noted"]
        notes = [
            replace(note, items=tuple(noted["item"][noted["code"] == note.code]))
            for note in original.record.notes
        ]
        tables = {name: original[name] for name in original if name != "noted"}
        return NewResult(tables=tables, summary=summary, notes=notes, copy_of=original.record)
