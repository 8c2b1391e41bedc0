"""What a library does between rounds of training: it scores, stops, saves and calls back."""

from __future__ import annotations

from functools import partial

from leaklint.flow.clock import Loop
from leaklint.flow.events import Candidates, Steer
from leaklint.flow.lineage import Column
from leaklint.flow.relations import overlap
from leaklint.flow.table import Table
from leaklint.interpreter import containers
from leaklint.interpreter.calls import apply, member, set_attribute
from leaklint.interpreter.looping import all_passes
from leaklint.interpreter.machine import Machine
from leaklint.interpreter.values import (
    NONE,
    Const,
    Data,
    Instance,
    Mapping,
    Scalar,
    Sequence,
    Value,
    is_none,
    leaves,
    truth,
)
from leaklint.semantics import scoring
from leaklint.semantics.objects import Component, component_of
from leaklint.semantics.tables import as_table
from leaklint.semantics.world import Call


def setting(call: Call, component: Component, slot: str) -> Value | None:
    """An option given to this call, to the constructor, or in a dict of parameters."""
    if given := call.given(slot):
        return given
    argument = call.entry.arguments.get(slot)
    made = component.made_by.arguments
    options = [
        {str(key): value for key, value in v.entries.items()}
        for v in (*call.arguments.values(), *made.values())
        if isinstance(v, Mapping)
    ]
    nested = [inner.made_by.arguments.keywords for v in made.values() if (inner := component_of(v))]
    keywords = argument.keywords if argument else (slot,)
    found = (o.get(k) for o in (made.keywords, *options, *nested) for k in keywords)
    return next(filter(None, found), None)


def own_callbacks(call: Call, component: Component, watched: list[Table]) -> None:
    """Run the project's own callbacks, as the library does after each epoch."""
    m = call.m
    for callback in leaves(call.get("callbacks") or NONE):
        hook = member(m, callback, call.fact("epoch-hook"))
        if isinstance(callback, Instance) and hook:
            loop = Loop(call.place)
            component.model.trainings[-1].loops += (loop,)
            set_attribute(m, callback, call.fact("model-attribute"), component)
            for table in watched[-1:]:
                pair = (scoring.inputs(table), scoring.labels(table) or table.series(Column()))
                set_attribute(
                    m, callback, call.fact("validation-attribute"), Sequence.of(map(Data, pair))
                )
            all_passes(m, loop, partial(_after_epoch, m, hook))
    m.node = call.place.node


def _after_epoch(m: Machine, hook: Value) -> None:
    apply(m, hook, Scalar(), m.unknown("logs", "parameter"))


def validation_sets(call: Call, component: Component) -> list[Table]:
    given = call.get("validation") or (
        component.made_by.get("validation") if component.has("holds-data") else None
    )
    items = containers.items_of(given) if isinstance(given, Sequence) else None
    second = items[1] if items and len(items) in (2, 3) else None
    if items and isinstance(second, Data) and not second.table.fields and not _bundled(second):
        # One `(features, label)` pair, rather than several sets.
        items = [Sequence.of(items[:2], "tuple")]
    return [table for item in items or [given or NONE] if (table := as_table(call.world, item))]


def _bundled(data: Data) -> bool:
    return data.table.library is not None and not data.table.labelled and not data.table.lone


def watch(call: Call, component: Component, watched: list[Table], features: Table) -> None:
    """The library scores these sets after each round, and may stop or keep the best by them."""
    m = call.m
    scores = [
        scoring.score_of(
            m, scoring.predict(m, component.model, table), scoring.labels(table), "monitor"
        )
        for table in watched
    ]
    for score in scores:
        score.silent = call.const("verbose") in (0, False)
    if component.role != "search":
        component.scores, component.steers = tuple(scores), ()
    if isinstance(log := call.get("log"), Mapping):
        m.heap.set(log, "marks", log.marks | {Candidates(frozenset(scores[-1:]))})
    deciding = scores if component.has("watches-all") or call.has("watches-all") else scores[-1:]
    deciding = [score for score in deciding if not overlap(score.rows, features.rows)]
    callbacks = [
        found
        for leaf in leaves(setting(call, component, "callbacks") or Const(None))
        if (found := component_of(leaf)) and found.role == "stopper" and _watches_validation(found)
        if _has_time_to_act(found, call)
    ]
    patience, keep_best = (
        setting(call, component, "patience"),
        setting(call, component, "keep-best"),
    )
    keeps_best = (
        truth(keep_best) is True
        if keep_best and truth(keep_best) is not None and not is_none(keep_best)
        else component.has("keeps-best")
    )
    stops = patience is not None and truth(patience) is not False
    place = component.made_by.place if component.has("holds-data") else call.place
    if savers := [callback for callback in callbacks if callback.has("saves")]:
        component.members["checkpoint"] = savers[0].made_by.get("path") or NONE
        call.world.checkpointed = component
    for score in deciding:
        if call.has("searches"):
            m.record(Steer(place=call.place, kind="choice", rows=score.rows, score=score))
        elif stops or keeps_best or any(not callback.has("saves") for callback in callbacks):
            m.record(Steer(place=place, kind="stop", rows=score.rows, score=score))
        elif callbacks:
            # It counts only once the checkpoint is loaded.
            pending = m.stamp(
                Steer(place=call.place, kind="checkpoint", rows=score.rows, score=score)
            )
            component.steers = (pending,)


def _has_time_to_act(callback: Component, fit: Call) -> bool:
    rounds, patience = fit.const("rounds"), callback.made_by.const("patience")
    if not isinstance(rounds, int) or fit.m.loops or fit.arguments.open:
        return True
    waits = isinstance(patience, int) and callback.made_by.const("keep-best") is False
    return rounds > (patience + 1 if waits else 1)


def _watches_validation(callback: Component) -> bool:
    monitor = callback.made_by.const("monitor")
    on_training = isinstance(monitor, str) and "val" not in monitor and "test" not in monitor
    if "monitor" in callback.made_by.entry.arguments and monitor is None:
        return False
    return not on_training and callback.made_by.const("best-only") is not False
