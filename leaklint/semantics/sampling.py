"""Rows shuffled, drawn, repeated or taken."""

from __future__ import annotations

from leaklint.flow.amounts import ZERO
from leaklint.flow.lineage import MAYBE, RANDOM
from leaklint.flow.rows import TRAIN, Order, Resampled, pair
from leaklint.flow.table import UNNAMED, Grouping, Table
from leaklint.interpreter.values import (
    NONE,
    Const,
    Content,
    Data,
    Scalar,
    Sequence,
    Value,
    amount_of,
    key_of,
)
from leaklint.semantics import indexing, masks, slices, steering
from leaklint.semantics.frames import deliver, on_columns
from leaklint.semantics.objects import component_of
from leaklint.semantics.splitting import make_cut
from leaklint.semantics.tables import as_table, row_numbers, table_in
from leaklint.semantics.world import Call, role


def _reordered(call: Call, table: Table) -> Table:
    if table.element and table.element.single:
        return table
    if table.mask:
        return table._replace(mask=(masks.new_part(call.m, "mask", table.rows, call.place),))
    seed = call.get("seed")
    rows = table.rows.ordered(Order("shuffled", key_of(seed) if seed else call, call.place))
    if call.const("reshuffle") is True:
        rows = rows.after(Resampled("reshuffled", call.place, rows))
    return table.on(rows)


@role("shuffle", traits="variadic")
def shuffle(call: Call) -> Value | None:
    values = call.arguments.positional if call.has("variadic") else [call.get() or NONE]
    results: list[Value] = []
    for value in values:
        table = as_table(call.world, value) or row_numbers(call.world, ZERO, amount_of(value))
        if (
            isinstance(value, Data)
            and value.amount
            and table.rows.vague
            and not call.has("in-place")
        ):
            table = row_numbers(call.world, ZERO, value.amount)
        mixed = _reordered(call, table)
        if isinstance(value, Sequence) and call.has("in-place"):
            call.m.heap.set(
                value, "content", Content((Data(mixed._replace(listed=True)),), exact=False)
            )
        results.append(deliver(call, mixed))
    return results[0] if len(results) == 1 else Sequence.of(results)


@role("settle")
def settle(call: Call) -> Value | None:
    """Rows that were drawn anew on each pass keep one order from here on."""
    table = table_in(call)
    if table is None:
        return None
    kept = frozenset(step for step in table.rows.resampled if step.kind != "reshuffled")
    return Data(table.on(table.rows._replace(resampled=kept)))


@role("sample", traits="variadic replaces")
def sample(call: Call) -> Value | None:
    m, first = call.m, call.get()
    if first is None or on_columns(call):
        return first
    if (
        call.entry.library != "pandas"
        and "count" in call.entry.arguments
        and not call.get("count")
        and not call.has("variadic")
    ) and not call.get("fraction"):
        return Scalar(call.marks | {RANDOM})
    values = call.arguments.positional if call.has("variadic") else [first]
    tables = [
        as_table(call.world, v) or row_numbers(call.world, ZERO, amount_of(v)) for v in values
    ]
    rows, view = tables[0].rows, tables[0].view
    # Drawing from one class's row numbers is oversampling; from all rows it is only a sample.
    of_a_class = tables[0].positions and any(p.cut.kind == "mask" for p in rows.parts)
    if call.const("replace") is True or (
        of_a_class and call.const("replace") is None and call.has("replaces")
    ):
        # With no class picked out first, this is a bootstrap, which keeps the mix of classes.
        by = frozenset({UNNAMED}).union(*(part.cut.columns for part in rows.parts))
        step = Resampled("oversampled", call.place, rows, call.where(first), by)
        drawn = [table.on(table.rows.after(step).ordered(None)) for table in tables]
    elif call.const("fraction") == 1:
        drawn = [_reordered(call, table) for table in tables]
    else:
        cut = make_cut(call, rows, folds=False)
        cut.kind = "sample"
        part, order = cut.part(TRAIN, call.place), Order("shuffled", cut, call.place)
        drawn = [table.on(table.rows.narrowed(part).ordered(order)) for table in tables]
        classes = [p.cut.columns for p in rows.parts if p.operator == "=="]
        by = (
            frozenset(view.keys) if isinstance(view, Grouping) else frozenset[str]().union(*classes)
        )
        count = amount_of(call.get("count") or NONE)
        # The same share of each class is a stratified sample; a fixed number of each is not.
        if (
            by
            and count
            and all(factor >= 1 and len(product) == 1 for product, factor in count.terms)
        ):
            step = Resampled("undersampled", call.place, rows, by=by)
            drawn = [table.on(table.rows.after(step)) for table in drawn]
    results = [Data(_ungrouped(table, call.get("count"))) for table in drawn]
    m.node = call.place.node
    return results[0] if len(results) == 1 else Sequence.of(results)


def _ungrouped(table: Table, count: Value | None) -> Table:
    """What is left once this many rows are taken from each group."""
    if (
        isinstance(table.view, Grouping)
        and len(table.view.keys) == 1
        and count
        and key_of(count) == 1
    ):
        table = table.on(table.rows._replace(unique=table.rows.unique.union(table.view.keys)))
    return table._replace(view=None)


@role("resample")
def resample(call: Call) -> Value | None:
    """A sampler's `fit_resample`."""
    sampler = component_of(call.get())
    tables = [t for slot in ("features", "label") if (t := table_in(call, slot))]
    if not tables:
        return None
    thins = sampler is not None and sampler.has("undersamples")
    subject = call.given_as("features")
    step = Resampled(
        "undersampled" if thins else "oversampled",
        call.place,
        tables[0].rows,
        subject,
        sure=sampler is not None and sampler.role != "unknown",
    )
    for table in tables[1:]:
        pair(tables[0].rows, table.rows)
    return Sequence.of((Data(t.on(t.rows.after(step).ordered(None))) for t in tables), "tuple")


@role("repeat")
def repeat(call: Call) -> Value | None:
    table = table_in(call)
    by_rows = call.const("axis") == 0 or (table is not None and table.positions)
    if table is None or table.element or not by_rows:
        return table and Data(table)
    return Data(
        table.on(
            table.rows.after(Resampled("copied", call.place, table.rows, call.where(call.get())))
        )
    )


@role("head", traits="tail skip")
def head(call: Call) -> Value | None:
    value, count = call.get(), call.get("count")
    if value and count and (best := steering.first_of(call.m, value, count)):
        return best
    table = table_in(call)
    if table is None or table.view is not None:
        return table and Data(_ungrouped(table, count))
    size = amount_of(count or Const(5))
    bounds = (
        (size, None)
        if call.has("skip")
        else (size and -size, None)
        if call.has("tail")
        else (None, size)
    )
    return Data(table.on(slices.sliced(call.m, table.rows, *bounds)))


@role("take", traits="complement")
def take(call: Call) -> Value | None:
    table, key = table_in(call), call.get("indices")
    if table is None or key is None:
        return None
    if on_columns(call):
        return Data(table.marked([MAYBE]))
    picked = as_table(call.world, key)
    if call.has("complement"):
        return Data(table.on(masks.left_over(call.m, table.rows, picked)) if picked else table)
    return Data(indexing.rows_at(call.world, table, key))
