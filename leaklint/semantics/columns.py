"""Columns chosen, dropped and assigned, by name or by position."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from leaklint.flow.clock import tick
from leaklint.flow.events import Assignment, Prediction
from leaklint.flow.lineage import (
    MAYBE,
    NO_MARKS,
    SCHEMA,
    Ahead,
    Column,
    Filled,
    Lagged,
    Learned,
    Mark,
    Marks,
    Read,
    marks_of_kind,
    merged,
)
from leaklint.flow.table import Table
from leaklint.flow.tuples import build
from leaklint.interpreter import containers
from leaklint.interpreter.machine import Machine
from leaklint.interpreter.operators import has_rows
from leaklint.interpreter.values import (
    GAP,
    Const,
    Content,
    Data,
    OneOf,
    OtherColumns,
    Scalar,
    Sequence,
    Slice,
    Value,
    from_text,
    marks_in,
    text_of,
)

_MOST_VIA = 6
_MOST_NUMBERED = 64


class Names(NamedTuple):
    """A list of column names, as far as it is known."""

    known: tuple[str, ...] = ()
    others: OtherColumns | None = None
    # Whether it may hold any name besides.
    open: bool = False
    sure: bool = True
    marks: Marks = NO_MARKS


def name_of(value: Value) -> str | None:
    if isinstance(value, Const):
        return f"#{value.value}" if isinstance(value.value, int) else str(value.value)
    if isinstance(value, Scalar) and not _selects(value.marks) and SCHEMA not in value.marks:
        return text_of(value)
    if isinstance(value, Data) and value.table.rows.vague and not value.table.mask:
        return None if _selects(value.table.marks) else text_of(value)
    return None


def _selects(marks: Marks) -> bool:
    return any(isinstance(mark, Learned) and "selects" in mark.traits for mark in marks)


def names_of(value: Value) -> Names:
    if isinstance(value, OtherColumns):
        return Names(others=value, sure=False)
    if not isinstance(value, (Sequence, OneOf)):
        name = name_of(value)
        return Names((name,)) if name is not None else Names(open=True, marks=marks_in(value))
    items = value.content.items if isinstance(value, Sequence) else value.options
    exact = isinstance(value, Sequence) and value.content.exact
    known, others, is_open = [], None, False
    for item in items:
        name = name_of(item) if exact or containers.is_name(item) else None
        if isinstance(item, OtherColumns):
            others = item
        elif name is None:
            is_open = True
        else:
            known.append(name)
    sure = isinstance(value, Sequence) and value.content.sure
    return Names(tuple(known), others, is_open, sure, marks_in(value))


def column_list(table: Table, *, sure: bool = True) -> Sequence:
    names: list[Value] = [from_text(name) for name in table.columns]
    if table.rest:
        dropped = [read.without for read in table.rest.reads] or [frozenset()]
        names.append(
            OtherColumns(
                frozenset(read.source for read in table.rest.reads),
                frozenset.intersection(*dropped).union(table.columns),
                sure=sure,
            )
        )
    marks = frozenset(
        mark for mark in table.marks if isinstance(mark, Learned) and mark.kind == "selection"
    )
    return Sequence(
        Content(tuple(names), exact=table.rest is None and sure, sure=sure, marks=marks)
    )


def _carried(table: Table) -> Marks:
    """What any one of a table's columns may have been shaped by."""
    kinds = (Learned, Lagged, Filled, Prediction)
    return frozenset(mark for mark in table.marks if isinstance(mark, kinds))


def one_column(table: Table, name: str) -> Column:
    for piece in table.rows.pieces:
        piece.source.mentioned.add(name)
    if name in table.columns:
        return table.columns[name]
    if table.lone:
        return inside(table.collapsed(computed=False), name)
    column = table.column(name)
    if table.rows.sources[0].kind == "aggregate":
        column = column._replace(marks=frozenset(_of_column(mark, name) for mark in column.marks))
    patterns = table.columns if GAP in name + "".join(table.columns) else {}
    alike = [c for known, c in patterns.items() if _may_be(name, known) or _may_be(known, name)]
    if name.startswith(GAP) and name.endswith(GAP) and name.count(GAP) == 2:
        return column.marked(_carried(table))
    if alike:
        return merged(alike if len(set(alike)) == 1 else [*alike, column], computed=False).marked(
            [MAYBE] * (len(set(alike)) > 1)
        )
    if table.rest is None and table.rows.sources[0].kind == "aggregate":
        return column.marked(_carried(table))
    return column


def inside(column: Column, key: object) -> Column:
    """A part of what one column holds in each row."""
    reads = frozenset(read._replace(name=f"{read.name or ''}[{key}]") for read in column.reads)
    return column._replace(reads=reads)


def _of_column(mark: Mark, name: str) -> Mark:
    """A statistic of every column, narrowed to that of one."""
    if isinstance(mark, Learned) and any(read.name is None for read in mark.reads):
        return replace(mark, reads=Column(mark.reads).named(name).reads)
    return mark


def _may_be(pattern: str, name: str) -> bool:
    """Whether a name with unknown parts, such as `f"lag_{n}"`, fits another."""
    if GAP not in pattern:
        return False
    start, end = pattern.partition(GAP)[0], pattern.rpartition(GAP)[2]
    return bool(start or end) and name.startswith(start) and name.endswith(end)


def chosen_by(m: Machine, marks: Marks) -> Marks:
    """The marks of a choice of columns, from those of the values that made it."""
    return frozenset(
        m.flow.once(("selects", mark), partial(replace, mark, kind="selection", made=tick()))
        if mark.kind != "selection"
        else mark
        for mark in marks_of_kind(marks, Learned)
        if "selects" in mark.traits
    )


def ranked_by(table: Table, marks: Marks) -> Table:
    """A table with a row for each feature, cut or sorted by a measure of their worth."""
    if table.rows.sources[0].kind not in ("aggregate", "literal"):
        return table
    return table.marked(mark for mark in marks_of_kind(marks, Learned) if "selects" in mark.traits)


def selected(m: Machine, table: Table, names: Names) -> Table:
    doubt = [] if names.sure else [MAYBE]
    columns = {name: one_column(table, name).marked(doubt) for name in names.known}
    rest = None
    if names.open or names.others:
        left = table.marked([MAYBE]) if names.open else _others(table, names)
        columns, rest = {**left.columns, **columns}, left.rest
    result = table.holding(columns, rest)._replace(view=table.view, chosen=m.place)
    return result.marked(chosen_by(m, names.marks))


def _others(table: Table, names: Names) -> Table:
    """The columns that a list holds without naming them: some of those that a source came with."""
    others = names.others or OtherColumns(frozenset(), frozenset())
    own = {read.source for read in table.rest.reads} if table.rest else set()
    left = table.dropped(others.without)
    if own and own == others.sources:
        return left.dropped(_appended(table)).marked([] if others.sure and names.sure else [MAYBE])
    return left.marked([MAYBE])


def without_columns(m: Machine, table: Table, names: Names) -> Table:
    for source in table.rows.sources:
        source.mentioned.update(names.known)
    alike = [k for k in table.columns for n in names.known if _may_be(n, k)]
    for name in names.known:
        # A name that is spelled out takes one of the columns whose names it fits.
        alike += [k for k in table.columns if k not in alike and _may_be(k, name)][:1]
    result = table.dropped([*names.known, *alike])._replace(chosen=m.place)
    unknown = any(not name[:1].isalnum() and name not in table.columns for name in names.known)
    if not names.sure:
        # The list may lack any of its names, and what shaped that column is then still there.
        doubtful = [table.columns[name] for name in (*names.known, *alike) if name in table.columns]
        kept = marks_of_kind(merged(doubtful).marks, Learned)
        rest = result.rest or Column()
        result = result.holding(
            result.columns,
            rest.marked([MAYBE, *kept]) if kept or not result.columns else result.rest,
        )
    if names.open or names.others or unknown:
        result = result.marked([MAYBE])
    return result.marked(chosen_by(m, names.marks))


def by_position(m: Machine, table: Table, key: Value) -> Table:
    """`table[:, key]`"""
    index = containers.python_index(key)
    index = -1 if index == slice(-1, None) else index
    if index == slice(None) or table.lone:
        return table.marked(chosen_by(m, marks_in(key)))
    if (
        isinstance(key, Sequence)
        and key.content.exact
        and all(isinstance(containers.python_index(k), int) for k in key.content.items)
    ):
        singles = [by_position(m, table, item) for item in key.content.items]
        return table.holding({s.name: s.collapsed(computed=False) for s in singles})._replace(
            chosen=m.place
        )
    if isinstance(index, slice) and (numbered := _numbered(table, index)):
        return numbered._replace(chosen=m.place)
    names = list(table.columns)
    if table.rest is None and isinstance(index, slice) and _ordered(table):
        return selected(m, table, Names(tuple(names[index])))
    added = names if table.rest is None else _appended(table)
    if isinstance(index, int):
        known = _ordered(table) and -len(added) <= index < (len(names) if table.rest is None else 0)
        if known:
            return table.series(table.columns[added[index]], added[index])
        own = table.rest.named(f"#{index}") if table.rest else Column()
        if table.rest and any(read.without for read in table.rest.reads):
            # Positions have moved since columns were dropped.
            own = inside(table.rest, index)
        return table.series(own.marked(_carried(table)), f"#{index}")
    if isinstance(index, slice) and index.stop is not None and -len(added) <= index.stop < 0:
        kept = table.dropped(added[index.stop :])
        return (kept.marked([MAYBE]) if index.start else kept)._replace(chosen=m.place)
    if isinstance(index, slice) and index.stop is not None and index.stop > 0 and table.rest:
        # Columns that were added lie past the end of most such ranges.
        table = table.mapped(
            lambda c: c._replace(marks=frozenset(k for k in c.marks if not isinstance(k, Ahead)))
        )
    marks = marks_in(key.start) | marks_in(key.stop) if isinstance(key, Slice) else marks_in(key)
    return selected(m, table, Names(open=True, marks=marks))


def _numbered(table: Table, index: slice) -> Table | None:
    """A range of the columns of a table that still has all of its source's, and no others."""
    rest, start, stop = table.rest, index.start or 0, index.stop
    if (
        rest is None
        or table.columns
        or index.step
        or start < 0
        or any(r.without for r in rest.reads)
    ):
        return None
    if stop is None or stop < 0:
        return table.dropped(
            f"#{i}"
            for i in (
                *range(min(start, _MOST_NUMBERED)),
                *range(max(stop or 0, -_MOST_NUMBERED), 0),
            )
        )
    if stop - start > _MOST_NUMBERED or table.labelled:
        return None
    return table.holding({f"#{i}": rest.named(f"#{i}") for i in range(start, stop)})


def _ordered(table: Table) -> bool:
    return not any(MAYBE in column.marks or GAP in name for name, column in table.columns.items())


def _appended(table: Table) -> list[str]:
    """The columns that the code added at the end, rather than changed in place."""
    return [name for name, column in table.columns.items() if name not in column.names]


def column_of(value: Value) -> Column:
    """The lineage that a value brings to the column that it is stored in."""
    if isinstance(value, Data) and (has_rows(value) or value.table.marks):
        return value.table.collapsed(computed=False)
    return Column(marks=marks_in(value))


def with_column(m: Machine, table: Table, name: str, column: Column) -> Table:
    place = m.place
    reads = [
        build(Read, (*read[:-1], (*read.via, place)))
        if read.name != name and len(read.via) < _MOST_VIA
        else read
        for read in column.reads
    ]
    column = column._replace(reads=frozenset(reads))
    if any(isinstance(mark, Ahead) and mark.kind == "shift" for mark in column.marks):
        function = m.frames[-1].function
        m.record(
            Assignment(
                place=place,
                name=name,
                column=column,
                rows=table.rows,
                function=function.name if function else "",
            )
        )
    if name.startswith(GAP) and name in column.names:
        # A column of unknown name was changed in place, and it may be any of them.
        return table.marked(_carried(table.series(column)))
    if table.lacks(name):
        table = table._replace(chosen=place)
    return table.assigned(name, column)


def with_columns(m: Machine, table: Table, names: Names, value: Table | Column) -> Table:
    """`table[names] = value`, column by column where the value's columns are known."""
    whole = value.collapsed(computed=False) if isinstance(value, Table) else value
    own = value.columns if isinstance(value, Table) else {}
    in_order = list(own.values()) if isinstance(value, Table) and not value.rest else []
    for position, name in enumerate(names.known):
        column = own.get(name) or (
            in_order[position] if len(in_order) == len(names.known) else None
        )
        if column is None:
            column = whole.marked([MAYBE] * (len(whole.reads) > 1))
        elif MAYBE not in table.column(name).marks and name in own:
            column = column._replace(marks=column.marks - {MAYBE})
        table = with_column(m, table, name, column)
    if names.open or names.others:
        spared = names.others.without if names.others else frozenset()
        added = frozenset(k for k in whole.marks if isinstance(k, (Learned, Lagged, Filled)))
        columns = {n: c if n in spared else c.marked(added) for n, c in table.columns.items()}
        table = table.holding(columns, (table.rest or whole.marked([MAYBE])).marked(added))
    return table
