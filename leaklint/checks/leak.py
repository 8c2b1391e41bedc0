"""What a check reports, before its places are located and its message is worded."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from leaklint.sources.document import Place

Confidence = Literal["high", "medium", "low"]


class Snippet(NamedTuple):
    """The user's own code at a place, for use in a message."""

    place: Place


@dataclass
class Leak:
    code: str
    confidence: Confidence
    place: Place
    # Picks one of the rule's wordings; `names` fills its message and its suggestion.
    wording: str = "default"
    names: dict[str, str | Place | Snippet] = field(default_factory=dict)
    related: list[tuple[Place, str]] = field(default_factory=list)
    # Preprocessing that sees labels is an error, whatever the rule's usual severity.
    sees_labels: bool = False
    # Whether the only score that it reaches is a library's own log.
    only_logged: bool = False
    # Whether it reaches a score at all, rather than rows that are only predicted.
    scored: bool = True
    # The tasks of a pipeline that it passes through, from its cause on.
    tasks: tuple[str, ...] = ()
