"""Tables put together: concatenations and joins."""

from __future__ import annotations

from itertools import combinations

from leaklint.flow.amounts import ZERO
from leaklint.flow.clock import tick
from leaklint.flow.events import Prediction
from leaklint.flow.lineage import (
    ASSUMED,
    Ahead,
    Column,
    Lagged,
    Learned,
    Moved,
    marks_of_kind,
    merged,
)
from leaklint.flow.relations import related, within
from leaklint.flow.rows import NOISE, Resampled, Rows, Span, pair
from leaklint.flow.table import Table
from leaklint.interpreter import containers
from leaklint.interpreter.values import NONE, Data, Mapping, Scalar, Sequence, Value, marks_in
from leaklint.libraries.words import any_suggests, suggests
from leaklint.semantics import columns
from leaklint.semantics.frames import on_columns
from leaklint.semantics.objects import Formula
from leaklint.semantics.reshaping import spread_forward
from leaklint.semantics.tables import (
    as_table,
    gathered,
    holds_data,
    note_entities,
    side_by_side,
    stacked,
    table_in,
)
from leaklint.semantics.timelines import time_columns
from leaklint.semantics.world import Call, role


@role("concatenate", traits="pair sideways new-axis")
def concatenate(call: Call) -> Value | None:
    first, other = call.get(), call.get("other")
    given: Value | None = first
    if call.has("pair"):
        others = (
            containers.items_of(other)
            if isinstance(other, Sequence) and holds_data(other)
            else None
        )
        given = Sequence.of([value for value in (first, *(others or [other or NONE])) if value])
    if isinstance(given, Mapping):
        given = Sequence.of(given.entries.values())
    if not isinstance(given, Sequence):
        return Data(given.table._replace(chunked=False)) if isinstance(given, Data) else given
    if not holds_data(given):
        return Scalar(marks_in(given) | containers.candidates(call.m, -1, given))
    if (
        given.content.loops
        and not call.has("new-axis")
        and not on_columns(call)
        and (whole := as_table(call.world, given))
    ):
        note_entities(whole, given.content.loops)
    if containers.holds_rows(given):
        return Data(as_table(call.world, given) or Table.of(call.m.source("unknown")))
    tables = [
        t for item in given.content.items if holds_data(item) and (t := as_table(call.world, item))
    ]
    loose = [item for item in given.content.items if not holds_data(item)]
    marks = marks_in(Sequence.of(loose))
    if call.has("pair") and isinstance(first, Data) and other:
        marks |= containers.candidates(call.m, first.born, other)
    if _sideways(call, tables):
        return Data(side_by_side(tables).marked(marks))
    elements = [table for table in tables if table.element]
    if elements and len(elements) == len(tables) and all(t.rows == tables[0].rows for t in tables):
        return Data(side_by_side(tables).marked(marks))
    tables = [gathered(table) for table in tables]
    result = stacked(tables).marked(marks)
    if given.content.loops and (capped := _capped(result.rows)):
        result = result.on(result.rows.after(capped))
    for resampled in [] if elements else _resampling(call, [t for t in tables if not t.rows.blank]):
        # A sample of a class that is added to the whole thins nothing.
        rows = result.rows._replace(resampled=frozenset(_added(result.rows)))
        result = result.on(rows.after(resampled))
    return Data(result)


def _sideways(call: Call, tables: list[Table]) -> bool:
    if call.has("sideways"):
        # One-dimensional arrays are joined end to end.
        return not all(t.lone for t in tables) or len({t.rows.pieces for t in tables}) == 1
    return on_columns(call) or call.const("axis") in (2, 3, "horizontal")


def _resampling(call: Call, tables: list[Table]) -> list[Resampled]:
    """Blocks that repeat another's rows, or that hold only a sample of one class."""
    found = []
    whole = stacked(tables).rows if tables else None
    for a, b in combinations(tables[:8], 2):
        inner, outer = (a, b) if within(a.rows, b.rows) else (b, a)
        if whole and copies(inner, outer) and not call.m.symbolic_loop:
            own = inner.rows.pieces[0].parts - outer.rows.pieces[0].parts
            by_class = any(part.cut.kind == "mask" for part in own)
            found.append(
                Resampled("oversampled" if by_class else "copied", call.place, whole, appended=True)
            )
        for sampled, other in ((a, b), (b, a)):
            if whole and (found_one := _thinned(sampled.rows, other.rows, whole)):
                found.append(found_one)
    return found[:1]


def copies(inner: Table, outer: Table) -> bool:
    """Whether the first holds the same cells as the second, or variants of them."""
    if not within(inner.rows, outer.rows) or _added(inner.rows) != _added(outer.rows):
        return False
    if ASSUMED in inner.marks and ASSUMED in outer.marks and not (inner.listed or outer.listed):
        return False
    if marks_of_kind(inner.marks | outer.marks, Prediction) or inner.positions or inner.rows.blank:
        return False
    cells = [
        {read for read in t.collapsed().cells if read.source.name != NOISE} for t in (inner, outer)
    ]
    return bool(cells[0]) and cells[0] == cells[1]


def _added(rows: Rows) -> set[Resampled]:
    return {step for step in rows.resampled if step.kind != "undersampled"}


def _capped(rows: Rows) -> Resampled | None:
    """A loop took the same number of rows from each value of a column."""
    if len(rows.pieces) > 1 or len(rows.parts) < 2:
        return None
    value, first = rows.parts[-2:]
    fixed = isinstance(first.side, Span) and first.side.start == ZERO and not first.side.stop.terms
    if fixed and value.operator == "==":
        return Resampled("undersampled", first.place, rows, by=value.cut.columns)
    return None


def _thinned(sampled: Rows, other: Rows, whole: Rows) -> Resampled | None:
    classes = [p for p in sampled.parts if p.cut.kind == "mask" and p not in other.parts]
    classes = [p for p in classes if any(q.cut is p.cut for q in other.parts)]
    drawn = [p for p in sampled.parts if p.cut.kind in ("sample", "slice") and p not in other.parts]
    both = any(q.cut.kind in ("sample", "slice") and q not in sampled.parts for q in other.parts)
    # The same share of each class keeps their mix; the same number of each does not.
    equal = any(isinstance(p.side, Span) and p.side == q.side for p in drawn for q in other.parts)
    if classes and drawn and (equal or not both):
        return Resampled(
            "undersampled", drawn[-1].last_taken(tick()), whole, by=classes[0].cut.columns
        )
    return None


@role("merge", traits="as-of")
def merge(call: Call) -> Value | None:
    left, right = table_in(call), table_in(call, "other")
    if left is None or right is None:
        return left and Data(left.marked(call.marks - left.marks))
    if _summary(left) and not _summary(right) and call.const("how") != "left":
        left, right = right, left
    keys = [name for slot in ("key", "right-key") for name in _names(call.get(slot))]
    keys = keys or [name for name in right.columns if name in left.columns and _summary(right)][:-1]
    if not keys and call.const("by-index") is True and not _summary(right):
        pair(left.rows, right.rows)
    if any(_moved(left, right, key) for key in keys):
        # Rows are joined to those of another period: a lag or a lead, and which is not known.
        right = right.mapped(
            lambda column: Column(marks=frozenset(marks_of_kind(column.marks, Lagged)))
        )
    elif related(left.rows, right.rows) and left.rows.pieces != right.rows.pieces:
        right = right.mapped(lambda column: Column(marks=column.marks | {ASSUMED}))
    if call.has("as-of") and call.const("direction") in ("forward", "nearest"):
        right = right.marked([Ahead("join", call.place, call.const("direction"))])
    if call.has("as-of"):
        right = spread_forward(right)
    right = _with_later_events(call, left, right)
    if keys and not (
        any_suggests(keys, "moment") or _summary(right) or related(left.rows, right.rows)
    ):
        # A series that is only looked up does not put these rows in time order.
        right = right.mapped(
            lambda c: c._replace(marks=c.marks.difference(marks_of_kind(c.marks, Lagged)))
        )
    if any(suggests(key, "time") for key in keys):
        for read in right.collapsed().reads:
            read.source.joined_by_time = True
    joined = _known_columns(left, right) | dict(left.columns)
    for name, column in right.columns.items():
        if name not in keys:
            clashes = name in joined or _summarises(column, name, left)
            joined[f"{name}_y" if clashes else name] = column
    rests = [
        rest
        for rest in (left.rest, right.rest and right.rest.excluding([*right.columns, *keys]))
        if rest
    ]
    result = left.holding(joined, merged(rests, computed=False) if rests else None)
    return Data(result._replace(labelled=True))


def _known_columns(left: Table, right: Table) -> dict[str, Column]:
    """Columns seen in the left table, which the right one's unnamed columns then cannot be."""
    if not (left.rest and right.rest and right.rest.marks):
        return {}
    own = {name for source in left.rows.sources for name in source.mentioned | source.dated}
    own -= {name for source in right.rows.sources for name in source.mentioned}
    return {
        name: left.column(name)
        for name in sorted(own.difference(right.columns))
        if name[:1].isalpha() and not left.lacks(name)
    }


def _names(value: Value | None) -> tuple[str, ...]:
    return columns.names_of(value).known if value and not isinstance(value, Formula) else ()


def _summary(table: Table) -> bool:
    return table.rows.sources[0].kind == "aggregate"


def _summarises(column: Column, name: str, table: Table) -> bool:
    """Whether it is a summary of the table's own column of this name."""
    own = {read for read in table.column(name).reads if read.name == name}
    return any(mark.reads and mark.reads <= own for mark in marks_of_kind(column.marks, Learned))


def _moved(left: Table, right: Table, key: str) -> bool:
    return any(isinstance(mark, Moved) for mark in left.column(key).marks ^ right.column(key).marks)


def _with_later_events(call: Call, left: Table, right: Table) -> Table:
    """Totals over another table's timed events, joined to rows that have a time of their own."""
    if not _summary(right):
        return right

    def looks_ahead(total: Learned) -> Ahead | None:
        events = time_columns(call.world, total.rows, dated=True)
        bounded = any(part.cut.columns & events for part in total.rows.parts)
        by_period = bool(total.keys & events) or "by-period" in total.traits
        if not events or bounded or by_period or related(total.rows, left.rows):
            return None
        return Ahead("events", total.place, min(events))

    if not time_columns(call.world, left.rows, dated=True):
        return right
    return right.mapped(
        lambda column: column.marked(
            filter(None, map(looks_ahead, marks_of_kind(column.marks, Learned)))
        )
    )
