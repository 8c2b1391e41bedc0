"""Library objects: models, transformers, splitters, callbacks, open files."""

from __future__ import annotations

from collections.abc import Callable

from leaklint.flow.events import Model, Score, Steer
from leaklint.flow.lineage import Learned, Marks
from leaklint.flow.rows import Cut, Rows
from leaklint.flow.table import Table
from leaklint.interpreter.values import Arguments, Data, Instance, Object, Super, Value
from leaklint.libraries.entries import Entry
from leaklint.semantics.world import Call, World
from leaklint.sources.document import Place


class Component(Object):
    """An instance of a library's class. Its role is that of the call which made it."""

    def __init__(self, made_by: Call) -> None:
        super().__init__()
        self.made_by = made_by
        self.role = made_by.entry.role
        self.model = Model(made_by.entry.traits)
        # The scores and statistics behind its parameters.
        self.influences: Marks = made_by.marks
        self.learned: frozenset[Learned] = frozenset()
        # The library's own scores while it was fitted, and the choices that they made.
        self.scores: tuple[Score, ...] = ()
        self.steers: tuple[Steer, ...] = ()
        self.members: dict[str, Value] = {}
        self.model.loops = made_by.m.loops

    def has(self, trait: str) -> bool:
        return trait in self.model.traits


class Folds(Object):
    """What a splitter's `split` returns."""

    def __init__(self, cut: Cut, rows: Rows, place: Place) -> None:
        super().__init__()
        self.place = place
        self.cut = cut
        self.rows = rows


class File(Data):
    def __init__(self, table: Table, path: str) -> None:
        super().__init__(table)
        self.path = path


class Formula(Object):
    """A column expression, which has a value only once it is given a frame."""

    def __init__(self, on: Callable[[Data], Value], name: str) -> None:
        super().__init__()
        self.on = on
        self.name = name


def component_of(value: Value | None) -> Component | None:
    if isinstance(value, Super):
        value = value.receiver
    if isinstance(value, Instance):
        value = value.stand_in
    if isinstance(value, Data):
        value = value.learner
    return value if isinstance(value, Component) else None


def stand_in(world: World, instance: Instance) -> Data:
    """The unknown object that supplies what an instance inherits from a library."""
    if instance.stand_in is None:
        instance.stand_in = data = world.m.unknown(instance.of.name)
        data.born = instance.born
        entries = (world.facts.call(base.path) for base in instance.of.foreign_bases)
        entry = next((entry for entry in entries if entry), None)
        if entry and entry.role in ("estimator", "network", "transformer"):
            adopt(world, data, entry)
    return instance.stand_in


def adopt(world: World, value: Value, entry: Entry | None = None) -> Component:
    """The component behind an object of unknown class, once the code uses it as one."""
    if isinstance(value, Instance):
        value = stand_in(world, value)
    found = component_of(value)
    if found is None:
        found = Component(Call(world, entry or Entry("unknown"), "", Arguments(), world.m.place))
        if isinstance(value, Data):
            value.learner, found.model.born = found, value.born
            found.influences = value.table.marks
            source = value.table.rows.pieces[0].source
            if source.kind == "parameter":
                found.model.traits |= {"borrowed"}
            found.model.loops = (source.loop,) if source.loop else ()
    if isinstance(value, Object) and value.one_of_many:
        found.model.traits |= {"one-of-many"}
    return found
