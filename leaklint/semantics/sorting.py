"""Sorting: of rows, of names, and of scores to choose from."""

from __future__ import annotations

from dataclasses import replace

from leaklint.flow.events import Score
from leaklint.flow.lineage import (
    RANKED,
    Learned,
    marks_of_kind,
)
from leaklint.interpreter import containers
from leaklint.interpreter.values import (
    NONE,
    Data,
    Scalar,
    Sequence,
    Value,
)
from leaklint.semantics import columns, steering
from leaklint.semantics.frames import deliver
from leaklint.semantics.tables import (
    holds_data,
)
from leaklint.semantics.timelines import sorted_table
from leaklint.semantics.world import Call, role


@role("sort")
def sort(call: Call) -> Value | None:
    value = call.get()
    if value is None:
        return None
    by = call.get("by")
    compared = (
        Data(columns.selected(call.m, value.table, columns.names_of(by)))
        if by
        and isinstance(value, Data)
        and value.table.rest is None
        and set(columns.names_of(by).known) <= set(value.table.columns)
        else value
    )
    marks = steering.ranking(call, [compared])
    if compared is not value and not marks_of_kind(marks, Score):
        marks = frozenset()
    if steering.rivals(marks):
        ranked = marks | {RANKED}
        grid = [s for s in steering.rivals(marks) if any(loop.symbolic for loop in s.loops)]
        steering.steer(call.m, grid, "ranked")
        if isinstance(value, Sequence):
            content = value.content._replace(marks=ranked, exact=False)
            if call.has("in-place"):
                call.m.heap.set(value, "content", content)
                return NONE
            return Sequence(content)
        return (
            deliver(call, value.table.marked(ranked)) if isinstance(value, Data) else Scalar(ranked)
        )
    if isinstance(value, Scalar):
        # Sorting a statistic of each column ranks the columns.
        ranks = (replace(k, traits=k.traits | {"selects"}) for k in marks_of_kind(marks, Learned))
        return Scalar(marks.union(ranks))
    if isinstance(value, Data):
        return deliver(call, sorted_table(call, value.table))
    content = containers.as_sequence(call.m, value).content
    return (
        Scalar(marks)
        if marks and not holds_data(value)
        else Sequence(content._replace(exact=content.exact and len(content.items) < 2))
    )
