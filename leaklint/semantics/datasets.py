"""Data sets that bundle features with labels, and going through rows or groups one by one."""

from __future__ import annotations

from leaklint.flow.clock import Loop
from leaklint.flow.lineage import MAYBE, Column, Learned, marks_of_kind
from leaklint.flow.rows import pair
from leaklint.flow.table import Element, Table
from leaklint.interpreter import containers
from leaklint.interpreter.values import (
    Data,
    Scalar,
    Sequence,
    Value,
)
from leaklint.semantics import columns, masks
from leaklint.semantics.indexing import BY_COLUMN
from leaklint.semantics.tables import as_element, as_table, table_in
from leaklint.semantics.world import Call, World, role


@role("dataset", traits="fields")
def dataset(call: Call) -> Value | None:
    """Features and labels, bundled for a library."""
    given = call.arguments.positional if call.has("fields") else [call.get(), call.get("label")]
    tables = [table for value in given if (table := as_table(call.world, value))]
    if not tables:
        return None
    if (column := call.get("label-column")) and containers.is_name(column):
        names = columns.names_of(column)
        tables = [
            columns.without_columns(call.m, tables[0], names).marked([MAYBE]),
            columns.selected(call.m, tables[0], names),
        ]
    for table in tables[1:]:
        pair(tables[0].rows, table.rows)
    whole = tables[0]._replace(fields=tuple(tables)) if len(tables) > 1 else tables[0]
    if sampler := table_in(call, "sampler"):
        whole = whole.on(
            masks.taken(call.m, whole.rows, sampler) if sampler.positions else whole.rows
        )
    subset = call.const("subset")
    if isinstance(subset, str) and (part := masks.named_part(call.m, whole.rows, subset)):
        whole = whole.on(whole.rows.narrowed(part))
    return Data(whole._replace(library=call.entry.library, labelled=False))


@role("field")
def field(call: Call) -> Value | None:
    table = table_in(call)
    return Data(table.fields[-1]) if table and table.fields else None


@role("row-files")
def row_files(call: Call) -> Value | None:
    """The files that a loader reads. To assign others is to give it their rows."""
    table = table_in(call)
    return table and Data(table.series(Column()))


@role("rows", traits="indexed")
def each_row(call: Call) -> Value | None:
    table = table_in(call)
    if table is None:
        return None
    fields = (masks.positions_of(table), table) if call.has("indexed") else ()
    return Data(table._replace(labelled=False, listed=True, fields=fields))


@role("items", traits="indexed")
def each_item(call: Call) -> Value | None:
    """Each column of a frame, or each cell of a column, with its label."""
    owner = call.get()
    if not isinstance(owner, Data) or owner.table.rows.vague:
        return None
    return Data(owner.table, owner, BY_COLUMN) if owner.table.yields_names else each_row(call)


def one_group(world: World, table: Table, loop: Loop) -> Value:
    """A pass of `for key, group in frame.groupby(...)`."""
    group = table.on(table.rows.narrowed(masks.unknown_part(world.m, table.rows, loop)))
    element = Element(loop, table.rows, single=False)
    return Sequence.of((Scalar(), Data(group._replace(view=None, element=element))), "tuple")


def one_row(table: Table, loop: Loop) -> Value:
    if table.lone and not table.rows.parts and not table.collapsed().reads:
        # Going through all the labels of a count does not depend on the counts.
        counts = [k for k in marks_of_kind(table.marks, Learned) if "by-own-value" in k.traits]
        table = table.mapped(lambda column: column._replace(marks=column.marks.difference(counts)))
    element = as_element(table, loop)
    return (
        Sequence.of(map(Data, element.fields), "tuple")
        if element.fields and not table.library
        else Data(element)
    )
