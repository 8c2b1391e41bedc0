"""Which calls are recursive, and so count as calls to unknown code."""

from __future__ import annotations

from collections.abc import Hashable

# The paths through functions that call one another are beyond counting. One job follows this many
# repeated calls among them, and from then on only those that reach a function for the first time.
MOST_REPEATS = 1000


class Recursion:
    def __init__(self) -> None:
        self._repeats = 0
        # The functions that each has been seen to form a cycle with. They all share one set.
        self._cycles: dict[Hashable, set[Hashable]] = {}

    def follows(self, function: Hashable, running: list[Hashable]) -> bool:
        """Whether to interpret this call. `running` is the call stack, outermost first."""
        cycle = self._cycles.get(function) or {function}
        if cycle.isdisjoint(running):
            return True
        first = next(index for index, caller in enumerate(running) if caller in cycle)
        if joining := set(running[first:]) - cycle:
            cycle = cycle.union(*(self._cycles.get(caller) or {caller} for caller in joining))
            self._cycles.update(dict.fromkeys(cycle, cycle))
        if function in running:
            return False
        self._repeats += 1
        return self._repeats <= MOST_REPEATS
