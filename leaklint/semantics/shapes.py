"""The extent and the labels of a table, and new tables of a given size."""

from __future__ import annotations

from leaklint.flow.lineage import (
    RANDOM,
    SCHEMA,
    Column,
    Learned,
    marks_of_kind,
)
from leaklint.flow.rows import BLANK, NOISE, Source
from leaklint.flow.table import Table
from leaklint.interpreter import containers
from leaklint.interpreter.values import (
    Const,
    Data,
    Range,
    Scalar,
    Sequence,
    Value,
    amount_of,
)
from leaklint.semantics import columns, indexing
from leaklint.semantics.tables import (
    as_table,
    rows_counted,
    table_in,
)
from leaklint.semantics.world import Call, role


@role("make", traits="blank random like numbers")
def make(call: Call) -> Value | None:
    """New cells: zeros, random numbers, row numbers."""
    m, shape = call.m, call.get("size")
    if call.has("like") and (model := table_in(call)):
        return Data(model.series(Column()))
    if call.has("numbers"):
        given = call.arguments.positional
        bounds = (Const(0), *given[:1]) if len(given) < 2 else given[:2]
        whole = (
            len(given) < 3
            and given
            and not any(isinstance(b, Const) and isinstance(b.value, float) for b in bounds)
        )
        table = as_table(call.world, Range(bounds[0], bounds[-1], Const(1))) if whole else None
        return Data(table) if table else Scalar(call.marks)
    sizes = containers.items_of(shape) if isinstance(shape, Sequence) else None
    first = sizes[0] if sizes else shape
    if first is None or call.const("size") is None:
        return Scalar(call.marks | {RANDOM} if call.has("random") else call.marks)
    source: Source = m.source("synthetic", BLANK if call.has("blank") else NOISE)
    table = Table.of(source).marked(call.marks | {RANDOM} if call.has("random") else ())
    rows = rows_counted(call.world, amount_of(first))
    if call.has("blank"):
        table = table.holding({}, Column())
    return Data(table.on(rows) if rows else table)


@role("length")
def length(call: Call) -> Value:
    table = table_in(call)
    if table is None or (table.element and table.element.single):
        return Scalar()
    return Scalar(amount=call.m.flow.length(table.rows))


@role("shape")
def shape(call: Call) -> Value:
    table = table_in(call)
    others = (
        call.m.flow.once(("axis", table and table.rows.pieces, axis), Scalar) for axis in (1, 2)
    )
    return Sequence.of([length(call) or Scalar(), *others], "tuple")


@role("column-names")
def column_names(call: Call) -> Value | None:
    table = table_in(call)
    known = table is not None and table.rest is None and len(table.columns) > 2
    if table and not known and table.rows.sources[0].kind in ("aggregate", "literal"):
        spreads = (k for k in marks_of_kind(table.marks, Learned) if "spread" in k.traits)
        return Scalar(table.marks.difference(spreads))
    return table and columns.column_list(table)


@role("indexer", traits="by-position")
def indexer(call: Call) -> Value | None:
    owner = call.get()
    if not isinstance(owner, Data):
        return owner
    accessor = indexing.BY_POSITION if call.has("by-position") else indexing.BY_LABEL
    return Data(owner.table._replace(labelled=not owner.table.lone), owner, accessor)


@role("schema")
def schema(_: Call) -> Value:
    return Scalar(frozenset({SCHEMA}))
