"""Has a hand-written loop over folds prepare its features anew from each fold's training rows."""

from __future__ import annotations

from collections.abc import Iterable

import libcst as cst

from leaklint.fixes.effects import columns_of
from leaklint.fixes.outline import Step, changed_by
from leaklint.fixes.rewrites.fold_hooks import replay_through_calls
from leaklint.fixes.rewrites.loops import (
    body_of,
    folds_of,
    is_read_later,
    loop_of,
    require_no_mismatch,
)
from leaklint.fixes.rewrites.preparations import Preparations, hidden_reads
from leaklint.fixes.slicing import influence_on_all, statements_after
from leaklint.fixes.statistics import is_fill
from leaklint.fixes.study import Case
from leaklint.fixes.syntax import (
    need,
    target_of,
    variables,
)
from leaklint.flow.lineage import Learned, marks_of_kind


def replay_in_folds(case: Case, preparations: Preparations) -> None:
    outline = case.outline
    _require_same_label(case)
    loops = {loop_of(outline, exposure) for exposure in case.exposures}
    for loop in sorted(loops, key=lambda step: step.order):
        outlives = _model_outlives(case, loop)
        is_beside = loop.scope is case.step.scope
        need(not outlives or (is_beside and len(loops) == 1), "a fold's model is used later")
        if is_beside or _reads_outer_features(case, loop):
            _in_loop(case, preparations, loop, outlives=outlives)
        else:
            replay_through_calls(case, preparations, loop)


def _require_same_label(case: Case) -> None:
    """Predictions that are gathered from the folds must not each be in units of their own."""
    for label in filter(None, (e.trial.training.label for e in case.exposures if e.trial)):
        for mark in marks_of_kind(label.marks, Learned):
            if mark.place.cell.document is not case.document:
                continue
            step = case.outline.step(mark.place.node)
            written = columns_of(target_of(step.node))
            is_other = written and written.isdisjoint(label.collapsed().names)
            is_kept = is_other or step.order < case.step.order
            need(is_kept or is_fill(case.outline, mark.place.node), "it rescales the label")


def _reads_outer_features(case: Case, loop: Step) -> bool:
    """Whether a loop in a function gets the features as global variables, and not as arguments."""
    outline, influence = case.outline, influence_on_all(case.outline, case.step)
    calls = case.alignment.functions.sites(loop.scope) if loop.scope else []
    passed = {name for call in calls for name in variables(call)}
    if passed.intersection(influence.read_by(map(outline.step, calls))):
        return False
    reads = influence.read_by(body_of(outline, loop))
    return any(outline.home(name.value, loop) is case.step.scope for name in reads)


def _model_outlives(case: Case, loop: Step) -> bool:
    """Whether code after the loop gives a fold's model features that the step has shaped."""
    for trial in case.study.evidence.trials:
        trained, tried = (
            any(each.place.statement is loop.node for each in event.loops)
            for event in (trial.training, trial.prediction)
        )
        if trained and not tried and not trial.prediction.features.marks.isdisjoint(case.marks):
            return True
    return False


def _in_loop(case: Case, preparations: Preparations, loop: Step, *, outlives: bool) -> None:
    """With `outlives`, later code goes on with the last fold's features, as with its model."""
    outline, draft, body = case.outline, preparations.draft, body_of(case.outline, loop)
    rows, divided = folds_of(outline, loop)
    replay, is_beside = preparations.replay_for(loop), loop.scope is case.step.scope
    hidden = list(hidden_reads(case, replay, body))
    need(is_beside or not hidden, "a function reads the features")
    later = [s for each in statements_after(outline, loop) for s in outline.within(each)]

    def given_to(steps: Iterable[Step], own: list[Step]) -> set[cst.Name]:
        """The prepared variables that some statements read, but for those that `own` ones set."""
        return {
            name
            for name in replay.influence.read_by(steps)
            if outline.binder(name.value, outline.step(name)) not in own
            if outline.home(name.value, outline.step(name)) is case.step.scope
        }

    users = [*body, *later] if outlives else body
    read = {name.value for name in (*given_to(users, [loop, *users]), *hidden)}
    results = need([n for n in replay.influence.columns if n in read], "the loop does not read it")
    need(changed_by(body).isdisjoint(results), "the loop changes the features")
    if not is_beside:
        # What the function works out from them ahead of the loop would not be prepared anew.
        outside = (s for s in outline.within(loop.top) if s is not loop and s not in body)
        divided_reads = {name for data in divided for name in variables(data)}
        need(given_to(outside, []) <= divided_reads, "other uses")
    origins = [case.alignment.origin_from(data, replay.at) for data in divided]
    function = preparations.define(replay, results, results, origins)
    require_no_mismatch(outline, replay, loop)
    is_needed = not outlives and (not is_beside or is_read_later(outline, results, loop))
    names = results
    if is_needed and hidden and (later or loop.scope):
        saved = ", ".join(
            draft.named(f"{name} before the folds", f"{name}_all") for name in results
        )
        draft.before(loop, f"{saved} = {', '.join(results)}")
        following = need([s for s in later[:1] if s.branches == loop.branches], "it ends its block")
        draft.before(following[0], f"{', '.join(results)} = {saved}")
    elif is_needed and not hidden:
        names = [draft.named(f"{name} in a fold", f"{name}_fold") for name in results]
        for use in (use for step in body for use in step.reads if use.value in results):
            if not outline.inner_scope(use):
                draft.replace(use, names[results.index(use.value)])
    draft.before(body[0], f"{', '.join(names)} = {function}({rows})")
