"""The state of an interpretation, and what it asks of whoever knows the libraries.

libcst's classes are abstract ones, for which a failed `isinstance` costs as much as a whole step.
So the interpreter's busiest code asks `type(node) is ...`.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

import libcst as cst

from leaklint.flow.clock import Loop, tick
from leaklint.flow.events import Event
from leaklint.flow.graph import Flow
from leaklint.flow.lineage import NO_MARKS, Marks
from leaklint.flow.rows import Source, SourceKind
from leaklint.flow.table import Table
from leaklint.flow.tuples import build
from leaklint.interpreter.heap import Changes, Heap
from leaklint.interpreter.recursion import Recursion
from leaklint.interpreter.values import (
    Arguments,
    Data,
    Function,
    Instance,
    Module,
    Scalar,
    Scope,
    Sequence,
    Value,
)
from leaklint.sources.document import Cell, Place

E = TypeVar("E", bound=Event)


class OutOfStepsError(Exception):
    pass


class Domain(Protocol):
    """The meaning of every value and operation that Python alone does not settle."""

    def knows(self, package: str) -> bool: ...
    def undefined(self, name: str, star_imports: list[str]) -> Value | None: ...
    def call(self, callee: Value, arguments: Arguments) -> Value: ...
    def method(self, receiver: Value, name: str, arguments: Arguments) -> Value: ...
    def own_method(
        self, receiver: Instance, name: str, arguments: Arguments, run: Callable[[], Value]
    ) -> Value: ...
    def returned(self, name: str, arguments: Arguments, result: Value) -> Value: ...
    def decorate(self, decorator: Value, arguments: Arguments, target: Value) -> Value: ...
    def attribute(self, owner: Value, name: str) -> Value: ...
    def set_attribute(self, owner: Value, name: str, value: Value) -> None: ...
    def item(self, owner: Value, key: Value) -> Value: ...
    def set_item(self, owner: Value, key: Value, value: Value) -> None: ...
    def delete_item(self, owner: Value, key: Value) -> None: ...
    def operate(self, operator: str, operands: tuple[Value, ...]) -> Value: ...
    def tested(self, operator: str, left: Value, right: Value) -> Marks: ...
    def update(self, operator: str, target: Value, operand: Value) -> Value: ...
    def choose(self, condition: Value, options: list[Value]) -> Value | None: ...
    def element(self, iterable: Value, loop: Loop) -> Value: ...
    def unpack(self, value: Value, count: int) -> list[Value]: ...
    def collect(self, into: Sequence | None, item: Value) -> Value: ...
    def is_a_list(self, value: Value) -> bool: ...
    def one_pass_of(self, value: Value) -> Value | None: ...
    def decided(self, condition: Value, changes: Changes) -> None: ...
    def escape(self, values: list[Value]) -> None: ...
    def bound(self, name: str, value: Data) -> None: ...
    def stopped(self, condition: Value) -> None: ...
    def report(self, value: Value) -> None: ...


class Importer(Protocol):
    def find(self, name: str, level: int = 0, *, beside_only: bool = False) -> Module | None: ...
    def submodule(self, package: Module, name: str) -> Module | None: ...
    def run_inline(self, path: str) -> None: ...
    def extend_path(self, folder: str) -> None: ...


@dataclass(eq=False, repr=False)
class Frame:
    function: Function | None = None
    receiver: Value | None = None
    called_at: Place | None = None
    returns: list[Value] = field(default_factory=list)
    yields: Sequence | None = None
    # The conditions that decided which `return` was reached.
    conditions: list[Value] = field(default_factory=list)
    began: int = field(default_factory=tick)


Evaluator = Callable[["Machine", Any], Value]
Executor = Callable[["Machine", Any], None]


class Machine:
    domain: Domain
    importer: Importer
    scope: Scope
    cell: Cell
    statement: cst.CSTNode
    node: cst.CSTNode

    def __init__(self, evaluators: dict[type, Evaluator], executors: dict[type, Executor]) -> None:
        self._evaluators = evaluators
        self._executors = executors
        self.flow = Flow()
        self.heap = Heap()
        self.recursion = Recursion()
        self.frames = [Frame()]
        self.loops: tuple[Loop, ...] = ()
        # How the block at hand is being left: return, break, continue or raise.
        self.exit: str | None = None
        # Whether this code may not run, and the marks of the conditions that decide it.
        self.conditional = False
        self.control: Marks = NO_MARKS
        self.steps_left = 0
        self.entry = 0
        self.task: str | None = None
        self.functions: dict[cst.CSTNode, Function] = {}
        self.called: set[cst.CSTNode] = set()

    def evaluate(self, node: cst.CSTNode) -> Value:
        self.steps_left -= 1
        if self.steps_left < 0:
            raise OutOfStepsError
        evaluator = self._evaluators.get(type(node))
        return evaluator(self, node) if evaluator else Scalar()

    def run(self, block: cst.BaseSuite | cst.Module | cst.SimpleStatementLine) -> None:
        for statement in block.body:
            if self.steps_left < 0:
                raise OutOfStepsError
            if type(statement) is cst.SimpleStatementLine:
                self.run(statement)
            elif executor := self._executors.get(type(statement)):
                self.steps_left -= 1
                self.statement = self.node = statement
                if self.task:
                    self.flow.tasks.setdefault(statement, self.task)
                executor(self, statement)
            if self.exit:
                return

    @property
    def place(self) -> Place:
        return build(Place, (self.cell, self.node, self.statement))

    @property
    def symbolic_loop(self) -> Loop | None:
        for loop in reversed(self.loops):
            if loop.symbolic:
                return loop
        return None

    def source(self, kind: SourceKind, name: str = "") -> Source:
        return Source(kind, self.place, name, self.symbolic_loop)

    def unknown(self, name: str = "", kind: SourceKind = "unknown") -> Data:
        return Data(Table.of(self.source(kind, name)))

    def stamp(self, event: E) -> E:
        event.entry, event.loops, event.task = self.entry, self.loops, self.task
        event.called_at = self.frames[1].called_at if len(self.frames) > 1 else None
        return event

    def record(self, event: E) -> E:
        self.flow.add(self.stamp(event))
        return event

    def lookup(self, name: str) -> Value | None:
        scope: Scope | None = self.scope
        while scope is not None:
            if (value := scope.variables.get(name)) is not None:
                return value
            scope = scope.parent
        return None

    def bind(self, name: Hashable, value: Value) -> None:
        scope = self.scope.outer.get(str(name), self.scope)
        self.heap.put(scope, scope.variables, name, value)
        if isinstance(value, Data):
            self.domain.bound(str(name), value)
