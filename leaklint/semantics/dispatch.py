"""Calls that leave the project, each sent to the role that a library file gives it."""

from __future__ import annotations

from dataclasses import replace

from leaklint.flow.events import Prediction, Steer
from leaklint.flow.lineage import ASSUMED, MAYBE, Learned, marks_of_kind
from leaklint.interpreter import containers
from leaklint.interpreter.methods import call_method
from leaklint.interpreter.operators import has_rows
from leaklint.interpreter.values import (
    Arguments,
    Const,
    Data,
    External,
    Function,
    Instance,
    Mapping,
    OneOf,
    Scalar,
    Sequence,
    Super,
    Value,
    all_marks,
    marks_in,
)
from leaklint.libraries.entries import Entry
from leaklint.libraries.words import suggests
from leaklint.semantics import (
    formulas,
    networks,
    scoring,
    tasks,
)
from leaklint.semantics.objects import Formula, component_of, stand_in
from leaklint.semantics.tables import (
    as_table,
    elementwise,
    holds_data,
    leading,
    opaque,
    side_by_side,
)
from leaklint.semantics.world import ROLES, Call, World

# The roles that mean something on a value with no rows, such as a score or a path.
ON_SCALARS = {
    "feed",
    "statistic",
    "sort",
    "head",
    "backward",
    "write",
    "join-path",
    "folder",
    "open",
    "outcome",
}
_TAKE_FORMULAS = {"column", "alias", "over", "with-columns", "filter", "group", "merge", "sort"}
_ON_TASKS = {"start-task", "chain", "outcome"}


class Dispatcher:
    def __init__(self, world: World) -> None:
        self.world = world
        self._m = world.m
        self._facts = world.facts

    def knows(self, package: str) -> bool:
        return package in self._facts.packages

    def undefined(self, name: str, star_imports: list[str]) -> Value | None:
        """A name that nothing binds: from a star import, or from a cell that is gone."""
        for module in star_imports:
            if self._facts.call(f"{module}.{name}") or self._facts.has_module(module, name):
                return External(f"{module}.{name}")
        if name in self._facts.aliases:
            return External(self._facts.aliases[name])
        distinctive = name[0].isupper() or "_" in name
        package = self._facts.package_of(name) if distinctive else None
        return External(f"{package}.{name}") if package else None

    def _run(self, entry: Entry, name: str, arguments: Arguments) -> Value | None:
        m = self._m
        if "names-columns" in entry.traits and entry.role != "column":
            first, *others = arguments.positional or [Const("*")]
            if containers.is_name(first) or isinstance(first, OneOf):
                named = formulas.column_formula(m, first)
                arguments = Arguments([named, *others], arguments.keywords)
        if entry.role not in _TAKE_FORMULAS and formulas.has_formula(arguments.values()):
            return formulas.later_call(
                m,
                arguments,
                lambda given: self._run(entry, name, given) or self._unknown(name, given),
            )
        return ROLES[entry.role](Call(self.world, entry, name, arguments, m.place))

    def call(self, callee: Value, arguments: Arguments) -> Value:
        if isinstance(callee, External):
            name = callee.path.rpartition(".")[2]
            entry = self._facts.call(callee.path)
            result = self._run(entry, name, arguments) if entry else None
            return result or self._unknown(
                name, arguments, known=self.knows(callee.path.partition(".")[0])
            )
        if isinstance(callee, tasks.Task):
            return callee.called(arguments)
        if isinstance(callee, Instance) and callee.of.foreign_bases:
            stand_in(self.world, callee)
        component = component_of(callee)
        if component and component.role in ("stateless", "transformer"):
            return self.method(callee, "transform", arguments)
        if component:
            return networks.forward(self.world, component, arguments)
        if isinstance(callee, Scalar):
            return elementwise(self.world, [callee, *arguments.values()])
        names = self._m.flow.names(callee.table.rows) if isinstance(callee, Data) else ()
        # A layer that was given fitted weights hands them on to the network that it is part of.
        fitted = frozenset(k for k in marks_of_kind(marks_in(callee), Learned) if k.kind == "fit")
        return self._unknown(
            " ".join(sorted(names)), replace(arguments, spread=arguments.spread | fitted)
        )

    def _unknown(self, name: str, arguments: Arguments, *, known: bool = False) -> Value:
        """A call to code that is not in view passes its arguments' lineage on."""
        m, values = self._m, arguments.values()
        if formulas.has_formula(values):
            return formulas.later_call(m, arguments, lambda given: self._unknown(name, given))
        marks = all_marks(values) | arguments.spread
        if marks:
            marks -= {steer for steer in marks_of_kind(marks, Steer) if steer.use == "idle"}
            scoring.report(m, marks)
        if suggests(name, "metric") and marks_of_kind(marks, Prediction):
            return Scalar(scoring.judged(self.world, values))
        if not known and (
            any(map(holds_data, values)) or suggests(name, "metric") or suggests(name, "test")
        ):
            scoring.escape(values)
        tables = [t for v in values if holds_data(v) and (t := as_table(self.world, v))]
        lead = leading(tables)
        if lead is None:
            result = m.unknown(name)
            result.table = result.table.marked(marks)
            return result
        peers = [table for table in tables if table.rows.pieces == lead.rows.pieces]
        merged = side_by_side(peers) if len(peers) > 1 else lead
        return Data(
            opaque(merged)
            .marked(marks - merged.marks - {MAYBE})
            ._replace(positions=False, library=None)
        )

    def method(self, receiver: Value, name: str, arguments: Arguments) -> Value:
        if isinstance(receiver, (Function, tasks.Task, tasks.Future)):
            entry = self._facts.member("object-methods", name)
            if (
                entry
                and entry.role in _ON_TASKS
                and (result := self._run(entry, name, arguments.after(receiver)))
            ):
                return result
            if not isinstance(receiver, tasks.Future):
                return receiver
            return call_method(self._m, receiver.get(), name, arguments)
        if isinstance(receiver, Super):
            receiver = receiver.receiver
        if isinstance(receiver, Instance):
            stand_in(self.world, receiver)
        with_receiver = arguments.after(receiver)
        for entry in self._method_entries(receiver, name, arguments):
            if result := self._run(entry, name, with_receiver):
                return result
        if isinstance(receiver, (Scalar, Const, OneOf, Sequence, Mapping)) and not holds_data(
            receiver
        ):
            if not any(map(holds_data, arguments.values())):
                return Scalar(all_marks(with_receiver.values()))
        if isinstance(receiver, Data) and receiver.table.rows.sources[0].kind == "parameter":
            if not arguments.values() and not receiver.learner:
                return Data(opaque(receiver.table))
        if component := component_of(receiver):
            handed_rows = any(map(holds_data, arguments.values()))
            component.model.escaped |= handed_rows and component.role == "unknown"
            return self._unknown(name, arguments)
        is_a_tool = (
            isinstance(receiver, Data)
            and _may_be_an_object(receiver)
            and any(map(holds_data, arguments.values()))
        )
        passes_on = isinstance(receiver, (Formula, Scalar)) or (
            holds_data(receiver) and not is_a_tool
        )
        return self._unknown(name, with_receiver if passes_on else arguments)

    def _method_entries(self, receiver: Value, name: str, arguments: Arguments) -> list[Entry]:
        facts, component = self._facts, component_of(receiver)
        on_objects = facts.member("object-methods", name)
        feeding = facts.member_with_role("methods", name, "feed")
        if feeding and any(isinstance(v, Mapping) for v in arguments.values()):
            return [feeding]
        if component or isinstance(receiver, Instance):
            own = component.made_by.entry.methods.get(name) if component else None
            found = own or on_objects
            return [found] if found else []
        library = receiver.table.library if isinstance(receiver, Data) else None
        on_data = facts.member(
            "methods", name, "polars" if isinstance(receiver, Formula) else library
        )
        if not isinstance(receiver, (Data, Formula)) and not holds_data(receiver):
            return [on_data] if on_data and on_data.role in ON_SCALARS else []
        if not isinstance(receiver, Data) or (
            has_rows(receiver) and not _may_be_an_object(receiver)
        ):
            return [on_data] if on_data else []
        # An unknown object is no table if it is handed one.
        handed_data = any(isinstance(v, Data) or holds_data(v) for v in arguments.positional[:1])
        ordered = (on_objects, on_data) if handed_data or on_data is None else (on_data,)
        return [entry for entry in ordered if entry]


def _may_be_an_object(data: Data) -> bool:
    """Whether it came from unseen code, which may have returned a model and not a table."""
    table = data.table
    unpickled = not (table.labelled or table.columns or table.rows.parts or table.library)
    return table.rows.vague or unpickled or ASSUMED in table.marks
