"""LK501 to LK503: the rows that give the reported score also chose the model."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from leaklint.checks.leak import Confidence, Leak, Snippet
from leaklint.checks.trials import Evidence, Trial, bears_on, spoken
from leaklint.flow.events import Prediction, Score, Split, Steer
from leaklint.flow.lineage import marks_of_kind
from leaklint.flow.relations import Relation, overlap, relate, related, same, separation, within
from leaklint.flow.rows import Rows
from leaklint.sources.document import Place

_MANY_MODELS = 3


def check(evidence: Evidence) -> Iterator[Leak]:
    held: dict[Prediction, list[Trial]] = defaultdict(list)
    for trial in evidence.held_out:
        held[trial.prediction].append(trial)
    steered = set()
    found: set[tuple[Score, str]] = set()
    for steer in evidence.flow.events(Steer):
        own = [trial for trial in held[steer.score.prediction] if overlap(trial.rows, steer.rows)]
        # A table of scores on several sets does not show which of them decided.
        alone = all(overlap(s.rows, steer.rows) for s in steer.among if held[s.prediction])
        if steer.kind != "search" and own:
            steered.add(steer.entry)
            # `argmax` and then `max` of the same scores are one choice.
            choice = (steer.score, steer.kind)
            if alone and choice not in found and (leak := _steered(evidence, steer, own[0])):
                found.update([choice] if leak.confidence != "low" and steer.use == "made" else [])
                yield leak
    yield from _searched(evidence)
    yield from _reused(evidence, steered)


def _steered(evidence: Evidence, steer: Steer, own: Trial) -> Leak | None:
    model = own.training.model
    if steer.use == "idle" or model.escaped or steer.entry in evidence.flow.incomplete:
        return None
    reported = [trial for trial in evidence.held_out if trial.reported and trial.score]

    def same_model(trial: Trial) -> bool:
        return trial.training.model is model or own.training in trial.prediction.trainings

    def follows(trial: Trial) -> bool:
        return same_model(trial) or (
            trial.prediction.made > steer.made and trial.prediction.entry == steer.entry
        )

    affected = same_model if steer.kind != "choice" else follows
    touched = [trial for trial in reported if affected(trial) and overlap(trial.rows, steer.rows)]
    if steer.use == "ranked":
        touched = [trial for trial in touched if trial.training.made > steer.made]
    is_test = evidence.called(steer.rows, "test") and not evidence.called(steer.rows, "validation")
    untouched = [
        trial
        for trial in reported
        if follows(trial)
        and separation(steer.rows, trial.rows)
        and not (is_test and (trial.in_folds or _is_validation(evidence, trial.rows)))
    ]
    if not touched or untouched:
        return None
    last = max(
        touched,
        key=lambda t: (
            _follows_from(t, steer),
            t.score is not None and not all(report.drawn for report in t.score.reports),
            t is own and steer.kind == "choice",
            same(t.rows, steer.rows),
            t.prediction.made,
        ),
    )
    score = last.score if last.score and not (last is own and steer.score.reports) else steer.score
    scored = _shown_at(score, steer) if score.reports else score.place
    names: dict[str, str | Place | Snippet] = {
        "data": spoken(last.prediction.subject, "the held-out set"),
        "score": scored,
        "code": Snippet(steer.place),
    }
    code, wording = (
        ("LK502", "default")
        if steer.kind == "choice"
        else ("LK501", "default" if steer.kind == "stop" else "checkpoint")
    )
    places = [last.related[0], (scored, "the score is reported here")]
    return Leak(
        code,
        _confidence(evidence, steer, own, touched, is_test=is_test),
        steer.place,
        wording,
        names,
        places,
    )


def _follows_from(trial: Trial, steer: Steer) -> bool:
    """Whether its model was set up with what this choice found."""
    influences = trial.training.influences
    chosen = steer.score in influences or any(
        s.score is steer.score for s in marks_of_kind(influences, Steer)
    )
    return chosen and trial.training.made > steer.made


def _shown_at(score: Score, steer: Steer) -> Place:
    """Where a score is first shown once the choice is made."""
    later = (report for report in score.reports if report.made > steer.made)
    return next(later, score.reports[-1]).place


def _is_validation(evidence: Evidence, rows: Rows) -> bool:
    return evidence.called(rows, "validation") and not evidence.called(rows, "test")


def _confidence(
    evidence: Evidence, steer: Steer, own: Trial, touched: list[Trial], *, is_test: bool
) -> Confidence:
    # Cross-validation is the way to choose between models, but not between thresholds.
    retrained = set(steer.score.loops) <= set(own.prediction.loops)
    if own.in_folds and steer.kind == "choice" and retrained:
        # Unless the winner is then tried on them again, as if they were new.
        return "medium" if any(_follows_from(trial, steer) for trial in touched) else "low"
    if is_test:
        return "medium" if own.in_folds or steer.use == "ranked" else "high"
    # A validation set is there to steer by. What matters is that its score is the result.
    loops = (
        set(steer.score.loops).intersection(steer.loops or steer.score.loops)
        if steer.score.kind != "monitor"
        else set()
    )
    scores = [steer.score, *(trial.score for trial in touched if trial.score)]
    # A curve of the epochs is a log too, even with its best point marked.
    curves = [s for s in scores if steer.kind != "choice" and s.made < steer.made]
    reports = [r for s in scores for r in s.reports if not (r.drawn and s in curves)]
    only_logged = bool(loops) and all(loops <= set(report.loops) for report in reports)
    # A callback's score is printed after each epoch, before the choice has any effect.
    only_logged |= all(any(lp.place == steer.place for lp in r.loops) for r in reports)
    handed_in = not own.in_folds and any(s.kind == "parameter" for s in steer.rows.sources)
    elsewhere = handed_in or _has_a_spare_part(evidence, steer, own)
    elsewhere = elsewhere or any(
        score.reports and not score.prediction.trainings and score.prediction.model.reset > 0
        for score in evidence.flow.events(Score)
        if not score.prediction.trains
        and (own.training.model.saved or _in_one_file(score.place, steer.place))
    )
    return "low" if only_logged or elsewhere else "medium"


def _in_one_file(first: Place, second: Place) -> bool:
    return first.cell.document is second.cell.document


def _has_a_spare_part(evidence: Evidence, steer: Steer, own: Trial) -> bool:
    """Whether a third part was set aside, to be scored out of view."""
    used = (steer.rows, own.training.features.rows)
    return (
        related(*used)
        and not own.in_folds
        and any(
            split.held[0].rows.sources == steer.rows.sources
            and (
                evidence.called(part[0].rows, "test")
                or (
                    _is_validation(evidence, steer.rows)
                    and split.cut.kind == "split"
                    and not evidence.called(part[0].rows, "train")
                )
            )
            and all(relate(part[0].rows, rows) is Relation.DISJOINT for rows in used)
            for split in evidence.flow.events(Split)
            if bears_on(split, steer.entry, steer.rows)
            for part in (split.held, split.kept)
        )
    )


def _searched(evidence: Evidence) -> Iterator[Leak]:
    """Parameters that a search chose on all rows, tried on some of the same."""
    for trial in evidence.held_out:
        for steer in marks_of_kind(trial.training.influences, Steer):
            if (
                steer.kind == "search"
                and trial.reported
                and trial.score
                and overlap(trial.rows, steer.rows)
                and (not trial.in_folds or within(trial.rows, steer.rows))
            ):
                names: dict[str, str | Place | Snippet] = {"score": trial.score.place}
                drawn = all(report.drawn for report in trial.score.reports)
                yield Leak(
                    "LK502",
                    ("low" if drawn else "medium") if trial.in_folds else "high",
                    steer.place,
                    "search",
                    names,
                    trial.related,
                )


def _reused(evidence: Evidence, steered: set[int]) -> Iterator[Leak]:
    by_entry: dict[int, list[Trial]] = defaultdict(list)
    for trial in evidence.held_out:
        if trial.reported and trial.prediction.entry not in steered:
            by_entry[trial.prediction.entry].append(trial)
    for trials in by_entry.values():
        last = trials[-1]
        again = len({trial.training for trial in trials}) >= _MANY_MODELS or any(
            trial.score and trial.score.loops and trial.training.loops for trial in trials
        )
        if (
            again
            and last.score
            and not last.in_folds
            and all(overlap(t.rows, last.rows) for t in trials)
        ):
            names: dict[str, str | Place | Snippet] = {
                "data": spoken(last.prediction.subject, "the held-out set")
            }
            yield Leak("LK503", "low", last.score.place, "default", names, last.related[:1])
