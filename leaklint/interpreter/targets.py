"""Assignment targets and the subscripts that they share with expressions."""

from __future__ import annotations

import libcst as cst

from leaklint.interpreter import containers
from leaklint.interpreter.calls import set_attribute
from leaklint.interpreter.machine import Machine
from leaklint.interpreter.values import NONE, Content, Data, Sequence, Slice, Value


def subscript_key(m: Machine, node: cst.Subscript) -> Value:
    keys: list[Value] = []
    for element in node.slice:
        index = element.slice
        if type(index) is cst.Index:
            keys.append(m.evaluate(index.value))
        elif type(index) is cst.Slice:
            bounds = (index.lower, index.upper, index.step)
            keys.append(Slice(*[m.evaluate(bound) if bound else NONE for bound in bounds]))
    return keys[0] if len(keys) == 1 else Sequence.of(keys, "tuple")


def assign(m: Machine, target: cst.BaseExpression, value: Value) -> None:
    if type(target) is cst.Name:
        m.bind(target.value, value)
    elif type(target) is cst.Attribute:
        owner = m.evaluate(target.value)
        m.node = m.statement
        set_attribute(m, owner, target.attr.value, value)
        if isinstance(value, Data):
            m.domain.bound(target.attr.value, value)
    elif type(target) is cst.Subscript:
        owner, key = m.evaluate(target.value), subscript_key(m, target)
        m.node = m.statement
        containers.set_item(m, owner, key, value)
    elif isinstance(target, (cst.Tuple, cst.List)):
        values = _spread(m, target, value)
        for element, item in zip(target.elements, values, strict=True):
            assign(m, element.value, item)


def assign_pass(m: Machine, target: cst.BaseExpression, item: Value) -> None:
    """Bind the variables of the innermost loop."""
    targets = [e.value for e in target.elements] if type(target) is cst.Tuple else [target]
    m.loops[-1].names = tuple(name.value for name in targets if isinstance(name, cst.Name))
    assign(m, target, item)


def _spread(m: Machine, target: cst.Tuple | cst.List, value: Value) -> list[Value]:
    count = len(target.elements)
    star = next((i for i, e in enumerate(target.elements) if type(e) is cst.StarredElement), None)
    items = containers.items_of(value)
    if star is None:
        return containers.unpack(m, value, count)
    if items is None or len(items) < count - 1:
        values = containers.unpack(m, value, count)
        values[star] = Sequence(Content((values[star],), exact=False))
        return values
    end = len(items) - (count - 1 - star)
    return [*items[:star], Sequence.of(items[star:end]), *items[end:]]
