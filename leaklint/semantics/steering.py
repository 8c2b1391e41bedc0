"""Scores that decide: the best of several, or a new record that is kept."""

from __future__ import annotations

from collections.abc import Iterator

from leaklint.flow.clock import Loop
from leaklint.flow.events import Candidates, Prediction, Score, Steer, Use
from leaklint.flow.lineage import NO_MARKS, RANKED, Marks, marks_of_kind
from leaklint.flow.rows import Comparison
from leaklint.interpreter import containers
from leaklint.interpreter.calls import apply
from leaklint.interpreter.heap import ABSENT, Change, Changes
from leaklint.interpreter.looping import looping
from leaklint.interpreter.machine import Machine
from leaklint.interpreter.values import (
    Const,
    Content,
    Data,
    Instance,
    Mapping,
    Scalar,
    Sequence,
    Test,
    Value,
    marks_in,
)
from leaklint.semantics.objects import component_of
from leaklint.semantics.world import Call, role


def steer(m: Machine, scores: list[Score], use: Use = "made", what: str = "") -> Marks:
    steers = []
    for score in scores:
        model = score.prediction.model
        # The same model, trained on in the loop that scores it, differs only by its epoch.
        grows = "incremental" in model.traits and any(
            loop.began > model.born and any(loop in t.loops for t in score.prediction.trainings)
            for loop in score.loops
        )
        by_epoch = (
            grows and set(score.loops) <= set(score.prediction.loops)
        ) or score.kind == "monitor"
        event = Steer(
            place=m.place,
            kind="checkpoint" if by_epoch else "choice",
            rows=score.rows,
            score=score,
            among=tuple(scores),
            use=use,
            what=what,
        )
        steers.append(m.record(event))
    return frozenset(steers)


def rivals(marks: Marks) -> list[Score]:
    """The scores that a collection offers a choice between."""
    collected = {score for found in marks_of_kind(marks, Candidates) for score in found.scores}
    scores = marks_of_kind(marks, Score)
    if len({score.prediction.model for score in scores}) > 1:
        collected.update(scores)
    return sorted(collected, key=lambda score: score.made)


def ranking(call: Call, values: list[Value]) -> Marks:
    """The marks of what `max`, `sorted` and their kin compare, with its rival scores."""
    m, key = call.m, call.get("key")
    marks = NO_MARKS.union(*map(marks_in, values))
    if key is not None and values:
        loop = Loop(call.place)
        with looping(m, loop):
            keyed = marks_in(apply(m, key, containers.any_item(m, values[0], loop)))
        m.node = call.place.node
        offered = rivals(marks | keyed)
        scores = frozenset(
            s for s in marks_of_kind(keyed, Score) if s in offered or loop in s.loops
        )
        marks = frozenset(mark for mark in marks | keyed if not isinstance(mark, Candidates))
        return marks | {Candidates(scores)} if scores else marks
    if len(values) > 1 and m.loops:
        # `best = max(best, score)`
        fresh = frozenset(s for s in marks_of_kind(marks, Score) if m.loops[-1] in s.loops)
        floor = any(
            isinstance(v, Const) and v.value and abs(v.value) < 1e-3
            for v in values
            if isinstance(v, Const) and isinstance(v.value, float)
        )
        return marks | {Candidates(fresh)} if fresh and not floor and _is_an_update(m) else marks
    return marks


def _is_an_update(m: Machine) -> bool:
    return not m.frames[-1].function or m.loops[-1].began > m.frames[-1].began


def pick(m: Machine, marks: Marks, use: Use = "made", what: str = "") -> Value | None:
    """The best of a collection of scores, if that is what the marks are of."""
    explicit = {score for found in marks_of_kind(marks, Candidates) for score in found.scores}
    scores = sorted(explicit, key=lambda score: score.made) or rivals(marks)
    if not scores:
        return None
    kept = frozenset(
        mark for mark in marks if not isinstance(mark, Candidates) and mark is not RANKED
    )
    if any(found.curve for found in marks_of_kind(marks, Candidates)):
        return Scalar(kept.difference(scores) | steer(m, scores, "idle"))
    return Scalar(kept | steer(m, scores, use, what) | frozenset(scores))


def first_of(m: Machine, value: Value, key: Value) -> Value | None:
    """`ranked[0]`"""
    index = containers.python_index(key)
    if index is None:
        return None
    marks = marks_in(value)
    best_few = isinstance(index, slice) and index.step is None and (index.start or 0) < 0
    if RANKED in marks and (best_few or index in (0, -1, 1, slice(1), slice(0, 1))):
        best = pick(m, marks)
        items = list(value.content.items) if isinstance(value, Sequence) else []
        # Of a winning `(setting, score)` pair, the code may go on to use only the setting.
        if best and items and isinstance(items[0], Sequence):
            return containers.one_of(items, frozenset(marks_of_kind(marks_in(best), Steer)))
        return best
    logged = [s for s in rivals(marks) if s.kind == "monitor"] if index == -1 else []
    # The last entry of a library's log is its final score.
    return Scalar(frozenset(logged)) if logged and isinstance(value, Scalar) else None


def _orderings(condition: Value) -> Iterator[Marks]:
    if isinstance(condition, Test):
        if condition.operator in ("<", "<=", ">", ">="):
            yield condition.marks
        else:
            for operand in condition.operands:
                yield from _orderings(operand)
    elif isinstance(condition, Data):
        sides = (part.side for part in condition.table.mask)
        if any(isinstance(side, Comparison) and side.operator[0] in "<>" for side in sides):
            yield condition.table.marks


def decided(m: Machine, condition: Value, changes: Changes) -> None:
    """`if score > best: best = score` keeps whatever scored best."""
    compared = {score for marks in _orderings(condition) for score in marks_of_kind(marks, Score)}
    if not compared:
        if m.loops and _keeps_a_record(condition, changes):
            steer(m, _own_metrics(m, condition))
        return
    if _against_a_fixed_bar(condition, changes):
        return
    stored = {
        score
        for change in changes.values()
        if (change.before is not ABSENT or isinstance(change.owner, Instance))
        for value in _written(change)
        if isinstance(value, (Scalar, Data))
        for score in marks_of_kind(marks_in(value), Score)
    }
    loops = {loop for loop in m.loops if not loop.runs_once}
    repeated = [score for score in compared & stored if loops.intersection(score.loops)]
    models = {score.prediction.model for score in compared}
    picks_model = len(models) > 1 and any(
        isinstance(change.after, Value)
        and (found := component_of(change.after))
        and found.model in models
        for change in changes.values()
    )
    if not repeated and len(models) == 1 and loops and _keeps_a_record(condition, changes):
        repeated = list(compared & stored)
    steer(m, sorted(compared if picks_model else repeated, key=lambda score: score.made))


def _written(change: Change) -> list[object]:
    """The value that was stored, in a variable or in a list's slot."""
    before, after = change.before, change.after
    if isinstance(before, Content) and isinstance(after, Content):
        return [new for old, new in zip(before.items, after.items, strict=False) if new is not old]
    return [after]


def _against_a_fixed_bar(condition: Value, changes: Changes) -> bool:
    """Whether it compares with a number that the branch does not replace, as a record would be."""
    operands = condition.operands if isinstance(condition, Test) else ()
    sides = [part.side for part in condition.table.mask] if isinstance(condition, Data) else []
    bars = [o.value for o in operands if isinstance(o, Const)]
    bars += [
        s.bound for s in sides if isinstance(s, Comparison) and isinstance(s.bound, (int, float))
    ]
    replaced = (
        old
        for change in changes.values()
        for old in (change.before.items if isinstance(change.before, Content) else [change.before])
    )
    # An instance's first record replaces one that its class holds.
    inherited = any(c.before is ABSENT and isinstance(c.owner, Instance) for c in changes.values())
    kept = not any(isinstance(old, Const) and old.value in bars for old in replaced)
    return bool(bars) and kept and not inherited


def stopped(m: Machine, condition: Value) -> None:
    """A loop that trains and scores is left as the score decides."""
    loop = m.loops[-1]
    steer(
        m,
        [
            score
            for score in marks_of_kind(marks_in(condition), Score)
            if loop in score.prediction.loops
            and any(loop in training.loops for training in score.prediction.trainings)
        ],
    )


def _own_metrics(m: Machine, condition: Value) -> list[Score]:
    """A number made from predictions, whose record is kept over rounds of training, is a score."""
    found = marks_of_kind(marks_in(condition), Prediction)
    return [
        m.record(Score(place=m.place, prediction=p, rows=p.features.rows, reports=p.reports))
        for p in found
        if any(m.loops[-1] in training.loops for training in p.trainings)
    ]


def _keeps_a_record(condition: Value, changes: Changes) -> bool:
    """Whether the value that the score was compared with is the one that it replaces."""
    operands = condition.operands if isinstance(condition, Test) else ()
    return any(change.before is operand for change in changes.values() for operand in operands)


@role("optimise")
def optimise(call: Call) -> Value | None:
    """A search that calls an objective many times and keeps the best result."""
    m, objective = call.m, call.get("objective")
    if objective is None:
        return None
    with looping(m, Loop(call.place)):
        fixed = containers.items_of(call.get("args") or Sequence.of(())) or []
        result = marks_in(apply(m, objective, m.unknown("trial", "parameter"), *fixed))
    m.node = call.place.node
    scores = marks_of_kind(result, Score)
    steers = steer(m, scores)
    if study := component_of(call.arguments.positional[0] if call.arguments.positional else None):
        study.scores, study.steers = tuple(scores), tuple(marks_of_kind(steers, Steer))
    if call.fact("best-score"):
        found = {call.fact("best-point"): steers, call.fact("best-score"): steers.union(scores)}
        return Mapping({name: Scalar(marks) for name, marks in found.items()}, exact=False)
    return Scalar(steers)
