"""Steps that learn nothing: conversions, cell-by-cell functions and fills."""

from __future__ import annotations

from leaklint.flow.lineage import (
    CODED,
    DATED,
    MAYBE,
    MISSINGNESS,
    Column,
    Filled,
    Learned,
    marks_of_kind,
    merged,
    timeless,
)
from leaklint.flow.rows import BLANK, GATHERED, MISSING, Rows
from leaklint.flow.table import Table
from leaklint.interpreter import containers
from leaklint.interpreter.operators import has_rows
from leaklint.interpreter.values import (
    NONE,
    Const,
    Data,
    Mapping,
    Scalar,
    Sequence,
    Value,
    Zipped,
    amount_of,
    from_key,
    marks_in,
)
from leaklint.semantics import assigning, columns, masks
from leaklint.semantics.tables import (
    elementwise,
    holds_data,
    opaque,
    table_in,
    with_rows,
)
from leaklint.semantics.world import Call, role


def deliver(call: Call, table: Table) -> Value:
    """The result of a step, or its effect if it was asked to work in place."""
    subject = call.get()
    if isinstance(subject, Data) and (call.has("in-place") or call.const("inplace") is True):
        assigning.change(call.m, subject, table)
        return subject if call.has("in-place") else NONE
    return Data(table)


def on_columns(call: Call) -> bool:
    return call.const("axis") in (1, -1, "columns")


@role("identity")
def identity(call: Call) -> Value | None:
    return call.get()


@role("nothing")
def nothing(call: Call) -> Value:
    call.m.domain.report(Scalar(call.marks))
    return Scalar()


@role("keep", traits="array list iterates frame in-place own-library")
def keep(call: Call) -> Value | None:
    """The same cells in another container or shape."""
    value = call.get()
    if isinstance(value, (Const, Scalar)):
        return value
    if isinstance(value, Sequence) and not holds_data(value):
        if marks_in(value):
            return Scalar(marks_in(value))
        if value.content.items and all(map(containers.is_name, value.content.items)):
            return Sequence(value.content)
    table = table_in(call)
    if table is None:
        return None
    if call.has("array") and not table.renumbered and not table.lone:
        keys = table.rows.sources[0].keys
        table = table.dropped(keys) if keys else table
    if call.has("iterates") and table.yields_names:
        return columns.column_list(table)
    labelled = not table.lone if call.has("frame") else table.labelled and not call.has("array")
    library = call.entry.library if call.has("own-library") else table.library
    result = deliver(
        call, table._replace(labelled=labelled, library=library, as_list=call.has("list"))
    )
    if isinstance(result, Data) and isinstance(value, Data) and table.rows.vague:
        result.amount, result.learner = amount_of(value), value.learner
    return result


@role("frame")
def frame(call: Call) -> Value | None:
    value = call.get()
    if value is None or (
        isinstance(value, (Sequence, Mapping)) and containers.items_of(value) == []
    ):
        index = table_in(call, "index")
        blank = Table(Table.of(call.m.source("synthetic", BLANK)).rows, {}, labelled=True)
        return Data(blank.on(_to_fill(call, index)) if index and not index.rows.vague else blank)
    table = with_rows(call.world, value)
    if isinstance(value, Zipped) or (table.fields and not table.library):
        table = table.holding(
            {f"#{i}": f.collapsed(computed=False) for i, f in enumerate(table.fields)}
        )
    names = call.get("columns")
    if names is not None and not table.labelled:
        table = relabelled(call, table, names)
    elif names is not None and not isinstance(value, Sequence):
        table = columns.selected(call.m, table, columns.names_of(names))
    return Data(table._replace(labelled=True, library=call.entry.library))


def _to_fill(call: Call, index: Table) -> Rows:
    """Rows that are only numbered hold whatever a loop then gathers into them."""
    if not index.positions or not all(source.made_up for source in index.rows.sources):
        return index.rows
    key = (GATHERED, index.rows.pieces)
    return Rows.of(call.m.flow.once(key, lambda: call.m.source("synthetic", GATHERED)))


def relabelled(call: Call, table: Table, labels: Value) -> Table:
    """The table with new names for its columns, in order."""
    names = columns.names_of(labels)
    table = table.marked(columns.chosen_by(call.m, names.marks))
    if names.open or names.others or not names.sure or set(names.known) == set(table.columns):
        return table
    if table.rest is None and len(names.known) == len(table.columns):
        return table.holding(dict(zip(names.known, table.columns.values(), strict=True)))
    shared = table.collapsed(computed=False)
    summary = table.rows.sources[0].kind == "aggregate"
    return table.holding(
        {
            name: table.columns.get(name)
            or Column(table.column(name).reads, shared.marks | ({MAYBE} if summary else set()))
            for name in names.known
        }
    )


@role("elementwise", traits="first-only")
def cell_by_cell(call: Call) -> Value:
    values = call.arguments.values()
    if call.has("first-only"):
        values = values[:1]
    result = elementwise(call.world, values)
    if isinstance(result, Scalar) and values:
        result.amount = amount_of(values[0]) if call.has("first-only") else None
    return deliver(call, result.table) if isinstance(result, Data) else result


@role("opaque", traits="transposes")
def unfollowed(call: Call) -> Value | None:
    table = table_in(call)
    if table is None:
        return None
    if values := call.get("values"):
        table = columns.selected(call.m, table, columns.names_of(values))
    if call.has("transposes") and table.chosen and not table.lone:
        table = table._replace(transposed=not table.transposed)
    return deliver(call, opaque(table)._replace(labelled=table.labelled and not table.lone))


@role("where")
def where(call: Call) -> Value | None:
    condition = call.get()
    if len(call.arguments.positional) > 1:
        return cell_by_cell(call)
    if isinstance(condition, Data) and condition.table.mask:
        return Sequence.of([Data(masks.positions_of(condition.table))], "tuple")
    return Scalar(timeless(call.marks))


@role("positions")
def positions(call: Call) -> Value | None:
    table = table_in(call)
    if table is None:
        return keep(call)
    if table.rows.sources[0].kind in ("aggregate", "literal"):
        # Which labels are there, and in what order, may itself have been learned.
        return Data(table.series(Column(marks=table.marks), table.name))
    return Data(masks.positions_of(table))


@role("fill")
def fill(call: Call) -> Value | None:
    table, value = table_in(call), call.get("value")
    if table is None:
        return None
    if isinstance(value, Mapping) and not table.lone:
        for key, item in value.entries.items():
            table = _filled(call, table, from_key(key), item)
        return deliver(call, table)
    return deliver(call, _filled(call, table, call.get("subset"), value or NONE))


def _filled(call: Call, table: Table, which: Value | None, value: Value) -> Table:
    marks = marks_in(value) - {MAYBE}
    if learned := marks_of_kind(marks, Learned):
        # What already shaped the column is not what fills its gaps.
        shaped = {mark.place for mark in marks_of_kind(table.marks, Learned)} - {learned[-1].place}
        marks |= {Filled(frozenset(k for k in learned if k.place not in shaped))}
    is_a_column = isinstance(value, Data) and value.table.lone and table.lone
    added = Column(columns.column_of(value).reads if is_a_column else frozenset(), marks)
    added = added._replace(computed=bool(added.reads))
    names = columns.names_of(which) if which else columns.Names(open=True)
    if names.open or names.others:
        table = table.mapped(lambda column: merged((column, added), computed=False))
    for name in names.known:
        filled = merged((columns.one_column(table, name), added), computed=False)
        table = columns.with_column(call.m, table, name, filled)
    return table


@role("missing", traits="negated")
def missing(call: Call) -> Value | None:
    table = table_in(call)
    if table is None:
        return None
    mask = (masks.tested(call.m, table, MISSING),)
    flags = table.mapped(lambda _: Column(marks=frozenset({MISSINGNESS})))
    return Data(flags._replace(mask=masks.negated(call.m, mask) if call.has("negated") else mask))


@role("drop-missing")
def drop_missing(call: Call) -> Value | None:
    table, subset = table_in(call), call.get("subset")
    if table and subset and len((names := columns.names_of(subset)).known) == 1:
        tested = table.series(table.column(names.known[0]), names.known[0])
        mask = (masks.tested(call.m, tested, MISSING),)
        table = table.on(table.rows.narrowed(*masks.negated(call.m, mask)))
    return table and deliver(call, table)


@role("dates")
def dates(call: Call) -> Value | None:
    value = call.get()
    if not isinstance(value, Data) or not has_rows(value):
        known = isinstance(value, Const) and isinstance(value.value, str)
        return value if known else Scalar(frozenset({DATED}))
    reads = value.table.collapsed().reads
    # After a join, a column that either table may have is taken for the leading one's.
    for read in [r for r in reads if r.source in value.table.rows.sources] or reads:
        read.source.dated.add(read.name or "")
    return Data(value.table.marked([DATED]))


@role("codes")
def codes(call: Call) -> Value | None:
    table = table_in(call)
    return table and Data(table.marked([CODED]))
