"""Runs a job's entry points: its scripts and notebooks, then the functions that nobody calls."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import cast

import libcst as cst

from leaklint.flow.events import Split, Training
from leaklint.flow.graph import Flow
from leaklint.interpreter import calls
from leaklint.interpreter.expressions import EVALUATORS
from leaklint.interpreter.imports import Loader
from leaklint.interpreter.machine import Frame, Machine, OutOfStepsError
from leaklint.interpreter.statements import EXECUTORS
from leaklint.interpreter.values import NONE, Arguments, Class, Function
from leaklint.libraries.facts import Facts
from leaklint.semantics.domain import Libraries
from leaklint.semantics.store import Store
from leaklint.semantics.tasks import run_waiting
from leaklint.semantics.world import World
from leaklint.settings import Settings
from leaklint.sources.document import Place
from leaklint.sources.modules import ModuleIndex
from leaklint.sources.project import Project
from leaklint.sources.tokens import words_of

# The expressions and statements that one entry may take.
MOST_STEPS = 400_000


class Program:
    """One interpretation of a job. An entry is known by its file, or by its function's node."""

    def __init__(
        self, project: Project, index: ModuleIndex, facts: Facts, settings: Settings
    ) -> None:
        self._m = m = Machine(EVALUATORS, EXECUTORS)
        self._world = World(m, facts, project, settings, Store(m))
        self._loader = Loader(m, project, index)
        m.domain, m.importer = Libraries(self._world), self._loader
        self._entries: list[object] = []
        self._done: set[Function] = set()
        self.unfinished: list[Place] = []

    @property
    def flow(self) -> Flow:
        return self._m.flow

    def hand_overs(self) -> list[tuple[object, object]]:
        """Pairs of entries of which the first stores what the second loads."""
        return [
            (self._entries[a], self._entries[b]) for a, b in sorted(self._world.store.hand_overs())
        ]

    def links(self) -> set[tuple[Path, Path]]:
        """Pairs of files of which one runs the other, or loads what the other stores."""
        files = {node: f.cell.document.path for node, f in self._m.functions.items()}

        def file(entry: object) -> Path:
            return entry if isinstance(entry, Path) else files[cast("cst.CSTNode", entry)]

        return self._loader.uses | {(file(a), file(b)) for a, b in self.hand_overs()}

    def run(self, files: Iterable[Path], first: Iterable[object] = ()) -> None:
        """Run these files. The entries in `first` go before the others, in that order."""
        files, ranks = list(files), {entry: rank for rank, entry in enumerate(first)}
        project = self._world.project
        project.load_entries(files)
        if ranks:
            for path in files:
                if path not in ranks:
                    self._script(path)
            for entry in ranks:
                self._known_entry(entry)
        else:
            for path in files:
                self._script(path)
        self._uncalled(set(files), set(filter(project.holds_unit_tests, files)))

    def _known_entry(self, entry: object) -> None:
        if isinstance(entry, Path):
            self._script(entry)
            return
        function = next((f for node, f in self._m.functions.items() if node is entry), None)
        if function and function.node not in self._m.called:
            self._function(function)

    def _enter(self, entry: object, work: Callable[[], object]) -> None:
        m = self._m
        m.entry, m.steps_left = len(self._entries), MOST_STEPS
        m.frames, m.loops, m.exit = [Frame()], (), None
        self._entries.append(entry)
        try:
            work()
            run_waiting(self._world)
        except OutOfStepsError:
            self._world.waiting = []
            m.flow.incomplete.add(m.entry)
            self.unfinished.append(self._place_of(entry))

    def _place_of(self, entry: object) -> Place:
        function = next((f for node, f in self._m.functions.items() if node is entry), None)
        if function:
            return Place(function.cell, function.node, function.statement)
        return self._loader.stopped_at or self._m.place

    def _script(self, path: Path) -> None:
        loader = self._loader
        imported = loader.modules.get(path)
        text = self._world.project.text(path) or ""
        if imported is None or "__main__" in text:
            self._enter(path, lambda: loader.run(path, loader.new_module(path, "__main__")))

    def _uncalled(self, files: set[Path], tests: set[Path]) -> None:
        m = self._m
        waiting = [
            f
            for f in m.functions.values()
            if f.node not in m.called
            and f.cell.document.path in files
            and _is_an_entry(f, in_tests=f.cell.document.path in tests)
        ]
        texts = (self._world.project.text(path) or "" for path in files)
        mentions = Counter(words_of("\n".join(texts)) if len(waiting) > 1 else ())
        # Callers go first, as far as that can be told: they are mentioned least, and defined last.
        waiting.reverse()
        waiting.sort(key=lambda f: mentions[(f.owner or f).name.encode()] > 1)
        entered: dict[int, list[Function]] = {}
        for function in waiting:
            if not (
                function.node in m.called
                or function in self._done
                or (function.owner and _in_use(function.owner, m.called))
            ):
                entry = len(self._entries)
                entered[entry] = self._function(function)
        # A function that a later entry called is better known from that call.
        known = {entry for entry, run in entered.items() if any(f.node in m.called for f in run)}
        m.flow.discard(known | (entered.keys() - self._on_real_data()))

    def _on_real_data(self) -> set[int]:
        """An uncalled function that makes up its data is a check, and no experiment."""
        flow = self._m.flow
        uses = [
            *((event.entry, event.features.rows) for event in flow.events(Training)),
            *((event.entry, event.kept[0].rows) for event in flow.events(Split)),
        ]
        real = {e for e, rows in uses if not all(source.made_up for source in rows.sources)}
        return real | (set(range(len(self._entries))) - {entry for entry, _ in uses})

    def _function(self, function: Function) -> list[Function]:
        m, owner = self._m, function.owner
        functions = [function] if owner is None else _methods(owner)
        m.scope, m.cell, m.statement, m.node = (
            function.scope,
            function.cell,
            function.statement,
            function.node,
        )

        def work() -> None:
            receiver = calls.instantiate(m, owner, Arguments(open=True)) if owner else None
            for each in functions:
                if each.node not in m.called:
                    callee = calls.member(m, receiver, each.name) if receiver else each
                    m.domain.report(calls.call(m, callee or NONE, Arguments(open=True)))
                    run_waiting(self._world)

        self._enter(function.node, work)
        m.called.difference_update(each.node for each in functions)
        self._done.update(functions)
        return functions


def _is_an_entry(function: Function, *, in_tests: bool) -> bool:
    """Unit tests are not experiments, and an inner function needs the one around it."""
    name = function.name
    if function.scope.parent is not None:
        return False
    if in_tests and (function.owner or name.lower().lstrip("_").startswith("test")):
        return False
    return name == "__init__" or not name.startswith("__")


def _methods(owner: Class) -> list[Function]:
    methods = [value for value in owner.members.values() if isinstance(value, Function)]
    return [
        f
        for f in methods
        if f.binding != "property" and (f.name == "__init__" or not f.name.startswith("_"))
    ]


def _in_use(owner: Class, called: set[cst.CSTNode]) -> bool:
    """Whether the project's own code drives it. One that is only made may be a framework's."""
    members = (v for c in owner.ancestry if isinstance(c, Class) for v in c.members.values())
    return owner.used and any(isinstance(v, Function) and v.node in called for v in members)
