"""Each training paired with the rows that its model is then tried on."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

from leaklint.checks.leak import Confidence, Snippet
from leaklint.flow.events import Prediction, Score, Split, Steer, Training
from leaklint.flow.graph import Flow
from leaklint.flow.lineage import Marks
from leaklint.flow.relations import Separation, overlap, related, separation, within
from leaklint.flow.rows import Part, Rows
from leaklint.libraries.words import any_suggests
from leaklint.settings import Settings
from leaklint.sources.document import Place

RANKS: dict[Confidence, int] = {"low": 0, "medium": 1, "high": 2}


def least(*confidences: Confidence) -> Confidence:
    return min(confidences, key=RANKS.__getitem__)


def spoken(place: Place | None, otherwise: str) -> Snippet | str:
    return Snippet(place) if place else otherwise


def bears_on(split: Split, entry: int, rows: Rows) -> bool:
    """Two scripts that only read one file are separate experiments."""
    return split.entry == entry or any(part.cut is split.cut for part in rows.parts)


@dataclass(eq=False, repr=False)
class Trial:
    training: Training
    prediction: Prediction
    score: Score | None
    rows: Rows
    # None unless the rows are held out from this training.
    held: Separation | None

    @property
    def reported(self) -> bool:
        return self.score is not None and bool(self.score.reports)

    @property
    def held_part(self) -> Part | None:
        """The side of a cut that is held out. Rows from another source have none."""
        return self.held.held if self.held else None

    @property
    def feature_marks(self) -> Marks:
        return self.training.features.marks | self.prediction.features.marks

    @property
    def marks(self) -> Marks:
        """All that bears on it: through the features, the label or the model's settings."""
        label = self.training.label
        return self.feature_marks.union(self.training.influences, label.marks if label else ())

    @property
    def in_folds(self) -> bool:
        cut = self.held_part.cut if self.held_part else None
        first_only = cut and cut.loops and all(loop.runs_once for loop in cut.loops)
        return cut is not None and cut.kind == "folds" and not first_only

    @property
    def split(self) -> Place:
        """Where the rows were set apart."""
        if self.held_part:
            return self.held_part.last_taken(self.prediction.made)
        return self.rows.pieces[0].source.last_read(self.prediction.made)

    @property
    def related(self) -> list[tuple[Place, str]]:
        places = [(self.training.place, "the model is trained here")]
        if self.held:
            own = self.held_part is not None
            label = "the folds are made here" if self.in_folds else "rows are held out here"
            places.insert(0, (self.split, label if own else "the held-out rows come from here"))
        if self.score:
            return [*places, (self.score.place, "the model is scored here")]
        return [*places, (self.prediction.place, "the model predicts here")]


class Evidence:
    """What every check asks of a flow."""

    def __init__(self, flow: Flow, settings: Settings) -> None:
        self.flow = flow
        self.settings = settings

    @cached_property
    def scores(self) -> list[Score]:
        return [score for score in self.flow.events(Score) if not score.by_row]

    @cached_property
    def trials(self) -> list[Trial]:
        scores: dict[Prediction, list[Score | None]] = defaultdict(list)
        seen: dict[tuple[object, ...], Score] = {}
        for score in self.scores:
            # Many metrics of one prediction are one trial, led by one that is reported.
            key = (score.prediction, score.rows, score.kind)
            if key not in seen or (score.reports and not seen[key].reports):
                seen[key] = score
        for score in seen.values():
            scores[score.prediction].append(score)
        trials = []
        for prediction in self.flow.events(Prediction):
            for judge in [] if prediction.trains else scores[prediction] or [None]:
                rows = judge.rows if judge else prediction.features.rows
                for training in prediction.trainings:
                    held = separation(training.features.rows, rows)
                    trials.append(Trial(training, prediction, judge, rows, held))
        return trials

    @cached_property
    def held_out(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.held]

    @cached_property
    def _steering(self) -> set[Prediction]:
        return {steer.score.prediction for steer in self.flow.events(Steer)}

    @cached_property
    def in_sample(self) -> set[Prediction]:
        """Predictions that are tried on the training rows, on a part of them, or on all rows."""
        return {
            t.prediction
            for t in self.trials
            if not t.held
            and overlap(t.rows, trained := t.training.features.rows)
            and (within(t.rows, trained) or within(trained, t.rows))
        }

    @cached_property
    def _reported_rows(self) -> dict[int, dict[Rows, int]]:
        """For each entry, when each held-out set last gave a reported score."""
        found: dict[int, dict[Rows, int]] = defaultdict(dict)
        for trial in self.held_out:
            if trial.reported and trial.score and trial.score.kind == "metric":
                found[trial.prediction.entry][trial.rows] = trial.score.made
        return found

    @cached_property
    def untried_splits(self) -> list[Split]:
        """Splits whose test part no model in view is tried on. A model that is trained decides."""
        trials = {(t.prediction.entry, t.rows, t.reported) for t in self.held_out}
        # A clusterer only makes features.
        models = [t for t in self.flow.events(Training) if "unsupervised" not in t.model.traits]
        found = []
        for split in self.flow.events(Split):
            rows = split.kept[0].rows
            if split.cut.kind == "slice" and not self.called(rows, "train"):
                continue
            tried = [
                (other, shown) for entry, other, shown in trials if bears_on(split, entry, other)
            ]
            if any(shown and related(rows, other) for other, shown in tried):
                continue
            own = (t for t in models if bears_on(split, t.entry, t.features.rows))
            trained = [t for t in own if related(t.features.rows, rows)]
            on_this = [t.features for t in trained if within(t.features.rows, rows)]
            if not any(overlap(split.held[0].rows, other) for other, _ in tried) and (
                on_this or not trained
            ):
                kept = on_this[0] if on_this else split.kept[0]
                found.append(replace(split, kept=(kept,), held=(kept.on(split.held[0].rows),)))
        return found

    def steers(self, trial: Trial) -> bool:
        """Whether its score is there to guide training, or at least does so."""
        return (
            trial.score is not None and trial.score.kind != "metric"
        ) or trial.prediction in self._steering

    def weight(self, trial: Trial, touched: Rows) -> Confidence:
        """How much it matters that this trial's rows are among the `touched` ones."""
        score = trial.score
        if score is None:
            # What unseen code returns, and a model then acts on, may be no data set at all.
            return (
                "low"
                if all(s.kind == "unknown" for s in trial.rows.sources) and not trial.rows.parts
                else "medium"
            )
        unused = score.silent and trial.prediction not in self._steering
        if (score.kind == "search" or unused) and not score.reports:
            return "low"
        if any(within(trial.rows, other.features.rows) for other in trial.prediction.trainings):
            # An earlier training of the same model saw these rows, which is the graver fault.
            return "low"
        if (self.steers(trial) or not score.reports) and any(
            not overlap(rows, touched) and (made > score.made or not score.reports)
            for rows, made in self._reported_rows[score.entry].items()
        ):
            return "low"
        return "high" if trial.held and trial.held.sure and score.reports else "medium"

    def called(self, rows: Rows, kind: str) -> bool:
        """Whether the user's names for these rows suggest `train`, `test` or `validation`."""
        return any_suggests(self.flow.names(rows), kind)
