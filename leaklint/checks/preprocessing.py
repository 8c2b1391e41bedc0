"""LK101 to LK105 and LK303: something was learned from rows that are held out."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from leaklint.checks.labels import encodes_label, sees_label
from leaklint.checks.leak import Confidence, Leak, Snippet
from leaklint.checks.trials import Evidence, Trial, least, spoken
from leaklint.flow.events import Fit, Prediction, Training
from leaklint.flow.lineage import (
    ASSUMED,
    BINNED,
    MAYBE,
    NO_MARKS,
    Filled,
    Learned,
    Mark,
    marks_of_kind,
)
from leaklint.flow.relations import Relation, overlap, relate, within
from leaklint.flow.rows import TRAIN, Comparison, Part, Piece, Rows
from leaklint.flow.table import Table
from leaklint.libraries.words import any_suggests
from leaklint.sources.document import Place

_CODES = {"fit": "LK101", "statistic": "LK102", "selection": "LK103"}


def check(evidence: Evidence) -> Iterator[Leak]:
    seen = set()
    learned_in = cache(lambda owner: _learned(owner.features))
    for trial in sorted(evidence.held_out, key=lambda trial: not trial.reported):
        training = trial.training
        shaping = {**learned_in(trial.prediction), **learned_in(training)}
        for mark, confidence in {**_indirect(training), **shaping}.items():
            # A statement in a loop leaves many marks, and a model is tried many times.
            case = (
                mark.place,
                mark.rows,
                mark.reads,
                confidence,
                training.place,
                training.features.rows,
                trial.rows,
                trial.score and (trial.score.kind, trial.reported),
            )
            if case in seen:
                continue
            seen.add(case)
            if within(mark.rows, training.features.rows):
                continue
            if not overlap(mark.rows, trial.rows):
                if not overlap(_before_filters(mark.rows, training), trial.rows):
                    continue
                confidence = least(confidence, "medium")
            if leak := _leak(evidence, trial, mark, confidence, in_features=mark in shaping):
                yield leak
    for training in evidence.flow.events(Training):
        yield from _own_labels(training, learned_in(training))
    yield from _without_a_model(evidence)


def _before_filters(rows: Rows, training: Training) -> Rows:
    """A filter on a measurement or on the label leaves rows on both sides of a split by time."""
    label = training.label.collapsed().names if training.label else frozenset()
    split_by = frozenset[str]().union(*(part.cut.columns for part in training.features.rows.parts))

    def is_a_filter(part: Part) -> bool:
        side, columns = part.side, part.cut.columns
        if not isinstance(side, Comparison) or not isinstance(side.bound, (int, float)):
            return False
        names_rows = any(any_suggests(columns, kind) for kind in ("time", "identifier", "fold"))
        measures = side.operator[0] in "<>" or columns <= label
        return measures and not names_rows and columns.isdisjoint(split_by)

    filters = frozenset(filter(is_a_filter, rows.parts))
    return rows._replace(pieces=tuple(Piece(p.source, p.parts - filters) for p in rows.pieces))


def _learned(table: Table) -> dict[Learned, Confidence]:
    """What shaped a table's columns, and how surely it is still in them."""
    found: dict[Learned, Confidence] = {}
    for _, column in table.named_columns():
        sure = column.marks.isdisjoint((ASSUMED, MAYBE))
        for mark in marks_of_kind(column.marks, Learned):
            if found.get(mark) != "high":
                found[mark] = "high" if sure and mark.sure else "medium"
    return found


def _indirect(training: Training) -> dict[Learned, Confidence]:
    """What shaped the label, the loss, or a model that made a feature."""
    marks = training.label.marks if training.label else NO_MARKS
    # A label that is cut at its median is just defined so.
    defined = BINNED in marks or bool(marks_of_kind(marks, Filled))
    by_hand = "incremental" in training.model.traits and training.learner is None
    in_loss = marks_of_kind(training.influences, Learned) if by_hand else []
    found: dict[Learned, Confidence] = dict.fromkeys(in_loss, "medium")
    found.update(dict.fromkeys(_helper_models(training), "medium"))
    for mark in marks_of_kind(marks, Learned):
        rescales = "lone" in mark.traits if mark.kind == "fit" else "grouped" not in mark.traits
        found[mark] = "medium" if rescales and not defined else "low"
    return found


def _helper_models(training: Training) -> Iterator[Learned]:
    """Models of another column, whose predictions fill a feature."""
    own = training.label.collapsed().names if training.label else None
    for prediction in marks_of_kind(training.features.marks, Prediction) if own else ():
        for first in prediction.trainings:
            column = first.label.collapsed().names if first.label else None
            if (
                column
                and own
                and column.isdisjoint(own)
                and column <= training.features.collapsed().names
            ):
                yield Learned(
                    "fit",
                    first.place,
                    first.features.rows,
                    "",
                    first.subject,
                    first.learner,
                    traits=frozenset({"predicts"}),
                )


def _fills(marks: frozenset[Mark], mark: Learned) -> bool:
    return any(
        mark.place == other.place for f in marks_of_kind(marks, Filled) for other in f.statistics
    )


def _names(mark: Learned, split: Place) -> dict[str, str | Place | Snippet]:
    return {
        "learner": spoken(mark.learner, mark.what or "the transformer"),
        "data": spoken(mark.subject, "the table"),
        "what": mark.what,
        "code": Snippet(mark.place),
        "split": split,
    }


def _leak(
    evidence: Evidence, trial: Trial, mark: Learned, confidence: Confidence, *, in_features: bool
) -> Leak | None:
    training = trial.training
    confidence = least(confidence, evidence.weight(trial, mark.rows))
    wording = "default"
    in_a_fold = any(part.cut.kind == "folds" and part.side == TRAIN for part in mark.rows.parts)
    if in_a_fold and mark.kind != "selection":
        # It was learned out of fold, on other folds than the model's.
        confidence = "low"
    summarises = "grouped" in mark.traits and not _fills(trial.feature_marks, mark)
    if _of_labels_only_predicted(trial, mark):
        return None
    if in_features and encodes_label(mark, training.label):
        code, wording = "LK303", "held-out"
    elif relate(mark.rows, training.features.rows) is Relation.DISJOINT:
        if mark not in trial.prediction.features.marks and mark.kind != "selection":
            confidence = least(confidence, "medium")
        code, wording = ("LK103", wording) if mark.kind == "selection" else ("LK105", mark.kind)
        confidence = "low" if summarises else confidence
    else:
        code = "LK104" if trial.in_folds else _CODES[mark.kind]
        wording = mark.kind if trial.in_folds else "model" if "predicts" in mark.traits else wording
        if trial.score is None and in_features and mark not in training.features.marks:
            # It shaped neither the model nor a score.
            confidence = "low"
    cut = trial.held_part.cut if trial.held_part else None
    if summarises and code != "LK303":
        whole = cut is not None and (
            cut.keeps_groups or cut.by_entity(trial.rows) or bool(cut.columns & mark.keys)
        )
        # Only a random split deals out the rows of one entity, or of one period, to both sides.
        adjacent = any_suggests(mark.keys, "id") or "by-period" in mark.traits
        dealt = cut and cut.shuffled and _keeps_every_row(cut.parent, mark)
        whole = whole or (adjacent and not dealt) or "id" in map(str.lower, mark.keys)
        confidence = least(confidence, "low" if whole else "medium")
    supervised = "supervised" in mark.traits or (in_features and sees_label(mark, training.label))
    logged = trial.score is not None and trial.score.kind == "monitor" and not trial.reported
    return Leak(
        code,
        confidence,
        mark.place,
        wording,
        _names(mark, trial.split),
        trial.related,
        sees_labels=supervised,
        only_logged=logged and code != "LK303",
        scored=trial.score is not None,
    )


def _of_labels_only_predicted(trial: Trial, mark: Learned) -> bool:
    """A file that is only predicted has no labels to give to a statistic."""
    label, rows = trial.training.label, trial.training.features.rows
    if trial.score or label is None or trial.held_part or mark.kind != "statistic":
        return False
    names = {read.name for read in mark.reads}
    return bool(names) and names <= label.collapsed().names and within(rows, mark.rows)


def _keeps_every_row(divided: Rows, mark: Learned) -> bool:
    """Whether the rows that were grouped are those divided, and not thinned to one a group."""
    thinned = any(p.cut.kind in ("mask", "opaque") and p.made > mark.made for p in divided.parts)
    return within(divided, mark.rows) and not thinned and divided.unique.isdisjoint(mark.keys)


def _own_labels(training: Training, learned: dict[Learned, Confidence]) -> Iterator[Leak]:
    """A hand-made target encoding that each training row's own label went into."""
    for mark in learned:
        out_of_fold = any(
            part.cut.kind == "folds" and part not in training.features.rows.parts
            for part in mark.rows.parts
        )
        if mark.kind == "statistic" and encodes_label(mark, training.label) and not out_of_fold:
            if within(training.features.rows, mark.rows):
                related_places = [(training.place, "the model is trained here")]
                yield Leak(
                    "LK303",
                    "medium",
                    mark.place,
                    "default",
                    _names(mark, training.place),
                    related_places,
                )


def _without_a_model(evidence: Evidence) -> Iterator[Leak]:
    """Where nothing is trained on a split in view, the split itself shows what is held out."""
    flow = evidence.flow
    for split in evidence.untried_splits:
        places = [(split.place, "rows are held out here")]
        held, kept = split.held[0], split.kept[0]
        for mark in _learned(held):
            if overlap(mark.rows, held.rows) and not within(mark.rows, kept.rows):
                folds = split.cut.kind == "folds"
                code, wording = ("LK104", mark.kind) if folds else (_CODES[mark.kind], "default")
                confidence: Confidence = (
                    "low" if "grouped" in mark.traits and not _fills(held.marks, mark) else "medium"
                )
                yield Leak(
                    code,
                    confidence,
                    mark.place,
                    wording,
                    _names(mark, split.place),
                    places,
                    "supervised" in mark.traits,
                )
        fitted = [mark for fit in flow.events(Fit) for mark in fit.learned]
        if any(within(mark.rows, kept.rows) for mark in fitted):
            for mark in fitted:
                if mark.kind == "fit" and within(mark.rows, held.rows):
                    yield Leak(
                        "LK105", "medium", mark.place, "fit", _names(mark, split.place), places
                    )
