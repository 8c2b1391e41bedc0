"""Reads a script or a notebook into the text of its code cells, without parsing it."""

from __future__ import annotations

import json
import os
import re
import stat
from importlib.util import decode_source
from pathlib import Path
from typing import Any, NamedTuple

from leaklint.sources.cell_languages import is_foreign_cell
from leaklint.sources.limits import MAX_CODE_BYTES, MAX_NOTEBOOK_BYTES, MEGABYTE

NOTEBOOK_SUFFIX = ".ipynb"
_LINE_BREAK = re.compile(r"\r\n?")


class UnreadableError(Exception):
    """The message is the cause, worded to follow "cannot read this file: "."""


class CellText(NamedTuple):
    number: int | None
    text: str


class Source(NamedTuple):
    cells: tuple[CellText, ...] = ()
    is_python: bool = True


def is_notebook(path: Path) -> bool:
    return path.suffix.lower() == NOTEBOOK_SUFFIX


def size_limit(path: Path) -> int:
    return MAX_NOTEBOOK_BYTES if is_notebook(path) else MAX_CODE_BYTES


def read_source(path: Path, content: str | bytes | None = None) -> Source:
    """The code in the file at `path`, or in `content` if that is given."""
    if content is None:
        content = _read_bytes(path)
    _check_size(len(content), size_limit(path))
    if isinstance(content, str):
        content = content.removeprefix("\ufeff")
    return _read_notebook(content) if is_notebook(path) else _read_script(content)


def _read_bytes(path: Path) -> bytes:
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            os.listdir(path)  # A folder gets here when it cannot be listed, and this says why.
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableError("it is not a regular file")
        _check_size(status.st_size, size_limit(path))
        return path.read_bytes()
    except (OSError, ValueError) as error:
        raise UnreadableError(str(getattr(error, "strerror", error)).lower()) from error


def _check_size(size: int, limit: int, subject: str = "it") -> None:
    if size > limit:
        raise UnreadableError(f"{subject} is larger than the limit of {limit // MEGABYTE} MB")


def _read_script(content: str | bytes) -> Source:
    try:
        text = content if isinstance(content, str) else decode_source(content)
    except (SyntaxError, UnicodeError, LookupError) as error:
        raise UnreadableError(
            f"it is not UTF-8 and has no coding comment that fits it ({error})"
        ) from error
    if "\0" in text:
        raise UnreadableError("it holds null bytes, so it is binary or UTF-16")
    return Source((CellText(None, _plain(text)),))


def _plain(text: str) -> str:
    """One kind of line break, and no lone surrogates, which the parser cannot take."""
    return _LINE_BREAK.sub("\n", text).encode(errors="replace").decode()


def _read_notebook(content: str | bytes) -> Source:
    if not content or content.isspace():
        raise UnreadableError("the notebook is empty")
    try:
        notebook = json.loads(content, strict=False)
    except json.JSONDecodeError as error:
        raise UnreadableError(_json_cause(error)) from error
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"the notebook is not valid JSON ({error})") from error
    listed = _listed_cells(notebook)
    if not _is_python(_kernel_language(notebook)):
        return Source(is_python=False)
    cells = []
    for number, cell in enumerate(listed, 1):
        text = _python_text(cell, number)
        if text and not is_foreign_cell(text):
            cells.append(CellText(number, text))
    _check_size(sum(len(cell.text) for cell in cells), MAX_CODE_BYTES, "its code")
    return Source(tuple(cells))


def _json_cause(error: json.JSONDecodeError) -> str:
    if error.doc.startswith("version https://git-lfs"):
        return "it is a Git LFS pointer, not the notebook itself"
    if "\n<<<<<<< " in error.doc or error.doc.startswith("<<<<<<< "):
        return "the notebook holds merge conflict markers"
    if error.pos >= len(error.doc.rstrip()) or error.msg.startswith("Unterminated"):
        return f"the notebook is truncated: its JSON breaks off on line {error.lineno}"
    return f"the notebook is not valid JSON ({error})"


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _listed_cells(notebook: Any) -> list[Any]:
    sheets = _at(notebook, "worksheets")  # Format 3.
    groups = [_at(part, "cells") for part in (sheets if isinstance(sheets, list) else [notebook])]
    if not all(isinstance(group, list) for group in groups):
        raise UnreadableError("it is JSON but not a notebook: it has no list of cells")
    return [cell for group in groups for cell in group]


def _kernel_language(notebook: Any) -> Any:
    metadata = _at(notebook, "metadata")
    return (
        _at(metadata, "kernelspec", "language")
        or _at(metadata, "language_info", "name")
        or _at(metadata, "language")
        or ("R" if _at(metadata, "kernelspec", "name") == "ir" else None)
    )


def _is_python(language: Any) -> bool:
    return not isinstance(language, str) or bool(re.search(r"^$|python|pyspark", language, re.I))


def _python_text(cell: Any, number: int) -> str | None:
    if not isinstance(_at(cell, "cell_type"), str):
        raise UnreadableError(f"cell {number} has no cell_type")
    language = _at(cell, "metadata", "vscode", "languageId") or cell.get("language")
    if cell["cell_type"] != "code" or not _is_python(language):
        return None
    source = cell.get("source", cell.get("input")) or ""
    parts = source if isinstance(source, list) else [source]
    if not all(isinstance(part, str) for part in parts):
        raise UnreadableError(f"the source of cell {number} is not text")
    return _plain("".join(parts))
