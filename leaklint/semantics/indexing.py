"""Subscripts on data: `frame[key]`, `array[rows, columns]`, `.loc` and `.iloc`."""

from __future__ import annotations

import re
from typing import Literal

from leaklint.flow.amounts import ONE, Amount, Symbol
from leaklint.flow.events import Prediction
from leaklint.flow.lineage import (
    DATED,
    MAYBE,
    Column,
    Learned,
    marks_of_kind,
    timeless,
)
from leaklint.flow.rows import Comparison, Cut, Order, Resampled
from leaklint.flow.table import Element, Table
from leaklint.interpreter import containers
from leaklint.interpreter.machine import Machine
from leaklint.interpreter.values import (
    Const,
    Data,
    OneOf,
    OtherColumns,
    Range,
    Scalar,
    Sequence,
    Slice,
    Value,
    amount_of,
    is_none,
    key_of,
    marks_in,
)
from leaklint.semantics import columns, masks, slices
from leaklint.semantics.tables import as_table, elementwise, holds_data
from leaklint.semantics.world import World

_DATE = re.compile(r"(19|20)\d\d([-/]\d\d?.*)?$")
BY_LABEL, BY_POSITION, BY_COLUMN = "label", "position", "column"


def get(world: World, owner: Data, key: Value) -> Value:
    m, table = world.m, owner.table
    if isinstance(key, Const) and (kept := owner.members.get(key.value)):
        return kept
    if isinstance(key, Data) and _is_lookup(table, key.table):
        return elementwise(world, [key, Scalar(table.marks)])
    if (
        isinstance(key, Const)
        and key.value in (0, 1)
        and table.lone
        and marks_of_kind(table.marks, Prediction)
    ):
        # One of a model's several outputs.
        return Data(table)
    row_key, column_key = axes(owner, key)
    if row_key is not None:
        table = rows_at(world, table, row_key)
    if isinstance(key, Sequence) and _slides_on_two_axes(key):
        # Patches of an image are windows too, but of no time.
        table = table.mapped(lambda c: Column(marks=timeless(c.marks)))
    if column_key is not None and isinstance(key, Sequence) and len(key.content.items) > 1:
        steps, *inner = key.content.items[1:]
        if narrowed := slices.within_windows(table, containers.python_index(steps)):
            narrowed = columns.by_position(m, narrowed, inner[0]) if inner else narrowed
            return Data(narrowed._replace(chosen=m.place))
    if column_key is None:
        return Data(table)
    if owner.accessor == BY_POSITION or not goes_by_name(owner, column_key):
        return Data(_inner(m, table, column_key))
    whole_columns = row_key is None or containers.python_index(row_key) == slice(None)
    return by_name(
        m, owner.base or owner if owner.accessor else owner, table, column_key, linked=whole_columns
    )


def by_name(m: Machine, owner: Data, table: Table, key: Value, *, linked: bool = True) -> Data:
    name = None if isinstance(key, (Sequence, OneOf, OtherColumns, Slice)) else columns.name_of(key)
    if name is None:
        names = columns.Names(open=True) if isinstance(key, Slice) else columns.names_of(key)
        result = Data(columns.selected(m, table, names))
        if isinstance(key, (OneOf, OtherColumns)) and linked:
            result.base, result.key = owner, key
        return result
    if not table.labelled and not table.element and (part := masks.named_part(m, table.rows, name)):
        table = table.on(table.rows.narrowed(part))
        if (len(name) <= len("validation") and "_" not in name) or table.library:
            return Data(table)
    if not table.labelled and not table.lone and table.rows.vague and name not in table.columns:
        # A member of an unknown object may be a whole table, or a plain number.
        result = Data(table.series(columns.one_column(table, name), name), owner)
        result.amount = m.flow.once((table.rows.pieces, name), lambda: Amount.of(Symbol()))
    else:
        series = table.series(columns.one_column(table, name), name)
        result = Data(series._replace(view=table.view, chosen=m.place), owner if linked else None)
    result.key = key
    return result


def _slides_on_two_axes(key: Sequence) -> bool:
    starts = [amount_of(item.start) for item in key.content.items if isinstance(item, Slice)]
    return sum(slices.stepping(start) is not None for start in starts) > 1


def _is_lookup(table: Table, key: Table) -> bool:
    """`means[frame["city"]]` has the rows of the key."""
    summary = table.rows.sources[0].kind in ("aggregate", "literal")
    summary = summary or (table.rows.blank and bool(marks_of_kind(table.marks, Learned)))
    real = key.rows.sources[0].kind not in ("aggregate", "synthetic") and not key.rows.vague
    return summary and real and not key.mask and not key.positions


def axes(owner: Data, key: Value) -> tuple[Value | None, Value | None]:
    """Which of the rows and the columns a subscript picks."""
    table = owner.table
    if table.element and table.element.single:
        # An element that is cut by positions is a block of rows.
        by_positions = isinstance(key, Data) and key.table.positions and key.table.rows.parts
        return (key, None) if by_positions else (None, key)
    if isinstance(key, Sequence) and key.kind == "tuple" and key.content.items:
        items = [item for item in key.content.items if not is_none(item)]
        if items and not all(map(containers.is_name, items)):
            inner = items[1:]
            if (share := next(filter(_is_a_share, inner), None)) and containers.python_index(
                items[0]
            ) == slice(None):
                # Samples lie along a later axis, as in arrays of sensors by time.
                return share, None
            return items[0], (Scalar() if len(inner) > 1 else inner[0]) if inner else None
    if owner.accessor or isinstance(key, (Slice, Range)):
        return key, None
    if isinstance(key, Const) and isinstance(key.value, str):
        return (key, None) if _DATE.match(key.value) and table.rows.timeline else (None, key)
    if isinstance(key, Data) and (
        key.table.mask or key.table.positions or not key.table.rows.vague
    ):
        names_columns = table.labelled and key.table.rows.sources[0].kind in (
            "aggregate",
            "literal",
        )
        return (None, key) if names_columns and not key.table.mask else (key, None)
    if slices.stepping(amount_of(key)) or (holds_data(key) and not table.labelled):
        return (None, key) if table.labelled and not holds_data(key) else (key, None)
    names = isinstance(key, Sequence) and any(map(containers.is_name, key.content.items))
    unknown = table.rows.vague and not table.lone and not isinstance(key, Const)
    if table.labelled or names or unknown or containers.is_name(key) or isinstance(key, OneOf):
        return None, key
    return key, None


def _is_a_share(key: Value) -> bool:
    bounds = (amount_of(key.start), amount_of(key.stop)) if isinstance(key, Slice) else ()
    return any(0.5 < factor < 1 for bound in bounds if bound for _, factor in bound.terms)


def goes_by_name(owner: Data, key: Value) -> bool:
    if owner.accessor == BY_LABEL or (owner.table.labelled and not owner.table.element):
        return True
    if isinstance(key, Sequence):
        return any(map(containers.is_name, key.content.items))
    vague = isinstance(key, Data) and key.table.rows.vague
    return containers.is_name(key) or isinstance(key, OneOf) or (vague and owner.table.rows.vague)


def _inner(m: Machine, table: Table, key: Value) -> Table:
    """Columns by position, or something inside one row."""
    index = containers.python_index(key)
    if table.fields and table.element and isinstance(index, int):
        return table.fields[index if -len(table.fields) <= index < len(table.fields) else 0]
    start, stop = (
        (amount_of(key.start), amount_of(key.stop)) if isinstance(key, Slice) else (None, None)
    )
    moving = slices.stepping(start)
    if table.element and moving and start and stop and slices.stepping(stop) == moving:
        # Segments of one recording become rows of their own.
        if moving[0].step and moving[0].step != ONE and slices.overlaps(moving[0], stop - start):
            whole = table.element.whole.after(Resampled("windows", m.place, table.rows))
            table = table._replace(element=table.element._replace(whole=whole))
    if table.element and table.lone and index is not None and index != slice(None):
        return table.series(columns.inside(table.collapsed(computed=False), index), table.name)
    return columns.by_position(m, table, key)


def rows_at(world: World, table: Table, key: Value) -> Table:
    m, rows = world.m, table.rows
    if table.chunked and isinstance(key, (Slice, Scalar, Const)):
        return slices.chunks_at(m, table, key)
    only = key.content.items if isinstance(key, Sequence) and key.content.exact else ()
    if len(only) == 1 and isinstance(only[0], Scalar) and slices.stepping(only[0].amount):
        key = only[0]
    if isinstance(key, Range) and slices.stepping(amount_of(key.start)):
        key = Slice(key.start, key.stop)
    if isinstance(key, Slice):
        return _slice(m, table, key)
    index = amount_of(key) if not isinstance(key, Data) or key.amount else None
    if index is not None and (stepped := slices.at_step(m, table, index, index + ONE)):
        return stepped
    if isinstance(key, Const) and isinstance(key.value, str):
        return table.on(
            rows.narrowed(masks.tested(m, masks.positions_of(table), Comparison("==", key.value)))
        )
    if isinstance(key, (Const, Scalar)):
        if isinstance(key, Const) and rows.vague and not table.lone:
            return member_at(m, table, key.value)
        if columns.chosen_by(m, marks_in(key)):
            return table.marked(marks_in(key))
        one = table.on(rows.narrowed(masks.unknown_part(m, rows, (key_of(key), m.symbolic_loop))))
        if one.lone and index is not None and not index.terms:
            # A fixed position is at no known distance from any other row.
            far = -m.flow.once(("position", index), lambda: Amount.of(Symbol()))
            one = one.mapped(lambda c: c._replace(reads=slices.shifted(c, far, far).reads))
        # One row of each group makes a table of all the groups.
        group = table.element if table.element and table.element.loop else Element(None, one.rows)
        return one._replace(element=group._replace(single=True))
    by = as_table(world, key)
    if by is None:
        return table
    if table.labelled and by.rows.pieces == rows.pieces:
        by = by._replace(mask=masks.as_mask(m, by))
    table = _less_its_constant(table, by)
    picked = columns.ranked_by(table, by.marks).on(masks.taken(m, rows, by))
    if table.element:
        whole = masks.taken(m, table.element.whole, by)
        return picked._replace(element=table.element._replace(whole=whole))
    if by.element and not by.mask:
        return picked._replace(element=Element(by.element.loop, picked.rows), listed=False)
    return picked


def _less_its_constant(table: Table, mask: Table) -> Table:
    """After `frame[frame.flag == 0]`, the flag tells nothing."""
    flag = table.columns.get(mask.name)
    fixed = len(mask.mask) == 1 and mask.mask[0].operator == "=="
    if flag is None or not fixed or table.lone or mask.name in flag.names:
        return table
    return table._replace(columns={**table.columns, mask.name: flag.marked([MAYBE])})


def member_at(m: Machine, table: Table, index: object) -> Table:
    """One of several things that unseen code returned together."""
    source = table.rows.sources[0]
    own = m.flow.once((source, index), lambda: m.source(source.kind, source.name))
    return Table.of(own).marked(table.marks)


def _slice(m: Machine, table: Table, key: Slice) -> Table:
    rows = table.rows
    if any(containers.is_name(b) or DATED in marks_in(b) for b in (key.start, key.stop)):
        index = masks.positions_of(table._replace(mask=()))
        bounds = [(op, b) for op, b in ((">=", key.start), ("<=", key.stop)) if not is_none(b)]
        parts = [p for op, b in bounds for p in masks.compared(m, op, index, b, mirrored=False)]
        return table.on(rows.narrowed(*parts))
    start, stop, step = map(amount_of, (key.start, key.stop, key.step))
    if step and step.negative:
        order = rows.order or Order("sorted", None, m.place)
        if order.kind == "shuffled":
            return table
        kind: Literal["sorted", "descending"] = (
            "sorted" if order.kind == "descending" else "descending"
        )
        return table.on(rows.ordered(Order(kind, order.key, m.place)))
    if step and step != ONE:
        cut = m.flow.once(("stride", rows.pieces, step), lambda: Cut("slice", rows))
        return table.on(rows.narrowed(cut.part(key_of(key.start) or 0, m.place)))
    if start and stop and (window := slices.at_step(m, table, start, stop)):
        return window
    part = table.on(slices.sliced(m, rows, start, stop))
    if start and part.rows.pieces != rows.pieces and not m.symbolic_loop:
        slices.note_split(m, table, part)
    return part
