"""The file's own functions: where they are called, what they are given and what they return."""

from __future__ import annotations

from functools import cached_property

import libcst as cst

from leaklint.fixes.outline import Outline, Step
from leaklint.fixes.syntax import bound_to, indices, items, literal, parameters


class Functions:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline

    @cached_property
    def _uses(self) -> dict[Step, list[cst.Name]]:
        steps = self._outline.steps
        named = {s.node.name.value for s in steps if isinstance(s.node, cst.FunctionDef)}
        uses: dict[Step, list[cst.Name]] = {}
        for step in steps:
            for name in (name for name in step.reads if name.value in named):
                if self._outline.parent[name] is not step.node or name is not _name_of(step):
                    for binder in self._outline.binders(name):
                        uses.setdefault(binder, []).append(name)
        return uses

    def callee(self, call: cst.CSTNode | None) -> Step | None:
        """The plain function of this file that a call surely calls."""
        if not isinstance(call, cst.Call) or not isinstance(call.func, cst.Name):
            return None
        binders = self._outline.binders(call.func)
        node = binders[0].node if len(binders) == 1 else None
        is_plain = isinstance(node, cst.FunctionDef) and not (node.decorators or node.asynchronous)
        return binders[0] if is_plain else None

    def sites(self, function: Step) -> list[cst.Call]:
        """Every call of a function; none if it is also used in some other way."""
        calls = [self._outline.parent[name] for name in self._uses.get(function, ())]
        own = [c for c in calls if isinstance(c, cst.Call) and self.callee(c) is function]
        is_recursive = any(self._outline.step(call).scope is function for call in own)
        return own if len(own) == len(calls) and not is_recursive else []

    def runs_once(self, step: Step) -> bool:
        seen = set()
        while not step.loops and step.scope and step.scope not in seen:
            seen.add(step.scope)
            if len(sites := self.sites(step.scope)) != 1:
                return False
            step = self._outline.step(sites[0])
        return not step.loops and step.scope is None

    def given(self, function: Step, name: str) -> list[cst.BaseExpression]:
        """What a parameter is set to by each call; nothing if some call is not in view."""
        node = function.node
        if not isinstance(node, cst.FunctionDef):
            return []
        default = next((p.default for p in parameters(node) if p.name.value == name), None)
        bindings = [bound_to(node, call) for call in self.sites(function)]
        values = [None if bound is None else bound.get(name, default) for bound in bindings]
        return [value for value in values if value] if all(values) else []

    def returned(self, call: cst.CSTNode | None, position: int | None) -> cst.BaseExpression | None:
        """What a call gives, or one item of that, if its function has one way out."""
        function = self.callee(call)
        body = [step for step in self._outline.steps if function and step.scope is function]
        exits = [step for step in body if isinstance(step.node, cst.Return)]
        if len(exits) != 1 or exits[0].branches or not isinstance(exits[0].node, cst.Return):
            return None
        value = exits[0].node.value
        return value if position is None else next(iter(items(value)[position:]), None)

    def constant(self, node: cst.BaseExpression) -> cst.BaseExpression | None:
        """The literal that an expression stands for, through variables, parameters and dicts."""
        outline = self._outline
        node = outline.resolved(node)
        if isinstance(node, cst.Name) and not outline.changed_since_binding(node):
            binder = outline.binder(node.value, outline.step(node))
            given = self.given(binder, node.value) if binder else []
            is_outer = len(given) == 1 and outline.step(given[0]).scope is not binder
            if is_outer:
                return self.constant(given[0])
        if isinstance(node, cst.Subscript) and isinstance(node.value, cst.Name):
            table, key = outline.resolved(node.value), literal(indices(node)[0])
            entries = table.elements if isinstance(table, cst.Dict) else ()
            if key is not ... and all(isinstance(entry, cst.DictElement) for entry in entries):
                found = [e.value for e in entries if literal(getattr(e, "key", None)) == key]
                return self.constant(found[-1]) if found else None
        return None if literal(node) is ... else node


def _name_of(step: Step) -> cst.Name | None:
    return step.node.name if isinstance(step.node, cst.FunctionDef) else None
