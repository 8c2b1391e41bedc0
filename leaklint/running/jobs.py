"""Calls the engine, so that whatever goes wrong in it costs one file."""

from __future__ import annotations

import gc
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from leaklint.errors import ConfigurationError
from leaklint.findings import CONFIDENCES, Fix, Span
from leaklint.running.wording import Candidate, make_finding, syntax_errors, word_leaks
from leaklint.settings import Settings
from leaklint.sources.limits import with_room
from leaklint.sources.project import Project

if TYPE_CHECKING:
    from leaklint.analysis import Analysis
    from leaklint.checks.leak import Leak
    from leaklint.sources.document import Document

# Imported modules' trees are kept for later jobs until they stand for this much code. Most of it is
# never parsed; all of it would take about 200 MB.
_KEPT_CHARACTERS = 2_000_000


@dataclass(eq=False, repr=False)
class Target:
    """The files that were named in one project."""

    project: Project
    settings: Settings
    named: set[Path] = field(default_factory=set)
    wants_fixes: bool = False
    obeys_comments: bool = True
    watch: Callable[[Analysis], None] | None = None
    # False once planning has failed, and each file has been made a job of its own.
    is_planned: bool = True


class Job(NamedTuple):
    target: Target
    entries: tuple[Path, ...]

    def size(self) -> int:
        return sum(len(self.target.project.text(path) or "") for path in self.entries)


class Result(NamedTuple):
    candidates: list[Candidate]
    # The code and the other files that were asked for, found or not.
    code: frozenset[Path] = frozenset()
    data: frozenset[Path] = frozenset()
    # False after a crash, which may not happen again.
    is_repeatable: bool = False


def import_engine() -> None:
    """For a process that is about to fork, or to wait for work."""
    for module in (
        "sources.parsing",
        "sources.mending",
        "sources.positions",
        "entries",
        "checks.families",
    ):
        import_module(f"leaklint.{module}")


def must_raise(error: BaseException) -> bool:
    is_strict = os.environ.get("LEAKLINT_STRICT") == "1"
    return is_strict or isinstance(error, ConfigurationError | KeyboardInterrupt | SystemExit)


def plan_jobs(target: Target) -> list[Job]:
    from leaklint.analysis import plan

    paths = sorted(path for path in target.named if target.project.text(path))
    try:
        planned = plan(target.project, paths, target.settings)
    except Exception as error:
        if must_raise(error):
            raise
        planned, target.is_planned = [(path,) for path in paths], False
    if target.watch and len(paths) == 1:
        planned = planned or [tuple(paths)]  # It may have no leak, and still be worth showing.
    return [Job(target, entries) for entries in planned]


def incomplete(path: Path, wording: str, cause: str) -> Candidate:
    return Candidate.of(make_finding("LK003", Span(path=path), wording, {"cause": cause}))


class Worker:
    """Runs jobs one after another, and frees their memory while the collector is off."""

    def __init__(self) -> None:
        self._kept: dict[tuple[Project, Path], int] = {}
        self._last: Job | None = None
        self._set_aside: list[Document] = []

    def run(self, jobs: Iterable[Job]) -> list[Result]:
        owns_collector = not gc.isenabled()
        return with_room(lambda: [self._run(job, owns_collector) for job in jobs])

    def _run(self, job: Job, owns_collector: bool) -> Result:
        project = job.target.project
        self._make_room(job)
        project.dependencies.clear()
        project.consulted.clear()
        try:
            if owns_collector and not job.target.watch:
                self._parse_ahead(job)
            candidates, is_repeatable = _analyse(job), True
        except BaseException as error:  # A panic in the native parser is no `Exception`.
            candidates, is_repeatable = _salvage(job, error), False
        code = frozenset(project.consulted)
        for path in (project.dependencies & code).difference(job.entries):
            self._kept[project, path] = len(project.text(path) or "")
        return Result(candidates, code, frozenset(project.dependencies - code), is_repeatable)

    def _parse_ahead(self, job: Job) -> None:
        """Trees are most of a job's objects and hold no cycle, so keep the collector off them."""
        self._set_aside = job.target.project.load_entries(job.entries)
        # Together these move every object to the oldest generation, without looking at any.
        gc.freeze()
        gc.unfreeze()

    def _make_room(self, job: Job) -> None:
        last, self._last = self._last, job
        if last is None:
            return
        # No other job has these entries. While they are in the processor's cache, they are much
        # quicker to free.
        for path in last.entries if last != job else ():
            last.target.project.release(path)
        if sum(self._kept.values()) <= _KEPT_CHARACTERS:
            gc.collect(1)
        else:
            for holder in {holder for holder, _ in self._kept}:
                holder.release()
            self._kept.clear()
            gc.collect()
        while self._set_aside and last != job:
            self._set_aside.pop().cells.clear()  # Each cell refers back to its document.


def _guarded(job: Job) -> list[Candidate]:
    try:
        return _analyse(job)
    except BaseException as error:
        return _salvage(job, error)


def _salvage(job: Job, error: BaseException) -> list[Candidate]:
    if must_raise(error):
        raise error
    error.__traceback__ = None  # It holds the failed analysis, and memory may have run out.
    cause = f"{type(error).__name__}: {error}".partition("\n")[0][:200]
    if len(job.entries) == 1:
        if isinstance(error, RecursionError):
            # From Python 3.12 on, native code has a depth limit that cannot be raised.
            return [incomplete(job.entries[0], "size", "it nests deeper than this Python allows")]
        return [incomplete(job.entries[0], "internal", cause)]
    candidates = [found for path in job.entries for found in _guarded(Job(job.target, (path,)))]
    if not any(candidate.finding.code == "LK003" for candidate in candidates):
        # Each file works alone, but what passes between them was not followed.
        candidates.append(incomplete(job.entries[0], "internal", cause))
    return candidates


def _analyse(job: Job) -> list[Candidate]:
    from leaklint.analysis import analyse

    project, named = job.target.project, job.target.named
    analysis = analyse(project, job.entries, job.target.settings)
    if job.target.watch:
        job.target.watch(analysis)
    worded = word_leaks(analysis.leaks)
    if job.target.wants_fixes and worded:
        worded = _with_fixes(job, analysis, worded)
    candidates = [
        candidate
        for candidate in worded
        if any(span.path in named for span in (candidate.finding, *candidate.finding.related))
    ]
    for path in sorted(project.dependencies & named):
        if document := project.load(path):
            candidates += (error for cell in document.cells for error in syntax_errors(cell))
        elif path in project.too_complex:
            candidates.append(incomplete(path, "size", project.too_complex[path]))
    return candidates


def _with_fixes(job: Job, analysis: Analysis, worded: list[Candidate]) -> list[Candidate]:
    from leaklint.fixes.repair import repair, suggested_code
    from leaklint.fixes.study import Study

    project, settings = job.target.project, job.target.settings
    whole = Study(project, job.entries, settings, analysis)

    @lru_cache(maxsize=1)
    def study_of(part: tuple[Path, ...]) -> Study:
        return whole if part == whole.job else Study(project, part, settings)

    def fix_for(leak: Leak, path: Path) -> Fix | None:
        study = study_of(whole.part_with(path))
        twin = study.twin_of(leak)
        made = repair(study, twin, unsafe=True) if twin else None
        return made.fix if made else None

    least = CONFIDENCES.index(settings.min_confidence)
    candidates = []
    for leak, candidate in zip(analysis.leaks, worded, strict=True):
        finding = candidate.finding
        is_shown = settings.enables(finding.code, project.root, finding.path)
        try:
            if is_shown and CONFIDENCES.index(finding.confidence) >= least:
                if finding.path in job.target.named and (fix := fix_for(leak, finding.path)):
                    finding = replace(finding, fix=fix)
                else:
                    finding = replace(finding, suggested_code=suggested_code(whole, leak))
                gc.collect(0)  # Each attempt left an analysis behind.
        except Exception as error:  # A fault in a fix must not cost the finding.
            if must_raise(error):
                raise
        candidates.append(candidate._replace(finding=finding))
    return candidates
