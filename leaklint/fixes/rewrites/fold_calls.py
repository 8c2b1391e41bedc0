"""Has `cross_val_score` take one fold at a time, each with features of its own."""

from __future__ import annotations

import libcst as cst

from leaklint.fixes import knowledge
from leaklint.fixes.draft import Draft
from leaklint.fixes.learners import is_plain_reference
from leaklint.fixes.outline import Step, changed_by
from leaklint.fixes.rewrites.preparations import Preparations
from leaklint.fixes.study import Case
from leaklint.fixes.syntax import (
    argument,
    called,
    code,
    keywords,
    need,
    operand,
    positional,
    variables,
)

_SCORES = f"{knowledge.MODEL_SELECTION}.cross_val_score"


def replay_in_call(case: Case, preparations: Preparations, call: cst.Call) -> None:
    """The folds, and the array of scores that it gives, stay as they were."""
    outline, draft, at = case.outline, preparations.draft, case.outline.step(call)
    need(outline.imported(call.func, at) == _SCORES, "it does not give one score for each fold")
    need(len(positional(call)) <= 3 and "#" not in code(call), "its arguments cannot be copied")
    around = cst.FormattedString | cst.Lambda | cst.GeneratorExp
    is_nested = any(isinstance(node, around) for node in outline.ancestors(call))
    need(not is_nested, "it is inside a string, or is run later")
    features = need(argument(call, 1, "X"), "no features")
    data = [features, need(argument(call, 2, "y"), "no label")]
    data += filter(None, [keywords(call).get("groups")])
    need(all(map(is_plain_reference, data)), "its data is computed in place")

    replay = preparations.replay_for(_outermost(case, at, features))
    uses = [name for name in replay.influence.read_by([at]) if name in variables(features)]
    need(len(uses) == 1, "the features are not plain")
    need(outline.home(uses[0].value, at) is case.step.scope, "the features are passed in")
    among = [case.alignment.origin_from(features, replay.at)]
    function = preparations.define(replay, [uses[0].value], [uses[0].value], among)

    fold = draft.named("one fold", "fold")
    given = {features: code(features, {uses[0]: f"{function}({fold}[0])"})}
    arguments = [
        f"{arg.keyword.value + '=' if arg.keyword else ''}{given.get(arg.value) or code(arg.value)}"
        for arg in call.args
        if not arg.keyword or arg.keyword.value not in ("cv", "groups")
    ]
    scores = f"{code(call.func)}({', '.join(arguments)}, cv=[{fold}])"
    folds = f"{_splitter(case, draft, call)}.split({', '.join(map(code, data))})"
    unit = at.cell.module.default_indent
    joined = draft.qualified("numpy", "concatenate", at)
    draft.replace(call, f"{joined}([\n{unit}{scores}\n{unit}for {fold} in {folds}\n])")


def _outermost(case: Case, at: Step, features: cst.BaseExpression) -> Step:
    """One function serves a whole loop over models, unless that loop makes the features."""
    outline, names = case.outline, {name.value for name in variables(features)}
    for block in (step for step in at.parents if step not in case.step.parents):
        if changed_by(outline.within(block)[1:]).isdisjoint(names):
            return block
    return at


def _splitter(case: Case, draft: Draft, call: cst.Call) -> str:
    """scikit-learn makes a number into folds that are stratified for a classifier alone."""
    at, folds = case.outline.step(call), keywords(call).get("cv")
    if folds and called(case.outline.definition(folds) or folds) in knowledge.SPLITTERS:
        return operand(code(folds))
    model, label = need(argument(call, 0, "estimator"), "no model"), argument(call, 2, "y")
    need(called(model) != "fit", "the model is fitted in place")
    check = draft.imported(knowledge.MODEL_SELECTION, "check_cv", at)
    kind = f"{draft.imported('sklearn.base', 'is_classifier', at)}({code(model)})"
    return f"{check}({code(folds) if folds else None}, {code(label or call)}, classifier={kind})"
