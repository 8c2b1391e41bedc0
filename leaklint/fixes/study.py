"""One version of a job's code, with everything that rewriting and verifying ask of it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import libcst as cst

from leaklint.checks.leak import Leak
from leaklint.checks.trials import Evidence, Trial
from leaklint.fixes.alignment import Alignment
from leaklint.fixes.outline import Outline, Step
from leaklint.flow.lineage import Learned, Marks, marks_of_kind
from leaklint.flow.relations import Relation, overlap, relate, within
from leaklint.flow.rows import Rows
from leaklint.flow.table import Table
from leaklint.settings import Settings
from leaklint.sources.document import Cell, Document, Place
from leaklint.sources.positions import Extent, locate
from leaklint.sources.project import Project
from leaklint.sources.reading import Source
from leaklint.sources.reparsing import Reparser, Reparsers

if TYPE_CHECKING:
    from leaklint.analysis import Analysis


class Revised(Project):
    """A project in which some files have new content. The others are not read again."""

    def __init__(self, base: Project, contents: Mapping[Path, str | bytes]) -> None:
        earlier = base.overlay if isinstance(base, Revised) else {}
        super().__init__(base.root, base.exclude, {**earlier, **contents})
        self.base: Project = base.base if isinstance(base, Revised) else base

    def files(self) -> list[Path]:
        return self.base.files()

    def source(self, path: Path) -> Source | None:
        return super().source(path) if path in self.overlay else self.base.source(path)

    def load(self, path: Path) -> Document | None:
        return super().load(path) if path in self.overlay else self.base.load(path)


def content_of(project: Project, path: Path) -> str | bytes:
    if path in project.overlay:
        return project.overlay[path]
    return content_of(project.base, path) if isinstance(project, Revised) else path.read_bytes()


class Lines(NamedTuple):
    path: Path
    cell: int | None
    first: int
    last: int

    def meets(self, other: Lines) -> bool:
        return self[:2] == other[:2] and self.first <= other.last and other.first <= self.last


class Exposure(NamedTuple):
    """Rows that are held out, and the rows that they are held out from."""

    places: tuple[Place, ...]
    kept: Table
    held: Table
    rows: Rows
    marks: Marks
    # None where only the split is in view.
    trial: Trial | None

    @property
    def in_folds(self) -> bool:
        return self.trial is not None and self.trial.in_folds

    def leaked(self, leak: Leak) -> list[Learned]:
        """What the leak's statement learned from these held-out rows."""
        return [
            mark
            for mark in marks_of_kind(self.marks, Learned)
            if mark.place.statement is leak.place.statement
            and overlap(mark.rows, self.rows)
            and not within(mark.rows, self.kept.rows)
            # A table that summarises its own groups is only hinted at.
            and ("grouped" not in mark.traits or leak.code == "LK105" or not self._is_own(mark))
        ]

    def _is_own(self, mark: Learned) -> bool:
        return relate(mark.rows, self.kept.rows) is Relation.DISJOINT

    def copied(self, leak: Leak) -> bool:
        return any(step.place.statement is leak.place.statement for step in self.rows.resampled)


class Study:
    def __init__(
        self,
        project: Project,
        job: tuple[Path, ...],
        settings: Settings,
        analysis: Analysis | None = None,
    ) -> None:
        from leaklint.analysis import analyse

        self.project, self.job, self.settings = project, job, settings
        analysis = analysis or analyse(project, job, settings)
        self.flow, self.leaks = analysis.flow, analysis.leaks
        self._linked_to = analysis.linked_to
        self.evidence = Evidence(self.flow, settings)
        self._alignments: dict[Document, Alignment] = {}
        self._extents: dict[cst.CSTNode, Extent] = {}
        self._reparsers: dict[Path, Reparsers] = {}

    def revised(self, document: Document, content: str | bytes) -> Study:
        """The job with new content in one file. Only its new statements are parsed again."""
        if document.path not in self._reparsers:
            own = {cell.number: Reparser(cell.module.default_indent) for cell in document.cells}
            self._reparsers[document.path] = Reparsers(Reparser, own)
        project = Revised(self.project, {document.path: content})
        project.reparsers = self._reparsers
        after = Study(project, self.job, self.settings)
        after._reparsers = self._reparsers
        return after

    def part_with(self, path: Path) -> tuple[Path, ...]:
        """The job's files that bear on this one. Each rewrite is verified on those alone."""
        linked = self._linked_to(path)
        return tuple(entry for entry in self.job if entry in linked)

    def twin_of(self, leak: Leak) -> Leak | None:
        """This study's own record of a leak that another found in the same code."""
        alike = (own for own in self.leaks if own.code == leak.code)
        return next((own for own in alike if own.place.node is leak.place.node), None)

    def alignment(self, document: Document) -> Alignment:
        if document not in self._alignments:
            self._alignments[document] = Alignment(Outline(document))
        return self._alignments[document]

    @cached_property
    def exposures(self) -> list[Exposure]:
        found = []
        for trial in self.evidence.held_out:
            training, held = trial.training, trial.prediction.features
            places = (training.place, trial.prediction.place)
            found.append(Exposure(places, training.features, held, trial.rows, trial.marks, trial))
        for split in self.evidence.untried_splits:
            kept, held = split.kept[0], split.held[0]
            found.append(Exposure((split.place,), kept, held, held.rows, held.marks, None))
        return found

    def only_steers(self, exposure: Exposure) -> bool:
        """Whether its score guides training or is not reported, and so is not the result."""
        trial = exposure.trial
        if trial is None or trial.score is None:
            return False
        return self.evidence.steers(trial) or not trial.reported

    def locate(self, places: Iterable[Place]) -> None:
        """Find many statements in one pass, ahead of `lines`."""
        wanted: dict[Cell, set[cst.CSTNode]] = defaultdict(set)
        for place in places:
            if place.statement not in self._extents:
                wanted[place.cell].add(place.statement)
        for cell, nodes in wanted.items():
            self._extents |= locate(cell, nodes)

    def lines(self, place: Place) -> Lines:
        self.locate([place])
        extent = self._extents[place.statement]
        return Lines(place.cell.document.path, place.cell.number, extent.line, extent.end_line)


class Case:
    """One leak, as a rewrite sees it."""

    def __init__(self, study: Study, leak: Leak, exposures: list[Exposure] | None = None) -> None:
        self.study, self.leak = study, leak
        self.document = leak.place.cell.document
        self.alignment = study.alignment(self.document)
        self.outline = self.alignment.outline
        self.node = leak.place.node
        self.step = self.outline.step(self.node)
        self.exposures = exposures or [
            e for e in study.exposures if e.leaked(leak) or e.copied(leak)
        ]
        self.marks = list(dict.fromkeys(m for e in self.exposures for m in e.leaked(leak)))
        # Other leaks' statements, which are to be repeated in each fold along with this one.
        self.companions: frozenset[Step] = frozenset()

    def limited_to(self, exposures: list[Exposure]) -> Case:
        case = Case(self.study, self.leak, exposures)
        case.companions = self.companions
        return case
