"""Shows that two expressions hold the same rows in the same order.

The flow graph knows which rows a value may hold. Repeating a split needs more: row 7 of one value
must be row 7 of the other. So only operations that are known to keep rows in place are followed.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

import libcst as cst

from leaklint.fixes import knowledge
from leaklint.fixes.effects import Change
from leaklint.fixes.operations import Operations
from leaklint.fixes.outline import Outline, Step
from leaklint.fixes.syntax import (
    RefusedError,
    argument,
    bound_to,
    called,
    code,
    items,
    need,
    receiver,
    root,
    target_of,
    value_of,
    walk,
)


class Origin(NamedTuple):
    """Where a sequence of rows was made. Equal origins mean equal rows, position by position."""

    key: Hashable
    # The code that made it, if there is any.
    node: cst.CSTNode | None = None
    # The rows that it is a part of.
    whole: Origin | None = None

    @property
    def chain(self) -> list[Origin]:
        """From the widest rows down to these."""
        return [*(self.whole.chain if self.whole else []), self]


class _Parameter(NamedTuple):
    function: Step
    name: str


class Alignment(Operations):
    def __init__(self, outline: Outline) -> None:
        super().__init__(outline)
        self._found: dict[tuple[str, Step], Origin] = {}
        self._entered: set[Hashable] = set()

    def origin(self, node: cst.BaseExpression) -> Origin:
        return self._from_callers(self._local(node))

    def origin_at(self, name: str, at: Step) -> Origin:
        return self._from_callers(self._local_at(name, at))

    def origin_from(self, node: cst.BaseExpression, at: Step) -> Origin:
        """The rows of an expression in a function, whose outer variables are as they are `at`."""
        if self.outline.step(node).scope is at.scope:
            return self.origin(node)
        while not isinstance(node, cst.Name):
            node = need(self.kept(node), "its rows are made inside the function")
        need(self._is_outer(node), "it is the function's own")
        return self.origin_at(node.value, at)

    def origin_in_call(self, node: cst.BaseExpression, call: cst.Call) -> Origin:
        """The rows that an expression inside a function has during one of its calls."""
        function = need(self.functions.callee(call), "not the file's own function")
        inner = self._local(node)
        if given := _argument_behind(inner, function, call):
            return self.origin(given)
        is_outer = isinstance(name := root(node), cst.Name) and self._is_outer(name)
        is_only_call = self.functions.sites(function) == [call]
        return self.origin(node) if is_outer or is_only_call else Origin((call, inner))

    def _is_outer(self, name: cst.Name) -> bool:
        at = self.outline.step(name)
        return self.outline.home(name.value, at) is not at.scope

    def require_table(self, node: cst.BaseExpression) -> None:
        """Refuse an iterator, which cannot be split or read twice."""
        self.origin(node)

    def training_part(self, split: cst.Call, position: int) -> Origin:
        return self._from_callers(self._training_part(split, position))

    def _training_part(self, split: cst.Call, position: int) -> Origin:
        data = need(argument(split, position), "the split's arguments are not in view")
        return Origin(split, split, self._local(data))

    def _from_callers(self, origin: Origin) -> Origin:
        """A parameter has the rows of its argument, if every call gives the same."""
        if origin.whole:
            return origin._replace(whole=self._from_callers(origin.whole))
        if not isinstance(origin.key, _Parameter) or origin.key in self._entered:
            return origin
        self._entered.add(origin.key)
        try:
            given = {self.origin(value) for value in self.functions.given(*origin.key)}
        finally:
            self._entered.remove(origin.key)
        return given.pop() if len(given) == 1 else origin

    def _local(self, node: cst.BaseExpression) -> Origin:
        """An origin in which a function's parameters stand for themselves."""
        if isinstance(node, cst.Name):
            if inner := self.outline.inner_scope(node):
                frame = self._applied_to(inner)
                return self._local(frame) if frame else Origin(node)
            return self._local_at(node.value, self.outline.step(node))
        need(not _is_lazy(node), "the rows can be read only once")
        if (kept := self.kept(node)) and not _is_lazy(kept):
            return self._local(kept)
        if parts := self.side_by_side(node):
            counts = Counter(map(self.origin, parts))
            # pandas lines its parts up by index, which need not be by position.
            if len(counts) == 1 or called(node) in (*knowledge.SIDE_BY_SIDE, "concatenate"):
                most = counts.most_common(1)[0][0]
                return self._local(next(part for part in parts if self.origin(part) == most))
        if whole := self.sliced(node) or self.masked(node) or self.arranged(node):
            return Origin(node, node, self._local(whole))
        return self._result(node, None) or Origin(node, node)

    def _applied_to(self, function: cst.CSTNode) -> cst.BaseExpression | None:
        """The frame whose columns are in turn given to a lambda."""
        call = self.outline.parent.get(self.outline.parent[function])
        if not isinstance(function, cst.Lambda) or not isinstance(call, cst.Call):
            return None
        frame = receiver(call) if called(call) == "apply" and len(call.args) == 1 else None
        if frame is None or any(called(inner) == "groupby" for inner in walk(frame)):
            return None
        return frame if self.is_pandas(frame) and not self.is_one_column(frame) else None

    def _result(self, call: cst.BaseExpression, position: int | None) -> Origin | None:
        """The rows that one of the file's own functions returns."""
        function, value = self.functions.callee(call), self.functions.returned(call, position)
        if not function or not value or not isinstance(call, cst.Call) or call in self._entered:
            return None
        self._entered.add(call)
        try:
            inner = self._local(value)
        finally:
            self._entered.remove(call)
        if given := _argument_behind(inner, function, call):
            return self._local(given)
        if self.functions.sites(function) == [call] and self.functions.runs_once(
            self.outline.step(call)
        ):
            return inner
        # Each call makes rows of its own, which its results may share.
        return Origin((call, inner))

    def _local_at(self, name: str, at: Step) -> Origin:
        if (name, at) not in self._found:
            # While it is being worked out, it equals nothing else.
            self._found[name, at] = Origin(object())
            try:
                self._found[name, at] = self._of_variable(name, at)
            except RefusedError:
                del self._found[name, at]
                raise
        return self._found[name, at]

    def _of_variable(self, name: str, at: Step) -> Origin:
        for step, change in reversed(self.outline.writes(name, at)):
            if self._keeps(step, change):
                continue
            if step.order >= at.order:
                break
            if step is at.scope:
                return Origin(_Parameter(step, name))
            if change.binds and step.precedes(at) and (origin := self._assigned(name, step)):
                return origin
            if collected := self._collected(name, step, at):
                return self._local(collected)
            return Origin((name, step, frozenset(step.loops & at.loops)))
        return Origin(object())

    def _assigned(self, name: str, step: Step) -> Origin | None:
        target, value = target_of(step.node), value_of(step.node)
        if value is None or isinstance(target, cst.Name):
            return self._local(value) if value else None
        names = [code(item) for item in items(target)]
        if names.count(name) != 1:
            return None
        position = names.index(name)
        if len(items(value)) == len(names):
            return self._local(items(value)[position])
        if isinstance(value, cst.Call) and called(value) == knowledge.SPLIT:
            return None if position % 2 else self._training_part(value, position // 2)
        return self._result(value, position)

    def _collected(self, name: str, step: Step, at: Step) -> cst.BaseExpression | None:
        """What a loop goes over, if each pass adds one item to a list that starts empty."""
        loop = step.parents[-1] if step.parents else None
        if called(value_of(step.node)) != "append" or not loop or loop in at.loops:
            return None
        *_, (start, _) = [(step, None), *self.outline.writes(name, loop)]
        empty = value_of(start.node) if isinstance(target_of(start.node), cst.Name) else None
        inside = [other for other in self.outline.steps if loop in other.parents]
        is_steady = (
            isinstance(empty, cst.List)
            and not empty.elements
            and start.branches == loop.branches
            and loop.precedes(at)
            and [s for s in inside if any(c.name == name for c in s.changes)] == [step]
            and not any(isinstance(s.node, cst.Break | cst.Continue) for s in inside)
        )
        is_plain = isinstance(loop.node, cst.For) and not loop.node.orelse and is_steady
        return loop.node.iter if is_plain and not _is_lazy(loop.node.iter) else None  # type: ignore[attr-defined]

    def _keeps(self, step: Step, change: Change) -> bool:
        """Whether a write leaves the rows as they were, as `frame = frame.fillna(0)` does."""
        if not change.binds or not isinstance(target_of(step.node), cst.Name):
            return not change.moves_rows
        node = value_of(step.node)
        while node and (inner := self.kept(node) or self._passed_through(node)):
            node = inner
        return isinstance(node, cst.Name) and node.value == change.name

    def _passed_through(self, call: cst.BaseExpression) -> cst.BaseExpression | None:
        """The argument whose rows one of the file's own functions returns."""
        function, value = self.functions.callee(call), self.functions.returned(call, None)
        return _argument_behind(self._local(value), function, call) if function and value else None


def _argument_behind(
    origin: Origin, function: Step, call: cst.BaseExpression
) -> cst.BaseExpression | None:
    if not isinstance(origin.key, _Parameter) or origin.key.function is not function:
        return None
    definition = cst.ensure_type(function.node, cst.FunctionDef)
    return (bound_to(definition, cst.ensure_type(call, cst.Call)) or {}).get(origin.key.name)


def _is_lazy(node: cst.BaseExpression) -> bool:
    is_builtin = isinstance(node, cst.Call) and isinstance(node.func, cst.Name)
    return isinstance(node, cst.GeneratorExp) or (is_builtin and called(node) in knowledge.LAZY)
