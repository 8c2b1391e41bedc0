"""Parses code that the parser has refused. What is wrong with it loses only itself."""

from __future__ import annotations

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
    statements = list(split_statements(code))
    module = try_parse(assemble(statements))
    if not isinstance(module, str):
        return module, [statement.flaw for statement in statements if statement.flaw]
    stand_ins = "\n".join(skipped_call(statement.code) for statement in statements)
    return cst.parse_module(stand_ins), [Flaw(1, "everything", module)]


def mend_in_parts(code: str, lines: list[Line]) -> tuple[str, list[Flaw]]:
    """The code, line for line, with those of its top-level statements mended that Python refuses.

    Mending tries each line on the parser, so this is far quicker than mending all of a long file.
    """
    rows, flaws = code.split("\n"), []
    for first, *others in statements_in(lines):
        last = others[-1] if others else first
        start, end = first.number - 1, last.number + last.text.count("\n")
        part = "\n".join(rows[start:end])
        if not is_valid_python(part):
            statements = list(split_statements(part))
            mended = assemble(statements).split("\n")[:-1]
            rows[start:end] = mended + [""] * (end - start - len(mended))
            found = (statement.flaw for statement in statements if statement.flaw)
            flaws += [flaw._replace(line=flaw.line + start) for flaw in found]
    return "\n".join(rows), flaws
