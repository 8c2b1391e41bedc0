"""LK203 and LK204: a model is scored on rows that it was trained on."""

from __future__ import annotations

from collections.abc import Iterator

from leaklint.checks.leak import Confidence, Leak, Snippet
from leaklint.checks.trials import Evidence, Trial, spoken
from leaklint.flow.amounts import ONE, ZERO
from leaklint.flow.events import Prediction, Score, Training
from leaklint.flow.lineage import ASSUMED, Lagged, marks_of_kind
from leaklint.flow.relations import overlap, related, within
from leaklint.flow.rows import TEST, TRAIN, Part, Rows, Span
from leaklint.flow.table import Table
from leaklint.sources.document import Place


def check(evidence: Evidence) -> Iterator[Leak]:
    for trial in evidence.trials:
        if not trial.held and trial.score and (leak := _seen_rows(evidence, trial, trial.score)):
            if _one_call_of_several(evidence, trial.training) and trial.training.called_at:
                leak.related = [*leak.related, (trial.training.called_at, "in this call")]
            yield leak


def _one_call_of_several(evidence: Evidence, training: Training) -> bool:
    return any(
        other.place == training.place and other.called_at != training.called_at
        for other in evidence.flow.events(Training)
    )


def _seen_rows(evidence: Evidence, trial: Trial, score: Score) -> Leak | None:
    training = trial.training
    trained, scored = training.features.rows, trial.rows
    if (
        score.kind == "search"
        or not (score.reports or score.kind == "monitor")
        or not overlap(trained, scored)
    ):
        return None
    if "unsupervised" in training.model.traits or not _same_cells(trial):
        return None
    names: dict[str, str | Place | Snippet] = {
        "model": spoken(training.learner, "the model"),
        "data": spoken(training.subject, "the rows"),
        "score": score.place,
    }
    own = [part for part in scored.parts if part not in trained.parts]
    own = [part for part in own if not _drops_a_header(evidence, part)]
    if _meant_as_test(evidence, own, trained, scored):
        taken = own[-1].place if own else scored.sources[0].place
        places = [(taken, "the test rows are taken here"), *trial.related[1:]]
        windowed = marks_of_kind(training.features.marks, Lagged) and not within(scored, trained)
        sure = not windowed and ASSUMED not in training.features.marks
        confidence: Confidence = (
            "high"
            if sure
            else "low"
            if windowed and own and own[-1].cut.kind == "slice"
            else "medium"
        )
        if evidence.steers(trial) and _has_held_out_score(evidence, trial):
            confidence = "low"
        if within(scored, trained):
            return Leak("LK203", confidence, training.place, "default", names, places)
        newest = max({*trained.parts} ^ {*scored.parts}, key=lambda part: part.made)
        names["model_line"] = training.place
        return Leak("LK203", confidence, newest.place, "parts", names, trial.related)
    if (
        score.kind == "monitor"
        or _has_held_out_score(evidence, trial)
        or _out_of_view(evidence, trial)
    ):
        return None
    if not within(scored, trained):
        return (
            Leak("LK203", "medium", training.place, "all-scored", names, trial.related[1:])
            if within(trained, scored)
            else None
        )
    if "inferential" in training.model.traits or training.label is None:
        return None
    made_up = any(source.made_up or source.kind == "parameter" for source in trained.sources)
    return Leak(
        "LK204", "low" if made_up else "medium", training.place, "default", names, trial.related[1:]
    )


def _drops_a_header(evidence: Evidence, part: Part) -> bool:
    return part.side == Span(ONE, evidence.flow.length(part.cut.parent))


def _meant_as_test(evidence: Evidence, own: list[Part], trained: Rows, scored: Rows) -> bool:
    if any(
        (p.side == TEST and p.cut.kind != "named") or (p.cut.kind == "folds" and p.side != TRAIN)
        for p in own
    ):
        return True
    if evidence.called(scored, "train") or any(
        part.side == TRAIN and part.cut.kind != "sample" for part in own
    ):
        return False
    if any(
        p.cut.shuffled
        and isinstance(p.side, Span)
        and p.side.start != ZERO
        and len(p.cut.parts) == 2
        for p in own
    ):
        return True
    # Two slices that each run to one end are the two sides of a split.
    ends = [
        p for p in own if isinstance(p.side, Span) and any(q.cut is p.cut for q in trained.parts)
    ]
    if ends and not within(scored, trained) and not within(trained, scored):
        return True
    named = evidence.called(scored, "test") or evidence.called(scored, "validation")
    one_block = not own and within(scored, trained) and not within(trained, scored)
    return named and (
        one_block or any(part.cut.kind in ("slice", "mask", "sample") for part in own)
    )


def _same_cells(trial: Trial) -> bool:
    """The same rows may hold other examples: two members of an archive, two periods' columns."""
    trained, scored = trial.training.features, trial.prediction.features
    if trained.rows.pieces != scored.rows.pieces:
        lone = trained.lone and scored.lone
        return not lone or trained.collapsed().names == scored.collapsed().names
    if ASSUMED in trained.marks | scored.marks:
        return _unchanged(trained, scored)
    return trained.collapsed().cells == scored.collapsed().cells


def _unchanged(first: Table, second: Table) -> bool:
    """Whether both are the result of the very same steps, and not only of similar ones."""
    pairs = zip(first.columns.values(), second.columns.values(), strict=False)
    rests = first.rest is second.rest or (
        first.rest and second.rest and first.rest.reads is second.rest.reads
    )
    return (
        bool(rests)
        and all(a.reads is b.reads for a, b in pairs)
        and first.collapsed().cells == second.collapsed().cells
    )


def _has_held_out_score(evidence: Evidence, trial: Trial) -> bool:
    """Whether a score of this model, or of a like one in the same run, may be on unseen rows."""
    entry, model = trial.prediction.entry, trial.training.model
    return any(
        (score.prediction.model is model or (score.entry == entry and _stands_in(score, trial)))
        and score.prediction not in evidence.in_sample
        and not score.prediction.trains
        and (score.kind != "search" or bool(score.reports))
        for score in evidence.scores
    ) or any(t.held and t.reported and t.prediction is trial.prediction for t in evidence.trials)


def _stands_in(score: Score, trial: Trial) -> bool:
    """Whether it may be a score of the same kind of model, on the same data."""
    own, other = trial.training.model.classes, score.prediction.model.classes
    if own and other and own.isdisjoint(other):
        return False
    rows, trainings = trial.training.features.rows, score.prediction.trainings
    return not trainings or any(
        related(t.features.rows, rows) or t.features.rows.vague for t in trainings
    )


def _out_of_view(evidence: Evidence, trial: Trial) -> bool:
    model = trial.training.model
    unseen = model.escaped or trial.prediction.entry in evidence.flow.incomplete
    return unseen or any(
        p.escaped and p.model is model and not overlap(p.features.rows, trial.rows)
        for p in evidence.flow.events(Prediction)
    )
