"""Groups of rows, and the distinct values that make them."""

from __future__ import annotations

from leaklint.flow.lineage import (
    DATED,
    MISSINGNESS,
    Column,
    Read,
    merged,
)
from leaklint.flow.rows import Rows, Sign
from leaklint.flow.table import Grouping, Table
from leaklint.interpreter.operators import has_rows
from leaklint.interpreter.values import (
    Data,
    Scalar,
    Value,
)
from leaklint.libraries.words import names_entity, suggests
from leaklint.semantics import columns
from leaklint.semantics.frames import deliver
from leaklint.semantics.objects import Formula
from leaklint.semantics.reshaping import flattened
from leaklint.semantics.statistics import aggregated
from leaklint.semantics.tables import (
    holds_data,
    table_in,
)
from leaklint.semantics.world import Call, role


@role("group")
def group(call: Call) -> Value | None:
    table, by = table_in(call), call.get("by")
    if table is None:
        return None
    given = (
        call.arguments.positional[1:] if len(call.arguments.positional) > 2 else [by] if by else []
    )
    keys: dict[str, Column] = {}
    for key in flattened(given).content.items:
        if isinstance(key, Data) and has_rows(key):
            keys[key.table.name or "key"] = key.table.collapsed()
        elif name := key.name if isinstance(key, Formula) else columns.name_of(key):
            keys[name] = columns.one_column(table, name) if not table.lone else Column()
    for source in table.rows.sources if len(keys) == 1 else ():
        source.repeated[min(keys)] = Sign(call.place, sure=True)
    dated = [DATED] if any(suggests(name, "time") for name in keys) else []
    view = Grouping(
        tuple(keys),
        merged(keys.values()).marked(dated),
        call.place,
        indexes=call.const("as-index") is True,
    )
    return Data(table._replace(view=view))


@role("frequencies")
def frequencies(call: Call) -> Value | None:
    value = call.get()
    table = table_in(call) if value and holds_data(value) else None
    if table is None or (table.element and table.element.single):
        return Data(table.series(table.collapsed())) if table else Scalar(call.marks)
    _note_repeats(call, table)
    view = table.view if isinstance(table.view, Grouping) else Grouping((), Column(), call.place)
    values = table.series(table.collapsed(), table.name or "count")._replace(view=table.view)
    counted = aggregated(call, values, view)
    return Data(counted._replace(labelled=False))


def _note_repeats(call: Call, table: Table) -> None:
    for read in table.collapsed().reads if table.lone else ():
        read.source.repeated.setdefault(
            read.name or "", Sign(call.place, sure=call.entry.role == "frequencies")
        )


@role("distinct", traits="count")
def distinct(call: Call) -> Value | None:
    """The values that a column takes: one row an entity, and nothing learned from how often."""
    table = table_in(call)
    if table is None:
        return None
    if isinstance(table.view, Grouping):
        return Data(aggregated(call, table, table.view))
    _note_repeats(call, table)
    if table.element and table.element.single:
        return Data(table)
    if call.has("count"):
        return Scalar()
    if table.positions or call.const("axis") == 0:
        return Data(table.on(table.rows._replace(resampled=frozenset())))
    source = call.m.flow.once(
        ("distinct", table.rows.pieces, table.collapsed().reads), lambda: call.m.source("aggregate")
    )
    source.found_in = table.rows
    values = Table(Rows.of(source), {table.name: Column(frozenset({Read(source, table.name)}))})
    return Data(
        values if table.rows.sources[0].kind == "stored" else columns.ranked_by(values, table.marks)
    )


@role("duplicates")
def duplicates(call: Call) -> Value | None:
    table, subset = table_in(call), call.get("subset")
    if table is None:
        return None
    tested = columns.selected(call.m, table, columns.names_of(subset)) if subset else table
    _note_repeats(call, tested)
    return Data(table.series(Column(marks=frozenset({MISSINGNESS}))))


@role("deduplicate")
def deduplicate(call: Call) -> Value | None:
    table, subset = table_in(call), call.get("subset")
    if table is None:
        return None
    if table.lone:
        return distinct(call)
    names = frozenset(columns.names_of(subset).known) if subset else frozenset()
    if (
        subset is None
        and table.rest is None
        and not any(suggests(n, "time") for n in table.columns)
    ):
        # An entity's id with a few of its attributes.
        names = frozenset(filter(names_entity, table.columns))
    unique = table.rows.unique | names if len(names) == 1 else table.rows.unique
    rows = table.rows._replace(unique=unique, resampled=frozenset(), blocks=())
    return deliver(call, table.on(rows))


@role("pivot")
def pivot(call: Call) -> Value | None:
    table = table_in(call)
    if table is None:
        return None
    keys = [
        name
        for slot in ("index", "columns")
        if (v := call.get(slot))
        for name in columns.names_of(v).known
    ]
    values = call.get("values")
    names = columns.names_of(values) if values else columns.Names(open=True)
    summary = aggregated(
        call,
        columns.selected(call.m, table, names),
        Grouping(tuple(keys), Column(), call.place),
    )
    return Data(summary)


@role("cross-table")
def cross_table(call: Call) -> Value | None:
    """How often each value of one column goes with each of another's."""
    keys, values = table_in(call), table_in(call, "columns")
    if keys is None or values is None:
        return None
    return Data(aggregated(call, values, Grouping((), keys.collapsed(), call.place)))
