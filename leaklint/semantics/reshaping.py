"""Steps that drop, add, pick or rename columns."""

from __future__ import annotations

from leaklint.flow.lineage import (
    MAYBE,
    Ahead,
    Column,
    marks_of_kind,
    merged,
)
from leaklint.flow.table import Table
from leaklint.interpreter import containers
from leaklint.interpreter.calls import apply
from leaklint.interpreter.values import (
    GAP,
    NONE,
    Const,
    Data,
    Function,
    Mapping,
    Sequence,
    Value,
    from_key,
    text_of,
)
from leaklint.semantics import assigning, columns, indexing, masks
from leaklint.semantics.frames import deliver, keep, on_columns
from leaklint.semantics.tables import (
    as_table,
    holds_data,
    table_in,
)
from leaklint.semantics.world import Call, role


@role("drop", traits="always-columns")
def drop(call: Call) -> Value | None:
    table, labels, named = table_in(call), call.get("labels"), call.get("columns")
    if table is None:
        return None
    spelled = labels is not None and bool(columns.names_of(labels).known) and not holds_data(labels)
    strings = spelled and not any(
        name.startswith("#") for name in columns.names_of(labels or NONE).known
    )
    if call.has("always-columns") or (table.library not in (None, "pandas") and strings):
        labels = flattened(call.arguments.positional[1:])
    elif named is None and not on_columns(call):
        removed = as_table(call.world, labels or call.get("index"))
        if removed and holds_data(labels or call.get("index") or NONE):
            table = table.on(masks.left_over(call.m, table.rows, removed))
        elif strings and not table.lone:
            table = table.marked([MAYBE])
        return deliver(call, table)
    key = named or labels or NONE
    if not table.labelled and not table.rows.vague and containers.python_index(key) is not None:
        return deliver(call, table.marked([MAYBE]))
    return deliver(call, columns.without_columns(call.m, table, columns.names_of(key)))


def flattened(values: list[Value]) -> Sequence:
    """Arguments that are each a name or a list of names, as one list."""
    lists = [value.content for value in values if isinstance(value, Sequence)]
    result = Sequence.of(
        i for v in values for i in (v.content.items if isinstance(v, Sequence) else [v])
    )
    result.content = result.content._replace(
        exact=all(c.exact for c in lists),
        sure=all(c.sure for c in lists),
        marks=frozenset().union(*(c.marks for c in lists)),
    )
    return result


@role("pop")
def pop(call: Call) -> Value | None:
    owner, key = call.get(), call.get("labels")
    if not isinstance(owner, Data) or key is None:
        return None
    taken = indexing.by_name(call.m, owner, owner.table, key, linked=False)
    assigning.change(
        call.m, owner, columns.without_columns(call.m, owner.table, columns.names_of(key))
    )
    return taken


@role("item")
def item(call: Call) -> Value | None:
    owner, key = call.get(), call.get("key")
    return containers.get_item(call.m, owner, key) if owner and key else None


@role("some-columns")
def some_columns(call: Call) -> Value | None:
    table, names = table_in(call), call.get("columns")
    if table is None or table.lone:
        return keep(call)
    if names is not None:
        return Data(columns.selected(call.m, table, columns.names_of(names)))
    return Data(table.marked([MAYBE])._replace(chosen=call.place))


def spread_forward(table: Table) -> Table:
    """A period's total, handed to the rows that follow its stamp."""

    def spread(column: Column) -> Column:
        bars = [mark for mark in marks_of_kind(column.marks, Ahead) if mark.kind == "bar"]
        return column.marked(Ahead("join", mark.place, "bar") for mark in bars)

    return table.mapped(spread)


@role("reindex")
def reindex(call: Call) -> Value | None:
    if call.get("columns"):
        return some_columns(call)
    table, labels = table_in(call), table_in(call, "labels")
    if table and labels and call.get("method"):
        later = call.const("method") in ("bfill", "backfill", "nearest")
        ahead = [Ahead("fill", call.place, f"`{call.name}`")] if later else []
        return Data(spread_forward(table).marked(ahead).on(labels.rows))
    if table and labels and labels.positions and not on_columns(call):
        return Data(table.on(masks.taken(call.m, table.rows, labels)))
    return keep(call)


@role("align")
def align(call: Call) -> Value | None:
    """Two tables that keep their own rows, and may lose the columns that they do not share."""
    tables = [table for slot in ("data", "other") if (table := table_in(call, slot))]
    if len(tables) < 2:
        return None
    return Sequence.of((Data(table.marked([MAYBE])) for table in tables), "tuple")


@role("assign")
def assign(call: Call) -> Value | None:
    table = table_in(call)
    if table is None:
        return None
    for name, given in call.arguments.keywords.items():
        value = apply(call.m, given, Data(table)) if isinstance(given, Function) else given
        table = columns.with_column(call.m, table, name, columns.column_of(value))
    return Data(table)


@role("insert")
def insert(call: Call) -> Value | None:
    owner, name, value = call.get(), call.get("column"), call.get("value")
    if not (isinstance(owner, Data) and name and value):
        return None
    assigning.put(call.world, owner, name, value)
    return NONE


@role("rename", traits="renumbers")
def rename(call: Call) -> Value | None:
    table, mapping = table_in(call), call.get("columns") or call.get("name")
    if table is None:
        return None
    new = call.get("new")
    summary = table.rows.sources[0].kind == "aggregate"
    pairs: list[tuple[str | None, str | None]] = []
    if isinstance(mapping, Mapping):
        pairs = [
            (columns.name_of(from_key(k)), columns.name_of(v)) for k, v in mapping.entries.items()
        ]
    elif mapping and new:
        pairs = [(columns.name_of(mapping), columns.name_of(new))]
    elif mapping and containers.is_name(mapping) and table.columns and (table.lone or summary):
        pairs = [(list(table.columns)[-1], columns.name_of(mapping))]
    for old, name in pairs:
        if (
            old is not None
            and name is not None
            and old != name
            and (old in table.columns or table.rest)
        ):
            table = table.dropped([old]).assigned(name, table.column(old))
    if call.has("renumbers"):
        table = table._replace(renumbered=table.rows.pieces)
    return deliver(call, table._replace(labelled=table.labelled or call.has("frame") or summary))


@role("affix")
def affix(call: Call) -> Value | None:
    """Each column's name gets a prefix or a suffix."""
    table = table_in(call)
    if table is None or not table.labelled:
        return keep(call)
    before, after = (text_of(call.get(slot) or Const("")) for slot in ("prefix", "suffix"))
    renamed = {before + name + after: column for name, column in table.columns.items()}
    if table.rest:
        renamed[before + GAP * 2 + after] = table.rest.marked([MAYBE])
    return Data(table.holding(renamed))


@role("one-hot")
def one_hot(call: Call) -> Value | None:
    table, chosen = table_in(call), call.get("columns")
    if table is None:
        return None
    if table.lone:
        column = table.collapsed()
        return Data(table.holding({f"{table.name}_\0\0": column})._replace(labelled=True))
    names = columns.names_of(chosen or Sequence.of(()))
    for name in names.known if names.sure else ():
        # Each of two dummies gives the other away, so the name stands twice unless one is left out.
        encoded = merged([table.column(name)])
        for copy in range(1 if call.get("drop-first") else 2):
            table = table.dropped([name]).assigned(f"{name}_{GAP}{copy}{GAP}", encoded)
    return Data(table)
