"""Writes an expression so that it gives the same value at another statement."""

from __future__ import annotations

import libcst as cst

from leaklint.fixes import knowledge
from leaklint.fixes.alignment import Alignment
from leaklint.fixes.columns import keeps_columns
from leaklint.fixes.operations import counted
from leaklint.fixes.outline import Step
from leaklint.fixes.syntax import (
    RefusedError,
    called,
    code,
    indices,
    keywords,
    need,
    operand,
    same,
    strings,
    target_of,
    value_of,
    variables,
    walk,
)


def moved(
    alignment: Alignment, node: cst.BaseExpression, to: Step, rows: cst.BaseExpression | None = None
) -> str:
    """`rows` is an expression at that statement, which may stand in for others that are counted."""
    outline = alignment.outline
    for inner in walk(node):
        if isinstance(inner, cst.Call):
            need(called(inner) in knowledge.PURE and "inplace" not in keywords(inner), "a call")
        need(not isinstance(inner, cst.BaseComp | cst.Lambda | cst.NamedExpr), "a nested scope")
    replacing: dict[cst.CSTNode, str] = {}
    for name in variables(node):
        is_visible = outline.home(name.value, outline.step(name)) is outline.home(name.value, to)
        if is_visible and _is_same_there(alignment, name, to):
            continue
        if any(counted(above) is name for above in outline.ancestors(name)):
            is_own = is_visible and outline.home(name.value, to) is to.scope
            if is_own and alignment.origin(name) == alignment.origin_at(name.value, to):
                continue
            if isinstance(rows, cst.Name) and alignment.origin(name) == alignment.origin(rows):
                replacing[name] = rows.value
                continue
        column, used = outline.parent[name], outline.columns_used(name)
        if used and is_visible and keeps_columns(alignment, name, to, used):
            continue
        if isinstance(column, cst.Subscript) and (source := _assigned_to(alignment, column)):
            replacing[column] = operand(moved(alignment, source, to, rows))
            continue
        value = outline.resolved(name)
        if value is name:
            raise RefusedError(f"`{name.value}` has another value there")
        text = moved(alignment, value, to, rows)
        replacing[name] = text if name is node else operand(text)
    return code(node, replacing)


def _is_same_there(alignment: Alignment, name: cst.Name, at: Step) -> bool:
    """A function sees an outer variable as it is when the function is called."""
    outline = alignment.outline
    if outline.differences(name, at):
        return False
    if at.scope in (outline.home(name.value, at), outline.step(name).scope) or at.scope is None:
        return True
    sites = [outline.step(call) for call in alignment.functions.sites(at.scope)]
    outer = [site for site in sites if site.scope is at.scope.scope]
    return bool(sites) and outer == sites and not any(outline.differences(name, s) for s in sites)


def _assigned_to(alignment: Alignment, column: cst.Subscript) -> cst.BaseExpression | None:
    """What `frame["name"]` was last set to, if that is a column of the very same rows."""
    outline, frame, wanted = alignment.outline, column.value, strings(indices(column)[0])
    if not isinstance(frame, cst.Name) or not wanted:
        return None
    for step, change in reversed(outline.changed_since_binding(frame)):
        if change.moves_rows or not change.columns or change.columns & wanted:
            target, value = target_of(step.node), value_of(step.node)
            is_set = target and same(target, column) and step.precedes(outline.step(frame))
            if not is_set or not isinstance(value, cst.Subscript):
                return None
            return value if alignment.origin(value) == alignment.origin(frame) else None
    return None
