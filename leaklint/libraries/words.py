"""What a name suggests. A name may supply one link of a finding, never all of it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from leaklint.catalogue import rules_folder
from leaklint.rule_files import read_rule_file

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


@cache
def _lists() -> dict[str, frozenset[str]]:
    content = read_rule_file(rules_folder() / "words.yaml")
    return {kind: frozenset(words) for kind, words in content.items()}


def words_for(kind: str) -> frozenset[str]:
    return _lists()[kind]


@lru_cache(maxsize=8192)
def words_in(name: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in _WORD.findall(name))


@lru_cache(maxsize=8192)
def suggests(name: str, kind: str) -> bool:
    return not _lists()[kind].isdisjoint(words_in(name))


def any_suggests(names: Iterable[str], kind: str) -> bool:
    return any(suggests(name, kind) for name in names)


def names_entity(name: str) -> bool:
    """`patient` and `patient_id` name an entity; `patient_age` does not."""
    if _lists()["measure"].intersection(words_in(name)[:1]):
        return False
    words = [word for word in words_in(name) if word not in _lists()["identifier"]]
    return not _lists()["entity"].isdisjoint([*words[-1:], "".join(words_in(name)[-2:])])


def names_a_series_time(name: str) -> bool:
    """`date` orders a series, while `pickup_time` may only describe separate events."""
    return _lists()["time"].issuperset(words_in(name))
