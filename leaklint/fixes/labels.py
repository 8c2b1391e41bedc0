"""Tells an index that names columns from one that may pick rows, as a mask or positions do."""

from __future__ import annotations

import libcst as cst

from leaklint.fixes import knowledge
from leaklint.fixes.functions import Functions
from leaklint.fixes.outline import Outline, Step
from leaklint.fixes.syntax import (
    argument,
    called,
    items,
    literal,
    positional,
    receiver,
    target_of,
    value_of,
)

_TEXTS = cst.SimpleString | cst.FormattedString | cst.ConcatenatedString
_MOST_LINKS = 8


class Labels:
    def __init__(self, outline: Outline, functions: Functions) -> None:
        self._outline, self._functions = outline, functions

    def are(self, node: cst.CSTNode | None, links: int = _MOST_LINKS) -> bool:
        """Whether it is surely a column's name, or a collection of such names."""
        if isinstance(node, _TEXTS):
            return True
        if not links or node is None:
            return False
        if isinstance(node, cst.Name):
            return self._is_bound_to_labels(node, links - 1)
        if isinstance(node, cst.Attribute):
            is_same = node.attr.value == "values" and self.are(node.value, links - 1)
            return is_same or node.attr.value == "columns"
        return any(self.are(part, links - 1) for part in self._made_of(node))

    def _made_of(self, node: cst.CSTNode) -> list[cst.BaseExpression]:
        """The parts that make it labels, if any of them is."""
        if isinstance(node, cst.BinaryOperation):
            is_mask = isinstance(node.operator, cst.BitAnd | cst.BitOr | cst.BitXor)
            return [] if is_mask else [node.left, node.right]
        if isinstance(node, cst.Subscript):
            return [node.value]
        if isinstance(node, cst.IfExp):
            return [node.body, node.orelse]
        if isinstance(node, cst.ListComp):
            return [node.elt]
        if isinstance(node, cst.Call) and called(node) in knowledge.LABEL_CALLS:
            owner = receiver(node)
            is_method = owner and not self._outline.imported(owner, self._outline.step(node))
            return [owner] if owner and is_method else positional(node)
        return items(node)

    def _is_bound_to_labels(self, name: cst.Name, links: int) -> bool:
        scope = self._outline.inner_scope(name)
        if isinstance(scope, cst.BaseComp):
            return self._goes_over_labels(scope.for_in.iter, links)
        binders = [] if scope else self._outline.binders(name)
        if len(binders) == 1 and literal(value_of(binders[0].node)) == []:
            # A list that starts empty is what is added to it.
            added = (
                getattr(s.node, "value", None) for s, _ in self._outline.changed_since_binding(name)
            )
            values = (argument(v, 0) if isinstance(v, cst.Call) else v for v in added)
            return any(self.are(value, links) for value in values)
        return bool(binders) and all(
            self._gives_labels(step, name.value, links) for step in binders
        )

    def _gives_labels(self, step: Step, name: str, links: int) -> bool:
        if isinstance(step.node, cst.FunctionDef):
            given = self._functions.given(step, name)
            return bool(given) and all(self.are(value, links) for value in given)
        if isinstance(step.node, cst.For):
            return self._goes_over_labels(step.node.iter, links)
        value, target = value_of(step.node), target_of(step.node)
        names = [getattr(item, "value", None) for item in items(target)]
        position = names.index(name) if name in names else None
        if self._functions.callee(value):
            value = self._functions.returned(value, position)
        elif position is not None:
            value = next(iter(items(value)[position:]), None)
        return self.are(value, links)

    def _goes_over_labels(self, source: cst.BaseExpression, links: int) -> bool:
        """A loop over a frame gives its columns' names."""
        is_frame = called(self._outline.definition(source) or source).startswith("read_")
        return is_frame or self.are(source, links)
