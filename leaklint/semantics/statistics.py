"""Statistics of rows: of a whole table, a window or each group."""

from __future__ import annotations

from dataclasses import replace

from leaklint.flow.amounts import ONE
from leaklint.flow.clock import Loop
from leaklint.flow.events import Prediction, Score
from leaklint.flow.lineage import (
    CODED,
    DATED,
    MAYBE,
    MISSINGNESS,
    Ahead,
    Column,
    Learned,
    Mark,
    Marks,
    Read,
    marks_of_kind,
    timeless,
)
from leaklint.flow.relations import within
from leaklint.flow.rows import MISSING, Comparison, Rows, Sign, stack
from leaklint.flow.table import Grouping, Table, Window
from leaklint.interpreter import containers
from leaklint.interpreter.values import (
    Const,
    Data,
    Scalar,
    Sequence,
    Value,
    leaves,
    marks_in,
)
from leaklint.semantics import scoring, steering
from leaklint.semantics.frames import deliver
from leaklint.semantics.objects import component_of
from leaklint.semantics.shapes import shape
from leaklint.semantics.tables import (
    as_table,
    elementwise,
    holds_data,
    table_in,
)
from leaklint.semantics.timelines import is_time, rolled, time_columns
from leaklint.semantics.world import UNKNOWN, Call, role


def summarised(
    call: Call, table: Table, column: Column, keys: tuple[str, ...] | None = None
) -> Marks:
    """The marks of a statistic of this column."""
    marks = timeless(column.marks) - {MAYBE}
    judges = any(isinstance(mark, (Score, Prediction)) for mark in marks) and (
        table.lone or not column.reads
    )
    # The first or last date, or code, is a point of reference, not something learned.
    reference = call.has("extreme") and (
        CODED in marks or DATED in marks or (table.lone and is_time(call.world, table, table.name))
    )
    incidental = MISSINGNESS in marks or ((call.has("counts") or bool(table.mask)) and keys is None)
    if judges or reference or incidental:
        return marks
    traits = call.entry.traits | ({"grouped"} if keys is not None else set())
    tests = [p.side for p in table.rows.parts[-1:] if isinstance(p.side, Comparison)]
    if tests and tests[0].operator == "==" and tests[0] != MISSING:
        # Of one class, which is how features are compared, or of each value in turn.
        traits |= {"of-one-value"} if isinstance(tests[0].bound, tuple) else {"selects"}
    if (
        keys is None
        and table.element
        and table.element.loop
        and len(table.rows.parts) > len(table.element.whole.parts)
    ):
        # Of one group on each pass of a loop.
        traits |= {"grouped", "by-own-value"}
    if call.entry.role == "frequencies" and table.view is None:
        traits |= {"by-own-value"}
    if isinstance(table.view, Grouping):
        by_period = table.view.stamped_early is not None or DATED in table.view.lineage.marks
        traits |= {"by-period"} if by_period else set()
        marks |= frozenset(marks_of_kind(table.view.lineage.marks, Learned))
    reads = frozenset() if MAYBE in column.marks or call.has("counts") else column.reads
    if keys and tests and tests[0].operator == "==" and isinstance(tests[0].bound, (int, float)):
        # How many of each group are of one class tells of the column that holds the class.
        tested = table.rows.parts[-1].cut.columns
        reads |= {Read(source, name) for source in table.rows.sources for name in tested}
    subject = call.where(call.get())
    return marks | {
        Learned(
            "statistic",
            call.place,
            _rows_with_values(table.rows, column),
            call.name,
            subject,
            None,
            reads,
            frozenset(keys or ()),
            traits,
        )
    }


def _rows_with_values(rows: Rows, column: Column) -> Rows:
    """The blocks of a concatenation that were given this column."""
    sources = {read.source for read in column.reads}
    if not sources or not sources < set(rows.sources) or not all(r.via for r in column.reads):
        return rows
    return rows._replace(pieces=tuple(p for p in rows.pieces if p.source in sources), blocks=())


def _summed(call: Call, mark: Mark, table: Table) -> Mark:
    """Residuals become a score once they are summed up, of whichever rows are left by then."""
    if not (isinstance(mark, Score) and mark.by_row):
        return mark
    return scoring.score_of(
        call.m, mark.prediction, mark.truth, narrowed_by=[table._replace(rows=mark.rows), table]
    )


def _within_rows(call: Call, table: Table) -> bool:
    axis = call.get("axis")
    axes = containers.items_of(axis) if isinstance(axis, Sequence) else [axis] if axis else []
    numbers = [a.value for a in axes or () if isinstance(a, Const)]
    across = bool(numbers) and not {0, "index", "rows"} & set(numbers)
    return (
        across
        or (call.const("axis") is UNKNOWN and not numbers)
        or bool(table.element and table.element.single)
    )


@role("statistic", traits="spread selects extreme picks counts of-gaps variadic per-row")
def statistic(call: Call) -> Value | None:
    value = call.get()
    if value is None:
        return None
    operands = call.arguments.positional if call.has("variadic") else [value]
    table = (
        as_table(call.world, value)
        if (len(operands) == 1 and holds_data(value))
        or (isinstance(value, Data) and len(operands) == 1)
        else None
    )
    predicted = table is not None and bool(marks_of_kind(table.marks, Prediction))
    if (call.has("extreme") or call.has("picks")) and not predicted:
        ranked = steering.ranking(call, operands)
        if best := steering.pick(
            call.m, ranked, "made" if call.has("picks") or call.get("key") else "idle", call.name
        ):
            winner = (
                containers.any_item(call.m, value, Loop(call.place)) if call.get("key") else best
            )
            return winner if any(map(component_of, leaves(winner))) else best
        if table is None and call.get("key"):
            return Scalar(ranked)
    if len(operands) > 1:
        return elementwise(call.world, operands)
    if table is None or (isinstance(value, Sequence) and not table.listed and not table.element):
        return (
            elementwise(call.world, containers.as_sequence(call.m, value).content.items)
            if table
            else Scalar(call.marks)
        )
    if isinstance(table.view, Window):
        return Data(rolled(table))
    if isinstance(table.view, Grouping) and not call.has("per-row"):
        return Data(aggregated(call, table, table.view))
    column = table.collapsed()
    column = column._replace(marks=frozenset(_summed(call, k, table) for k in column.marks))
    if marks_of_kind(column.marks, Score) and call.const("axis") is None:
        return Scalar(frozenset(mark for mark in column.marks if not isinstance(mark, Prediction)))
    if call.has("of-gaps") and not table.lone and _within_rows(call, table):
        return Data(table.series(Column(marks=frozenset({MISSINGNESS}))))
    if _within_rows(call, table):
        return Data(table._replace(view=None) if call.has("per-row") else table.series(column))
    if call.has("per-row"):
        keys = table.view.keys if isinstance(table.view, Grouping) else None
        return deliver(
            call,
            table.marked(
                summarised(call, table, column._replace(reads=frozenset()), keys) - column.marks
            )._replace(view=None),
        )
    if table.lone:
        call.m.flow.inspected.update(mark.place for mark in marks_of_kind(column.marks, Ahead))
    others = [other for other in call.arguments.values() if other is not value]
    return Scalar(summarised(call, table, column) | marks_in(Sequence.of(others)))


def aggregated(call: Call, table: Table, view: Grouping) -> Table:
    """One row a group."""
    source = call.m.source("aggregate")
    source.keys = view.keys if view.indexes and not table.lone else ()
    extra: list[Mark] = []
    if view.stamped_early:
        extra.append(Ahead("bar", view.place, "", ONE))
    extra += _later_events(call, table, view)
    result = {
        key: table.column(key) if table.column(key) != Column() else view.lineage
        for key in view.keys
    }

    def of_the_groups(mark: Mark) -> Mark:
        """What was learned from all of the rows was learned from all of their groups."""
        if (
            not isinstance(mark, Learned)
            or "grouped" in mark.traits
            or not within(table.rows, mark.rows)
        ):
            return mark
        rows = stack([mark.rows, Rows.of(source)])
        return call.m.flow.once((mark, source), lambda: replace(mark, rows=rows))

    def summary(name: str | None, column: Column) -> Column:
        marks = summarised(call, table, column, view.keys).union(extra)
        return Column(frozenset({Read(source, name)}), frozenset(map(of_the_groups, marks)))

    result |= {
        n: summary(n, c) for n, c in table.columns.items() if n not in view.keys or table.lone
    }
    rest = table.rest and summary(None, table.rest.excluding([*table.columns, *view.keys]))
    timed = view.stamped_early is not None or (
        len(view.keys) == 1 and is_time(call.world, table, min(view.keys))
    )
    rows = Rows.of(source)._replace(timeline=Sign(view.place, sure=False) if timed else None)
    source.dated.update(key for key in view.keys if is_time(call.world, table, key))
    return Table(rows, result, rest, labelled=True, library=table.library)


def _later_events(call: Call, table: Table, view: Grouping) -> list[Mark]:
    """After a join with timed events, a total for each row's own time with no bound on theirs."""
    own = time_columns(call.world, table.rows) & set(view.keys)
    joined = {
        read.source for read in table.collapsed().reads if not read.source.joined_by_time
    } - set(table.rows.sources)
    times = {name for source in joined for name in time_columns(call.world, Rows.of(source))}
    times -= set(view.keys)
    bounded = any(part.cut.columns & (times | own) for part in table.rows.parts)
    if own and times and len(view.keys) > 1 and not bounded:
        return [Ahead("events", call.place, min(times))]
    return []


@role("size")
def size(call: Call) -> Value | None:
    """The rows in each group, or the extent of a tensor."""
    table = table_in(call)
    if table and isinstance(table.view, Grouping):
        counted = table.series(Column(), "size")
        return Data(aggregated(call, counted, table.view)._replace(labelled=False))
    dimensions = shape(call)
    given = call.arguments.positional[1:]
    return containers.get_item(call.m, dimensions or Scalar(), given[0]) if given else dimensions
