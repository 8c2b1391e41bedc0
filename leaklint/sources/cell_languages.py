"""Which of a notebook's cells are Python, as their magics tell."""

from __future__ import annotations

import re

# Magics whose body is Python.
PYTHON_MAGICS = frozenset(
    {"time", "timeit", "capture", "prun", "memit", "debug", "python", "python2", "python3", "pypy"}
)
_CELL_MAGIC = re.compile(r"(?:[ \t]*+(?:#[^\n]*+)?\n)*+[ \t]*%%(\w+)")
_DATABRICKS_LANGUAGE = re.compile(r"\s*%(?:(?:sql|sh|scala|r|fs)[ \t]*\n|md\b)")


def is_foreign_cell(text: str) -> bool:
    """Whether a magic hands the whole cell to something other than Python."""
    if magic := _CELL_MAGIC.match(text):
        return magic[1] not in PYTHON_MAGICS
    return bool(_DATABRICKS_LANGUAGE.match(text))
