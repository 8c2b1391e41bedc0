"""The effect of each kind of statement."""

from __future__ import annotations

import libcst as cst

from leaklint.flow.clock import Loop
from leaklint.interpreter import containers, imports
from leaklint.interpreter.branches import run_if, run_match
from leaklint.interpreter.calls import apply, member
from leaklint.interpreter.expressions import SYMBOLS, arguments_of, make_function
from leaklint.interpreter.heap import ABSENT
from leaklint.interpreter.looping import all_passes, each_pass
from leaklint.interpreter.machine import Executor, Machine
from leaklint.interpreter.operators import binary, has_rows
from leaklint.interpreter.targets import assign, assign_pass, subscript_key
from leaklint.interpreter.values import (
    NONE,
    Arguments,
    Class,
    Const,
    Function,
    Mapping,
    Scalar,
    Scope,
    Sequence,
    Value,
    key_of,
    marks_in,
    truth,
)

_BINDINGS = {"staticmethod", "classmethod", "property", "cached_property"}


def _expression(m: Machine, node: cst.Expr) -> None:
    if type(node.value) is not cst.SimpleString:
        value = m.evaluate(node.value)
        if len(m.frames) == 1:
            m.domain.report(value)


def _assign(m: Machine, node: cst.Assign) -> None:
    value = m.evaluate(node.value)
    for target in node.targets:
        assign(m, target.target, value)


def _annotated(m: Machine, node: cst.AnnAssign) -> None:
    if node.value:
        assign(m, node.target, m.evaluate(node.value))


def _augmented(m: Machine, node: cst.AugAssign) -> None:
    target, operand = m.evaluate(node.target), m.evaluate(node.value)
    symbol = SYMBOLS[type(node.operator).__name__.removesuffix("Assign")]
    m.node = node
    result: Value = target
    if isinstance(target, Sequence) and symbol in ("+", "|"):
        containers.extend(m, target, operand)
    elif has_rows(target) and isinstance(node.target, cst.Name):
        result = m.domain.update(symbol, target, operand)
    else:
        result = binary(m, symbol, target, operand)
        if isinstance(result, Const) and not isinstance(result.value, str) and m.symbolic_loop:
            result = Scalar(m.control)
    assign(m, node.target, result)


def _delete(m: Machine, node: cst.Del) -> None:
    several = isinstance(node.target, (cst.Tuple, cst.List))
    elements = getattr(node.target, "elements", ())
    for target in [element.value for element in elements] if several else [node.target]:
        if isinstance(target, cst.Subscript):
            owner, key = m.evaluate(target.value), subscript_key(m, target)
            m.node = node
            if isinstance(owner, Mapping):
                m.heap.put(owner, owner.entries, key_of(key), ABSENT)
            elif isinstance(owner, Sequence):
                m.heap.set(owner, "content", owner.content._replace(exact=False, sure=False))
            else:
                m.domain.delete_item(owner, key)


def _return(m: Machine, node: cst.Return) -> None:
    value = m.evaluate(node.value) if node.value else NONE
    if m.control and isinstance(value, (Const, Scalar)) and value is not NONE:
        value = Scalar(m.control | marks_in(value))
    m.frames[-1].returns.append(value)
    m.exit = "return" if len(m.frames) > 1 else None


def _leave(m: Machine, node: cst.Break | cst.Continue | cst.Raise) -> None:
    if m.loops if not isinstance(node, cst.Raise) else m.conditional or len(m.frames) > 1:
        m.exit = type(node).__name__.lower()


def _declare(m: Machine, node: cst.Global | cst.Nonlocal) -> None:
    for item in node.names:
        name, scope = item.name.value, m.scope.parent
        while (
            scope and scope.parent and (isinstance(node, cst.Global) or name not in scope.variables)
        ):
            scope = scope.parent
        if scope:
            m.scope.outer[name] = scope


def _for(m: Machine, node: cst.For) -> None:
    def run(item: Value) -> None:
        m.statement = m.node = node
        assign_pass(m, node.target, item)
        m.run(node.body)

    lines = node.body.body
    small = len(lines) <= 4 and {cst.For, cst.While}.isdisjoint(map(type, lines))
    iterable = m.evaluate(node.iter)
    m.node = node.iter
    each_pass(m, iterable, run, small=small)
    if node.orelse and not m.exit:
        m.run(node.orelse.body)


def _while(m: Machine, node: cst.While) -> None:
    if truth(m.evaluate(node.test)) is False:
        return
    all_passes(m, Loop(m.place), lambda: m.run(node.body))


def _with(m: Machine, node: cst.With) -> None:
    for item in node.items:
        value = m.evaluate(item.item)
        if enter := member(m, value, "__enter__"):
            value = apply(m, enter)
        if item.asname:
            assign(m, item.asname.name, value)
    m.run(node.body)


def _try(m: Machine, node: cst.Try | cst.TryStar) -> None:
    """Follows the path on which nothing fails."""
    m.run(node.body)
    if m.exit == "raise" and node.handlers:
        m.exit = None
        m.run(node.handlers[0].body)
    elif node.orelse and not m.exit:
        m.run(node.orelse.body)
    if node.finalbody:
        pending, m.exit = m.exit, None
        m.run(node.finalbody.body)
        m.exit = m.exit or pending


def _function(m: Machine, node: cst.FunctionDef) -> None:
    function = make_function(m, node, node.name.value)
    m.functions[node] = function
    value: Value = function
    for decorator in reversed(node.decorators):
        expression = decorator.decorator
        last = expression.attr if isinstance(expression, cst.Attribute) else expression
        if isinstance(last, cst.Name) and last.value == "setter":
            m.called.add(node)
            return
        if isinstance(last, cst.Name) and last.value in _BINDINGS:
            function.binding = last.value.removeprefix("cached_")
        elif isinstance(expression, cst.Call):
            value = m.domain.decorate(
                m.evaluate(expression.func), arguments_of(m, expression), value
            )
        else:
            value = m.domain.decorate(m.evaluate(expression), Arguments(), value)
    m.bind(node.name.value, value)


def _class(m: Machine, node: cst.ClassDef) -> None:
    bases = [m.evaluate(base.value) for base in node.bases]
    outer = m.scope
    m.scope = body = Scope(outer, outer.module)
    try:
        m.run(node.body)
    finally:
        m.scope, m.exit = outer, None
    cls = Class(node.name.value, bases, body.variables)
    for value in body.variables.values():
        if isinstance(value, Function) and value.scope is body:
            value.scope, value.owner = outer, cls
    cls.fields = [
        small.target.value
        for line in node.body.body
        for small in (line.body if isinstance(line, cst.SimpleStatementLine) else ())
        if isinstance(small, cst.AnnAssign) and isinstance(small.target, cst.Name)
    ]
    m.bind(node.name.value, cls)


EXECUTORS: dict[type, Executor] = {
    cst.Expr: _expression,
    cst.Assign: _assign,
    cst.AnnAssign: _annotated,
    cst.AugAssign: _augmented,
    cst.Del: _delete,
    cst.Return: _return,
    cst.Break: _leave,
    cst.Continue: _leave,
    cst.Raise: _leave,
    cst.Global: _declare,
    cst.Nonlocal: _declare,
    cst.Import: imports.run_import,
    cst.ImportFrom: imports.run_import_from,
    cst.If: run_if,
    cst.Match: run_match,
    cst.For: _for,
    cst.While: _while,
    cst.With: _with,
    cst.Try: _try,
    cst.TryStar: _try,
    cst.FunctionDef: _function,
    cst.ClassDef: _class,
}
