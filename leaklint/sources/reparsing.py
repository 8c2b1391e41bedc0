"""Parses code that is being edited. A statement whose text has not changed keeps its tree."""

from __future__ import annotations

from collections import Counter, defaultdict

import libcst as cst

from leaklint.sources.parser import try_parse


class Reparser:
    """For the revisions of one script or cell."""

    def __init__(self, indent: str = "    ") -> None:
        # A tree records indentation against that of its first block, so this comes first.
        self._opening = f"if 1:\n{indent}pass\n"
        # By its text and how often that has occurred: no node may be in a tree twice.
        self._trees: dict[tuple[str, int], cst.BaseStatement] = {}

    def parse(self, statements: list[str]) -> cst.Module | None:
        """None unless each of the texts is one top-level statement."""
        counts: Counter[str] = Counter()
        keys = []
        for text in statements:
            counts[text] += 1
            keys.append((text, counts[text]))
        new = [key for key in keys if key not in self._trees]
        module = try_parse(self._opening + "".join(text for text, _ in new))
        if isinstance(module, str) or len(module.body) != len(new) + 1:
            return None
        trees = self._trees | dict(zip(new, module.body[1:], strict=True))
        self._trees = {key: trees[key] for key in keys}
        return module.with_changes(body=tuple(self._trees.values()))


# Those of one file, by the number of the cell.
Reparsers = defaultdict[int | None, Reparser]
