"""What a hand-written loop over folds goes over, and what it leaves for later code."""

from __future__ import annotations

from collections.abc import Iterator

import libcst as cst

from leaklint.fixes.operations import counted
from leaklint.fixes.outline import Outline, Step, changed_by
from leaklint.fixes.rewrites.replaying import Replay
from leaklint.fixes.slicing import Influence, statements_after
from leaklint.fixes.study import Exposure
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
    walk,
)

_MODEL_METHODS = ("fit", "train", "predict", "score", "evaluate")
_KEEPERS = ("append", "insert", "save", "dump", "copy", "deepcopy")
_WRAPPERS = ("enumerate", "zip", "list", "tqdm", "tqdm_notebook")


def loop_of(outline: Outline, exposure: Exposure) -> Step:
    trial = need(exposure.trial, "no model is in view")
    cut = need(trial.held_part, "no folds are in view").cut
    own = [loop.place.statement for loop in trial.training.loops if loop in cut.loops]
    need(own and isinstance(own[-1], cst.For), "the folds are run by other means")
    return outline.step(own[-1])


def folds_of(outline: Outline, loop: Step) -> tuple[str, list[cst.BaseExpression]]:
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
    changed = changed_by(body_of(outline, loop))
    need(code(sides[0]) not in changed, "the loop changes which rows it trains on")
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


def body_of(outline: Outline, loop: Step) -> list[Step]:
    return outline.within(loop)[1:]


def require_no_mismatch(outline: Outline, replay: Replay, loop: Step) -> None:
    """A model that is kept for later may meet features of another fold, or of all rows."""
    prepared = list(replay.influence.columns)
    if any(_keeps_models(outline, body_of(outline, loop), set(prepared))):
        need(not is_read_later(outline, prepared, replay.at), "a model is kept")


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


def is_read_later(outline: Outline, names: list[str], loop: Step) -> bool:
    influence = Influence(outline, names)
    inner = [s for s in outline.steps if s.scope is not loop.scope and s.top is not loop.top]
    is_shared = any(
        outline.home(n.value, outline.step(n)) is loop.scope for n in influence.read_by(inner)
    )
    return is_shared or any(map(influence.pass_over, statements_after(outline, loop)))
