"""Python's built-in functions. One that returns None leaves the call to the domain."""

from __future__ import annotations

import builtins
import re
from collections.abc import Callable
from itertools import takewhile

from leaklint.flow.amounts import Amount, Symbol
from leaklint.flow.clock import Loop
from leaklint.interpreter import containers
from leaklint.interpreter.calls import apply, attribute, member, set_attribute
from leaklint.interpreter.machine import Machine
from leaklint.interpreter.methods import copied, update
from leaklint.interpreter.operators import has_rows, joined_text
from leaklint.interpreter.values import (
    NONE,
    Arguments,
    Class,
    Const,
    Content,
    Data,
    External,
    Function,
    Instance,
    Mapping,
    Native,
    Range,
    Scalar,
    Sequence,
    Slice,
    Super,
    Value,
    Zipped,
    amount_of,
    marks_in,
)

Builtin = Callable[[Machine, Arguments], Value | None]
_BUILTINS: dict[str, tuple[int, Builtin]] = {}


def builtin(m: Machine, name: str) -> Value | None:
    outside = External(f"builtins.{name}")
    if name not in _BUILTINS:
        return outside if hasattr(builtins, name) else None
    fewest, meaning = _BUILTINS[name]

    def run(arguments: Arguments) -> Value:
        enough = len(arguments.positional) >= fewest
        return (meaning(m, arguments) if enough else None) or m.domain.call(outside, arguments)

    return Native(run, name)


def _defines(*names: str, fewest: int = 1) -> Callable[[Builtin], Builtin]:
    def register(meaning: Builtin) -> Builtin:
        _BUILTINS.update(dict.fromkeys(names, (fewest, meaning)))
        return meaning

    return register


@_defines("len")
def _len(m: Machine, arguments: Arguments) -> Value | None:
    value = arguments.positional[0]
    if own := member(m, value, "__len__"):
        return apply(m, own)
    if isinstance(value, (Data, Instance)) or containers.holds_rows(value):
        return None
    items = containers.items_of(value)
    if items is not None:
        return Const(len(items))
    return Scalar(amount=m.flow.once(("length", value), lambda: Amount.of(Symbol())))


@_defines("range", "xrange")
def _range(_: Machine, arguments: Arguments) -> Value:
    given = arguments.positional
    start, stop = (Const(0), given[0]) if len(given) == 1 else given[:2]
    return Range(start, stop, given[2] if len(given) > 2 else Const(1))


@_defines("slice")
def _slice(_: Machine, arguments: Arguments) -> Value:
    given = arguments.positional
    return Slice(NONE, given[0]) if len(given) == 1 else Slice(*given[:3])


@_defines("enumerate")
def _enumerate(_: Machine, arguments: Arguments) -> Value:
    start = next(iter(arguments.values()[1:]), None)
    return Zipped((None, arguments.positional[0]), start)


@_defines("zip")
def _zip(m: Machine, arguments: Arguments) -> Value:
    if arguments.open and len(arguments.positional) == 1:
        # `zip(*pairs)` turns a list of pairs into a pair of lists.
        fields = containers.items_of(arguments.positional[0]) or []
        lists = (Sequence(Content((m.domain.collect(None, f),), exact=False)) for f in fields)
        return Sequence.of(lists, "tuple") if fields else arguments.positional[0]
    return Zipped(tuple(arguments.positional))


@_defines("list", "tuple", "iter", "reversed", fewest=0)
def _list(m: Machine, arguments: Arguments) -> Value | None:
    if not arguments.positional:
        return Sequence.of(())
    value = arguments.positional[0]
    if m.domain.is_a_list(value):
        return value
    if isinstance(value, (Instance, Scalar)) or (isinstance(value, Data) and not has_rows(value)):
        return None
    if isinstance(value, Data) and (value.table.positions or value.table.element):
        return None
    if isinstance(value, Data) and value.table.yields_names:
        return None
    if isinstance(value, Range) and containers.items_of(value) is None:
        return None
    return Sequence(containers.as_sequence(m, value).content)


@_defines("set", "frozenset", fewest=0)
def _set(m: Machine, arguments: Arguments) -> Value | None:
    rows = any(containers.holds_rows(v) or isinstance(v, Data) for v in arguments.positional)
    return None if rows else _list(m, arguments)


@_defines("dict", fewest=0)
def _dict(m: Machine, arguments: Arguments) -> Value | None:
    given = arguments.positional
    if given and isinstance(given[0], (Data, Scalar)):
        return given[0]
    result = copied(given[0]) if given and isinstance(given[0], Mapping) else Mapping({})
    if given and not isinstance(given[0], Mapping):
        update(m, result, given[0])
    result.entries.update(arguments.keywords.items())
    return result


@_defines("int", "float", "round")
def _number(_: Machine, arguments: Arguments) -> Value | None:
    value = arguments.positional[0]
    if isinstance(value, Data):
        return None if has_rows(value) else value
    return value if isinstance(value, Scalar) else Scalar(marks_in(value), amount_of(value))


@_defines("str", "repr", "format")
def _str(m: Machine, arguments: Arguments) -> Value:
    return joined_text(m, arguments.positional[:1])


@_defines("next")
def _next(m: Machine, arguments: Arguments) -> Value:
    return containers.any_item(m, arguments.positional[0], Loop(m.place, runs_once=not m.loops))


@_defines("map", fewest=2)
def _map(m: Machine, arguments: Arguments) -> Value:
    function, *iterables = arguments.positional
    items = containers.items_of(Zipped(tuple(iterables)))
    if items is not None and len(items) <= 16:
        return Sequence.of(apply(m, function, *containers.items_of(i) or ()) for i in items)
    loop = Loop(m.place)
    result = apply(m, function, *(containers.any_item(m, it, loop) for it in iterables))
    return Sequence(Content((m.domain.collect(None, result),), exact=False))


@_defines("filter", fewest=2)
def _filter(m: Machine, arguments: Arguments) -> Value:
    content = containers.as_sequence(m, arguments.positional[1]).content
    return Sequence(content._replace(exact=False, sure=False))


@_defines("getattr", fewest=2)
def _getattr(m: Machine, arguments: Arguments) -> Value:
    owner, name, *default = arguments.positional
    if not isinstance(name, Const):
        return m.unknown()
    if default and isinstance(owner, (Instance, Mapping)):
        found = owner.entries.get(name.value) if isinstance(owner, Mapping) else None
        return found or member(m, owner, str(name.value)) or default[0]
    return attribute(m, owner, str(name.value))


@_defines("setattr", fewest=3)
def _setattr(m: Machine, arguments: Arguments) -> Value:
    owner, name, value = arguments.positional[:3]
    if isinstance(name, Const):
        set_attribute(m, owner, str(name.value), value)
    return NONE


@_defines("vars")
def _vars(_: Machine, arguments: Arguments) -> Value:
    value = arguments.positional[0]
    return Mapping(dict(value.members), exact=False) if isinstance(value, Instance) else value


@_defines("type")
def _type(_: Machine, arguments: Arguments) -> Value:
    value = arguments.positional[0]
    return value.of if isinstance(value, Instance) else Scalar()


@_defines("isinstance", fewest=2)
def _isinstance(_: Machine, arguments: Arguments) -> Value:
    value, kind = arguments.positional[:2]
    if isinstance(value, Instance) and isinstance(kind, Class):
        return Const(kind in value.of.ancestry)
    if isinstance(kind, Native) and isinstance(value, (Const, Sequence, Mapping)):
        own = value.kind if isinstance(value, Sequence) else "dict"
        return Const(kind.name == (type(value.value).__name__ if isinstance(value, Const) else own))
    if isinstance(kind, Native) and kind.name in ("str", "dict", "int") and has_rows(value):
        if isinstance(value, Data) and not value.table.element and value.table.labelled:
            return Const(value=False)
    return Scalar()


@_defines("super", fewest=0)
def _super(m: Machine, _: Arguments) -> Value | None:
    frame = m.frames[-1]
    if frame.function and frame.function.owner and frame.receiver:
        return Super(frame.receiver, frame.function.owner)
    return None


@_defines("__skipped__", fewest=0)
def _skipped(m: Machine, arguments: Arguments) -> Value:
    lines = m.cell.text.split("\n")
    lost = (line for flaw in m.cell.flaws for line in takewhile(str.strip, lines[flaw.line - 1 :]))
    used = [value for word in set(re.findall(r"\w+", " ".join(lost))) if (value := m.lookup(word))]
    m.domain.escape(used)
    if any(isinstance(value, Function) for value in used):
        m.flow.incomplete.add(m.entry)
    for name in arguments.positional:
        if isinstance(name, Const):
            m.bind(name.value, m.unknown(name.value))
    return m.unknown()


@_defines("__run__")
def _run(m: Machine, arguments: Arguments) -> Value:
    path = arguments.positional[0]
    if isinstance(path, Const):
        m.importer.run_inline(str(path.value))
    return NONE
