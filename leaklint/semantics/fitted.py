"""What a fitted model or search is asked for, and its copies."""

from __future__ import annotations

from leaklint.flow.events import Candidates
from leaklint.flow.lineage import Marks
from leaklint.interpreter.values import (
    Data,
    Mapping,
    Scalar,
    Sequence,
    Value,
    amount_of,
)
from leaklint.semantics import scoring
from leaklint.semantics.objects import Component, component_of
from leaklint.semantics.world import Call, role


@role("best-model")
def best_model(call: Call) -> Value | None:
    search = component_of(call.get())
    if search is None:
        return None
    best = Component(search.made_by)
    best.role, best.model.trainings = "estimator", search.model.trainings
    best.influences = search.influences.union(search.steers)
    return best


@role("result", traits="parameters history")
def result(call: Call) -> Value | None:
    """What a search or a fit found: its best parameters, its best score, or all its scores."""
    component = component_of(call.get())
    if component is None:
        return None
    marks: Marks = frozenset(component.steers if call.has("parameters") else component.scores)
    if call.has("history"):
        marks = frozenset({Candidates(frozenset(component.scores))})
    return Scalar(marks)


@role("configure")
def configure(call: Call) -> Value | None:
    if component := component_of(call.get()):
        component.influences |= call.marks
        component.made_by.arguments.keywords.update(call.arguments.keywords)
    return call.get()


@role("copy", traits="unfitted")
def copy(call: Call) -> Value | None:
    value = call.get()
    if original := component_of(value):
        twin = Component(original.made_by)
        twin.role, twin.model.traits = original.role, original.model.traits
        if not call.has("unfitted"):
            twin.learned, twin.model.trainings = original.learned, original.model.trainings
        return twin
    if isinstance(value, Sequence):
        return Sequence(value.content, value.kind)
    if isinstance(value, Mapping):
        return Mapping(dict(value.entries), exact=value.exact)
    if not isinstance(value, Data):
        return value
    result = Data(value.table)
    if value.table.rows.vague:
        # It may be a number, or an object with members.
        result.amount, result.members = amount_of(value), dict(value.members)
    return result


@role("held-out-score")
def held_out_score(call: Call) -> Value:
    """A score that the library takes on rows which each part of the model did not see."""
    scoring.escape(call.arguments.positional)
    return Scalar()
