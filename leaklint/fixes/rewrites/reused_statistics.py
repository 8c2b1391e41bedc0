"""Fills or rescales held-out rows with a statistic of the training rows."""

from __future__ import annotations

import re
from collections.abc import Iterator

import libcst as cst

from leaklint.fixes import knowledge
from leaklint.fixes.columns import require_same_units
from leaklint.fixes.draft import Draft
from leaklint.fixes.effects import columns_of
from leaklint.fixes.rewrites.repeated_splits import HELPER
from leaklint.fixes.statistics import is_fill, require_harmless, subject_of
from leaklint.fixes.study import Case
from leaklint.fixes.syntax import (
    assignable,
    called,
    code,
    indices,
    literal,
    mirrors,
    need,
    normal,
    plain_call,
    receiver,
    root,
    target_of,
    value_of,
    variables,
    walk,
)


def reuse_statistic(case: Case, draft: Draft, call: cst.Call, twins: list[cst.Call]) -> None:
    subject = subject_of(case.alignment, call)
    require_harmless(case.alignment, call)
    alike = [twin for twin in twins if mirrors(_bare(twin), _bare(call))]
    if not alike:
        return _from_training_frame(case, draft, call, subject)
    steps = {case.outline.step(twin) for twin in alike}
    if len(steps) > 1:
        # The one just before it is of the same stage of the preparation.
        earlier = need([s for s in steps if s.precedes(case.step)], "several statistics match it")
        nearest = max(earlier, key=lambda step: step.order)
        alike = [twin for twin in alike if case.outline.step(twin) is nearest]
    need(len({normal(code(twin)) for twin in alike}) == 1, "several statistics match it")
    twin_subject = subject_of(case.alignment, alike[0])
    theirs, own = _table_of(twin_subject), root(subject)
    types = {case.alignment.is_pandas(each) for each in (subject, twin_subject)}
    need(types != {True, False}, "one is a frame and the other an array")
    if theirs and own:
        at = case.outline.step(alike[0])
        require_same_units(case.outline, (theirs, at), (own, case.step), columns_of(subject))
    if not _taken_again(case, draft, call, alike[0]):
        _noted_down(case, draft, call, alike)
    return None


def _bare(call: cst.Call) -> cst.BaseExpression:
    """The statistic without the steps that do not change what it is of."""
    for node in walk(call):
        if isinstance(node, cst.Call) and node is not call:
            inner = receiver(node) if called(node) == "dropna" and not node.args else None
            if inner := node.args[0].value if called(node).startswith(HELPER) else inner:
                return _bare(
                    plain_call(cst.parse_expression(f"({code(call, {node: code(inner)})})"))
                )
    return call.with_changes(lpar=(), rpar=())


def _table_of(subject: cst.BaseExpression) -> cst.Name | None:
    """Past the call with which an earlier fix picks its training rows."""
    while isinstance(subject, cst.Call) and called(subject).startswith(HELPER):
        subject = subject.args[0].value
    return root(subject)


def _taken_again(case: Case, draft: Draft, call: cst.Call, twin: cst.Call) -> bool:
    """Take it from the training rows once more, if they still give the same."""
    outline, at = case.outline, case.outline.step(twin)
    table, own = (root(subject_of(case.alignment, each)) for each in (twin, call))
    if not table or not own or table.value == own.value or table.value.startswith(HELPER):
        return False
    is_beside = at.scope is case.step.scope and (
        at.order < case.step.order or at.loops == case.step.loops
    )
    if not is_beside or not outline.binder(table.value, case.step):
        return False
    for loop in case.step.loops - at.loops:
        # A loop over the held-out table's own columns may reach one that only it has.
        sources = [*loop.reads, *filter(None, map(outline.definition, loop.reads))]
        if any(name.value == own.value for source in sources for name in variables(source)):
            return False
    # Filling gaps with the mean, the median or the mode leaves that statistic as it was.
    is_centre = called(call) in knowledge.CENTRES and is_fill(outline, twin)
    if not all(step is at and is_centre for step, _ in outline.differences(table, case.step)):
        return False
    draft.title = f"Take the statistic from `{table.value}`"
    for name in walk(call):
        if isinstance(name, cst.Name) and name.value == own.value:
            draft.replace(name, table.value)
    return True


def _noted_down(case: Case, draft: Draft, call: cst.Call, twins: list[cst.Call]) -> None:
    """Give the training rows' statistic a name where it is taken."""
    outline, at = case.outline, case.outline.step(twins[0])
    need(at.precedes(case.step) and at.scope is case.step.scope, "the statistic is not at hand")
    need(at.loops == case.step.loops and isinstance(at.node, cst.Assign | cst.Expr), "another loop")
    is_nested = any(isinstance(n, cst.Lambda | cst.BaseComp) for n in outline.ancestors(twins[0]))
    need(not is_nested, "it is taken for each item")
    text, target = assignable(twins[0]), target_of(at.node)
    is_named = isinstance(target, cst.Name) and value_of(at.node) is twins[0]
    if target and is_named and outline.writes(code(target), case.step)[-1][0] is at:
        if not case.step.binds(code(target)):
            draft.written[text] = code(target)
    if text not in draft.written:
        columns = columns_of(subject_of(case.alignment, call)) or ()
        words = ["train", *(columns if len(columns) == 1 else ()), called(call)]
        words[1:] = [code(target)] if target and is_named else words[1:]
        draft.written[text] = draft.fresh(re.sub(r"\W+", "_", "_".join(words)).lower())
        if is_named:
            draft.after(at, f"{draft.written[text]} = {code(need(target, 'no name'))}")
        else:
            draft.before(at, f"{draft.written[text]} = {text}")
    for node in [call] if is_named else [call, *twins]:
        draft.replace(node, draft.written[text])
    draft.title = "Use the statistic that was taken from the training rows"


def _from_training_frame(
    case: Case, draft: Draft, call: cst.Call, subject: cst.BaseExpression
) -> None:
    """The training side fills nothing. It is a guess that its column is in the same units."""
    outline, own, columns = case.outline, root(subject), columns_of(subject)
    need(called(call) in knowledge.CENTRES and _only_fills(case, call), "it is not a fill")
    is_column = isinstance(subject, cst.Subscript | cst.Attribute) and subject.value is own
    need(
        is_column and columns and len(columns) == 1,
        "no one statistic of the training rows matches it",
    )
    column = min(columns or ())
    for exposure in case.exposures:
        need(exposure.kept.column(column).reads, "the model is not trained on that column")
    frames = [
        name
        for name in _training_frames(case)
        if case.alignment.is_pandas(name) and outline.binder(name.value, case.step)
        if not case.alignment.is_one_column(name) and _has_same_column(case, name, column)
    ]
    frame = need(frames, "the training rows are not at hand")[0]
    require_same_units(outline, (frame, case.step), (need(own, "no table"), case.step), columns)
    draft.title, draft.safety = f"Take the statistic from `{frame.value}`", "unsafe"
    draft.replace(need(own, "no table"), frame.value)


def _has_same_column(case: Case, frame: cst.Name, column: str) -> bool:
    for step, change in case.outline.differences(frame, case.step):
        target = target_of(step.node)
        name = indices(target)[0] if isinstance(target, cst.Subscript) else None
        # `frame["pca_" + suffix]` can only be a column whose name starts so.
        stem = literal(name.left) if isinstance(name, cst.BinaryOperation) else ""
        is_other = isinstance(stem, str) and not column.startswith(stem)
        if change.binds or not (is_other or (change.columns and column not in change.columns)):
            return False
    return True


def _only_fills(case: Case, call: cst.Call) -> bool:
    outline, step = case.outline, case.outline.step(call)
    target = target_of(step.node)
    if isinstance(target, cst.Name) and value_of(step.node) is call:
        return all(is_fill(outline, use) for use in outline.readers(target.value, step))
    return is_fill(outline, call)


def _training_frames(case: Case) -> Iterator[cst.Name]:
    """The variables that the training features are made from, the nearest first."""
    outline, alignment = case.outline, case.alignment
    training = need(case.exposures[0].trial, "no model is in view").training
    current: cst.CSTNode | None = need(training.subject, "the features have no name").node
    while isinstance(current, cst.BaseExpression):
        lineage = list(alignment.lineage(current))
        names = (node for node in lineage if isinstance(node, cst.Name))
        yield from (name for name in names if outline.step(name).scope is case.step.scope)
        current = alignment.divided(lineage[-1], training=True)
