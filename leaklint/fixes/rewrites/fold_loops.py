"""Has a hand-written loop over folds prepare its features anew from each fold's training rows."""

from __future__ import annotations

from collections.abc import Iterable

import libcst as cst

from leaklint.fixes.draft import Draft
from leaklint.fixes.learners import is_plain_reference
from leaklint.fixes.operations import counted
from leaklint.fixes.outline import Outline, Step
from leaklint.fixes.rewrites.replaying import Replay
from leaklint.fixes.slicing import Influence, statements_after, statements_between
from leaklint.fixes.study import Case, Exposure
from leaklint.fixes.syntax import (
    argument,
    bound_to,
    called,
    code,
    items,
    keywords,
    need,
    parameters,
    plain_call,
    positional,
    receiver,
    root,
    target_of,
    value_of,
    variables,
    walk,
)

_FUNCTION, _HOOK = "prepare_fold", "refit"
_PURPOSE = '"""Repeats the preparation above, learning from these rows only."""'
_MODEL_METHODS = ("fit", "predict", "score", "evaluate")
_WRAPPERS = ("enumerate", "zip", "list", "tqdm", "tqdm_notebook")


def replay_in_folds(case: Case, draft: Draft) -> None:
    outline, definitions = case.outline, _Definitions(case, draft)
    loops = {_loop_of(outline, exposure) for exposure in case.exposures}
    for loop in sorted(loops, key=lambda step: step.order):
        _require_models_stay_inside(case, loop)
        (_in_loop if loop.scope is case.step.scope else _through_calls)(case, definitions, loop)


def _loop_of(outline: Outline, exposure: Exposure) -> Step:
    trial = need(exposure.trial, "no model is in view")
    cut = need(trial.held_part, "no folds are in view").cut
    own = [loop.place.statement for loop in trial.training.loops if loop in cut.loops]
    need(own and isinstance(own[-1], cst.For), "the folds are run by other means")
    return outline.step(own[-1])


class _Definitions:
    def __init__(self, case: Case, draft: Draft) -> None:
        self.draft = draft
        outline, self.rows = case.outline, "train_rows"
        if outline.home(self.rows, case.step) or any(s.binds(self.rows) for s in outline.steps):
            self.rows = draft.fresh(self.rows)
        self._made: dict[tuple[str, ...], tuple[Step, str]] = {}

    def define(self, steps: list[str], results: list[str], at: Step) -> str:
        """A function with this body that can be called at a statement."""
        body = [*steps, f"return {', '.join(results)}"]
        earlier, name = self._made.get(tuple(body), (None, ""))
        if earlier is None or not earlier.precedes(at):
            need(len(self._made) < 2, "too much would be repeated")
            name = self.draft.fresh(_FUNCTION)
            self._made[tuple(body)] = at, name
            lines = (f"\t{line}" for line in (_PURPOSE, *body))
            self.draft.before(at, f"def {name}({self.rows}):", *lines, "")
        return name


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


def _require_models_stay_inside(case: Case, loop: Step) -> None:
    """Outside the loop there are only the features that were prepared from all rows."""
    for trial in case.study.evidence.trials:
        trained, tried = (
            any(each.place.statement is loop.node for each in event.loops)
            for event in (trial.training, trial.prediction)
        )
        is_shaped = not trial.prediction.features.marks.isdisjoint(case.marks)
        need(tried or not (trained and is_shaped), "a fold's model is used after the loop")


def _body(outline: Outline, loop: Step) -> list[Step]:
    return outline.within(loop)[1:]


def _require_no_hidden_use(case: Case, replay: Replay, steps: Iterable[Step]) -> None:
    """A function that the loop calls would still see the variables as they were."""
    outline, pending, seen = case.outline, list(steps), set[Step]()
    while pending:
        step = pending.pop()
        if step.scope is not case.step.scope:
            outer = replay.influence.read_by([step])
            homes = {outline.home(name.value, step) for name in outer}
            need(case.step.scope not in homes, "a function reads the features")
        for binder in {binder for name in step.reads for binder in outline.binders(name)} - seen:
            if isinstance(binder.node, cst.FunctionDef | cst.ClassDef) and binder is not step.scope:
                seen.add(binder)
                pending += outline.within(binder)[1:]


def _in_loop(case: Case, definitions: _Definitions, loop: Step) -> None:
    outline, draft, body = case.outline, definitions.draft, _body(case.outline, loop)
    rows, divided = _folds_of(outline, loop)
    replay = Replay(case, draft, loop)
    _require_no_hidden_use(case, replay, body)

    def is_given(name: cst.Name) -> bool:
        return outline.binder(name.value, outline.step(name)) not in (loop, *body)

    read = {name.value for name in filter(is_given, replay.influence.read_by(body))}
    results = need([n for n in replay.influence.columns if n in read], "the loop does not read it")
    written = {change.name for step in body for change in step.changes}
    need(written.isdisjoint(results), "the loop changes the features")
    origins = [case.alignment.origin(data) for data in divided]
    function = definitions.define(replay.body(results, definitions.rows, origins), results, loop)
    names = {name: name for name in results}
    _require_no_mismatch(outline, replay, loop, loop)
    if _is_read_later(outline, results, loop):
        for name in results:
            if (key := f"{name} in a fold") not in draft.written:
                draft.written[key] = draft.fresh(f"{name}_fold")
            names[name] = draft.written[key]
        for use in (use for step in body for use in step.reads if use.value in names):
            draft.replace(use, use.value if outline.inner_scope(use) else names[use.value])
    draft.before(body[0], f"{', '.join(names.values())} = {function}({rows})")


def _require_no_mismatch(outline: Outline, replay: Replay, loop: Step, at: Step) -> None:
    """A model that is kept for later may meet what was prepared from all rows, out of view."""
    calls = [n for step in _body(outline, loop) for n in walk(step.node) if isinstance(n, cst.Call)]
    used = (root(receiver(call)) for call in calls if called(call).startswith(_MODEL_METHODS))
    models = {name.value for name in used if name} - set(replay.influence.columns)
    for use in (use for step in _body(outline, loop) for use in step.reads if use.value in models):
        above = outline.parent[use]
        user = outline.parent.get(above)
        member = above.attr.value if isinstance(above, cst.Attribute) else called(user)
        is_stored = isinstance(target_of(above), cst.Subscript | cst.Attribute)
        is_kept = is_stored or member.startswith(("append", "save", "dump"))
        if is_kept:
            need(not _is_read_later(outline, list(replay.influence.columns), at), "a model is kept")


def _is_read_later(outline: Outline, names: list[str], loop: Step) -> bool:
    influence = Influence(outline, names)
    inner = [s for s in outline.steps if s.scope is not loop.scope and s.top is not loop.top]
    is_shared = any(
        outline.home(n.value, outline.step(n)) is loop.scope for n in influence.read_by(inner)
    )
    return is_shared or any(map(influence.pass_over, statements_after(outline, loop)))


def _through_calls(case: Case, definitions: _Definitions, loop: Step) -> None:
    """The loop is in a function, which is told how to prepare a fold by each call that needs it."""
    function = need(loop.scope, "the step is in a function, and the folds are not")
    hooked = _hooked(case.outline, loop)
    wanted = hooked
    for call in need(case.alignment.functions.sites(function), "its calls are not in view"):
        # A call that is left as it was is no worse for it. Verification shows if it matters.
        with definitions.draft.if_possible():
            wanted = _pass_hook(case, definitions, loop, call, wanted)
    need(wanted, "no call can be given its preparation")
    if not hooked:
        _add_hook(case, definitions.draft, loop, wanted)


def _pass_hook(
    case: Case, definitions: _Definitions, loop: Step, call: cst.Call, wanted: list[str]
) -> list[str]:
    """Returns the parameters that the hook gives values for, which all calls must agree on."""
    outline, function, at = case.outline, need(loop.scope, "no function"), case.outline.step(call)
    need(isinstance(at.node, cst.Assign | cst.Expr), "the call is part of a header")
    bound = need(bound_to(cst.ensure_type(function.node, cst.FunctionDef), call), "unpacked")
    need(_HOOK not in bound, "it already has a hook")
    replay = Replay(case, definitions.draft, at)
    fitted = {c.name for step in outline.within(function) for c in step.changes if c.fits}
    reads = set(replay.influence.read_by([at]))
    given = [k for k, value in bound.items() if k not in fitted and reads & set(variables(value))]
    need(given and set(given) == set(wanted or given), "it passes the features differently")
    results = [bound[parameter] for parameter in wanted or given]
    need(all(map(is_plain_reference, results)), "the features are computed in place")
    need(all(len(variables(value)) == 1 for value in results), "the features are not plain")
    _require_no_hidden_use(case, replay, [at])
    _require_no_mismatch(outline, replay, loop, at)
    origins = [case.alignment.origin_in_call(data, call) for data in _folds_of(outline, loop)[1]]
    body = replay.body([variables(value)[0].value for value in results], definitions.rows, origins)
    hook = definitions.define(body, list(map(code, results)), at)
    definitions.draft.append_argument(call, f"{_HOOK}={hook}")
    return wanted or given


def _hooked(outline: Outline, loop: Step) -> list[str]:
    """The parameters that an earlier fix has the loop prepare anew."""
    for step in _body(outline, loop):
        if called(value_of(step.node)) == _HOOK and (target := target_of(step.node)):
            return [code(name) for name in items(target) or [target]]
    return []


def _add_hook(case: Case, draft: Draft, loop: Step, wanted: list[str]) -> None:
    outline, function = case.outline, need(loop.scope, "not in a function")
    definition, steps = cst.ensure_type(function.node, cst.FunctionDef), outline.within(function)
    need(not definition.params.star_kwarg, "it takes any keyword")
    need(all(name.value != _HOOK for step in steps for name in step.reads), "the name is taken")
    written = {change.name for step in steps[1:] for change in step.changes}
    need(written.isdisjoint(wanted), "the function changes the features")
    outside = [*statements_between(outline, steps[1], loop), *statements_after(outline, loop)]
    reads = Influence(outline, wanted).read_by(s for each in outside for s in outline.within(each))
    need(not any(reads), "the function also uses the features outside the loop")
    last = parameters(definition)[-1]
    draft.follow(
        last.default or (last.annotation.annotation if last.annotation else last.name),
        f", {_HOOK}=None",
    )
    refit = f"\t{', '.join(wanted)} = {_HOOK}({_folds_of(outline, loop)[0]})"
    draft.before(_body(outline, loop)[0], f"if {_HOOK} is not None:", refit)
