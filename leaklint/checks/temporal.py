"""LK401 to LK404: the model gets to see the future."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from leaklint.checks.labels import determines, label_columns, shown
from leaklint.checks.leak import Confidence, Leak, Snippet
from leaklint.checks.trials import Evidence, Trial, least
from leaklint.flow.events import Assignment, Training
from leaklint.flow.lineage import ASSUMED, MAYBE, Ahead, Column, Lagged, Learned, marks_of_kind
from leaklint.flow.relations import related
from leaklint.flow.rows import Cut, Rows, Sign, Span
from leaklint.flow.table import Table
from leaklint.libraries.words import any_suggests, suggests, words_in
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
    for trial in evidence.held_out:
        if leak := _out_of_order(evidence, trial):
            yield leak
    for split in evidence.untried_splits:
        timeline = _timeline(evidence, split.kept[0], None)
        if (
            timeline
            and timeline.sure
            and split.cut.shuffled
            and _by_row(split.cut, split.kept[0].rows)
        ):
            places = [(timeline.place, "this treats the rows as a time series")]
            yield Leak(
                "LK404",
                "medium",
                split.cut.shuffled,
                "default",
                {"evidence": timeline.place},
                places,
            )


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
                and _timeline(evidence, training.features, training.label) is None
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
    cuts = [
        t.held.held.cut
        for t in evidence.held_out
        if t.training is training and t.held and t.held.held
    ]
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


def _timeline(evidence: Evidence, features: Table, label: Table | None) -> Sign | None:
    """What shows that these rows are a time series."""
    rows = features.rows
    lags = marks_of_kind(features.marks | (label.marks if label else frozenset()), Lagged)
    forecasts = label is not None and any(
        read.source is own.source and read.name in (None, own.name)
        for own in label.collapsed().reads
        for read in features.collapsed().reads
    )
    # Windows alone may be those of a signal that is classified, where order does not matter.
    windows = {step.place for step in rows.resampled if step.kind == "windows" and not forecasts}
    if lags := [lag for lag in lags if lag.place not in windows]:
        return Sign(lags[0].place, sure=True)
    if label and (step := _predicts_a_later_row(features, label)):
        return Sign(step.place, sure=True)
    if rows.timeline:
        return rows.timeline
    # A name counts only if the column was made out of view.
    raw = (
        name
        for name, column in features.columns.items()
        if (ASSUMED in column.marks or not column.computed)
        and not marks_of_kind(column.marks, Learned)
    )
    if features.chosen and any_suggests(raw, "lag"):
        return Sign(features.chosen, sure=False)
    for source in rows.sources:
        bar = {
            words
            for name in source.mentioned
            if len(words := words_in(name)) == 1 and suggests(name, "price-bar")
        }
        configured = source.mentioned | source.dated
        if configured.intersection(evidence.settings.time_columns):
            return Sign(source.place, sure=True)
        if len(bar) > 2 or (source.kind == "stored" and evidence.settings.time_columns):
            return Sign(source.place, sure=False)
    return None


def _predicts_a_later_row(features: Table, label: Table) -> Ahead | None:
    """`[x[i], x[i + 1]]` with the label `x[i + 2]` is a window that is spelled out."""
    cells = features.collapsed().reads
    for column in label_columns(label):
        steps = [mark for mark in marks_of_kind(column.marks, Ahead) if mark.kind == "index"]
        if steps and any(
            (cell.source, cell.name) == (own.source, own.name) and (own.last - cell.last).positive
            for own in column.reads
            for cell in cells
        ):
            return steps[0]
    return None


def _by_row(cut: Cut, rows: Rows) -> bool:
    return not (cut.by_entity(rows) or cut.keeps_groups or cut.keeps_time)


def _out_of_order(evidence: Evidence, trial: Trial) -> Leak | None:
    held = trial.held
    if not (held and held.held and held.kept) or not _by_row(held.held.cut, trial.rows):
        return None
    cut = held.held.cut
    timeline = _timeline(evidence, trial.training.features, trial.training.label)
    if timeline is None or (trial.score is None and not (timeline.sure and cut.kind == "split")):
        return None
    confidence = least("high" if timeline.sure else "medium", evidence.weight(trial, cut.parent))
    related_places = [(timeline.place, "this treats the rows as a time series"), *trial.related[1:]]
    names: dict[str, str | Place | Snippet] = {"evidence": timeline.place}
    if cut.shuffled:
        by_the_splitter = cut.kind == "folds" or cut.shuffled == held.held.place
        place = trial.split if by_the_splitter else cut.shuffled
        if cut.shuffled != place and cut.kind == "folds":
            related_places.insert(1, (cut.shuffled, "the rows are shuffled here"))
        return Leak("LK404", confidence, place, "default", names, related_places)
    left_out = getattr(held.kept.side, "operator", None) == "!=" and any_suggests(
        cut.columns, "time"
    )
    if cut.kind == "folds" or (left_out and trial.training.loops):
        return Leak(
            "LK404",
            least(confidence, "medium" if timeline.sure else "low"),
            trial.split,
            "folds",
            names,
            related_places,
        )
    kept, scored, order = held.kept.side, held.held.side, cut.parent.order
    if (
        order is None
        or order.key != "time"
        or not (isinstance(kept, Span) and isinstance(scored, Span))
    ):
        return None
    earlier, later = (scored, kept) if order.kind == "sorted" else (kept, scored)
    if earlier.stop.at_most(later.start):
        return Leak(
            "LK404",
            least(confidence, "medium"),
            held.kept.place,
            "backwards",
            names,
            related_places,
        )
    return None
