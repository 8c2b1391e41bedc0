"""A rewrite in the making: changes to nodes, turned into edits of the user's own text."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from itertools import count, dropwhile, pairwise, takewhile
from typing import Literal, NamedTuple

import libcst as cst

from leaklint.findings import Edit, Safety
from leaklint.fixes.outline import Outline, Step
from leaklint.fixes.syntax import RefusedError, code, need
from leaklint.sources.document import Cell
from leaklint.sources.positions import Extent, locate


class _Request(NamedTuple):
    kind: Literal["replace", "follow", "before", "after", "remove"]
    node: cst.CSTNode
    text: str


class Draft:
    def __init__(self, outline: Outline, title: str, safety: Safety = "safe") -> None:
        self.title = title
        self.safety: Safety = safety
        # What else it does, to follow the title.
        self.notes: dict[str, None] = {}
        # The calls that now refit the step inside a pipeline, where the flow has no mark for it.
        self.pipelined: set[cst.CSTNode] = set()
        # The names that it has defined, by the code that they stand for.
        self.written: dict[str, str] = {}
        self._outline = outline
        self._requests: dict[_Request, None] = {}
        self._taken = set(outline.names)

    def replace(self, node: cst.CSTNode, text: str) -> None:
        request = _Request("replace", node, text)
        rivals = (other for other in self._requests if other[:2] == request[:2])
        need(all(other == request for other in rivals), "the edits overlap")
        self._change(node, text)

    def _change(self, node: cst.CSTNode, text: str) -> None:
        if text != code(node):
            self._requests[_Request("replace", node, text)] = None

    def follow(self, node: cst.CSTNode, text: str) -> None:
        """Insert code right after an expression."""
        self._requests[_Request("follow", node, text)] = None

    def append_argument(self, call: cst.Call, text: str) -> None:
        """Unlike `set_arguments`, this leaves the other arguments free to be changed."""
        self.follow(call.args[-1].value, f", {text}")

    def set_arguments(self, call: cst.Call, **wanted: str | None) -> None:
        """Set keyword arguments, or with None remove them. The others keep their layout."""
        args = []
        for arg in call.args:
            name = arg.keyword.value if arg.keyword else ""
            if name not in wanted:
                args.append(arg)
            elif (text := wanted.pop(name)) is not None:
                args.append(arg.with_changes(value=cst.parse_expression(text)))
        added = [f"{name}={text}" for name, text in wanted.items() if text is not None]
        if args and call.args:
            loose = cst.SimpleWhitespace("")
            args[-1] = args[-1].with_changes(
                comma=cst.MaybeSentinel.DEFAULT, whitespace_after_arg=loose
            )
        args += cst.ensure_type(cst.parse_expression(f"f({', '.join(added)})"), cst.Call).args
        if args and call.args:
            last = call.args[-1]
            args[-1] = args[-1].with_changes(
                comma=last.comma, whitespace_after_arg=last.whitespace_after_arg
            )
        changed = call.with_changes(args=args)
        need(code(changed).count("#") >= code(call).count("#"), "a comment would be lost")
        self._change(call, code(changed))

    def before(self, step: Step, *lines: str) -> None:
        """Insert statements above a statement and the comment that leads it."""
        self._add("before", step, lines)

    def after(self, step: Step, *lines: str) -> None:
        self._add("after", step, lines)

    def remove(self, step: Step) -> None:
        # IPython refuses a cell magic with nothing under it.
        need(not step.cell.text.lstrip().startswith("%%"), "it is under a cell magic")
        self._add("remove", step, ())

    def _add(
        self, kind: Literal["before", "after", "remove"], step: Step, lines: tuple[str, ...]
    ) -> None:
        need(step.alone, "it shares its line with another statement")
        self._requests[_Request(kind, step.node, "\0".join(lines))] = None

    @contextmanager
    def if_possible(self) -> Iterator[None]:
        """A part of the rewrite that is left out, as a whole, if it is refused."""
        saved = {name: copy(value) for name, value in vars(self).items() if name != "_outline"}
        try:
            yield
        except RefusedError:
            vars(self).update(saved)

    def fresh(self, name: str) -> str:
        """A name that the file does not use."""
        options = (name if number == 1 else f"{name}_{number}" for number in count(1))
        self._taken.add(chosen := next(option for option in options if option not in self._taken))
        return chosen

    def named(self, meaning: str, name: str) -> str:
        """A fresh name, which is the same each time that the same thing is meant."""
        if meaning not in self.written:
            self.written[meaning] = self.fresh(name)
        return self.written[meaning]

    def imported(self, module: str, name: str, at: Step, alias: str | None = None) -> str:
        """The name by which a library's function can be called at a statement."""
        outline = self._outline
        for local in filter(None, (name, alias)):
            if outline.imported(cst.Name(local), at) == f"{module}.{name}":
                return local
        # An import further down of the very same thing does no harm.
        others = (
            outline.imported(cst.Name(name), following)
            for step, following in pairwise(outline.steps)
            if step.binds(name)
        )
        is_free = all(other == f"{module}.{name}" for other in others)
        local = (
            name
            if is_free
            else need(alias not in outline.names and alias, "the name is taken") or name
        )
        line = f"from {module} import {name}" + ("" if local == name else f" as {local}")
        earlier = outline.steps[: at.top.order]
        imports = list(takewhile(_is_import, dropwhile(lambda s: not _is_import(s), earlier)))
        if imports:
            self.after(imports[-1], line)
        else:
            self.before(at.top, line)
        return local

    def qualified(self, module: str, name: str, at: Step) -> str:
        """Like `imported`, but through the file's own name for the module, if it has one."""
        imports = (step for step in self._outline.steps if isinstance(step.node, cst.Import))
        for local in (change.name for step in imports for change in step.changes):
            if self._outline.imported(cst.Name(local), at) == module:
                return f"{local}.{name}"
        return self.imported(module, name, at)

    def edits(self) -> tuple[Edit, ...]:
        by_cell: dict[Cell, list[_Request]] = defaultdict(list)
        for request in self._requests:
            by_cell[self._outline.step(request.node).cell].append(request)
        edits = []
        for cell, requests in by_cell.items():
            statements = {r.node: self._outline.step(r.node).node for r in requests}
            extents, page = locate(cell, [*statements, *statements.values()]), _Page(cell)
            own = [page.edit(r, extents[r.node], extents[statements[r.node]]) for r in requests]
            _require_apart(
                [(r.node, e) for r, e in zip(requests, own, strict=True) if r.kind == "replace"]
            )
            edits += own
        edits.sort(key=lambda edit: (edit.position, edit.end_line, edit.end_column))
        return tuple(_joined(edits))


class _Page:
    """One cell's text, to which requests are pinned."""

    def __init__(self, cell: Cell) -> None:
        self._cell = cell
        self._lines = cell.text.split("\n")

    def _parsed(self, line: int, count: int) -> list[str]:
        """Some lines of the tree's code. Printing a whole script would take long."""
        module, starts = self._cell.module, self._cell.starts
        index = bisect_left(starts, line) - 1
        part, skipped = (module.body[index], starts[index]) if starts else (module, 0)
        return module.code_for_node(part).split("\n")[line - 1 - skipped :][:count]

    def edit(self, request: _Request, extent: Extent, statement: Extent) -> Edit:
        first, last = extent.line, extent.end_line
        written = self._lines[first - 1 : last]
        parsed = self._parsed(extent.tree_line, len(written))
        need(written == parsed, "the code is inside a magic")
        opening = self._lines[statement.line - 1]
        margin = opening[: len(opening) - len(opening.lstrip())]
        if request.kind == "replace":
            return self._narrowed(extent, _continued(request.text, margin))
        if request.kind == "follow":
            need(not getattr(request.node, "rpar", ()), "it is in brackets")
            return self._edit(last, extent.end_column, last, extent.end_column, request.text)
        unit = self._cell.module.default_indent
        new = [
            line and margin + _continued(re.sub("^\t", unit, line), margin)
            for line in request.text.split("\0")
        ]
        if request.kind == "before":
            while first > 1 and _is_leading_comment(self._lines[first - 2], margin, first - 1):
                first -= 1
            return self._edit(first, 1, first, 1, "".join(line + "\n" for line in new))
        end = len(written[-1]) + 1
        if request.kind == "after":
            return self._edit(last, end, last, end, "".join("\n" + line for line in new))
        comment = written[-1][extent.end_column - 1 :].lstrip("; \t")
        if comment or last == len(self._lines):
            return self._edit(first, 1, last, end, comment and margin + comment)
        return self._edit(first, 1, last + 1, 1, "")

    def _narrowed(self, extent: Extent, new: str) -> Edit:
        """A replacement, less the words at either end that stay."""
        rows = self._lines[extent.line - 1 : extent.end_line]
        rows[-1] = rows[-1][: extent.end_column - 1]
        old = "\n".join(rows)[extent.column - 1 :]
        before, after = (re.findall(r"\w+|\W", text) for text in (old, new))
        shared = len(_shared(before, after))
        head = "".join(before[:shared])
        tail = "".join(_shared(before[shared:][::-1], after[shared:][::-1])[::-1])

        def point(passed: str) -> tuple[int, int]:
            own = passed.rpartition("\n")[2]
            start = 1 if "\n" in passed else extent.column
            return extent.line + passed.count("\n"), start + len(own)

        text = new[len(head) : len(new) - len(tail)]
        return self._edit(*point(head), *point(old[: len(old) - len(tail)]), text)

    def _edit(self, line: int, column: int, end_line: int, end_column: int, text: str) -> Edit:
        return Edit(
            path=self._cell.document.path,
            cell=self._cell.number,
            line=line,
            column=column,
            end_line=end_line,
            end_column=end_column,
            text=text,
            source=tuple(self._lines[line - 1 : end_line]),
        )


def _is_import(step: Step) -> bool:
    is_top = step.alone and not (step.scope or step.parents)
    return is_top and isinstance(step.node, cst.Import | cst.ImportFrom)


def _shared(first: list[str], second: list[str]) -> list[str]:
    pairs = takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))
    return [word for word, _ in pairs]


def _continued(text: str, margin: str) -> str:
    """A node's code leaves out the indentation of its block, which its later lines need back."""
    if margin and "\n" in text:
        need('"""' not in text and "'''" not in text, "a string spans several lines")
    return re.sub(r"\n(?!\n)", "\n" + margin, text)


def _is_leading_comment(line: str, margin: str, number: int) -> bool:
    """Cell markers and a script's first lines must stay where they are."""
    marks = number <= 2 or re.match(r"\s*# ?(%%|In ?\[|COMMAND|MAGIC|[+-]$)", line)
    return line.startswith(margin + "#") and not marks


def _require_apart(replacements: list[tuple[cst.CSTNode, Edit]]) -> None:
    """If those of two nodes touch, one is inside the other, which has not allowed for it."""
    starting = {(edit.line, edit.column): node for node, edit in replacements}
    for node, edit in replacements:
        need(starting.get((edit.end_line, edit.end_column), node) is node, "the edits overlap")


def _joined(edits: list[Edit]) -> list[Edit]:
    """Edits that touch become one, so that their order cannot be mistaken."""
    joined: list[Edit] = []
    for edit in edits:
        last = joined[-1] if joined and joined[-1].cell == edit.cell else None
        if last is None or (last.end_line, last.end_column) < (edit.line, edit.column):
            joined.append(edit)
            continue
        need((last.end_line, last.end_column) == (edit.line, edit.column), "the edits overlap")
        joined[-1] = replace(
            last,
            end_line=edit.end_line,
            end_column=edit.end_column,
            text=last.text + edit.text,
            source=last.source + edit.source[1:],
        )
    return joined
