"""Brings back the code that exporting a notebook as a script hides in strings and comments."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterator

from leaklint.sources.cell_languages import PYTHON_MAGICS, is_foreign_cell

_NAMES = "|".join(sorted({*PYTHON_MAGICS, "run"}))
_STRING = r"""u?(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")"""
_NBCONVERT = re.compile(
    rf"""(?P<indent>[ \t]*+)(?P<targets>[\w., ]+=\s*)?get_ipython\(\)\.
    (?P<method>run_cell_magic|run_line_magic|magic)\(
    (?P<arguments>(?=u?['"](?:{_NAMES})\b){_STRING}(?:,\s*{_STRING})*)\)\s*(?:\#.*)?""",
    re.VERBOSE,
)
_JUPYTEXT = re.compile(r"^# (?:%%(?: |$)|  jupytext:|\+$)|^# Commented out IPython magic", re.M)
_COMMENTED_MAGIC = re.compile(rf"([ \t]*)# ((?:[\w, ]+= *)?%(?:{_NAMES}) .*)")
_COLAB_NOTICE = "# Commented out IPython magic"
_DATABRICKS = "# MAGIC"
_SIGNS = re.compile(rf"get_ipython\(\)|# (?:MAGIC|(?:[\w, ]+= *)?%%?(?:{_NAMES}))")


def restore(text: str) -> tuple[str, tuple[int, ...]]:
    """The text with hidden code as code, and each line's original number (none if unchanged)."""
    if not _SIGNS.search(text):
        return text, ()
    lines = text.split("\n")
    _uncomment_cells(lines)
    comments_magics = bool(_JUPYTEXT.search(text))
    restored: list[str] = []
    origins: list[int] = []
    for number, line in enumerate(lines, 1):
        if comments_magics and (magic := _COMMENTED_MAGIC.fullmatch(line)):
            line = magic[1] + magic[2]
        call = _NBCONVERT.fullmatch(line)
        for piece in _unquote(call) if call else [line]:
            restored.append(piece)
            origins.append(number)
    return "\n".join(restored), tuple(origins) if len(restored) != len(lines) else ()


def _uncomment_cells(lines: list[str]) -> None:
    """Colab and Databricks comment out the whole of a cell that starts with a magic."""
    start = 0
    while start < len(lines):
        colab = start > 0 and lines[start - 1].startswith(_COLAB_NOTICE)
        prefix = "#" if colab and lines[start].startswith("# %%") else _DATABRICKS
        end = start
        while end < len(lines) and lines[end].startswith(prefix):
            end += 1
        cell = [line[len(prefix) + 1 :] for line in lines[start:end]]
        body = "\n".join(cell)
        if cell and re.match(rf"\s*%%?(?:{_NAMES})\b", body) and not is_foreign_cell(body):
            lines[start:end] = cell
        start = max(end, start + 1)


def _unquote(call: re.Match[str]) -> Iterator[str]:
    from textwrap import dedent

    try:
        with warnings.catch_warnings(action="ignore"):
            arguments = ast.literal_eval(f"[{call['arguments']}]")
    except (SyntaxError, ValueError):
        yield call.group()
        return
    if call["method"] == "run_cell_magic":
        body = "pass" if is_foreign_cell(arguments[-1]) else dedent(arguments[-1])
        body = body if body.strip() else "pass"
    else:
        body = f"{call['targets'] or ''}%{' '.join(arguments)}"
    for line in re.split(r"\r\n?|\n", body.encode(errors="replace").decode()):
        yield call["indent"] + line
