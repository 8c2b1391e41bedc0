"""Parses code that the parser has refused. What is wrong with it loses only itself."""

from __future__ import annotations

import libcst as cst

from leaklint.sources.blocks import assemble
from leaklint.sources.document import Flaw
from leaklint.sources.skipping import skipped_call
from leaklint.sources.statements import split_statements, try_parse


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
