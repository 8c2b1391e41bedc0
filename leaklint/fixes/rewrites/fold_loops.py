"""Has a hand-written loop over folds prepare its features anew from each fold's training rows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import libcst as cst

from leaklint.fixes.draft import Draft
from leaklint.fixes.effects import columns_of
from leaklint.fixes.learners import is_plain_reference
from leaklint.fixes.operations import counted
from leaklint.fixes.outline import Outline, Step
from leaklint.fixes.rewrites.handing_in import add_parameter
from leaklint.fixes.rewrites.preparations import Preparations, hidden_reads
from leaklint.fixes.rewrites.replaying import Replay
from leaklint.fixes.slicing import Influence, influence_on_all, statements_after, statements_between
from leaklint.fixes.statistics import is_fill
from leaklint.fixes.study import Case, Exposure
from leaklint.fixes.syntax import (
    argument,
    bound_to,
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
    walk,
)

_HOOK = "refit"
_MODEL_METHODS = ("fit", "train", "predict", "score", "evaluate")
_KEEPERS = ("append", "insert", "save", "dump", "copy", "deepcopy")
_WRAPPERS = ("enumerate", "zip", "list", "tqdm", "tqdm_notebook")


def replay_in_folds(case: Case, preparations: Preparations) -> None:
    outline = case.outline
    _require_same_label(case)
    loops = {_loop_of(outline, exposure) for exposure in case.exposures}
    for loop in sorted(loops, key=lambda step: step.order):
        outlives = _model_outlives(case, loop)
        is_beside = loop.scope is case.step.scope
        need(not outlives or (is_beside and len(loops) == 1), "a fold's model is used later")
        if is_beside or _reads_outer_features(case, loop):
            _in_loop(case, preparations, loop, outlives=outlives)
        else:
            _through_calls(case, preparations, loop)


def _require_same_label(case: Case) -> None:
    """Predictions that are gathered from the folds must not each be in units of their own."""
    written = columns_of(target_of(case.step.node))
    for label in filter(None, (e.trial.training.label for e in case.exposures if e.trial)):
        if not written or not written.isdisjoint(label.collapsed().names):
            shaping = (mark.place.node for mark in case.marks if mark in label.marks)
            need(all(is_fill(case.outline, node) for node in shaping), "it rescales the label")


def _reads_outer_features(case: Case, loop: Step) -> bool:
    """Whether a loop in a function gets the features as global variables, and not as arguments."""
    outline, influence = case.outline, influence_on_all(case.outline, case.step)
    calls = case.alignment.functions.sites(loop.scope) if loop.scope else []
    passed = {name for call in calls for name in variables(call)}
    if passed.intersection(influence.read_by(map(outline.step, calls))):
        return False
    reads = influence.read_by(_body(outline, loop))
    return any(outline.home(name.value, loop) is case.step.scope for name in reads)


def _loop_of(outline: Outline, exposure: Exposure) -> Step:
    trial = need(exposure.trial, "no model is in view")
    cut = need(trial.held_part, "no folds are in view").cut
    own = [loop.place.statement for loop in trial.training.loops if loop in cut.loops]
    need(own and isinstance(own[-1], cst.For), "the folds are run by other means")
    return outline.step(own[-1])


def _folds_of(outline: Outline, loop: Step) -> tuple[str, list[cst.BaseExpression]]:
    """The variable that holds a fold's training positions, and the data that they are among."""
    header = cst.ensure_type(loop.node, cst.For)
    target: cst.CSTNode = header.target
    source = outline.resolved(header.iter)
    while called(source) in _WRAPPERS:
        if called(source) in ("enumerate", "zip"):
            target = need(items(target)[called(source) == "enumerate" :], "unnamed folds")[0]
        source = outline.resolved(need(argument(plain_call(source), 0), "no folds"))
    sides = items(target)
    need(len(sides) == 2 and isinstance(sides[0], cst.Name), "the folds are not named")
    split = plain_call(source)
    is_splitter = called(split) == "split" or called(split).endswith("Fold")
    given = [*positional(split)[:2], *(v for k, v in keywords(split).items() if k in ("X", "y"))]
    need(is_splitter and given, "the folds are made by other means")
    return code(sides[0]), [_table_behind(value) for value in given]


def _table_behind(value: cst.BaseExpression) -> cst.BaseExpression:
    """A splitter only counts its first argument, which may be `range(len(table))` or the like."""
    is_dummy = isinstance(value, cst.Call) and called(value) in ("range", "arange", "zeros")
    size = (
        plain_call(value).args[0].value if is_dummy and len(plain_call(value).args) == 1 else value
    )
    return counted(size) or value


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


def _body(outline: Outline, loop: Step) -> list[Step]:
    return outline.within(loop)[1:]


def _in_loop(case: Case, preparations: Preparations, loop: Step, *, outlives: bool) -> None:
    """With `outlives`, later code goes on with the last fold's features, as with its model."""
    outline, draft, body = case.outline, preparations.draft, _body(case.outline, loop)
    rows, divided = _folds_of(outline, loop)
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
    written = {change.name for step in body for change in step.changes}
    need(written.isdisjoint(results), "the loop changes the features")
    if not is_beside:
        # What the function works out from them ahead of the loop would not be prepared anew.
        outside = (s for s in outline.within(loop.top) if s is not loop and s not in body)
        divided_reads = {name for data in divided for name in variables(data)}
        need(given_to(outside, []) <= divided_reads, "other uses")
    origins = [case.alignment.origin_from(data, replay.at) for data in divided]
    function = preparations.define(replay, results, results, origins)
    _require_no_mismatch(outline, replay, loop, replay.at)
    is_needed = not outlives and (not is_beside or _is_read_later(outline, results, loop))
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


def _require_no_mismatch(outline: Outline, replay: Replay, loop: Step, at: Step) -> None:
    """A model that is kept for later may meet features of another fold, or of all rows."""
    if any(_keeps_models(outline, _body(outline, loop), set(replay.influence.columns))):
        need(not _is_read_later(outline, list(replay.influence.columns), at), "a model is kept")


def _keeps_models(outline: Outline, body: list[Step], features: set[str]) -> Iterator[bool]:
    calls = [n for step in body for n in walk(step.node) if called(n).startswith(_MODEL_METHODS)]
    owners = (receiver(call) for call in calls)
    models = {owner.value for owner in owners if isinstance(owner, cst.Name)} - features
    for fit in (call for call in calls if called(call) in ("fit", "train")):
        if isinstance(target := target_of(outline.parent[fit]), cst.Name):
            models.add(target.value)
        else:
            yield _is_stored(outline, fit)
    for use in (use for step in body for use in step.reads if use.value in models):
        yield _is_stored(outline, use)


def _is_stored(outline: Outline, model: cst.CSTNode) -> bool:
    above = outline.parent[model]
    if isinstance(above, cst.Arg):
        return called(outline.parent[above]).startswith(_KEEPERS)
    if isinstance(above, cst.Attribute):
        return above.attr.value.startswith(_KEEPERS)
    if isinstance(above, cst.Assign):
        return not same(target_of(above) or above, model)
    return not isinstance(above, cst.Call | cst.Expr) and not isinstance(
        outline.step(model).node, cst.Del
    )


def _is_read_later(outline: Outline, names: list[str], loop: Step) -> bool:
    influence = Influence(outline, names)
    inner = [s for s in outline.steps if s.scope is not loop.scope and s.top is not loop.top]
    is_shared = any(
        outline.home(n.value, outline.step(n)) is loop.scope for n in influence.read_by(inner)
    )
    return is_shared or any(map(influence.pass_over, statements_after(outline, loop)))


def _through_calls(case: Case, preparations: Preparations, loop: Step) -> None:
    """The loop is in a function, which is told how to prepare a fold by each call that needs it."""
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
    _require_no_mismatch(outline, replay, loop, at)
    origins = [case.alignment.origin_in_call(data, call) for data in _folds_of(outline, loop)[1]]
    names = [variables(value)[0].value for value in results]
    hook = preparations.define(replay, names, list(map(code, results)), origins)
    preparations.draft.append_argument(call, f"{_HOOK}={hook}")
    return wanted or given


def _hooked(outline: Outline, loop: Step) -> list[str]:
    """The parameters that an earlier fix has the loop prepare anew."""
    for step in _body(outline, loop):
        if called(value_of(step.node)) == _HOOK and (target := target_of(step.node)):
            return [code(name) for name in items(target) or [target]]
    return []


def _add_hook(case: Case, draft: Draft, loop: Step, wanted: list[str]) -> None:
    outline, function = case.outline, need(loop.scope, "not in a function")
    steps = outline.within(function)
    add_parameter(outline, draft, function, _HOOK, "None")
    converting = _conversions(case, loop, wanted)
    written = {c.name for step in steps[1:] if step not in converting for c in step.changes}
    need(written.isdisjoint(wanted), "the function changes the features")
    outside = [*statements_between(outline, steps[1], loop), *statements_after(outline, loop)]
    others = (s for each in outside if each not in converting for s in outline.within(each))
    need(not any(Influence(outline, wanted).read_by(others)), "it has other uses for the features")
    draft.before(
        _body(outline, loop)[0],
        f"if {_HOOK} is not None:",
        f"\t{', '.join(wanted)} = {_HOOK}({_folds_of(outline, loop)[0]})",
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
