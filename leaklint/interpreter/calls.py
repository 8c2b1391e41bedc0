"""Calls to project code, interpreted anew at each call site, and attribute look-up."""

from __future__ import annotations

from collections.abc import Hashable
from functools import reduce

import libcst as cst

from leaklint.flow.lineage import NO_MARKS
from leaklint.interpreter.heap import join
from leaklint.interpreter.machine import Frame, Machine, OutOfStepsError
from leaklint.interpreter.values import (
    NONE,
    Arguments,
    Class,
    Const,
    External,
    Function,
    Instance,
    Mapping,
    Module,
    Native,
    Partial,
    Scope,
    Sequence,
    Super,
    Value,
)

MOST_DEPTH = 1000


def call(m: Machine, callee: Value, arguments: Arguments) -> Value:
    if isinstance(callee, Function):
        return m.domain.returned(callee.name, arguments, invoke(m, callee, arguments))
    if isinstance(callee, Native):
        return callee.run(arguments)
    if isinstance(callee, Partial):
        joined = arguments.after(*callee.arguments.positional)
        joined.keywords = {**callee.arguments.keywords, **arguments.keywords}
        return call(m, callee.callee, joined)
    if isinstance(callee, Class):
        return instantiate(m, callee, arguments)
    if isinstance(callee, Instance) and isinstance(
        method := member(m, callee, "__call__"), (Partial, Function)
    ):
        return call(m, method, arguments)
    return m.domain.call(callee, arguments)


def apply(m: Machine, callee: Value, *values: Value) -> Value:
    return call(m, callee, Arguments(list(values)))


def parameters(function: Function) -> list[str]:
    found = function.node.params
    return [p.name.value for p in (*found.posonly_params, *found.params, *found.kwonly_params)]


def invoke(m: Machine, function: Function, arguments: Arguments) -> Value:
    node = function.node
    if len(m.frames) > MOST_DEPTH:
        m.steps_left = -1
        raise OutOfStepsError
    running: list[Hashable] = [frame.function.node for frame in m.frames if frame.function]
    if not m.recursion.follows(node, running):
        return m.domain.call(External(function.name), arguments)
    m.called.add(node)
    scope = Scope(function.scope, function.scope.module)
    _bind_parameters(m, function, arguments, scope)
    frame = Frame(function, arguments.positional[0] if arguments.positional else None, m.place)
    saved = m.scope, m.cell, m.statement, m.node, m.control, m.conditional
    m.frames.append(frame)
    m.scope, m.cell, m.statement, m.control = scope, function.cell, function.statement, NO_MARKS
    try:
        if isinstance(node, cst.Lambda):
            return m.evaluate(node.body)
        m.run(node.body)
    finally:
        m.scope, m.cell, m.statement, m.node, m.control, m.conditional = saved
        m.frames.pop()
        m.exit = None
    return frame.yields or _returned(m, frame)


def _returned(m: Machine, frame: Frame) -> Value:
    if len(frame.returns) < 2:
        return frame.returns[0] if frame.returns else NONE
    chosen = m.domain.choose(Sequence.of(frame.conditions), frame.returns)
    # Early returns are guards and caches: the last one is the main path.
    return chosen or reduce(join, reversed(frame.returns))


def _bind_parameters(m: Machine, function: Function, arguments: Arguments, scope: Scope) -> None:
    declared = function.node.params
    ordered = [p.name.value for p in (*declared.posonly_params, *declared.params)]
    given = dict(zip(ordered, arguments.positional, strict=False))
    names = parameters(function)
    for name in names:
        value = given.get(name) or arguments.keywords.get(name) or function.defaults.get(name)
        if value is None or (arguments.open and value is NONE and name not in given):
            value = m.unknown(name, "parameter")
        scope.variables[name] = value
    if type(declared.star_arg) is cst.Param:
        others = arguments.positional[len(ordered) :]
        scope.variables[declared.star_arg.name.value] = Sequence.of(others, "tuple")
    if declared.star_kwarg:
        extra = Mapping({k: v for k, v in arguments.keywords.items() if k not in names})
        extra.exact = not arguments.open
        scope.variables[declared.star_kwarg.name.value] = extra


def instantiate(m: Machine, cls: Class, arguments: Arguments) -> Instance:
    instance = Instance(cls)
    for base in cls.ancestry:
        if isinstance(base, Class):
            base.used = True
    if isinstance(initialiser := member(m, instance, "__init__"), (Partial, Function)):
        call(m, initialiser, arguments)
        return instance
    instance.members.update(zip(record_fields(cls), arguments.positional, strict=False))
    instance.members.update(arguments.keywords.items())
    if isinstance(finisher := member(m, instance, "__post_init__"), (Partial, Function)):
        apply(m, finisher)
    return instance


def record_fields(cls: Class) -> list[str]:
    """The fields of a dataclass or a named tuple, in order."""
    classes = [base for base in reversed(cls.ancestry) if isinstance(base, Class)]
    return list(dict.fromkeys(name for base in classes for name in base.fields))


def member(m: Machine, owner: Value, name: str) -> Value | None:
    """What project code defines under this name on an object, a class or a module."""
    if isinstance(owner, Instance):
        return owner.members.get(name) or _inherited(m, owner.of.ancestry, owner, name)
    if isinstance(owner, Class):
        if name == "__name__":
            return Const(owner.name)
        return _inherited(m, owner.ancestry, owner, name)
    if isinstance(owner, Super):
        receiver = owner.receiver
        ancestry = (receiver.of if isinstance(receiver, Instance) else owner.after).ancestry
        later = ancestry[ancestry.index(owner.after) + 1 :] if owner.after in ancestry else []
        return _inherited(m, later, receiver, name)
    if isinstance(owner, Module):
        return owner.scope.variables.get(name) or m.importer.submodule(owner, name)
    return None


def _inherited(m: Machine, ancestry: list[Value], receiver: Value, name: str) -> Value | None:
    found = next(
        (c.members[name] for c in ancestry if isinstance(c, Class) and name in c.members), None
    )
    if not isinstance(found, Function) or found.binding == "staticmethod":
        return found
    if found.binding == "classmethod":
        cls = receiver.of if isinstance(receiver, Instance) else receiver
        return Partial(found, Arguments([cls]))
    if not isinstance(receiver, Instance):
        return found
    if found.binding == "property":
        return apply(m, found, receiver)
    return Partial(found, Arguments([receiver]))


def attribute(m: Machine, owner: Value, name: str) -> Value:
    if isinstance(owner, External):
        return External(f"{owner.path}.{name}")
    if isinstance(owner, Mapping) and name in owner.entries:
        return owner.entries[name]
    if isinstance(owner, Instance) and name == "__class__":
        return owner.of
    return member(m, owner, name) or m.domain.attribute(owner, name)


def set_attribute(m: Machine, owner: Value, name: str, value: Value) -> None:
    if isinstance(owner, (Instance, Class)):
        m.heap.put(owner, owner.members, name, value)
    elif isinstance(owner, Module):
        m.heap.put(owner.scope, owner.scope.variables, name, value)
    elif isinstance(owner, Mapping):
        m.heap.put(owner, owner.entries, name, value)
    else:
        m.domain.set_attribute(owner, name, value)
