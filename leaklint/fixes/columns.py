"""Shows that columns hold the same values at two statements, or the same units in two tables."""

from __future__ import annotations

from collections import defaultdict

import libcst as cst

from leaklint.fixes import knowledge
from leaklint.fixes.alignment import Alignment
from leaklint.fixes.effects import Change, drops_columns
from leaklint.fixes.outline import Outline, Step
from leaklint.fixes.syntax import (
    bound_to,
    called,
    code,
    indices,
    keywords,
    literal,
    need,
    receiver,
    root,
    strings,
    target_of,
    value_of,
    walk,
)

_KEEP_UNITS = frozenset({"fillna", "astype", "dropna", "copy", "isnull", "isna", "training_part"})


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


def _recodings(outline: Outline, table: cst.Name, at: Step) -> dict[str, list[set[str]]]:
    """For each column, the operations of the statements that have changed its units by then."""
    found: dict[str, list[set[str]]] = defaultdict(list)
    for step, change in outline.writes(table.value, at):
        value = getattr(step.node, "value", None)
        if step.order >= at.order or not change.columns or change.drops or value is None:
            continue
        own = (
            outline.columns_used(name)
            for name in step.reads
            if name is not root(target_of(step.node))
        )
        operations = {
            called(node) or type(node).__name__
            for node in walk(value)
            if isinstance(node, cst.Call | cst.BaseBinaryOp)
        }
        operations -= knowledge.STATISTICS | _KEEP_UNITS
        if operations and any(used and used & change.columns for used in own):
            for column in change.columns:
                found[column].append({name.removeprefix("fit_") for name in operations} - {"fit"})
    return found


def require_same_units(
    outline: Outline,
    first: tuple[cst.Name, Step],
    second: tuple[cst.Name, Step],
    columns: frozenset[str] | None,
) -> None:
    """Two tables, each at a statement, must have had these columns, or all, recoded alike."""
    one, other = _recodings(outline, *first), _recodings(outline, *second)
    names = columns or {*other, *(name for name in one if _is_read(outline, second[0], name))}
    need(all(one.get(name) == other.get(name) for name in names), "they are in other units")


def _is_read(outline: Outline, table: cst.Name, column: str) -> bool:
    uses = (name for step in outline.steps for name in step.reads if name.value == table.value)
    return any(column in (outline.columns_used(use) or ()) for use in uses)


def require_same_layout(
    alignment: Alignment, first: cst.BaseExpression, second: cst.BaseExpression
) -> None:
    """A learner that is fitted on one frame refuses one with other names, or another order."""
    (listed, changes), (other_listed, other_changes) = (
        _layout(alignment, t) for t in (first, second)
    )
    is_listed = listed is not None and other_listed is not None
    need(listed == other_listed if is_listed else other_changes <= changes, "the columns differ")


def _layout(alignment: Alignment, table: cst.BaseExpression) -> tuple[object, set[str]]:
    """The columns that were last listed for it, and how they may have been rearranged since."""
    changes = set[str]()
    for node in alignment.lineage(table):
        if isinstance(node, cst.Subscript) and not changes:
            index = indices(node)[-1]
            if isinstance(listed := literal(alignment.outline.definition(index) or index), list):
                return listed, changes
        if called(node) == "rename":
            changes.add("renamed")
        writes = alignment.outline.changed_since_binding(node) if isinstance(node, cst.Name) else []
        for step, change in writes:
            if step.loops and not change.columns and literal(value_of(step.node)) is not ...:
                changes.add("padded")
    return None, changes
