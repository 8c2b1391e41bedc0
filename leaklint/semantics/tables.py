"""Any value as a table, and tables combined cell by cell, side by side or end to end."""

from __future__ import annotations

from collections.abc import Iterable

from leaklint.flow.amounts import ZERO, Amount
from leaklint.flow.clock import Loop
from leaklint.flow.lineage import ASSUMED, MAYBE, NO_MARKS, Column, Marks, merged, timeless
from leaklint.flow.relations import same
from leaklint.flow.rows import GATHERED, Rows, Sign, Span, stack
from leaklint.flow.table import UNNAMED, Element, Table
from leaklint.flow.tuples import build
from leaklint.interpreter import containers
from leaklint.interpreter.calls import apply, member
from leaklint.interpreter.looping import looping
from leaklint.interpreter.operators import has_rows
from leaklint.interpreter.values import (
    GAP,
    Const,
    Data,
    Instance,
    Mapping,
    Range,
    Scalar,
    Sequence,
    Value,
    Zipped,
    all_marks,
    amount_of,
    leaves,
    marks_in,
)
from leaklint.libraries.words import names_entity
from leaklint.semantics.objects import stand_in
from leaklint.semantics.slices import span_part
from leaklint.semantics.world import Call, World

_MOST_REPEATS = 64


def table_in(call: Call, slot: str = "data") -> Table | None:
    return as_table(call.world, call.get(slot))


def examples_in(call: Call, slot: str) -> Table | None:
    """An argument that must have rows, however little is known of it."""
    return with_rows(call.world, value) if (value := call.get(slot)) else None


def with_rows(world: World, value: Value) -> Table:
    return as_table(world, value) or _literal(world, value)


def holds_data(value: Value) -> bool:
    if isinstance(value, Data):
        return has_rows(value)
    return isinstance(value, (Sequence, Mapping)) and any(
        isinstance(leaf, Data) and has_rows(leaf) for leaf in leaves(value)
    )


def as_table(world: World, value: Value | None, depth: int = 4) -> Table | None:
    if isinstance(value, Data):
        return value.table
    if not depth:
        return None
    if isinstance(value, Sequence):
        table = _from_sequence(world, value, depth)
        note_entities(table, value.content.loops[:-1])
        return table
    if isinstance(value, Mapping):
        return _from_mapping(world, value, depth)
    if isinstance(value, Range):
        return row_numbers(world, amount_of(value.start), amount_of(value.stop))
    if isinstance(value, Zipped):
        return bundled([t for part in value.parts if (t := as_table(world, part, depth - 1))])
    if isinstance(value, Instance):
        return _from_instance(world, value, depth)
    return None


def note_entities(table: Table, loops: Iterable[Loop]) -> None:
    """A loop over patients that adds several rows on each pass shows that patients repeat."""
    for loop in loops:
        for name in filter(names_entity, loop.names):
            for source in table.rows.sources:
                source.repeated[name] = Sign(loop.place, sure=True)


def _literal(world: World, value: Value) -> Table:
    spelled = isinstance(value, Mapping) or (isinstance(value, Sequence) and value.content.exact)
    name = "" if spelled else GATHERED
    source = world.m.flow.once(("literal", value), lambda: world.m.source("literal", name))
    return Table.of(source).marked(marks_in(value))


def _from_sequence(world: World, value: Sequence, depth: int) -> Table:
    content = value.content
    if not any(isinstance(leaf, (Data, Instance)) for leaf in leaves(value)):
        blocks = [block for block in content.blocks if block.content.items]
        if len(blocks) > 1:
            return stacked(
                [
                    _from_sequence(world, block, max(depth - 1, 0))
                    if depth
                    else _literal(world, block)
                    for block in blocks
                ]
            )
        return _literal(world, value)
    tables = [
        table
        for item in content.items
        if any(isinstance(leaf, (Data, Instance)) for leaf in leaves(item))
        and (table := as_table(world, item, depth - 1))
    ]
    tables = [table for table in tables if not table.rows.vague] or tables
    if not tables:
        return _literal(world, value)
    loose = all_marks(item for item in content.items if isinstance(item, Scalar))
    loose |= timeless(content.marks)
    if value.kind == "tuple" and content.exact and len(tables) == len(content.items) > 1:
        return bundled(tables) or tables[0]
    listed = any(table.listed for table in tables)
    if not listed and all(same(table.rows, tables[0].rows) for table in tables):
        return side_by_side(tables).marked(loose)
    return stacked(tables).marked(loose)


def _from_mapping(world: World, value: Mapping, depth: int) -> Table:
    tables = {
        key: table
        for key, item in value.entries.items()
        if holds_data(item) and (table := as_table(world, item, depth - 1))
    }
    lead = leading(tables.values()) or _literal(world, value)
    if all(source.kind == "synthetic" for source in lead.rows.sources):
        # Made-up columns are a source of their own.
        lead, tables = _literal(world, value)._replace(columns={}), {}
        lead.rows.sources[0].mentioned.update(map(str, value.entries))
    columns = {}
    for key, item in value.entries.items():
        own = (
            lead.rest.named(str(key))._replace(marks=NO_MARKS)
            if lead.rest and not tables
            else Column()
        )
        columns[str(key)] = (
            tables[key].collapsed(computed=False) if key in tables else own.marked(marks_in(item))
        )
    return lead.holding(columns)._replace(labelled=True).marked(value.marks)


def _from_instance(world: World, value: Instance, depth: int) -> Table:
    """A data set class is what its `__getitem__` returns, over all of its rows."""
    m = world.m
    getter, length = member(m, value, "__getitem__"), member(m, value, "__len__")
    if getter and not any(
        frame.receiver is value and frame.function and frame.function.name == "__getitem__"
        for frame in m.frames
    ):
        loop = Loop(m.place, start=ZERO, stop=amount_of(apply(m, length)) if length else None)
        with looping(m, loop):
            item = apply(m, getter, containers.counter(m, loop))
        table = as_table(world, item, depth - 1) if holds_data(item) else None
        if table and (table.element or not table.rows.vague):
            return gathered(table)
    if items := containers.items_of(value):
        return _from_sequence(world, Sequence.of(items, "tuple"), depth)
    return stand_in(world, value).table


def gathered(table: Table) -> Table:
    """All the passes of a loop, from the element of one."""
    fields = tuple(map(gathered, table.fields))
    rows = table.element.whole if table.element else table.rows
    return table._replace(rows=rows, element=None, fields=fields)


def as_element(table: Table, loop: Loop | None, rows: Rows | None = None) -> Table:
    if table.element and table.element.single:
        return table
    element = Element(loop, table.rows)
    fields = tuple(as_element(field, loop, rows) for field in table.fields)
    return table._replace(
        rows=rows or table.rows, element=element, listed=False, chunked=False, fields=fields
    )


def rows_counted(world: World, count: Amount | None) -> Rows | None:
    """The rows that a number is the length of."""
    symbols = count.symbols() if count else []
    counted = [symbol.about for symbol in symbols if isinstance(symbol.about, Rows)]
    if count and counted and len(counted) == len(symbols):
        rows = stack(counted)
        if world.m.flow.length(rows) == count:
            return rows._replace(order=None, resampled=frozenset())
    return None


def row_numbers(world: World, start: Amount | None, stop: Amount | None) -> Table:
    """`range(start, stop)`, as positions in some rows."""
    m = world.m
    rows = rows_counted(world, stop) if start == ZERO else None
    if rows is None:
        rows = Rows.of(m.flow.once("row numbers", lambda: m.source("synthetic")))
        if start is not None and stop is not None:
            rows = rows.narrowed(span_part(m, rows, Span(start, stop)))
    return Table(rows, {UNNAMED: Column()}, positions=True)


def _rank(table: Table) -> tuple[bool, ...]:
    kinds, vague = [piece.source.kind for piece in table.rows.pieces], table.rows.vague
    return (
        not vague or table.element is not None,
        "aggregate" not in kinds,
        "synthetic" not in kinds and "literal" not in kinds,
        not vague or table.lone,
    )


def leading(tables: Iterable[Table]) -> Table | None:
    """The table whose rows a combination of several has."""
    tables = list(tables)
    return tables[0] if len(tables) == 1 else max(tables, key=_rank, default=None)


def bundled(tables: list[Table]) -> Table | None:
    """Inputs and labels, as one data set."""
    lead = leading(tables)
    if lead is None or len(tables) == 1:
        return lead
    whole = tables[0].on(lead.rows)._replace(element=lead.element, listed=lead.listed)
    return whole._replace(fields=tuple(table._replace(fields=()) for table in tables))


def elementwise(world: World, values: Iterable[Value], *, computed: bool = True) -> Value:
    """The result of an operation that pairs its operands' cells."""
    tables: list[Table] = []
    marks: Marks = NO_MARKS
    for value in values:
        if isinstance(value, Data):
            tables.append(value.table)
        elif isinstance(value, Sequence) and holds_data(value):
            tables.append(_from_sequence(world, value, 3))
        elif not isinstance(value, Const):
            marks |= marks_in(value)
    if not tables:
        return Scalar(marks)
    lead, shape, peers = _principals(tables)
    extra = build(Column, (frozenset(), marks, computed))
    wide = []
    for table in tables:
        if table is shape:
            continue
        if not any(table is peer for peer in peers) or (table.rows.vague and not table.lone):
            extra = extra.marked(table.marks - {MAYBE})
        elif table.lone:
            extra = merged((extra, table.collapsed()))
        else:
            wide.append(table)
        if not table.element and table.rows.parts and _misaligned(table.rows, shape.rows):
            extra = extra.marked([ASSUMED])
    columns = {}
    for name, column in shape.columns.items():
        others = [other.column(name) for other in wide] if wide else ()
        columns[name] = merged((column, extra, *others), computed=computed)
    rest = shape.rest and merged(
        (shape.rest, extra, *[t.rest for t in wide if t.rest]), computed=computed
    )
    result = shape.holding(columns, rest)
    return Data(result if lead is shape else result._replace(element=lead.element))


def _principals(tables: list[Table]) -> tuple[Table, Table, list[Table]]:
    """The operands that give a result its rows and its columns, and all that count as much."""
    if len(tables) == 1:
        return tables[0], tables[0], tables
    ranks = [_rank(table) for table in tables]
    best = max(ranks)
    lead = tables[ranks.index(best)]
    peers = [table for table, rank in zip(tables, ranks, strict=True) if rank[:3] == best[:3]]
    shape = next((table for table in peers if not table.lone and not table.rows.vague), lead)
    return lead, shape, peers


def _misaligned(first: Rows, second: Rows) -> bool:
    return first.pieces != second.pieces and first.sources == second.sources


def side_by_side(tables: list[Table]) -> Table:
    lead = leading(tables) or tables[0]
    columns: dict[str, Column] = {}
    rests = []
    for table in tables:
        for name, column in table.columns.items():
            if name in columns and len(columns) > _MOST_REPEATS:
                # A table that is set beside itself in a loop would double each time.
                columns[name] = merged((columns[name], column), computed=False)
            else:
                columns[name if name and name not in columns else f"{name}#{len(columns)}"] = column
        if table.rest:
            rests.append(table.rest.excluding(table.columns))
    if len(tables) == 1:
        return lead
    rest = merged(rests, computed=False) if rests else None
    labelled = any(table.labelled for table in tables) or all(table.name for table in tables)
    return lead.holding(columns, rest)._replace(labelled=labelled)


def stacked(tables: list[Table]) -> Table:
    marks = NO_MARKS.union(*(table.marks for table in tables if table.rows.blank))
    tables = [table for table in tables if not table.rows.blank] or tables[:1]
    lead = tables[0]
    if len(tables) == 1:
        return lead.marked(marks)
    if all(table.lone for table in tables):
        columns = {lead.name: merged((t.collapsed(computed=False) for t in tables), computed=False)}
    else:
        names = dict.fromkeys(name for table in tables for name in table.columns)
        columns = {n: _stacked_column(tables, n) for n in names}
    rests = [table.rest for table in tables if table.rest]
    fields: tuple[Table, ...] = ()
    if len({len(table.fields) for table in tables}) == 1:
        fields = tuple(stacked(list(f)) for f in zip(*(t.fields for t in tables), strict=True))
    result = lead.holding(columns, merged(rests, computed=False) if rests else None)
    positions = all(table.positions for table in tables)
    rows = stack(table.rows for table in tables)
    return result._replace(rows=rows, fields=fields, positions=positions).marked(marks)


def _stacked_column(tables: list[Table], name: str) -> Column:
    """A column that the code added to some blocks is empty in the others."""
    named = [table.columns[name] for table in tables if name in table.columns]
    added = GAP not in name and all(c.reads and name not in c.names for c in named)
    return merged(named if added else (table.column(name) for table in tables), computed=False)


def opaque(table: Table) -> Table:
    """The table after code that is not in view."""
    lone = table.lone
    changed = table.mapped(lambda c: Column(c.reads, c.marks | {ASSUMED}, computed=True))
    return (changed if lone else changed.marked([MAYBE]))._replace(mask=(), view=None)
