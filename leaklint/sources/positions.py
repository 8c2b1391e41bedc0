"""Works out where nodes are. Only the nodes that are reported pay for it."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from itertools import accumulate
from typing import Any, NamedTuple

import libcst as cst
from libcst._nodes.internal import CodegenState

from leaklint.sources.deferring import Deferred
from leaklint.sources.document import Cell

_UNRECORDED = nullcontext()


class Extent(NamedTuple):
    """A stretch of a cell's text. All four count from 1; `end_column` is just past the end."""

    line: int
    column: int
    end_line: int
    end_column: int
    # The line in the tree: it tells apart statements that an export put in one string.
    tree_line: int


class _Recorder(CodegenState):
    """Generates the module's code, noting the tokens at which the wanted nodes start and end."""

    def __init__(self, module: cst.Module, wanted: set[int]) -> None:
        super().__init__(module.default_indent, module.default_newline)
        self.wanted = wanted
        self.starts: dict[cst.CSTNode, int] = {}
        self.ends: dict[cst.CSTNode, int] = {}

    def before_codegen(self, node: cst.CSTNode) -> None:
        if id(node) in self.wanted:
            self.starts[node] = len(self.tokens)

    def after_codegen(self, node: cst.CSTNode) -> None:
        if id(node) in self.wanted:
            self.ends.setdefault(node, len(self.tokens))

    def record_syntactic_position(  # type: ignore[override]
        self, node: cst.CSTNode, **_: cst.CSTNode | None
    ) -> AbstractContextManager[None]:
        is_recorded = id(node) in self.wanted and not isinstance(node, cst.BaseSuite)
        return self._record(node) if is_recorded else _UNRECORDED

    @contextmanager
    def _record(self, node: cst.CSTNode) -> Iterator[None]:
        self.starts[node] = len(self.tokens)
        yield
        self.ends[node] = len(self.tokens)


def locate(cell: Cell, nodes: Iterable[cst.CSTNode]) -> dict[cst.CSTNode, Extent]:
    """The extent of each node that is in the cell; for a compound statement, of its header.

    This is far quicker if the statements that hold the nodes are among them.
    """
    bounds = {node: _bounds(node) for node in nodes}
    # By id, as a node's own hash is a call to Python code.
    wanted = {id(edge) for first, last, _ in bounds.values() for edge in (first, last)}
    by_first = defaultdict(list)
    for node, (first, _, _) in bounds.items():
        by_first[first].append(node)
    written = cell.text.split("\n")
    extents: dict[cst.CSTNode, Extent] = {}
    for part, rows_before in _parts(cell, wanted):
        if len(extents) == len(bounds):
            break
        recorder = _Recorder(cell.module, wanted)
        part._codegen(recorder)
        printout = _Printout(recorder.tokens, rows_before, cell.origins, written)
        for first, start in recorder.starts.items():
            for node in by_first[first]:
                _, last, stops_before = bounds[node]
                end = (recorder.starts if stops_before else recorder.ends)[last]
                extents[node] = printout.extent(start, end)
    return extents


def _parts(cell: Cell, wanted: set[int]) -> Iterator[tuple[cst.CSTNode, int]]:
    """The parts of the tree whose first row is known. Those with a wanted statement come first."""
    if not cell.starts:
        yield cell.module, 0
        return
    others = []
    for part in zip(cell.module.body, cell.starts, strict=True):
        if _holds(part[0], wanted):
            yield part
        else:
            others.append(part)
    yield from others


def _holds(statement: cst.CSTNode, wanted: set[int]) -> bool:
    """Whether it, or a statement inside it, is wanted."""
    pending: list[Any] = [statement]
    while pending:
        part = pending.pop()
        if isinstance(part, (tuple, list)):
            pending += part if not isinstance(part, Deferred) or part.is_parsed else ()
        elif id(part) in wanted:
            return True
        else:
            pending += [getattr(part, name) for name in _block_fields(part.__class__)]
    return False


@cache
def _block_fields(kind: type) -> list[str]:
    blocks = ("body", "orelse", "handlers", "finalbody", "cases")
    return [name for name in blocks if name in getattr(kind, "__dataclass_fields__", ())]


class _Printout:
    """The code that was generated for a part of a tree, beside the lines that the user wrote."""

    def __init__(
        self, tokens: list[str], rows_before: int, origins: tuple[int, ...], written: list[str]
    ) -> None:
        self._rows_before, self._origins, self._written = rows_before, origins, written
        self._offsets = [0, *accumulate(map(len, tokens))]
        self._rows = "".join(tokens).split("\n")
        self._row_starts = [0, *accumulate(len(row) + 1 for row in self._rows)]

    def extent(self, start_token: int, end_token: int) -> Extent:
        (row, column), (end_row, end_column) = self._point(start_token), self._point(end_token)
        one_line = row == end_row
        line, start, end = self._as_written(
            row, column, end_column if one_line else len(self._rows[row])
        )
        end_line = line
        if not one_line:
            end_line, _, end = self._as_written(end_row, 0, end_column)
        if end_line == line:
            end = max(start, end)
        return Extent(line, start + 1, end_line, end + 1, self._rows_before + row + 1)

    def _point(self, token: int) -> tuple[int, int]:
        offset = self._offsets[min(token, len(self._offsets) - 1)]
        row = bisect_right(self._row_starts, offset) - 1
        return row, offset - self._row_starts[row]

    def _as_written(self, row: int, start: int, end: int) -> tuple[int, int, int]:
        origins, tree_row = self._origins, self._rows_before + row
        line = origins[min(tree_row, len(origins) - 1)] if origins else tree_row + 1
        line = min(line, len(self._written))
        return line, *_align(self._rows[row], self._written[line - 1], start, end)


def _bounds(node: cst.CSTNode) -> tuple[cst.CSTNode, cst.CSTNode, bool]:
    """The nodes at which `node` starts and ends, and whether it ends before the second."""
    if isinstance(node, cst.SimpleStatementLine | cst.SimpleStatementSuite) and node.body:
        return node.body[0], node.body[-1], False
    if isinstance(node, cst.Match):
        return node, node.whitespace_after_colon, True
    body = getattr(node, "body", None)
    return (node, body, True) if isinstance(body, cst.BaseSuite) else (node, node, False)


def _align(generated: str, written: str, start: int, end: int) -> tuple[int, int]:
    """Carry columns over from a masked line to the line that the user wrote."""
    piece = generated[start:end]
    if written[start:end] == piece:
        return min(start, len(written)), min(end, len(written))
    # Masking mostly removes a prefix, so look to the right first.
    piece = piece.strip()
    found = written.find(piece, start)
    found = found if found >= 0 else written.rfind(piece)
    if found >= 0:
        return found, found + len(piece)
    return len(written) - len(written.lstrip()), len(written.rstrip())


def code_of(cell: Cell, node: cst.CSTNode) -> str:
    """The node's code; for a compound statement, its header."""
    if isinstance(getattr(node, "body", None), cst.BaseSuite):
        node = node.with_changes(body=cst.SimpleStatementSuite([cst.Pass()]))
        header = cell.module.code_for_node(node).rpartition(":")[0]
        return header.strip()
    return cell.module.code_for_node(node).strip()
