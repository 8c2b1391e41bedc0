"""Using a fitted object: `transform`, `predict` and `score`."""

from __future__ import annotations

from leaklint.flow.events import Prediction, Training
from leaklint.flow.lineage import MAYBE, Column, Learned, marks_of_kind
from leaklint.flow.relations import related
from leaklint.flow.rows import TEST, TRAIN, Cut
from leaklint.flow.table import Table
from leaklint.interpreter.values import (
    Data,
    External,
    Instance,
    Scalar,
    Sequence,
    Super,
    Value,
    text_of,
)
from leaklint.libraries.words import suggests
from leaklint.semantics import columns, learning, scoring
from leaklint.semantics.objects import Component, adopt, component_of
from leaklint.semantics.tables import examples_in, table_in
from leaklint.semantics.world import Call, role


def receiver_of(call: Call) -> Component | None:
    receiver = call.get()
    if isinstance(receiver, Super):
        receiver = receiver.receiver
    return (
        adopt(call.world, receiver) if isinstance(receiver, (Data, Instance, Component)) else None
    )


@role("transform")
def transform(call: Call) -> Value | None:
    component, table = receiver_of(call), examples_in(call, "features")
    if component is None or table is None:
        return None
    if learning.final_role(component) == "estimator" and not learning.projects(component):
        result = predict(call)
        if isinstance(result, Data):
            return Data(table.assigned("prediction", result.table.collapsed()))
    if component.has("selects") and not component.learned:
        # A selector around a model that is already fitted.
        component.learned = frozenset(
            mark
            for inner in learning.inner_components(component)
            for mark in learning.ranked_features(inner, call.name)
        )
    if component.role == "pipeline":
        table = learning.own_steps(call, component, "transform", table)
    return Data(learning.transformed(component, table))


@role("predict", traits="forecast")
def predict(call: Call) -> Value | None:
    component = receiver_of(call)
    if component is None:
        return None
    table, model = table_in(call, "features"), component.model
    if (table is None or call.has("forecast")) and model.trainings and component.has("holds-data"):
        # A forecast is of the rows that come after those it was fitted on.
        table = Table.of(call.m.source("unknown", "forecast")).series(Column())
        table = table._replace(positions=True)
    if table is None:
        return Scalar()
    if component.has("named-columns") and isinstance(read := component.made_by.const("input"), str):
        table = table.series(columns.one_column(table, read))
    elif component.made_by.get("formula") and model.trainings:
        table = columns.selected(
            call.m, table, columns.Names(tuple(model.trainings[-1].features.columns))
        )
    prediction = scoring.predict(call.m, model, table, call.given_as("features"))
    learned = (
        component.learned if component.has("unsupervised") else _encoding(call, component, table)
    )
    if learned:
        return Data(table.series(table.collapsed().marked([*learned, MAYBE, prediction])))
    return scoring.output(table, prediction)


def _encoding(call: Call, component: Component, table: Table) -> frozenset[Learned]:
    """An untrained network, used after an autoencoder was trained, is that one's encoder."""
    if component.role != "network" or component.model.trainings:
        return frozenset()
    return frozenset(
        Learned("fit", t.place, t.features.rows, "", t.subject, t.learner, sure=False)
        for t in call.m.flow.events(Training)
        if t.label and t.label.rows == t.features.rows and related(t.features.rows, table.rows)
        if t.label.collapsed().reads == t.features.collapsed().reads and not t.features.lone
    )


@role("score", traits="prints")
def score(call: Call) -> Value | None:
    component = receiver_of(call)
    if component is None:
        return None
    table = table_in(call, "features")
    if table is None and component.has("holds-data"):
        table = table_in(component.made_by, "validation")
    if table is None or component.has("unsupervised"):
        return Scalar()
    if component.role == "loss" or (
        not component.model.trainings and marks_of_kind(table.marks, Prediction)
    ):
        return Scalar(scoring.judged(call.world, call.arguments.values()[1:]))
    prediction = scoring.predict(call.m, component.model, table, call.given_as("features"))
    label = table_in(call, "label") or scoring.labels(table)
    marks = frozenset({scoring.score_of(call.m, prediction, label)})
    if call.has("prints") and call.const("verbose") not in (0, False):
        scoring.report(call.m, marks)
    return Scalar(marks)


@role("own-validation")
def own_validation(call: Call) -> Value | None:
    """Predictions and labels of the validation rows that a library set aside for itself."""
    component, part = receiver_of(call), call.get("part")
    if component is None:
        return None
    if call.get("features") or (part and not suggests(_spelling(call, part), "validation")):
        return call.m.unknown()
    m = call.m
    data = m.flow.once(("own data", component), lambda: Table.of(m.source("stored")))
    cut = m.flow.once(
        data.rows, lambda: Cut("split", data.rows, keeps_groups=True, keeps_time=True)
    )
    kept, held = (data.on(data.rows.narrowed(cut.part(s, call.place))) for s in (TRAIN, TEST))
    m.flow.name(held.rows, "validation")
    label = kept.series(kept.column("label"))
    training = m.record(
        Training(
            place=call.place, model=component.model, features=kept.dropped(["label"]), label=label
        )
    )
    prediction = scoring.predict(m, component.model, held, trainings=(training,))
    return Sequence.of([scoring.output(held, prediction), Data(label.on(held.rows))], "tuple")


def _spelling(call: Call, constant: Value) -> str:
    if isinstance(constant, External):
        return constant.path
    if isinstance(constant, Data):
        return " ".join(call.m.flow.names(constant.table.rows))
    return text_of(constant)


@role("inspect")
def inspect(call: Call) -> Value | None:
    """A function that scores a fitted model on the rows that it is given."""
    component, table = component_of(call.get()), table_in(call, "features")
    if component is None or table is None:
        return None
    found = scoring.score_of(call.m, scoring.predict(call.m, component.model, table))
    if call.has("selects"):
        return Scalar(
            frozenset(
                {
                    Learned(
                        "selection",
                        call.place,
                        table.rows,
                        call.name,
                        call.given_as("features"),
                        traits=frozenset({"selects", "supervised"}),
                    )
                }
            )
        )
    scoring.report(call.m, frozenset({found}))
    return Scalar(frozenset({found}))
