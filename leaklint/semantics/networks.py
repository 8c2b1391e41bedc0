"""Hand-written training loops: forward passes, losses, gradients, and trainers that run them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from leaklint.flow.clock import tick
from leaklint.flow.events import Prediction, Score, Training
from leaklint.flow.lineage import MAYBE, Column, Learned, marks_of_kind
from leaklint.flow.rows import VAGUE, pair
from leaklint.interpreter.calls import apply, member
from leaklint.interpreter.values import (
    Arguments,
    Const,
    Data,
    Instance,
    Scalar,
    Sequence,
    Value,
    all_marks,
    marks_in,
)
from leaklint.semantics import predicting, scoring, training
from leaklint.semantics.objects import Component, adopt, component_of
from leaklint.semantics.tables import as_table, holds_data, leading, side_by_side
from leaklint.semantics.world import Call, World, role


def forward(world: World, component: Component, arguments: Arguments) -> Value:
    m, values = world.m, arguments.values()
    if component.role == "loss" or (scoring.is_a_loss(values) and not component.model.trainings):
        return Scalar(scoring.judged(world, values))
    tables = [
        t for v in values if (isinstance(v, Data) or holds_data(v)) and (t := as_table(world, v))
    ]
    # The batch leads, rather than what comes with every batch, such as a graph.
    lead = leading([table for table in tables if table.element or table.rows.parts] or tables)
    if lead is None:
        return m.unknown()
    earlier = marks_of_kind(all_marks(values), Prediction)
    if earlier and any("incremental" in prediction.model.traits for prediction in earlier):
        # One network feeds another: they are trained and scored as one.
        return Data(lead.series(Column(marks=frozenset(earlier))))
    component.model.traits |= {"incremental"}
    inputs = [table for table in tables if table.rows.pieces == lead.rows.pieces]
    features = (
        side_by_side(inputs) if len(inputs) > 1 and "labels" not in arguments.keywords else lead
    )
    if features.rest and all(source.kind in VAGUE for source in features.rows.sources):
        # A batch of unknown make may carry its labels without the model reading them.
        features = features._replace(rest=features.rest.marked([MAYBE]))
    node = arguments.nodes.get(id(values[0]))
    prediction = scoring.predict(
        m, component.model, features, m.place._replace(node=node) if node else None
    )
    return scoring.output(lead, prediction)


@role("forward")
def forward_method(call: Call) -> Value:
    network, *inputs = call.arguments.positional
    return forward(
        call.world, adopt(call.world, network), replace(call.arguments, positional=inputs)
    )


@role("backward")
def backward(call: Call) -> Value:
    marks = call.marks
    scores = marks_of_kind(marks, Score)
    steps = {score.prediction: score for score in scores}
    for prediction in (*steps, *(p for p in marks_of_kind(marks, Prediction) if p not in steps)):
        score = steps.get(prediction)
        event = Training(
            place=call.place,
            model=prediction.model,
            features=prediction.features.on(score.rows) if score else prediction.features,
            label=score.truth if score else None,
            subject=prediction.subject,
            influences=frozenset(marks_of_kind(marks, Learned)),
        )
        if score and score.truth:
            pair(prediction.features.rows, score.truth.rows)
        prediction.trains = True
        prediction.model.trainings = (*prediction.model.trainings[-7:], call.m.record(event))
    return Scalar()


@role("own-loss")
def own_loss(call: Call) -> Value | None:
    """The loss that a model reports with its output."""
    marks = scoring.judged(call.world, call.arguments.positional[:1])
    return Scalar(marks) if marks else None


@role("handle", traits="resets network")
def handle(call: Call) -> Value | None:
    """A method that shows an object to be a model, and may replace its weights."""
    receiver = call.get()
    if receiver is None or (
        len(call.arguments.positional) > 1
        and holds_data(call.arguments.positional[1])
        and not call.has("resets")
    ):
        return None
    component = adopt(call.world, receiver)
    component.model.traits |= {"incremental"} if call.has("network") else set()
    if call.has("resets"):
        given = [found for value in call.arguments.positional[1:] if (found := component_of(value))]
        # A model's own state, unless it was copied or saved, changes along with the model.
        if component not in given or component.model.saved:
            component.model.reset = tick()
        restore(call.world, component, next(iter(call.arguments.values()[1:]), None))
        weights = next(iter(given), None)
        component.model = weights.model if weights and weights.model.trainings else component.model
    return receiver


def restore(world: World, component: Component, path: Value | None = None) -> None:
    """Weights are loaded: those of the best epoch, if a callback saved them."""
    saved = world.checkpointed
    if isinstance(saved, Component) and not _differ(path, saved.members.get("checkpoint")):
        for steer in saved.steers:
            world.m.flow.add(steer)
        if saved is not component:
            component.model, component.scores = saved.model, saved.scores
        saved.steers, world.checkpointed = (), None


def _differ(first: Value | None, second: Value | None) -> bool:
    """Whether two paths surely name different files."""
    names = {
        str(path.value).rpartition("/")[2] for path in (first, second) if isinstance(path, Const)
    }
    return len(names) > 1 and not any("{" in name for name in names)


@role("drive", traits="tests predicts")
def drive(call: Call) -> Value | None:
    """A trainer that is handed the model, and loaders or an object that supplies them."""
    m, trainer, model = call.m, component_of(call.get()), call.get("model")
    if trainer is None:
        return None
    supplier = next(
        (
            v
            for v in (
                call.get("supplier"),
                call.get("features"),
                model,
                trainer.members.get("supplier"),
            )
            if v and any(member(m, v, hook) for hook in _hooks(call))
        ),
        None,
    )
    keywords = dict(call.arguments.keywords)
    if supplier:
        if trainer.members.get("supplier") is not supplier:
            for name in call.fact("set-up-hooks").split():
                if found := member(m, supplier, name):
                    apply(m, found, Scalar())
        trainer.members["supplier"] = supplier
    slots = {}
    for slot in ("features", "validation"):
        hook = member(m, supplier, call.fact(f"{slot}-hook")) if supplier else None
        given = call.get(slot)
        slots[slot] = given if given and given is not supplier else apply(m, hook) if hook else None
    m.node = call.place.node
    arguments = Arguments(
        [trainer], keywords | {k: v for k, v in slots.items() if v}, nodes=call.arguments.nodes
    )
    entry = replace(
        call.entry, arguments={k: a for k, a in call.entry.arguments.items() if k not in slots}
    )
    inner = Call(call.world, entry, call.name, arguments, call.place)
    if not call.has("tests") and not call.has("predicts"):
        return training.fit(inner)
    if model is None or call.get("checkpoint"):
        restore(call.world, trainer)
    result = predicting.predict(inner) if call.has("predicts") else predicting.score(inner)
    scoring.report(m, marks_in(result or Scalar()))
    return result


def _hooks(call: Call) -> list[str]:
    return [hook for slot in ("features-hook", "validation-hook") if (hook := call.fact(slot))]


def own_method(
    world: World, receiver: Instance, name: str, arguments: Arguments, run: Callable[[], Value]
) -> Value:
    """A class of the project's own that is a model by its methods, with no library inside."""
    m = world.m
    entry = world.facts.member("object-methods", name)
    inside = any(f.receiver is receiver and f.function and f.function.owner for f in m.frames)
    if entry and entry.role == "forward" and not inside and receiver.of.foreign_bases:
        return forward(world, adopt(world, receiver), arguments)
    is_a_model = member(m, receiver, "fit") and (
        member(m, receiver, "predict") or member(m, receiver, "score")
    )
    if entry is None or entry.role not in ("fit", "predict", "score") or inside or not is_a_model:
        return run()
    kinds = (Training, Prediction, Score)
    before = [len(m.flow.events(kind)) for kind in kinds]
    place = m.place
    result = run()
    if before != [len(m.flow.events(kind)) for kind in kinds]:
        return result
    call = Call(world, entry, name, arguments.after(receiver), place)
    m.node = place.node
    if entry.role == "fit":
        training.fit(call)
        return result
    trained = adopt(world, receiver).model.trainings
    judged = (
        (predicting.predict if entry.role == "predict" else predicting.score)(call)
        if trained
        else None
    )
    return judged if judged and not isinstance(result, Sequence) else result
