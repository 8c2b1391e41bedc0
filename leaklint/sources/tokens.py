"""A forgiving tokenizer, for code that the parser has refused or must not be given."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

OPENERS = frozenset("([{")
CLOSERS = frozenset(")]}")
# A statement that gets this deep in brackets is taken never to close.
_MAX_BRACKETS = 50
_LONG_STRING = r"""
      '''(?:[^'\\]++|\\.|'(?!''))*+'''
    | \"\"\"(?:[^"\\]++|\\.|"(?!""))*+\"\"\"
"""
STRING = rf"""{_LONG_STRING}
    | '(?!'')(?:[^'\\\n]++|\\.)*+'
    | "(?!"")(?:[^"\\\n]++|\\.)*+"
"""
_TOKEN = re.compile(
    rf"""
      (?P<comment>\#[^\n]*)
    | (?P<string>(?i:[rbuft]{{0,2}})(?:{STRING}))
    | (?P<unclosed>['"][^\n]*)
    | (?P<number>(?:\d|\.\d)[\w.]*)
    | (?P<name>\w+)
    | (?P<newline>\n)
    | (?P<continuation>\\\n)
    | (?P<operator><>|(?:\*\*|//|<<|>>|[-+*/%&|^@<>=!:])=?|[^ \t\f])
    """,
    re.VERBOSE | re.DOTALL,
)
# Each choice starts with a plain character, which lets a search skip all the others.
STRING_OR_COMMENT = re.compile(
    rf"""(\#[^\n]* | {STRING} | '[^\n]* | "[^\n]*)""", re.VERBOSE | re.DOTALL
)
# Prose, or in a group, the code up to the next that may be prose.
_PROSE = re.compile(
    rf"""\#[^\n]* | \n[ \t]*+r?(?:{_LONG_STRING})(?=[ \t]*\n)
    | ((?:[^\#'"\n]++ | \n(?![ \t]*+r?['"]) | {STRING} | ['"][^\n]*)++)""",
    re.VERBOSE | re.DOTALL,
)
_ONLY_WORDS = bytes(
    byte if byte > 127 or chr(byte).isalnum() or chr(byte) == "_" else 32 for byte in range(256)
)
_STATEMENT_ONLY = frozenset({"def", "class", "import", "return", "while", "try", "with", "elif"})


class Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int
    # Brackets open around it. A bracket itself counts as outside.
    depth: int


def tokenize(text: str, start: int = 0) -> Iterator[Token]:
    depth = 0
    for match in _TOKEN.finditer(text, start):
        word = match.group()
        if word in CLOSERS and depth:
            depth -= 1
        yield Token(match.lastgroup or "", word, match.start(), match.end(), depth)
        if word in OPENERS:
            depth += 1


def code_tokens(text: str) -> list[Token]:
    return [t for t in tokenize(text) if t.kind not in ("comment", "newline", "continuation")]


def without_prose(text: str) -> str:
    """The code without its comments and docstrings."""
    return "".join(filter(None, _PROSE.split(f"\n{text}\n")))


def words_of(text: str) -> list[bytes]:
    """Every name and number, in prose too. On bytes this is many times quicker than a pattern."""
    return text.encode().translate(_ONLY_WORDS).split()


def line_end(text: str, start: int) -> int:
    end = text.find("\n", start)
    return len(text) if end < 0 else end


def statement_end(text: str, start: int) -> int | None:
    """Where the logical line that begins at `start` ends; None if a bracket or quote stays open."""
    previous = "\n"
    for token in tokenize(text + "\n" if not text.endswith("\n") else text, start):
        if token.kind == "newline" and not token.depth:
            return token.start
        new_statement = token.depth and previous == "\n" and token.text in _STATEMENT_ONLY
        if new_statement or token.kind == "unclosed" or token.depth > _MAX_BRACKETS:
            return None
        previous = token.text
    return None
