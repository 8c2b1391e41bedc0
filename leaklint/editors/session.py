"""The findings for an editor's open files, which may belong to several projects."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from leaklint.editors.review import Review
from leaklint.errors import ConfigurationError
from leaklint.findings import Finding, Fix, Span
from leaklint.running.run import run
from leaklint.running.wording import make_finding
from leaklint.sources.discovery import project_root
from leaklint.sources.reparsing import Reparser, Reparsers


class Session:
    """For one thread. `texts` holds the content of every open file."""

    def __init__(self) -> None:
        self._reviews: dict[frozenset[Path], Review] = {}
        self._reparsers: dict[Path, Reparsers] = {}
        # For the texts as they last were: each file's findings, with their fixes.
        self._texts: Mapping[Path, str] = {}
        self._fixes: dict[Path, dict[Finding, Fix | None]] = {}

    def findings(self, texts: Mapping[Path, str], *, afresh: bool = False) -> list[Finding]:
        """`afresh` reads the settings and the other files again, and follows new imports."""
        if afresh or texts != self._texts:
            self._texts, self._fixes = texts, {}
        self._reparsers = {path: self._reparsers.get(path, Reparsers(Reparser)) for path in texts}
        projects: dict[Path, dict[Path, str]] = defaultdict(dict)
        for path, text in texts.items():
            projects[project_root(path.parent) or path.parent][path] = text
        kept, self._reviews = {} if afresh else self._reviews, {}
        findings = []
        for root, unsaved in projects.items():
            try:
                review = kept.get(frozenset(unsaved)) or Review(root, unsaved, self._reparsers)
                for path, text in unsaved.items():
                    review.edit(path, text)
                findings += review.findings()
                self._reviews[frozenset(unsaved)] = review
            except ConfigurationError as error:
                findings += [_not_analysed(path, error) for path in unsaved]
        return list(dict.fromkeys(findings))

    def fix(self, finding: Finding) -> Fix | None:
        """For one of the latest findings. Verifying a fix is too slow to do at each keystroke."""
        path = finding.path
        if path not in self._fixes:
            try:
                found = run([path], {}, overlay=self._texts, fixes=True).findings
            except ConfigurationError:
                found = []
            self._fixes[path] = {each: each.fix for each in found}
        return self._fixes[path].get(finding)


def _not_analysed(path: Path, error: ConfigurationError) -> Finding:
    finding = make_finding("LK003", Span(path=path), "size", {"cause": str(error)})
    return replace(finding, severity="error", suggestion="Correct leaklint's settings.")
