"""The order in which things happen, and the loops they happen in."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import count

from leaklint.flow.amounts import Amount
from leaklint.sources.document import Place

tick = count().__next__


@dataclass(eq=False, repr=False)
class Loop:
    place: Place
    # A symbolic loop runs once and stands for all of its passes; any other is unrolled.
    symbolic: bool = True
    # The names of its variables.
    names: tuple[str, ...] = ()
    start: Amount | None = None
    stop: Amount | None = None
    step: Amount | None = None
    # Whether a pass found something still None, so that the next may go another way.
    primes: bool = False
    # Whether its first pass always ends it.
    runs_once: bool = False
    began: int = field(default_factory=tick)
