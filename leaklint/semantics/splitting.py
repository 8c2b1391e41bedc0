"""The splits and folds that libraries make."""

from __future__ import annotations

from collections.abc import Hashable
from itertools import pairwise

from leaklint.flow.clock import Loop
from leaklint.flow.events import Split
from leaklint.flow.lineage import MAYBE, Column
from leaklint.flow.rows import TEST, TRAIN, Cut, Order, Rows, pair
from leaklint.flow.table import UNNAMED, Element, Table
from leaklint.interpreter import containers
from leaklint.interpreter.values import (
    Const,
    Data,
    Scalar,
    Sequence,
    Slice,
    Value,
    amount_of,
    key_of,
    truth,
)
from leaklint.semantics import slices
from leaklint.semantics.frames import on_columns
from leaklint.semantics.objects import Component, Folds, component_of
from leaklint.semantics.tables import row_numbers, table_in, with_rows
from leaklint.semantics.world import Call, World, role
from leaklint.sources.document import Place


def _shuffles(call: Call) -> bool | None:
    given = call.given("shuffle")
    return truth(given) if given else bool(call.const("shuffle"))


def _settings(call: Call) -> Hashable:
    given = (call.get(slot) for slot in ("size", "train-size", "folds", "stratify"))
    return tuple(isinstance(v, Data) or key_of(v) if v else None for v in given)


def _seed(value: Value) -> Hashable:
    # Two generator objects may well have been given one seed.
    return "generator" if isinstance(value, Data) else key_of(value)


def make_cut(call: Call, rows: Rows, *, folds: bool) -> Cut:
    """The cut that a splitter makes. The same seed on the same rows makes the same one."""
    shuffles, seed = _shuffles(call), call.get("seed")
    earlier = rows.order.place if rows.order and rows.order.kind == "shuffled" else None
    cut = Cut(
        "folds" if folds else "split",
        rows,
        call.place if shuffles else earlier,
        seed=_seed(seed) if seed and shuffles else None,
        stratified=call.has("stratifies") or call.get("stratify") is not None,
        keeps_groups=call.has("by-group"),
        keeps_time=call.has("by-time") or shuffles is None or not (folds or shuffles or earlier),
    )
    if shuffles is not False and seed is None:
        return cut
    key = (call.name, rows.pieces, rows.order, rows.resampled, cut.seed, _settings(call))
    return call.m.flow.once(key, lambda: cut)


def side_of(
    world: World, table: Table, cut: Cut, side: Hashable, place: Place | None = None
) -> Table:
    part = cut.part(side, place or world.m.place)
    rows = table.rows.narrowed(part)
    if cut.shuffled and cut.kind == "split":
        rows = rows.ordered(Order("shuffled", cut, cut.shuffled))
    element = table.element and Element(
        table.element.loop,
        table.element.whole.narrowed(part),
        single=False,
    )
    return table.on(rows)._replace(mask=(), listed=False, element=element)


def _record(call: Call, cut: Cut, tables: list[Table]) -> list[tuple[Table, Table]]:
    sides = [
        (side_of(call.world, t, cut, TRAIN), side_of(call.world, t, cut, TEST)) for t in tables
    ]
    for table in tables[1:]:
        pair(tables[0].rows, table.rows)
    kept, held = zip(*sides, strict=True)
    call.m.record(Split(place=call.place, cut=cut, kept=kept, held=held))
    return sides


@role("split", traits="by-group by-time named-parts")
def split(call: Call) -> Value | None:
    values = call.arguments.positional[:1] if call.has("named-parts") else call.arguments.positional
    tables = [with_rows(call.world, value) for value in values]
    if not tables:
        return None
    sides = _record(call, make_cut(call, tables[0].rows, folds=False), tables)
    if call.has("named-parts"):
        parts = call.m.unknown()
        parts.members = {TRAIN: Data(sides[0][0]), TEST: Data(sides[0][1])}
        return parts
    return Sequence.of(Data(side) for both in sides for side in both)


@role("shares", traits="random")
def shares(call: Call) -> Value | None:
    """Rows dealt out into several shares, or into batches."""
    table, sizes = table_in(call), call.get("sizes")
    if table is None or (table.element and table.element.single) or on_columns(call):
        return table and Data(table.marked([MAYBE]))
    items = containers.items_of(sizes) if isinstance(sizes, Sequence) else None
    if call.has("random"):
        cut = make_cut(call, table.rows, folds=False)
        sides: list[Hashable] = [TRAIN, *range(1, len(items or "ab") - 1), TEST]
        _record(call, cut, [table])
        return Sequence.of(Data(side_of(call.world, table, cut, side)) for side in sides)
    if items is None:
        return Data(table._replace(listed=True, chunked=True))
    edges = [None, *map(amount_of, items), None]
    parts = (slices.sliced(call.m, table.rows, a, b) for a, b in pairwise(edges))
    return Sequence.of(Data(table.on(rows)) for rows in parts)


def folds_of(call: Call, splitter: Value | None, rows: Rows) -> Cut:
    """The cut that a `cv` argument makes of these rows."""
    if isinstance(splitter, Folds):
        return splitter.cut
    if cut := _only_fold(splitter):
        return cut
    component = component_of(splitter)
    if component and component.role == "splitter":
        if component_of(wrapped := component.made_by.get("folds")):
            return folds_of(call, wrapped, rows)
        once = component.made_by.const("folds") == 1
        return make_cut(component.made_by, rows, folds=not once)
    if splitter is None or isinstance(splitter, (Const, Scalar)):
        earlier = rows.order.place if rows.order and rows.order.kind == "shuffled" else None
        key = ("folds", rows.pieces, rows.order, rows.resampled, splitter and key_of(splitter))
        return call.m.flow.once(key, lambda: Cut("folds", rows, earlier))
    return Cut("folds", rows, keeps_groups=True, keeps_time=True)


def _only_fold(splitter: Value | None) -> Cut | None:
    """The cut of `[(train, test)]`, which hands over one fold of a loop that is in view."""
    folds = containers.items_of(splitter) if isinstance(splitter, Sequence) else None
    sides = containers.items_of(folds[0]) if folds and len(folds) == 1 else None
    parts = [side.table.rows.parts[-1:] for side in sides or () if isinstance(side, Data)]
    found = [part for last in parts for part in last]
    if [part.side for part in found] != [TRAIN, TEST]:
        return None
    train, test = found
    return train.cut if train.cut is test.cut else None


@role("folds")
def folds(call: Call) -> Value | None:
    tables = [t for slot in ("features", "label") if (t := table_in(call, slot))]
    # A splitter only counts its first argument, so that is often a dummy.
    tables.sort(key=lambda table: table.rows.sources[0].kind == "synthetic")
    if not tables:
        return None
    cut = folds_of(call, call.get(), tables[0].rows)
    _record(call, cut, tables)
    return Folds(cut, tables[0].rows, call.place)


def one_fold(world: World, value: Folds | Component, loop: Loop) -> Value:
    if isinstance(value, Component):
        rows = row_numbers(world, None, None).rows
        value = Folds(make_cut(value.made_by, rows, folds=True), rows, world.m.place)
    value.cut.loops.append(loop)
    numbers = Table(value.rows, {UNNAMED: Column()}, positions=True)
    sides = (side_of(world, numbers, value.cut, side, value.place) for side in (TRAIN, TEST))
    return Sequence.of(map(Data, sides), "tuple")


def fold_at(world: World, folds: Folds, key: Value) -> Value:
    """`list(folds)[key]`: one fold, or each in turn if a loop is at work."""
    if isinstance(key, Slice):
        return folds
    m = world.m
    return one_fold(world, folds, m.loops[-1] if m.loops else Loop(m.place, runs_once=True))
