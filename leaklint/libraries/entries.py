"""One library file, read and checked."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from leaklint.errors import ConfigurationError
from leaklint.rule_files import read_rule_file
from leaklint.settings import nearest

FORMAT = 1
SECTIONS = ("calls", "methods", "attributes", "object-methods", "object-attributes")


class Argument(NamedTuple):
    position: int | None = None
    keywords: tuple[str, ...] = ()
    default: object = None


@dataclass(eq=False)
class Entry:
    role: str
    library: str = ""
    names: tuple[str, ...] = ()
    traits: frozenset[str] = frozenset()
    arguments: dict[str, Argument] = field(default_factory=dict)
    # Methods that differ on the objects which this entry makes.
    methods: dict[str, Entry] = field(default_factory=dict)


class Vocabulary(NamedTuple):
    roles: Collection[str]
    traits: Collection[str]
    slots: Collection[str]


class LibraryFile(NamedTuple):
    path: Path
    library: str
    # The import names that it goes by, and the aliases that notebooks use without importing.
    packages: tuple[str, ...]
    aliases: dict[str, str]
    sections: dict[str, list[Entry]]


def read_library(path: Path, vocabulary: Vocabulary) -> LibraryFile:
    import yaml

    from leaklint.libraries.loading import load

    try:
        content = load(path.read_bytes())
    except (OSError, yaml.YAMLError) as error:
        raise ConfigurationError(f"{path}: cannot be read as a library file: {error}") from error
    return _Reader(path, vocabulary).file(content)


def read_built_in(path: Path) -> LibraryFile:
    """The tests make the slower checks on these."""
    return _Reader(path, None).file(read_rule_file(path))


class _Reader:
    def __init__(self, path: Path, vocabulary: Vocabulary | None) -> None:
        self.path = path
        self.vocabulary = vocabulary
        self.library = ""

    def file(self, content: object) -> LibraryFile:
        top = self._table(
            content, "the file", ("format", "library", "packages", "aliases", *SECTIONS)
        )
        if top.get("format") != FORMAT:
            raise self._error("format", f"must be {FORMAT}")
        if not isinstance(top.get("library"), str):
            raise self._error("library", "must be the library's import name")
        self.library = top["library"]
        aliases = self._table(top.get("aliases", {}), "aliases")
        return LibraryFile(
            self.path,
            self.library,
            self._words(top.get("packages", [self.library]), "packages"),
            {str(alias): str(target) for alias, target in aliases.items()},
            {section: self._entries(top.get(section, []), section) for section in SECTIONS},
        )

    def _entries(self, content: object, key: str) -> list[Entry]:
        if not isinstance(content, list):
            raise self._error(key, "must be a list of entries")
        return [self._entry(item, f"{key}[{number}]") for number, item in enumerate(content, 1)]

    def _entry(self, content: object, key: str) -> Entry:
        table = self._table(
            content, key, ("role", "names", "former", "traits", "arguments", "methods")
        )
        traits = self._words(table.get("traits", []), f"{key}.traits")
        if self.vocabulary:
            self._among(table.get("role"), self.vocabulary.roles, f"{key}.role")
            for trait in traits:
                self._among(trait, self.vocabulary.traits, f"{key}.traits")
        names = self._words(table.get("names", []), f"{key}.names")
        names += self._words(table.get("former", []), f"{key}.former")
        if not names:
            raise self._error(f"{key}.names", "must name at least one API")
        slots = self.vocabulary.slots if self.vocabulary else ()
        arguments = self._table(table.get("arguments", {}), f"{key}.arguments", slots)
        methods = self._entries(table.get("methods", []), f"{key}.methods")
        return Entry(
            table["role"],
            self.library,
            names,
            frozenset(traits),
            {
                slot: self._argument(slot, a, f"{key}.arguments.{slot}")
                for slot, a in arguments.items()
            },
            {name: method for method in methods for name in method.names},
        )

    def _argument(self, slot: str, content: object, key: str) -> Argument:
        table = self._table(content, key, ("position", "keyword", "default"))
        position = table.get("position")
        if position is not None and (type(position) is not int or position < 0):
            raise self._error(f"{key}.position", "must be a whole number, counted from 0")
        keywords = self._words(table.get("keyword", slot), f"{key}.keyword")
        return Argument(position, keywords, table.get("default"))

    def _table(self, content: object, key: str, allowed: Collection[str] = ()) -> dict[str, Any]:
        if not isinstance(content, dict):
            raise self._error(key, "must be a mapping")
        for name in content if allowed and self.vocabulary else ():
            self._among(name, allowed, key)
        return content

    def _words(self, content: object, key: str) -> tuple[str, ...]:
        if isinstance(content, str):
            return (content,)
        if not isinstance(content, list) or not {str}.issuperset(map(type, content)):
            raise self._error(key, "must be a list of names (quote `on`, `off`, `yes` and `no`)")
        return tuple(content)

    def _among(self, word: object, known: Collection[str], key: str) -> None:
        if not isinstance(word, str) or word not in known:
            meant = nearest(str(word), known)
            raise self._error(key, f"has unknown `{word}`; the nearest known one is `{meant}`")

    def _error(self, key: str, problem: str) -> ConfigurationError:
        return ConfigurationError(f"{self.path}: {key} {problem}")
