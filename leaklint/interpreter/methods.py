"""Method calls: on project objects, and on Python's own lists, dicts and strings."""

from __future__ import annotations

import re

from leaklint.interpreter import containers
from leaklint.interpreter.calls import call, member
from leaklint.interpreter.heap import ABSENT
from leaklint.interpreter.machine import Machine
from leaklint.interpreter.operators import fill_fields, joined_text
from leaklint.interpreter.values import (
    GAP,
    NONE,
    Arguments,
    Const,
    Content,
    Data,
    External,
    Instance,
    Mapping,
    OneOf,
    Scalar,
    Sequence,
    Value,
    all_marks,
    from_key,
    from_text,
    key_of,
    marks_in,
)

_FORMAT_FIELD = re.compile(r"\{(\w*)[^{}]*\}")
_PURE_TEXT_METHODS = frozenset(
    {
        *("lower", "upper", "strip", "lstrip", "rstrip", "title", "replace", "split", "rsplit"),
        *("startswith", "endswith", "removeprefix", "removesuffix", "find"),
    }
)


def call_method(m: Machine, receiver: Value, name: str, arguments: Arguments) -> Value:
    if isinstance(receiver, External):
        return m.domain.call(External(f"{receiver.path}.{name}"), arguments)
    found: Value | None = None
    if isinstance(receiver, Sequence):
        found = _list_method(m, receiver, name, arguments.positional)
    elif isinstance(receiver, Mapping):
        found = _dict_method(m, receiver, name, arguments)
    elif isinstance(receiver, (Const, Scalar, OneOf)):
        found = _text_method(m, receiver, name, arguments)
    elif own := member(m, receiver, name):
        if isinstance(receiver, Instance):
            return m.domain.own_method(receiver, name, arguments, lambda: call(m, own, arguments))
        return call(m, own, arguments)
    return found or m.domain.method(receiver, name, arguments)


def _list_method(m: Machine, owner: Sequence, name: str, given: list[Value]) -> Value | None:
    content = owner.content
    if name == "copy" or name in ("tolist", "to_list"):
        return Sequence(content, owner.kind)
    if name in ("append", "add", "insert") and given:
        containers.append(m, owner, given[-1])
    elif name in ("extend", "update") and given:
        containers.extend(m, owner, given[0])
    elif name in ("remove", "discard") and given:
        reduced = containers.without(content, given)
        m.heap.set(
            owner, "content", reduced._replace(marks=reduced.marks | m.control | marks_in(given[0]))
        )
    elif name in ("difference", "drop") and given:
        return containers.difference(owner, given[0])
    elif name == "union" and given:
        return containers.concatenated(m, owner, given[0])
    elif name == "pop":
        item = containers.get_item(m, owner, given[0] if given else Const(-1))
        items = tuple(other for other in content.items if other is not item)
        known = content.exact and len(items) < len(content.items)
        m.heap.set(owner, "content", Content(items, known, known, content.marks))
        return item
    elif name == "clear":
        m.heap.set(owner, "content", Content(()))
    else:
        return None
    return NONE


def _dict_method(m: Machine, owner: Mapping, name: str, arguments: Arguments) -> Value | None:
    given = arguments.positional
    if name in ("items", "keys", "values"):
        pairs = [(from_key(key), value) for key, value in owner.entries.items()]
        items = (
            Sequence.of(pair, "tuple") if name == "items" else pair[name == "values"]
            for pair in pairs
        )
        return Sequence(Content(tuple(items), owner.exact, owner.exact, owner.marks))
    if name == "copy":
        return copied(owner)
    if name == "update":
        for other in given:
            update(m, owner, other)
        update(m, owner, Mapping(dict(arguments.keywords.items())))
        return NONE
    if name in ("get", "pop", "setdefault") and given:
        return _dict_lookup(m, owner, name, given[0], given[1] if len(given) > 1 else None)
    return call(m, owner.entries[name], arguments) if name in owner.entries else None


def _dict_lookup(m: Machine, owner: Mapping, name: str, key: Value, default: Value | None) -> Value:
    if isinstance(key, Const) and key.value not in owner.entries:
        if name == "setdefault" and default:
            containers.set_item(m, owner, key, default)
        if default or owner.exact:
            return default or NONE
    value = containers.get_item(m, owner, key)
    if name == "pop":
        m.heap.put(owner, owner.entries, key_of(key), ABSENT)
    return value


def copied(original: Mapping) -> Mapping:
    copy = Mapping(dict(original.entries), exact=original.exact)
    copy.marks = original.marks
    return copy


def update(m: Machine, owner: Mapping, other: Value) -> None:
    if isinstance(other, Mapping):
        for key, value in other.entries.items():
            m.heap.put(owner, owner.entries, key, value)
        exact, marks = other.exact, other.marks
    else:
        pairs = containers.as_sequence(m, other).content
        for pair in pairs.items:
            containers.set_item(m, owner, *containers.unpack(m, pair, 2))
        exact, marks = pairs.exact, pairs.marks
    m.heap.set(owner, "exact", owner.exact and exact)
    m.heap.set(owner, "marks", owner.marks | marks)


def _text_method(m: Machine, owner: Value, name: str, arguments: Arguments) -> Value | None:
    given = arguments.positional
    text = owner.value if isinstance(owner, Const) else getattr(owner, "text", None)
    if not isinstance(text, str):
        return None
    if name == "format":
        return _formatted(m, text, arguments)
    if name == "join" and given:
        items = containers.items_of(given[0])
        if items is None or isinstance(given[0], Data):
            return m.domain.operate("text", (given[0],))
        return joined_text(m, [piece for item in items for piece in (owner, item)][1:])
    constants = [value.value for value in given if isinstance(value, Const)]
    if name not in _PURE_TEXT_METHODS:
        return None
    if len(constants) == len(given) and (GAP not in text or name == "replace"):
        try:
            result = getattr(text, name)(*constants)
        except (TypeError, ValueError):
            return Scalar()
        if isinstance(result, list):
            return Sequence.of(map(Const, result))
        return from_text(result, marks_in(owner)) if isinstance(result, str) else Const(result)
    return Scalar(all_marks([owner, *given]))


def _formatted(m: Machine, template: str, arguments: Arguments) -> Value:
    pieces = _FORMAT_FIELD.split(template)
    values = []
    for position, field in enumerate(pieces[1::2]):
        index = int(field) if field.isdecimal() and len(field) < 4 else position
        by_position = arguments.positional[index] if index < len(arguments.positional) else None
        values.append(arguments.keywords.get(field) or by_position or Scalar())
    return fill_fields(m, pieces[::2], values)
