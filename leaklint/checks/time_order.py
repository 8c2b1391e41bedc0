"""LK404: the rows of a time series are split with no regard to their order."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from leaklint.checks.labels import label_columns
from leaklint.checks.leak import Leak, Snippet
from leaklint.checks.trials import Evidence, Trial, least
from leaklint.flow.lineage import ASSUMED, Ahead, Lagged, Learned, marks_of_kind
from leaklint.flow.rows import Cut, Rows, Sign, Span
from leaklint.flow.table import Table
from leaklint.libraries.words import any_suggests, suggests, words_in
from leaklint.sources.document import Place


def check(evidence: Evidence) -> Iterator[Leak]:
    for trial in evidence.held_out:
        if leak := _out_of_order(evidence, trial):
            yield leak
    for split in evidence.untried_splits:
        timeline = timeline_of(evidence, split.kept[0], None)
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


def timeline_of(evidence: Evidence, features: Table, label: Table | None) -> Sign | None:
    """What shows that these rows are a time series."""
    rows = features.rows
    lags = marks_of_kind(features.marks | (label.marks if label else frozenset()), Lagged)
    # Windows alone may be those of a signal that is classified, where order does not matter.
    windows = {step.place for step in rows.resampled if step.kind == "windows"}
    if windows and not (label and _forecasts(features, label)):
        lags = [lag for lag in lags if lag.place not in windows]
    if lags:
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


def _forecasts(features: Table, label: Table) -> bool:
    pairs = product(label.collapsed().reads, features.collapsed().reads)
    return any(read.source is own.source and read.name in (None, own.name) for own, read in pairs)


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
    timeline = timeline_of(evidence, trial.training.features, trial.training.label)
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
    left_out = held.kept.operator == "!=" and any_suggests(cut.columns, "time")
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
