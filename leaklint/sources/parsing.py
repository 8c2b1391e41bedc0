"""Turns the text of cells into trees."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import libcst as cst

from leaklint.sources.deferring import parse_deferred
from leaklint.sources.document import Cell, Document, Flaw
from leaklint.sources.exports import restore
from leaklint.sources.layout import Line, joined, logical_lines, numbers_of, statements_in
from leaklint.sources.limits import check_complexity, is_valid_python, with_room
from leaklint.sources.parser import try_parse
from leaklint.sources.reading import Source

if TYPE_CHECKING:
    from leaklint.sources.reparsing import Reparser, Reparsers


class _Tree(NamedTuple):
    module: cst.Module
    flaws: list[Flaw]
    # As in `Cell`, but the lines are those of the code that was parsed.
    origins: Sequence[int] = ()
    starts: tuple[int, ...] = ()


def parse_document(
    path: Path, source: Source, *, defer: bool = False, reparsers: Reparsers | None = None
) -> Document:
    """`defer` pays for a file of which little is run, and `reparsers` for one that is edited.

    They change only when the work is done.
    """
    restored = [restore(cell.text) for cell in source.cells]
    check_complexity(code for code, _ in restored)
    trees = with_room(
        lambda: [
            _parse(code, defer and not moved, None if reparsers is None else reparsers[cell.number])
            for cell, (code, moved) in zip(source.cells, restored, strict=True)
        ]
    )
    document = Document(path)
    for cell, (_, moved), tree in zip(source.cells, restored, trees, strict=True):
        module, flaws, origins, starts = tree
        if moved:
            flaws = [flaw._replace(line=moved[flaw.line - 1]) for flaw in flaws]
            origins = [moved[number - 1] for number in origins] or moved
        document.cells.append(Cell(document, *cell, module, tuple(origins), flaws, starts))
    return document


def _parse(code: str, defer: bool, reparser: Reparser | None) -> _Tree:
    """The quickest way that works. The last takes any text."""
    lines = logical_lines(code) or []
    if tree := _parse_lines(lines, [], defer and is_valid_python(code), reparser):
        return tree
    from leaklint.sources.mending import mendings, parse_mended

    for mended, flaws in mendings(code, lines):
        if tree := _parse_lines(logical_lines(mended) or [], flaws, defer=False, reparser=reparser):
            return tree
    return _Tree(*parse_mended(code))


def _parse_lines(
    lines: list[Line], flaws: list[Flaw], defer: bool, reparser: Reparser | None
) -> _Tree | None:
    """Blank lines and comments are left out: they cost the parser as much as short statements."""
    statements = list(map(joined, statements_in(lines)))
    module: cst.Module | str | None
    if defer:
        module = parse_deferred(lines, flaws)
    else:
        module = reparser.parse(statements) if reparser else try_parse("".join(statements))
    if not lines or not isinstance(module, cst.Module) or len(module.body) != len(statements):
        return None
    heights = (statement.count("\n") for statement in statements[:-1])
    return _Tree(module, flaws, numbers_of(lines), tuple(accumulate(heights, initial=0)))
