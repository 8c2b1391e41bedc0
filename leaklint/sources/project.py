"""The one door through which a project's files are listed, read and parsed."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from leaklint.sources.discovery import matches, walk
from leaklint.sources.document import Document
from leaklint.sources.limits import TooComplexError
from leaklint.sources.modules import ModuleIndex
from leaklint.sources.reading import Source, UnreadableError, read_source
from leaklint.sources.unit_tests import holds_unit_tests

if TYPE_CHECKING:
    from leaklint.sources.reparsing import Reparsers


class Project:
    """`overlay` holds text that stands in for files: standard input, or an editor's buffers."""

    def __init__(
        self,
        root: Path,
        exclude: tuple[str, ...] = (),
        overlay: Mapping[Path, str | bytes] | None = None,
    ) -> None:
        self.root = root
        self.exclude = exclude
        self.overlay = {_key(path): content for path, content in (overlay or {}).items()}
        # Every path that `load` was asked for, found or not, since the caller last cleared it.
        self.dependencies: set[Path] = set()
        # Likewise, every path whose code was asked for, as text or as a tree.
        self.consulted: set[Path] = set()
        # The files of which nearly all will be run. The parsing of any other is deferred.
        self._run_whole: set[Path] = set()
        # Why a file could not be read, and why one that was read was not parsed.
        self.unreadable: dict[Path, str] = {}
        self.too_complex: dict[Path, str] = {}
        # For the files that are being edited.
        self.reparsers: Mapping[Path, Reparsers] = {}
        self._sources: dict[Path, Source | None] = {}
        self._documents: dict[Path, Document | None] = {}
        self._files: list[Path] | None = None
        self._modules: ModuleIndex | None = None

    def files(self) -> list[Path]:
        """All scripts and notebooks, but for excluded ones and those of projects inside this."""
        if self._files is None:
            found = walk(self.root, self.excludes, enter_projects=False)
            self._files = sorted({*found, *self.overlay})
        return self._files

    def modules(self) -> ModuleIndex:
        if self._modules is None:
            self._modules = _index(self.root, tuple(self.files()))
        return self._modules

    def excludes(self, path: Path, is_folder: bool = False) -> bool:
        return matches(self.exclude, self.root, path, is_folder)

    def source(self, path: Path) -> Source | None:
        path = _key(path)
        self.consulted.add(path)
        if path not in self._sources:
            try:
                self._sources[path] = read_source(path, self.overlay.get(path))
            except UnreadableError as error:
                self._sources[path] = None
                self.unreadable[path] = str(error)
        return self._sources[path]

    def text(self, path: Path) -> str | None:
        """The code of a script, or of a notebook's Python cells. Nothing is parsed."""
        source = self.source(path)
        return None if source is None else "\n".join(cell.text for cell in source.cells)

    def load(self, path: Path) -> Document | None:
        path = _key(path)
        self.dependencies.add(path)
        self.consulted.add(path)
        if path not in self._documents:
            self._documents[path] = self._parse(path)
        return self._documents[path]

    def load_entries(self, paths: Collection[Path]) -> list[Document]:
        """For files that are run as programs, of which nearly all is needed."""
        self._run_whole.update(path for path in paths if not self.holds_unit_tests(path))
        return [document for path in paths if (document := self.load(path))]

    def holds_unit_tests(self, path: Path) -> bool:
        return holds_unit_tests(path, self.root, self.text(path) or "")

    def _parse(self, path: Path) -> Document | None:
        from leaklint.sources.parsing import parse_document

        source = self.source(path)
        if source is None:
            return None
        try:
            defer = path not in self._run_whole
            return parse_document(path, source, defer=defer, reparsers=self.reparsers.get(path))
        except TooComplexError as error:
            self.too_complex[path] = str(error)
            return None

    def release(self, path: Path | None = None) -> None:
        """Drop one tree, or all. Call it between jobs only: a file loaded again has new nodes."""
        if path:
            self._documents.pop(path, None)
        else:
            self._documents.clear()


# The revisions of a project that a fix tries out all have the same files.
_index = lru_cache(maxsize=4)(ModuleIndex)


def _key(path: Path) -> Path:
    is_plain = path.is_absolute() and ".." not in path.parts
    return path if is_plain else Path(os.path.abspath(path))
