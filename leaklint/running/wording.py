"""Makes findings: locates a leak's places and fills in its rule's message."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from leaklint import catalogue
from leaklint.findings import Finding, Related, Span
from leaklint.sources.document import Cell, Place
from leaklint.sources.tokens import CLOSERS, OPENERS, code_tokens

if TYPE_CHECKING:
    import libcst as cst

    from leaklint.checks.leak import Leak, Snippet

SNIPPET_WIDTH = 40
# Words that stand where the user's code has no name are not set as code.
_STAND_IN = re.compile(r"`(the (?:model|table|rows|features|transformer|held-out set))`")


class Candidate(NamedTuple):
    """A finding before duplicates, settings and suppressions are taken into account."""

    finding: Finding
    # The lines on which a suppression counts.
    lines: range
    # Tells the causing statement from the others of its cell.
    statement: int

    @classmethod
    def of(cls, finding: Finding) -> Candidate:
        return cls(finding, range(finding.line, finding.end_line + 1), finding.line)


def make_finding(code: str, span: Span, wording: str, names: Mapping[str, str]) -> Finding:
    rule = catalogue.rule(code)
    message, suggestion = (
        _STAND_IN.sub(r"\1", text.format_map(names).strip()) for text in rule.wordings[wording]
    )
    return Finding(
        **vars(span),
        code=code,
        name=rule.name,
        family=rule.family,
        severity=rule.severity,
        confidence="high",
        message=message,
        suggestion=suggestion,
    )


def syntax_errors(cell: Cell) -> Iterator[Candidate]:
    lines = cell.text.split("\n") if cell.flaws else []
    for flaw in cell.flaws:
        text = lines[flaw.line - 1]
        span = Span(
            path=cell.document.path,
            cell=cell.number,
            line=flaw.line,
            column=len(text) - len(text.lstrip()) + 1,
            end_line=flaw.line,
            end_column=max(len(text.rstrip()), len(text) - len(text.lstrip())) + 1,
            source=(text,),
        )
        yield Candidate.of(make_finding("LK002", span, flaw.kind, {"cause": flaw.cause}))


def word_leaks(leaks: list[Leak]) -> list[Candidate]:
    if not leaks:
        return []
    locator = _Locator(leaks)
    return [_word(leak, locator) for leak in leaks]


class _Locator:
    """Locates all the places of some leaks, in one pass over each cell."""

    def __init__(self, leaks: list[Leak]) -> None:
        from leaklint.sources.positions import locate

        nodes: dict[Cell, set[cst.CSTNode]] = defaultdict(set)
        for leak in leaks:
            named = [value for value in leak.names.values() if isinstance(value, Place)]
            for place in (leak.place, *named, *(place for place, _ in leak.related)):
                nodes[place.cell].update((place.node, place.statement))
        self.extents = {cell: locate(cell, wanted) for cell, wanted in nodes.items()}
        self._lines = {cell: cell.text.split("\n") for cell in nodes}

    def span(self, place: Place) -> Span:
        extents = self.extents[place.cell]
        extent = extents.get(place.node) or extents[place.statement]
        return Span(
            path=place.cell.document.path,
            cell=place.cell.number,
            line=extent.line,
            column=extent.column,
            end_line=extent.end_line,
            end_column=extent.end_column,
            source=tuple(self._lines[place.cell][extent.line - 1 : extent.end_line]),
        )


def _word(leak: Leak, locator: _Locator) -> Candidate:
    cause = locator.span(leak.place)

    def fill(value: str | Place | Snippet) -> str:
        from leaklint.sources.positions import code_of

        if isinstance(value, str):
            return value
        if isinstance(value, Place):
            return _describe(locator.span(value), cause)
        return shorten(code_of(value.place.cell, value.place.node))

    names = {key: fill(value) for key, value in leak.names.items()}
    finding = make_finding(leak.code, cause, leak.wording, names)
    related = (Related(**vars(locator.span(place)), label=label) for place, label in leak.related)
    finding = replace(
        finding,
        message=finding.message + _through(leak.tasks),
        confidence=leak.confidence,
        severity="error" if leak.sees_labels else finding.severity,
        related=tuple(dict.fromkeys(related)),
    )
    statement = locator.extents[leak.place.cell].get(leak.place.statement)
    if statement is None:
        return Candidate.of(finding)
    lines = range(min(statement.line, cause.line), max(statement.end_line, cause.end_line) + 1)
    return Candidate(finding, lines, statement.tree_line)


def _through(tasks: tuple[str, ...]) -> str:
    named = ", then ".join(f"`{task}`" for task in tasks)
    return f" (in task {named})" if tasks else ""


def _describe(span: Span, cause: Span) -> str:
    where = f"line {span.line}" if span.cell is None else f"line {span.line} of cell {span.cell}"
    if span.path == cause.path:
        return where
    if span.path.name != cause.path.name:
        return f"{where} of {span.path.name}"
    shared = os.path.commonpath([span.path, cause.path])
    return f"{where} of {span.path.relative_to(shared).as_posix()}"


def shorten(code: str) -> str:
    """Code on one line. If it is long, brackets are emptied, innermost first."""
    tokens = code_tokens(code)
    text = ""
    for depth in range(min(max((token.depth for token in tokens), default=0), 4), -1, -1):
        pieces: list[str] = []
        for previous, token in zip([None, *tokens], tokens, strict=False):
            if token.depth > depth:
                if pieces[-1] != "...":
                    pieces.append("...")
                continue
            gap = code[previous.end : token.start] if previous else ""
            if previous and "\n" in gap and token.text in CLOSERS and pieces[-1] == ",":
                pieces.pop()
            hugs = token.text in CLOSERS or token.text == "." or not pieces or pieces[-1] in OPENERS
            pieces += [" ", token.text] if gap and not hugs else [token.text]
        text = re.sub(r"\s*\n\s*", " ", "".join(pieces))
        if len(text) <= SNIPPET_WIDTH:
            return text
    # A little over is better than a name cut in two.
    if len(text) <= SNIPPET_WIDTH * 3 // 2:
        return text
    return f"{text[: SNIPPET_WIDTH // 2]}...{text[-SNIPPET_WIDTH // 2 :]}"
