"""Functions that a table is asked to apply to its rows, columns or groups."""

from __future__ import annotations

from collections.abc import Callable

from leaklint.flow.clock import Loop
from leaklint.flow.lineage import (
    MAYBE,
    TRUNCATED,
    Ahead,
    Column,
    Lagged,
    Learned,
    Read,
    marks_of_kind,
    merged,
)
from leaklint.flow.table import UNNAMED, Grouping, Table, Window
from leaklint.interpreter import calls, containers
from leaklint.interpreter.looping import looping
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
    Native,
    Partial,
    Scalar,
    Sequence,
    Value,
    from_key,
    marks_in,
)
from leaklint.semantics import columns
from leaklint.semantics.frames import on_columns
from leaklint.semantics.statistics import aggregated, summarised
from leaklint.semantics.tables import (
    as_element,
    as_table,
    gathered,
    holds_data,
    opaque,
    table_in,
)
from leaklint.semantics.timelines import rolled
from leaklint.semantics.world import Call, role


def _run(call: Call, function: Value, table: Table) -> Value:
    """Apply a function, or the method that a string names, to a table."""
    m = call.m
    extra = Arguments([Data(table)])
    if isinstance(function, Const) and isinstance(function.value, str):
        return call_method(m, Data(table), function.value, Arguments())
    if isinstance(function, (Function, Partial)):
        extra.positional += containers.items_of(call.get("args") or Sequence.of(())) or []
        extra.keywords = {
            k: v for k, v in call.arguments.keywords.items() if k not in ("axis", "args")
        }
    result = calls.call(m, function, extra)
    m.node = call.place.node
    return result


def _callable(value: Value | None) -> bool:
    return isinstance(value, (Function, Partial, External, Native, Instance))


@role("aggregate")
def aggregate(call: Call) -> Value | None:
    table = table_in(call)
    if table is None:
        return None
    if isinstance(table.view, Window):
        return Data(rolled(table))
    wanted: dict[str, tuple[str | None, Value]] = {}
    how = call.get("function")
    for key, function in how.entries.items() if isinstance(how, Mapping) else ():
        wanted[str(key)] = (None if table.lone else columns.name_of(from_key(key)), function)
    for name, spec in call.arguments.keywords.items():
        pair = containers.items_of(spec) if isinstance(spec, Sequence) else None
        if spec is not how:
            wanted[name] = (
                (columns.name_of(pair[0]), pair[1]) if pair and len(pair) == 2 else (None, spec)
            )
    if not wanted:
        functions = containers.items_of(how) if isinstance(how, Sequence) and table.lone else None
        wanted = {columns.name_of(f) or str(i): (None, f) for i, f in enumerate(functions or ())}
    if not wanted:
        return _reduced(call, table, how)
    results = {
        name: _reduced(
            call,
            table.series(columns.one_column(table, own), own)._replace(view=table.view)
            if own
            else table,
            function,
        )
        for name, (own, function) in wanted.items()
    }
    return collected(call, results)


def collected(call: Call, results: dict[str, Value]) -> Value:
    """Several summaries of one grouping, as one table."""
    tables = {
        name: r.table for name, r in results.items() if isinstance(r, Data) and r.table.columns
    }
    if not tables:
        return Scalar(marks_in(Sequence.of(results.values())))
    first = next(iter(tables.values()))
    keys = dict(list(first.columns.items())[:-1])
    source = first.rows.sources[0]
    values = {
        n: Column(frozenset({Read(source, n)}), list(t.columns.values())[-1].marks)
        for n, t in tables.items()
    }
    return Data(first.holding(keys | values))


def _reduced(call: Call, table: Table, function: Value | None) -> Value:
    facts = call.world.facts
    named = isinstance(function, Const) and facts.member("methods", str(function.value))
    if named and named.role == "positions":
        return (
            Data(aggregated(call, table, table.view).mapped(lambda c: Column(c.reads)))
            if isinstance(table.view, Grouping)
            else Scalar()
        )
    entry = named if named and named.role in ("statistic", "distinct") else call.entry
    name = str(function.value) if isinstance(function, Const) else call.name
    inner = Call(call.world, entry, name, call.arguments, call.place)
    if isinstance(table.view, Grouping):
        return Data(aggregated(inner, table, table.view))
    return (
        Data(table.series(table.collapsed()))
        if on_columns(call) or (table.element and table.element.single)
        else Scalar(summarised(inner, table, table.collapsed()))
    )


@role("apply", traits="cells broadcasts whole records")
def apply_function(call: Call) -> Value | None:
    table, function = table_in(call), call.get("function")
    if table is None or function is None:
        return None
    if isinstance(table.view, Window):
        return Data(rolled(table))
    if not _callable(function) and not isinstance(function, Const):
        looked_up = isinstance(function, (Mapping, Scalar)) or (
            isinstance(function, Data) and has_rows(function)
        )
        marks = marks_in(function) - {MAYBE}
        return Data(
            table.mapped(lambda c: merged([c]).marked(marks))._replace(mask=())
            if looked_up
            else opaque(table)
        )
    if call.has("whole"):
        return calls.call(
            call.m,
            function,
            Arguments([Data(table), *call.arguments.positional[2:]], call.arguments.keywords),
        )
    by_row = on_columns(call) or call.has("records")
    if table.view is None and (
        by_row
        or call.has("cells")
        or (
            table.lone
            and not (table.labelled or isinstance(function, Const) or call.has("broadcasts"))
        )
    ):
        return _row_by_row(call, table, lambda row: _run(call, function, row))
    result = _run(call, function, table)
    # What a row gets from its group depends on which group it is in.
    keys = table.view.lineage.reads if isinstance(table.view, Grouping) else frozenset()
    if (
        isinstance(result, Data)
        and result.table.lone
        and marks_of_kind(result.table.marks - table.marks, Learned)
    ):
        result = Data(result.table.mapped(lambda column: merged((column, Column(keys)))))
    if isinstance(result, Data) and result.table.rows.sources == table.rows.sources:
        own = result.table.rows
        rows = table.rows._replace(unique=own.unique, resampled=own.resampled)
        return Data(result.table.on(rows)._replace(view=None))
    if call.has("broadcasts"):
        if isinstance(table.view, Grouping) and _within_a_period(table, table.view):
            result = Scalar(
                marks_in(result) | {Ahead("window", call.place, "a total of the whole period")}
            )
        marks = frozenset(m for m in marks_in(result) if isinstance(m, (Learned, Lagged, Ahead)))
        return Data(table.mapped(lambda _: Column(keys, marks, computed=True))._replace(view=None))
    if isinstance(table.view, Grouping) and not isinstance(result, Data):
        reads = frozenset(r for k in marks_of_kind(marks_in(result), Learned) for r in k.reads)
        used = table if table.lone else table.series(Column(reads))._replace(view=table.view)
        return _reduced(call, used, function)
    return result


def _within_a_period(table: Table, view: Grouping) -> bool:
    """Whether rows are grouped by the day, or other period, that their own time falls in."""
    truncated = TRUNCATED in view.lineage.marks
    return table.rows.timeline is not None and (truncated or view.stamped_early is not None)


def _row_by_row(call: Call, table: Table, run: Callable[[Table], Value]) -> Value:
    loop = Loop(call.place)
    with looping(call.m, loop):
        result = run(as_element(table, loop))
    own = as_table(call.world, result) if holds_data(result) else None
    if call.has("records"):
        # The function adds or replaces fields of each record.
        added = own.columns if own and own.labelled else {}
        added = {n: c for n, c in added.items() if {n} != c.names or n in table.columns}
        kept = opaque(table) if not added else table.holding({**table.columns, **added}, table.rest)
        return Data(
            (
                own.on(table.rows)._replace(element=table.element) if own and own.fields else kept
            )._replace(library=table.library)
        )
    if own is None:
        # Which cells of a row it read is not known, only that they are that row's own.
        cells = Column(frozenset(Read(source, "[row]") for source in table.rows.sources))
        base = table.collapsed() if table.lone else cells
        own = table.series(merged([base]).marked(marks_in(result)), table.name)
    elif table.lone:
        own = own.series(merged((own.collapsed(), table.collapsed())), table.name or UNNAMED)
    restored = gathered(own).on(table.rows)
    return Data(restored._replace(element=table.element, mask=own.mask, listed=table.listed))
