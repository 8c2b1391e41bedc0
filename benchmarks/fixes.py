"""Fixes copies of some scripts, and reports the share fixed and whether the files are still sound.

    python benchmarks/fixes.py FOLDER [--sample 50 --seed 1] [--jobs 2]

With `--sample`, it prints that many random fixes instead. Needs pyflakes.
Each script is checked on its own, and the folder is left as it is.
"""

from __future__ import annotations

import argparse
import ast
import random
import shutil
import tempfile
import warnings
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import click

import leaklint
from leaklint.findings import Finding
from leaklint.fixes.contents import edited
from leaklint.reports import diff
from leaklint.running.fixing import changes_for, save

CODES = ("LK101", "LK102", "LK104", "LK105", "LK201")


class Result(NamedTuple):
    before: Counter[str]
    # What is left after `--fix`, and after `--fix --unsafe-fixes`.
    after: list[Counter[str]]
    faults: list[str]


def undefined_names(content: bytes) -> set[str] | None:
    """None if Python itself cannot parse the script."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(content)
    except SyntaxError:
        return None
    messages = import_module("pyflakes.checker").Checker(tree).messages
    kinds = ("UndefinedName", "UndefinedLocal", "ImportStarUsage")
    return {m.message_args[0] for m in messages if type(m).__name__ in kinds}


def fixes_in(script: Path) -> list[str]:
    """Each finding's own fix, as a diff."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(shutil.copy(script, folder))
        original = path.read_bytes()
        return [
            f"{f.code} {script.name}:{f.line}: {f.fix.title} ({f.fix.safety})\n"
            + diff.render(path, original, edited(path, original, f.fix.edits)).split("\n", 2)[2]
            for f in leaklint.check(path, fixes=True)
            if f.fix and f.code in CODES
        ]


def fix(path: Path, findings: list[Finding], *, unsafe: bool) -> tuple[Counter[str], list[str]]:
    """Fix a script. Returns the findings that are left, and what went wrong."""
    known, before = undefined_names(path.read_bytes()), Counter(f.code for f in findings)
    changes = changes_for(findings, [path], {}, unsafe=unsafe)
    if not changes:
        return before, []
    faults = [f"not saved: {cause}" for change in changes if (cause := save(change))]
    if known is not None:
        names = undefined_names(path.read_bytes())
        faults += (
            ["does not parse"] if names is None else [f"undefined: {n}" for n in names - known]
        )
    left = leaklint.check(path)
    if changes_for(left, [path], {}, unsafe=unsafe):
        faults.append("a second --fix changes it")
    after = Counter(f.code for f in left)
    return after, faults + [f"more {code}" for code in after - before]


def measure(script: Path) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(shutil.copy(script, folder))
        findings = leaklint.check(path)
        result = Result(Counter(f.code for f in findings), [], [])
        for unsafe in (False, True):
            shutil.copy(script, path)
            left, faults = fix(path, findings, unsafe=unsafe)
            result.after.append(left)
            result.faults.extend(f"{script.name}{' (unsafe)' * unsafe}: {f}" for f in faults)
        return result


def report(results: list[Result]) -> None:
    for label, codes in [*((code, [code]) for code in CODES), ("all", list(CODES))]:
        total = sum(result.before[code] for result in results for code in codes)
        counts = [
            total - sum(result.after[run][code] for result in results for code in codes)
            for run in (0, 1)
        ]
        safe, either = (f"{count} ({count / max(total, 1):.0%})" for count in counts)
        print(f"{label}: {total} findings, {safe} fixed, {either} with --unsafe-fixes")
    changed = [sum(result.after[run] != result.before for result in results) for run in (0, 1)]
    print(f"{changed[0]} of {len(results)} files changed, {changed[1]} with --unsafe-fixes")
    faults = [fault for result in results for fault in result.faults]
    print(f"{len(faults)} faults", *faults, sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sample", type=int, default=0, help="print this many random fixes")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, help="the number of processes")
    options = parser.parse_args()
    scripts = sorted(options.folder.glob("*.py"))
    with ProcessPoolExecutor(options.jobs) as pool:
        if not options.sample:
            report(list(pool.map(measure, scripts, chunksize=4)))
            return
        diffs = [text for texts in pool.map(fixes_in, scripts, chunksize=4) for text in texts]
    for text in random.Random(options.seed).sample(diffs, min(options.sample, len(diffs))):
        click.echo(text)


if __name__ == "__main__":
    main()
