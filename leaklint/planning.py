"""Which files must be analysed, and which of them together, told from their text alone."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property
from pathlib import Path

from leaklint.libraries.facts import Facts
from leaklint.screening import Screen, Signs, code_of
from leaklint.sources.limits import is_plain_python
from leaklint.sources.project import Project
from leaklint.sources.reading import Source
from leaklint.sources.tokens import words_of
from leaklint.sources.unit_tests import holds_unit_tests

_IMPORT = re.compile(
    r"\n[ \t]*+(?:from[ \t]+(\.*)([\w.]*)[ \t]+import[ \t]+(\([^)]*|.*)|import[ \t]+(.*))"
)
_RUN = re.compile(r"%run[ \t]+(?:-\w+[ \t]+)*[\"']?([^\s\"']+)")
_DOTTED = re.compile(r"(?:^|,)[\s(]*([\w.]+)")
_TOP_LEVEL = re.compile(r"\n(?=[^\s)\]}])")
_DEFINITION = re.compile(r"(?:async\s+)?(?:def|class)\s+(\w+)")
_ALIAS = re.compile(r"\bas\s+(\w+)")
_UNSEEN_BY_IMPORTERS = re.compile(r"__all__\b|if\s+__name__\s*==")

Links = Mapping[Path, set[Path]]


class Planner:
    def __init__(self, project: Project, facts: Facts) -> None:
        self._project = project
        self._facts = facts
        self._files = project.files()
        self._screen = Screen(facts)
        self._signs: Callable[[Path], Signs] = cache(lambda p: self._screen.file(self._source(p)))

    def jobs(self, named: list[Path]) -> list[tuple[Path, ...]]:
        """Each named file, with the entry points that use it and those that feed or follow them."""
        # A lone file is parsed if it may be broken, so that its author hears of a syntax error.
        lone = {path for path in named if len(named) == 1 and self._is_worth_parsing(path)}
        if not any(map(self._signs, (*named, *self._files))):
            return [tuple(lone)] if lone else []
        entries = lone | self._mattering(self._related(set(named)))
        return [
            tuple(sorted(group, key=lambda path: (path in self._importers, path)))
            for group in self._groups(entries)
            if lone & group or self._has_a_step(group)
        ]

    def _is_worth_parsing(self, path: Path) -> bool:
        if path in self._project.overlay or self._signs(path).step:
            return True
        return not all(is_plain_python(cell.text) for cell in self._source(path).cells)

    def _related(self, named: set[Path]) -> set[Path]:
        """With their importers, and the partners of all that they run, and so on."""
        used: set[Path] = set()

        def neighbours(path: Path) -> Iterator[Path]:
            yield from self._importers.get(path, ())
            new = _closure({path} - used, lambda other: self._imports.get(other, set()) - used)
            used.update(new)
            yield from (partner for other in new for partner in self._shared.get(other, ()))

        return _closure(named, neighbours)

    def _mattering(self, files: set[Path]) -> set[Path]:
        """Those that take a step or share stored data, or run code that does."""
        used = reached(files, self._imports)
        stepping = {path for path in used if self._signs(path)}
        found = stepping | reached(self._shared.keys() & used, self._importers)
        importing = reached(stepping, self._importers) & used
        found |= {path for path in importing if not self._is_library_module(path)}
        if importing - found:
            found |= self._callers(stepping, importing)
        return found & files

    def _is_library_module(self, path: Path) -> bool:
        in_package = path.suffix == ".py" and self._project.modules().is_package(path.parent)
        return in_package and path.stem != "__main__" and "__main__" not in self._text(path)

    def _callers(self, stepping: set[Path], importing: set[Path]) -> set[Path]:
        """In a package nearly every module imports every other, so go by the names that they use.

        A function or class leads to a step if it holds one, or names another that leads to one.
        """
        mentions: dict[bytes, list[Path]] = defaultdict(list)
        for path in importing:
            for word in set(words_of(self._text(path))):
                mentions[word].append(path)
        code = cache(lambda path: code_of(self._source(path)))
        parts = cache(lambda path: [(p, set(words_of(p))) for p in _TOP_LEVEL.split(code(path))])
        pending = [
            (path, part)
            for path in stepping
            for part, _ in parts(path)
            if self._screen.code(part, code(path))
        ]
        callers, on_import = set(), set()
        leading: set[bytes] = set()
        while pending:
            path, part = pending.pop()
            names = []
            if definition := _DEFINITION.match(part):
                names = [definition[1]]
            elif part.startswith(("import ", "from ")):
                names = _ALIAS.findall(part)
            elif not _UNSEEN_BY_IMPORTERS.match(part):
                on_import.add(path)
            if definition:
                callers.add(path)
            for word in {word for name in names for word in words_of(name)} - leading:
                leading.add(word)
                pending += (
                    (other, text)
                    for other in mentions[word]
                    for text, words in parts(other)
                    if word in words
                )
        return callers | reached(on_import, self._importers)

    def _groups(self, entries: set[Path]) -> Iterator[set[Path]]:
        """Entries go together if they share stored data, or one imports another by any route."""
        between = reached(entries, self._imports) & reached(entries, self._importers)

        def linked(path: Path) -> set[Path]:
            near = self._imports.get(path, set()) | self._importers.get(path, set())
            sharing = self._shared.get(path, set()) if path in entries else set()
            return (near & between) | (sharing & entries)

        placed: set[Path] = set()
        for path in sorted(entries):
            if path not in placed:
                group = _closure({path}, linked) & entries
                placed |= group
                yield group

    def _has_a_step(self, group: set[Path]) -> bool:
        used = reached(group, self._imports)
        if any(self._signs(path).step for path in used):
            return True
        return any(self._signs(path).names_training for path in used) and any(
            self._screen.cuts(self._source(path)) for path in used
        )

    def _source(self, path: Path) -> Source:
        return self._project.source(path) or Source()

    def _text(self, path: Path) -> str:
        return self._project.text(path) or ""

    @cached_property
    def _imports(self) -> Links:
        files = set(self._files)
        return {path: files.intersection(self._imports_of(path)) for path in files}

    def _imports_of(self, path: Path) -> Iterator[Path | None]:
        text, index = self._text(path), self._project.modules()
        for dots, module, members, plain in set(_IMPORT.findall("\n" + text)):
            inside = [f"{module}.{name}".lstrip(".") for name in _DOTTED.findall(members)]
            for name in _DOTTED.findall(plain) if plain else [module, *inside]:
                known = not dots and name.partition(".")[0] in self._facts.packages
                yield index.resolve(name, path, len(dots), beside_only=known)
        for name in _RUN.findall(text) if "%run" in text else ():
            yield index.script(name, path)

    @cached_property
    def _importers(self) -> Links:
        found = defaultdict(set)
        for path, imported in self._imports.items():
            for other in imported:
                found[other].add(path)
        return dict(found)

    @cached_property
    def _shared(self) -> Links:
        if len(self._files) < 2:
            return {}
        from leaklint.hand_overs import partners

        root, texts = self._project.root, {path: self._text(path) for path in self._files}
        texts = {p: text for p, text in texts.items() if not holds_unit_tests(p, root, text)}
        return partners(texts, lambda paths: reached(paths, self._importers), self._facts)


def reached(start: set[Path], links: Links) -> set[Path]:
    return _closure(start, lambda path: links.get(path, ()))


def _closure(start: set[Path], neighbours: Callable[[Path], Iterable[Path]]) -> set[Path]:
    found, pending = set(start), list(start)
    while pending:
        new = set(neighbours(pending.pop())) - found
        found |= new
        pending += new
    return found
