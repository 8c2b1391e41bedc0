"""What a run reports: located, worded, and free of any tree."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

Severity = Literal["note", "warning", "error"]
Confidence = Literal["low", "medium", "high"]
# An unsafe fix guesses at what the author meant.
Safety = Literal["safe", "unsafe"]
# Both from least to most.
SEVERITIES: tuple[Severity, ...] = ("note", "warning", "error")
CONFIDENCES: tuple[Confidence, ...] = ("low", "medium", "high")


@dataclass(frozen=True, kw_only=True)
class Span:
    """Code in a file. Numbers count from 1, and `end_column` is just past the last character."""

    path: Path
    # Counts markdown cells too; None in a script.
    cell: int | None = None
    line: int = 1
    column: int = 1
    end_line: int = 1
    end_column: int = 1
    # The lines from `line` to `end_line`; none when the span stands for the whole file.
    source: tuple[str, ...] = field(default=(), repr=False, compare=False)

    @property
    def position(self) -> tuple[Path, int, int, int]:
        return self.path, self.cell or 0, self.line, self.column


@dataclass(frozen=True, kw_only=True)
class Related(Span):
    label: str


@dataclass(frozen=True, kw_only=True)
class Edit(Span):
    """Replaces the span, which may be empty, with `text`. Lines in `text` end in a line feed."""

    text: str


@dataclass(frozen=True, kw_only=True)
class Fix:
    """A verified rewrite. Its edits are in the finding's file, in order, and do not overlap."""

    title: str
    safety: Safety
    edits: tuple[Edit, ...]


@dataclass(frozen=True, kw_only=True)
class Finding(Span):
    code: str
    name: str
    family: str
    severity: Severity
    confidence: Confidence
    message: str
    suggestion: str
    related: tuple[Related, ...] = ()
    # These two are worked out only when a run is asked for fixes.
    fix: Fix | None = field(default=None, compare=False)
    # Where there is no fix: corrected code in the user's names, to be adapted by hand.
    suggested_code: str | None = field(default=None, compare=False)


class Hidden(NamedTuple):
    """A finding that is not shown, and why: the settings, its confidence, or a comment."""

    finding: Finding
    by: Literal["settings", "confidence"] | Span


@dataclass
class Outcome:
    """The findings of a run, and what it left out. Settings never hide these counts."""

    findings: list[Finding] = field(default_factory=list)
    # Whether a finding reached its project's `fail-on` severity.
    failed: bool = False
    files: int = 0
    lines: int = 0
    unreadable: int = 0
    incomplete: int = 0
    with_syntax_errors: int = 0
    not_python: int = 0
    excluded: int = 0
    suppressed: int = 0
    below_confidence: int = 0
    hidden: list[Hidden] = field(default_factory=list)
