"""Changes to objects, which a branch can take back, and what two branches add up to."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from leaklint.flow.clock import tick
from leaklint.flow.lineage import NO_MARKS, Marks
from leaklint.flow.table import Table, either
from leaklint.interpreter.values import (
    Const,
    Content,
    Data,
    External,
    Mapping,
    Mutable,
    Scalar,
    Sequence,
    Value,
    is_none,
    key_of,
    marks_in,
)

ABSENT: Any = object()


class Change(NamedTuple):
    owner: Mutable
    slots: dict[Any, Any]
    key: Hashable
    before: Any
    after: Any


Changes = dict[tuple[int, Hashable], Change]


class Heap:
    def __init__(self) -> None:
        self._changes: Changes = {}
        # Only objects older than the branch at hand need their changes undone.
        self._branch_began = -1

    def put(self, owner: Mutable, slots: dict[Any, Any], key: Hashable, value: object) -> None:
        if owner.born < self._branch_began:
            earlier = self._changes.get((id(slots), key))
            before = earlier.before if earlier else slots.get(key, ABSENT)
            self._changes[id(slots), key] = Change(owner, slots, key, before, value)
        _store(slots, key, value)

    def set(self, owner: Mutable, attribute: str, value: object) -> None:
        self.put(owner, vars(owner), attribute, value)

    def attempt(self, run: Callable[[], object]) -> Changes:
        """Run a branch, undo what it changed, and return the changes."""
        outer = self._changes, self._branch_began
        self._changes, self._branch_began = {}, tick()
        try:
            run()
            return self._changes
        finally:
            for change in self._changes.values():
                _store(change.slots, change.key, change.before)
            self._changes, self._branch_began = outer

    def apply(self, changes: Changes) -> None:
        for change in changes.values():
            self.put(change.owner, change.slots, change.key, change.after)

    def merge(self, first: Changes, second: Changes, control: Marks) -> None:
        for slot, change in {**second, **first}.items():
            one = first[slot].after if slot in first else change.before
            other = second[slot].after if slot in second else change.before
            if slot not in first:
                one, other = other, one
            self.put(change.owner, change.slots, change.key, _join_state(one, other, control))


def _store(slots: dict[Any, Any], key: Hashable, value: object) -> None:
    if value is ABSENT:
        slots.pop(key, None)
    else:
        slots[key] = value


def _join_state(first: Any, second: Any, control: Marks) -> object:
    if first is ABSENT or second is ABSENT:
        return second if first is ABSENT else first
    if isinstance(first, Value) and isinstance(second, Value):
        return join(first, second, control)
    if isinstance(first, Table):
        return either(first, second)
    if isinstance(first, Content):
        return _join_content(first, second, control)
    return first


def _join_content(first: Content, second: Content, control: Marks) -> Content:
    items = {key_of(i) if isinstance(i, Const) else i: i for i in first.items + second.items}
    marks = first.marks | second.marks | control
    return Content(tuple(items.values()), exact=False, sure=False, marks=marks)


def join(first: Value, second: Value, control: Marks = NO_MARKS, depth: int = 3) -> Value:
    """One value for two paths. Where they differ in kind, it follows the more telling one."""
    if first is second or is_none(second):
        return first
    if is_none(first):
        return second
    if isinstance(first, Const) and isinstance(second, Const) and first.value == second.value:
        return first
    if isinstance(first, (Const, Scalar)) and isinstance(second, (Const, Scalar)):
        return Scalar(marks_in(first) | marks_in(second) | control)
    if isinstance(first, Data) and isinstance(second, Data):
        if first.learner or second.learner:
            return first if first.learner else second
        table = either(first.table, second.table)
        return first if table is first.table else second if table is second.table else Data(table)
    if isinstance(first, Sequence) and isinstance(second, Sequence) and depth:
        return _join_sequences(first, second, control, depth)
    if isinstance(first, Mapping) and isinstance(second, Mapping) and depth:
        entries = {**second.entries, **first.entries}
        for key in first.entries.keys() & second.entries.keys():
            entries[key] = join(first.entries[key], second.entries[key], control, depth - 1)
        return Mapping(entries, exact=False)
    return second if _weight(second, first) > _weight(first, second) else first


def _join_sequences(first: Sequence, second: Sequence, control: Marks, depth: int) -> Sequence:
    a, b = first.content, second.content
    names = all(isinstance(item, Const) and isinstance(item.value, str) for item in a.items)
    if a.exact and b.exact and not names:
        if len(a.items) != len(b.items):
            return first if len(a.items) > len(b.items) else second
        pairs = zip(a.items, b.items, strict=True)
        return Sequence.of((join(x, y, control, depth - 1) for x, y in pairs), first.kind)
    return Sequence(_join_content(a, b, control), first.kind)


def _weight(value: Value, other: Value) -> int:
    if isinstance(value, (Const, Scalar)):
        # Beside a number that was computed, a library's name is a constant such as infinity.
        return 3 if marks_in(value) and isinstance(other, External) else 0
    return 1 if isinstance(value, Data) and value.table.rows.vague else 2
