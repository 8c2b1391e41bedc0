"""Reading and writing: where rows come from, and how they pass through files and tables."""

from __future__ import annotations

import re

from leaklint.flow.amounts import Amount
from leaklint.flow.clock import tick
from leaklint.flow.lineage import MAYBE, Ahead, Column, Read, marks_of_kind
from leaklint.flow.rows import TEST, TRAIN, Cut, Order, Rows, Sign, SourceKind
from leaklint.flow.table import Table
from leaklint.interpreter import containers
from leaklint.interpreter.values import (
    GAP,
    NONE,
    Const,
    Content,
    Data,
    Mapping,
    Scalar,
    Sequence,
    Value,
    key_of,
    marks_in,
    text_of,
    truth,
)
from leaklint.libraries.words import names_a_series_time, suggests
from leaklint.semantics import columns, masks, networks, scoring
from leaklint.semantics.objects import Component, File, component_of
from leaklint.semantics.slices import sliced
from leaklint.semantics.store import parts_of
from leaklint.semantics.tables import holds_data, with_rows
from leaklint.semantics.world import Call, role

_PART = re.compile(r"(\w+)(?:\[(-?\d{1,9}%?)?:(-?\d{1,9}%?)?\])?")
_TABLE_IN_QUERY = re.compile(r"\bfrom\s+[\"`\[]?(?:\w+\.)*(\w+)", re.IGNORECASE)


def _path(call: Call) -> str | None:
    value = call.get("path")
    if value is None:
        return None
    text = value.path if isinstance(value, File) else text_of(value)
    if not call.has("sql"):
        return text
    tables = _TABLE_IN_QUERY.findall(text)
    return f"sql:{(tables[0] if len(tables) == 1 else text).lower()}"


def snapshot(value: Value) -> Value:
    """A stored value, which later changes to the original do not reach."""
    if isinstance(value, Sequence):
        return Sequence(
            value.content._replace(
                items=tuple(
                    i if isinstance(i, (Sequence, Mapping)) else snapshot(i)
                    for i in value.content.items
                )
            ),
            value.kind,
        )
    if isinstance(value, Mapping):
        return Mapping(
            {k: v if isinstance(v, Mapping) else snapshot(v) for k, v in value.entries.items()},
            exact=value.exact,
        )
    return Data(value.table) if isinstance(value, Data) and not value.learner else value


@role("read", traits="list frame sql timed synthetic model per-call seeded")
def read(call: Call) -> Value | None:
    given = call.get("path")
    if given and containers.holds_rows(given):
        given = Data(with_rows(call.world, given))
    if isinstance(given, Data) and not isinstance(given, File) and holds_data(given):
        if given.table.element:
            return _for_each_row(call, given.table)
        if not given.table.rows.vague:
            # Data that was turned into text, and is now parsed again.
            library = call.entry.library if call.has("own-library") else given.table.library
            return Data(given.table._replace(labelled=call.has("frame"), library=library))
    path = _path(call)
    stored = call.world.store.read(path) if path else None
    if call.has("model") and component_of(stored) is None:
        stored = Component(call)
        stored.role = "estimator"
    if component := component_of(stored):
        networks.restore(call.world, component, given)
    if stored is not None and not isinstance(stored, Data):
        return snapshot(stored)
    if stored is not None and stored.learner:
        return stored
    table = stored.table if stored else _new_table(call, path)
    labelled = call.has("frame") or (stored is not None and table.labelled)
    result = Data(_as_read(call, table._replace(labelled=labelled, as_list=call.has("list"))))
    return Sequence(Content((result,), exact=False)) if call.get("chunks") else result


def _for_each_row(call: Call, paths: Table) -> Data:
    """The content of the file that each row names."""
    if call.has("frame"):
        return Data(_as_read(call, Table.of(call.m.source("stored"), labelled=True)))
    content = Column(frozenset({Read(call.m.source("stored"), None)}))
    return Data(paths.holding({}, content))


def _new_table(call: Call, path: str | None) -> Table:
    m = call.m
    kind: SourceKind = "synthetic" if call.has("synthetic") else "stored"
    if path is None or call.has("synthetic"):
        return Table.of(m.source(kind))
    # A folder is the same with or without the separator at its end.
    path = path if call.has("sql") else path.rstrip("/\\")
    name = (parts_of(path) or ("",))[-1]
    # Other arguments may pick other rows of the same place: a sheet, a period, a query.
    picks = tuple(
        key_of(v)
        for k, v in call.arguments.keywords.items()
        if (call.has("per-call") and k != "split") or k in ("skiprows", "sheet_name", "key")
    )
    others = tuple(map(key_of, call.arguments.positional[1:])) if call.has("per-call") else ()
    text = text_of(call.get("path") or Scalar()) if call.has("sql") else path
    key = (parts_of(text) if GAP not in text else text, picks, others)
    table = Table.of(m.flow.once(("stored", key), lambda: m.source(kind, name)))
    table.rows.sources[0].reads.append((tick(), call.place))
    if not masks.side_named(name):
        # `val/part.csv` is named by its folder.
        m.flow.name(table.rows, next(filter(masks.side_named, parts_of(path)[-2:-1]), name))
    return table


def _as_read(call: Call, table: Table) -> Table:
    rows = table.rows
    dates, index = call.get("dates"), call.get("index")
    for source in rows.sources:
        source.dated.update(columns.names_of(dates).known if dates else ())
    listed = containers.items_of(index) if isinstance(index, Sequence) else None
    index = listed[0] if listed and len(listed) == 1 else index
    named = index is not None and containers.is_name(index)
    label = text_of(index) if index and named else ""
    indexed = (
        index is not None
        and call.const("index") is not False
        and (not named or call.const("dates") is True or label in rows.sources[0].dated)
    )
    by_time = isinstance(index, Const) and suggests(str(index.value), "moment")
    if call.has("timed"):
        rows = rows._replace(
            timeline=Sign(call.place, sure=True), order=Order("sorted", "time", call.place)
        )
    elif (by_time or (indexed and dates is not None and truth(dates) is not False)) and (
        not named or names_a_series_time(label)
    ):
        rows = rows._replace(timeline=Sign(call.place, sure=False))
    part = call.get("part")
    if isinstance(part, Const) and isinstance(part.value, str):
        rows = _part(call, rows, part.value)
    if isinstance(index, Const) and isinstance(index.value, str):
        table = table.dropped([index.value])
    if chosen := call.get("columns"):
        names = columns.names_of(chosen)
        by_number = any(name.startswith("#") for name in names.known)
        table = table.marked([MAYBE]) if by_number else columns.selected(call.m, table, names)
    return table.on(rows)._replace(
        library=call.entry.library if call.has("frame") or call.has("own-library") else None
    )


def _part(call: Call, rows: Rows, name: str) -> Rows:
    """The rows that a name such as `validation` or `train[:90%]` picks."""
    m, match = call.m, _PART.fullmatch(name)
    named = masks.named_part(m, rows, match[1]) if match else None
    if match is None or named is None:
        return rows.narrowed(masks.unknown_part(m, rows, name))
    if call.has("seeded"):
        seed = key_of(call.get("seed") or NONE)
        cut = m.flow.once((rows.pieces, seed), lambda: Cut("split", rows, call.place, seed))
        return rows.narrowed(cut.part(TRAIN if named.side == TRAIN else TEST, call.place))
    rows = rows.narrowed(named)
    bounds = (
        None
        if not text
        else m.flow.length(rows) * Amount(int(text[:-1]) / 100)
        if text.endswith("%")
        else Amount(int(text))
        for text in (match[2], match[3])
    )
    return sliced(m, rows, *bounds)


@role("write", traits="sql keywords")
def write(call: Call) -> Value | None:
    value, path = call.get("value"), _path(call)
    if call.has("keywords"):
        value = Mapping(dict(call.arguments.keywords.items()))
    if value is None:
        return Scalar()
    scoring.report(call.m, marks_in(value))
    call.m.flow.stored.update(mark.place for mark in marks_of_kind(call.marks, Ahead))
    if component := component_of(value):
        component.model.saved = True
        kept = component.members.get("checkpoint")
        if kept and call.world.checkpointed is component and text_of(kept) == path:
            # The last epoch replaces the best one.
            call.world.checkpointed = None
    if path is None:
        return value
    if (suffix := call.fact("suffix")) and not path.endswith((suffix, GAP)):
        path += suffix
    call.world.store.write(path, snapshot(value))
    return Scalar()


@role("open")
def open_file(call: Call) -> Value | None:
    given = call.get("path")
    if isinstance(given, Data) and given.table.element:
        return _for_each_row(call, given.table)
    path = _path(call) or ""
    return File(Table.of(call.m.source("unknown", (parts_of(path) or ("",))[-1])), path)
