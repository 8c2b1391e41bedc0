"""Predictions, the scores that judge them, and the reporting of those scores."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

from leaklint.flow.events import (
    Candidates,
    Model,
    Prediction,
    Report,
    Score,
    Steer,
    Training,
)
from leaklint.flow.lineage import Ahead, Column, Learned, Marks, marks_of_kind
from leaklint.flow.relations import Relation, relate, related, within
from leaklint.flow.rows import Rows
from leaklint.flow.table import Table
from leaklint.interpreter.machine import Machine
from leaklint.interpreter.values import Const, Data, Scalar, Value, all_marks, is_none, marks_in
from leaklint.libraries.words import suggests
from leaklint.semantics.objects import component_of
from leaklint.semantics.tables import as_table, gathered, holds_data
from leaklint.semantics.world import Call, World, role
from leaklint.sources.document import Place

_MOST_PREDICTIONS = 24
# The latest is kept beside these first ones.
_MOST_REPORTS = 7


def inputs(table: Table) -> Table:
    """The features of a data set that may carry its labels too."""
    whole = gathered(table)
    return whole.fields[0].on(whole.rows) if whole.fields else whole


def labels(table: Table) -> Table | None:
    return gathered(table).fields[-1] if table.fields else None


def predict(
    m: Machine,
    model: Model,
    table: Table,
    subject: Place | None = None,
    trainings: tuple[Training, ...] | None = None,
) -> Prediction:
    known = model.trainings if trainings is None else trainings
    return m.record(
        Prediction(
            place=m.place, model=model, trainings=known, features=inputs(table), subject=subject
        )
    )


def output(table: Table, prediction: Prediction) -> Data:
    return Data(table.series(Column(marks=frozenset({prediction}))))


def score_of(
    m: Machine,
    prediction: Prediction,
    truth: Table | None = None,
    kind: Literal["metric", "monitor", "search"] = "metric",
    narrowed_by: Iterable[Table] = (),
) -> Score:
    rows = prediction.features.rows
    if truth and _is_a_forecast(prediction, truth.rows):
        # A forecast is of whichever rows it is compared with.
        rows = truth.rows
    for table in map(gathered, narrowed_by):
        if within(table.rows, rows):
            rows = table.rows._replace(resampled=rows.resampled | table.rows.resampled)
    # A function that is handed the prediction is a metric, and scores where it is called.
    calls = (frame.called_at for frame in m.frames if frame.began > prediction.made)
    place = next(filter(None, calls), m.place)
    return m.record(Score(place=place, prediction=prediction, rows=rows, truth=truth, kind=kind))


def _is_a_forecast(prediction: Prediction, truth: Rows) -> bool:
    """Whether it was made for new row numbers, or from training rows for those that follow."""
    rows = prediction.features.rows
    seen = any(within(rows, training.features.rows) for training in prediction.trainings)
    if prediction.features.positions:
        return not seen
    return seen and related(rows, truth) and relate(rows, truth) is Relation.DISJOINT


def judged(world: World, values: list[Value]) -> Marks:
    """Score each prediction among these values against the others."""
    tables = [t for value in values if holds_data(value) and (t := as_table(world, value))]
    plain = [table for table in tables if not marks_of_kind(table.marks, Prediction)]
    marks = all_marks(values)
    mixed = [] if plain else [table for table in tables if table.collapsed().reads]
    if len(mixed) == 1 < len(tables):
        # Labels that another model helped to fill in are still what is compared with.
        others = all_marks(Data(table) for table in tables if table is not mixed[0])
        plain, marks = mixed, marks - (mixed[0].marks - others)
    truth = gathered(plain[0]) if plain else None
    predictions = marks_of_kind(marks, Prediction)
    # A list that was not followed item by item may seem to hold predictions of other rows too.
    fitting = [p for p in predictions if truth and related(p.features.rows, truth.rows)]
    scores = [
        score_of(world.m, prediction, truth, narrowed_by=tables)
        for prediction in (fitting or predictions)[-_MOST_PREDICTIONS:]
    ]
    if scores:
        put_to_use(marks)
    kept = (mark for mark in marks if isinstance(mark, (Score, Learned)))
    return frozenset(scores).union(kept) if scores else frozenset()


def put_to_use(marks: Marks) -> None:
    """The best of several scores goes on to decide something."""
    for steer in marks_of_kind(marks, Steer):
        steer.use = "made"


def compares_with_truth(operator: str, operands: tuple[Value, ...]) -> bool:
    """Whether this is `predicted == actual`, or the like, in a hand-written metric."""
    if operator not in ("==", "!=", "-", "*", "&"):
        return False
    tables = [value.table for value in operands if isinstance(value, Data) and holds_data(value)]
    if len(tables) != 2:
        return False
    found = [marks_of_kind(table.marks, Prediction) for table in tables]
    if bool(found[0]) == bool(found[1]) or any(marks_of_kind(t.marks, Score) for t in tables):
        return False
    prediction, other = (found[0][-1], tables[1]) if found[0] else (found[1][-1], tables[0])
    known = {n for t in prediction.trainings if t.label for n in t.label.collapsed().names}
    own = other.collapsed().names
    if known and own:
        return (
            bool(known & own)
            and relate(gathered(other).rows, prediction.features.rows) is not Relation.DISJOINT
        ) or (bool(known & own) and operator != "-")
    return operator in ("==", "!=", "-") and bool(other.collapsed().reads)


def own_metric(world: World, name: str, given: list[Value], result: Value) -> Value:
    """A project's function that is named as a metric is one, even if its sums are not followed."""
    if not suggests(name, "metric") or not isinstance(result, (Scalar, Data, Const)):
        return result
    if is_none(result) or marks_of_kind(marks_in(result), Score) or not is_a_loss(given):
        return result
    if (
        isinstance(result, Data)
        and not result.table.element
        and any(related(result.table.rows, t.rows) for t in _tables(given))
    ):
        return result
    return Scalar(judged(world, given))


def _tables(values: list[Value]) -> list[Table]:
    return [value.table for value in values if isinstance(value, Data)]


def is_a_loss(values: list[Value]) -> bool:
    """Whether these arguments are a model's output and something to compare it with."""
    predicted = [bool(marks_of_kind(marks_in(v), Prediction)) for v in values if holds_data(v)]
    return any(predicted) and not all(predicted)


@role("metric", traits="curve")
def metric(call: Call) -> Value:
    marks = judged(call.world, call.arguments.values())
    if call.has("curve"):
        # Each point of a curve is the score of one threshold.
        marks |= {Candidates(frozenset(marks_of_kind(marks, Score)), curve=True)}
    return Scalar(marks or frozenset(marks_of_kind(call.marks, Score)))


def report(m: Machine, marks: Marks, *, drawn: bool = False) -> None:
    """The value was printed, logged, returned or saved."""
    for mark in marks:
        if isinstance(mark, Score) and mark.by_row:
            continue
        if isinstance(mark, (Score, Prediction)):
            mark.reports[_MOST_REPORTS:] = [m.stamp(Report(place=m.place, drawn=drawn))]
        elif isinstance(mark, Steer) and mark.score in marks and not _a_range(mark, marks):
            mark.use = "made"


def _a_range(steer: Steer, marks: Marks) -> bool:
    """The least and the greatest of some scores, shown together, describe them."""
    picks = {
        s.what for s in marks_of_kind(marks, Steer) if s.score is steer.score and s.use == "idle"
    }
    return len(picks) > 1


@role("report")
def show(call: Call) -> Value:
    report(call.m, call.marks)
    return Scalar()


def escape(values: list[Value]) -> None:
    """Unseen code may score a model, or a prediction that comes with something to compare."""
    compared = sum(map(holds_data, values)) > 1
    for value in values:
        if component := component_of(value):
            component.model.escaped = True
        elif isinstance(value, Data) and compared:
            for prediction in marks_of_kind(marks_in(value), Prediction):
                prediction.escaped = True


@role("plot")
def plot(call: Call) -> Value:
    # The best score only sets the limits of a chart.
    report(call.m, call.marks.difference(marks_of_kind(call.marks, Steer)), drawn=True)
    call.m.flow.inspected.update(mark.place for mark in marks_of_kind(call.marks, Ahead))
    for value in call.arguments.values():
        call.m.flow.charted.update(value.table.rows.sources if isinstance(value, Data) else ())
    return call.m.unknown()
