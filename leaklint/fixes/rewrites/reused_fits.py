"""Transforms held-out rows with the learner that was fitted on the training rows."""

from __future__ import annotations

import libcst as cst

from leaklint.fixes import knowledge
from leaklint.fixes.columns import require_same_layout, require_same_units
from leaklint.fixes.draft import Draft
from leaklint.fixes.effects import columns_of
from leaklint.fixes.learners import (
    assigned_name,
    constructor,
    kinds_in,
    name_for,
    require_refittable,
    require_unbounded,
)
from leaklint.fixes.lessons import fitted_on, scaled_by, scaler_for
from leaklint.fixes.outline import Outline, Step
from leaklint.fixes.study import Case
from leaklint.fixes.syntax import (
    called,
    code,
    keywords,
    literal,
    mirrors,
    need,
    normal,
    operand,
    plain_call,
    receiver,
    root,
    same,
    target_of,
    value_of,
)


def _only(case: Case, twins: list[cst.Call], data: cst.BaseExpression) -> cst.Call:
    twins = [twin for twin in twins if twin.args]
    if len(twins) > 1:
        twins = [twin for twin in twins if mirrors(twin.args[0].value, data)]
    need(len(twins) == 1, "no one fit on the training rows matches it")
    require_same_layout(case.alignment, twins[0].args[0].value, data)
    at = case.outline.step(twins[0])
    need(at.precedes(case.step), "the training fit is not at hand")
    need(at.loops <= case.step.loops, "the training fit is made anew on each pass of a loop")
    return twins[0]


def reuse_scaling(case: Case, draft: Draft, call: cst.Call, twins: list[cst.Call]) -> None:
    """`scale(test)` keeps nothing, so the training side becomes a scaler that does."""
    kind, data = need(scaler_for(case.alignment, call), "it has settings"), scaled_by(call)
    twin = _only(case, twins, data)
    require_unbounded(case.outline, kind, case.step)
    if called(twin) in knowledge.FITS:
        made = constructor(case.outline, receiver(twin))
        need(called(made) == kind and not made.args, "their settings differ")
        name = _kept_learner(case, draft, twin)
    else:
        need(scaler_for(case.alignment, twin) == kind, "their settings differ")
        at, name = case.outline.step(twin), draft.fresh(name_for(kind))
        draft.before(at, f"{name} = {draft.imported(knowledge.PREPROCESSING, kind, at)}()")
        draft.replace(twin.func, f"{name}.fit_transform")
    draft.title = f"Transform with `{name}`, fitted on the training rows"
    draft.replace(call.func, f"{name}.transform")


def reuse_norms(case: Case, draft: Draft, call: cst.Call, twins: list[cst.Call]) -> None:
    """`normalize(test, axis=0)` on word counts divides by the training columns' norms instead."""
    data = scaled_by(call)
    twin = _only(case, [twin for twin in twins if called(twin) == called(call)], data)
    at = case.outline.step(twin)
    for each in (call, twin):
        is_plain = len(each.args) == 2 and literal(keywords(each).get("axis")) == 0
        need(is_plain and _is_word_counts(case, scaled_by(each)), "it may not be a sparse matrix")
    need(isinstance(scaled_by(twin), cst.Name) and at.scope is case.step.scope, "it has no name")
    norm = draft.imported("scipy.sparse.linalg", knowledge.NORM, at, "sparse_norm")
    norms = f"{norm}({code(scaled_by(twin))}, axis=0)"
    earlier = case.outline.steps[at.order - 1]
    if normal(code(value_of(earlier.node) or twin)) == normal(norms):
        name = assigned_name(earlier)
    else:
        draft.before(at, f"{(name := draft.fresh('column_norms'))} = {norms}")
    # A column of zeros is divided by one.
    draft.replace(call, f"{operand(code(data))}.multiply(1 / ({name} + ({name} == 0))).tocsr()")
    draft.title = "Divide by the norms of the training rows' columns"


def _is_word_counts(case: Case, data: cst.BaseExpression) -> bool:
    made = case.outline.resolved(data)
    is_applied = called(made) in ("transform", "fit_transform")
    return is_applied and kinds_in(case.outline, receiver(made)) <= knowledge.VECTORISERS


def reuse_fit(case: Case, draft: Draft, call: cst.Call, twins: list[cst.Call]) -> None:
    outline, own, data = case.outline, need(receiver(call), "not a method"), fitted_on(call)[0]
    twin = _only(case, twins, data)
    require_refittable(outline, receiver(twin))
    if (theirs := root(twin.args[0].value)) and (table := root(data)):
        require_same_units(
            outline, (theirs, outline.step(twin)), (table, case.step), columns_of(data)
        )
    made = constructor(outline, own)
    need(same(constructor(outline, receiver(twin)), made), "their settings differ")
    name = _kept_learner(case, draft, twin)
    draft.title = f"Transform with `{name}` as it was fitted on the training rows"
    is_whole = value_of(case.step.node) is call
    if code(own) != name and isinstance(own, cst.Name) and _is_used_later(outline, own):
        _require_not_refitted(outline, own.value, case.step)
        draft.before(case.step, f"{own.value} = {name}")
    if called(call) == "fit_transform":
        draft.replace(call, f"{name}.transform({code(data)})")
    elif is_whole and (
        isinstance(case.step.node, cst.Expr) or code(target_of(case.step.node) or call) == name
    ):
        draft.remove(case.step)
    else:
        need(called(call) == "fit", "the fit's result is used")
        if is_whole:
            _require_not_refitted(outline, code(target_of(case.step.node) or call), case.step)
        draft.replace(call, name)


def _is_used_later(outline: Outline, learner: cst.Name) -> bool:
    at = outline.step(learner)
    made = need(outline.binder(learner.value, at), "the learner is not in view")
    for step in (outline.step(use) for use in outline.readers(learner.value, made)):
        if step.order > at.order or step.scope is not at.scope or step.loops & at.loops:
            # What is fitted anew has no use for its earlier state.
            is_refitted = step.fits(learner.value)
            is_refitted &= "fit_on_texts" not in code(step.node)
            if step is not at:
                return not (is_refitted and step.branches == at.branches and not at.loops)
    return len([use for use in at.reads if use.value == learner.value]) > 1


def _require_not_refitted(outline: Outline, name: str, at: Step) -> None:
    """A second name for the training rows' learner must not be used to fit it again."""
    for step in outline.steps[at.order + 1 :]:
        if step.binds(name) and at.precedes(step) and step.branches == at.branches:
            return
        need(not step.fits(name), "it is fitted again later")


def _kept_learner(case: Case, draft: Draft, fit: cst.Call) -> str:
    """A name by which the learner of a fit, in that state, can be reached at the leak."""
    outline, learner = case.outline, need(receiver(fit), "not a method")
    at = outline.step(fit)
    target = target_of(at.node) if value_of(at.node) is fit and called(fit) == "fit" else None
    named = target if isinstance(target, cst.Name) else learner
    kind = called(constructor(outline, learner))
    if not isinstance(named, cst.Name):
        need(isinstance(at.node, cst.Assign) and at.scope is case.step.scope, "it has no name")
        name = draft.fresh(name_for(kind))
        draft.before(at, f"{name} = {code(plain_call(learner))}")
        draft.replace(learner, name)
        return name
    between = [w for w in outline.writes(named.value, case.step) if w[0].order > at.order]
    between = [(step, change) for step, change in between if step is not case.step]
    is_visible = outline.home(named.value, at) is outline.home(named.value, case.step)
    if not between and is_visible:
        return named.value
    need(at.scope is case.step.scope, "the learner is fitted again in between")
    name = draft.fresh(f"train_{named.value}")
    if between[0][1].binds and between[0][0].branches == at.branches:
        draft.after(at, f"{name} = {named.value}")
    else:
        draft.after(at, f"{name} = {draft.imported('copy', 'deepcopy', at)}({named.value})")
    return name
