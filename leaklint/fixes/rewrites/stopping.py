"""Carves a part to stop on out of the training rows. Its size and its draw are guesses."""

from __future__ import annotations

import libcst as cst

from leaklint.fixes import knowledge
from leaklint.fixes.draft import Draft
from leaklint.fixes.study import Case
from leaklint.fixes.syntax import (
    argument,
    called,
    code,
    items,
    keywords,
    need,
    plain_call,
    positional,
    target_of,
    value_of,
)


def stop_on_validation(case: Case) -> Draft:
    return _stop(case, "random_state=0", "Stop on a validation part of the training rows")


def stop_on_latest_rows(case: Case) -> Draft:
    """For a time series, on which a random part would be a leak of its own."""
    return _stop(case, "shuffle=False", "Stop on the last of the training rows")


def _stop(case: Case, draw: str, title: str) -> Draft:
    call, draft = plain_call(case.node), Draft(case.outline, title, "unsafe")
    need(isinstance(case.step.node, cst.Expr | cst.Assign), "not a plain statement")
    (_in_training if called(call) == "train" else _in_fit)(case, draft, call, draw)
    return draft


def _carve(case: Case, draft: Draft, holder: cst.Call, draw: str) -> list[dict[cst.CSTNode, str]]:
    """Split the features and the label that a call is given. Returns their two replacements."""
    at = case.outline.step(holder)
    features = need(argument(holder, 0, "X", "x", "data"), "no features")
    label = need(argument(holder, 1, "y", "label"), "no label")
    need(knowledge.ROW_SETTINGS.isdisjoint(keywords(holder)), "it has more values for each row")
    is_one = _is_one_table(case, features) and _is_one_table(case, label)
    need(is_one or called(holder) in knowledge.BOOSTER_TABLES, "it may be several inputs")
    names = [draft.fresh(name) for name in ("X_fit", "X_stop", "y_fit", "y_stop")]
    split = draft.imported(knowledge.MODEL_SELECTION, knowledge.SPLIT, at)
    arguments = f"{code(features)}, {code(label)}, test_size=0.2, {draw}"
    draft.before(at, f"{', '.join(names)} = {split}({arguments})")
    return [{features: names[side], label: names[side + 2]} for side in (0, 1)]


def _in_fit(case: Case, draft: Draft, call: cst.Call, draw: str) -> None:
    named = keywords(call)
    need(called(call) == "fit", "not a plain fit")
    sets = items(named.get("eval_set")) or [need(named.get("validation_data"), "no set to stop on")]
    need(all(len(items(pair)) == 2 for pair in sets), "the sets are not written out")
    fitted, stopping = _carve(case, draft, call, draw)
    for node, name in fitted.items():
        draft.replace(node, name)
    for pair in sets:
        is_training = code(items(pair)[0]) == code(next(iter(fitted)))
        names = (fitted if is_training else stopping).values()
        for item, name in zip(items(pair), names, strict=True):
            draft.replace(item, name)


def _in_training(case: Case, draft: Draft, call: cst.Call, draw: str) -> None:
    """A booster's `train`, whose rows come wrapped in the library's own kind of table."""
    outline = case.outline
    trained = need(argument(call, 1, "train_set", "dtrain"), "no training rows")
    table = plain_call(outline.resolved(trained))
    need(called(table) in knowledge.BOOSTER_TABLES and len(positional(table)) <= 2, "not in view")
    at = outline.step(table)
    if isinstance(trained, cst.Name):
        members = (outline.parent[use] for use in outline.readers(trained.value, at))
        is_set = any(isinstance(m, cst.Attribute) and "set_" in m.attr.value for m in members)
        need(not is_set and at.scope is case.step.scope, "the table is changed afterwards")
    watched = need(argument(call, 3, *knowledge.BOOSTER_WATCH_LISTS), "no set to stop on")
    listed = outline.resolved(watched)
    # XGBoost pairs each table with a name.
    sets = [(items(entry) or [entry])[0] for entry in items(listed) or [watched]]
    need(items(listed) or called(listed) in knowledge.BOOSTER_TABLES, "the sets are not in view")
    fitted, stopping = names = draft.fresh("fit_set"), draft.fresh("stop_set")
    for name, side in zip(names, _carve(case, draft, table, draw), strict=True):
        draft.before(at, f"{name} = {code(table, side)}")
    replacing: dict[cst.CSTNode, str] = {
        each: fitted if code(each) == code(trained) else stopping for each in sets
    }
    need("#" not in code(listed), "a comment would be repeated")
    draft.replace(trained, fitted)
    draft.replace(watched, code(listed, replacing) if items(listed) else replacing[watched])


def _is_one_table(case: Case, data: cst.BaseExpression) -> bool:
    """Whether it is a frame or an array, and not a list or a dict of a network's inputs."""
    while inner := case.alignment.kept(data):
        data = inner
    if not isinstance(data, cst.Name):
        return isinstance(data, cst.Subscript) or called(data) == knowledge.SPLIT
    values: list[cst.BaseExpression | None] = []
    for step, change in case.outline.writes(data.value, case.outline.step(data)):
        if change.binds:
            if step.precedes(case.outline.step(data)):
                values.clear()
            value = value_of(step.node)
            values += (items(target_of(step.node)) and items(value)) or [value]
    return bool(values) and all(
        value is not None
        and case.outline.step(value).order < case.outline.step(data).order
        and (isinstance(value, cst.Subscript) or _is_one_table(case, value))
        for value in values
    )
