"""Operators on data, and the gathering of a loop's elements into a list."""

from __future__ import annotations

from dataclasses import replace

from leaklint.flow.events import Prediction, Score
from leaklint.flow.lineage import (
    ASSUMED,
    BINNED,
    DATED,
    MAYBE,
    NO_MARKS,
    Column,
    Learned,
    Marks,
    Moved,
    marks_of_kind,
)
from leaklint.flow.relations import related, separation
from leaklint.flow.rows import Comparison, Part, Piece, Resampled, Rows, Source
from leaklint.flow.table import Table
from leaklint.interpreter.machine import Machine
from leaklint.interpreter.operators import has_rows
from leaklint.interpreter.values import (
    Const,
    Data,
    Mapping,
    Scalar,
    Sequence,
    Value,
    all_marks,
    marks_in,
)
from leaklint.libraries.words import suggests
from leaklint.semantics import masks, scoring
from leaklint.semantics.combining import copies
from leaklint.semantics.tables import as_table, elementwise, gathered, holds_data, leading, stacked
from leaklint.semantics.world import Call, World, role

_AT_LEAST = ("==", ">=", "<=")
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "in")


def operate(world: World, operator: str, operands: tuple[Value, ...]) -> Value:
    if operator == "filter":
        return _filtered(world.m, *operands)
    if operator in _AT_LEAST:
        _find_the_best(operands)
    if operator == "+" and any(isinstance(operand, Sequence) for operand in operands):
        operands = tuple(
            Data(t) if holds_data(v) and (t := as_table(world, v)) else v for v in operands
        )
    tables = [operand.table for operand in operands if isinstance(operand, Data)]
    if operator == "+" and len(tables) == 2 and _end_to_end(*tables):
        return Data(stacked(tables)._replace(as_list=tables[0].as_list))
    if operator == "-" and len(tables) == 2 and all(table.positions for table in tables):
        return Data(tables[0].on(masks.left_over(world.m, tables[0].rows, tables[1])))
    if operator == "in":
        result = elementwise(world, [operands[0], Scalar(marks_in(operands[1]) - {MAYBE})])
    elif operator == "@":
        result = _product(world, operands)
    else:
        result = elementwise(world, operands)
    if not isinstance(result, Data):
        return result
    table = result.table
    if scoring.compares_with_truth(operator, operands):
        table = table.marked(judgement := scoring.judged(world, list(operands)))
        for score in marks_of_kind(judgement, Score):
            score.by_row = table.element is None
    if operator in _COMPARISONS:
        table = table.marked([BINNED]) if table.lone else table
    if operator == "-":
        table = _less_own_value(table, operands)
    if operator in ("+", "-") and _moves_a_date(table, operands):
        table = (
            table.marked([Moved(world.m.place)])
            if isinstance(operands[1], (Const, Scalar))
            else table
        )
    mask = _mask(world, operator, operands)
    return Data(table._replace(mask=mask) if mask else table)


def _end_to_end(first: Table, second: Table) -> bool:
    """Whether `+` joins two lists. Cells of two parts of one table cannot be added."""
    if first.element or second.element:
        return False
    if (first.chunked and second.chunked) or (first.as_list and second.as_list):
        return True
    if first.rows.sources[0].kind == "aggregate" or not related(first.rows, second.rows):
        return False
    held = separation(first.rows, second.rows)
    return bool(held and held.held and held.held.cut.kind in ("split", "folds"))


def tested(operator: str, left: Value, right: Value) -> Marks:
    """What the outcome of a comparison tells. That a column is constant, any rows would."""
    marks = all_marks((left, right)) if operator != "is" else NO_MARKS
    if operator in _AT_LEAST:
        _find_the_best((left, right))
    if isinstance(right, Const) and right.value == 0:
        return marks - {
            k
            for k in marks_of_kind(marks, Learned)
            if k.kind == "statistic" and "spread" in k.traits
        }
    return marks


def _find_the_best(compared: tuple[Value, ...]) -> None:
    """`score == max(scores)` picks the winner."""
    if all(marks_of_kind(marks_in(value), Score) for value in compared):
        scoring.put_to_use(all_marks(compared))


def _product(world: World, operands: tuple[Value, ...]) -> Value:
    result = elementwise(world, operands)
    if isinstance(result, Data):
        return Data(result.table.holding({}, result.table.collapsed().marked([ASSUMED, MAYBE])))
    return result


def _moves_a_date(table: Table, operands: tuple[Value, ...]) -> bool:
    small = isinstance(operands[1], Scalar) or (
        isinstance(operands[1], Const) and operands[1].value in range(1, 400)
    )
    return (
        table.lone
        and suggests(table.name, "time")
        and small
        and not marks_in(operands[1]) - {DATED}
    )


def _less_own_value(table: Table, operands: tuple[Value, ...]) -> Table:
    """`total - own` takes a row's own value back out of a sum over its group or window."""
    left, right = operands
    if not (isinstance(left, Data) and isinstance(right, Data) and right.table.lone):
        return table
    own, total = right.table.collapsed(computed=False), left.table.collapsed()
    sums = [
        m for m in marks_of_kind(total.marks, Learned) if m.what == "sum" and m.reads == own.reads
    ]
    running = any(read.first is None for read in total.reads) and total.names == own.names
    if own.computed or not (sums or running):
        return table
    return table.series(Column(marks=table.marks | {ASSUMED}, computed=True), table.name)


def _mask(world: World, operator: str, operands: tuple[Value, ...]) -> tuple[Part, ...]:
    m = world.m
    tables = [operand.table for operand in operands if isinstance(operand, Data)]
    if operator in _COMPARISONS and (subject := leading(tables)):
        mirrored = not (isinstance(operands[0], Data) and operands[0].table is subject)
        return masks.compared(m, operator, subject, operands[not mirrored], mirrored=mirrored)
    if operator == "~" and tables and (flag := masks.as_mask(m, tables[0])):
        return masks.negated(m, flag)
    if not tables or not all(table.mask for table in tables):
        return ()
    parts = tuple(part for table in tables for part in table.mask)
    return parts if operator == "&" else (masks.compound(m, "|", parts),) if operator == "|" else ()


@role("operator", traits="equal unequal member negate both subtract product between")
def operator_method(call: Call) -> Value | None:
    """An operator, spelled as a function."""
    symbols = {
        "equal": "==",
        "unequal": "!=",
        "member": "in",
        "negate": "~",
        "both": "&",
        "subtract": "-",
        "product": "@",
        "between": "in",
    }
    symbol = next((symbols[trait] for trait in symbols if call.has(trait)), "+")
    operands = tuple(call.arguments.values()[: 1 if symbol == "~" else 2])
    if call.has("between"):
        operands = (operands[0], Scalar(all_marks(call.arguments.values()[1:])))
    if len(operands) < 2 and symbol != "~":
        return None
    result = operate(call.world, symbol, operands)
    return operate(call.world, "~", (result,)) if call.const("invert") is True else result


def _filtered(m: Machine, item: Value, condition: Value) -> Value:
    """A loop's element, given that it passed a test."""
    if not (isinstance(item, Data) and item.table.element and isinstance(condition, Data)):
        return item
    element, parts = item.table.element, condition.table.mask
    if element.loop in m.loops[:-1]:
        # An inner loop picks among one row's words or letters, and not among rows.
        return item
    return Data(item.table._replace(element=element._replace(whole=element.whole.narrowed(*parts))))


def chosen(world: World, condition: Value, options: list[Value]) -> Value | None:
    """One of several values for each row, as a test on that row decides."""
    tests = [
        t
        for t in _tests(condition)
        if isinstance(t, Data) and t.table.element and t.table.element.single
    ]
    rowwise = all(
        isinstance(o, (Const, Scalar)) or (isinstance(o, Data) and o.table.lone) for o in options
    )
    if not tests or not rowwise:
        return None
    plain = [Data(test.table.series(test.table.collapsed(), test.table.name)) for test in tests]
    return elementwise(world, [*plain, *options])


def _tests(condition: Value, depth: int = 6) -> list[Value]:
    inner = (
        condition.content.items
        if isinstance(condition, Sequence)
        else getattr(condition, "operands", None)
    )
    return (
        [t for item in inner for t in _tests(item, depth - 1)] if inner and depth else [condition]
    )


def collect(world: World, into: Sequence | None, item: Value, depth: int = 3) -> Value:
    """What a list holds once every pass of a loop has added its item."""
    if isinstance(item, Sequence) and item.content.exact and depth and holds_data(item):
        return Sequence.of(
            (collect(world, into, i, depth - 1) for i in item.content.items), item.kind
        )
    if isinstance(item, Mapping) and depth and holds_data(item):
        return Mapping({k: collect(world, into, v, depth - 1) for k, v in item.entries.items()})
    if isinstance(item, Sequence) and depth and holds_data(item):
        inner = tuple(collect(world, into, i, depth - 1) for i in item.content.items)
        return Sequence(item.content._replace(items=inner), item.kind)
    if not isinstance(item, Data) or item.learner:
        return item
    m, table = world.m, item.table
    loop = table.element.loop if table.element else None
    if table.element is None:
        return _made_each_pass(world, item) if into else item
    if loop in m.loops and (into is None or (loop and loop.began < into.born)):
        return item
    whole = gathered(table)._replace(listed=table.element.single, mask=())
    if into and m.conditional and loop is m.symbolic_loop and not _by_mask(table):
        whole = whole.on(whole.rows.narrowed(_branch_part(m, whole.rows)))
    elif into and table.element.single and _already_holds(world, into, whole):
        whole = whole.on(whole.rows.after(Resampled("copied", m.place, whole.rows)))
    return Data(whole)


def _branch_part(m: Machine, rows: Rows) -> Part:
    """The rows that reach this branch of a loop: those of one value, if that is what it tests."""
    for condition in m.frames[-1].conditions[-1:]:
        parts = (
            condition.table.mask if isinstance(condition, Data) and condition.table.element else ()
        )
        if len(parts) == 1 and parts[0].operator == "==":
            return parts[0].cut.part(Comparison("==", m.statement), m.place)
    return masks.unknown_part(m, rows, m.statement)


def _by_mask(table: Table) -> bool:
    """Whether the condition on an element is already known, as a part of its rows."""
    return table.element is not None and not set(table.element.whole.parts) <= set(table.rows.parts)


def _already_holds(world: World, into: Sequence, whole: Table) -> bool:
    if marks_of_kind(whole.marks, Prediction) or any(loop.primes for loop in world.m.loops):
        return False
    earlier = [
        item.table for item in into.content.items if isinstance(item, Data) and item.table.listed
    ]
    plain = whole.on(whole.rows._replace(resampled=frozenset()))
    return any(
        copies(plain, other.on(other.rows._replace(resampled=frozenset()))) for other in earlier
    )


def _made_each_pass(world: World, item: Data) -> Value:
    """What is read anew on each pass is one row, or block, of a source that holds them all."""
    m, table = world.m, item.table
    loop = m.symbolic_loop
    if loop is None or not any(piece.source.loop is loop for piece in table.rows.pieces):
        return item
    if not has_rows(item) and (table.marks or item.amount):
        return item
    pieces = tuple(
        Piece(_all_of(world, piece.source), piece.parts) if piece.source.loop is loop else piece
        for piece in table.rows.pieces
    )
    return Data(table.on(table.rows._replace(pieces=pieces))._replace(listed=not table.labelled))


def _all_of(world: World, source: Source) -> Source:
    return world.m.flow.once(("all", source), lambda: replace(source, loop=None))
