"""Turns the text of cells into trees."""

from __future__ import annotations

from itertools import accumulate
from pathlib import Path

import libcst as cst

from leaklint.sources.deferring import parse_deferred
from leaklint.sources.document import Cell, Document, Flaw
from leaklint.sources.exports import restore
from leaklint.sources.layout import Line, joined, logical_lines, numbers_of, statements_in
from leaklint.sources.limits import check_complexity, is_valid_python, with_room
from leaklint.sources.mending import parse_mended
from leaklint.sources.reading import CellText, Source
from leaklint.sources.statements import try_parse


def parse_document(path: Path, source: Source, *, defer: bool = False) -> Document:
    """`defer` pays for a file of which little is run. It changes only when the work is done."""
    restored = [restore(cell.text) for cell in source.cells]
    check_complexity(code for code, _ in restored)
    document = Document(path)
    document.cells = with_room(
        lambda: [
            _cell(document, written, code, origins, defer=defer and not origins)
            for written, (code, origins) in zip(source.cells, restored, strict=True)
        ]
    )
    return document


def _cell(
    document: Document, written: CellText, code: str, origins: tuple[int, ...], *, defer: bool
) -> Cell:
    def as_written(number: int) -> int:
        return origins[number - 1] if origins else number

    # Blank lines and comments cost the parser about as much as short statements do.
    lines = logical_lines(code) or []
    statements = statements_in(lines)
    flaws: list[Flaw] = []
    module = _parse(lines, flaws, defer=defer and is_valid_python(code)) if lines else None
    if module is None or len(module.body) != len(statements):
        module, flaws = parse_mended(code)
        flaws = [flaw._replace(line=as_written(flaw.line)) for flaw in flaws]
        return Cell(document, *written, module, origins, flaws)
    heights = (joined(statement).count("\n") for statement in statements[:-1])
    origins = tuple(map(as_written, numbers_of(lines)))
    return Cell(document, *written, module, origins, flaws, tuple(accumulate(heights, initial=0)))


def _parse(lines: list[Line], flaws: list[Flaw], *, defer: bool) -> cst.Module | None:
    module = parse_deferred(lines, flaws) if defer else try_parse(joined(lines))
    return None if isinstance(module, str) else module
