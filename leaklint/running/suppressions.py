"""Reads `leaklint: ignore[...]` and `noqa: ...` comments."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from leaklint.findings import Span
from leaklint.sources.exports import restore
from leaklint.sources.reading import Source
from leaklint.sources.tokens import tokenize

_DIRECTIVE = re.compile(
    r"#\s*(?:leaklint\s*:\s*ignore\b(?:\s*\[(?P<listed>[^\]#]*)\])?"
    r"|noqa\s*:\s*(?P<noqa>(?a:[a-z]+)\d+(?:[,\s]+(?a:[a-z]+)\d+)*))",
    re.IGNORECASE,
)


class Suppression(NamedTuple):
    # Empty for a `leaklint: ignore` that names no rule, and so hides nothing.
    code: str
    span: Span


def read_suppressions(path: Path, source: Source) -> list[Suppression]:
    found: dict[tuple[int | None, int, str], Suppression] = {}
    for number, text in source.cells:
        if not any(_codes(directive) for directive in _DIRECTIVE.finditer(text)):
            continue
        lines = text.split("\n")
        # An export moves some comments into strings, so read the restored code as well.
        for code, origins in dict.fromkeys([(text, ()), restore(text)]):
            for row, directive in _directives(code):
                line = origins[row] if origins else row + 1
                written = lines[line - 1]
                column = max(written.rfind(directive.group()), 0) + 1
                span = Span(
                    path=path,
                    cell=number,
                    line=line,
                    column=column,
                    end_line=line,
                    end_column=column + len(directive.group()),
                    source=(written,),
                )
                for rule in _codes(directive):
                    found.setdefault((number, line, rule), Suppression(rule, span))
    return list(found.values())


def _directives(code: str) -> Iterator[tuple[int, re.Match[str]]]:
    row = 0
    for token in tokenize(code):
        if token.kind in ("comment", "unclosed"):
            yield from ((row, directive) for directive in _DIRECTIVE.finditer(token.text))
        row += token.text.count("\n")


def _codes(directive: re.Match[str]) -> list[str]:
    if directive["noqa"]:
        return re.findall(r"\bLK\d+", directive["noqa"].upper())
    return re.findall(r"[^,\s]+", (directive["listed"] or "").upper()) or [""]
