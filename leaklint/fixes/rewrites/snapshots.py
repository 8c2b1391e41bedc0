"""Saves a value under a new name before it is overwritten or changed."""

from __future__ import annotations

import libcst as cst

from leaklint.fixes.draft import Draft
from leaklint.fixes.outline import Outline, Step
from leaklint.fixes.syntax import assignable, need, operand, variables


def snapshot(
    outline: Outline, draft: Draft, data: cst.BaseExpression, until: Step, above: Step | None = None
) -> str:
    """A name that has, at a later statement, the value that this expression has in its place."""
    step = above or outline.step(data)
    need(step.precedes(until) and step.scope is until.scope, "its input is not at hand")
    text = assignable(data)
    latest = (s.order for name in variables(data) for s, _ in outline.writes(name.value, step))
    key = f"{text} since {max((order for order in latest if order < step.order), default=0)}"
    if key not in draft.written:
        is_changed = any(_is_changed(outline, name.value, step, until) for name in variables(data))
        stem = data.value if isinstance(data, cst.Name) else "features"
        draft.written[key] = draft.fresh(f"{stem}_raw")
        draft.before(
            step, f"{draft.written[key]} = {operand(text) + '.copy()' if is_changed else text}"
        )
    return draft.written[key]


def _is_changed(outline: Outline, name: str, start: Step, until: Step) -> bool:
    """Whether the object that a name has at one statement may be changed in place from then on."""
    for step, change in outline.writes(name, outline.last_in(until)):
        if step.order >= start.order:
            if not change.binds:
                need(not change.fits, "a learner is fitted again")
                return True
            if step.precedes(until) and step.branches == start.branches:
                return False
    return False
