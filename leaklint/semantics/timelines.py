"""Time: what shows that rows are a series, and steps that look along it."""

from __future__ import annotations

from leaklint.flow.amounts import ONE, ZERO, Amount
from leaklint.flow.lineage import (
    DATED,
    TRUNCATED,
    Ahead,
    Column,
    Lagged,
    Learned,
    Mark,
    marks_of_kind,
    merged,
)
from leaklint.flow.rows import Order, Resampled, Rows, Sign
from leaklint.flow.table import Grouping, Table, Window
from leaklint.interpreter import containers
from leaklint.interpreter.values import Const, Data, Value, amount_of
from leaklint.libraries.words import names_a_series_time, suggests
from leaklint.semantics import assigning, columns
from leaklint.semantics.frames import deliver, fill, on_columns
from leaklint.semantics.objects import component_of
from leaklint.semantics.slices import shifted
from leaklint.semantics.tables import table_in
from leaklint.semantics.world import Call, World, role


def is_time(world: World, table: Table, name: str) -> bool:
    return (
        name in world.settings.time_columns
        or suggests(name, "moment")
        or DATED in table.column(name).marks
        or any(name in source.dated for source in table.rows.sources)
    )


def time_columns(world: World, rows: Rows, *, dated: bool = False) -> frozenset[str]:
    """The columns that give these rows a time of their own."""
    return frozenset(
        name
        for source in rows.sources
        for name in source.mentioned | source.dated
        if name in world.settings.time_columns
        or (suggests(name, "moment") and (not dated or name in source.dated))
    )


def _timed(call: Call, rows: Rows) -> Rows:
    return rows._replace(timeline=rows.timeline or Sign(call.place, sure=False))


@role("truncate")
def truncate(call: Call) -> Value | None:
    table = table_in(call)
    return (
        Data(table.marked([TRUNCATED])) if table and table.lone and not table.rows.vague else None
    )


@role("set-index")
def set_index(call: Call) -> Value | None:
    table, keys = table_in(call), call.get("keys")
    if table is None or keys is None:
        return None
    names = (
        () if isinstance(keys, Data) and not keys.table.rows.vague else columns.names_of(keys).known
    )
    dated = isinstance(keys, Data) and DATED in keys.table.marks
    times = [name for name in names if is_time(call.world, table, name)]
    if dated or any(n in call.world.settings.time_columns or names_a_series_time(n) for n in times):
        table = table.on(_timed(call, table.rows))
    return deliver(call, table.dropped(names) if call.const("drop") is not False else table)


def sorted_table(call: Call, table: Table) -> Table:
    by = call.get("by")
    names = columns.names_of(by).known if by else ()
    ascending = call.const("ascending") is not False and call.const("descending") is not True
    flags = containers.items_of(call.get("ascending") or Const(None))
    if flags and isinstance(flags[-1], Const):
        ascending = bool(flags[-1].value)
    rows = table.rows
    if any(is_time(call.world, table, name) for name in names):
        rows = _timed(call, rows)
    by_time = any(is_time(call.world, table, name) for name in names[:1]) if by else rows.timeline
    key = "time" if by_time else names
    table = columns.ranked_by(table, merged(map(table.column, names)).marks)
    return table.on(rows.ordered(Order("sorted" if ascending else "descending", key, call.place)))


def _in_a_calendar(table: Table) -> bool:
    """Whether these values are fixed ahead of the day that they describe."""
    reads = table.collapsed().reads
    return bool(reads) and all(suggests(f"{r.source.name} {r.name}", "calendar") for r in reads)


def _no_series(table: Table) -> bool:
    """Noise, a queue and the corners of a shape are rolled too."""
    points = not table.lone and not table.rest and table.rows.timeline is None
    return points or all(source.kind in ("synthetic", "literal") for source in table.rows.sources)


def _looking(call: Call, table: Table, ahead: Amount) -> tuple[Amount, list[Mark]]:
    """How far ahead in time a step looks, given how far down the rows it does."""
    if table.rows.newest_first:
        ahead = -ahead
    order = table.rows.order
    mixed = order and order.kind == "shuffled" and getattr(order.key, "kind", None) != "split"
    shows_time = ahead != ZERO and not call.has("wraps") and not mixed
    marks: list[Mark] = [Lagged(call.place)] if shows_time else []
    if ahead.positive and not (_in_a_calendar(table) or (call.has("wraps") and _no_series(table))):
        marks.append(Ahead("shift", call.place, call.name, ahead))
    return ahead, marks


@role("shift", traits="difference lead wraps")
def shift(call: Call) -> Value | None:
    table, given = table_in(call), call.get("periods")
    if (
        table is None
        or (table.element and table.element.single)
        or on_columns(call)
        or table.positions
    ):
        return None
    if call.has("wraps") and not table.lone and call.const("axis") not in (0, None):
        return None
    periods = amount_of(given) if given else ONE
    if periods is None:
        return None
    ahead, marks = _looking(call, table, periods if call.has("lead") else -periods)

    def move(column: Column) -> Column:
        moved = shifted(column, ahead, ahead)
        if ahead.negative:
            # The totals of earlier periods are history.
            totals = (k for k in marks_of_kind(moved.marks, Learned) if "by-period" in k.traits)
            moved = moved._replace(marks=moved.marks.difference(totals))
        return (merged((column, moved)) if call.has("difference") else moved).marked(marks)

    return Data(table.mapped(move)._replace(view=None, mask=(), positions=False))


@role("window", traits="expanding reduces forward")
def window(call: Call) -> Value | None:
    table, size = table_in(call), call.get("size")
    if table is None:
        return None
    if table.element and table.element.single:
        # A window along one row's own values says nothing of the order of the rows.
        return Data(table)
    if call.const("closed") == "left":
        table = table.mapped(lambda column: shifted(column, -ONE, -ONE))
    if (bounds := component_of(size)) and bounds.has("forward"):
        table = table.marked([Ahead("window", call.place, "a forward window")])
    span = amount_of(size) if size and not call.has("expanding") else None
    across = on_columns(call) != table.transposed
    table = table._replace(view=Window(span, call.const("center") is True, call.place, across))
    return Data(rolled(table, lagged=not call.has("expanding")) if call.has("reduces") else table)


def rolled(table: Table, *, lagged: bool = True) -> Table:
    """A statistic over each row's window."""
    view = table.view
    if not isinstance(view, Window):
        return table
    if view.across:
        return table._replace(view=None)
    marks: list[Mark] = [Lagged(view.place)] if lagged else []
    if view.centred:
        reach = Amount(view.size.constant // 2) if view.size and not view.size.terms else None
        marks.append(Ahead("window", view.place, "a centred window", reach))
    elif table.rows.newest_first:
        marks.append(Ahead("window", view.place, "a window over rows in reverse order"))
    first = ONE - view.size if view.size else None
    result = table.mapped(lambda column: merged([shifted(column, first, ZERO)]).marked(marks))
    return result._replace(view=None, mask=())


@role("two-sided", traits="fills needs-time")
def two_sided(call: Call) -> Value | None:
    """A filter or a fill that uses the rows on both sides of each row."""
    table = table_in(call)
    if table is None:
        return None
    one_sided = (
        call.const("method") in ("pad", "ffill")
        or call.const("two-sided") is False
        or call.const("mode") in ("full", "valid")
    )
    across = on_columns(call) if call.has("fills") else not table.lone and not table.labelled
    descending = table.rows.newest_first
    if one_sided or across or (table.element and table.element.single) or descending:
        return deliver(call, table._replace(view=None))
    ahead = Ahead(
        "fill" if call.has("fills") else "filter" if call.has("needs-time") else "window",
        call.place,
        f"`{method}`"
        if isinstance(method := call.const("method"), str) and "fill" in method
        else f"`{call.name}`",
    )
    # The date of the next holiday, or the like, is known in advance.
    dated = table.lone and any(is_time(call.world, table, n) for n in table.collapsed().names)
    dated = dated or _in_a_calendar(table)
    return deliver(call, table.marked([] if dated else [ahead])._replace(view=None))


@role("fill-gaps")
def fill_gaps(call: Call) -> Value | None:
    return (
        two_sided(call) if call.const("method") in ("bfill", "backfill", "backward") else fill(call)
    )


# pandas stamps these periods with their end unless told otherwise.
_STAMPED_AT_END = {"M", "ME", "A", "Y", "YE", "Q", "QE", "W", "BM", "BME", "BA", "BQ", "BQE", "BYE"}


@role("periods")
def periods(call: Call) -> Value | None:
    table, rule = table_in(call), call.const("rule")
    if table is None:
        return None
    unit = rule.lstrip("0123456789").partition("-")[0] if isinstance(rule, str) else None
    label = call.const("label")
    early = label == "left" or (label is None and unit is not None and unit not in _STAMPED_AT_END)
    view = Grouping((), Column(), call.place, early)
    return Data(table.on(_timed(call, table.rows))._replace(view=view))


@role("windows")
def windows(call: Call) -> Value | None:
    """Every run of consecutive rows, as a row of its own."""
    table = table_in(call)
    if table is None:
        return None
    rows = table.rows.after(Resampled("windows", call.place, table.rows))
    inputs = table.mapped(lambda column: shifted(column, None, -ONE)).marked([Lagged(call.place)])
    return Data(inputs.on(rows))


def set_row_labels(world: World, owner: Data, labels: Value) -> None:
    if isinstance(labels, Data):
        name = labels.table.name
        if DATED in labels.table.marks or (name and is_time(world, owner.table, name)):
            rows = owner.table.rows._replace(timeline=Sign(world.m.place, sure=False))
            assigning.change(world.m, owner, owner.table.on(rows))
