"""LK301, LK302 and LK304: the features give the answer away."""

from __future__ import annotations

from collections.abc import Iterator

from leaklint.checks.labels import determines, label_columns, shown
from leaklint.checks.leak import Confidence, Leak, Snippet
from leaklint.checks.trials import Evidence, Trial, least, spoken
from leaklint.flow.events import Prediction, Training
from leaklint.flow.lineage import ASSUMED, BINNED, MAYBE, RANDOM, Ahead, Column, Read, marks_of_kind
from leaklint.flow.relations import same, within
from leaklint.flow.table import Table
from leaklint.libraries.words import any_suggests
from leaklint.sources.document import Place


def check(evidence: Evidence) -> Iterator[Leak]:
    for trial in evidence.held_out:
        yield from _in_sample_predictions(evidence, trial)
    for training in evidence.flow.events(Training):
        features, label = training.features, training.label
        columns = [(name, c) for name, c in features.named_columns() if MAYBE not in c.marks]
        yield from _unavailable(evidence, training, columns)
        if (
            label is None
            or "unsupervised" in training.model.traits
            or not same(features.rows, label.rows)
        ):
            continue
        if _gives_back_its_input(features, label):
            continue
        for column in label_columns(label):
            made_up = ("synthetic", "literal") if column.computed else ("synthetic",)
            if RANDOM not in column.marks and not any(
                read.source.kind in made_up for read in column.reads
            ):
                yield from _gives_away(training, columns, column, label.name)


def _gives_back_its_input(features: Table, label: Table) -> bool:
    if label.lone:
        return features.lone and features.collapsed() == label.collapsed()
    return features.rest is None and features.collapsed().names <= label.collapsed().names


def _in_sample_predictions(evidence: Evidence, trial: Trial) -> Iterator[Leak]:
    """A feature that another model predicted for rows whose labels it had been trained on."""
    label = _identity(trial.training.label)
    for name, column in trial.training.features.named_columns() if label and trial.score else ():
        for prediction in (
            marks_of_kind(column.marks, Prediction) if MAYBE not in column.marks else ()
        ):
            for first in prediction.trainings:
                rows = first.features.rows
                same_label = _identity(first.label) == label
                if (
                    same_label
                    and within(trial.rows, rows)
                    and within(trial.rows, prediction.features.rows)
                ):
                    names: dict[str, str | Place | Snippet] = {
                        "column": shown(name),
                        "split": trial.split,
                    }
                    confidence = least("medium", evidence.weight(trial, rows))
                    yield Leak("LK302", confidence, first.place, "predicted", names, trial.related)


def _identity(label: Table | None) -> frozenset[object]:
    """What tells one label from another: its columns, or the arrays that it is made of."""
    column = label.collapsed() if label else Column()
    return column.names or column.cells


def _steps(column: Column) -> set[object]:
    """The loops that a column's rows were picked in, since offsets are counted from those."""
    return {mark.steps for mark in marks_of_kind(column.marks, Ahead) if mark.kind == "index"}


def _gives_away(
    training: Training, columns: list[tuple[str | None, Column]], label: Column, own_name: str
) -> Iterator[Leak]:
    columns = [(name, column) for name, column in columns if _steps(column) == _steps(label)]
    cells = sorted(label.names)
    related = [(training.place, "the model is trained here")]
    if training.label and training.label.chosen:
        related.insert(0, (training.label.chosen, "the label is taken here"))
    names: dict[str, str | Place | Snippet] = {
        "label": shown(own_name or cells[0]),
        "data": spoken(training.subject, "the features"),
        "cells": ", ".join(f"`{shown(cell)}`" for cell in cells),
    }
    sure: Confidence = "high"
    if ASSUMED in label.marks or MAYBE in label.marks:
        sure = "medium" if any_suggests(cells, "label") else "low"
    splits = [part.place for part in training.features.rows.parts if part.cut.kind == "split"]
    chosen = training.features.chosen or next(iter(splits), training.subject or training.place)
    found = False
    for name, column in columns:
        if not determines(column.reads, label):
            continue
        found = True
        confidence = "low" if ASSUMED in column.marks and name != own_name else sure
        made = _made_at(column, label)
        if _only_shares_inputs(column, label):
            confidence = "low"
        if (
            name is None
            or name in label.names
            or name == own_name
            or (made is None and not column.computed)
        ):
            wording = (
                "default"
                if name == own_name or not label.computed or own_name in cells
                else "ingredients"
            )
            yield Leak("LK301", confidence, chosen, wording, names, related)
        else:
            code, wording = ("LK302", "default") if column.computed else ("LK301", "copy")
            names_with_column = names | {"column": shown(name)}
            yield Leak(code, confidence, made or chosen, wording, names_with_column, related)
    plain = [read for _, column in columns if not column.computed for read in column.reads]
    if not found and determines(plain, label):
        yield Leak(
            "LK301", "medium" if sure == "high" else "low", chosen, "ingredients", names, related
        )


def _only_shares_inputs(column: Column, label: Column) -> bool:
    """Whether it is made of the label's several raw inputs, but need not give the label away."""
    building = {place for read in label.reads for place in read.via}
    reads_label = any(building.intersection(read.via) for read in column.reads)
    loosely = label.names < column.names or BINNED in label.marks
    return len(label.names) > 1 and loosely and not reads_label


def _made_at(column: Column, label: Column) -> Place | None:
    """The first assignment that took the label into a feature, rather than built the label."""
    building = {place for read in label.reads for place in read.via}
    paths = [r.via for r in column.reads if any(r.covers(cell) for cell in label.reads)]
    places = [place for via in sorted(paths, key=len) for place in via if place not in building]
    return places[0] if places else None


def _unavailable(
    evidence: Evidence, training: Training, columns: list[tuple[str | None, Column]]
) -> Iterator[Leak]:
    related = [(training.place, "the model is trained here")]
    for banned in evidence.settings.unavailable_columns:
        for name, column in columns:
            for read in column.reads:
                lagged = read.last.negative
                if name == banned or (
                    not lagged
                    and read.covers(Read(read.source, banned, first=read.last, last=read.last))
                ):
                    if read.name is None and read.source.kind not in (
                        "stored",
                        "parameter",
                        "unknown",
                    ):
                        continue
                    place = (
                        read.via[0]
                        if read.via and name != banned
                        else training.features.chosen or training.subject
                    )
                    confidence: Confidence = (
                        "high" if read.name or banned in read.source.mentioned else "medium"
                    )
                    yield Leak(
                        "LK304",
                        confidence,
                        place or training.place,
                        "default",
                        {"column": banned},
                        related,
                    )
