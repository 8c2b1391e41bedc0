"""What the code shows about each step: the rows it saw, and how they stand to the scored ones."""

from __future__ import annotations

from collections import defaultdict
from functools import partial

from leaklint.checks.labels import shown
from leaklint.checks.trials import Trial
from leaklint.flow.events import Prediction, Score, Steer, Training
from leaklint.flow.lineage import ASSUMED, Ahead, Lagged, Learned, marks_of_kind
from leaklint.flow.relations import Relation, relate, separation
from leaklint.flow.rows import Cut, Resampled, Rows, Source
from leaklint.libraries.words import names_entity
from leaklint.outline.naming import RESAMPLINGS, listed, listed_sites, quoted
from leaklint.outline.steps import CUTS, LEARNED, Site, Step
from leaklint.outline.tracing import Trace
from leaklint.sheet.subjects import Subject, Subjects, Topic

_ORIGINS = {
    "stored": "Data is read here. The name of its file or table is not determined.",
    "aggregate": "Other rows are summarised here.",
    "synthetic": "Values are generated here.",
    "literal": "A table is built here. Where its values come from is not determined.",
    "parameter": "The data is handed in from elsewhere. Its origin is not determined.",
    "unknown": "The data first appears here. Where it comes from is not determined.",
}
_METHODS = {
    "split": "A library divides",
    "folds": "Folds are made of",
    "sample": "A sample is drawn from",
    "slice": "Positions divide",
    "mask": "A condition divides",
    "named": "Names of stored parts divide",
    "opaque": "A rule that is not determined divides",
}
_STEERS = {
    "search": "It searches for settings by cross-validation on",
    "stop": "Training stops, or keeps its best round, by a score on",
    "checkpoint": "It keeps or picks a state of the model by a score on",
    "choice": "It chooses by a score on",
}
_COMPARES = "It compares or ranks scores, to an end that is not determined, on"


class StepFacts:
    def __init__(self, trace: Trace, subjects: Subjects) -> None:
        self._trace, self._subjects = trace, subjects
        self._names, self._sites = trace.names, trace.sites
        # The trials that each training, learned step and resampling has a part in.
        self._trials: dict[object, list[Trial]] = defaultdict(list)
        self._trials_of: dict[Prediction, list[Trial]] = defaultdict(list)
        for trial in trace.trials:
            training = trial.training
            for record in (
                training,
                *trial.marks,
                *training.features.rows.resampled | trial.rows.resampled,
            ):
                self._trials[record].append(trial)
            self._trials_of[trial.prediction].append(trial)
        self._trainings = {step.site for step in trace.graph if step.kind == "train"}

    def collect(self) -> None:
        trace = self._trace
        for step in sorted(trace.graph, key=lambda step: (step.kind != "train", step)):
            subject = self._subjects.get(self._topic(step), quoted(step.site.code), site=step.site)
            subject.basis |= {step.site.digest, f"{step.kind} {step.what}"}
            for source in trace.records(step, Source):
                subject.say(
                    f"It reads {quoted(step.what)}." if step.what else _ORIGINS[source.kind]
                )
                self._repeats(source)
            for cut in trace.records(step, Cut):
                self._cut(subject, cut, trace.graph.nodes[step]["sites"])
            for learned in trace.records(step, Learned):
                self._learned(subject, learned)
            for resampled in trace.records(step, Resampled):
                self._resampled(subject, resampled)
            if trace.records(step, Ahead):
                subject.say("It can bring values of later rows into a feature.")
            for training in trace.records(step, Training):
                self._training(subject, training)
            for score in trace.records(step, Score):
                self._score(subject, score)
            for prediction in trace.records(step, Prediction):
                start = "It makes predictions, of which no score was found, for"
                fact = self._on_rows(subject, start, prediction.features.rows)
                self._model(subject, fact, prediction)
            for steer in trace.records(step, Steer):
                start = _STEERS[steer.kind] if steer.use == "made" else _COMPARES
                self._on_rows(subject, start, steer.rows)

    def _topic(self, step: Step) -> Topic:
        if step.kind in CUTS:
            return "split"
        if step.kind in ("source", "selection"):
            return "source" if step.kind == "source" else "selection"
        if step.kind in (*LEARNED, "resample", "look-ahead"):
            return "preprocessing"
        if step.kind in ("score", "predict"):
            # A search or an early stop scores within the call that trains.
            inner = all(score.kind != "metric" for score in self._trace.records(step, Score))
            return "modelling" if inner and step.site in self._trainings else "evaluation"
        return "modelling"

    def _on_rows(self, subject: Subject, start: str, rows: Rows) -> str:
        """Say which rows a step works on. One statement may work on several sets in turn."""
        fact = f"{start}: {self._names.rows(rows)}."
        subject.say(fact)
        subject.basis.add(self._names.digest(rows))
        return fact

    def _cut(self, subject: Subject, cut: Cut, sites: set[Site]) -> None:
        say = partial(subject.say, under=self._on_rows(subject, _METHODS[cut.kind], cut.parent))
        subject.basis |= {site.digest for site in sites}
        if others := sites - {subject.site}:
            say("The same division, or a part of it, is also made at ", others, ".")
        if columns := sorted(filter(None, cut.columns)):
            say(f"The condition is on {listed(map(shown, columns))}.")
        if cut.shuffled:
            where = self._sites(cut.shuffled)
            say("The rows are shuffled, or drawn at random, at ", [where], ".")
            subject.basis.add(where.digest)
        else:
            say("No shuffling was found. Which side is later in time is not determined.")
        # A splitter that is not in view is given both traits, so that it raises no finding.
        if cut.keeps_groups and not cut.keeps_time:
            say("The splitter keeps each group that it is given on one side.")
        else:
            say("Whether related rows stay on one side is not determined.")

    def _repeats(self, source: Source) -> None:
        for column, sign in source.repeated.items():
            if names_entity(column):
                subject = self._subjects.get("dependence", f"Column {quoted(shown(column))}")
                end = " suggests that several rows share a value of it."
                subject.say("The code at ", [self._sites(sign.place)], end)
                subject.basis.add(column)

    def _learned(self, subject: Subject, mark: Learned) -> None:
        what = f" ({quoted(mark.what)})" if mark.what and mark.kind != "statistic" else ""
        verb = {
            "fit": f"It is fitted{what} on",
            "statistic": "It takes a statistic of",
            "selection": f"It helps to choose features{what}, using",
        }[mark.kind]
        fact = self._on_rows(subject, verb, mark.rows)
        if not mark.sure:
            subject.say("leaklint does not know this object: what it learns is not determined.")
        if "supervised" in mark.traits:
            subject.say("It is given their labels too.", under=fact)
        self._stand(subject, fact, mark.rows, self._trials[mark])

    def _resampled(self, subject: Subject, step: Resampled) -> None:
        name = RESAMPLINGS[step.kind] if step.sure else "resampling"
        fact = self._on_rows(subject, f"It applies {name} to", step.rows)
        for trial in self._trials[step]:
            through = step in trial.rows.resampled
            verdict = " can include the result." if through else " are not traced to the result."
            subject.say(f"{self._tried(trial)} at ", [self._site(trial)], verdict, fact)
            subject.basis.add(verdict)
        note = self._subjects.get("dependence", subject.title, site=subject.site)
        note.say(f"It applies {name} to rows.")
        note.basis |= subject.basis

    def _training(self, subject: Subject, training: Training) -> None:
        features = training.features
        fact = self._on_rows(subject, "It trains on", features.rows)
        if ASSUMED in features.marks:
            subject.say("They pass through code whose effect is not determined.", under=fact)
        self._stand(subject, fact, features.rows, self._trials[training])
        lags = marks_of_kind(features.marks, Lagged)
        timeline = features.rows.timeline
        places = [lag.place for lag in lags] + ([timeline.place] if timeline else [])
        if places:
            time = self._subjects.get("time", "Signs of a time series")
            time.say(
                "The code at ", map(self._sites, places), " suggests that rows are in time order."
            )
            time.basis |= {self._sites(place).digest for place in places}

    def _score(self, subject: Subject, score: Score) -> None:
        if subject.topic == "modelling":
            fact = self._on_rows(subject, "While it trains, it scores", score.rows)
        else:
            fact = self._on_rows(subject, "Its output is scored on", score.rows)
            self._model(subject, fact, score.prediction)
        if (site := self._sites(score.place)) != subject.site:
            subject.say("The score is computed at ", [site], ".", fact)
            subject.basis.add(site.digest)
        if score.reports:
            first = self._sites(score.reports[0].place)
            subject.say(
                "It is printed, logged, returned or saved by the code at ", [first], ".", fact
            )

    def _model(self, subject: Subject, fact: str, prediction: Prediction) -> None:
        sites = [self._sites(training.place) for training in prediction.trainings]
        if not sites:
            subject.say("Where the model was trained is not determined.", under=fact)
        elif set(sites) != {subject.site}:
            subject.say("The model is trained at ", sites, ".", fact)
        subject.basis |= {site.digest for site in sites}
        for trial in self._trials_of[prediction]:
            subject.basis.add(self._names.digest(trial.training.features.rows))

    def _stand(self, subject: Subject, fact: str, rows: Rows, trials: list[Trial]) -> None:
        """Say how the rows that a step saw stand to each set that its model is tried on."""
        for trial in trials:
            verdict, split = self._verdict(rows, trial)
            subject.say(
                f"{self._tried(trial)} at ", [self._site(trial)], f" {verdict}{split}.", fact
            )
            subject.basis.add(verdict)
        if not trials:
            subject.say("How they stand to any test rows is not determined.", under=fact)

    def _verdict(self, rows: Rows, trial: Trial) -> tuple[str, str]:
        relation = relate(rows, trial.rows)
        roots, tried = ({source.root for source in each.sources} for each in (rows, trial.rows))
        if relation is Relation.OVERLAP and ASSUMED not in trial.feature_marks:
            return "include some of these", ""
        apart = separation(rows, trial.rows) if relation is Relation.DISJOINT else None
        if apart and apart.held and roots == tried:
            where = f" at {quoted(self._names.cut_site(apart.held.cut))}"
            shared = rows.resampled & trial.rows.resampled
            if copies := [self._sites(s.place) for s in shared if s.kind != "undersampled"]:
                where += (
                    f", but the step at {listed_sites(copies)} may put the same data on both sides"
                )
            return "are on the other side of the division", where
        if roots.isdisjoint(tried):
            return "are traced to another source; whether the two share rows is not determined", ""
        return "may or may not include some of these: that is not determined", ""

    def _tried(self, trial: Trial) -> str:
        """The part is named because one line may score several."""
        sides = [self._names.side(p) for p in trial.rows.parts if self._names.divides(p.cut)]
        which = next((f" ({side})" for side in reversed(sides) if not side.startswith("part")), "")
        return f"The rows{which} {'scored' if trial.score else 'predicted'}"

    def _site(self, trial: Trial) -> Site:
        return self._sites(trial.prediction.place)
