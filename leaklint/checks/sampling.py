"""LK601: the held-out rows are not as they came."""

from __future__ import annotations

from collections.abc import Iterator

from leaklint.checks.labels import label_columns
from leaklint.checks.leak import Leak
from leaklint.checks.trials import Evidence, Trial, least
from leaklint.flow.rows import MISSING, Comparison, Part
from leaklint.libraries.words import any_suggests


def check(evidence: Evidence) -> Iterator[Leak]:
    for trial in evidence.held_out:
        yield from _rebalanced(evidence, trial)


def _rebalanced(evidence: Evidence, trial: Trial) -> Iterator[Leak]:
    if not trial.reported:
        return
    label = {name for column in label_columns(trial.training.label) for name in column.names}
    trained = trial.training.features.rows
    for step in trial.rows.resamplings:
        alone = step not in trained.resampled
        # The label may have been taken by position, or coded anew, from a column named as one.
        by_label = not step.by or bool(step.by & label) or any_suggests(step.by, "label")
        if by_label and (step.kind == "undersampled" or (step.kind == "oversampled" and alone)):
            confidence = least("high" if alone else "medium", evidence.weight(trial, step.rows))
            yield Leak(
                "LK601", confidence, step.place, "default", {"split": trial.split}, trial.related
            )
    for part in trial.rows.parts:
        if (
            part.cut.kind == "mask"
            and part.cut.columns & label
            and _drops_hard_rows(evidence, trial, part)
        ):
            yield Leak(
                "LK601",
                "medium",
                part.last_taken(trial.prediction.made),
                "filtered",
                {"split": trial.split},
                trial.related,
            )


def _drops_hard_rows(evidence: Evidence, trial: Trial, part: Part) -> bool:
    """Ahead of the split, only a cap on the label counts: other filters on it clean or define."""
    side, split = part.side, trial.held_part
    if split is None or not isinstance(side, Comparison) or side.bound == MISSING.bound:
        return False
    scored_whole = any(
        t.reported and t.training is trial.training and part not in t.rows.parts
        for t in evidence.held_out
    )
    caps = side.operator[0] == "<" and all(part in piece.parts for piece in trial.rows.pieces)
    return not scored_whole and (part.made > split.made or caps)
