"""Shows that some columns of a table hold the same values at two statements."""

from __future__ import annotations

import libcst as cst

from leaklint.fixes.alignment import Alignment
from leaklint.fixes.effects import Change, drops_columns
from leaklint.fixes.outline import Outline, Step
from leaklint.fixes.syntax import (
    bound_to,
    called,
    code,
    indices,
    keywords,
    receiver,
    strings,
    target_of,
    value_of,
)


def keeps_columns(alignment: Alignment, table: cst.Name, at: Step, columns: frozenset[str]) -> bool:
    """Whether the variable has these columns at an earlier statement, as it has at this use."""
    outline, here = alignment.outline, alignment.outline.step(table)
    if at.scope is not here.scope or at.order > here.order or here.loops - at.loops:
        return False
    if alignment.origin(table) != alignment.origin_at(table.value, at):
        return False
    writes = outline.writes(table.value, here)
    between = ((step, change) for step, change in writes if step.order >= at.order)
    return all(_spares(alignment, step, change, columns) for step, change in between)


def _spares(alignment: Alignment, step: Step, change: Change, columns: frozenset[str]) -> bool:
    if not change.binds:
        written = change.columns or _looped_over(alignment.outline, step)
        return change.drops or (written is not None and written.isdisjoint(columns))
    value = value_of(step.node) if isinstance(target_of(step.node), cst.Name) else None
    while isinstance(value, cst.Call):
        value = _carried(alignment, value, columns)
    return isinstance(value, cst.Name) and value.value == change.name


def _carried(
    alignment: Alignment, call: cst.Call, columns: frozenset[str]
) -> cst.BaseExpression | None:
    """The table whose columns a call hands on untouched."""
    if function := alignment.functions.callee(call):
        result = alignment.functions.returned(call, None)
        if not isinstance(result, cst.Name):
            return None
        _, *writes = alignment.outline.writes(result.value, alignment.outline.step(result))
        is_spared = all(_spares(alignment, step, change, columns) for step, change in writes)
        given = bound_to(cst.ensure_type(function.node, cst.FunctionDef), call) or {}
        return given.get(result.value) if is_spared else None
    if called(call) == "merge":
        # A column that the other table brings was not there before.
        return alignment.kept(call) if not _is_named_in(alignment, call, columns) else None
    is_plain = called(call) == "copy" or (
        called(call) == "reset_index" and "drop" in keywords(call)
    )
    return receiver(call) if is_plain or drops_columns(call) else None


def _is_named_in(alignment: Alignment, merge: cst.Call, columns: frozenset[str]) -> bool:
    texts = [code(alignment.outline.definition(arg.value) or arg.value) for arg in merge.args]
    return any(column in text for column in columns for text in texts)


def _looped_over(outline: Outline, step: Step) -> frozenset[str] | None:
    """The columns that `table[name] = ...` may set, where a loop takes `name` from a list."""
    target = target_of(step.node)
    name = indices(target)[-1] if isinstance(target, cst.Subscript) else None
    binder = outline.binder(name.value, step) if isinstance(name, cst.Name) else None
    loop = binder.node if binder else None
    is_plain = isinstance(loop, cst.For) and isinstance(loop.target, cst.Name)
    return strings(outline.resolved(loop.iter)) if is_plain else None  # type: ignore[union-attr]
