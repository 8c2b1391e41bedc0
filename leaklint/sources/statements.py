"""Cuts refused code into logical lines, and makes each of them parse on its own."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from keyword import iskeyword

from leaklint.sources.document import Flaw
from leaklint.sources.magics import mask_automagic, mask_magic
from leaklint.sources.parser import try_parse
from leaklint.sources.python2 import modernise
from leaklint.sources.skipping import BLOCK_KEYWORDS, skipped_call, skipped_header
from leaklint.sources.tokens import code_tokens, line_end, statement_end

_INDENT = re.compile(r"[ \t\f]*")
_FIRST_WORD = re.compile(r"(?:async\s+)?(\w+|@|)")
# What a clause needs before and after it to be a whole program.
_BEFORE = {
    "elif": "if _: pass\n",
    "else": "if _: pass\n",
    "except": "try: pass\n",
    "finally": "try: pass\n",
    "case": "match _:\n ",
}
_AFTER = {"try": "\nfinally: pass", "@": "\ndef _(): pass"}


@dataclass
class Statement:
    """A simple statement, a decorator, or the header of a block with any body on its line."""

    line: int
    height: int
    indent: str
    code: str
    flaw: Flaw | None = None

    def __post_init__(self) -> None:
        self.rewrite(self.code)

    def rewrite(self, code: str) -> None:
        tokens = code_tokens(code)
        self.code = code[: tokens[-1].end] if tokens else code
        self.opens_block = bool(tokens) and tokens[-1].text == ":"
        word = _FIRST_WORD.findall(code[:40])[0]
        is_soft = word in ("match", "case")
        has_colon = any(token.text == ":" and not token.depth for token in tokens[2:])
        is_keyword = has_colon and (self.opens_block or word == "case") if is_soft else True
        self.keyword: str = word if word in (*BLOCK_KEYWORDS, "@") and is_keyword else ""

    def blame(self, kind: str, cause: str) -> None:
        self.flaw = self.flaw or Flaw(self.line, kind, cause)

    def error(self) -> str | None:
        body = "\n   case _: pass" if self.keyword == "match" else "\n   pass"
        program = _BEFORE.get(self.keyword, "") + self.code
        program += (body if self.opens_block else "") + _AFTER.get(self.keyword, "")
        return _complaint(program + "\n")


@lru_cache(maxsize=2048)  # While a bracket is open in an editor, each keystroke asks of every line.
def _complaint(program: str) -> str | None:
    parsed = try_parse(program)
    return parsed if isinstance(parsed, str) else None


def split_statements(text: str) -> Iterator[Statement]:
    text += "\n"
    start, line = 0, 1
    while start < len(text):
        indent = _INDENT.findall(text[start : line_end(text, start)])[0]
        begin = start + len(indent)
        end = line_end(text, begin)
        height = 1
        if text[begin:end].strip() not in ("", "\\") and text[begin] != "#":
            end, code = _next_code(text, begin, indent)
            height += text.count("\n", begin, end)
            statement = Statement(line, height, indent.rpartition("\f")[2], code)
            _mend(statement)
            yield statement
        start, line = end + 1, line + height


def _next_code(text: str, begin: int, indent: str) -> tuple[int, str]:
    end = line_end(text, begin)
    first_line = text[begin:end]
    masked = mask_magic(first_line)
    if masked is not None:
        # A timed statement may run on over several lines, like any other.
        runs_on = masked != "pass" and statement_end(masked, 0) is None
        end = (statement_end(text, begin) if runs_on else None) or end
        while text[end - 1] == "\\" and end + 1 < len(text):
            end = line_end(text, end + 1)
        return end, mask_magic(text[begin:end]) or masked
    end = statement_end(text, begin) or _end_by_indentation(text, end, indent, first_line)
    return end, text[begin:end]


def _end_by_indentation(text: str, end: int, indent: str, first_line: str) -> int:
    """A statement that is never closed takes the lines that hang under it."""
    if first_line.partition("#")[0].rstrip().endswith(":"):
        return end
    hanging = re.compile(rf"(?:\n[ \t]*(?=\n))*+\n{indent}(?:[ \t]+\S|[)\]}}]).*")
    while match := hanging.match(text, end):
        end = match.end()
        if match.group().rstrip().endswith("):"):
            break
    return end


def _mend(statement: Statement) -> None:
    cause = statement.error()
    if cause is None:
        return
    code, keyword = statement.code, statement.keyword
    for candidate in (modernise(code), _space_keywords(code), mask_automagic(code)):
        if candidate and candidate != code:
            statement.rewrite(candidate)
            if statement.error() is None:
                return
    if keyword in BLOCK_KEYWORDS:
        statement.rewrite(code + ":")
        if statement.error() is None:
            statement.blame("mended", "expected `:`")
        else:
            statement.rewrite(skipped_header(keyword, code))
            statement.blame("header", cause)
    else:
        statement.rewrite(("@" if keyword == "@" else "") + skipped_call(code))
        statement.blame("default", cause)


def _space_keywords(code: str) -> str:
    """libcst refuses some valid code in which a keyword touches a bracket: `a if b else(c)`."""
    pieces, done = [], 0
    for token in code_tokens(code):
        if iskeyword(token.text):
            before = " " * (token.start > 0 and not code[token.start - 1].isspace())
            after = " " * (code[token.end : token.end + 1] not in " :")
            pieces += [code[done : token.start], before, token.text, after]
            done = token.end
    return "".join(pieces) + code[done:]
