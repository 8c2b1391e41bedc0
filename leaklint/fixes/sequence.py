"""Makes a job's fixes one after another, each verified on the code that the last one left."""

from __future__ import annotations

from collections.abc import Iterable

from leaklint.checks.leak import Leak
from leaklint.findings import Finding, Fix
from leaklint.fixes.repair import SAFE, repair
from leaklint.fixes.study import Lines, Study
from leaklint.fixes.verification import moved


class Backlog:
    """The findings to be fixed, followed through the edits that move them."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        # Held-out rows take on the training rows' fit before that is copied into each fold,
        # and a guess must not stand in the way of a sure fix.
        in_turn = sorted(findings, key=lambda f: (f.code != "LK105", f.code not in SAFE))
        self._open = {f: Lines(f.path, f.cell, f.line, f.line) for f in in_turn}
        self.made: list[Fix] = []

    def work_off(self, study: Study, *, unsafe: bool) -> Study:
        """One fix can open the way to another, so go round until none is left to make."""
        count = -1
        while count < len(self.made):
            count = len(self.made)
            for key in list(self._open):
                leak = self._leak(study, key.code, self._open[key])
                if repaired := leak and repair(study, leak, unsafe=unsafe):
                    fix, study = repaired
                    self.made.append(fix)
                    del self._open[key]
                    self._open = {key: moved(at, fix.edits) for key, at in self._open.items()}
        return study

    @staticmethod
    def _leak(study: Study, code: str, lines: Lines) -> Leak | None:
        study.locate(leak.place for leak in study.leaks)
        found = (leak for leak in study.leaks if leak.code == code)
        return next((leak for leak in found if study.lines(leak.place).meets(lines)), None)
