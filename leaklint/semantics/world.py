"""What every role works with: the machine, the library facts, and one call's arguments."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from leaklint.flow.lineage import Marks
from leaklint.interpreter.machine import Machine
from leaklint.interpreter.values import Arguments, Const, Value, all_marks, is_none
from leaklint.libraries.entries import Argument, Entry
from leaklint.libraries.facts import Facts
from leaklint.semantics.store import Store
from leaklint.settings import Settings
from leaklint.sources.document import Place
from leaklint.sources.project import Project

UNKNOWN: Any = object()
_DATA = Argument(0, ("data", "X", "x", "a", "input"))


@dataclass(eq=False, repr=False)
class World:
    m: Machine
    facts: Facts
    project: Project
    settings: Settings
    store: Store
    # Tasks that wait for their pipeline to be complete, and the values they pass by key.
    waiting: list[Any] = field(default_factory=list)
    links: list[tuple[Value, Value]] = field(default_factory=list)
    groups: list[Any] = field(default_factory=list)
    # The model whose best epoch a callback last saved.
    checkpointed: Value | None = None
    messages: dict[tuple[str, str], Value] = field(default_factory=dict)


@dataclass(eq=False, repr=False)
class Call:
    """A call to a library. The receiver of a method is its argument at position 0."""

    world: World
    entry: Entry
    name: str
    arguments: Arguments
    place: Place

    @property
    def m(self) -> Machine:
        return self.world.m

    def has(self, trait: str) -> bool:
        return trait in self.entry.traits

    def given(self, slot: str) -> Value | None:
        """The argument in this slot, even if it is None."""
        argument = self.entry.arguments.get(slot) or (_DATA if slot == "data" else None)
        positional, keywords = self.arguments.positional, self.arguments.keywords
        if argument is None:
            return keywords.get(slot)
        if argument.position is not None and argument.position < len(positional):
            return positional[argument.position]
        for word in argument.keywords:
            if word in keywords:
                return keywords[word]
        return None

    def get(self, slot: str = "data") -> Value | None:
        value = self.given(slot)
        return None if value is None or is_none(value) else value

    def const(self, slot: str) -> Any:
        """The argument's constant value, its default if it is left out, or else UNKNOWN."""
        value = self.given(slot)
        if value is None:
            argument = self.entry.arguments.get(slot)
            return argument.default if argument else None
        return value.value if isinstance(value, Const) else UNKNOWN

    def fact(self, slot: str) -> str:
        """What the library file says in a slot that is no argument of the call."""
        argument = self.entry.arguments.get(slot)
        return str(argument.default or "") if argument else ""

    def given_as(self, slot: str) -> Place | None:
        return self.where(self.get(slot))

    def where(self, value: Value | None) -> Place | None:
        """The user's expression for an argument."""
        node = self.arguments.nodes.get(id(value))
        return self.place._replace(node=node) if node else None

    @property
    def marks(self) -> Marks:
        return all_marks(self.arguments.values()) | self.arguments.spread


Role = Callable[[Call], Value | None]
ROLES: dict[str, Role] = {}
TRAITS: set[str] = set()


def role(*names: str, traits: str = "") -> Callable[[Role], Role]:
    """Give roles their meaning. One that returns None leaves the call as an unknown one."""

    def register(meaning: Role) -> Role:
        ROLES.update(dict.fromkeys(names, meaning))
        TRAITS.update(traits.split())
        return meaning

    return register
