"""Writes an expression for the training rows of a value, at a place ahead of the split."""

from __future__ import annotations

from collections.abc import Iterator

import libcst as cst

from leaklint.fixes import knowledge
from leaklint.fixes.alignment import Origin
from leaklint.fixes.draft import Draft
from leaklint.fixes.moving import moved
from leaklint.fixes.operations import without_indexer
from leaklint.fixes.outline import Step
from leaklint.fixes.rewrites.cuts import Cuts, FoldRows
from leaklint.fixes.rewrites.handing_in import add_parameter
from leaklint.fixes.rewrites.repeated_splits import HELPER, share_of
from leaklint.fixes.study import Case
from leaklint.fixes.syntax import (
    RefusedError,
    argument,
    called,
    code,
    indices,
    items,
    keywords,
    need,
    normal,
    operand,
    positional,
    receiver,
    root,
    variables,
)

_PICKER = "learn_from"
_UNALIGNED = "its rows are not shown to be those that are split"


class TrainingRows:
    """Repeats, on earlier values, the cuts that lead to the training rows."""

    def __init__(self, case: Case, draft: Draft, ends: list[Origin] | None = None) -> None:
        self._case, self._draft, self._alignment = case, draft, case.alignment
        self.cuts = Cuts(case, draft)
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
                    yield from map(alignment.origin, map(self._before_folds, items(node) or [node]))

    def _before_folds(self, rows: cst.BaseExpression) -> cst.BaseExpression:
        """`X`, for `X[train]` in a loop over folds. Each fold is another rewrite's concern."""
        outline = self._case.outline
        index = indices(rows)[0] if isinstance(rows, cst.Subscript) else None
        loop = (
            outline.binder(index.value, outline.step(index))
            if isinstance(index, cst.Name)
            else None
        )
        is_fold = loop and isinstance(loop.node, cst.For) and items(loop.node.target)
        return without_indexer(rows.value) if isinstance(rows, cst.Subscript) and is_fold else rows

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
        function = None if self._in_folds else self._case.outline.step(data).scope
        if function is None:
            return self._here(data, text)
        with self._draft.if_possible():
            return self._here(data, text)
        return f"{self._handed_in(data, function)}({text or code(data)})"

    def _here(self, data: cst.BaseExpression, text: str | None) -> str:
        at, origin = self._case.outline.step(data), self._alignment.origin(data)
        node = origin.node if isinstance(origin.node, cst.BaseExpression) else None
        joined = node if self._alignment.blocks(node) else None
        cuts = self._cuts_from(origin)
        if cuts and not (joined and len(cuts) == 1 and isinstance(cuts[0].node, cst.Subscript)):
            return self.cuts.apply(text or code(data), data, cuts, at)
        if cuts:
            # If its bound is not at hand, the slice may just take the first block back.
            with self._draft.if_possible():
                return self.cuts.apply(text or code(data), data, cuts, at)
        if cuts is None and text is None and origin.whole and self._alignment.masked(node):
            return self._filtered(data, origin.whole)
        return self._block(data, text, need(joined, _UNALIGNED), at)

    def _filtered(self, data: cst.BaseExpression, whole: Origin) -> str:
        """`frame[frame.kind == 1].age`, made of the frame's training rows instead."""
        alignment, outline = self._alignment, self._case.outline
        written = outline.resolved(data)
        need(outline.is_stable(written, outline.step(data)), "its table changes")
        frame = need(root(written), "no table")
        need(alignment.origin(frame) == whole, "it is filtered elsewhere")
        names = [name for name in variables(written) if name.value == frame.value]
        for other in set(variables(written)) - set(names):
            binder = outline.binder(other.value, outline.step(other))
            is_item = binder is not None and isinstance(binder.node, cst.For | cst.Import)
            need(is_item or alignment.functions.constant(other), "another table is tested")
        cuts = need(self._cuts_from(whole), _UNALIGNED)
        # The filter may leave none of the training rows.
        self._draft.safety = "unsafe"
        part = self.cuts.apply(frame.value, frame, cuts, outline.step(data))
        return code(written, dict.fromkeys(names, part))

    def _handed_in(self, data: cst.BaseExpression, function: Step) -> str:
        """A function that prepares several tables is told which rows of each to learn from."""
        alignment, outline = self._alignment, self._case.outline
        calls = alignment.functions.sites(function)
        found = ((call, self._cuts_from(alignment.origin_in_call(data, call))) for call in calls)
        split = need([(call, cuts) for call, cuts in found if cuts], _UNALIGNED)
        add_parameter(outline, self._draft, function, _PICKER, "lambda rows: rows")
        for call, cuts in split:
            text = self.cuts.apply("rows", None, cuts, outline.step(call), data)
            names = [name.value for name in variables(cst.parse_expression(text))]
            need(names.count("rows") == 1, "the name is taken")
            picker = text.removesuffix("(rows)")
            picker = picker if picker.isidentifier() else f"lambda rows: {text}"
            if earlier := keywords(call).get(_PICKER):
                need(normal(code(earlier)) == normal(picker), "it is told of other rows")
            else:
                self._draft.append_argument(call, f"{_PICKER}={picker}")
        return _PICKER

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
        user = outline.parent.get(outline.parent[data])
        # A method or a statistic gives another type for a frame than for the joined array.
        is_owner = receiver(user) is data or called(user) in knowledge.STATISTICS
        if holder is data and text is None and outline.step(block) is at and cuts and not is_owner:
            return self.of(block)
        if holder and text is None and (is_pandas or not is_owner):
            try:
                own = code(block) if outline.step(block) is at else moved(alignment, block, at)
                own = own if holder is data else code(data, {holder: operand(own)})
                return self.cuts.apply(own, None, cuts, at, block if holder is data else data)
            except RefusedError:
                pass
        need(block is blocks[0], "the training rows are not the first block")
        first = f"{operand(text or code(data))}[:{self._count(block, at)}]"
        return self.cuts.apply(first, None, cuts, at, data)

    def _count(self, block: cst.BaseExpression, at: Step) -> str:
        """The number of rows in a block, which is noted down if its table is gone by then."""
        alignment, outline = self._alignment, self._case.outline
        table, step = block, outline.step(block)
        while not isinstance(table, cst.Name):
            table = need(alignment.kept(table), "the block has no name")
        size = (
            f"{table.value}.shape[0]" if alignment.may_be_sparse(table) else f"len({code(table)})"
        )
        if alignment.origin(table) == alignment.origin_at(table.value, at):
            return size
        need(step.precedes(at) and step.scope in (None, at.scope), "its length is not at hand")
        if block not in self._counts:
            self._counts[block] = self._draft.fresh(f"{table.value}_length")
            self._draft.before(step, f"{self._counts[block]} = {size}")
        return self._counts[block]
