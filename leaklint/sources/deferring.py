"""Trees in which the body of a function or a class is parsed when it is first looked at.

Most of what a module defines is never called by the script that imports it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import libcst as cst

from leaklint.sources.document import Flaw
from leaklint.sources.layout import Line, joined, numbers_of, statements_in
from leaklint.sources.limits import with_room
from leaklint.sources.parser import try_parse

_DEFINITION = re.compile(r"\s*(?:class|(?:async\s+)?def)\b")

Statements = Sequence[cst.BaseStatement]


class Deferred(list[cst.BaseStatement]):
    """A block's statements. It is a list, so that whatever walks a tree goes into it."""

    def __init__(self, parse: Callable[[], Statements]) -> None:
        self._parse = parse

    @property
    def is_parsed(self) -> bool:
        return super().__len__() > 0

    def _filled(self) -> Deferred:
        if not self.is_parsed:
            self.extend(with_room(self._parse))
        return self

    def __len__(self) -> int:
        return list.__len__(self._filled())

    def __iter__(self) -> Iterator[cst.BaseStatement]:
        return list.__iter__(self._filled())

    def __reversed__(self) -> Iterator[cst.BaseStatement]:
        return list.__reversed__(self._filled())

    def __contains__(self, statement: object) -> bool:
        return list.__contains__(self._filled(), statement)

    def __getitem__(self, index: Any) -> Any:
        return list.__getitem__(self._filled(), index)


def parse_deferred(lines: list[Line], flaws: list[Flaw]) -> cst.Module | None:
    """For valid Python. If libcst later refuses a part of it, that is added to `flaws`."""
    headers, bodies = _without_bodies(lines)
    module = try_parse(joined(headers))
    if isinstance(module, str) or len(module.body) != len(bodies):
        return None
    blocks = _Blocks(module.default_indent, flaws)
    return module.with_changes(body=blocks.with_bodies(module.body, bodies))


def _without_bodies(lines: list[Line]) -> tuple[list[Line], list[list[Line]]]:
    """A block with `pass` for the body of each definition, and what each statement lost."""
    kept, bodies = [], []
    for statement in statements_in(lines):
        header = next((i for i, line in enumerate(statement) if not line.is_a_decorator), 0)
        body = statement[header + 1 :] if _DEFINITION.match(statement[header].text) else []
        if body:
            statement[header + 1 :] = [body[0]._replace(text=f"{body[0].indent}pass")]
        kept += statement
        bodies.append(body)
    return kept, bodies


class _Blocks:
    """Parses the indented blocks of one module."""

    def __init__(self, default_indent: str, flaws: list[Flaw]) -> None:
        # A tree records indentation against that of its first block, so this comes first.
        self._opening = [Line(1, "", f"if 1:\n{default_indent}pass"), Line(1, "", "if 1:")]
        self._flaws = flaws

    def with_bodies(self, statements: Statements, bodies: list[list[Line]]) -> Statements:
        return [
            self._with_body(statement, body) if body else statement
            for statement, body in zip(statements, bodies, strict=True)
        ]

    def _with_body(self, definition: Any, body: list[Line]) -> cst.BaseStatement:
        block = definition.body.with_changes(body=Deferred(partial(self._parse, body)))
        changed: cst.BaseStatement = definition.with_changes(body=block)
        return changed

    def _parse(self, lines: list[Line]) -> Statements:
        headers, bodies = _without_bodies(lines)
        module = try_parse(joined(self._opening + headers))
        if not isinstance(module, str) and len(_last_block(module)) == len(bodies):
            return self.with_bodies(_last_block(module), bodies)
        from leaklint.sources.mending import parse_mended

        module, flaws = parse_mended(joined(self._opening + lines))
        numbers = numbers_of(self._opening + lines)
        self._flaws += (flaw._replace(line=numbers[flaw.line - 1]) for flaw in flaws)
        return _last_block(module)


def _last_block(module: cst.Module) -> Statements:
    last = module.body[-1].body
    return last.body if isinstance(last, cst.IndentedBlock) else module.body
