"""Data changed in place: `frame[key] = value`, and what that does to the frame it is part of."""

from __future__ import annotations

from collections.abc import Callable

from leaklint.flow.amounts import ZERO, Amount
from leaklint.flow.events import Prediction
from leaklint.flow.lineage import (
    ASSUMED,
    MAYBE,
    Ahead,
    Column,
    Steps,
    marks_of_kind,
    merged,
)
from leaklint.flow.relations import related, within
from leaklint.flow.rows import Rows
from leaklint.flow.table import Table
from leaklint.interpreter import containers
from leaklint.interpreter.machine import Machine
from leaklint.interpreter.operators import has_rows
from leaklint.interpreter.values import (
    Const,
    Data,
    Scalar,
    Slice,
    Value,
    amount_of,
)
from leaklint.semantics import columns, slices
from leaklint.semantics.indexing import BY_POSITION, axes, goes_by_name
from leaklint.semantics.tables import as_table, gathered, holds_data
from leaklint.semantics.world import World


def change(m: Machine, owner: Data, table: Table) -> None:
    """Change data in place, and with it the frame that it is a column of."""
    m.heap.set(owner, "table", table)
    base = owner.base
    if base is None:
        return
    if owner.accessor:
        change(m, base, table)
    elif owner.key is not None and table.rows.pieces == base.table.rows.pieces:
        names = columns.names_of(owner.key)
        if not any(map(base.table.lacks, names.known)):
            change(m, base, columns.with_columns(m, base.table, names, table))


def put(world: World, owner: Data, key: Value, value: Value) -> None:
    m, table = world.m, owner.table
    if isinstance(key, Const) and _is_a_member(table, value):
        m.heap.put(owner, owner.members, key.value, value)
        return
    row_key, column_key = axes(owner, key)
    if table.rows.blank and isinstance(key, Const) and table.labelled and not owner.accessor:
        row_key, column_key = None, key
    given = as_table(world, value) if holds_data(value) else None
    if given and table.rows.blank and not given.rows.blank:
        rows = gathered(given).rows
        table = table.on(rows) if not isinstance(row_key, Data) else table
    elif given and given.element and given.element.whole.pieces == table.rows.pieces:
        # An array that was made by the count of some rows is filled from them.
        table = table.on(
            table.rows._replace(resampled=table.rows.resampled | given.element.whole.resampled)
        )
    column = given.collapsed(computed=False) if given else columns.column_of(value)
    column = _at_own_row(column, row_key, aligned=not owner.table.rows.blank).marked(
        containers.candidates(m, owner.born, value)
    )
    if row_key is None and given and given.listed and related(given.rows, table.rows):
        column = _as_shifts(column, ZERO, lambda steps: steps[0] == ZERO)
    partial = row_key is not None and containers.python_index(row_key) != slice(None)
    if partial and isinstance(row_key, Data) and row_key.table.mask:
        if given and _of_other_rows(given, table.rows.narrowed(*row_key.table.mask)):
            column = Column(marks=column.marks | {ASSUMED}, computed=True)
        column = merged((column, row_key.table.collapsed()))
    if column_key is not None and goes_by_name(owner, column_key) and owner.accessor != BY_POSITION:
        names = (
            columns.Names(open=True)
            if isinstance(column_key, Slice)
            else columns.names_of(column_key)
        )
        if len(names.known) == 1 and not names.others:
            name = names.known[0]
            kept = merged((table.column(name), column)) if partial else column
            table = columns.with_column(m, table, name, kept)
        else:
            table = columns.with_columns(
                m, table, names, given if given and not partial else column
            )
    elif table.lone:
        table = table.series(merged((table.collapsed(), column)), table.name)
    elif owner.table.rows.blank:
        table = table.holding(
            table.columns, merged((table.rest or Column(), column.marked([MAYBE])))
        )
    else:
        table = table.marked(column.marks - {MAYBE})
    change(m, owner, table)


def _of_other_rows(given: Table, written: Rows) -> bool:
    """Whether cells are copied from rows that another mask picked: a lag or a lead."""
    return related(given.rows, written) and not given.element and not within(written, given.rows)


def _is_a_member(table: Table, value: Value) -> bool:
    """Whether an unknown object is used to hold a thing, as a dict is, and not as a frame."""
    if not table.rows.vague or table.labelled or table.element:
        return False
    if isinstance(value, Data):
        own = value.table.rows.sources == table.rows.sources
        return (
            not own
            and not (value.table.lone and has_rows(value))
            and not marks_of_kind(value.table.marks, Prediction)
        )
    return not isinstance(value, (Const, Scalar)) and not holds_data(value)


def _at_own_row(column: Column, row_key: Value | None, *, aligned: bool) -> Column:
    """`frame.loc[i, "a"] = frame.loc[i + 1, "b"]` is a shift. A new array may start anywhere."""
    index = amount_of(row_key) if isinstance(row_key, Scalar) else None
    moving = slices.stepping(index)
    if index is None or moving is None:
        return column
    offset = Amount.of(moving[1]) - index if aligned else ZERO
    return _as_shifts(column, offset, lambda steps: steps == (moving[0].start, moving[0].stop))


def _as_shifts(column: Column, offset: Amount, is_own: Callable[[Steps], bool]) -> Column:
    """Values that a loop read around its index, once they are stored at that index's row."""
    stepped = [mark for mark in marks_of_kind(column.marks, Ahead) if mark.kind == "index"]
    ahead = [
        Ahead("shift", mark.place, "", mark.reach + offset)
        for mark in stepped
        if mark.reach and not offset.terms and (mark.reach + offset).positive
        if mark.steps and is_own(mark.steps)
    ]
    moved = slices.shifted(column._replace(marks=column.marks.difference(stepped)), offset, offset)
    return moved.marked(ahead)
