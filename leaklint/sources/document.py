"""A script or notebook as parsed cells, and places inside it."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import libcst as cst

# A statement that does not parse becomes `__skipped__("name", ...)`, naming what it may bind.
# In a broken header the call stands for the expression: `if __skipped__("name"):`.
SKIPPED = "__skipped__"
# `%run other.ipynb` becomes `__run__("other.ipynb")`.
RUN = "__run__"


@dataclass(eq=False, repr=False)
class Document:
    path: Path
    cells: list[Cell] = field(default_factory=list)


@dataclass(eq=False, repr=False)
class Cell:
    """One code cell of a notebook, or the whole of a script."""

    document: Document
    number: int | None
    text: str
    module: cst.Module
    # The line of `text` behind each line of `module`; empty when they match one for one. A tree
    # may lack blank lines and comments, and an export may hold several statements in one string.
    origins: tuple[int, ...] = ()
    flaws: list[Flaw] = field(default_factory=list)
    # How many lines of `module` come before each of its statements; empty if that is not known.
    starts: tuple[int, ...] = ()


class Flaw(NamedTuple):
    """Code that does not parse. `kind` says what was lost: a wording of the syntax-error rule."""

    line: int
    kind: str
    cause: str


class Place(NamedTuple):
    """A node and the statement that holds it. Lines are worked out only when it is reported."""

    cell: Cell
    node: cst.CSTNode
    statement: cst.CSTNode

    def __hash__(self) -> int:
        return id(self.node)  # Each node's own hash would be a call to Python code.
