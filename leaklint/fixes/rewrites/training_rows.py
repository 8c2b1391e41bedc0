"""Writes an expression for the training rows of a value, at a place ahead of the split."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple, cast

import libcst as cst

from leaklint.fixes import knowledge
from leaklint.fixes.alignment import Origin
from leaklint.fixes.draft import Draft
from leaklint.fixes.moving import moved
from leaklint.fixes.outline import Step
from leaklint.fixes.rewrites.repeated_splits import HELPER, RepeatedSplits, share_of
from leaklint.fixes.study import Case
from leaklint.fixes.syntax import (
    RefusedError,
    argument,
    called,
    code,
    indices,
    items,
    need,
    operand,
    plain_call,
    positional,
    receiver,
    root,
    variables,
)


class FoldRows(NamedTuple):
    """The key of a fold's training rows, whose positions are in a variable."""

    name: str


class TrainingRows:
    """Repeats, on earlier values, the cuts that lead to the training rows."""

    def __init__(self, case: Case, draft: Draft, ends: list[Origin] | None = None) -> None:
        self._case, self._draft, self._alignment = case, draft, case.alignment
        self._splits = RepeatedSplits(case, draft)
        self._counts: dict[cst.CSTNode, str] = {}
        chains = [origin.chain for origin in (self._ends() if ends is None else ends)]
        self._in_folds = any(isinstance(chain[-1].key, FoldRows) for chain in chains)
        self._chains = sorted(chains, key=len, reverse=True)

    def _ends(self) -> Iterator[Origin]:
        alignment = self._alignment
        for exposure in self._case.exposures:
            training = exposure.trial and exposure.trial.training
            places = list(
                dict.fromkeys(at for part in exposure.kept.rows.parts for _, at in part.taken)
            )
            subject = training.subject if training else None
            for place in [subject, *places] if subject else places:
                node = place.node
                if place.cell.document is not self._case.document or self._is_repeat(node):
                    continue
                if isinstance(node, cst.Call) and called(node) == knowledge.SPLIT:
                    count = len(positional(node))
                    yield from (alignment.training_part(node, i) for i in range(count))
                elif isinstance(node, cst.Call) and share_of(node):
                    inputs = need(argument(node, 0, "x"), "no features")
                    given = [*(items(inputs) or [inputs]), *filter(None, [argument(node, 1, "y")])]
                    yield from (Origin(node, node, alignment.origin(data)) for data in given)
                elif isinstance(node, cst.BaseExpression) and (
                    place is subject or alignment.sliced(node) or alignment.masked(node)
                ):
                    yield from map(alignment.origin, items(node) or [node])

    def _is_repeat(self, cut: cst.CSTNode) -> bool:
        """Whether an earlier fix wrote it."""
        scope = self._case.outline.step(cut).scope
        return scope is not None and any(c.name.startswith(HELPER) for c in scope.changes)

    def _cuts_from(self, origin: Origin) -> list[Origin] | None:
        chain = next((chain for chain in self._chains if origin in chain), None)
        return None if chain is None else chain[chain.index(origin) + 1 :]

    def of(self, data: cst.BaseExpression, text: str | None = None) -> str:
        """`text` is the code to cut, where that is not the expression's own."""
        if text is None and self._in_folds and called(data) in ("list", "tolist", "to_list"):
            # A list takes no array of positions, but what it is made from does.
            inner = need(self._alignment.kept(data), "it is a list")
            return code(data, {inner: self.of(inner)})
        at, origin = self._case.outline.step(data), self._alignment.origin(data)
        is_concatenation = isinstance(origin.node, cst.BaseExpression) and bool(
            self._alignment.blocks(origin.node)
        )
        if cuts := self._cuts_from(origin):
            try:
                return self.cut(text or code(data), data, cuts, at)
            except RefusedError:
                if (
                    not is_concatenation
                    or len(cuts) > 1
                    or not isinstance(cuts[0].node, cst.Subscript)
                ):
                    raise
        need(is_concatenation, "its rows are not shown to be those that are split")
        return self._block(data, text, cast(cst.BaseExpression, origin.node), at)

    def _block(
        self, data: cst.BaseExpression, text: str | None, joined: cst.BaseExpression, at: Step
    ) -> str:
        """Of a concatenation, the block that the model is trained on."""
        alignment, outline = self._alignment, self._case.outline
        blocks = alignment.blocks(joined)
        trained = {source.root for e in self._case.exposures for source in e.kept.rows.sources}
        need(len(trained) == 1, "the model is trained on several sources")
        options = [b for b in blocks if self._cuts_from(alignment.origin(b)) is not None]
        need(len(options) == 1 or (not options and len(blocks) == 2), "several are trained on")
        # With no cut to repeat, analysing the result shows whether the first block is the one.
        block = (options or blocks)[0]
        cuts = self._cuts_from(alignment.origin(block)) or []
        holder: cst.BaseExpression | None = data
        while holder and outline.resolved(holder) is not joined:
            holder = alignment.kept(holder)
        is_pandas = called(joined) in ("concat", "append")
        is_owner = receiver(outline.parent.get(outline.parent[data])) is data
        if holder is data and text is None and outline.step(block) is at and cuts and not is_owner:
            return self.of(block)
        if holder and text is None and (is_pandas or not is_owner):
            try:
                own = code(block) if outline.step(block) is at else moved(alignment, block, at)
                own = own if holder is data else code(data, {holder: operand(own)})
                return self.cut(own, None, cuts, at, block if holder is data else data)
            except RefusedError:
                pass
        need(block is blocks[0], "the training rows are not the first block")
        first = f"{operand(text or code(data))}[:{self._count(block, at)}]"
        return self.cut(first, None, cuts, at, data)

    def _count(self, block: cst.BaseExpression, at: Step) -> str:
        """The number of rows in a block, which is noted down if its table is gone by then."""
        alignment, outline = self._alignment, self._case.outline
        table, step = block, outline.step(block)
        while not isinstance(table, cst.Name):
            table = need(alignment.kept(table), "the block has no name")
        size = (
            f"{table.value}.shape[0]"
            if self._splits.may_be_sparse(table)
            else f"len({code(table)})"
        )
        if alignment.origin(table) == alignment.origin_at(table.value, at):
            return size
        need(step.precedes(at) and step.scope in (None, at.scope), "its length is not at hand")
        if block not in self._counts:
            self._counts[block] = self._draft.fresh(f"{table.value}_length")
            self._draft.before(step, f"{self._counts[block]} = {size}")
        return self._counts[block]

    def cut(
        self,
        text: str,
        data: cst.BaseExpression | None,
        cuts: list[Origin],
        at: Step,
        alike: cst.BaseExpression | None = None,
    ) -> str:
        """What some cuts leave of `text`, which is `data` or of the same type as `alike`."""
        whole = data or alike
        for cut in cuts:
            node = need(cut.node, "not a cut")
            if isinstance(cut.key, FoldRows):
                text = self._fold(text, whole, cut.key.name)
            elif called(node) == knowledge.SPLIT:
                text = self._splits.repeat(text, plain_call(node), at)
            elif isinstance(node, cst.Call) and share_of(node):
                text = self._splits.leading_share(text, whole, node, at)
            elif self._alignment.masked(node):
                text = self._mask(text, data, cst.ensure_type(node, cst.Subscript), at)
            else:
                text = self._slice(text, data, node, at)
            data = None
        return text

    def _fold(self, text: str, whole: cst.BaseExpression | None, rows: str) -> str:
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
