"""A `check` of one project that is kept, so that asking again costs only what has changed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from leaklint.findings import Finding, Outcome
from leaklint.running.jobs import Job, Target, Worker, plan_jobs
from leaklint.running.selection import settle
from leaklint.running.wording import Candidate
from leaklint.settings import Settings, load_settings
from leaklint.sources.discovery import matches
from leaklint.sources.project import Project
from leaklint.sources.reparsing import Reparsers

# With more code than this around it, a job is too slow to run at each keystroke.
_MOST_CHARACTERS_AROUND = 20_000


class _EditedProject(Project):
    def edit(self, path: Path, text: str) -> None:
        self.overlay[path] = text
        for known in (self._sources, self._documents, self.unreadable, self.too_complex):
            known.pop(path, None)


class Review:
    """After an edit its findings are provisional: how the files are linked is not found again."""

    def __init__(
        self, root: Path, texts: Mapping[Path, str], reparsers: Mapping[Path, Reparsers]
    ) -> None:
        """`texts` are the files to check. Bad settings raise `ConfigurationError`."""
        settings = _for_mirrors(load_settings(root), root, texts)
        self._project = project = _EditedProject(root, settings.exclude, texts)
        project.reparsers = reparsers
        self._target = Target(project, settings, {p for p in texts if not project.excludes(p)})
        self._jobs = plan_jobs(self._target)
        self._worker = Worker()
        # Each job's findings, and the files that it read to get them.
        self._results: dict[Job, tuple[list[Candidate], set[Path]]] = {}

    def edit(self, path: Path, text: str) -> None:
        if self._project.overlay.get(path) == text:
            return
        for job in list(self._jobs):
            if path in job.entries and job.size() - len(text) > _MOST_CHARACTERS_AROUND:
                self._detach(path, job)
        self._project.edit(path, text)
        self._results = {job: kept for job, kept in self._results.items() if path not in kept[1]}
        if not any(path in job.entries for job in self._jobs):
            self._jobs = plan_jobs(self._target)

    def findings(self) -> list[Finding]:
        outcome = Outcome()
        settle(self._target, [found for job in self._jobs for found in self._run(job)], outcome)
        return sorted(outcome.findings, key=lambda finding: (finding.position, finding.code))

    def _detach(self, path: Path, job: Job) -> None:
        """Analyse the file alone from now on, if its job makes no difference to its findings."""
        if job.entries == (path,) or job not in self._results or path not in self._results[job][1]:
            return
        candidates, read = self._results[job]
        alone = Job(self._target, (path,))
        own = _touching(path, candidates)
        if own == _touching(path, self._run(alone)):
            self._results[job] = [each for each in candidates if each not in own], read - {path}
            self._jobs = list(dict.fromkeys([*self._jobs, alone]))

    def _run(self, job: Job) -> list[Candidate]:
        if job not in self._results:
            [result] = self._worker.run([job])
            self._results[job] = result.candidates, {*job.entries, *self._project.dependencies}
        return self._results[job][0]


def _for_mirrors(settings: Settings, root: Path, paths: Iterable[Path]) -> Settings:
    """A notebook that was sent as a script takes over from its saved copy, with its settings."""

    def exactly(path: Path) -> str:
        return "/" + re.sub(r"[][*?\\]", r"\\\g<0>", path.relative_to(root).as_posix())

    exclude, ignores = list(settings.exclude), list(settings.per_file_ignores)
    for script in paths:
        if script.name.endswith(".ipynb.py") and not script.exists():
            saved = script.with_suffix("")
            exclude.append(exactly(script if matches(settings.exclude, root, saved) else saved))
            ignores += [
                (exactly(script), codes)
                for pattern, codes in settings.per_file_ignores
                if matches((pattern,), root, saved)
            ]
    return replace(settings, exclude=tuple(exclude), per_file_ignores=tuple(ignores))


def _touching(path: Path, candidates: list[Candidate]) -> set[Candidate]:
    return {
        candidate
        for candidate in candidates
        if any(span.path == path for span in (candidate.finding, *candidate.finding.related))
    }
