"""Where code's logical lines and statements start, told from its text without a token list."""

from __future__ import annotations

import re
from typing import NamedTuple

from leaklint.sources.tokens import STRING_OR_COMMENT

_CLAUSE = re.compile(r"(?:else|elif|except|finally)\b")


class Line(NamedTuple):
    """A logical line, and the number of the line on which it starts."""

    number: int
    indent: str
    text: str

    @property
    def is_a_decorator(self) -> bool:
        return self.text.startswith("@", len(self.indent))


def logical_lines(code: str) -> list[Line] | None:
    """All but blank lines and comments that stand alone. None if the brackets do not pair up."""
    written, lines = code.split("\n"), []
    first = depth = 0
    for row, line in enumerate(_shape(code).split("\n")):
        content = line.lstrip(" \t\f")
        if not content and row == first:
            first += 1
            continue
        depth += content.count("(") - content.count(")")
        if depth < 0:
            return None
        if not depth and not content.endswith("\\"):
            text = "\n".join(written[first : row + 1])
            lines.append(Line(first + 1, text[: len(text) - len(text.lstrip(" \t"))], text))
            first = row + 1
    return lines if first == len(written) else None


def _shape(code: str) -> str:
    """The same lines without comments, and with round brackets for all brackets and strings."""
    pieces = STRING_OR_COMMENT.split(code)
    pieces[1::2] = [
        "" if piece[0] == "#" else "(" + "\n" * piece.count("\n") + ")" for piece in pieces[1::2]
    ]
    return "".join(pieces).replace("[", "(").replace("{", "(").replace("]", ")").replace("}", ")")


def statements_in(lines: list[Line]) -> list[list[Line]]:
    """The lines of each statement of a block, with its decorators, clauses and inner blocks."""
    statements: list[list[Line]] = []
    for line in lines:
        if statements and (
            line.indent != lines[0].indent
            or _CLAUSE.match(line.text, len(line.indent))
            or statements[-1][-1].is_a_decorator
        ):
            statements[-1].append(line)
        else:
            statements.append([line])
    return statements


def joined(lines: list[Line]) -> str:
    return "\n".join([line.text for line in lines]) + "\n"


def numbers_of(lines: list[Line]) -> list[int]:
    """The number that each line of the joined text had."""
    return [each for first, _, text in lines for each in range(first, first + text.count("\n") + 1)]
