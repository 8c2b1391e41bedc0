"""LK201 to LK203 and LK205: held-out rows have copies or relatives among the training rows."""

from __future__ import annotations

from collections.abc import Iterator

from leaklint.checks.leak import Confidence, Leak, Snippet
from leaklint.checks.trials import Evidence, Trial, least, spoken
from leaklint.flow.rows import Cut, Resampled, Rows
from leaklint.flow.table import Table
from leaklint.libraries.words import names_entity, suggests
from leaklint.sources.document import Place

_COPIES = {
    "oversampled": ("LK201", "default"),
    "copied": ("LK202", "default"),
    "windows": ("LK202", "windows"),
    "reshuffled": ("LK203", "reshuffled"),
}


def check(evidence: Evidence) -> Iterator[Leak]:
    for trial in evidence.held_out:
        part = trial.held_part
        trained = trial.training.features.rows
        if part:
            weight = evidence.weight(trial, part.cut.parent)
            for leak in (
                *_copies(part.cut, trained, trial.rows, part.place),
                *_groups(evidence, trial.training.features.on(trial.rows), part.cut, trial.split),
            ):
                leak.confidence, leak.related = least(leak.confidence, weight), trial.related
                yield leak
            yield from _kept_weights(trial, part.cut)
    for split in evidence.untried_splits:
        copies = _copies(split.cut, split.kept[0].rows, split.held[0].rows, split.place)
        for leak in (*copies, *_groups(evidence, split.held[0], split.cut, split.place)):
            leak.confidence = least(leak.confidence, "medium")
            leak.related = [(split.place, "rows are held out here")]
            yield leak


def _by_row(cut: Cut, rows: Rows) -> bool:
    """Whether a cut deals out rows one by one, and not by a value that copies would share."""
    by_value = cut.kind in ("mask", "named", "opaque") and not cut.shuffled
    return not (cut.by_entity(rows) or by_value or cut.keeps_groups)


def _parts_copies(cut: Cut, step: Resampled) -> bool:
    """Whether a cut that keeps the rows' order still puts a row and its copy on different sides."""
    if step.kind == "windows" or cut.parent.order:
        return False
    return step.appended or (cut.kind == "folds" and not cut.keeps_time)


def _copies(cut: Cut, trained: Rows, scored: Rows, split: Place) -> Iterator[Leak]:
    for step in scored.resamplings:
        if step not in trained.resampled or step.kind not in _COPIES or not _by_row(cut, scored):
            continue
        if step.kind in ("copied", "windows") and not cut.shuffled and not _parts_copies(cut, step):
            continue
        code, wording = _COPIES[step.kind]
        names: dict[str, str | Place | Snippet] = {
            "data": spoken(step.subject, "the rows"),
            "split": split,
        }
        yield Leak(
            code,
            "high" if step.sure and step.kind != "copied" else "medium",
            step.place,
            wording,
            names,
        )


def _groups(evidence: Evidence, held: Table, cut: Cut, split: Place) -> Iterator[Leak]:
    rows = held.rows
    if not _by_row(cut, rows) or not (cut.shuffled or cut.kind == "folds") or cut.keeps_time:
        return
    configured = evidence.settings.group_columns
    for source in rows.sources:
        found = [
            (name, _shown_to_repeat(held, name, sure=repeats.sure))
            for name, repeats in source.repeated.items()
            if names_entity(name)
        ]
        if source.kind == "stored":
            found += [
                (name, "high" if name in source.mentioned else "medium") for name in configured
            ]
        for name, confidence in found:
            if name not in rows.unique | cut.parent.unique:
                place = cut.shuffled if cut.shuffled and cut.kind == "slice" else split
                shown = source.repeated.get(name)
                wording = "default" if shown else "configured"
                yield Leak(
                    "LK205",
                    confidence,
                    place,
                    wording,
                    {"column": name, "evidence": shown.place if shown else place},
                )


def _shown_to_repeat(features: Table, name: str, *, sure: bool) -> Confidence:
    """A model that is given a user's id is meant to meet that user again."""
    if not suggests(name, "returning-entity"):
        return "medium"
    return "medium" if sure and name not in features.collapsed().names else "low"


def _kept_weights(trial: Trial, cut: Cut) -> Iterator[Leak]:
    """A network that is made once, and trained on in every fold."""
    training, model = trial.training, trial.training.model
    several = "one-of-many" in model.traits or not set(model.loops) <= set(training.loops)
    if cut.kind != "folds" or "incremental" not in model.traits or several:
        return
    if trial.score and not model.escaped:
        for loop in cut.loops:
            repeats = loop in training.loops and not loop.runs_once
            if repeats and max(model.born, model.reset) < loop.began:
                names: dict[str, str | Place | Snippet] = {
                    "model": spoken(training.learner, "the model"),
                    "split": trial.split,
                }
                sure: Confidence = "medium" if "borrowed" in model.traits else "high"
                yield Leak("LK203", sure, training.place, "folds", names, trial.related)
