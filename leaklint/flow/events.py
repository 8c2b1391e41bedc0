"""What a program does with rows: it trains, predicts, scores, and lets scores steer."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from leaklint.flow.clock import Loop, tick
from leaklint.flow.lineage import Column, Learned, Mark
from leaklint.flow.rows import Cut, Rows
from leaklint.flow.table import Table
from leaklint.sources.document import Place

Use = Literal["made", "ranked", "idle"]


@dataclass(eq=False, repr=False)
class Model:
    traits: frozenset[str] = frozenset()
    # The library's names for its class, and for those inside it. Empty if any is unknown.
    classes: frozenset[str] = frozenset()
    born: int = field(default_factory=tick)
    # The loops that it was made in.
    loops: tuple[Loop, ...] = ()
    # Whether unseen code got hold of it, and may have scored it.
    escaped: bool = False
    saved: bool = False
    # When its weights were last replaced.
    reset: int = -1
    trainings: tuple[Training, ...] = ()


@dataclass(eq=False, repr=False, kw_only=True)
class Event:
    place: Place
    # The script, notebook or uncalled function whose run it is part of.
    entry: int = 0
    loops: tuple[Loop, ...] = ()
    task: str | None = None
    # The outermost call to the project's own code that led here.
    called_at: Place | None = None
    made: int = field(default_factory=tick)


@dataclass(eq=False, repr=False, kw_only=True)
class Report(Event):
    # Whether it is a point in a chart, rather than a number.
    drawn: bool = False


@dataclass(eq=False, repr=False, kw_only=True)
class Training(Event):
    model: Model
    features: Table
    label: Table | None
    # The user's expressions for the model and for its features.
    learner: Place | None = None
    subject: Place | None = None
    # What else shaped it: the statistics in its loss, or the search that set its parameters.
    influences: frozenset[Mark] = frozenset()


@dataclass(eq=False, repr=False, kw_only=True)
class Prediction(Event, Mark):
    model: Model
    trainings: tuple[Training, ...]
    features: Table
    subject: Place | None = None
    # Whether it is the forward pass of a training step.
    trains: bool = False
    # Whether unseen code got hold of it, and may have scored it.
    escaped: bool = False
    # Each time that a number computed from it was reported.
    reports: list[Report] = field(default_factory=list)


@dataclass(eq=False, repr=False, kw_only=True)
class Score(Event, Mark):
    prediction: Prediction
    rows: Rows
    truth: Table | None = None
    # `monitor` is a library's own log of training; `search` ranks the candidates of a search.
    kind: Literal["metric", "monitor", "search"] = "metric"
    # Whether it is still a residual for each row, which is no score until it is summed up.
    by_row: bool = False
    # Whether it is a library's own score that the library was told not to show.
    silent: bool = False
    # Each time that it was printed, logged, returned or saved.
    reports: list[Report] = field(default_factory=list)


@dataclass(eq=False, repr=False)
class Candidates(Mark):
    """A collection of scores, one for each setting that was tried."""

    scores: frozenset[Score]
    # Whether they are the points of one curve, which a pick may only be meant to describe.
    curve: bool = False


@dataclass(eq=False, repr=False, kw_only=True)
class Steer(Event, Mark):
    kind: Literal["stop", "checkpoint", "choice", "search"]
    rows: Rows
    score: Score
    # The scores that were in view of this choice, its own among them.
    among: tuple[Score, ...] = ()
    # `ranked` scores are for a person to choose from; an `idle` pick has not been put to use.
    use: Use = "made"
    # The library's own name for the pick: `max`, `min`.
    what: str = ""


@dataclass(eq=False, repr=False, kw_only=True)
class Split(Event):
    cut: Cut
    kept: tuple[Table, ...]
    held: tuple[Table, ...]


@dataclass(eq=False, repr=False, kw_only=True)
class Fit(Event):
    """A learning transformer that is fitted and applied in one call."""

    learned: frozenset[Learned]


@dataclass(eq=False, repr=False, kw_only=True)
class Assignment(Event):
    """A column that looks ahead, stored in a frame or a variable."""

    name: str
    column: Column
    rows: Rows
    # The function that stores it in a frame: empty at the top level, and None for a variable.
    function: str | None = None
