"""The record of one analysis: its events, and the cuts and symbols that they share."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import TypeVar, cast

from leaklint.flow.amounts import ZERO, Amount, Symbol
from leaklint.flow.events import Event
from leaklint.flow.rows import Piece, Rows, Source
from leaklint.sources.document import Place

E = TypeVar("E", bound=Event)
T = TypeVar("T")


class Flow:
    def __init__(self) -> None:
        self._events: dict[type, list[Event]] = defaultdict(list)
        self._shared: dict[Hashable, object] = {}
        self._names: dict[tuple[Piece, ...], set[str]] = defaultdict(set)
        # Entries that ran into code which could not be read.
        self.incomplete: set[int] = set()
        # Steps that look ahead for the sake of a chart, a total, or a choice of rows.
        self.inspected: set[Place] = set()
        # Those whose result is stored, and the sources of the rows that are drawn in charts.
        self.stored: set[Place] = set()
        self.charted: set[Source] = set()
        # The task that each statement ran in.
        self.tasks: dict[object, str] = {}

    def discard(self, entries: set[int]) -> None:
        for kind, events in self._events.items():
            self._events[kind] = [event for event in events if event.entry not in entries]

    def add(self, event: Event) -> None:
        self._events[type(event)].append(event)

    def events(self, kind: type[E]) -> list[E]:
        return cast("list[E]", self._events[kind])

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """The same seeded split, slice or expression, made twice, is one thing."""
        if key not in self._shared:
            self._shared[key] = make()
        return cast("T", self._shared[key])

    def length(self, rows: Rows) -> Amount:
        if rows.blocks:
            return sum(map(self.length, rows.blocks), ZERO)
        return self.once(("length", rows.pieces), lambda: Amount.of(Symbol(rows)))

    def name(self, rows: Rows, variable: str) -> None:
        self._names[rows.pieces].add(variable)

    def names(self, rows: Rows) -> set[str]:
        """What the user calls these rows: their variables, files and named parts."""
        parts = {part.side for part in rows.parts[-1:] if part.cut.kind == "named"}
        files = {piece.source.name for piece in rows.pieces if not piece.parts}
        return self._names[rows.pieces] | files | {side for side in parts if isinstance(side, str)}
