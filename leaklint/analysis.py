"""The engine's front door: files to jobs, and a job to its flow graph and leaks.

Planning needs neither the parser nor the interpreter, so they are imported by the first job.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache, cached_property
from graphlib import CycleError, TopologicalSorter
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from leaklint.libraries.entries import Vocabulary, read_library
from leaklint.libraries.facts import Facts, built_in_libraries, known_slots
from leaklint.planning import Planner, reached
from leaklint.settings import Settings
from leaklint.sources.project import Project

if TYPE_CHECKING:
    from leaklint.checks.leak import Leak
    from leaklint.flow.graph import Flow


@dataclass(eq=False, repr=False)
class Analysis:
    flow: Flow
    leaks: list[Leak]
    # Pairs of files of which one runs the other, or loads what the other stores.
    links: set[tuple[Path, Path]] = field(default_factory=set)

    def linked_to(self, path: Path) -> set[Path]:
        """The files that an edit to this one can affect, or be affected by."""
        return reached({path}, self._neighbours)

    @cached_property
    def _neighbours(self) -> dict[Path, set[Path]]:
        found = defaultdict(set)
        for first, second in self.links:
            found[first].add(second)
            found[second].add(first)
        return found


def vocabulary() -> Vocabulary:
    """The roles, traits and slots that the engine gives a meaning to."""
    from leaklint.semantics.world import ROLES, TRAITS

    import_module("leaklint.entries")  # Each role registers itself as its module is imported.
    return Vocabulary(ROLES, TRAITS, known_slots())


@cache
def library_facts(own_files: tuple[Path, ...]) -> Facts:
    """A user's files come first, so that they can correct the built-in ones."""
    own = [read_library(path, vocabulary()) for path in own_files]
    return Facts([*own, *built_in_libraries()])


def plan(project: Project, paths: list[Path], settings: Settings) -> list[tuple[Path, ...]]:
    return Planner(project, library_facts(settings.libraries)).jobs(paths)


def analyse(project: Project, job: tuple[Path, ...], settings: Settings) -> Analysis:
    from leaklint.checks.families import find_leaks
    from leaklint.checks.leak import Leak
    from leaklint.entries import Program

    def interpret(first: list[object]) -> Program:
        program = Program(project, project.modules(), library_facts(settings.libraries), settings)
        program.run(job, first)
        return program

    program = interpret([])
    # What one entry stores for another is known only once both have run.
    if order := _writers_first(program.hand_overs()):
        program = interpret(order)
    unfinished = [Leak("LK003", "high", place, "steps") for place in program.unfinished]
    leaks = [*find_leaks(program.flow, settings), *unfinished]
    return Analysis(program.flow, leaks, program.links())


def _writers_first(hand_overs: list[tuple[object, object]]) -> list[object]:
    sorter: TopologicalSorter[object] = TopologicalSorter()
    for writer, reader in hand_overs:
        sorter.add(reader, writer)
    try:
        return list(sorter.static_order())
    except CycleError:
        return []
