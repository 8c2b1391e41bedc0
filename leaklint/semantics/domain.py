"""The interpreter's questions about libraries, other than calls: attributes, items, operators."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from leaklint.flow.clock import Loop
from leaklint.flow.events import Assignment, Prediction
from leaklint.flow.lineage import ASSUMED, Ahead, Marks, marks_of_kind
from leaklint.flow.table import Grouping, Table
from leaklint.interpreter import containers
from leaklint.interpreter.heap import Changes
from leaklint.interpreter.operators import has_rows
from leaklint.interpreter.values import (
    Arguments,
    Const,
    Data,
    External,
    Function,
    Instance,
    Mapping,
    Native,
    OneOf,
    Scalar,
    Sequence,
    Super,
    Value,
    marks_in,
)
from leaklint.libraries.words import suggests
from leaklint.semantics import (
    applying,
    assigning,
    columns,
    combining,
    datasets,
    declarations,
    fitted,
    formulas,
    frames,
    grouping,
    indexing,
    learning,
    masks,
    networks,
    operations,
    reshaping,
    sampling,
    scoring,
    sessions,
    shapes,
    sorting,
    splitting,
    standard,
    statistics,
    steering,
    storage,
    tasks,
    timelines,
    training,
)
from leaklint.semantics.dispatch import ON_SCALARS, Dispatcher
from leaklint.semantics.objects import Component, Folds, Formula, component_of, stand_in
from leaklint.semantics.tables import (
    as_table,
    elementwise,
    holds_data,
)
from leaklint.semantics.world import Call

# Importing these gives their roles a meaning.
ROLE_MODULES = (
    applying,
    combining,
    fitted,
    grouping,
    learning,
    reshaping,
    sampling,
    sessions,
    shapes,
    sorting,
    standard,
    statistics,
    storage,
    training,
)


class Libraries(Dispatcher):
    def own_method(
        self, receiver: Instance, name: str, arguments: Arguments, run: Callable[[], Value]
    ) -> Value:
        return networks.own_method(self.world, receiver, name, arguments, run)

    def returned(self, name: str, arguments: Arguments, result: Value) -> Value:
        return scoring.own_metric(self.world, name, arguments.values(), result)

    def decorate(self, decorator: Value, arguments: Arguments, target: Value) -> Value:
        return declarations.decorate(self.world, decorator, arguments, target)

    def attribute(self, owner: Value, name: str) -> Value:
        m = self._m
        if isinstance(owner, (Function, tasks.Task, tasks.Future)):
            is_task = isinstance(owner, tasks.Task) and name in ("fn", "function")
            return owner.function if isinstance(owner, tasks.Task) and is_task else owner
        if isinstance(owner, Super):
            owner = owner.receiver
        if isinstance(owner, Instance):
            stand_in(self.world, owner)
        component = component_of(owner)
        if component or isinstance(owner, Instance):
            return self._object_attribute(owner, component, name)
        if isinstance(owner, Data) and name in owner.members:
            return owner.members[name]
        library = owner.table.library if isinstance(owner, Data) else None
        entry = self._facts.member("attributes", name, library)
        is_column = isinstance(owner, Data) and name in owner.table.columns and not owner.table.lone
        if (
            entry
            and not is_column
            and (
                isinstance(owner, (Data, Formula)) or holds_data(owner) or entry.role in ON_SCALARS
            )
        ) and (result := self._run(entry, name, Arguments([owner]))):
            return result
        if isinstance(owner, Data):
            return indexing.by_name(m, owner, owner.table, Const(name))
        if isinstance(owner, Sequence) and not holds_data(owner) and entry:
            return owner
        if isinstance(owner, Mapping) and name not in ("get", "values", "__getitem__"):
            return m.unknown(name)
        return owner if isinstance(owner, Formula) else Scalar(marks_in(owner))

    def _object_attribute(self, owner: Value, component: Component | None, name: str) -> Value:
        entry = self._facts.member("object-attributes", name)
        if component and entry and (result := self._run(entry, name, Arguments([owner]))):
            return result
        if component and component.learned and name.endswith("_"):
            return Scalar(frozenset(component.learned))
        if self._facts.member("object-methods", name):
            return Native(lambda arguments: self.method(owner, name, arguments))
        members = (
            owner.members if isinstance(owner, Instance) else component.members if component else {}
        )
        if name not in members:
            members[name] = self._m.unknown(name)
        return members[name]

    def set_attribute(self, owner: Value, name: str, value: Value) -> None:
        if isinstance(owner, Component):
            owner.members[name] = value
        if not isinstance(owner, Data):
            return
        entry = self._facts.member("attributes", name)
        if entry and entry.role == "column-names":
            call = Call(self.world, entry, name, Arguments(), self._m.place)
            assigning.change(self._m, owner, frames.relabelled(call, owner.table, value))
        elif entry and entry.role == "row-files" and isinstance(value, Data):
            assigning.change(self._m, owner, owner.table.on(value.table.rows))
        elif entry and entry.role == "positions":
            timelines.set_row_labels(self.world, owner, value)
        elif containers.is_name(value) or (owner.table.rows.vague and not holds_data(value)):
            self._m.heap.put(owner, owner.members, name, value)
        elif not entry:
            assigning.put(self.world, owner, Const(name), value)

    def item(self, owner: Value, key: Value) -> Value:
        if isinstance(owner, tasks.Future):
            return owner.item(key)
        if isinstance(owner, External) and self._facts.call(owner.path):
            return self.call(owner, Arguments([key]))
        if isinstance(owner, Folds):
            return splitting.fold_at(self.world, owner, key)
        if best := steering.first_of(self._m, owner, key):
            return best
        # A slice of a pipeline may leave out its model, so it is not the same object.
        if isinstance(owner, Formula) or (
            isinstance(owner, Component) and owner.role != "pipeline"
        ):
            return owner
        if isinstance(key, Formula) and isinstance(owner, Data):
            key = key.on(owner)
        if (
            isinstance(owner, Sequence)
            and not holds_data(owner)
            and (
                all(map(containers.is_name, owner.content.items))
                and not owner.content.blocks
                and not _picks_rows(key)
            )
        ):
            marks = marks_in(owner) | marks_in(key)
            return Sequence(owner.content._replace(exact=False, sure=False, marks=marks))
        data = owner if isinstance(owner, Data) else None
        if isinstance(owner, (Sequence, Instance)) and (table := as_table(self.world, owner)):
            data = Data(table)
        if data is None:
            marks = marks_in(owner) | marks_in(key)
            return (
                elementwise(self.world, [key, Scalar(marks)])
                if (has_rows(key) and not isinstance(owner, Scalar)) or _is_lookup(key)
                else self._part_of(owner, marks)
            )
        return indexing.get(self.world, data, key)

    def _part_of(self, owner: Value, marks: Marks) -> Value:
        return (
            Scalar(marks)
            if marks or isinstance(owner, (Scalar, Const, OneOf)) or _is_empty(owner)
            else self._m.unknown()
        )

    def set_item(self, owner: Value, key: Value, value: Value) -> None:
        if isinstance(owner, Data):
            assigning.put(self.world, owner, key, value)

    def delete_item(self, owner: Value, key: Value) -> None:
        if isinstance(owner, Data):
            assigning.change(
                self._m, owner, columns.without_columns(self._m, owner.table, columns.names_of(key))
            )

    def operate(self, operator: str, operands: tuple[Value, ...]) -> Value:
        if operator in (">>", "<<") and self.world.waiting:
            tasks.link(self.world, *operands[:: 1 if operator == ">>" else -1])
            return operands[1]
        if operator != "filter" and formulas.has_formula(list(operands)):
            return formulas.later(
                self._m, list(operands), lambda given: self.operate(operator, tuple(given))
            )
        return operations.operate(self.world, operator, operands)

    def tested(self, operator: str, left: Value, right: Value) -> Marks:
        return operations.tested(operator, left, right)

    def update(self, operator: str, target: Value, operand: Value) -> Value:
        result = self.operate(operator, (target, operand))
        if (
            isinstance(target, Data)
            and isinstance(result, Data)
            and not target.table.element
            and target.base is None
        ):
            self._m.heap.set(target, "table", result.table)
            return target
        return result

    def choose(self, condition: Value, options: list[Value]) -> Value | None:
        return operations.chosen(self.world, condition, options)

    def element(self, iterable: Value, loop: Loop) -> Value:
        if isinstance(iterable, Folds) or (
            isinstance(iterable, Component) and iterable.role == "splitter"
        ):
            return splitting.one_fold(self.world, iterable, loop)
        if isinstance(iterable, tasks.Future):
            item = containers.any_item(self._m, iterable.get(), loop)
            return tasks.Future(self.world, lambda: item, [iterable])
        table = as_table(self.world, iterable)
        if table is None:
            return self._m.unknown()
        if isinstance(table.view, Grouping):
            return datasets.one_group(self.world, table, loop)
        if table._replace(element=None).yields_names:
            name = containers.any_item(self._m, columns.column_list(table), loop)
            if (
                isinstance(iterable, Data)
                and iterable.base
                and iterable.accessor == indexing.BY_COLUMN
            ):
                return Sequence.of((name, self.item(iterable.base, name)), "tuple")
            return name
        return datasets.one_row(table, loop)

    def unpack(self, value: Value, count: int) -> list[Value]:
        if isinstance(value, tasks.Future):
            return [value.item(Const(index)) for index in range(count)]
        table = as_table(self.world, value)
        if table is None:
            return [self._m.unknown() for _ in range(count)]
        if table.fields:
            return [Data(table.fields[min(i, len(table.fields) - 1)]) for i in range(count)]
        if table.element:
            return [indexing.get(self.world, Data(table), Const(i)) for i in range(count)]
        if marks_of_kind(table.marks, Prediction):
            return [Data(table) for _ in range(count)]
        if ASSUMED in table.marks and not table.rows.vague:
            parts = (masks.unknown_part(self._m, table.rows, (value, i)) for i in range(count))
            return [Data(table.on(table.rows.narrowed(part))) for part in parts]
        return [Data(indexing.member_at(self._m, table, index)) for index in range(count)]

    def collect(self, into: Sequence | None, item: Value) -> Value:
        return operations.collect(self.world, into, item)

    def is_a_list(self, value: Value) -> bool:
        return isinstance(value, Folds)

    def one_pass_of(self, value: Value) -> Value | None:
        """One of the files that a finished loop read, which is none of the others."""
        if not isinstance(value, Data) or (source := value.table.rows.sources[0]).kind != "stored":
            return None
        if source.loop is None or source.loop in self._m.loops or value.table.rows.parts:
            return None
        own = Table.of(replace(source, loop=None, mentioned=set(), dated=set(), repeated={}))
        return Data(own._replace(labelled=value.table.labelled).marked(value.table.marks))

    def decided(self, condition: Value, changes: Changes) -> None:
        steering.decided(self._m, condition, changes)

    def escape(self, values: list[Value]) -> None:
        scoring.escape(values)

    def bound(self, name: str, value: Data) -> None:
        m, table = self._m, value.table
        m.flow.name(table.rows, name)
        if (table.lone or suggests(name, "feature")) and marks_of_kind(table.marks, Ahead):
            m.record(
                Assignment(place=m.place, name=name, column=table.collapsed(), rows=table.rows)
            )

    def stopped(self, condition: Value) -> None:
        steering.stopped(self._m, condition)

    def report(self, value: Value) -> None:
        scoring.report(self._m, marks_in(value))


def _is_empty(value: Value) -> bool:
    return isinstance(value, Mapping) and value.exact and not value.entries


def _picks_rows(key: Value) -> bool:
    return isinstance(key, Data) and key.table.positions and bool(key.table.rows.parts)


def _is_lookup(key: Value) -> bool:
    return (
        isinstance(key, Data)
        and not key.table.rows.vague
        and not key.table.mask
        and key.table.rows.sources[0].kind not in ("aggregate", "literal")
    )
