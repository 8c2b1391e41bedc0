"""Moves steps from ahead of a split to after it."""

from __future__ import annotations

import re

import libcst as cst

from leaklint.findings import Safety
from leaklint.fixes import echoes, knowledge
from leaklint.fixes.draft import Draft
from leaklint.fixes.learners import Stage, assigned_name, is_plain_reference, name_for, stage_of
from leaklint.fixes.outline import Step
from leaklint.fixes.study import Case
from leaklint.fixes.syntax import (
    called,
    code,
    items,
    keywords,
    literal,
    need,
    plain_call,
    positional,
    receiver,
    same,
    target_of,
    value_of,
    variables,
)


def transform_after_split(case: Case) -> Draft:
    """For steps whose result nothing but the split reads."""
    need(not any(echoes.in_other_tables(case, case.marks)), "it is fitted again for other rows")
    stages = [_first_stage(case)]
    while True:
        at = stages[-1].applied_at
        readers = case.outline.readers(assigned_name(at), at)
        need(len(readers) == 1, "its result has other users")
        user = need(case.outline.parent.get(case.outline.parent[readers[0]]), "no call takes it")
        if called(user) == knowledge.SPLIT:
            break
        stages.append(stage_of(case.outline, user))
        need(stages[-1].data is readers[0] and stages[-1].applied_at.order > at.order, "no chain")
    split, at, parts = named_split(case, user)
    given = positional(split)
    need(readers[0] in given, "it is not what is split")
    train, test = parts[given.index(readers[0])]
    moving = list(dict.fromkeys(s for stage in stages for s in (stage.fitted_at, stage.applied_at)))
    _require_movable(case, moving, at, stages[0].data)

    draft = Draft(case.outline, f"Split first, fit on `{train}` and transform `{test}`")
    draft.replace(readers[0], code(stages[0].data))
    for stage in stages:
        whole = need(value_of(stage.applied_at.node), "not an assignment")
        dense = called(whole) in ("toarray", "todense") and receiver(whole) is stage.apply
        need(whole is stage.apply or dense, "its result is changed on the way")
        need(same(positional(stage.fit)[0], stage.data), "it is fitted on other data")
        label = ""
        if stage.label:
            matches = [i for i, value in enumerate(given) if same(value, stage.label)]
            need(matches and case.outline.is_stable(stage.label, at), "the label is not split")
            label = f", {parts[matches[0]][0]}"
        learner = _learner_name(case, draft, stage, at, moving)
        fit, apply = f"{learner}.fit_transform({train}{label})", f"{learner}.transform({test})"
        draft.after(
            at,
            f"{train} = {code(whole, {stage.apply: fit})}",
            f"{test} = {code(whole, {stage.apply: apply})}",
        )
    for step in moving:
        draft.remove(step)
    return draft


def _first_stage(case: Case) -> Stage:
    outline, fit = case.outline, case.node
    above = outline.parent.get(outline.parent[fit])
    if called(fit) == "fit_transform" or called(above) == "transform":
        return stage_of(outline, fit if called(fit) == "fit_transform" else above)
    following = need(outline.steps[case.step.order + 1 :], "nothing follows")[0]
    stage = stage_of(outline, value_of(following.node))
    need(stage.fit is fit, "it is applied elsewhere")
    return stage


def _learner_name(case: Case, draft: Draft, stage: Stage, at: Step, moving: list[Step]) -> str:
    """The learner's name after the split. One that is made in a moved statement is made there."""
    made = receiver(stage.fit)
    need(made and stage.fitted_at in moving, "not a method")
    if isinstance(stage.learner, cst.Name):
        name = stage.learner.value
        for step in case.outline.steps[stage.fitted_at.order : at.order + 1]:
            touches = step.binds(name) or any(read.value == name for read in step.reads)
            need(step in (stage.fitted_at, stage.applied_at) or not touches, "it is used earlier")
        for step in case.outline.steps:
            is_hidden = step.scope is not at.scope and case.outline.home(name, step) is at.scope
            need(not is_hidden or name not in [r.value for r in step.reads], "a function uses it")
        if isinstance(made, cst.Name):
            need(made.value == name, "it has two names")
            return name
    else:
        name = draft.fresh(name_for(called(made)))
    need(made and case.outline.is_stable(made, at), "its settings change")
    draft.after(at, f"{name} = {code(need(made, 'not a method'))}")
    return name


def named_split(
    case: Case, node: cst.CSTNode | None
) -> tuple[cst.Call, Step, list[tuple[str, str]]]:
    split = plain_call(node)
    at = case.outline.step(split)
    targets = items(target_of(at.node))
    need(value_of(at.node) is split and called(split) == knowledge.SPLIT, "not a plain split")
    need(len(targets) == 2 * len(positional(split)), "the parts are not named")
    need(all(isinstance(target, cst.Name) for target in targets), "the parts are not named")
    names = [code(target) for target in targets]
    need(len(set(names)) == len(names), "two parts share a name")
    return split, at, list(zip(names[::2], names[1::2], strict=True))


def _require_movable(case: Case, moving: list[Step], at: Step, *inputs: cst.BaseExpression) -> None:
    outline = case.outline
    for step in moving:
        is_beside = (step.scope, step.parents, step.branches) == (at.scope, at.parents, at.branches)
        need(is_beside and step.order < at.order, "it is in another block than the split")
    for data in inputs:
        need(is_plain_reference(data), "its input is computed in place")
        case.alignment.require_table(data)
        for name in variables(data):
            need(all(s in moving for s, _ in outline.differences(name, at)), "its input changes")
    if at.scope is None:
        mention = re.compile(rf"(?:import|from|run)\b.*\b{re.escape(case.document.path.stem)}\b")
        project = case.study.project
        texts = (project.text(path) or "" for path in project.files() if path != case.document.path)
        used = any(case.document.path.stem in text and mention.search(text) for text in texts)
        need(not used, "another file may use its result")


def resample_after_split(case: Case) -> Draft:
    outline, step = case.outline, case.step
    call = plain_call(value_of(step.node))
    results, inputs = [code(name) for name in items(target_of(step.node))], positional(call)
    need(called(call) in knowledge.RESAMPLES and len(results) == len(inputs) == 2, "not a sampler")
    readers = [outline.readers(name, step) for name in results]
    users = {
        outline.parent[outline.parent[name]]
        for name in readers[0]
        if outline.parent[name] in outline.parent
    }
    splits = [user for user in users if called(user) == knowledge.SPLIT]
    need(len(splits) == 1, "its result is not split once")
    split, at, parts = named_split(case, splits[0])
    given = positional(split)
    need(len(given) == 2 and all(g in r for g, r in zip(given, readers, strict=True)), "other data")
    need(not any(outline.changed_since_binding(r) for r in (*readers[0], *readers[1])), "changed")
    sampler = need(receiver(call), "not a method")
    need(outline.is_stable(sampler, at), "the sampler changes")
    _require_movable(case, [step], at, *inputs)

    # The split used to shuffle the added rows, which will now come last.
    uses = (outline.parent[use] for use in outline.readers(parts[0][0], at))
    is_ordered = any(isinstance(use, cst.Subscript) and case.alignment.sliced(use) for use in uses)
    need(not is_ordered and outline.names.isdisjoint(knowledge.IN_ORDER), "their order matters")
    need(
        not isinstance(literal(keywords(split).get("train_size")), int), "it counts on their number"
    )

    trained = f"{parts[0][0]}, {parts[1][0]}"
    # The training part would become an array, and the test part stay what it is.
    safety: Safety = "unsafe" if called(call) in knowledge.ARRAY_RESAMPLES else "safe"
    imports = {
        code(step.node)
        for step in outline.steps
        if isinstance(step.node, cst.Import | cst.ImportFrom)
    }
    checks_names = any(package in text for text in imports for package in knowledge.NAME_CHECKERS)
    is_array = case.alignment.is_pandas(inputs[0]) is False
    need(safety == "safe" or is_array or not checks_names, "the model compares column names")
    draft = Draft(outline, f"Split first, and resample only `{parts[0][0]}`", safety)
    others = [name for names in readers for name in names if outline.step(name) is not at]
    for names, data in zip(readers, inputs, strict=True):
        for name in names:
            if name not in others:
                need(name in given or name is keywords(split).get("stratify"), "another use")
                draft.replace(name, code(data))
    draft.after(at, f"{trained} = {code(sampler)}.{called(call)}({trained})")
    if others:
        # They keep what they had, so the statement stays, and must not overwrite its input.
        need(all(outline.is_stable(data, at) for data in inputs), "its result has other users")
    else:
        draft.remove(step)
    return draft
