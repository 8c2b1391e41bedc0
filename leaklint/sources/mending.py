"""Parses code that the parser has refused. What is wrong with it loses only itself."""

from __future__ import annotations

from collections.abc import Iterator

import libcst as cst

from leaklint.sources.blocks import assemble
from leaklint.sources.document import Flaw
from leaklint.sources.layout import Line, statements_in
from leaklint.sources.limits import is_valid_python
from leaklint.sources.parser import try_parse
from leaklint.sources.skipping import skipped_call
from leaklint.sources.statements import split_statements


def parse_mended(code: str) -> tuple[cst.Module, list[Flaw]]:
    module = try_parse(code)
    if not isinstance(module, str):
        return module, []
    mended, flaws = _mend(code)
    module = try_parse(mended)
    if not isinstance(module, str):
        return module, flaws
    stand_ins = "\n".join(skipped_call(statement.code) for statement in split_statements(code))
    return cst.parse_module(stand_ins), [Flaw(1, "everything", module)]


def mendings(code: str, lines: list[Line]) -> Iterator[tuple[str, list[Flaw]]]:
    """If the parser refuses the code, texts to try in its place, line for line, quickest first."""
    if isinstance(try_parse(code), str):
        if lines and not lines[0].indent:
            yield _mend_in_parts(code, lines)
        yield _mend(code)


def _mend(code: str) -> tuple[str, list[Flaw]]:
    statements = list(split_statements(code))
    return assemble(statements), [statement.flaw for statement in statements if statement.flaw]


def _mend_in_parts(code: str, lines: list[Line]) -> tuple[str, list[Flaw]]:
    """Mends only those top-level statements that Python refuses.

    Mending tries each line on the parser, so this is far quicker than mending all of a long file.
    """
    rows, flaws = code.split("\n"), []
    for first, *others in statements_in(lines):
        last = others[-1] if others else first
        start, end = first.number - 1, last.number + last.text.count("\n")
        part = "\n".join(rows[start:end])
        if not is_valid_python(part):
            text, found = _mend(part)
            mended = text.split("\n")[:-1]
            rows[start:end] = mended + [""] * (end - start - len(mended))
            flaws += [flaw._replace(line=flaw.line + start) for flaw in found]
    return "\n".join(rows), flaws
