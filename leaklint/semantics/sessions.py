"""Graphs that are built first and then run on fed rows, as in TensorFlow 1."""

from __future__ import annotations

from leaklint.flow.events import Model, Training
from leaklint.flow.lineage import Column, Mark
from leaklint.interpreter.values import Data, Mapping, Scalar, Value
from leaklint.semantics import scoring
from leaklint.semantics.tables import as_table, gathered, holds_data
from leaklint.semantics.world import Call, role

# The value is a step that updates the weights.
_UPDATES = Mark()


@role("update-step")
def update_step(_: Call) -> Value:
    return Scalar(frozenset({_UPDATES}))


def _graph(call: Call) -> Model:
    # Which nodes are fetched is not followed, so no score here is known to be the only one.
    traits = frozenset({"incremental", "inferential", "one-of-many"})
    return call.m.flow.once(("graph", call.m.entry), lambda: Model(traits, born=-1))


@role("new-weights")
def new_weights(call: Call) -> Value:
    _graph(call).trainings = ()
    return Scalar()


@role("feed")
def feed(call: Call) -> Value | None:
    m, fed = call.m, call.get("feed")
    values = fed.entries.values() if isinstance(fed, Mapping) else ()
    tables = [t for value in values if holds_data(value) and (t := as_table(call.world, value))]
    if not tables:
        return None
    model = _graph(call)
    label = gathered(tables[1]) if len(tables) > 1 else None
    if _UPDATES in call.marks:
        features = gathered(tables[0])
        event = m.record(Training(place=call.place, model=model, features=features, label=label))
        model.trainings = (*model.trainings[-7:], event)
        return Scalar()
    prediction = scoring.predict(m, model, tables[0])
    scores = [scoring.score_of(m, prediction, label)] if label else []
    return Data(tables[0].series(Column(marks=frozenset({prediction, *scores}))))
