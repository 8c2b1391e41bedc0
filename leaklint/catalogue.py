"""The rules: their names, severities, explanations and wordings, read from rules/LKnnn.yaml."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from leaklint.findings import Severity
from leaklint.rule_files import read_rule_file


class Wording(NamedTuple):
    """Templates for `str.format`."""

    message: str
    suggestion: str


class Rule(NamedTuple):
    code: str
    name: str
    family: str
    # The class in Kapoor and Narayanan's taxonomy of leakage.
    taxonomy: str | None
    severity: Severity
    summary: str
    why: str
    fix: str
    leaky: str
    fixed: str
    wordings: Mapping[str, Wording]


def rules_folder() -> Path:
    """A wheel ships the folder inside the package; a checkout has it alongside."""
    package = Path(__file__).parent
    shipped = package / "_rules"
    return shipped if shipped.is_dir() else package.parent / "rules"


@cache
def codes() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in rules_folder().glob("LK[0-9][0-9][0-9].yaml")))


@cache
def rule(code: str) -> Rule:
    fields = read_rule_file(rules_folder() / f"{code}.yaml")
    wordings = {key: Wording(**texts) for key, texts in fields.pop("wordings", {}).items()}
    return Rule(**fields, wordings=wordings)
