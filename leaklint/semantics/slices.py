"""Rows taken by position: slices, windows, and the row that a loop is at."""

from __future__ import annotations

from dataclasses import replace

from leaklint.flow.amounts import ONE, ZERO, Amount, Symbol
from leaklint.flow.clock import Loop
from leaklint.flow.events import Split
from leaklint.flow.lineage import Ahead, Column, Lagged, Mark
from leaklint.flow.rows import Cut, Part, Resampled, Rows, Span, stack
from leaklint.flow.table import Element, Table
from leaklint.interpreter.machine import Machine
from leaklint.interpreter.values import Slice, Value, amount_of


def span_part(m: Machine, rows: Rows, span: Span) -> Part:
    shuffle = rows.order.place if rows.order and rows.order.kind == "shuffled" else None
    key = ("slice", rows.pieces, rows.order, rows.resampled)
    return m.flow.once(key, lambda: Cut("slice", rows, shuffle)).part(span, m.place)


def sliced(m: Machine, rows: Rows, start: Amount | None, stop: Amount | None) -> Rows:
    length = m.flow.length(rows)
    span = Span(
        _from_start(start, length) if start else ZERO, _from_start(stop, length) if stop else length
    )
    if span == Span(ZERO, length):
        return rows
    return _blocks(m, rows, span, length) or rows.narrowed(span_part(m, rows, span))


def _from_start(bound: Amount, length: Amount) -> Amount:
    return length + bound if bound.negative else bound


def _blocks(m: Machine, rows: Rows, span: Span, length: Amount) -> Rows | None:
    """A concatenation, sliced back apart."""
    edges = [ZERO]
    for block in rows.blocks:
        edges.append(edges[-1] + m.flow.length(block))
    if span.start in edges and span.stop in edges[edges.index(span.start) + 1 :]:
        return stack(rows.blocks[edges.index(span.start) : edges.index(span.stop)])
    if len(rows.blocks) != 2 or len(rows.sources) < 2:
        return None
    edge = span.stop if span.start == ZERO else span.start if span.stop == length else None
    if edge is None or (edge.terms and (length - edge).terms and not _is_a_count(edge)):
        return None
    return rows.blocks[span.start != ZERO]


def _is_a_count(edge: Amount) -> bool:
    """Whether it is a plain length, rather than a share of one."""
    return all(
        len(product) == 1 and factor in (1, -1) and not isinstance(product[0].about, Loop)
        for product, factor in edge.terms
    )


def stepping(index: Amount | None) -> tuple[Loop, Symbol] | None:
    """The loop that moves this index one row a step."""
    if index is None or not index.terms:
        return None
    found = [
        (symbol.about, symbol)
        for symbol in index.symbols()
        if isinstance(symbol.about, Loop) and index.factor(symbol) == 1
    ]
    return max(found, key=lambda pair: pair[0].began, default=None)


def shifted(column: Column, first: Amount | None, last: Amount) -> Column:
    """The column as seen from a row that reads those from `first` to `last` rows ahead of it."""
    reads = column.reads
    if not first == last == ZERO:
        reads = frozenset(
            read._replace(
                first=read.first + first if read.first and first else None, last=read.last + last
            )
            for read in reads
        )
    marks: set[Mark] = set()
    for mark in column.marks:
        if isinstance(mark, Ahead) and mark.reach and mark.kind != "index" and last != ZERO:
            if (reach := mark.reach + last).positive:
                marks.add(replace(mark, reach=reach))
        else:
            marks.add(mark)
    return Column(reads, frozenset(marks), column.computed)


def at_step(m: Machine, table: Table, start: Amount, stop: Amount) -> Table | None:
    """The row or window `[start:stop]`, if a loop slides it along the table."""
    moving = stepping(start)
    if moving is None or stepping(stop) != moving:
        return None
    loop, symbol = moving
    if loop not in m.loops:
        # An index that was kept in a list may since have been shuffled or filtered.
        return None
    rows, here = table.rows, Amount.of(symbol)
    whole = _covered(m, rows, loop, start - here)
    if loop.step not in (None, ONE) and loop.start != ZERO:
        whole = sliced(m, rows, loop.start, loop.stop)
    if stop - start != ONE and overlaps(loop, stop - start):
        whole = whole.after(Resampled("windows", m.place, rows))
    marks: list[Mark] = []
    if stop - start == ONE or loop.step in (None, ONE):
        first, last = start - here, stop - here - ONE
        table = table.mapped(lambda column: shifted(column, first, last))
        marks.append(Ahead("index", m.place, "", last, (loop.start, loop.stop)))
        if stop - start != ONE:
            marks.append(Lagged(m.place))
    element = Element(loop, whole)
    taken = table.marked(marks).on(rows.narrowed(span_part(m, rows, Span(start, stop))))
    fields = tuple(field._replace(element=element) for field in taken.fields)
    return taken._replace(element=element, listed=False, fields=fields)


def overlaps(loop: Loop, size: Amount) -> bool:
    """Whether windows of this size, one for each pass, share rows."""
    return loop.step in (None, ONE) or (size - (loop.step or ONE)).positive


def _covered(m: Machine, rows: Rows, loop: Loop, offset: Amount) -> Rows:
    """The rows that a loop's index goes over, give or take a window at either end."""
    if loop.start is None or loop.stop is None:
        return rows

    def is_a_length(amount: Amount, factor: float | None = None) -> bool:
        return any(
            isinstance(symbol.about, Rows) and factor in (None, amount.factor(symbol))
            for symbol in amount.symbols()
        )

    if is_a_length(offset) or (offset.positive and (loop.stop - loop.start).at_most(offset)):
        return sliced(m, rows, loop.start + offset, loop.stop + offset)
    to_the_end = is_a_length(loop.stop, 1) and not (
        rows.blocks and loop.stop != m.flow.length(rows)
    )
    if to_the_end and not is_a_length(loop.start) and loop.start.constant < 200:
        return rows
    return sliced(m, rows, loop.start, loop.stop)


def within_windows(table: Table, steps: int | slice | None) -> Table | None:
    """`windows[:, steps]`, for a table whose rows are each a run of consecutive rows."""
    is_windows = any(step.kind == "windows" for step in table.rows.resampled)
    spans = {(read.first, read.last) for read in table.collapsed().reads}
    if steps is None or not is_windows or table.element or len(spans) != 1:
        return None
    first, last = spans.pop()
    if first is None or first == last:
        return None

    def at(position: int) -> Amount:
        return last + Amount(position + 1) if position < 0 else first + Amount(position)

    if isinstance(steps, int):
        start = end = at(steps)
    else:
        start, end = at(steps.start or 0), at(steps.stop) - ONE if steps.stop else last

    def narrow(column: Column) -> Column:
        reads = frozenset(read._replace(first=start, last=end) for read in column.reads)
        marks = (
            replace(k, reach=end) if isinstance(k, Ahead) and k.kind == "index" else k
            for k in column.marks
        )
        return Column(reads, frozenset(marks), column.computed)

    return table.mapped(narrow)


def note_split(m: Machine, whole: Table, tail: Table) -> None:
    """`[:n]` and then `[n:]` are a split, even where no model is in view."""
    for part in set(tail.rows.parts) - set(whole.rows.parts):
        head = (
            part.cut.parts.get(Span(ZERO, part.side.start)) if isinstance(part.side, Span) else None
        )
        if head:
            kept = whole.on(whole.rows.narrowed(head))
            m.record(Split(place=m.place, cut=part.cut, kept=(kept,), held=(tail,)))


def chunks_at(m: Machine, table: Table, key: Value) -> Table:
    """One chunk of a table that was cut into several, or a run of them."""
    first, last = (
        (amount_of(key.start), amount_of(key.stop))
        if isinstance(key, Slice)
        else (amount_of(key), None)
    )
    start = first or ZERO
    stop = last or m.flow.length(table.rows) if isinstance(key, Slice) else start + ONE
    order = table.rows.order
    shuffle = order.place if order and order.kind == "shuffled" else None
    cut = m.flow.once(("chunks", table.rows), lambda: Cut("folds", table.rows, shuffle))
    rows = table.rows.narrowed(cut.part(Span(start, stop), m.place))
    return table.on(rows)._replace(chunked=isinstance(key, Slice), listed=False)
