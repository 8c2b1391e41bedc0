"""Which rows a value holds: their source and the cuts made since."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Literal, NamedTuple

from leaklint.flow.amounts import Amount
from leaklint.flow.clock import Loop, tick
from leaklint.flow.tuples import build, often_replaced
from leaklint.sources.document import Place

SourceKind = Literal["stored", "aggregate", "synthetic", "literal", "parameter", "unknown"]
CutKind = Literal["split", "folds", "sample", "slice", "mask", "named", "opaque"]
TRAIN, TEST = "train", "test"
# The names of sources that start empty, are random, or were collected out of view.
BLANK, NOISE, GATHERED = "blank", "noise", "gathered"
# A source of these kinds may be no data at all.
VAGUE = ("parameter", "unknown")
_MOST_PIECES = 16
_MADE = attrgetter("made")


class Sign(NamedTuple):
    """A place in the code that shows something about the data."""

    place: Place
    sure: bool


@dataclass(eq=False, repr=False)
class Source:
    """Where rows first appear: a file, a query, a summary of other rows, or unseen code."""

    kind: SourceKind
    place: Place
    name: str = ""
    # The loop that makes a new one on each pass.
    loop: Loop | None = None
    # Columns that the code shows to hold the same value in several rows.
    repeated: dict[str, Sign] = field(default_factory=dict)
    mentioned: set[str] = field(default_factory=set)
    # Columns that the code reads as dates.
    dated: set[str] = field(default_factory=set)
    # For a summary by groups, the keys that label its rows and are none of its columns.
    keys: tuple[str, ...] = ()
    # For the distinct values of a column, the rows that they were found in.
    found_in: Rows | None = None
    joined_by_time: bool = False
    paired: Source | None = None
    # When and where the same place was read.
    reads: list[tuple[int, Place]] = field(default_factory=list)

    @property
    def root(self) -> Source:
        """The one source that stands for all that were paired row by row with this one."""
        return self.paired.root if self.paired else self

    def last_read(self, before: int) -> Place:
        return _last(self.reads, before) or self.place

    @property
    def made_up(self) -> bool:
        """Whether the program invents these rows, rather than reads or gathers them."""
        return self.kind in ("synthetic", "literal") and self.name not in (BLANK, GATHERED)


@dataclass(eq=False, repr=False)
class Cut:
    """One way of dividing rows. Its parts are told apart by their side."""

    kind: CutKind
    parent: Rows
    # Where chance came in, if it decides the side that a row falls on.
    shuffled: Place | None = None
    seed: Hashable = None
    stratified: bool = False
    keeps_groups: bool = False
    keeps_time: bool = False
    # The columns that a mask tests.
    columns: frozenset[str] = frozenset()
    # The loops that go through its folds.
    loops: list[Loop] = field(default_factory=list)
    # For a mask that joins several tests with "and", the parts that they pick.
    all_of: tuple[Part, ...] = ()
    parts: dict[Hashable, Part] = field(default_factory=dict)

    def by_entity(self, rows: Rows) -> bool:
        """Whether it divides the distinct values of a column, and these rows only through those."""
        return self.parent.sources[0].kind == "aggregate" and self.parent.sources != rows.sources

    def part(self, side: Hashable, place: Place) -> Part:
        part = self.parts.get(side) or self.parts.setdefault(side, Part(self, side, place))
        part.taken.append((tick(), place))
        return part


@dataclass(eq=False, repr=False)
class Part:
    cut: Cut
    side: Hashable
    place: Place
    made: int = field(default_factory=tick)
    # When and where it was taken: the same seed or bound gives the same part again.
    taken: list[tuple[int, Place]] = field(default_factory=list)

    @property
    def operator(self) -> str | None:
        """Of the comparison that picks these rows, if one does."""
        return self.side.operator if isinstance(self.side, Comparison) else None

    def last_taken(self, before: int) -> Place:
        return _last(self.taken, before) or self.place


def _last(times: list[tuple[int, Place]], before: int) -> Place | None:
    return next((place for when, place in reversed(times) if when < before), None)


class Span(NamedTuple):
    """The side of a slice."""

    start: Amount
    stop: Amount


class Comparison(NamedTuple):
    """The side of a mask."""

    operator: str
    bound: Hashable


MISSING = Comparison("==", "<missing>")


class Other(NamedTuple):
    """Everything that is not on a side."""

    side: Hashable


class Piece(NamedTuple):
    source: Source
    parts: frozenset[Part] = frozenset()


@dataclass(frozen=True)
class Order:
    kind: Literal["shuffled", "sorted", "descending"]
    key: Hashable
    place: Place = field(compare=False)


@dataclass(eq=False, repr=False)
class Resampled:
    """A statement that added or removed rows."""

    kind: Literal["oversampled", "copied", "windows", "undersampled", "reshuffled"]
    place: Place
    rows: Rows
    subject: Place | None = None
    # The columns that decided which rows were kept.
    by: frozenset[str] = frozenset()
    sure: bool = True
    # Whether the copies follow all the originals, so that even a slice parts them.
    appended: bool = False
    made: int = field(default_factory=tick)


@often_replaced
class Rows(NamedTuple):
    pieces: tuple[Piece, ...]
    order: Order | None = None
    resampled: frozenset[Resampled] = frozenset()
    # What shows that they are a time series.
    timeline: Sign | None = None
    # The blocks of a concatenation, while their order still holds.
    blocks: tuple[Rows, ...] = ()
    # Columns known to have no repeated value left.
    unique: frozenset[str] = frozenset()

    @staticmethod
    def of(source: Source) -> Rows:
        return Rows((build(Piece, (source, frozenset())),))

    @property
    def sources(self) -> list[Source]:
        if len(self.pieces) == 1:
            return [self.pieces[0].source]
        return list({piece.source: None for piece in self.pieces})

    @property
    def vague(self) -> bool:
        for source, parts in self.pieces:  # noqa: SIM110 - asked of nearly every value
            if parts or source.kind not in VAGUE:
                return False
        return True

    @property
    def blank(self) -> bool:
        """Whether they were made empty, to be filled."""
        for source, _ in self.pieces:
            if source.kind != "synthetic" or source.name != BLANK:
                return False
        return True

    @property
    def parts(self) -> list[Part]:
        """Every part that narrows these rows, oldest first."""
        pieces = self.pieces
        parts = pieces[0].parts if len(pieces) == 1 else {p for each in pieces for p in each.parts}
        return sorted(parts, key=_MADE)

    @property
    def newest_first(self) -> bool:
        return self.order is not None and (self.order.kind, self.order.key) == (
            "descending",
            "time",
        )

    @property
    def resamplings(self) -> list[Resampled]:
        return sorted(self.resampled, key=lambda step: step.made)

    def narrowed(self, *parts: Part) -> Rows:
        pieces = (Piece(piece.source, piece.parts.union(parts)) for piece in self.pieces)
        return self._replace(pieces=tuple(dict.fromkeys(pieces)), blocks=())

    def ordered(self, order: Order | None) -> Rows:
        return self._replace(order=order, blocks=())

    def after(self, resampling: Resampled) -> Rows:
        return self._replace(resampled=self.resampled | {resampling}, blocks=())


_NEGATED = {"<": ">=", ">": "<=", "==": "!=", "in": "not in"}
_NEGATED |= {after: before for before, after in _NEGATED.items()}


def opposite(side: Hashable) -> Hashable:
    if isinstance(side, Comparison):
        return Comparison(_NEGATED[side.operator], side.bound)
    if isinstance(side, Other):
        return side.side
    if side in (TRAIN, TEST):
        return TEST if side == TRAIN else TRAIN
    return Other(side)


def stack(blocks: Iterable[Rows]) -> Rows:
    """The rows of a concatenation."""
    blocks = tuple(blocks)
    if len(blocks) == 1:
        return blocks[0]
    pieces = _rejoined(list(dict.fromkeys(piece for block in blocks for piece in block.pieces)))
    return Rows(
        tuple(pieces[:_MOST_PIECES]),
        resampled=frozenset().union(*(block.resampled for block in blocks)),
        timeline=next((block.timeline for block in blocks if block.timeline), None),
        blocks=blocks[:_MOST_PIECES],
    )


def _rejoined(pieces: list[Piece]) -> list[Piece]:
    """Both sides of a cut, put back together, are the rows that it divided."""
    for first in pieces[:_MOST_PIECES]:
        for part in sorted(first.parts, key=lambda part: -part.made):
            other = part.cut.parts.get(opposite(part.side))
            whole = Piece(first.source, first.parts - {part})
            if other and (second := Piece(first.source, whole.parts | {other})) in pieces:
                merged = [whole if piece == first else piece for piece in pieces if piece != second]
                return _rejoined(list(dict.fromkeys(merged)))
    return pieces


def pair(first: Rows, second: Rows) -> None:
    """Record that two values from different sources describe the same rows."""
    if len(first.pieces) == len(second.pieces) == 1:
        a, b = first.pieces[0], second.pieces[0]
        if a.source.root is not b.source.root and len(a.parts) == len(b.parts):
            b.source.root.paired = a.source.root
