"""Writes the code that makes a later cut of some rows, on another value and at another place."""

from __future__ import annotations

from typing import NamedTuple, cast

import libcst as cst

from leaklint.fixes import knowledge
from leaklint.fixes.alignment import Origin
from leaklint.fixes.columns import keeps_columns
from leaklint.fixes.draft import Draft
from leaklint.fixes.moving import moved
from leaklint.fixes.outline import Step
from leaklint.fixes.rewrites.repeated_splits import RepeatedSplits, share_of
from leaklint.fixes.study import Case
from leaklint.fixes.syntax import (
    RefusedError,
    argument,
    called,
    code,
    indices,
    keywords,
    literal,
    need,
    operand,
    plain_call,
    positional,
    receiver,
    root,
    strings,
    variables,
)

_BY_KEYS = ("sort_values", "dropna")


class FoldRows(NamedTuple):
    """The key of a fold's training rows, whose positions are in a variable."""

    name: str


class Cuts:
    def __init__(self, case: Case, draft: Draft) -> None:
        self._alignment, self._draft = case.alignment, draft
        self._splits = RepeatedSplits(case, draft)
        # Where a fold's rows were before a sort. The fold's function must set these names.
        self.positions: dict[str, str] = {}

    def apply(
        self,
        text: str,
        data: cst.BaseExpression | None,
        cuts: list[Origin],
        at: Step,
        alike: cst.BaseExpression | None = None,
    ) -> str:
        """What some cuts leave of `text`, which is `data` or of the same type as `alike`."""
        whole = data or alike
        if (
            len(cuts) == 2
            and called(cuts[0].node) in _BY_KEYS
            and isinstance(cuts[1].key, FoldRows)
        ):
            positions = f"{self._positions(plain_call(cuts[0].node), at)}[{cuts[1].key.name}]"
            self.positions[positions] = self._draft.named(positions, "learned_rows")
            return self._taken(text, whole, self.positions[positions])
        for cut in cuts:
            node = need(cut.node, "not a cut")
            if isinstance(cut.key, FoldRows):
                text = self._taken(text, whole, cut.key.name)
            elif called(node) == knowledge.SPLIT:
                text = self._splits.repeat(text, plain_call(node), at)
            elif isinstance(node, cst.Call) and share_of(node):
                text = self._splits.leading_share(text, whole, node, at)
            elif called(node) == "sample":
                need(whole and self._alignment.is_pandas(whole), "only pandas can sample")
                text = self._splits.sample(text, plain_call(node))
            elif called(node) in _BY_KEYS:
                need(data, "the rows are cut twice")
                text = self._taken(text, whole, self._positions(plain_call(node), at))
            elif self._alignment.masked(node):
                text = self._mask(text, data, cst.ensure_type(node, cst.Subscript), at)
            else:
                text = self._slice(text, data, node, at)
            data = None
        return text

    def _taken(self, text: str, whole: cst.BaseExpression | None, rows: str) -> str:
        is_pandas = self._alignment.is_pandas(whole) if whole else None
        need(is_pandas is not None, "its type is not plain")
        return f"{operand(text)}{'.iloc' * bool(is_pandas)}[{rows}]"

    def _slice(self, text: str, data: cst.BaseExpression | None, cut: cst.CSTNode, at: Step) -> str:
        if isinstance(cut, cst.Subscript):
            written = cst.ensure_type(indices(cut)[0], cst.Slice)
            bounds = (written.lower, written.upper)
        else:
            bounds = (None, positional(plain_call(cut))[0])
        start, stop = (moved(self._alignment, b, at, data) if b else "" for b in bounds)
        return f"{operand(text)}[{start}:{stop}]"

    def _mask(
        self, text: str, data: cst.BaseExpression | None, cut: cst.Subscript, at: Step
    ) -> str:
        mask = moved(self._alignment, cast(cst.BaseExpression, indices(cut)[0]), at)
        # pandas lines a mask up by its index, so both must come from one frame.
        frame = need(root(data), "the rows are cut twice")
        names = {name.value for name in variables(cst.parse_expression(f"({mask})"))}
        need(frame.value in names and self._alignment.is_pandas(frame), "another frame is tested")
        need(data and self._alignment.is_pandas(data) is not None, "it may be a list")
        need("_index" not in text, "it has another index")
        return f"{operand(text)}[{mask}]"

    def _positions(self, cut: cst.Call, at: Step) -> str:
        """Where the rows that a sort or a `dropna` gives were, from the frame's own keys."""
        table = root(cut)
        keys = need(strings(argument(cut, 0, "by") or keywords(cut).get("subset")), "no keys")
        need(all(literal(arg.value) is not ... for arg in cut.args), "a setting is no constant")
        need(not {"ignore_index", "axis"} & set(keywords(cut)), "the rows lose their labels")
        is_kept = (
            table and receiver(cut) is table and keeps_columns(self._alignment, table, at, keys)
        )
        if not table or not is_kept:
            raise RefusedError("its keys have other values there")
        need(all(map(self._is_surely_a_column, keys)), "a key may be the index")
        frame = f"{table.value}[{sorted(keys)}].reset_index(drop=True)"
        return f"{code(cut, {table: frame})}.index"

    def _is_surely_a_column(self, key: str) -> bool:
        outline = self._alignment.outline
        if outline.names.isdisjoint(("index_col", "set_index")):
            return True
        return any(
            key in (outline.columns_used(name) or ()) for s in outline.steps for name in s.reads
        )
