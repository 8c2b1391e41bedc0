"""Lists, tuples, dicts and ranges: iteration, subscripts and growth."""

from __future__ import annotations

from dataclasses import replace
from functools import reduce

from leaklint.flow.amounts import ZERO, Amount, Symbol
from leaklint.flow.clock import Loop
from leaklint.flow.events import Candidates, Score
from leaklint.flow.lineage import RANKED, SCHEMA, Learned, Marks, marks_of_kind, timeless
from leaklint.interpreter.calls import apply, member, record_fields
from leaklint.interpreter.heap import join
from leaklint.interpreter.machine import Machine
from leaklint.interpreter.values import (
    Const,
    Content,
    Data,
    Instance,
    Mapping,
    Object,
    OneOf,
    OtherColumns,
    Range,
    Scalar,
    Sequence,
    Slice,
    Value,
    Zipped,
    amount_of,
    from_key,
    key_of,
    leaves,
    marks_in,
)

MOST_ITEMS = 1000


def items_of(value: Value) -> list[Value] | None:
    """The items of an iterable, if each of them is known."""
    if isinstance(value, Sequence):
        return list(value.content.items) if value.content.exact else None
    if isinstance(value, Mapping):
        return [from_key(key) for key in value.entries] if value.exact else None
    if isinstance(value, Range):
        return _range_items(value)
    if isinstance(value, Zipped):
        return _zipped_items(value)
    if isinstance(value, Const) and isinstance(value.value, str):
        return [Const(letter) for letter in value.value[:MOST_ITEMS]]
    if isinstance(value, Instance) and value.of.fields:
        return [value.members.get(name) or Scalar() for name in record_fields(value.of)]
    return None


def _range_items(value: Range) -> list[Value] | None:
    bounds = [b.value for b in (value.start, value.stop, value.step) if isinstance(b, Const)]
    if len(bounds) < 3 or not bounds[2] or any(type(b) is not int or abs(b) > 1e9 for b in bounds):
        return None
    numbers = range(*bounds)
    return [Const(number) for number in numbers] if len(numbers) <= MOST_ITEMS else None


def _zipped_items(value: Zipped) -> list[Value] | None:
    known = {i: items_of(part) for i, part in enumerate(value.parts) if part is not None}
    columns = {i: items for i, items in known.items() if items is not None}
    if len(columns) < len(known) or not columns:
        return None
    start = value.start.value if isinstance(value.start, Const) else 0
    first = start if isinstance(start, int) else 0
    return [
        Sequence.of(
            (columns[i][n] if i in columns else Const(first + n) for i in range(len(value.parts))),
            "tuple",
        )
        for n in range(min(map(len, columns.values())))
    ]


def holds_rows(value: Value) -> bool:
    """Whether it is a list that a loop filled with rows, which makes it a data set."""
    return (
        isinstance(value, Sequence)
        and not value.content.exact
        and any(isinstance(leaf, Data) and leaf.table.listed for leaf in leaves(value))
    )


def counter(m: Machine, loop: Loop) -> Scalar:
    return Scalar(amount=m.flow.once(("counter", loop), lambda: Amount.of(Symbol(loop))))


def any_item(m: Machine, value: Value, loop: Loop) -> Value:
    """One value that stands for every item of an iterable."""
    if isinstance(value, Range):
        loop.start, loop.stop, loop.step = map(amount_of, (value.start, value.stop, value.step))
        index = counter(m, loop)
        if loop.start and loop.step and loop.step.negative and loop.start.at_most(ZERO):
            index.amount = -index.amount if index.amount else None
        return index
    if isinstance(value, Zipped):
        parts = [any_item(m, part, loop) if part else counter(m, loop) for part in value.parts]
        return Sequence.of(parts, "tuple")
    if isinstance(value, Mapping):
        return one_of([from_key(key) for key in value.entries], value.marks)
    if isinstance(value, Sequence) and not holds_rows(value):
        return one_of(list(value.content.items), value.content.marks)
    if isinstance(value, Instance) and (iterate := member(m, value, "__iter__")):
        iterator = apply(m, iterate)
        if not isinstance(iterator, Instance):
            return any_item(m, iterator, loop)
    if isinstance(value, (Scalar, Const, OneOf)):
        return Scalar(marks_in(value) - {SCHEMA})
    return m.domain.element(value, loop)


def one_of(items: list[Value], marks: Marks) -> Value:
    if not items:
        return Scalar(marks)
    if all(is_name(item) for item in items):
        return OneOf(tuple(items), marks)
    if all(isinstance(item, Sequence) and item.content.exact for item in items):
        rows = [items_of(item) or [] for item in items]
        if len({len(row) for row in rows}) == 1:
            columns = zip(*rows, strict=True)
            return Sequence.of((one_of(list(column), marks) for column in columns), "tuple")
    found = reduce(join, items[:16])
    if isinstance(found, Object) and len(items) > 1:
        found.one_of_many = True
    return (
        Scalar(marks | found.marks, found.amount) if marks and isinstance(found, Scalar) else found
    )


def is_name(value: Value) -> bool:
    if isinstance(value, Const):
        return isinstance(value.value, str)
    return isinstance(value, OtherColumns) or (isinstance(value, Scalar) and value.text is not None)


def unpack(m: Machine, value: Value, count: int) -> list[Value]:
    items = items_of(value)
    if (
        items is not None
        and len(items) >= count
        and all(isinstance(i, Scalar) for i in items[count:])
    ):
        return items[:count]
    if items and isinstance(value, Sequence) and any(isinstance(item, Data) for item in items):
        # This would fail when run, so nothing can be said of the names.
        return [m.unknown() for _ in range(count)]
    if isinstance(value, Sequence) and not holds_rows(value):
        return [one_of(list(value.content.items), value.content.marks)] * count
    if isinstance(value, (Scalar, OneOf)):
        return [Scalar(value.marks) for _ in range(count)]
    return m.domain.unpack(value, count)


def append(m: Machine, target: Sequence, item: Value) -> None:
    content = target.content
    repeats = any(loop.symbolic and loop.began > target.born for loop in m.loops)
    added = m.domain.collect(target, item) if repeats else item
    marks = content.marks | m.control | candidates(m, target.born, item)
    items: tuple[Value, ...] = (added,)
    if isinstance(added, OneOf):
        items, marks = added.options, marks | added.marks
    grown = Content(
        content.items + items if len(content.items) < MOST_ITEMS else content.items,
        content.exact and not repeats and not isinstance(added, OneOf),
        content.sure and not (m.conditional and (repeats or bool(m.loops))),
        marks,
        loops=tuple(loop for loop in m.loops if loop.began > target.born),
    )
    m.heap.set(target, "content", grown)


def candidates(m: Machine, since: int, item: Value) -> Marks:
    """Scores that a loop makes, or copies from another, and adds to an older collection."""
    loops = {loop for loop in m.loops if loop.began > since}
    if not loops:
        return frozenset()
    scores = frozenset(
        score
        for score in marks_of_kind(marks_in(item), Score)
        if any(loop in loops or (loop.symbolic and loop not in m.loops) for loop in score.loops)
    )
    return frozenset({Candidates(scores)} if scores else ())


def extend(m: Machine, target: Sequence, values: Value) -> None:
    items = items_of(values) if m.symbolic_loop else None
    for item in items or ():
        append(m, target, item)
    if items is None:
        m.heap.set(target, "content", concatenated(m, target, values, into=target).content)


def concatenated(m: Machine, left: Value, right: Value, into: Sequence | None = None) -> Sequence:
    blocks = [as_sequence(m, left), as_sequence(m, right)]
    a, b = (block.content for block in blocks)
    if into:
        b = b._replace(items=tuple(m.domain.collect(into, item) for item in b.items))
    repeats = into is not None and any(lp.symbolic and lp.began > into.born for lp in m.loops)
    content = Content(
        (a.items + b.items)[:MOST_ITEMS],
        a.exact and b.exact and not repeats and len(a.items) + len(b.items) <= MOST_ITEMS,
        a.sure and b.sure,
        a.marks | b.marks,
        () if into else tuple(blocks),
    )
    return Sequence(content, blocks[0].kind)


def as_sequence(m: Machine, value: Value) -> Sequence:
    if isinstance(value, Sequence):
        return value
    items = items_of(value)
    if items is not None:
        return Sequence(Content(tuple(items), marks=_own_marks(value)))
    item = any_item(m, value, Loop(m.place))
    found = item.options if isinstance(item, OneOf) else (m.domain.collect(None, item),)
    return Sequence(Content(found, exact=False, marks=_own_marks(value) | _own_marks(item)))


def _own_marks(value: Value) -> Marks:
    if isinstance(value, Sequence):
        return value.content.marks
    return value.marks if isinstance(value, (Mapping, OneOf)) else frozenset()


def get_item(m: Machine, owner: Value, key: Value) -> Value:
    found: Value | None = None
    if isinstance(owner, Sequence) and not isinstance(key, Data):
        found = _sequence_item(owner, key)
    elif isinstance(owner, Mapping):
        found = lookup(m, owner, key)
    elif isinstance(owner, Const) and isinstance(owner.value, str):
        found = _text_item(owner.value, key)
    elif isinstance(owner, Instance):
        if getter := member(m, owner, "__getitem__"):
            return apply(m, getter, key)
        if items := items_of(owner):
            found = _sequence_item(Sequence.of(items), key)
    return found or m.domain.item(owner, key)


def python_index(key: Value) -> int | slice | None:
    if isinstance(key, Const) and isinstance(key.value, int):
        return key.value
    if isinstance(key, Slice):
        bounds = [b.value for b in (key.start, key.stop, key.step) if isinstance(b, Const)]
        if len(bounds) == 3 and all(isinstance(b, int | None) for b in bounds) and bounds[2] != 0:
            return slice(*bounds)
    return None


def _text_item(text: str, key: Value) -> Value:
    index = python_index(key)
    if index is None or (isinstance(index, int) and not -len(text) <= index < len(text)):
        return Scalar()
    return Const(text[index])


def _sequence_item(owner: Sequence, key: Value) -> Value | None:
    content, index = owner.content, python_index(key)
    if holds_rows(owner) or RANKED in content.marks or (content.blocks and isinstance(key, Slice)):
        return None
    if content.exact and isinstance(index, slice):
        return Sequence(Content(content.items[index], marks=content.marks), owner.kind)
    if (
        content.exact
        and isinstance(index, int)
        and -len(content.items) <= index < len(content.items)
    ):
        return content.items[index]
    if isinstance(key, Slice):
        marks = content.marks | marks_in(key.start) | marks_in(key.stop)
        return Sequence(Content(content.items, exact=False, sure=False, marks=marks), owner.kind)
    if isinstance(key, Sequence):
        return None
    if any(isinstance(item, OtherColumns) for item in content.items) and isinstance(index, int):
        return None
    marks = frozenset(mark for mark in content.marks if not isinstance(mark, Candidates))
    return one_of(list(content.items), marks | marks_in(key))


def lookup(m: Machine, owner: Mapping, key: Value) -> Value | None:
    name = key_of(key)
    if name in owner.entries:
        return owner.entries[name]
    if owner.default is not None:
        set_item(m, owner, key, apply(m, owner.default))
        return owner.entries[name]
    if isinstance(key, Data) and not key.table.rows.vague and not _holds_data(owner):
        return None
    spelled_out = isinstance(key, Const)
    options = [
        value
        for known, value in owner.entries.items()
        if not spelled_out or not isinstance(from_key(known), Const)
    ]
    if spelled_out and len(options) == 1 and (own := m.domain.one_pass_of(options[0])):
        m.heap.put(owner, owner.entries, name, own)
        return own
    return one_of(options, owner.marks | marks_in(key)) if options else None


def _holds_data(owner: Mapping) -> bool:
    return any(not isinstance(leaf, (Const, Scalar)) for leaf in leaves(owner))


def set_item(m: Machine, owner: Value, key: Value, value: Value) -> None:
    if isinstance(owner, Mapping):
        m.heap.put(owner, owner.entries, key_of(key), value)
        if not isinstance(key, Const):
            m.heap.set(owner, "exact", value=False)
        elif isinstance(value, (Data, Sequence)):
            for data in (leaf for leaf in leaves(value, 1) if isinstance(leaf, Data)):
                m.flow.name(data.table.rows, str(key.value))
        # Which keys it has may itself have been learned, as a vocabulary is.
        learned = marks_of_kind(marks_in(key), Learned) if isinstance(key, Data) else ()
        if added := candidates(m, owner.born, value).union(timeless(m.control), learned):
            m.heap.set(owner, "marks", owner.marks | added)
    elif isinstance(owner, Sequence):
        _set_sequence_item(m, owner, python_index(key), value)
    elif isinstance(owner, Instance) and (setter := member(m, owner, "__setitem__")):
        apply(m, setter, key, value)
    else:
        m.domain.set_item(owner, key, value)


def _set_sequence_item(
    m: Machine, owner: Sequence, index: int | slice | None, value: Value
) -> None:
    items = list(owner.content.items)
    if owner.content.exact and isinstance(index, int) and -len(items) <= index < len(items):
        items[index] = value
        m.heap.set(owner, "content", owner.content._replace(items=tuple(items)))
        return
    # An item that is overwritten in place is no second copy of its row.
    kept = tuple(item for item in items if not (isinstance(item, Data) and isinstance(value, Data)))
    m.heap.set(owner, "content", owner.content._replace(items=kept, exact=False))
    append(m, owner, value)


def without(content: Content, names: list[Value]) -> Content:
    """A list of names, less some."""
    gone = {key_of(name) for name in names}
    spelled = frozenset(name for name in gone if isinstance(name, str))
    items = tuple(
        replace(item, without=item.without | spelled) if isinstance(item, OtherColumns) else item
        for item in content.items
        if key_of(item) not in gone
    )
    known = all(isinstance(name, Const) for name in names)
    return Content(items, content.exact and known, content.sure and known, content.marks)


def difference(first: Sequence, second: Value) -> Sequence:
    names = list(second.content.items) if isinstance(second, Sequence) else [second]
    content = without(first.content, names)
    sure = content.sure and (not isinstance(second, Sequence) or second.content.sure)
    marks = content.marks | marks_in(second)
    return Sequence(content._replace(sure=sure, marks=marks), first.kind)
