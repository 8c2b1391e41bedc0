"""Every check, run on one flow, with one leak kept for each cause."""

from __future__ import annotations

from leaklint.checks import (
    in_sample,
    overlap,
    preprocessing,
    sampling,
    selection,
    target,
    temporal,
    time_order,
)
from leaklint.checks.leak import Leak
from leaklint.checks.trials import RANKS, Evidence
from leaklint.flow.graph import Flow
from leaklint.settings import Settings

# Findings of one group at one statement are one leak. The earliest code wins.
_ALIKE = (("LK303", "LK103", "LK101", "LK102", "LK105", "LK104"), ("LK203", "LK204"))


def find_leaks(flow: Flow, settings: Settings) -> list[Leak]:
    evidence = Evidence(flow, settings)
    best: dict[tuple[object, object], Leak] = {}
    for family in (
        preprocessing,
        overlap,
        in_sample,
        target,
        temporal,
        time_order,
        selection,
        sampling,
    ):
        for leak in family.check(evidence):
            key = (
                leak.place.statement,
                next((group for group in _ALIKE if leak.code in group), leak.code),
            )
            if key not in best or _strength(leak) > _strength(best[key]):
                best[key] = leak
    for leak in best.values():
        places = (leak.place, *(place for place, _ in leak.related))
        tasks = (flow.tasks.get(place.statement) for place in places)
        leak.tasks = tuple(dict.fromkeys(filter(None, tasks)))
    return list(best.values())


def _strength(leak: Leak) -> tuple[int, ...]:
    order = next((-group.index(leak.code) for group in _ALIKE if leak.code in group), 0)
    shown, rank = leak.confidence != "low", RANKS[leak.confidence]
    return shown, not leak.only_logged, order, rank, leak.wording == "held-out", leak.scored
