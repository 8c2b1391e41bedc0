"""Models: making and fitting them, with cross-validation and searches."""

from __future__ import annotations

from typing import Literal

from leaklint.flow.amounts import ONE, ZERO, Amount, Symbol
from leaklint.flow.events import Fit, Model, Score, Steer, Training
from leaklint.flow.lineage import MAYBE, Learned, marks_of_kind
from leaklint.flow.rows import TEST, TRAIN, Part, Rows, Span, pair
from leaklint.flow.table import Table
from leaklint.interpreter import containers
from leaklint.interpreter.calls import member
from leaklint.interpreter.machine import Machine
from leaklint.interpreter.methods import call_method
from leaklint.interpreter.values import (
    NONE,
    Arguments,
    Const,
    Data,
    Instance,
    Mapping,
    Scalar,
    Value,
    amount_of,
    truth,
)
from leaklint.semantics import columns, learning, scoring
from leaklint.semantics.objects import Component, adopt, component_of
from leaklint.semantics.predicting import predict, receiver_of
from leaklint.semantics.slices import span_part
from leaklint.semantics.splitting import folds_of, side_of
from leaklint.semantics.tables import examples_in, gathered, table_in
from leaklint.semantics.watching import own_callbacks, setting, validation_sets, watch
from leaklint.semantics.world import Call, role

_MODEL_TRAITS = (
    "incremental inferential unsupervised supervised selects mixes encodes-target "
    "numbers-categories stratifies "
    "keeps-frame named-columns parallel undersamples keeps-best watches-all saves holds-data counts"
)


@role(
    *("estimator", "network", "transformer", "stateless", "pipeline", "search"),
    *("sampler", "splitter", "stopper", "loss", "object"),
    traits=_MODEL_TRAITS,
)
def construct(call: Call) -> Value:
    return Component(call)


def _examples(call: Call, component: Component) -> tuple[Table, Table | None] | None:
    """The features and the label that a call trains on."""
    source = component.made_by if component.has("holds-data") else call
    features, label = examples_in(source, "features"), table_in(source, "label")
    formula = source.get("formula")
    if features and isinstance(formula, Const) and "~" in str(formula.value):
        return _by_formula(call, features, formula.value)
    if features is None:
        return (label, label) if label and component.has("holds-data") else None
    if component.has("named-columns") and component.role == "estimator":
        named = [component.made_by.const(slot) for slot in ("input", "label")]
        if all(isinstance(name, str) for name in named):
            return features.series(columns.one_column(features, named[0])), features.series(
                features.column(named[1])
            )
    if label:
        pair(features.rows, label.rows)
    return scoring.inputs(features), gathered(label) if label else scoring.labels(features)


def _by_formula(call: Call, table: Table, formula: str) -> tuple[Table, Table]:
    left, right = map(_identifiers, formula.split("~", 1))
    features = columns.selected(call.m, table, columns.Names(tuple(right)))
    return features, columns.selected(call.m, table, columns.Names(tuple(left[-1:])))


def _identifiers(text: str) -> list[str]:
    return "".join(c if c.isalnum() or c == "_" else " " for c in text).split()


def train(
    call: Call,
    component: Component,
    features: Table,
    label: Table | None,
    model: Model | None = None,
) -> Training:
    if learning.picks_columns(component):
        features = features.marked([MAYBE])
    if component.role == "network":
        layers = [mark for step in learning.inner_components(component) for mark in step.learned]
        adapted = (m for m in marks_of_kind(component.influences, Learned) if m.kind == "fit")
        features = features.marked([*layers, *adapted])
    (model or component.model).classes = learning.model_classes(component)
    training = Training(
        place=call.place,
        model=model or component.model,
        features=features,
        label=label,
        learner=call.where(call.get()) if call.entry.role != "train" else None,
        subject=(component.made_by if component.has("holds-data") else call).given_as("features"),
        influences=component.influences,
    )
    return call.m.record(training)


def _keep(call: Call, model: Model, training: Training) -> None:
    grows = "incremental" in model.traits or call.has("incremental")
    if grows:
        model.traits |= {"incremental"}
    model.trainings = (*model.trainings[-7:], training) if grows else (training,)


@role("fit", traits="incremental transforms predicts searches")
def fit(call: Call) -> Value | None:
    component = receiver_of(call)
    if component is None:
        return None
    if (
        isinstance(owner := call.get(), Instance)
        and call.has("transforms")
        and member(call.m, owner, "transform")
    ):
        given = Arguments(call.arguments.positional[1:], call.arguments.keywords)
        call_method(call.m, owner, "fit", given)
        return call_method(call.m, owner, "transform", Arguments(given.values()[:1]))
    examples = _examples(call, component)
    if examples is None:
        component.model.escaped = True
        return call.get()
    features, label = examples
    kind = learning.final_role(component)
    whole = examples_in(call, "features") or features
    if kind in learning.TRANSFORMS or learning.projects(component):
        if component.role == "pipeline":
            whole = learning.own_steps(call, component, "fit_transform", whole, call.get("label"))
        learning.learn(call, component, whole, label)
    if call.has("transforms"):
        result = learning.transformed(component, whole)
        call.m.record(Fit(place=call.place, learned=component.learned))
        return Data(result)
    if kind in ("estimator", "network", "search") or (
        kind == "unknown" and (label or call.get("validation"))
    ):
        fit_model(call, component, features, label)
    if call.has("predicts"):
        return predict(call)
    return call.get()


def fit_model(call: Call, component: Component, features: Table, label: Table | None) -> None:
    watched = validation_sets(call, component)
    fraction = call.get("validation-share")
    if fraction and truth(fraction) is not False and not watched:
        kept, held = _head_and_tail(call.m, features.rows, amount_of(fraction))
        watched = [features.on(features.rows.narrowed(held))]
        features = features.on(features.rows.narrowed(kept))
        label = label and label.on(label.rows.narrowed(kept))
    if component.role == "search":
        score = cross_validate(
            call, component, features, label, component.made_by.get("folds"), "search"
        )
        component.scores = (score,)
        if not _one_candidate(component):
            steer = Steer(place=call.place, kind="search", rows=features.rows, score=score)
            component.steers = (call.m.record(steer),)
    if truth(setting(call, component, "warm-start") or NONE):
        component.model.traits |= {"incremental"}
    _keep(call, component.model, train(call, component, features, label))
    if (earlier := component_of(call.get("start-from"))) and earlier is not component:
        component.model.trainings = (*earlier.model.trainings[-7:], *component.model.trainings)
    if watched:
        watch(call, component, watched, features)
    own_callbacks(call, component, watched)


def _one_candidate(search: Component) -> bool:
    grids = [v for v in search.made_by.arguments.values() if isinstance(v, Mapping) and v.exact]
    options = [containers.items_of(value) for grid in grids for value in grid.entries.values()]
    return bool(grids) and all(found is not None and len(found) == 1 for found in options)


def _head_and_tail(m: Machine, rows: Rows, share: Amount | None) -> tuple[Part, Part]:
    """The rows that a library trains on when it sets the last share of them aside."""
    length = m.flow.length(rows)
    edge = length * (ONE - (share or Amount.of(Symbol())))
    return span_part(m, rows, Span(ZERO, edge)), span_part(m, rows, Span(edge, length))


def cross_validate(
    call: Call,
    component: Component,
    features: Table,
    label: Table | None,
    splitter: Value | None,
    kind: Literal["metric", "search"],
) -> Score:
    world = call.world
    cut = folds_of(call, splitter, features.rows)
    model = Model(component.model.traits - {"incremental"})
    kept = side_of(world, features, cut, TRAIN)
    training = train(call, component, kept, label and side_of(world, label, cut, TRAIN), model)
    if kind == "metric":
        training.learner = call.given_as("model")
    prediction = scoring.predict(
        call.m, model, side_of(world, features, cut, TEST), training.subject, (training,)
    )
    return scoring.score_of(call.m, prediction, label, kind)


@role("cross-validate", traits="predicts")
def cross_validation(call: Call) -> Value | None:
    given = call.get("model")
    component = (
        adopt(call.world, given)
        if isinstance(given, (Data, Instance, Component))
        else Component(call)
    )
    examples = _examples(call, component)
    if examples is None:
        return None
    score = cross_validate(call, component, *examples, call.get("folds"), "metric")
    if call.has("predicts"):
        return scoring.output(examples[0], score.prediction)
    return Scalar(frozenset({score}))


@role("train")
def train_function(call: Call) -> Value | None:
    """A function that makes a model and fits it."""
    component = Component(call)
    component.role = "estimator"
    examples = _examples(call, component)
    if examples:
        fit_model(call, component, *examples)
    return component
