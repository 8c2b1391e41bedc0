"""Rows taken by a test or by other rows: masks, index arrays and their complements."""

from __future__ import annotations

from collections.abc import Hashable

from leaklint.flow.clock import Loop
from leaklint.flow.lineage import RANDOM, Ahead, Column, marks_of_kind
from leaklint.flow.relations import related
from leaklint.flow.rows import (
    TEST,
    TRAIN,
    Comparison,
    Cut,
    CutKind,
    Part,
    Piece,
    Resampled,
    Rows,
    opposite,
)
from leaklint.flow.table import Table
from leaklint.interpreter import containers
from leaklint.interpreter.machine import Machine
from leaklint.interpreter.values import Const, Data, Scalar, Sequence, Value, amount_of, key_of
from leaklint.libraries.words import suggests
from leaklint.semantics import slices
from leaklint.sources.document import Place

_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}


def tested(m: Machine, subject: Table, side: Hashable) -> Part:
    """The part of a table's rows whose values are on this side."""
    column = subject.collapsed()
    names = column.names or frozenset({subject.name})
    if RANDOM in column.marks and len(column.reads) <= 1:
        chance = next(iter(column.reads)).source.place if column.reads else m.place
        key: Hashable = ("chance", column.reads)
        return m.flow.once(key, lambda: Cut("mask", subject.rows, chance)).part(side, m.place)
    key = ("mask", names, frozenset(subject.rows.sources))
    cut = m.flow.once(key, lambda: Cut("mask", subject.rows, columns=names | {subject.name}))
    return cut.part(side, m.place)


def compared(
    m: Machine, operator: str, subject: Table, bound: Value, *, mirrored: bool
) -> tuple[Part, ...]:
    if operator == "in" and isinstance(bound, (Data, Sequence)):
        members = bound.table if isinstance(bound, Data) else None
        inherited = (
            [p for p in members.rows.parts if p not in subject.rows.parts] if members else []
        )
        if inherited and members and len(members.rows.pieces) == 1:
            return tuple(inherited)
        if inherited and members and related(members.rows, subject.rows):
            return (unknown_part(m, subject.rows, members.rows.pieces),)
    counting = slices.stepping(amount_of(bound)) if isinstance(bound, Scalar) else None
    unrolled = [loop for loop in m.loops[-1:] if not loop.symbolic and isinstance(bound, Const)]
    loop = counting[0] if counting else next(iter(unrolled), None)
    if loop and operator in ("==", "!=") and suggests(subject.name, "fold"):
        return (_fold(m, subject, loop, TEST if operator == "==" else TRAIN),)
    operator = _MIRRORED.get(operator, operator) if mirrored else operator
    return (tested(m, subject, Comparison(operator, _bound(bound))),)


def _fold(m: Machine, subject: Table, loop: Loop, side: str) -> Part:
    """One side of the fold that a loop is at, by a column that numbers the folds."""
    key = ("numbered folds", subject.name, frozenset(subject.rows.sources))
    cut = m.flow.once(key, lambda: Cut("folds", subject.rows, keeps_groups=True, keeps_time=True))
    if loop not in cut.loops:
        cut.loops.append(loop)
    return cut.part(side, m.place)


def _bound(value: Value) -> Hashable:
    if isinstance(value, Const):
        return key_of(value)
    items = containers.items_of(value)
    if items is not None and all(isinstance(item, Const) for item in items):
        return frozenset(map(key_of, items))
    if isinstance(value, Data) and value.table.lone:
        column = value.table.collapsed(computed=False)
        return (value.table.rows.pieces, column.reads, column.computed)
    return (key_of(value),) if isinstance(value, (Scalar, Data)) else value


def negated(m: Machine, parts: tuple[Part, ...]) -> tuple[Part, ...]:
    part = parts[0] if len(parts) == 1 else compound(m, "&", parts)
    return (part.cut.part(opposite(part.side), m.place),)


def compound(m: Machine, operator: str, parts: tuple[Part, ...]) -> Part:
    columns = frozenset[str]().union(*(part.cut.columns for part in parts))
    cut = Cut("mask", parts[0].cut.parent, columns=columns, all_of=parts if operator == "&" else ())
    return m.flow.once((operator, parts), lambda: cut).part(TRAIN, m.place)


def new_part(m: Machine, kind: CutKind, rows: Rows, shuffled: Place | None = None) -> Part:
    return Cut(kind, rows, shuffled).part(TRAIN, m.place)


def unknown_part(m: Machine, rows: Rows, which: Hashable) -> Part:
    """Rows picked in a way that is not in view. Two different ways are taken to be apart."""
    cut = m.flow.once(("opaque", frozenset(rows.sources)), lambda: Cut("opaque", rows))
    return cut.part((which,), m.place)


def as_mask(m: Machine, table: Table) -> tuple[Part, ...]:
    """The parts that a mask picks, or a stored column of true and false."""
    if table.mask or table.positions or table.element or not table.lone:
        return table.mask
    flag = table.collapsed(computed=False)
    return (tested(m, table, Comparison("==", 1)),) if flag.names and not flag.computed else ()


def side_named(name: str) -> str | None:
    return next((kind for kind in ("train", "test", "validation") if suggests(name, kind)), None)


def named_part(m: Machine, rows: Rows, name: str) -> Part | None:
    """`archive["x_train"]` and `dataset["test"]` are parts of their source, not columns."""
    side = side_named(name)
    if side is None:
        return None
    return m.flow.once(("named", rows.pieces), lambda: Cut("named", rows)).part(side, m.place)


def taken(m: Machine, rows: Rows, index: Table) -> Rows:
    """The rows that a mask or an array of positions picks."""
    if index.mask:
        m.flow.inspected.update(mark.place for mark in marks_of_kind(index.marks, Ahead))
        return rows.narrowed(*index.mask)
    by = index.element.whole if index.element else index.rows
    roots = {source.root for source in rows.sources}
    own_rows = related(rows, by)
    pieces = tuple(
        dict.fromkeys(
            Piece(own.source, own.parts | other.parts)
            for own in rows.pieces
            for other in by.pieces
            if own.source.root is other.source.root
            or not own_rows
            or other.source.root not in roots
        )
    )
    names_a_part = bool(by.parts) and by.parts[-1].cut.kind == "named"
    if not (index.positions or names_a_part) and (own_rows or not by.parts):
        which = (by.pieces, index.collapsed().reads, index.collapsed().marks)
        return rows.narrowed(unknown_part(m, rows, which))
    return rows._replace(
        pieces=pieces[:16] or rows.pieces,
        order=by.order or rows.order,
        resampled=rows.resampled | by.resampled,
        blocks=(),
    )


def left_over(m: Machine, rows: Rows, removed: Table) -> Rows:
    """The rows that remain when those that `removed` picks are gone."""
    picked = taken(m, rows, removed)
    own = set(rows.parts)
    parts = tuple(part for part in picked.parts if part not in own)
    if removed.renumbered == removed.rows.pieces and any(part.cut.shuffled for part in parts):
        # The labels no longer tell which rows were drawn, only how many.
        return slices.sliced(m, rows, m.flow.length(removed.rows), None)
    if parts:
        left = rows.narrowed(*negated(m, parts))
        classes = [p.cut.columns for p in parts if p.operator == "=="]
        if len(classes) == 1 and parts[-1].cut.kind in ("sample", "slice"):
            # Some rows of one class are dropped.
            return left.after(Resampled("undersampled", m.place, rows, by=classes[0]))
        return left
    remaining = tuple(piece for piece in rows.pieces if piece not in picked.pieces)
    return rows._replace(pieces=remaining or rows.pieces, blocks=())


def positions_of(table: Table) -> Table:
    """The row numbers where a mask holds, or those of a table's rows."""
    rows = table.rows.narrowed(*table.mask) if table.mask else table.rows
    return table.series(Column()).on(rows)._replace(positions=True)
