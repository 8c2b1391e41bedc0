"""What one column is computed from, and what shaped it on the way."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeVar

from leaklint.flow.amounts import ZERO, Amount
from leaklint.flow.clock import tick
from leaklint.flow.rows import Rows, Source
from leaklint.flow.tuples import build, often_replaced
from leaklint.sources.document import Place

NO_NAMES: frozenset[str] = frozenset()
_MOST_READS = 64
_MOST_PATHS = 8


class Mark:
    """A fact that travels with a value into everything computed from it."""

    made: int = -1


Marks = frozenset[Mark]
NO_MARKS: Marks = frozenset()
# The value went through code that is not in view.
ASSUMED = Mark()
# The column may have been left out by a selection that could not be followed.
MAYBE = Mark()
# The value is a date or a time.
DATED = Mark()
# The value tells only whether another is missing.
MISSINGNESS = Mark()
# The value is a number that stands for a category.
CODED = Mark()
# The value describes the columns of a table, and picks several of them.
SCHEMA = Mark()
# The value is a time, cut down to the period that it falls in.
TRUNCATED = Mark()
# The value is the outcome of a comparison, or the bin that another falls in.
BINNED = Mark()
# The value was drawn at random.
RANDOM = Mark()
# The value is a collection of scores, sorted.
RANKED = Mark()

M = TypeVar("M", bound=Mark)


def marks_of_kind(marks: Iterable[Mark], kind: type[M]) -> list[M]:
    if not marks:
        return []
    found = [mark for mark in marks if isinstance(mark, kind)]
    return sorted(found, key=lambda mark: mark.made) if len(found) > 1 else found


@often_replaced
class Read(NamedTuple):
    """A column of a source, over a range of rows relative to the row at hand."""

    source: Source
    # None stands for every column but those `without`.
    name: str | None
    without: frozenset[str] = NO_NAMES
    # None for a window that reaches back without a known limit.
    first: Amount | None = ZERO
    last: Amount = ZERO
    # The column assignments that it has passed through.
    via: tuple[Place, ...] = ()

    def covers(self, other: Read) -> bool:
        """Whether the cells that `other` reads are among those that this one reads."""
        if self.source is not other.source or other.name is None or other.first is None:
            return False
        if self.name != other.name and not self._includes(other.name):
            return False
        starts_before = self.first is None or self.first.at_most(other.first)
        return starts_before and other.last.at_most(self.last)

    def _includes(self, name: str) -> bool:
        if self.name is not None or "[" in name:
            return False
        if name in ("#0", "#-1"):
            # The first and the last column differ from any other position, but not from a name.
            return name not in self.without and all(gone[:1] == "#" for gone in self.without)
        if not name[:1].isalpha():
            # Another position, or an unknown name, may be any of the dropped columns.
            return not self.without
        # One-hot encoding renames a column, and an unknown name may be this one.
        return not any(
            gone == name or gone.startswith(name + "_") or not gone[:1].isalnum()
            for gone in self.without
        )


@often_replaced
class Column(NamedTuple):
    reads: frozenset[Read] = frozenset()
    marks: Marks = NO_MARKS
    computed: bool = False

    def marked(self, marks: Iterable[Mark]) -> Column:
        return build(Column, (self.reads, self.marks.union(marks), self.computed))

    def named(self, name: str) -> Column:
        """One of the columns that this one stands for."""
        reads = [
            read._replace(name=name, without=NO_NAMES) if read.name is None else read
            for read in self.reads
            if name not in read.without
        ]
        return build(Column, (frozenset(reads), self.marks, self.computed))

    def excluding(self, names: Collection[str]) -> Column:
        if not names:
            return self
        reads = [
            read._replace(without=read.without.union(names)) if read.name is None else read
            for read in self.reads
        ]
        return build(Column, (frozenset(reads), self.marks, self.computed))

    @property
    def cells(self) -> frozenset[Read]:
        """What it reads, in one form whichever columns the code happens to have named."""
        cells = {read._replace(via=()) for read in self.reads}
        for rest in [read for read in cells if read.name is None and read.without]:
            named = cells & {rest._replace(name=n, without=frozenset()) for n in rest.without}
            without = rest.without.difference(read.name for read in named)
            cells = (cells - named - {rest}) | {rest._replace(without=without)}
        return frozenset(cells)

    @property
    def names(self) -> frozenset[str]:
        return frozenset(read.name for read in self.reads if read.name is not None)


def merged(columns: Iterable[Column], *, computed: bool = True) -> Column:
    reads: set[Read] = set()
    marks: set[Mark] = set()
    for column in columns:
        reads |= column.reads
        marks |= column.marks
        computed = computed or column.computed
    if len(reads) > _MOST_READS and any(len(read.via) > 1 for read in reads):
        reads = _fewer_paths(reads)
    return build(Column, (frozenset(reads), frozenset(marks), computed))


def _fewer_paths(reads: set[Read]) -> set[Read]:
    """Paths multiply in long chains of derived columns; the cells read are what matters."""
    starts: dict[tuple[object, ...], set[tuple[Place, ...]]] = defaultdict(set)
    for read in reads:
        starts[read[:-1]].add(read.via[:1])
    return {
        build(Read, (*cells, via))
        for cells, vias in starts.items()
        for via in (vias if len(vias) <= _MOST_PATHS else [()])
    }


@dataclass(eq=False, repr=False)
class Learned(Mark):
    """Fitted state or a statistic, and the rows that it was taken from."""

    kind: Literal["fit", "statistic", "selection"]
    place: Place
    rows: Rows
    # The library's own name for it: `StandardScaler`, `mean`.
    what: str
    subject: Place | None = None
    learner: Place | None = None
    reads: frozenset[Read] = frozenset()
    keys: frozenset[str] = frozenset()
    traits: frozenset[str] = frozenset()
    sure: bool = True
    # The columns that a transformer took in. Its `reads` are those of the label alone.
    inputs: frozenset[Read] = frozenset()
    made: int = field(default_factory=tick)


@dataclass(eq=False, repr=False)
class Filled(Mark):
    """These statistics stand in for missing values."""

    statistics: frozenset[Learned]


# The first index of a loop, and the one that it stops at.
Steps = tuple[Amount | None, Amount | None]


@dataclass(eq=False, repr=False)
class Ahead(Mark):
    """A step that brings in later rows."""

    kind: Literal["shift", "index", "window", "filter", "fill", "join", "bar", "events"]
    place: Place
    what: str
    # How many rows ahead, where that is known: a later lag can take it back.
    reach: Amount | None = None
    # For an index, the range that its loop steps through.
    steps: Steps | None = None
    made: int = field(default_factory=tick)


@dataclass(eq=False, repr=False)
class Lagged(Mark):
    """A step that only makes sense on rows in time order."""

    place: Place
    made: int = field(default_factory=tick)


@dataclass(eq=False, repr=False)
class Moved(Mark):
    """A date or a period with an offset added, as a key for joining other periods' rows."""

    place: Place


def timeless(marks: Marks) -> Marks:
    """The marks that still hold of a value which has no row of its own."""
    return frozenset(mark for mark in marks if not isinstance(mark, (Ahead, Lagged)))
