"""Moves steps from ahead of cross-validation into a pipeline, which refits them in each fold."""

from __future__ import annotations

import libcst as cst

from leaklint.fixes import knowledge
from leaklint.fixes.draft import Draft
from leaklint.fixes.learners import Stage, is_plain_reference, stage_of
from leaklint.fixes.outline import Step
from leaklint.fixes.rewrites import searches
from leaklint.fixes.rewrites.cuts import Cuts
from leaklint.fixes.rewrites.snapshots import snapshot
from leaklint.fixes.study import Case, Exposure
from leaklint.fixes.syntax import (
    argument,
    called,
    code,
    items,
    keywords,
    need,
    plain_call,
    positional,
    receiver,
    same,
    target_of,
    value_of,
    variables,
)

# These are addressed to the estimator, or count on its rows or its class.
_UNMOVABLE = frozenset({"fit_params", "params", "return_estimator"})


def runs_folds(case: Case, exposure: Exposure) -> bool:
    """Whether a library call makes the folds, and fits a copy of its estimator in each."""
    place = exposure.places[0]
    if not (exposure.trial and exposure.trial.in_folds) or place.cell.document is not case.document:
        return False
    if exposure.trial.split.node is not place.node:
        return False
    return called(place.node) in knowledge.CROSS_VALIDATIONS or bool(
        searches.made(case, place.node)
    )


class _Rewrite:
    def __init__(self, case: Case, draft: Draft) -> None:
        self.case, self.outline, self.draft = case, case.outline, draft

    def validations(self) -> list[cst.Call]:
        places = (exposure.places[0] for exposure in self.case.exposures)
        calls = [plain_call(node) for node in dict.fromkeys(place.node for place in places)]
        for call in need(calls, "no cross-validation is in view"):
            need(_UNMOVABLE.isdisjoint(keywords(call)), "it has settings for the estimator")
            scoring = keywords(searches.made(self.case, call) or call).get("scoring")
            need(not scoring or self._is_stock(scoring), "its scorer is given the model itself")
        self.draft.pipelined.update(calls)
        return calls

    def _is_stock(self, scoring: cst.BaseExpression) -> bool:
        """Whether it is given only predictions, and not the model and the features."""
        made = self.case.alignment.functions.constant(scoring) or self.outline.resolved(scoring)
        if isinstance(made, cst.Dict):
            return all(self._is_stock(entry.value) for entry in made.elements)
        binders = self.outline.binders(made) if isinstance(made, cst.Name) else []
        is_own = any(
            step.binds(code(made)) and isinstance(step.node, cst.FunctionDef) for step in binders
        )
        return not is_own and not isinstance(made, cst.Lambda)

    def raw(self, data: cst.BaseExpression, at: Step) -> str:
        """A step's input as it was, saved under a new name if it is overwritten."""
        need(is_plain_reference(data), "its input is computed in place")
        self.case.alignment.require_table(data)
        if self.outline.is_stable(data, at):
            return code(data)
        return snapshot(self.outline, self.draft, data, at)

    def traced(self, features: cst.BaseExpression, at: Step) -> tuple[list[Stage], str]:
        """The stages from the leak's own to these features, and the same rows without them."""
        alignment, stages, data = self.case.alignment, list[Stage](), features
        while not stages or stages[0].fitted_at is not self.case.step:
            value = self.outline.resolved(data)
            if isinstance(value, cst.Name) and not self.outline.changed_since_binding(value):
                data = need(alignment.divided(value, training=True), "not a transformer")
            elif called(value) == "astype" and "float64" in code(plain_call(value).args[0]):
                data = need(receiver(value), "not a method")
            else:
                stages.insert(0, stage_of(self.outline, value))
                data = stages[0].data
        raw, own = self.raw(data, at), alignment.origin(features)
        need(alignment.origin(data) in own.chain, "its rows are not shown to be the same")
        cuts = own.chain[own.chain.index(alignment.origin(data)) + 1 :]
        return stages, Cuts(self.case, self.draft).apply(raw, None, cuts, at, data)

    def step_code(self, learner: cst.BaseExpression, at: Step) -> str:
        """Cross-validation clones the learner, so it makes no difference that it is fitted."""
        for name in variables(learner):
            for step, change in self.outline.differences(name, at):
                returns_itself = called(value_of(step.node)) == "fit" and step.fits(change.name)
                need(change.fits or returns_itself, "the learner changes")
        return code(learner)

    def wrap(self, model: cst.BaseExpression, steps: list[str], library: str) -> None:
        at = self.outline.step(model)
        alias = f"make_{library}_pipeline"
        make = self.draft.imported(f"{library}.pipeline", "make_pipeline", at, alias)
        inner = [model]
        if isinstance(model, cst.Call) and called(model) in (make, "make_pipeline"):
            need(not keywords(plain_call(model)), "the pipeline has settings")
            inner = positional(model)
            if "imblearn" in (self.outline.imported(model.func, at) or ""):
                make = code(model.func)
        self.draft.replace(model, f"{make}({', '.join([*steps, *map(code, inner)])})")


def transform_in_folds(case: Case, draft: Draft) -> None:
    rewrite, outline = _Rewrite(case, draft), case.outline
    for call in rewrite.validations():
        at, search = outline.step(call), searches.made(case, call)
        features = need(argument(call, not search, "X"), "no features")
        stages, raw = rewrite.traced(features, at)
        for stage in stages:
            _require_movable(case, stage, argument(call, 1 + (not search), "y"), at)
        made_at = outline.step(search) if search else at
        need(not search or stages[-1].fitted_at.precedes(made_at), "the search is made earlier")
        steps = [rewrite.step_code(stage.learner, made_at) for stage in stages]
        need(len(set(steps)) == len(steps), "one object stands for two steps")
        if search:
            searches.wrap(case, draft, call, stages, steps)
        else:
            rewrite.wrap(need(argument(call, 0, "estimator"), "no estimator"), steps, "sklearn")
        draft.replace(features, raw)


def _require_movable(case: Case, stage: Stage, label: cst.BaseExpression | None, at: Step) -> None:
    outline = case.outline
    if stage.label:
        is_label = label is not None and same(stage.label, label)
        need(is_label and outline.is_stable(stage.label, at), "it is fitted on another label")
    if stage.fitted_at is at and isinstance(stage.learner, cst.Name):
        # The fit is part of the argument, and goes with it.
        made = need(outline.binder(stage.learner.value, at), "the learner is not in view")
        users = outline.readers(stage.learner.value, made)
        need(users == [stage.learner], "other code may need the learner fitted")


def resample_in_folds(case: Case) -> Draft:
    draft = Draft(case.outline, "Resample in each fold, as a step of a pipeline")
    rewrite, outline = _Rewrite(case, draft), case.outline
    resample = plain_call(value_of(case.step.node))
    results, inputs = items(target_of(case.step.node)), positional(resample)
    need(called(resample) in knowledge.RESAMPLES and len(results) == len(inputs) == 2, "no sampler")
    for call in rewrite.validations():
        at = outline.step(call)
        need(called(call) in knowledge.CROSS_VALIDATIONS, "the folds are run by other means")
        # Either has one value for each resampled row.
        need(called(call) != "cross_val_predict" and "groups" not in keywords(call), "row counts")
        need(called(call) != "learning_curve" or "train_sizes" not in keywords(call), "row counts")
        if folds := keywords(call).get("cv"):
            made = outline.resolved(folds)
            is_count = case.alignment.functions.constant(folds) is not None and not items(made)
            need(is_count or called(made) in knowledge.SPLITTERS, "its folds are of the new rows")
        given = (argument(call, 1, "X"), argument(call, 2, "y"))
        for value, result, data in zip(given, results, inputs, strict=True):
            name = need(value if isinstance(value, cst.Name) else None, "not its result")
            need(same(name, result) and outline.binder(name.value, at) is case.step, "other data")
            need(not outline.changed_since_binding(name), "its result is changed")
            draft.replace(name, rewrite.raw(data, at))
        sampler = rewrite.step_code(need(receiver(resample), "not a method"), at)
        rewrite.wrap(need(argument(call, 0, "estimator"), "no estimator"), [sampler], "imblearn")
    return draft
