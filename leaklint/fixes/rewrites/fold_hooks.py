"""For a loop over folds in a function: each call tells it how to prepare a fold."""

from __future__ import annotations

import libcst as cst

from leaklint.fixes.draft import Draft
from leaklint.fixes.learners import is_plain_reference
from leaklint.fixes.outline import Outline, Step, changed_by
from leaklint.fixes.rewrites.handing_in import add_parameter
from leaklint.fixes.rewrites.loops import (
    body_of,
    folds_of,
    require_no_mismatch,
)
from leaklint.fixes.rewrites.preparations import Preparations, hidden_reads
from leaklint.fixes.rewrites.replaying import Replay
from leaklint.fixes.slicing import Influence, statements_after, statements_between
from leaklint.fixes.study import Case
from leaklint.fixes.syntax import (
    bound_to,
    called,
    code,
    items,
    need,
    target_of,
    value_of,
    variables,
)

_HOOK = "refit"


def replay_through_calls(case: Case, preparations: Preparations, loop: Step) -> None:
    function = need(loop.scope, "the step is in a function, and the folds are not")
    hooked = _hooked(case.outline, loop)
    wanted = hooked
    for call in need(case.alignment.functions.sites(function), "its calls are not in view"):
        # A call that is left as it was is no worse for it. Verification shows if it matters.
        with preparations.draft.if_possible():
            wanted = _pass_hook(case, preparations, loop, call, wanted)
    need(wanted, "no call can be given its preparation")
    if not hooked:
        _add_hook(case, preparations.draft, loop, wanted)


def _pass_hook(
    case: Case, preparations: Preparations, loop: Step, call: cst.Call, wanted: list[str]
) -> list[str]:
    """Returns the parameters that the hook gives values for, which all calls must agree on."""
    outline, function, at = case.outline, need(loop.scope, "no function"), case.outline.step(call)
    need(isinstance(at.node, cst.Assign | cst.Expr), "the call is part of a header")
    bound = need(bound_to(cst.ensure_type(function.node, cst.FunctionDef), call), "unpacked")
    need(_HOOK not in bound, "it already has a hook")
    replay = Replay(case, preparations.draft, at)
    fitted = {c.name for step in outline.within(function) for c in step.changes if c.fits}
    reads = set(replay.influence.read_by([at]))
    given = [k for k, value in bound.items() if k not in fitted and reads & set(variables(value))]
    need(given and set(given) == set(wanted or given), "it passes the features differently")
    results = [bound[parameter] for parameter in wanted or given]
    need(all(map(is_plain_reference, results)), "the features are computed in place")
    need(all(len(variables(value)) == 1 for value in results), "the features are not plain")
    need(not any(hidden_reads(case, replay, [at])), "a function reads the features")
    require_no_mismatch(outline, replay, loop)
    origins = [case.alignment.origin_in_call(data, call) for data in folds_of(outline, loop)[1]]
    names = [variables(value)[0].value for value in results]
    hook = preparations.define(replay, names, list(map(code, results)), origins)
    preparations.draft.append_argument(call, f"{_HOOK}={hook}")
    return wanted or given


def _hooked(outline: Outline, loop: Step) -> list[str]:
    """The parameters that an earlier fix has the loop prepare anew."""
    for step in body_of(outline, loop):
        if called(value_of(step.node)) == _HOOK and (target := target_of(step.node)):
            return [code(name) for name in items(target) or [target]]
    return []


def _add_hook(case: Case, draft: Draft, loop: Step, wanted: list[str]) -> None:
    outline, function = case.outline, need(loop.scope, "not in a function")
    steps = outline.within(function)
    add_parameter(outline, draft, function, _HOOK, "None")
    converting = _conversions(case, loop, wanted)
    written = changed_by(step for step in steps[1:] if step not in converting)
    need(written.isdisjoint(wanted), "the function changes the features")
    outside = [*statements_between(outline, steps[1], loop), *statements_after(outline, loop)]
    others = (s for each in outside if each not in converting for s in outline.within(each))
    need(not any(Influence(outline, wanted).read_by(others)), "it has other uses for the features")
    draft.before(
        body_of(outline, loop)[0],
        f"if {_HOOK} is not None:",
        f"\t{', '.join(wanted)} = {_HOOK}({folds_of(outline, loop)[0]})",
        *(f"\t{code(step.node)}" for step in converting),
    )


def _conversions(case: Case, loop: Step, wanted: list[str]) -> list[Step]:
    """Statements such as `X = X[columns]` ahead of the loop, which each fold must make again."""
    outline, found = case.outline, []
    for step in outline.within(need(loop.scope, "not in a function"))[1:]:
        target, value = target_of(step.node), value_of(step.node)
        if (
            value
            and isinstance(target, cst.Name)
            and target.value in wanted
            and step.precedes(loop)
        ):
            others = [name for name in variables(value) if name.value not in wanted]
            end = outline.last_in(loop)
            is_steady = not any(outline.differences(name, end) for name in others)
            is_own = case.alignment.origin(value) == case.alignment.origin_at(target.value, step)
            if is_plain_reference(value) and is_steady and is_own and "\n" not in code(value):
                found.append(step)
    return found
