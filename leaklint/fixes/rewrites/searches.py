"""Puts a pipeline inside a parameter search, and keeps the search's users working."""

from __future__ import annotations

import re

import libcst as cst

from leaklint.fixes import knowledge
from leaklint.fixes.draft import Draft
from leaklint.fixes.learners import Stage, constructor, name_for
from leaklint.fixes.outline import Outline
from leaklint.fixes.study import Case
from leaklint.fixes.syntax import (
    argument,
    called,
    code,
    indices,
    items,
    keywords,
    literal,
    need,
    operand,
    plain_call,
    receiver,
    target_of,
    value_of,
    walk,
)

_PREFIX = "model__"
# `%(C)s` or `{0[C]}`, which look inside the value.
_NAMED_FIELD = re.compile(r"%\(|\{\w*[\[.]")
_SCORES = ("best_score_", "best_index_", "n_splits_", "refit_time_")
_APPLIES = ("predict", "predict_proba", "decision_function")


def made(case: Case, fit: cst.CSTNode) -> cst.Call | None:
    """The call that made the search which is fitted here."""
    owner = receiver(fit) if called(fit) == "fit" else None
    search = case.outline.definition(owner) or owner
    return search if isinstance(search, cst.Call) and called(search) in knowledge.SEARCHES else None


def wrap(case: Case, draft: Draft, fit: cst.Call, stages: list[Stage], steps: list[str]) -> None:
    outline, search = case.outline, plain_call(made(case, fit))
    need(set(keywords(fit)) <= {"X", "y", "groups"}, "it has settings for the estimator")
    model = need(argument(search, 0, "estimator"), "no estimator")
    grid = need(argument(search, 1, "param_grid", "param_distributions"), "no parameters")
    names = [name_for(called(constructor(outline, stage.learner))) for stage in stages]
    need(len(set(names)) == len(names), "two steps share a name")
    listed = [f'("{name}", {step})' for name, step in zip(names, steps, strict=True)]
    pipeline = draft.imported("sklearn.pipeline", "Pipeline", outline.step(search))
    draft.replace(model, f'{pipeline}([{", ".join(listed)}, ("model", {code(model)})])')
    _prefix(outline, draft, grid)
    for use in _uses(outline, search, fit):
        _keep_working(case, draft, use, fit, stages)


def _prefix(outline: Outline, draft: Draft, grid: cst.BaseExpression) -> None:
    """Written-out keys are changed where they stand, unless other code reads them."""
    value = outline.resolved(grid)
    tables = items(value) or [value]
    is_own = value is grid or (
        isinstance(grid, cst.Name) and outline.readers(grid.value, outline.step(value)) == [grid]
    )
    entries = [e for table in tables for e in getattr(table, "elements", [table])]
    keys = [getattr(entry, "key", None) for entry in entries]
    if is_own and all(isinstance(key, cst.SimpleString) for key in keys):
        for key in filter(None, keys):
            draft.replace(key, _prefixed(key))
        return
    need(isinstance(value, cst.Dict) or called(value) == "dict", "the parameters are not in view")
    draft.replace(grid, f'{{f"{_PREFIX}{{k}}": v for k, v in {operand(code(grid))}.items()}}')


def _uses(outline: Outline, search: cst.Call, fit: cst.Call) -> list[cst.Name]:
    """Every other use of the search, under its own name or that of the fit's result."""
    found = []
    for call in (search, fit):
        step = outline.step(call)
        target = target_of(step.node)
        is_whole = value_of(step.node) is call
        need(is_whole or (call is search and receiver(fit) is search), "the search is passed on")
        need(isinstance(step.node, cst.Expr) or isinstance(target, cst.Name), "it is stored")
        found += outline.readers(code(target), step) if target and is_whole else []
    return [name for name in found if name is not receiver(fit)]


def _keep_working(
    case: Case, draft: Draft, use: cst.Name, fit: cst.Call, stages: list[Stage]
) -> None:
    outline, above = case.outline, case.outline.parent[use]
    member = above.attr.value if isinstance(above, cst.Attribute) else ""
    value = above if member else use
    if member in _SCORES or _is_shown(outline, value):
        return
    looked_up = outline.parent[value]
    key = indices(looked_up)[0] if isinstance(looked_up, cst.Subscript) else None
    if member == "best_params_" and isinstance(key, cst.SimpleString):
        draft.replace(key, _prefixed(key))
    elif member == "best_params_":
        is_in_text = any(isinstance(n, cst.FormattedString) for n in outline.ancestors(use))
        need(not is_in_text, "a parameter is looked up inside a string")
        unprefixed = f'k.removeprefix("{_PREFIX}"): v for k, v in {code(value)}.items()'
        draft.replace(value, f"{{{unprefixed}}}")
    elif member == "cv_results_":
        name = literal(key)
        need(isinstance(name, str) and not name.startswith("param"), "its parameters are read")
    else:
        # The pipeline's own steps, refitted on the search's rows, must equal those outside it.
        need(member in ("best_estimator_", *_APPLIES), "the search is passed on")
        for stage in stages:
            kind = called(constructor(outline, stage.learner))
            need(kind in knowledge.REPEATABLE, "a step may come out otherwise")
        need(_same_rows(case, fit), "the steps were fitted on other rows")
        model = f"{use.value}.best_estimator_[-1]"
        draft.replace(value, model if member == "best_estimator_" else f"{model}.{member}")


def _prefixed(key: cst.SimpleString) -> str:
    return f"{key.quote}{_PREFIX}{literal(key)}{key.quote}"


def _is_shown(outline: Outline, value: cst.CSTNode) -> bool:
    """Whether it is printed as a whole, or ends a cell."""
    texts = (n.value for n in walk(outline.step(value).node) if isinstance(n, cst.SimpleString))
    if any(map(_NAMED_FIELD.search, texts)):
        return False
    for above in outline.ancestors(value):
        is_text = called(above) in ("print", "format", "display", "str")
        wraps = cst.Arg | cst.Element | cst.Tuple | cst.Expr | cst.BinaryOperation
        in_text = cst.FormattedString | cst.FormattedStringExpression
        if not is_text and not isinstance(above, wraps | in_text):
            return False
    return True


def _same_rows(case: Case, fit: cst.Call) -> bool:
    """Whether the steps outside the search learn from just the rows that it is fitted on."""
    features = need(argument(fit, 0, "X"), "no features")
    data = argument(plain_call(case.marks[0].place.node), 0, "X")
    rows = case.alignment.origin(features)
    # If the rows are also split, the steps outside are narrowed to the training part.
    is_split = any(not e.in_folds for e in Case(case.study, case.leak).exposures)
    whole = (
        rows.whole
        if is_split and called(rows.node) == knowledge.SPLIT
        else None
        if is_split
        else rows
    )
    return data is not None and whole == case.alignment.origin(data)
