"""Rows with their columns: the state of a frame, an array, a tensor or a data set."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from operator import attrgetter
from typing import NamedTuple

from leaklint.flow.amounts import ZERO, Amount
from leaklint.flow.clock import Loop
from leaklint.flow.lineage import MAYBE, NO_MARKS, NO_NAMES, Column, Mark, Marks, Read, merged
from leaklint.flow.relations import within
from leaklint.flow.rows import Part, Piece, Rows, Source
from leaklint.flow.tuples import build, often_replaced
from leaklint.sources.document import Place

# The name of a lone column that has none.
UNNAMED = ""
_MARKS = attrgetter("marks")


class Grouping(NamedTuple):
    keys: tuple[str, ...]
    lineage: Column
    place: Place
    # Set for a grouping into periods of time: whether a period is stamped with its start.
    stamped_early: bool | None = None
    # Whether a summary has the keys as its row labels.
    indexes: bool = False


class Window(NamedTuple):
    size: Amount | None
    centred: bool
    place: Place
    # Whether it runs along each row's own cells.
    across: bool = False


class Element(NamedTuple):
    """One row, batch or group, taken on a pass of a loop."""

    loop: Loop | None
    # What all the passes add up to.
    whole: Rows
    # A statistic of a single row, window or batch learns nothing about the others.
    single: bool = True


@often_replaced
class Table(NamedTuple):
    rows: Rows
    columns: Mapping[str, Column]
    # The columns that the code has not named; None if there are no others.
    rest: Column | None = None
    # Whether a subscript is a column label, as in a data frame.
    labelled: bool = False
    library: str | None = None
    # The parts that it selects, if it is a boolean mask.
    mask: tuple[Part, ...] = ()
    # Whether it holds row numbers or index labels.
    positions: bool = False
    element: Element | None = None
    # Whether it is a list's worth of elements.
    listed: bool = False
    # Whether a subscript picks among its chunks, and not among its rows.
    chunked: bool = False
    view: Grouping | Window | None = None
    # Inputs and labels that travel together.
    fields: tuple[Table, ...] = ()
    # Where its columns were last chosen.
    chosen: Place | None = None
    # Whether it is a Python list, to which `+` adds rows.
    as_list: bool = False
    # The rows that it had when its row labels were replaced by numbers from zero.
    renumbered: tuple[Piece, ...] = ()
    # Whether columns that the code chose now lie where rows did.
    transposed: bool = False

    @staticmethod
    def of(source: Source, *, labelled: bool = False) -> Table:
        everything = build(Read, (source, None, NO_NAMES, ZERO, ZERO, ()))
        rest = build(Column, (frozenset((everything,)), NO_MARKS, False))
        return Table(Rows.of(source), {}, rest, labelled)

    @property
    def lone(self) -> bool:
        return self.rest is None and len(self.columns) == 1

    @property
    def name(self) -> str:
        return next(iter(self.columns)) if self.lone else UNNAMED

    @property
    def yields_names(self) -> bool:
        """Whether going through it gives its columns' names, as a frame does."""
        rowwise = self.lone or self.listed or self.element or isinstance(self.view, Grouping)
        return self.labelled and not rowwise and self.library != "datasets"

    def named_columns(self) -> list[tuple[str | None, Column]]:
        found: list[tuple[str | None, Column]] = list(self.columns.items())
        if self.rest is not None:
            found.append((None, self.rest.excluding(self.columns)))
        return found

    @property
    def marks(self) -> Marks:
        marks = self.rest.marks if self.rest else NO_MARKS
        return marks.union(*map(_MARKS, self.columns.values())) if self.columns else marks

    def collapsed(self, *, computed: bool = True) -> Column:
        columns = list(self.columns.values())
        if self.rest:
            columns.append(self.rest.excluding(self.columns))
        return merged(columns, computed=computed)

    def column(self, name: str) -> Column:
        if name in self.columns:
            return self.columns[name]
        return self.rest.named(name) if self.rest else Column()

    def lacks(self, name: str) -> bool:
        """Whether a column of this name was dropped."""
        reads = self.rest.reads if self.rest else ()
        return name not in self.columns and any(name in read.without for read in reads)

    def holding(
        self,
        columns: Mapping[str, Column],
        rest: Column | None = None,
        *,
        labelled: bool | None = None,
    ) -> Table:
        """The same rows with other values in them."""
        return build(
            Table,
            (
                self.rows,
                columns,
                rest,
                self.labelled if labelled is None else labelled,
                self.library,
                (),  # mask
                False,  # positions
                self.element,
                self.listed,
                self.chunked,
                None,  # view
                (),  # fields
                self.chosen,
                False,  # as_list
                self.renumbered,
                self.transposed,
            ),
        )

    def series(self, column: Column, name: str = UNNAMED) -> Table:
        return self.holding({name: column}, labelled=False)

    def mapped(self, change: Callable[[Column], Column]) -> Table:
        return self._replace(
            columns={name: change(column) for name, column in self.columns.items()},
            rest=change(self.rest) if self.rest else None,
            fields=self.fields and tuple(field.mapped(change) for field in self.fields),
        )

    def marked(self, marks: Iterable[Mark]) -> Table:
        added = frozenset(marks)
        return self.mapped(lambda column: column.marked(added)) if added else self

    def on(self, rows: Rows) -> Table:
        fields = self.fields and tuple(field.on(rows) for field in self.fields)
        return self._replace(rows=rows, fields=fields)

    def assigned(self, name: str, column: Column) -> Table:
        return self.holding({**self.columns, name: column}, self.rest)

    def dropped(self, names: Iterable[str]) -> Table:
        gone = frozenset(names)
        kept = {name: column for name, column in self.columns.items() if name not in gone}
        return self.holding(kept, self.rest.excluding(gone) if self.rest else None)


def either(first: Table, second: Table) -> Table:
    """The table after two branches. Rows follow one real path, the narrower if there is one."""
    if first.rows.pieces != second.rows.pieces:
        narrower = (
            within(second.rows, first.rows)
            or first.rows.vague > second.rows.vague
            or first.rows.blank
        )
        return second if narrower else first
    columns = {}
    for name in {**first.columns, **second.columns}:
        one, other = first.column(name), second.column(name)
        if one is other:
            columns[name] = one
            continue
        both = merged((one, other), computed=False)
        columns[name] = both.marked([MAYBE]) if Column() in (one, other) else both
    rest = _either_rest(first.rest, second.rest)
    rows = first.rows._replace(resampled=first.rows.resampled | second.rows.resampled)
    return first._replace(rows=rows, columns=columns, rest=rest)


def _either_rest(first: Column | None, second: Column | None) -> Column | None:
    if first is None or second is None:
        only = first or second
        return only.marked([MAYBE]) if only else None
    gone = {name for read in first.reads | second.reads for name in read.without}
    return merged((first, second), computed=False).excluding(gone)
