"""LK401 to LK403: a feature is made from later rows."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from leaklint.checks.labels import determines, label_columns, shown
from leaklint.checks.leak import Confidence, Leak, Snippet
from leaklint.checks.time_order import timeline_of
from leaklint.checks.trials import Evidence
from leaklint.flow.events import Assignment, Training
from leaklint.flow.lineage import ASSUMED, MAYBE, Ahead, Column, marks_of_kind
from leaklint.flow.relations import related
from leaklint.libraries.words import any_suggests, suggests
from leaklint.sources.document import Place

_CODES = {
    "shift": "LK401",
    "index": "LK401",
    "window": "LK402",
    "filter": "LK402",
    "fill": "LK402",
    "join": "LK403",
    "events": "LK403",
}


def check(evidence: Evidence) -> Iterator[Leak]:
    for training in evidence.flow.events(Training):
        yield from _later_rows(evidence, training)
    yield from _without_a_consumer(evidence)


def _later_rows(evidence: Evidence, training: Training) -> Iterator[Leak]:
    labels = label_columns(training.label)
    in_label = training.label.marks if training.label else frozenset()
    for name, column in training.features.named_columns():
        marks = [mark for mark in marks_of_kind(column.marks, Ahead) if mark.kind in _CODES]
        is_the_label = bool(marks) and any(determines(column.reads, label) for label in labels)
        for mark in marks:
            if mark.kind == "index" and not _past_the_label(mark, marks_of_kind(in_label, Ahead)):
                continue
            if (
                mark.kind == "shift"
                and mark in in_label
                and (is_the_label or MAYBE in column.marks)
            ):
                continue
            confidence: Confidence = (
                "high" if column.marks.isdisjoint((ASSUMED, MAYBE)) else "medium"
            )
            if (
                MAYBE in column.marks
                and mark.kind == "shift"
                and (name is None or _looks_like_a_label(name))
            ):
                confidence = "low"
            if (
                mark.kind in ("fill", "filter")
                and timeline_of(evidence, training.features, training.label) is None
            ):
                confidence = "low"
            if mark.kind == "shift" and _context_of_a_recording(evidence, training, column):
                confidence = "low"
            if mark.kind == "events":
                confidence = "medium" if confidence == "high" else "low"
            wording = (
                "bar"
                if mark.what == "bar"
                else mark.kind
                if mark.kind in ("index", "fill", "events")
                else "default"
            )
            names: dict[str, str | Place | Snippet] = {
                "code": Snippet(mark.place),
                "what": mark.what,
                "model": training.place,
            }
            yield Leak(
                _CODES[mark.kind],
                confidence,
                mark.place,
                wording,
                names,
                [(training.place, "the model is trained on it here")],
            )


def _context_of_a_recording(evidence: Evidence, training: Training, lead: Column) -> bool:
    """Samples on both sides of the one to label, where whole recordings are held out."""
    cuts = [t.held_part.cut for t in evidence.held_out if t.training is training and t.held_part]
    cells = training.features.collapsed().reads
    return (
        bool(cuts)
        and all(cut.keeps_groups for cut in cuts)
        and not (training.label and training.label.collapsed().names & lead.names)
        and any(cell.name in lead.names and cell.last.negative for cell in cells)
    )


def _past_the_label(mark: Ahead, in_label: list[Ahead]) -> bool:
    """Whether a feature's row comes after the earliest that the label is computed from."""
    indexed = [other for other in in_label if other.kind == "index"]
    # Earlier loops only made the series that the last one cuts into examples.
    reaches = (other.reach for other in indexed if other.steps == mark.steps == indexed[-1].steps)
    return any(reach and mark.reach and (mark.reach - reach).positive for reach in reaches)


def _looks_like_a_label(name: str) -> bool:
    return suggests(name, "label") or suggests(name, "ahead")


def _without_a_consumer(evidence: Evidence) -> Iterator[Leak]:
    """A column that looks ahead, in code whose model is elsewhere."""
    trainings = evidence.flow.events(Training)
    stored: dict[Place, list[Assignment]] = defaultdict(list)
    for assignment in evidence.flow.events(Assignment):
        for mark in marks_of_kind(assignment.column.marks, Ahead):
            if mark.kind == "shift":
                stored[mark.place].append(assignment)
    for place, assignments in stored.items():
        columns = [assignment for assignment in assignments if assignment.function is not None]
        if not columns or any(
            t.entry == a.entry or related(t.features.rows, a.rows)
            for t in trainings
            for a in columns
        ):
            continue
        if any_suggests((f"{a.name} {a.function or ''}" for a in assignments), "label"):
            continue
        # Code that picks its features and label shows whether this column is among them.
        picks = evidence.called(columns[0].rows, "feature") and evidence.called(
            columns[0].rows, "label"
        )
        chosen = (a for a in assignments if a.function is None and MAYBE not in a.column.marks)
        first, flow = columns[0], evidence.flow
        explored = place in flow.inspected or not flow.charted.isdisjoint(first.rows.sources)
        if (explored and place not in flow.stored) or (
            picks and not any_suggests((a.name for a in chosen), "feature")
        ):
            continue
        deliberate = any_suggests((a.name for a in assignments), "ahead") and not suggests(
            first.function or "", "feature"
        )
        names: dict[str, str | Place | Snippet] = {
            "code": Snippet(place),
            "column": shown(first.name),
        }
        yield Leak("LK401", "low" if deliberate else "medium", place, "no-model", names)
