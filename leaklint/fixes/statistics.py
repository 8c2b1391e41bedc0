"""Statistics written by hand, and whether later code can bear their being taken from other rows."""

from __future__ import annotations

from collections.abc import Sequence

import libcst as cst

from leaklint.fixes import knowledge
from leaklint.fixes.alignment import Alignment
from leaklint.fixes.learners import require_negatives_borne
from leaklint.fixes.outline import Outline
from leaklint.fixes.syntax import (
    argument,
    called,
    code,
    indices,
    items,
    keywords,
    literal,
    need,
    positional,
    receiver,
    root,
    target_of,
    value_of,
    variables,
)

_NEED_POSITIVES = ("log", "log1p", "log2", "log10", "sqrt", "astype", "int")


def subject_of(alignment: Alignment, call: cst.Call) -> cst.BaseExpression:
    """The rows that a statistic is taken over."""
    name, is_function = called(call), alignment.is_library_function(call)
    need(name in knowledge.STATISTICS, "not a statistic that a part of the rows estimates")
    options = positional(call)[is_function + (name in ("quantile", "percentile")) :]
    axis = options[0] if options else keywords(call).get("axis")
    is_builtin = isinstance(call.func, cst.Name) and len(call.args) > 1
    need((axis is None or literal(axis) == 0) and not is_builtin, "not taken over rows")
    subject = need(argument(call, 0) if is_function else receiver(call), "no subject")
    return (receiver(subject) or subject) if called(subject) == "dropna" else subject


def is_only_shown(alignment: Alignment, call: cst.Call) -> bool:
    step = alignment.outline.step(call)
    return isinstance(step.node, cst.Expr) and not step.changes


def is_fill(outline: Outline, call: cst.CSTNode) -> bool:
    """Whether a value is given to `fillna`, or stored in the rows that lack one."""
    if any(called(above) == "fillna" for above in outline.ancestors(call)):
        return True
    statement = outline.step(call).node
    target = target_of(statement) if value_of(statement) is call else None
    tests = (
        (called(index) for index in indices(target)) if isinstance(target, cst.Subscript) else ()
    )
    return any(test in ("isnull", "isna") for test in tests)


def require_harmless(alignment: Alignment, call: cst.Call) -> None:
    """Other rows can lie beyond a part's extremes, which only plain rescaling can bear."""
    if called(call) in knowledge.EXTREMES and not is_fill(alignment.outline, call):
        require_negatives_borne(alignment.outline, alignment.outline.step(call))
        need(_only_rescales(alignment.outline, call, 3), "later code relies on the extreme")


def _only_rescales(outline: Outline, node: cst.CSTNode, depth: int) -> bool:
    around = list(outline.ancestors(node))
    if any(called(above) in _NEED_POSITIVES for above in around):
        return False
    for above in around:
        if isinstance(getattr(above, "operator", None), cst.Divide | cst.DivideAssign):
            divisor = (
                above.right
                if isinstance(above, cst.BinaryOperation)
                else cst.ensure_type(above, cst.AugAssign).value
            )
            return not isinstance(node, cst.Call) or not _has_rows(outline, divisor, root(node))
    step = outline.step(node)
    if called(value_of(step.node)) == "print":
        return True
    target = target_of(step.node)
    names: Sequence[cst.CSTNode | None] = items(target) or (target,)
    return depth > 0 and all(
        isinstance(name, cst.Name)
        and all(
            _only_rescales(outline, use, depth - 1) for use in outline.readers(code(name), step)
        )
        for name in names
    )


def _has_rows(outline: Outline, divisor: cst.BaseExpression, table: cst.Name | None) -> bool:
    """`1 / (column.max() - column + 1)` counts on no row's lying beyond the extreme."""
    uses = (name for name in variables(divisor) if table and name.value == table.value)
    summaries = (
        [called(a) in knowledge.STATISTICS for a in outline.ancestors(use)] for use in uses
    )
    return not all(map(any, summaries))
