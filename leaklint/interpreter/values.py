"""The abstract values that expressions evaluate to."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import libcst as cst

from leaklint.flow.amounts import Amount, Symbol
from leaklint.flow.clock import Loop, tick
from leaklint.flow.lineage import NO_MARKS, Mark, Marks
from leaklint.flow.rows import Source
from leaklint.flow.table import Table
from leaklint.sources.document import Cell

# Opens and closes the stand-in for an unknown part of a string.
GAP = "\0"


class Value:
    pass


class Mutable:
    """An object with identity: every alias sees its changes, and a branch can undo them."""

    def __init__(self) -> None:
        self.born = tick()


class Const(Value):
    def __init__(self, value: Any) -> None:
        self.value = value


NONE, TRUE, FALSE = Const(None), Const(value=True), Const(value=False)


class Scalar(Value):
    """A value that is not known and has no rows: a number, a string, a statistic."""

    def __init__(
        self, marks: Marks = NO_MARKS, amount: Amount | None = None, text: str | None = None
    ) -> None:
        self.marks = marks
        self.amount = amount
        self.text = text


class Test(Scalar):
    """The unknown outcome of a comparison."""

    def __init__(self, marks: Marks, operator: str, operands: tuple[Value, ...]) -> None:
        super().__init__(marks)
        self.operator = operator
        self.operands = operands


@dataclass(eq=False, repr=False)
class OtherColumns(Value):
    """In a list of column names, the ones that the code has not spelled out."""

    sources: frozenset[Source]
    without: frozenset[str]
    sure: bool = True


class OneOf(Value):
    """The variable of a loop over more names than are worth unrolling."""

    def __init__(self, options: tuple[Value, ...], marks: Marks = NO_MARKS) -> None:
        self.options = options
        self.marks = marks


class Object(Value, Mutable):
    """A value that a library, rather than Python, gives a meaning to."""

    # Whether it has stood for any one of several objects in a list.
    one_of_many = False


class Data(Object):
    """Anything with rows, and anything unknown, since that may have rows."""

    key: Value | None = None
    amount: Amount | None = None
    # Set once the code uses it as a model or a transformer.
    learner: Object | None = None

    def __init__(self, table: Table, base: Data | None = None, accessor: str = "") -> None:
        self.born = tick()
        self.table = table
        # The frame that a change made in place reaches, and the indexer that led here.
        self.base = base
        self.accessor = accessor
        self.members: dict[Hashable, Value] = {}


class Content(NamedTuple):
    items: tuple[Value, ...]
    # Whether the items are all there, one by one and in order.
    exact: bool = True
    # Whether every item is surely in it.
    sure: bool = True
    marks: Marks = NO_MARKS
    # The lists that were added together to make it.
    blocks: tuple[Sequence, ...] = ()
    # The loops that filled it, outermost first.
    loops: tuple[Loop, ...] = ()


class Sequence(Value, Mutable):
    def __init__(self, content: Content, kind: str = "list") -> None:
        self.born = tick()
        self.content = content
        self.kind = kind

    @staticmethod
    def of(items: Iterable[Value], kind: str = "list") -> Sequence:
        return Sequence(Content(tuple(items)), kind)


class Mapping(Value, Mutable):
    def __init__(self, entries: dict[Hashable, Value], *, exact: bool = True) -> None:
        super().__init__()
        self.entries = entries
        self.exact = exact
        self.marks = NO_MARKS
        self.default: Value | None = None


class Slice(Value):
    def __init__(self, start: Value = NONE, stop: Value = NONE, step: Value = NONE) -> None:
        self.start, self.stop, self.step = start, stop, step


class Range(Value):
    def __init__(self, start: Value, stop: Value, step: Value) -> None:
        self.start, self.stop, self.step = start, stop, step


class Zipped(Value):
    """`zip(*parts)`; a part that is None counts, as `enumerate` does."""

    def __init__(self, parts: tuple[Value | None, ...], start: Value | None = None) -> None:
        self.parts, self.start = parts, start


class Scope(Mutable):
    def __init__(self, parent: Scope | None, module: Module) -> None:
        super().__init__()
        self.parent = parent
        self.module = module
        self.variables: dict[Hashable, Value] = {}
        # Names declared `global` or `nonlocal`, and the scope that holds each.
        self.outer: dict[str, Scope] = {}


class Module(Value):
    """A file of the project, or a folder of them."""

    def __init__(self, path: Path, name: str) -> None:
        self.path = path
        self.name = name
        self.scope = Scope(None, self)
        self.star_imports: list[str] = []


class External(Value):
    """A name from outside the project, by its dotted path."""

    def __init__(self, path: str) -> None:
        self.path = path


@dataclass(eq=False, repr=False)
class Function(Value):
    node: cst.FunctionDef | cst.Lambda
    cell: Cell
    statement: cst.CSTNode
    scope: Scope
    defaults: dict[str, Value]
    name: str
    owner: Class | None = None
    # `staticmethod`, `classmethod` or `property`.
    binding: str = ""


class Class(Value, Mutable):
    def __init__(self, name: str, bases: list[Value], members: dict[Hashable, Value]) -> None:
        super().__init__()
        self.name = name
        self.members = members
        self.fields: list[str] = []
        # Whether it, or a class that inherits from it, has an instance.
        self.used = False
        inherited = [
            a for base in bases for a in (base.ancestry if isinstance(base, Class) else [base])
        ]
        # A shared ancestor comes after all of its heirs.
        self.ancestry: list[Value] = [self, *reversed(dict.fromkeys(reversed(inherited)))]

    @property
    def foreign_bases(self) -> list[External]:
        return [base for base in self.ancestry if isinstance(base, External)]


class Instance(Value, Mutable):
    def __init__(self, of: Class) -> None:
        super().__init__()
        self.of = of
        self.members: dict[Hashable, Value] = {}
        # What it is to the libraries: a model, a data set.
        self.stand_in: Data | None = None


class Super(Value):
    def __init__(self, receiver: Value, after: Class) -> None:
        self.receiver, self.after = receiver, after


@dataclass(eq=False, repr=False)
class Arguments:
    positional: list[Value] = field(default_factory=list)
    keywords: dict[str, Value] = field(default_factory=dict)
    # Whether `*` or `**` passed more that is not known.
    open: bool = False
    # The expression that each value came from, by the value's id.
    nodes: dict[int, cst.CSTNode] = field(default_factory=dict)
    # The marks of what `**` passed.
    spread: Marks = NO_MARKS

    def values(self) -> list[Value]:
        return [*self.positional, *self.keywords.values()]

    def after(self, *leading: Value) -> Arguments:
        positional = [*leading, *self.positional]
        return Arguments(positional, self.keywords, self.open, self.nodes, self.spread)


class Partial(Value):
    """A callable with some arguments given: a bound method, or `functools.partial`."""

    def __init__(self, callee: Value, arguments: Arguments) -> None:
        self.callee, self.arguments = callee, arguments


class Native(Value):
    """A callable whose meaning the analyser supplies."""

    def __init__(self, run: Callable[[Arguments], Value], name: str = "") -> None:
        self.run, self.name = run, name


def marks_in(value: Value, depth: int = 4) -> Marks:
    if isinstance(value, Data):
        return value.table.marks
    if isinstance(value, (Scalar, OneOf)):
        return value.marks
    if isinstance(value, Sequence) and depth:
        return all_marks(value.content.items, depth - 1) | value.content.marks
    if isinstance(value, Mapping) and depth:
        return all_marks(value.entries.values(), depth - 1) | value.marks
    if isinstance(value, Zipped):
        return all_marks((part for part in value.parts if part), depth)
    return NO_MARKS


def all_marks(values: Iterable[Value], depth: int = 4) -> Marks:
    marks: set[Mark] = set()
    for value in values:
        if type(value) is not Const:
            marks |= marks_in(value, depth)
    return frozenset(marks) if marks else NO_MARKS


def leaves(value: Value, depth: int = 4) -> list[Value]:
    """The values inside nested lists and dicts, or the value itself."""
    if not isinstance(value, (Sequence, Mapping)):
        return [value]
    found: list[Value] = []
    inner = value.content.items if isinstance(value, Sequence) else value.entries.values()
    for item in inner if depth else ():
        if isinstance(item, (Sequence, Mapping)):
            found += leaves(item, depth - 1)
        else:
            found.append(item)
    return found


def amount_of(value: Value) -> Amount | None:
    if isinstance(value, Const):
        number = value.value
        return Amount(number) if type(number) in (int, float) and abs(number) < 1e15 else None
    if isinstance(value, (Scalar, Data)):
        if value.amount is None:
            value.amount = Amount.of(Symbol())
        return value.amount
    return None


def text_of(value: Value) -> str:
    """The value as a string, with a stand-in for whatever is unknown."""
    if isinstance(value, Const):
        return str(value.value)
    if isinstance(value, Scalar) and value.text is not None:
        return value.text
    amount = amount_of(value)
    if amount is None:
        amount = vars(value).setdefault("amount", Amount.of(Symbol()))
    serials = ",".join(sorted(str(symbol.serial) for symbol in amount.symbols()))
    return f"{GAP}{serials}+{amount.constant}{GAP}"


def from_text(text: str, marks: Marks = NO_MARKS) -> Value:
    return Scalar(marks, text=text) if GAP in text or marks else Const(text)


def key_of(value: Value) -> Hashable:
    """Equal for two values that are surely equal."""
    if isinstance(value, Const):
        constant: Hashable = value.value
        return constant
    if isinstance(value, Sequence) and value.content.exact and len(value.content.items) < 64:
        return tuple(
            text_of(i) if isinstance(i, Sequence) else key_of(i) for i in value.content.items
        )
    return text_of(value)


def from_key(key: Hashable) -> Value:
    if isinstance(key, tuple):
        return Sequence.of(map(from_key, key), "tuple")
    return from_text(key) if isinstance(key, str) else Const(key)


def is_none(value: Value | None) -> bool:
    return value is None or (isinstance(value, Const) and value.value is None)


def truth(value: Value) -> bool | None:
    if isinstance(value, Const):
        return bool(value.value)
    if isinstance(value, Sequence):
        content = value.content
        return bool(content.items) if content.exact and content.sure else None
    if isinstance(value, Mapping):
        return bool(value.entries) if value.exact else None
    return True if isinstance(value, (Function, Class, Partial, Module)) else None
